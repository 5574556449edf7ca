//! `validate_*` and `solve_*`, for every kind of plan.

use std::convert::identity;
use std::marker::PhantomData;

use kerfline_model::input::schema_of;
use kerfline_model::plan::LayoutDetail;
use kerfline_model::report::{AssumedField, DetailLevel};
use kerfline_model::words::counted;
use kerfline_model::{Errors, Fix, PatchStep, Pointer, Problem};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::attachments;
use super::reports::{Wanted, report_page};
use super::row::{Arguments, Reply};
use crate::plans::{Page, Planner, Planning, StoredPlan};
use crate::work::as_side_work;
use crate::{Call, Result};

/// A planning request, still JSON: it is stored as it came, and reading it is too long for an async thread.
pub(super) struct Request<K>(Value, PhantomData<K>);

impl<K: Planner> Arguments for Request<K> {
    fn schema() -> &'static Value {
        schema_of::<K::Request>()
    }

    fn parse(arguments: Value) -> Result<Self> {
        Ok(Request(arguments, PhantomData))
    }
}

impl<K: Planner> Request<K> {
    /// Refuses, all at once, what is wrong with the request and a search longer than the workspace may ask for.
    pub(super) async fn prepare(
        self,
        call: &Call,
        most_seconds: Option<f64>,
    ) -> Result<Planning<K>> {
        self.prepare_then(call, most_seconds, identity).await
    }

    /// `then` runs on the thread that has read the request, which saves handing it to another.
    async fn prepare_then<T: Send + 'static>(
        mut self,
        call: &Call,
        most_seconds: Option<f64>,
        then: fn(Planning<K>) -> T,
    ) -> Result<T> {
        attachments::attach(call, K::KIND, &mut self.0).await?;
        let request = self.0;
        let shop = call
            .service
            .shop_for(call.workspace(), K::KIND, &request)
            .await?;

        let asked = request["search_seconds"]
            .as_f64()
            .unwrap_or(K::DEFAULT_SEARCH_SECONDS);
        let too_long = most_seconds
            .filter(|most| asked > *most)
            .map(|most| search_too_long(call, asked, most));

        let prepared =
            as_side_work(move || Ok(Planning::prepare(request, &shop).map(then))).await?;
        let Some(too_long) = too_long else {
            return Ok(prepared?);
        };

        let Errors { mut errors } = prepared.err().unwrap_or_default();
        errors.retain(|error| error.path != too_long.path);
        errors.push(too_long);
        Err(Errors { errors }.into())
    }
}

fn search_too_long(call: &Call, asked: f64, most: f64) -> Problem {
    let at = Pointer::to("search_seconds");
    let advice = call.service.accounts.upgrade_advice();
    let fix = Fix::new(
        format!("Search for {most} s."),
        vec![PatchStep::set(at.clone(), most)],
    );
    let message =
        format!("This workspace may search for at most {most} s here, not {asked} s. {advice}");
    Problem::invalid("over_plan_limit", at, message).with_fix(fix)
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Validity {
    pub valid: bool,
    pub summary: String,
    pub pieces: u64,
    pub assumed: Vec<AssumedField>,
    pub warnings: Vec<String>,
}

impl Reply for Validity {
    fn summary(&self) -> String {
        self.summary.clone()
    }
}

pub(super) async fn validate<K: Planner>(call: Call, request: Request<K>) -> Result<Validity> {
    call.require_search_time().await?;
    let most_seconds = call.caller.limits.most_solve_seconds;
    request.prepare_then(&call, most_seconds, validity).await
}

fn validity<K: Planner>(planning: Planning<K>) -> Validity {
    // A strict request that has misfits was refused.
    let misfits = if planning.job.settings.strict {
        Vec::new()
    } else {
        planning.misfits()
    };

    let job = planning.job;
    let pieces = job.pieces();
    let rows = counted(job.parts.len(), "row");
    let stock = counted(job.stock.len(), "stock row");
    let assumed = AssumedField::all_of(&job.settings);
    let mut warnings = job.settings.warnings;
    warnings.extend(
        misfits
            .iter()
            .map(|left| format!("{} It will be left out. {}", left.message, left.fix.message)),
    );

    let summary = format!(
        "Valid: {} in {rows}, and {stock}",
        counted(pieces, K::PART_NOUN)
    );
    Validity {
        valid: true,
        summary,
        pieces,
        assumed,
        warnings,
    }
}

pub(super) async fn solve<K: Planner>(
    call: Call,
    request: Request<K>,
) -> Result<Page<<K::Detail as LayoutDetail>::Written>> {
    let service = &call.service;
    let id = format!("plan_{}", call.serial);
    let wanted = Wanted {
        detail: DetailLevel::deserialize(&request.0["detail"]).unwrap_or_default(),
        ..Wanted::default()
    };
    // The stock may have changed since the first try, so its request is not read again.
    if call.is_retry
        && let Some(plan) = service.plans.find(call.workspace(), &id).await?
    {
        let document = service.plans.document(call.workspace(), &plan).await?;
        return report_page(&call, &plan, document, wanted).await;
    }

    let planning = request
        .prepare(&call, call.caller.limits.most_solve_seconds)
        .await?;
    call.refuse_if_answered("plan")?;
    let threads = service.settings.threads;
    let document = call
        .metered(move |meter| planning.run(id, threads, meter, || meter.elapsed().as_secs_f64()))
        .await?;

    let stored = StoredPlan(document.into());
    let staged = service.plans.stage(call.workspace(), &stored).await?;
    service.store.commit(staged.publish).await?;
    report_page(&call, &staged.record, stored.0, wanted).await
}
