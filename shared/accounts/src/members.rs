//! The people who may sign in to a workspace through the issuer.

use kerfline_identity::Person;
use kerfline_model::Pointer;
use kerfline_store::{
    Change, Collection, Condition, Found, Key, Resource, Seconds, Versioned, WorkspaceId, delete,
    digest, put,
};
use serde::{Deserialize, Serialize};

use crate::limits::Tier;
use crate::{AccountError, Accounts, Result};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    pub id: String,
    pub email: Option<String>,
    pub added: Seconds,
}

impl Versioned for Member {}

impl Resource for Member {
    const COLLECTION: &str = "members";
}

/// Leads from a person or an invitation to a member. It counts only while the workspace still has that member.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Membership {
    pub workspace: WorkspaceId,
    pub member: String,
}

impl Versioned for Membership {}

/// A member who is not stored yet.
struct NewMember {
    member: Member,
    membership: Membership,
    change: Change,
}

fn invitation_key(email: &str) -> Key {
    let hash = digest(email.trim().to_lowercase());
    Key::new(format!("invitation#{hash}"), "seat")
}

/// An address can change hands, so after the first sign-in a person is known by the issuer's own id for them.
fn person_key(person: &Person) -> Key {
    let hash = digest(format!("{} {}", person.issuer, person.subject));
    Key::new(format!("person#{hash}"), "seat")
}

fn no_workspace(person: &Person) -> AccountError {
    let message = match &person.email {
        Some(email) => {
            format!("{email} has no workspace here. Ask this service's operator to add you to one.")
        }
        None => "You have no workspace here, and no verified email address to be added to one by."
            .to_owned(),
    };
    AccountError::refused(403, "no_workspace", Pointer::ROOT, message)
}

impl Accounts {
    /// The next person to sign in with this verified address joins the workspace, and leaves any other.
    pub async fn add_member(&self, workspace: &WorkspaceId, email: &str) -> Result<Member> {
        let key = invitation_key(email);
        for member in self.members(workspace).await? {
            if member
                .email
                .as_deref()
                .is_some_and(|known| invitation_key(known) == key)
            {
                return Ok(member);
            }
        }

        let new = self
            .new_member(workspace, Some(email.trim().to_owned()))
            .await?;
        let invitation = put(key, &new.membership, None, Condition::Always)?;
        self.store.commit([new.change, invitation]).await?;
        Ok(new.member)
    }

    pub async fn members(&self, workspace: &WorkspaceId) -> Result<Vec<Member>> {
        let members = self.members_of(workspace).all().await?;
        Ok(members.into_iter().map(|found| found.value).collect())
    }

    /// Their sessions, and the assistants that they connected, end with it.
    pub async fn remove_member(&self, workspace: &WorkspaceId, id: &str) -> Result<()> {
        if !self.members_of(workspace).delete(id).await? {
            return Err(AccountError::unknown_id("member"));
        }
        Ok(())
    }

    pub(crate) async fn has_member(&self, workspace: &WorkspaceId, id: &str) -> Result<bool> {
        Ok(self.members_of(workspace).get(id).await?.is_some())
    }

    /// In the workspace that invited the person, or else the one they have, or else a new one if sign-up is open.
    pub(crate) async fn membership_of(&self, person: &Person) -> Result<Membership> {
        loop {
            let (membership, changes) = self.find_membership(person).await?;
            if changes.is_empty() || self.store.commit(changes).await? {
                return Ok(membership);
            }
        }
    }

    /// Also gives the changes that make it the person's.
    async fn find_membership(&self, person: &Person) -> Result<(Membership, Vec<Change>)> {
        let known = self.store.get::<Membership>(&person_key(person)).await?;
        let unchanged = Condition::as_read(known.as_ref());
        let join = |membership: &Membership| put(person_key(person), membership, None, unchanged);

        if let Some(email) = &person.email
            && let Some(invitation) = self.store.get::<Membership>(&invitation_key(email)).await?
            && self.is_current(&invitation.value).await?
        {
            let mut changes = vec![join(&invitation.value)?, invitation.deletion()];
            if let Some(Found { value: old, .. }) = &known {
                changes.push(delete(self.members_of(&old.workspace).key(&old.member)));
            }
            return Ok((invitation.value, changes));
        }

        if let Some(known) = known
            && self.is_current(&known.value).await?
        {
            return Ok((known.value, Vec::new()));
        }
        if !self.policy.open_sign_up {
            return Err(no_workspace(person));
        }

        let name = person.email.as_deref().unwrap_or("My workshop");
        let (workspace, mut changes) =
            self.new_workspace(WorkspaceId::random()?, name, Tier::Free)?;
        let new = self.new_member(&workspace.id, person.email.clone()).await?;
        changes.extend([new.change, join(&new.membership)?]);
        Ok((new.membership, changes))
    }

    async fn is_current(&self, membership: &Membership) -> Result<bool> {
        self.has_member(&membership.workspace, &membership.member)
            .await
    }

    async fn new_member(
        &self,
        workspace: &WorkspaceId,
        email: Option<String>,
    ) -> Result<NewMember> {
        let member = Member {
            id: format!("member_{}", self.store.new_serial()?),
            email,
            added: self.store.now(),
        };
        let membership = Membership {
            workspace: workspace.clone(),
            member: member.id.clone(),
        };
        let change = self
            .members_of(workspace)
            .put_change(&member.id, &member, None, Condition::Always)
            .await?;
        Ok(NewMember {
            member,
            membership,
            change,
        })
    }

    fn members_of<'a>(&'a self, workspace: &'a WorkspaceId) -> Collection<'a, Member> {
        self.store.collection(workspace)
    }
}
