//! The path of every call: idempotency, budget, the operation itself, and the request log.

use std::sync::Arc;
use std::time::{Duration, Instant};

use kerfline_accounts::{Caller, Class, tab};
use kerfline_model::Pointer;
use serde::Serialize;
use serde_json::Value;
use tracing::Instrument;

use crate::audience::json_size;
use crate::idempotency::{Claim, IdempotencyKey};
use crate::kept_answers::KeptAnswer;
use crate::operations::Operation;
use crate::presence::Presence;
use crate::{Answer, Audience, Call, Failure, Result, Service};

/// Leaves 6 s of the gateway's 30 to check, store and send the plan.
const HOSTED_SEARCH_DEADLINE: Duration = Duration::from_secs(24);
/// More than a usual page of a report's summary, so that a workspace past its allowance can still read most plans.
const MOST_UNCOUNTED_BYTES: usize = 48_000;

impl Service {
    pub async fn call(
        self: &Arc<Self>,
        caller: Caller,
        operation: &'static Operation,
        arguments: Value,
        idempotency_key: Option<IdempotencyKey>,
    ) -> Result<Answer> {
        self.call_for(
            Audience::Program,
            caller,
            operation,
            arguments,
            idempotency_key,
        )
        .await
    }

    /// The audience sets the size of a page.
    pub async fn call_for(
        self: &Arc<Self>,
        audience: Audience,
        caller: Caller,
        operation: &'static Operation,
        mut arguments: Value,
        idempotency_key: Option<IdempotencyKey>,
    ) -> Result<Answer> {
        self.logged(caller, operation.name, move |call| async move {
            let call = Call { audience, ..call };
            let in_arguments = if !operation.idempotent {
                IdempotencyKey::take_from(&mut arguments)?
            } else {
                None
            };
            match idempotency_key.or(in_arguments) {
                Some(key) => Box::pin(call_once(call, operation, arguments, key)).await,
                None => admit_and_run(call, operation, arguments).await,
            }
        })
        .await
    }

    /// Serves a write that is no operation, such as a file's PUT, as a free call. `arguments` tell it from other calls
    /// under the same key.
    pub async fn free_write<T: Serialize, F: Future<Output = Result<T>> + Send>(
        self: &Arc<Self>,
        caller: Caller,
        name: &'static str,
        arguments: Value,
        idempotency_key: Option<IdempotencyKey>,
        serve: impl FnOnce(Call) -> F + Send + 'static,
    ) -> Result<Value> {
        let write = |call: Call| async move {
            admit(&call, Class::Free).await?;
            Ok(Answer {
                summary: String::new(),
                body: serde_json::to_value(serve(call).await?)?,
                picture: None,
            })
        };

        let answer = self.logged(caller, name, move |call| async move {
            let Some(key) = idempotency_key else {
                return write(call).await;
            };
            match claim(&call, &key, name, &arguments).await? {
                Claim::Held(lease) => {
                    lease
                        .hold_during(keeping_answer(&call, write(call.clone())))
                        .await
                }
                Claim::Kept { answer, .. } => {
                    admit(&call, Class::Free).await?;
                    answer.replay(&call).await
                }
                Claim::Refused(errors) => refuse_again(&call, errors.into()).await,
                Claim::Answered { .. } => refuse_again(&call, answer_not_kept()).await,
            }
        });
        Ok(answer.await?.body)
    }

    /// Serves a request that is no operation, such as a tool list or a download, as a free call.
    pub async fn free_call<T: Send + 'static, F: Future<Output = Result<T>> + Send>(
        self: &Arc<Self>,
        caller: Caller,
        name: &'static str,
        serve: impl FnOnce(Call) -> F + Send + 'static,
    ) -> Result<T> {
        self.logged(caller, name, |call| async move {
            admit(&call, Class::Free).await?;
            call.paying_for_side_work(serve(call.clone())).await
        })
        .await
    }

    /// Serves a person's work on their keys, grants or account, on a budget that no key can spend.
    pub async fn account_call<T: Send + 'static, F: Future<Output = Result<T>> + Send>(
        self: &Arc<Self>,
        caller: Caller,
        name: &'static str,
        serve: impl FnOnce(Call) -> F + Send + 'static,
    ) -> Result<T> {
        self.accounts
            .admit_to_month(&caller, Class::Account)
            .await?;
        self.logged(caller, name, |call| async move {
            admit(&call, Class::Account).await?;
            serve(call).await
        })
        .await
    }

    /// Runs in a task of its own, so that a caller who hangs up is still charged and a panic is only a failure.
    async fn logged<T: Send + 'static, F: Future<Output = Result<T>> + Send + 'static>(
        self: &Arc<Self>,
        caller: Caller,
        name: &'static str,
        serve: impl FnOnce(Call) -> F,
    ) -> Result<T> {
        // A refusal at a ceiling is not logged, since nothing would bound the writing.
        self.accounts.admit_to_month(&caller, Class::Free).await?;

        let service = self.clone();
        let started = Instant::now();
        let deadline = self
            .settings
            .hosted
            .then(|| started + HOSTED_SEARCH_DEADLINE);
        let serial = self.store.new_serial()?;
        let (presence, _waiter) = Presence::of_waiter();
        let call = Call {
            service: self.clone(),
            caller: caller.clone(),
            audience: Audience::Program,
            serial,
            is_retry: false,
            was_answered: false,
            deadline,
            presence,
        };
        // This future is large, and spawning would copy it several times.
        let serving = Box::pin(serve(call));

        let task = async move {
            let outcome = serving.await;
            let status = outcome
                .as_ref()
                .map_or_else(|failure| failure.status(), |_| 200);

            // The work is done and paid for, so a log that can't be written doesn't fail it.
            if let Err(failure) = service
                .accounts
                .log_request(&caller, name, status, started.elapsed())
                .await
            {
                Failure::from(failure).log();
            }
            outcome
        };
        tokio::spawn(tab::carried(task).in_current_span()).await?
    }
}

async fn admit_and_run(call: Call, operation: &Operation, arguments: Value) -> Result<Answer> {
    admit(&call, operation.class).await?;
    let outcome = operation.run(call.clone(), arguments).await;
    // What has just been made is never held back.
    if outcome.is_ok() && !operation.read_only {
        outcome
    } else {
        count_if_long(&call, outcome).await
    }
}

async fn call_once(
    call: Call,
    operation: &Operation,
    arguments: Value,
    key: IdempotencyKey,
) -> Result<Answer> {
    match claim(&call, &key, operation.name, &arguments).await? {
        Claim::Held(lease) => {
            let call = Call {
                is_retry: lease.serial() != call.serial,
                serial: lease.serial().to_owned(),
                presence: Presence::Lasting,
                ..call
            };
            let running = admit_and_run(call.clone(), operation, arguments);
            if operation.keeps_answer() {
                lease.hold_during(keeping_answer(&call, running)).await
            } else {
                lease
                    .hold_during(async { Ok((running.await?, None)) })
                    .await
            }
        }
        Claim::Kept { serial, answer } => {
            admit(&call, Class::Free).await?;
            let first = answer.replay(&call).await?;

            // An upload link works only while its reservation stands, which the operation looks up.
            if holds_upload_link(&first) {
                return operation.run(repeat_of(&call, serial), arguments).await;
            }
            count_if_long(&call, Ok(first)).await
        }
        Claim::Answered { .. } if operation.keeps_answer() => {
            refuse_again(&call, answer_not_kept()).await
        }
        Claim::Answered { serial } => {
            let class = if operation.keeps_result {
                Class::Free
            } else {
                operation.class
            };
            admit(&call, class).await?;

            let outcome = operation.run(repeat_of(&call, serial), arguments).await;
            count_if_long(&call, outcome).await
        }
        Claim::Refused(errors) => refuse_again(&call, errors.into()).await,
    }
}

async fn claim(call: &Call, key: &IdempotencyKey, name: &str, arguments: &Value) -> Result<Claim> {
    let store = &call.service.store;
    key.claim(store, call.workspace(), name, arguments, &call.serial)
        .await
}

async fn keeping_answer(
    call: &Call,
    running: impl Future<Output = Result<Answer>>,
) -> Result<(Answer, Option<KeptAnswer>)> {
    let answer = running.await?;
    let kept = KeptAnswer::keep(call, &answer).await?;
    Ok((answer, Some(kept)))
}

fn repeat_of(call: &Call, serial: String) -> Call {
    Call {
        serial,
        is_retry: true,
        was_answered: true,
        ..call.clone()
    }
}

fn holds_upload_link(answer: &Answer) -> bool {
    answer.body["method"] == "PUT" && answer.body["url"].is_string()
}

async fn refuse_again(call: &Call, refusal: Failure) -> Result<Answer> {
    admit(call, Class::Free).await?;
    count_if_long(call, Err(refusal)).await
}

/// Release 0.1.0 kept no answers, and its keys last a day past an upgrade.
fn answer_not_kept() -> Failure {
    let message = "The call with this idempotency key succeeded, but its answer was not kept.";
    Failure::refused(410, "deleted", Pointer::ROOT, message)
}

/// Spends one call of the workspace's budget.
async fn admit(call: &Call, class: Class) -> Result<()> {
    Ok(call.service.accounts.admit(&call.caller, class).await?)
}

/// A long answer or refusal costs as much to send as a file, so it counts as a download.
async fn count_if_long(call: &Call, outcome: Result<Answer>) -> Result<Answer> {
    let bytes = match &outcome {
        Ok(answer) => json_size(&answer.body) + answer.picture.as_ref().map_or(0, Vec::len),
        Err(failure) => json_size(&failure.body()),
    };
    if bytes > MOST_UNCOUNTED_BYTES {
        let accounts = &call.service.accounts;
        accounts.count_download(&call.caller, bytes as u64).await?;
    }
    outcome
}
