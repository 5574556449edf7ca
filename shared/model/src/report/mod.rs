//! The report of a plan, as callers receive it: a view of the plan, with its lengths as text.

mod offcut_row;

pub use offcut_row::{OffcutDefect, OffcutRow};

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::assumed::{AssumedValue, Assumption};
use crate::job::{Job, Kind, Settings};
use crate::load::OrderTotal;
use crate::measure::{Decimal, Figure, Unit};
use crate::plan::{
    AnyPlan, Figures, Layout, LayoutDetail, MaterialTotal, Offcut, Plan, PlanKind, SearchRecord,
    Step, StockTotal, Unplaced,
};
use crate::sheet::BandingTotal;
use crate::with_plan;

/// The fields of a layout that only its kind has, where the kind isn't known.
pub type AnyDetail = Map<String, Value>;

/// The report of a plan of kind `K`.
pub type ReportOf<K> = Report<<<K as Kind>::Detail as LayoutDetail>::Written>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DetailLevel {
    #[default]
    Summary,
    Full,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report<D> {
    pub id: String,
    pub kind: PlanKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub unit: Unit,
    pub summary: String,
    pub figures: Figures,
    /// Identical layouts appear once, with a count.
    pub layouts: Vec<Layout<D>>,
    pub unplaced: Vec<Unplaced>,
    /// What to buy, and what is left over, for each material.
    pub groups: Vec<Group>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub banding: Vec<BandingTotal<Decimal>>,
    /// A load's orders. They are all on the first page.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub orders: Vec<OrderTotal>,
    /// In seconds, for all the sheets, where there is a laser, plasma or router. Each layout has its own, for one sheet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cutting_time: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub continues: Option<Continuation>,
    /// Each default that shaped the plan.
    #[serde(default)]
    pub assumed: Vec<AssumedField>,
    pub warnings: Vec<String>,
    pub search: SearchRecord,
    /// The report of a chained load's next step. Its items are that step's own cargo rows, then this step's layouts.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Map<String, Value>>")]
    pub then: Option<Box<Report<D>>>,
    /// Downloads by format.
    pub exports: BTreeMap<String, ExportLinks>,
    /// Pass this to plan_report as "page" for more layouts.
    #[schemars(extend("nullable" = true))]
    pub next_page: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Group {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub material: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thickness: Option<Decimal>,
    pub stock_used: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<Figure>,
    pub stock: Vec<StockTotal>,
    /// Stock rows, ready to paste into the next request.
    #[schemars(with = "Vec<Map<String, Value>>")]
    pub offcuts: Vec<OffcutRow>,
}

/// What a plan keeps from the one that it continues.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Continuation {
    pub plan: String,
    /// For each part row, the number on its labels.
    pub numbers: Vec<usize>,
    /// For each part row, the pieces that are not planned again.
    pub already_cut: Vec<u32>,
}

impl Continuation {
    fn of<K: Kind>(job: &Job<K>) -> Option<Continuation> {
        let rows = 0..job.parts.len();
        Some(Continuation {
            plan: job.settings.continues.first()?.clone(),
            numbers: rows.clone().map(|row| job.part_number(row)).collect(),
            already_cut: rows.map(|row| job.parts[row].already_cut()).collect(),
        })
    }
}

/// Empty where there is no server to link to, until the file is written and has a `path`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(description = "")]
pub struct ExportLinks {
    /// Needs the workspace's key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Needs no key: give this one to a person.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signed_url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct AssumedField {
    pub field: String,
    pub value: String,
}

impl AssumedField {
    pub fn all_of(settings: &Settings) -> Vec<AssumedField> {
        let assumed = settings.assumed.iter();
        assumed
            .map(|assumption| AssumedField::new(assumption, settings.unit))
            .collect()
    }

    fn new(assumption: &Assumption, unit: Unit) -> AssumedField {
        let value = match &assumption.value {
            AssumedValue::Length(length) => length.decimal(unit).0,
            AssumedValue::Text(text) => text.clone(),
        };
        AssumedField {
            field: assumption.field.clone(),
            value,
        }
    }
}

impl<D> Report<D> {
    /// This report, and then those of a chained load's later steps.
    pub fn steps(&self) -> impl Iterator<Item = &Report<D>> {
        std::iter::successors(Some(self), |step| step.then.as_deref())
    }

    /// This report for 0, the next step's for 1, and so on.
    pub fn step_mut(&mut self, index: usize) -> Option<&mut Report<D>> {
        (0..index).try_fold(self, |step, _| step.then.as_deref_mut())
    }
}

impl<K: Kind> Plan<K> {
    /// The full report, without links.
    pub fn report(&self) -> ReportOf<K> {
        self.report_with(|detail, unit| detail.written(unit))
    }

    fn report_with<D>(&self, write: impl Fn(&K::Detail, Unit) -> D) -> Report<D> {
        let mut then = None;
        for step in self.steps()[1..].iter().rev() {
            let report = step_report(&self.id, step, &write);
            then = Some(Box::new(Report {
                name: None,
                then,
                ..report
            }));
        }

        Report {
            then,
            ..step_report(&self.id, self.first_step(), &write)
        }
    }
}

impl AnyPlan {
    /// The full report, without links.
    pub fn report(&self) -> Report<AnyDetail> {
        with_plan!(self, plan => plan.report_with(|detail, unit| fields_of(detail.written(unit))))
    }
}

fn fields_of(detail: impl Serialize) -> AnyDetail {
    match serde_json::to_value(detail) {
        Ok(Value::Object(fields)) => fields,
        _ => unreachable!("every kind's layout is a plain struct"),
    }
}

fn step_report<K: Kind, D>(
    id: &str,
    step: &Step<K>,
    write: impl Fn(&K::Detail, Unit) -> D,
) -> Report<D> {
    let unit = step.job.unit();
    let layout = |layout: &Layout<K::Detail>| Layout {
        stock: layout.stock,
        stock_id: step.job.stock[layout.stock].store_row.clone(),
        count: layout.count,
        items: layout.items.clone(),
        detail: write(&layout.detail, unit),
    };
    let banding = K::banding_totals(&step.job, &step.layouts);

    Report {
        id: id.to_owned(),
        kind: K::KIND,
        name: step.job.settings.name.clone(),
        unit,
        summary: step.summary.clone(),
        figures: step.figures(),
        layouts: step.layouts.iter().map(layout).collect(),
        unplaced: step.unplaced.clone(),
        groups: step
            .materials()
            .into_iter()
            .map(|total| Group::new(total, unit))
            .collect(),
        banding: banding
            .into_iter()
            .map(|total| total.written(unit))
            .collect(),
        orders: K::order_totals(&step.job, &step.layouts),
        cutting_time: None,
        continues: Continuation::of(&step.job),
        assumed: AssumedField::all_of(&step.job.settings),
        warnings: step.warnings.clone(),
        search: step.search,
        then: None,
        exports: BTreeMap::new(),
        next_page: None,
    }
}

impl Group {
    fn new(total: MaterialTotal, unit: Unit) -> Group {
        let material = total.material.name;
        let thickness = total
            .material
            .thickness
            .map(|thickness| thickness.decimal(unit));
        let row = |(offcut, qty): (Offcut, u64)| OffcutRow {
            qty,
            use_first: true,
            material: material.clone(),
            thickness: thickness.clone(),
            ..OffcutRow::shaped_like(&offcut, unit)
        };
        let offcuts = total.offcuts.into_iter().map(row).collect();

        Group {
            material,
            thickness,
            stock_used: total.stock.iter().map(|stock| stock.count).sum(),
            cost: total.cost,
            stock: total.stock,
            offcuts,
        }
    }
}
