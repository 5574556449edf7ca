//! The options that a plan's export links were made with.
//!
//! Each set of options is an edition, stored once under its hash in a folder that also holds the files made with it.
//! A link names the hash, so it keeps its meaning whatever later happens to a saved machine.

use kerfline_exports::{Options, Quotation};
use kerfline_quote::Quote;
use kerfline_store::{Condition, Order, Resource, Versioned, WorkspaceId, decode, digest, encode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::plans::{Batch, EDITIONS, Plans, folder};
use crate::{Failure, Result};

/// A plan keeps the editions that were last asked for. An older one goes with its files, and its links lapse.
pub(crate) const MOST_EDITIONS: usize = 20;
const HASH_DIGITS: usize = 16;

#[derive(Serialize, Deserialize)]
struct StoredOptions(Options);

impl Versioned for StoredOptions {}

/// A quote as the shop sees it. It lies in the folder of its edition.
#[derive(Serialize, Deserialize)]
pub struct KeptQuote {
    /// The `machine` and the terms that it was asked for with.
    pub arguments: Value,
    pub quote: Quote,
}

impl Versioned for KeptQuote {}

/// What a list of quotes shows of one.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct QuoteHeading {
    pub job: Option<String>,
    pub seller: Option<String>,
    pub customer: Option<String>,
    pub reference: Option<String>,
    pub date: String,
    /// With its currency.
    pub total: String,
}

impl QuoteHeading {
    fn of(paper: &Quotation) -> QuoteHeading {
        QuoteHeading {
            job: paper.job.clone(),
            seller: paper.seller.clone(),
            customer: paper.customer.clone(),
            reference: paper.reference.clone(),
            date: paper.date.clone(),
            total: paper.total.clone(),
        }
    }
}

/// One plan's editions, under the plan's id.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct EditionList {
    /// The oldest comes first.
    hashes: Vec<String>,
    /// The edition of the plan's latest quote, which is never dropped.
    pub last_quote: Option<String>,
    /// That quote's heading.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quoted: Option<QuoteHeading>,
}

impl Versioned for EditionList {}

impl Resource for EditionList {
    const COLLECTION: &str = EDITIONS;
    const ORDER: Order = Order::NewestFirst;
}

impl EditionList {
    pub fn has(&self, hash: &str) -> bool {
        self.hashes.iter().any(|kept| kept == hash)
    }

    /// Makes this edition the newest, and gives the one that is dropped for it.
    fn enter(&mut self, hash: &str, quoted: Option<&QuoteHeading>) -> Option<String> {
        self.hashes.retain(|kept| kept != hash);
        self.hashes.push(hash.to_owned());
        if quoted.is_some() {
            self.last_quote = Some(hash.to_owned());
            self.quoted = quoted.cloned();
        }
        if self.hashes.len() <= MOST_EDITIONS {
            return None;
        }

        let may_go = |kept: &String| Some(kept) != self.last_quote.as_ref();
        let oldest = self.hashes.iter().position(may_go)?;
        Some(self.hashes.remove(oldest))
    }
}

pub(crate) fn is_hash(text: &str) -> bool {
    text.len() == HASH_DIGITS && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// The editions of one plan.
pub(crate) struct Editions<'a> {
    pub plans: &'a Plans,
    pub workspace: &'a WorkspaceId,
    pub plan: &'a str,
}

impl Editions<'_> {
    /// Holds the files of one edition, or for `None` those made with the default options.
    pub fn folder(&self, hash: Option<&str>) -> String {
        let plan = folder(self.workspace, self.plan);
        match hash {
            Some(hash) => format!("{plan}/{hash}"),
            None => plan,
        }
    }

    fn blob(&self, hash: &str) -> String {
        format!("{}/options.json", self.folder(Some(hash)))
    }

    pub async fn list(&self) -> Result<EditionList> {
        let lists = self.plans.store.collection::<EditionList>(self.workspace);
        let found = lists.get(self.plan).await?;
        Ok(found.map(|found| found.value).unwrap_or_default())
    }

    pub async fn options(&self, hash: &str) -> Result<Option<Options>> {
        let Some(stored) = self.plans.blobs.get(&self.blob(hash)).await? else {
            return Ok(None);
        };
        let StoredOptions(options) = decode(&stored)?;
        Ok(Some(options))
    }

    /// Gives the hash.
    pub async fn keep(&self, options: Options) -> Result<String> {
        let quoted = options.quote.as_ref().map(QuoteHeading::of);
        let content = encode(&StoredOptions(options))?;
        let hash = digest(&content)[..HASH_DIGITS].to_owned();

        let keeping = async {
            self.enter(&hash, quoted.as_ref()).await?;
            let blobs = &self.plans.blobs;
            if blobs.size(&self.blob(&hash)).await?.is_none() {
                blobs.put(&self.blob(&hash), content.into()).await?;
            }
            Ok(())
        };
        self.unless_deleted(keeping.await).await?;
        Ok(hash)
    }

    fn quote_blob(&self, hash: &str) -> String {
        format!("{}/quote.json", self.folder(Some(hash)))
    }

    /// For an edition that has been kept.
    pub async fn keep_quote(&self, hash: &str, quote: &KeptQuote) -> Result<()> {
        let blob = self.quote_blob(hash);
        let written = self.plans.blobs.put(&blob, encode(quote)?.into()).await;
        self.unless_deleted(written.map_err(Failure::from)).await
    }

    pub async fn last_quote(&self) -> Result<Option<KeptQuote>> {
        let Some(hash) = self.list().await?.last_quote else {
            return Ok(None);
        };
        let stored = self.plans.blobs.get(&self.quote_blob(&hash)).await?;
        Ok(stored.map(|stored| decode(&stored)).transpose()?)
    }

    async fn enter(&self, hash: &str, quoted: Option<&QuoteHeading>) -> Result<()> {
        let store = &self.plans.store;
        let lists = store.collection::<EditionList>(self.workspace);
        loop {
            let found = lists.get(self.plan).await?;
            let condition = Condition::as_read(found.as_ref());
            let before = found.map(|found| found.value).unwrap_or_default();

            let mut list = before.clone();
            let dropped = list.enter(hash, quoted);
            if list == before {
                return Ok(());
            }

            // The files go first, so that a crash leaves none that the list doesn't count.
            if let Some(dropped) = dropped {
                self.discard(&dropped).await?;
            }
            let expires = self.plans.retention_ends();
            let change = lists.put_change(self.plan, &list, expires, condition);
            if store.commit([change.await?]).await? {
                return Ok(());
            }
        }
    }

    pub async fn discard(&self, hash: &str) -> Result<()> {
        let folder = self.folder(Some(hash));
        Ok(self.plans.blobs.delete_folder(&folder).await?)
    }

    /// Follows any write into the plan's folder. If the plan was deleted meanwhile, what was written goes too, and the
    /// answer is that there is no such plan, whatever the write itself ran into.
    pub async fn unless_deleted<T>(&self, outcome: Result<T>) -> Result<T> {
        if self.plans.find(self.workspace, self.plan).await?.is_some() {
            return outcome;
        }

        let record = self.plans.records(self.workspace).key(self.plan);
        self.plans
            .delete_with_blobs(self.workspace, vec![record], Batch::default())
            .await?;
        Err(Failure::unknown_id("plan"))
    }
}
