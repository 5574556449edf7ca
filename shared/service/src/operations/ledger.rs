//! `record_plan`, and reading a plan's record and the ledger over REST.

use kerfline_model::words::counted;
use kerfline_model::{Unit, with_plan};
use kerfline_stock::{Action, Demand, Filter, LayoutCount, ListedRow};
use kerfline_store::PageNumber;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::deletion::Target;
use super::row::{Plain, Reply};
use crate::stock::{LedgerEntry, Recorded};
use crate::work::as_side_work;
use crate::{Call, Result};

const MOST_LISTED_OFFCUTS: usize = 50;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PlanAction {
    /// A plan's id, or a finished job's.
    pub id: String,
    /// reserve holds its stock and release frees it. cut takes the stock and adds the offcuts; undo reverses that.
    pub action: Action,
    /// Default: all.
    #[schemars(length(min = 1, max = 20_000))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layouts: Option<Vec<LayoutCount>>,
}

/// What a plan has reserved and cut.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PlanStock {
    pub id: String,
    pub summary: String,
    pub unit: Unit,
    /// Whether anything that is not yet cut is reserved.
    pub reserved: bool,
    pub layouts: Vec<LayoutRecord>,
    /// How many of its offcuts are in the store.
    pub offcut_count: usize,
    /// The first 50. list_stock with this plan gives all.
    pub offcuts: Vec<ListedRow>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LayoutRecord {
    /// From 1.
    pub layout: usize,
    pub count: u32,
    pub cut: u32,
    /// Of those not yet cut.
    pub reserved: u32,
    /// The id of its stock, if that is from the store.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
}

impl Reply for PlanStock {
    fn summary(&self) -> String {
        self.summary.clone()
    }
}

impl PlanStock {
    fn new(demand: &Demand, recorded: Recorded, unit: Unit) -> PlanStock {
        let progress = &recorded.progress;
        let layout = |(index, (count, row)): (usize, (u32, Option<&String>))| LayoutRecord {
            layout: index + 1,
            count,
            cut: progress.cut_of(index),
            reserved: progress.held_of(index),
            row: row.cloned(),
        };
        let layouts = demand.counts().zip(demand.rows()).enumerate();
        let layouts: Vec<LayoutRecord> = layouts.map(layout).collect();

        let mut offcuts = recorded.rows.search(&Filter {
            plan: Some(demand.plan.clone()),
            ..Filter::default()
        });
        offcuts.retain(|row| row.parent.as_ref().is_some_and(|it| it.plan == demand.plan));

        let sum = |count: fn(&LayoutRecord) -> u32| layouts.iter().map(count).sum::<u32>();
        let summary = format!(
            "{} of {} cut, {} reserved, {} in the store",
            sum(|layout| layout.cut),
            counted(sum(|layout| layout.count), demand.noun),
            sum(|layout| layout.reserved),
            counted(offcuts.len(), "offcut")
        );
        let released = |plan: &String| format!("Released {plan}, which this plan continues.");
        let listed = offcuts.iter().take(MOST_LISTED_OFFCUTS);
        PlanStock {
            id: demand.plan.clone(),
            summary,
            unit,
            reserved: progress.holds_stock(),
            layouts,
            offcut_count: offcuts.len(),
            offcuts: listed.map(|row| row.listed(unit)).collect(),
            warnings: recorded.released.iter().map(released).collect(),
        }
    }
}

/// With the plan's unit.
async fn demand_of(call: &Call, id: &str) -> Result<(Demand, Unit)> {
    let plan = call.service.plan(call.workspace(), id).await?;
    let unit = with_plan!(&plan, plan => plan.first_step().job.unit());
    as_side_work(move || Ok((Demand::of(&plan)?, unit))).await
}

pub(super) async fn record_plan(call: Call, Plain(asked): Plain<PlanAction>) -> Result<PlanStock> {
    let (demand, unit) = demand_of(&call, &asked.id).await?;
    let layouts = asked.layouts.as_deref();
    let stock = &call.service.stock;
    let recorded = stock
        .record(call.author(), &demand, asked.action, layouts)
        .await?;

    let mut answer = PlanStock::new(&demand, recorded, unit);
    answer
        .warnings
        .extend(unmet_counts(&asked, &answer.layouts));
    with_successor(&call, answer).await
}

/// A count is a total, which `cut` never lowers and `undo` never raises.
fn unmet_counts(asked: &PlanAction, layouts: &[LayoutRecord]) -> Option<String> {
    let mut chosen = asked.layouts.iter().flatten();
    chosen.find_map(|&LayoutCount { layout, count }| {
        let count = count?;
        let cut = layouts[layout - 1].cut;
        match asked.action {
            Action::Cut if count < cut => Some(format!(
                "Layout {layout} already has {cut} cut, and count is the total so far. To lower it, use undo."
            )),
            Action::Undo if count > 0 && cut > 0 => Some(format!(
                "Layout {layout} still has {cut} cut, since count is the total that stays. Leave it out to undo all."
            )),
            _ => None,
        }
    })
}

pub(super) async fn read_plan_record(
    call: Call,
    Plain(Target { id }): Plain<Target>,
) -> Result<PlanStock> {
    let (demand, unit) = demand_of(&call, &id).await?;
    let stock = &call.service.stock;
    let recorded = Recorded {
        progress: stock.progress(call.workspace(), &demand.plan).await?,
        rows: stock.read(call.workspace()).await?,
        released: Vec::new(),
    };
    with_successor(&call, PlanStock::new(&demand, recorded, unit)).await
}

async fn with_successor(call: &Call, mut stock: PlanStock) -> Result<PlanStock> {
    let successor = call.service.stock.successor(call.workspace(), &stock.id);
    stock.warnings.extend(successor.await?.map(|later| {
        format!("{later} continues this plan, and has the parts that were left. Cut from that one, or they are made twice.")
    }));
    Ok(stock)
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct LedgerQuery {
    /// Only the entries of this plan.
    pub plan: Option<String>,
    /// Only those that list this row.
    pub row: Option<String>,
    #[serde(flatten)]
    pub page: PageNumber,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Ledger {
    /// Newest first.
    pub entries: Vec<LedgerEntry>,
    #[schemars(extend("nullable" = true))]
    pub next_page: Option<u32>,
}

impl Reply for Ledger {
    fn summary(&self) -> String {
        format!("{} on this page", counted(self.entries.len(), "change"))
    }
}

pub(super) async fn list_ledger(call: Call, Plain(query): Plain<LedgerQuery>) -> Result<Ledger> {
    let wanted = |entry: &LedgerEntry| {
        let lists = |id: &String| {
            entry
                .movements
                .iter()
                .any(|it| it.id.eq_ignore_ascii_case(id))
        };
        (query.plan.is_none() || query.plan == entry.plan) && query.row.as_ref().is_none_or(lists)
    };
    let found = call.collection().page(query.page, wanted).await?;
    Ok(Ledger {
        entries: found.rows.into_iter().map(|found| found.value).collect(),
        next_page: found.next_page,
    })
}
