//! Idempotency keys. A key keeps its call's serial, by which a repeat finds the plan or job that was made. For any
//! other write it keeps the answer.

use std::pin::pin;
use std::time::Duration;

use kerfline_model::{Errors, Pointer};
use kerfline_store::clock::DAY;
use kerfline_store::{
    Condition, Key, MOST_RECORD_BYTES, Resource, Seconds, Store, Versioned, WorkspaceId, digest,
    put,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::kept_answers::KeptAnswer;
use crate::{Answer, Failure, Result};

const MOST_KEY_CHARACTERS: usize = 255;
/// A call that died gives its key up after this long.
const LEASE: Seconds = 30;
const RENEWAL: Duration = Duration::from_secs(10);

#[derive(Clone, Debug)]
pub struct IdempotencyKey(String);

impl IdempotencyKey {
    pub fn parse(text: &str) -> Result<IdempotencyKey, String> {
        if (1..=MOST_KEY_CHARACTERS).contains(&text.chars().count()) {
            return Ok(IdempotencyKey(text.to_owned()));
        }
        Err(format!(
            "An Idempotency-Key has 1 to {MOST_KEY_CHARACTERS} characters."
        ))
    }

    /// Models can't set headers, so the arguments of a call that isn't idempotent may hold its key.
    pub(crate) fn take_from(arguments: &mut Value) -> Result<Option<IdempotencyKey>> {
        const FIELD: &str = "idempotency_key";

        let given = arguments
            .as_object_mut()
            .and_then(|fields| fields.shift_remove(FIELD))
            .filter(|key| !key.is_null());
        let key = given
            .map(|key| IdempotencyKey::parse(key.as_str().unwrap_or_default()))
            .transpose();
        key.map_err(|message| {
            Failure::refused(422, "invalid_idempotency_key", Pointer::to(FIELD), message)
        })
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    /// A digest of the tool's name and its arguments.
    fingerprint: String,
    serial: String,
    expires: Seconds,
    state: State,
}

impl Versioned for Entry {}

/// Answers and refusals are users' data. The catalogue has this collection from the start, so a plain `put` will do.
impl Resource for Entry {
    const COLLECTION: &str = "idempotency";
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum State {
    /// `holder` is the serial of the try, where the entry's is that of the first.
    Running {
        holder: String,
        until: Seconds,
    },
    /// The try was over budget or failed, so the key is free for any call.
    Released,
    Answered,
    Kept(KeptAnswer),
    Refused(Errors),
}

pub(crate) enum Claim {
    Held(Lease),
    Answered { serial: String },
    Kept { serial: String, answer: KeptAnswer },
    Refused(Errors),
}

pub(crate) struct Lease {
    store: Store,
    key: Key,
    entry: Entry,
    holder: String,
}

impl IdempotencyKey {
    /// Takes the key for the try whose serial is `holder`, or says how an earlier try ended.
    pub(crate) async fn claim(
        &self,
        store: &Store,
        workspace: &WorkspaceId,
        tool: &str,
        arguments: &Value,
        holder: &str,
    ) -> Result<Claim> {
        let key = store.collection::<Entry>(workspace).key(&digest(&self.0));
        let fingerprint = digest(format!("{tool} {}", canonical(arguments)));
        let found = store.get::<Entry>(&key).await?;
        let condition = Condition::as_read(found.as_ref());

        let mut serial = holder.to_owned();
        if let Some(Entry {
            fingerprint: first_call,
            serial: first_serial,
            state,
            ..
        }) = found.map(|found| found.value)
        {
            match state {
                State::Running { until, .. } if until <= store.now() => {}
                State::Released => {}
                _ if first_call != fingerprint => return Err(Failure::KeyReused),
                State::Running { .. } => return Err(Failure::StillRunning),
                State::Answered => {
                    return Ok(Claim::Answered {
                        serial: first_serial,
                    });
                }
                State::Kept(answer) => {
                    return Ok(Claim::Kept {
                        serial: first_serial,
                        answer,
                    });
                }
                State::Refused(errors) => return Ok(Claim::Refused(errors)),
            }
            if first_call == fingerprint {
                serial = first_serial;
            }
        }

        let entry = Entry {
            fingerprint,
            serial,
            expires: store.now() + DAY,
            state: State::Released,
        };

        let lease = Lease {
            store: store.clone(),
            key,
            entry,
            holder: holder.to_owned(),
        };
        match lease.write(lease.running(), condition).await {
            Ok(true) => Ok(Claim::Held(lease)),
            Ok(false) => Err(Failure::StillRunning),
            // The write may have landed all the same.
            Err(failure) => {
                lease.move_to(State::Released).await;
                Err(failure)
            }
        }
    }
}

impl Lease {
    pub(crate) fn serial(&self) -> &str {
        &self.entry.serial
    }

    /// Renews the lease while the call runs, then records how it ended.
    pub(crate) async fn hold_during(
        self,
        call: impl Future<Output = Result<(Answer, Option<KeptAnswer>)>>,
    ) -> Result<Answer> {
        let outcome = self.renewed_during(call).await;
        self.end(outcome).await
    }

    pub(crate) async fn renewed_during<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        loop {
            match tokio::time::timeout(RENEWAL, &mut work).await {
                Ok(outcome) => return outcome,
                Err(_) => self.move_to(self.running()).await,
            }
        }
    }

    /// With nothing to keep, the key is free for another try.
    pub(crate) async fn end_with(self, kept: Option<KeptAnswer>) {
        self.move_to(kept.map_or(State::Released, State::Kept))
            .await;
    }

    async fn end(self, outcome: Result<(Answer, Option<KeptAnswer>)>) -> Result<Answer> {
        let fits = |errors: &Errors| {
            serde_json::to_string(errors).is_ok_and(|body| body.len() < MOST_RECORD_BYTES / 2)
        };
        let state = match &outcome {
            Ok((_, Some(kept))) => State::Kept(kept.clone()),
            Ok((_, None)) => State::Answered,
            Err(Failure::Refused(errors)) if fits(errors) => State::Refused(errors.clone()),
            Err(_) => State::Released,
        };

        // Without this record a repeat would do the work again, so it is worth a second try.
        if let Err(failure) = self.write_if_ours(state.clone()).await {
            failure.log();
            self.move_to(state).await;
        }
        outcome.map(|(answer, _)| answer)
    }

    fn running(&self) -> State {
        State::Running {
            holder: self.holder.clone(),
            until: self.store.now() + LEASE,
        }
    }

    /// Changes the state if the lease is still ours. Should that fail, the lease lapses and a retry takes over.
    async fn move_to(&self, state: State) {
        if let Err(failure) = self.write_if_ours(state).await {
            failure.log();
        }
    }

    async fn write_if_ours(&self, state: State) -> Result<()> {
        if let Some(found) = self.store.get::<Entry>(&self.key).await?
            && let State::Running { holder, .. } = &found.value.state
            && *holder == self.holder
        {
            self.write(state, found.unchanged()).await?;
        }
        Ok(())
    }

    async fn write(&self, state: State, condition: Condition) -> Result<bool> {
        let entry = Entry {
            state,
            ..self.entry.clone()
        };
        let change = put(self.key.clone(), &entry, Some(entry.expires), condition)?;
        Ok(self.store.commit([change]).await?)
    }
}

/// The value with its fields sorted and its numbers in one form, so that equal JSON prints alike.
fn canonical(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(canonical).collect(),
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields.iter().collect();
            fields.sort_by_key(|(name, _)| *name);
            fields
                .into_iter()
                .map(|(name, value)| (name, canonical(value)))
                .collect()
        }
        Value::Number(number) => number.as_f64().into(),
        other => other.clone(),
    }
}
