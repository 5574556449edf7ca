//! A form's pins: a summary in which each can be taken off. They are kept with the draft, and have no inputs.

use kerfline_model::Unit;
use kerfline_model::plan::PINNED;
use kerfline_service::pinning::{PinnedLayout, Pins};
use kerfline_service::{Call, Result};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::action::{ACTION, Action};
use super::draft::Draft;
use super::problems::FormProblems;
use super::units;
use crate::posted::FormData;
use crate::visitor::Visitor;

/// The name of the hidden input that says that the page showed pins.
const HAS_PINS: &str = "has_pins";

/// Which pins to take off: a layout's pins of one part, all of a layout's, or all.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Unpinning {
    layout: Option<usize>,
    item: Option<usize>,
}

impl Draft {
    /// Call this once a request is set, so that its pins follow their rows. `source` is the plan or job that it is from.
    pub(super) async fn tie_pins(&mut self, visitor: &Visitor, source: Option<String>) {
        let Some(pins) = self.sources.pins.clone() else {
            return;
        };

        let kind = self.kind;
        let request = self.request_with_copies();
        let tie = move |call: Call| async move {
            call.tie_pins_to_rows(pins, kind, request, source).await
        };
        // Otherwise they go by the numbers of the rows, and the page says so.
        if let Ok(pins) = visitor.free_call("read_pins", tie).await {
            self.sources.pins = Some(pins);
        }
    }

    pub(super) async fn with_pins(&self, visitor: &Visitor, request: Value) -> Result<Value> {
        let Some(pins) = self.sources.pins.clone() else {
            return Ok(request);
        };

        let kind = self.kind;
        let add = move |call: Call| async move { call.with_pins(kind, request, pins).await };
        visitor.free_call("read_pins", add).await
    }

    pub(super) fn unpin(&mut self, Unpinning { layout, item }: Unpinning) {
        if let Some((pins, layout)) = self.sources.pins.as_mut().zip(layout) {
            pins.remove(layout, item);
        }
        self.sources
            .pins
            .take_if(|pins| layout.is_none() || pins.is_empty());
    }

    /// A page may be older than the drafts that are kept.
    pub(super) fn warn_of_lost_pins(&mut self, posted: &FormData) {
        if self.sources.pins.is_none() && !posted.text(HAS_PINS).is_empty() {
            let warning = "This form's pins are no longer kept. Open it again from its plan, or go on without them.";
            self.news.warnings.push(warning.to_owned());
        }
    }
}

pub(super) fn card(pins: &Pins, unit: Unit, problems: &FormProblems) -> Markup {
    let unpin_all = Action::Unpin(Unpinning::default());
    html! {
        section.card id=(PINNED) {
            input type="hidden" name=(HAS_PINS) value="yes";
            header.between {
                h2 { "Pinned" }
                button.small name=(ACTION) value=(unpin_all.value()) { "Unpin all" }
            }
            p.hint {
                "These stay where they were put, and the rest is planned round them. "
                @if pins.follow_rows() {
                    "They follow their parts and stock if you change the rows or the unit."
                } @else {
                    "They go by the numbers of the rows, so keep the rows in their order."
                }
                @if pins.unit() != unit { " The sizes here are in " (units::name(pins.unit())) "." }
            }
            @for (index, layout) in pins.summary().iter().enumerate() {
                (line(index, layout))
                (problems.show_at(&format!("/{PINNED}/{index}")))
            }
        }
    }
}

fn line(index: usize, layout: &PinnedLayout) -> Markup {
    let unpin = |item: Option<usize>| {
        let layout = Some(index);
        Action::Unpin(Unpinning { layout, item }).value()
    };
    let number = index + 1;

    html! {
        .between.source {
            .actions {
                strong {
                    "On " (layout.stock)
                    @if layout.count > 1 { " (" (layout.count) " alike)" }
                }
                @for part in &layout.parts {
                    button.small name=(ACTION) value=(unpin(Some(part.item))) title="Unpin"
                        aria-label={ "Unpin " (part.name) " in layout " (number) } { (part.name) ": " (part.quantity) " pinned ✕" }
                }
            }
            button.small name=(ACTION) value=(unpin(None)) aria-label={ "Unpin layout " (number) } { "Unpin these" }
        }
    }
}

/// Writes the checker's "item 0" as "#1", as the paperwork does.
pub(super) fn with_part_numbers(message: &str) -> String {
    let mut pieces = message.split("item ");
    let mut reworded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let digits = piece.bytes().take_while(u8::is_ascii_digit).count();
        reworded += &match piece[..digits].parse::<u32>() {
            Ok(item) => format!("#{}{}", u64::from(item) + 1, &piece[digits..]),
            Err(_) => format!("item {piece}"),
        };
    }
    reworded
}
