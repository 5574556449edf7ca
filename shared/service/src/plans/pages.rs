//! Cuts a stored report down to one page, at one level of detail.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::Range;

use kerfline_exports::Shown;
use kerfline_model::load::OrderTotal;
use kerfline_model::plan::Layout;
use kerfline_model::report::{AnyDetail, DetailLevel, Report};
use kerfline_model::{Fix, PatchStep, Pointer, Problem};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::audience::json_size;
use crate::{Audience, Result};

/// A page travels twice, once as escaped text, within Lambda's 6 MB.
const MOST_PAGE_BYTES: usize = 1_500_000;
/// Kept back for the links, which are added after paging.
const LINK_BYTES: usize = 6_000;
/// A model reads a summary whole, so it aims to stay under this.
const SUMMARY_PAGE_BYTES: usize = 40_000;
/// A page with placements, in a chat.
const CHAT_PAGE_BYTES: usize = 56_000;
/// However much the rest of a report takes, a page has this much room for layouts.
const LEAST_ROOM: usize = 10_000;
const FULL_DETAIL_FIELDS: [&str; 3] = ["placements", "fillers", "cuts"];

/// One page of a report. `D` gives its layouts their schema.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Page<D = AnyDetail> {
    #[serde(flatten)]
    pub report: Report<AnyDetail>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drawings: Option<Shown>,
    #[serde(skip)]
    detail: PhantomData<D>,
}

impl<D: JsonSchema> JsonSchema for Page<D> {
    fn schema_name() -> Cow<'static, str> {
        Report::<D>::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Report::<D>::json_schema(generator)
    }
}

impl<D> Page<D> {
    /// Pages count from 1.
    pub(crate) fn of(
        mut report: Report<AnyDetail>,
        detail: DetailLevel,
        number: u32,
        audience: Audience,
    ) -> Result<Page<D>> {
        let mut layouts = take_layouts(&mut report);
        let orders = take_orders(&mut report);
        let order_bytes: usize = orders.iter().flatten().map(json_size).sum();
        let most = match (detail, audience) {
            (DetailLevel::Summary, _) => SUMMARY_PAGE_BYTES,
            (DetailLevel::Full, Audience::Chat) => CHAT_PAGE_BYTES,
            (DetailLevel::Full, Audience::Program) => MOST_PAGE_BYTES,
        };

        if json_size(&report) > audience.most_bytes().min(MOST_PAGE_BYTES) {
            give_shared_fixes_once(&mut report);
        }
        // Long lists come once, and take their room from the first page alone.
        let head_bytes = json_size(&report);
        let brief = (head_bytes > most / 3).then(|| without_lists(report.clone()));
        let repeated_bytes = brief.as_ref().map_or(head_bytes, json_size);
        let once_bytes = head_bytes.saturating_sub(repeated_bytes) + order_bytes;
        if let Some(brief) = brief.filter(|_| number > 1) {
            report = brief;
        }

        let most_in_layout = MOST_PAGE_BYTES
            .saturating_sub(head_bytes + LINK_BYTES + order_bytes)
            .max(LEAST_ROOM);
        let sizes: Vec<usize> = layouts
            .iter_mut()
            .map(|(_, layout)| trim(layout, detail, most_in_layout))
            .collect();
        let room = most.saturating_sub(repeated_bytes + LINK_BYTES);
        let room = room.max(LEAST_ROOM);
        let pages = pages_for(audience, &sizes, room, once_bytes);
        let Some(range) = pages.get((number as usize).saturating_sub(1)) else {
            return Err(past_last_page(pages.len()).into());
        };

        for (step, layout) in layouts.drain(range.clone()) {
            if let Some(step) = report.step_mut(step) {
                step.layouts.push(layout);
            }
        }

        if number <= 1 {
            for (step, orders) in orders.into_iter().enumerate() {
                if let Some(step) = report.step_mut(step) {
                    step.orders = orders;
                }
            }
        }

        report.next_page = ((number as usize) < pages.len()).then_some(number + 1);
        Ok(Page {
            report,
            drawings: None,
            detail: PhantomData,
        })
    }

    /// The figures alone, to go with a drawing in a chat.
    pub(crate) fn brief(mut report: Report<AnyDetail>) -> Page<D> {
        take_layouts(&mut report);
        take_orders(&mut report);
        report.next_page = Some(1);
        Page {
            report: without_lists(report),
            drawings: None,
            detail: PhantomData,
        }
    }
}

fn past_last_page(last: usize) -> Problem {
    let at = Pointer::to("page");
    let fix = Fix::new(
        "Ask for the last page.",
        vec![PatchStep::set(at.clone(), last)],
    );
    let message = format!("At this detail the report ends on page {last}.");
    Problem::invalid("out_of_range", at, message).with_fix(fix)
}

fn without_lists(mut report: Report<AnyDetail>) -> Report<AnyDetail> {
    let mut index = 0;
    while let Some(step) = report.step_mut(index) {
        step.unplaced.clear();
        step.groups.clear();
        step.banding.clear();
        step.warnings.clear();
        step.continues = None;
        index += 1;
    }

    let note = "What is left out, the stock to buy, the offcuts and any warnings are on page 1.";
    report.warnings.push(note.to_owned());
    report
}

/// Rows that compete for the same stock share one fix, which can be long. A fix that adds a row is each part's own.
fn give_shared_fixes_once(report: &mut Report<AnyDetail>) {
    let adds_a_row = |fix: &Fix| fix.patch.iter().any(|step| step.path.0.ends_with("/-"));

    let mut index = 0;
    while let Some(step) = report.step_mut(index) {
        let mut first_with_fix = BTreeMap::new();
        for left in step.unplaced.iter_mut().filter(|it| !adds_a_row(&it.fix)) {
            let first = *first_with_fix
                .entry(json!(left.fix).to_string())
                .or_insert(left.item);
            if first != left.item {
                left.fix = Fix::new(format!("As for item {first}."), Vec::new());
            }
        }
        index += 1;
    }
}

/// Each layout with the index of its step. The steps of a chained load are paged one after another.
fn take_layouts(report: &mut Report<AnyDetail>) -> Vec<(usize, Layout<AnyDetail>)> {
    let mut layouts = Vec::new();
    let mut index = 0;
    while let Some(step) = report.step_mut(index) {
        layouts.extend(step.layouts.drain(..).map(|layout| (index, layout)));
        index += 1;
    }
    layouts
}

/// Each step's orders. They go on the first page, where they take room from its layouts.
fn take_orders(report: &mut Report<AnyDetail>) -> Vec<Vec<OrderTotal>> {
    let mut orders = Vec::new();
    while let Some(step) = report.step_mut(orders.len()) {
        orders.push(std::mem::take(&mut step.orders));
    }
    orders
}

/// Drops what this level of detail leaves out, or what no page could hold. Returns the size that remains.
fn trim(layout: &mut Layout<AnyDetail>, detail: DetailLevel, most_bytes: usize) -> usize {
    if detail == DetailLevel::Full {
        let whole = json_size(layout);
        if whole <= most_bytes {
            return whole;
        }
        let note = "This layout's placements are too long for a page. The json export has them.";
        layout.detail.insert("note".to_owned(), note.into());
    }

    layout
        .detail
        .retain(|name, _| !FULL_DETAIL_FIELDS.contains(&name.as_str()));
    json_size(layout)
}

/// The layouts of each page. The first page also holds `once_bytes` of lists. In a chat, those have that page to
/// themselves if the first layout doesn't fit beside them.
fn pages_for(
    audience: Audience,
    sizes: &[usize],
    room: usize,
    once_bytes: usize,
) -> Vec<Range<usize>> {
    match (audience, sizes.first()) {
        (Audience::Chat, Some(first)) if once_bytes > 0 && once_bytes + first > room => {
            let no_layouts = std::iter::once(0..0);
            no_layouts.chain(page_ranges(sizes, room, 0)).collect()
        }
        (Audience::Chat, _) => page_ranges(sizes, room, once_bytes),
        (Audience::Program, _) => page_ranges(sizes, room, once_bytes.min(room - LEAST_ROOM)),
    }
}

/// Always at least one page, and a layout on each if there are any. `used` of the first page is already taken.
fn page_ranges(sizes: &[usize], room: usize, mut used: usize) -> Vec<Range<usize>> {
    let mut pages = Vec::new();
    let mut start = 0;
    for (index, size) in sizes.iter().enumerate() {
        if index > start && used + size > room {
            pages.push(start..index);
            start = index;
            used = 0;
        }
        used += size;
    }

    pages.push(start..sizes.len());
    pages
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn page(layout_bytes: &[usize], detail: DetailLevel, number: u32) -> Result<Value> {
        let layouts: Vec<Value> = layout_bytes
            .iter()
            .map(|bytes| json!({"stock": 0, "count": bytes, "placements": ["x".repeat(*bytes)]}))
            .collect();
        let objective = json!({"measure": "count", "value": 1, "bound": 1, "optimal": true});
        let report = json!({
            "id": "", "kind": "linear", "unit": "mm", "summary": "", "layouts": layouts,
            "figures": {"stock_used": 1, "placed": 1, "yield": 1, "objective": objective},
            "unplaced": [], "groups": [], "warnings": [], "exports": {},
            "search": {"seconds": 0, "stopped": "optimal"},
        });
        let report = serde_json::from_value(report).unwrap();
        Page::<()>::of(report, detail, number, Audience::Program).map(|page| json!(page))
    }

    #[test]
    fn full_pages_hold_every_layout_once_within_the_limit() {
        let bytes = [700_000, 700_001, 700_002];
        let first = page(&bytes, DetailLevel::Full, 1).unwrap();
        let second = page(&bytes, DetailLevel::Full, 2).unwrap();
        assert_eq!(first["layouts"].as_array().unwrap().len(), 2);
        assert_eq!(first["next_page"], 2);

        assert_eq!(second["layouts"][0]["count"], json!(700_002));
        assert_eq!(second["next_page"], Value::Null);
        assert!(json_size(&first) <= MOST_PAGE_BYTES);
        assert_eq!(
            page(&bytes, DetailLevel::Full, 3).unwrap_err().status(),
            422
        );
    }

    #[test]
    fn a_layout_too_long_for_a_page_points_to_the_export() {
        let layout = page(&[1_600_000], DetailLevel::Full, 1).unwrap()["layouts"][0].take();
        assert!(
            layout.get("placements").is_none()
                && layout["note"].as_str().unwrap().contains("json export")
        );
    }

    #[test]
    fn a_summary_has_no_placements() {
        assert_eq!(
            page(&[10], DetailLevel::Summary, 1).unwrap()["layouts"],
            json!([{"stock": 0, "count": 10, "items": []}])
        );
    }
}
