//! What a plan's page has for the person at the saw: reserving its stock, and marking each bar or sheet as cut.
//!
//! Every button posts a total and not a step, so pressing it twice, or on a page that is out of date, does no harm.

use axum::extract::{Path, Query};
use axum::response::Redirect;
use kerfline_model::plan::PlanKind;
use kerfline_model::report::{AnyDetail, Report};
use kerfline_model::words::counted;
use kerfline_model::{Pointer, Problem};
use kerfline_service::operations::{LayoutRecord, PlanAction, PlanStock};
use kerfline_service::{Failure, Result};
use kerfline_stock::{Action, LayoutCount};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use super::cutting_files::CuttingChoices;
use super::plan::{self, PlanQuery};
use super::plan_names::PlanNames;
use super::{stock, stock_row};
use crate::forms::catalogue::Form;
use crate::forms::problems::problems_of;
use crate::layout::PageResult;
use crate::messages::problem_message;
use crate::posted::Posted;
use crate::visitor::Visitor;
use crate::widgets::{api_name, warnings, with_query};

const ACTION: &str = "action";
const LAYOUT: &str = "layout";
const COUNT: &str = "count";

#[derive(Deserialize)]
pub(crate) struct RecordQuery {
    /// The id that a refusal is kept under.
    refused: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
struct Refused {
    /// The layout whose button was pressed, if it was one layout's.
    layout: Option<usize>,
    messages: Vec<String>,
    is_stock_gone: bool,
}

pub(super) struct Record<'a> {
    visitor: &'a Visitor,
    kind: PlanKind,
    stock: PlanStock,
    refused: Refused,
    names: PlanNames,
    /// Where its buttons post.
    address: String,
}

pub(super) fn address(plan_id: &str) -> String {
    format!("{}/record", plan::address(plan_id))
}

/// What to know before a plan's request is planned afresh, with no regard to its record.
pub(crate) async fn replanning_warnings(
    visitor: &Visitor,
    kind: PlanKind,
    id: &str,
) -> Result<Vec<String>> {
    if kind == PlanKind::Load {
        return Ok(Vec::new());
    }
    let stock = match visitor.read_plan_record(id.to_owned()).await {
        Ok(stock) => stock,
        // A job that failed has no plan, and so no record.
        Err(failure) if [404, 409].contains(&failure.status()) => return Ok(Vec::new()),
        Err(failure) => return Err(failure),
    };

    let cut = "Some of this plan is marked as cut, and would be planned again. To leave that out, go back to the plan \
               and press “Plan what is left”.";
    let reserved = "This plan has reserved its stock, so a new plan can't have it. Release it on the plan's page first.";
    let is_any_cut = stock.layouts.iter().any(|layout| layout.cut > 0);
    let warnings = [
        is_any_cut.then_some(cut),
        stock.reserved.then_some(reserved),
    ];
    Ok(warnings.into_iter().flatten().map(str::to_owned).collect())
}

/// The HTML id of a layout's buttons, or of those for the whole plan.
fn html_id(layout: Option<usize>) -> String {
    layout.map_or_else(
        || "cutting".to_owned(),
        |number| format!("cutting-{number}"),
    )
}

pub(crate) async fn change(
    Path(id): Path<String>,
    Query(query): Query<PlanQuery>,
    Query(choices): Query<CuttingChoices>,
    Posted(visitor, posted): Posted,
) -> PageResult<Redirect> {
    let action = serde_json::from_value(posted.text(ACTION).into()).map_err(|_| {
        Failure::refused(
            422,
            "invalid_choice",
            Pointer::ROOT,
            "There is no such button.",
        )
    })?;
    let layout = posted.text(LAYOUT).parse().ok();
    let count = posted.text(COUNT).parse().ok();

    let mut page = choices.address_of(&plan::address(&id), query.from.unwrap_or(1));
    let asked = PlanAction {
        id,
        action,
        layouts: layout.map(|layout| vec![LayoutCount { layout, count }]),
    };
    match visitor.record_plan(asked).await {
        Ok(_) => {}
        Err(failure) if failure.status() == 404 => return Err(failure.into()),
        Err(failure) => {
            let problems = problems_of(&failure);
            let is_gone = |problem: &Problem| problem.code == "stock_taken";
            let refused = Refused {
                layout,
                messages: problems.iter().map(problem_message).collect(),
                is_stock_gone: problems.iter().any(is_gone),
            };
            page += &format!("&refused={}", visitor.keep(&refused).await?);
        }
    }
    Ok(Redirect::to(&format!("{page}#{}", html_id(layout))))
}

impl<'a> Record<'a> {
    /// `None` for a plan that cuts nothing.
    pub async fn read(
        visitor: &'a Visitor,
        report: &Report<AnyDetail>,
        query: RecordQuery,
        address: String,
    ) -> Result<Option<Record<'a>>> {
        if report.kind == PlanKind::Load || report.layouts.is_empty() {
            return Ok(None);
        }

        let refused: Option<Refused> = visitor.kept(&query.refused.unwrap_or_default()).await?;
        let refused = refused.unwrap_or_default();
        let stock = visitor.read_plan_record(report.id.clone()).await?;
        let texts = [&refused.messages[..], &stock.warnings].concat();
        Ok(Some(Record {
            visitor,
            kind: report.kind,
            stock,
            names: PlanNames::of_texts(visitor, &texts).await?,
            refused,
            address,
        }))
    }

    fn noun(&self) -> &'static str {
        if self.kind == PlanKind::Linear {
            "bar"
        } else {
            "sheet"
        }
    }

    fn sum(&self, count: impl Fn(&LayoutRecord) -> u32) -> u32 {
        self.stock.layouts.iter().map(count).sum()
    }

    fn rest_address(&self) -> String {
        format!("{}&rest", Form::of(self.kind).address_from(&self.stock.id))
    }

    pub fn card(&self) -> Markup {
        let total = self.sum(|layout| layout.count);
        let cut = self.sum(|layout| layout.cut);
        let reserved = self.sum(|layout| layout.reserved);
        let is_reservable = |layout: &LayoutRecord| {
            layout.row.is_some() && layout.cut + layout.reserved < layout.count
        };
        let mark_all = format!(
            "Mark every {} as cut? Their offcuts go into stock.",
            self.noun()
        );

        html! {
            section.card id=(html_id(None)) data-stays {
                header.between {
                    h2 { "In the shop" }
                    p role="status" {
                        strong { (cut) " of " (counted(total, self.noun())) " cut" }
                        @if reserved > 0 { ", " (reserved) " reserved" }
                        @if self.stock.offcut_count > 0 {
                            ", "
                            a href=(with_query(stock::PATH, "plan", &self.stock.id)) {
                                (counted(self.stock.offcut_count, "offcut")) " in stock"
                            }
                        }
                    }
                }
                (warnings(self.stock.warnings.iter().map(|warning| self.names.linked(warning))))
                progress value=(cut) max=(total) aria-label="Cut so far" {}
                .actions.saw {
                    @if self.stock.layouts.iter().any(is_reservable) {
                        (self.form(Action::Reserve, None, None, html! { button { "Reserve the stock" } }))
                    }
                    @if self.stock.reserved {
                        (self.form(Action::Release, None, None, html! { button { "Release the stock" } }))
                    }
                    @if cut < total {
                        (self.form(Action::Cut, None, Some(&mark_all), html! { button { "Mark all as cut" } }))
                    }
                    @if cut > 0 {
                        @let question = "Mark everything as not cut? Its offcuts leave stock, and what it took goes back.";
                        (self.form(Action::Undo, None, Some(question), html! { button { "Undo all" } }))
                        a.button href=(self.rest_address()) { "Plan what is left" }
                    }
                }
                (self.refusal(None))
            }
        }
    }

    /// For the layout with this number, from 1.
    pub fn controls(&self, number: usize) -> Markup {
        let Some(layout) = self.stock.layouts.iter().find(|it| it.layout == number) else {
            return html! {};
        };
        let LayoutRecord { count, cut, .. } = *layout;
        let total = |count: u32| {
            let count = Some(count);
            Some(LayoutCount {
                layout: number,
                count,
            })
        };

        let (state, label) = match count {
            1 if cut == 1 => ("Cut".to_owned(), "Mark as cut".to_owned()),
            1 => ("Not cut yet".to_owned(), "Mark as cut".to_owned()),
            _ => (
                format!("{cut} of {count} cut"),
                format!("Mark one {} as cut", self.noun()),
            ),
        };

        html! {
            .stack id=(html_id(Some(number))) data-stays {
                .cutting.done[cut == count] role="group" aria-label={ "Cutting layout " (number) } {
                    p {
                        strong { (state) }
                        @if layout.reserved > 0 && layout.row.is_some() { " " span.badge { "reserved" } }
                        @if let Some(row) = layout.row.as_ref().filter(|_| cut < count) {
                            small { "From stock " a href=(stock_row::address(row)) { (row) } }
                        }
                    }
                    .actions.saw {
                        (self.form(Action::Undo, total(cut.saturating_sub(1)), None, html! {
                            button disabled[cut == 0] { "Undo" }
                        }))
                        (self.form(Action::Cut, total(cut + 1), None, html! {
                            button.primary disabled[cut == count] { (label) }
                        }))
                    }
                }
                (self.refusal(Some(number)))
            }
        }
    }

    fn form(
        &self,
        action: Action,
        total: Option<LayoutCount>,
        question: Option<&str>,
        button: Markup,
    ) -> Markup {
        html! {
            form method="post" action=(self.address) data-confirm=[question] {
                (self.visitor.token_input())
                input type="hidden" name=(ACTION) value=(api_name(action));
                @if let Some(LayoutCount { layout, count }) = total {
                    input type="hidden" name=(LAYOUT) value=(layout);
                    input type="hidden" name=(COUNT) value=[count];
                }
                (button)
            }
        }
    }

    fn refusal(&self, layout: Option<usize>) -> Markup {
        let refused = &self.refused;
        let replan = if self.sum(|layout| layout.cut) > 0 {
            self.rest_address()
        } else {
            Form::of(self.kind).address_from(&self.stock.id)
        };

        html! {
            @if refused.layout == layout && !refused.messages.is_empty() {
                .notice.bad role="alert" {
                    p { strong { "Nothing was changed." } }
                    @for message in &refused.messages { p { (self.names.linked(message)) } }
                    @if refused.is_stock_gone {
                        p {
                            a href=(replan) { "Plan again on the stock that is free" }
                            ", or correct " a href=(stock::PATH) { "the stock" } " if it is wrong."
                        }
                    }
                }
            }
        }
    }
}
