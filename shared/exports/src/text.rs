//! A plan as plain text that a person can work from.

use kerfline_model::plan::{AnyPlan, Layout, MaterialTotal, Step, StockTotal};
use kerfline_model::sheet::{Edges, Side};
use kerfline_model::words::{money, one_line};
use kerfline_model::{Job, Kind, Length, Stock, Unit, with_plan};

use crate::kinds::Presented;

/// How a message starts its last sentence, when that is advice for whoever writes the request.
const REQUEST_ADVICE: &str = " (In the request:";

/// The plan as a person reads it in a terminal.
pub fn plain_text(plan: &AnyPlan) -> String {
    with_plan!(plan, plan => {
        let steps = plan.steps();
        let texts: Vec<String> = (0..steps.len()).map(|index| instructions(steps, index)).collect();
        texts.join("\nThen: ")
    })
}

fn instructions<K: Presented>(steps: &[Step<K>], step_index: usize) -> String {
    let step = &steps[step_index];
    let mut sections = vec![
        step.job
            .settings
            .name
            .iter()
            .cloned()
            .chain([step.summary.clone(), rules(step)])
            .chain(assumed(step))
            .collect(),
    ];
    sections.push(titled("Stock needed", shopping_list(step)));
    if step_index == 0 {
        for (index, later) in steps.iter().enumerate().skip(1) {
            sections.push(titled(&later_stock_heading(index), shopping_list(later)));
        }
    }
    sections.push(titled("Orders", orders(step)));

    let layouts = step.layouts.iter().zip(layout_headings(step));
    for (layout, heading) in layouts.filter(|(layout, _)| K::has_page(step, layout)) {
        sections.push(titled(&heading, K::steps(&step.job, layout)));
    }

    sections.push(titled("Left out", left_out(step)));
    sections.push(titled("Warnings", step.warnings.clone()));
    let as_text = |lines: Vec<String>| {
        lines
            .iter()
            .map(|line| one_line(line.trim_end()) + "\n")
            .collect::<String>()
    };

    sections
        .into_iter()
        .filter(|lines| !lines.is_empty())
        .map(as_text)
        .collect::<Vec<_>>()
        .join("\n")
}

fn orders<K: Presented>(step: &Step<K>) -> Vec<String> {
    let lines = K::order_lines(step).into_iter();
    let texts = lines.map(|line| match line.layout {
        Some(_) => format!(
            "{}: {} ({}) with {}",
            line.order,
            line.spaces_text(),
            line.numbers.to_lowercase(),
            line.holds
        ),
        None => format!("{}: {}", line.order, line.holds),
    });
    texts.collect()
}

/// For what a chain's later step needs, where the first page lists it.
pub(crate) fn later_stock_heading(step_index: usize) -> String {
    format!("Stock needed for step {}", step_index + 1)
}

/// A message without its advice on the request's fields, which means nothing to someone who has only the paper.
pub(crate) fn for_paper(message: &str) -> &str {
    message
        .split_once(REQUEST_ADVICE)
        .map_or(message, |(fact, _)| fact)
}

fn titled(title: &str, lines: Vec<String>) -> Vec<String> {
    if lines.is_empty() {
        return lines;
    }
    std::iter::once(title.to_owned())
        .chain(lines.iter().map(|line| format!("  {line}")))
        .collect()
}

pub(crate) fn rules<K: Presented>(step: &Step<K>) -> String {
    let unit = if step.job.unit() == Unit::In {
        "inches"
    } else {
        step.job.unit().symbol()
    };
    format!("Sizes in {unit}. {}", K::rules_text(&step.job))
}

/// The defaults that shaped the plan, if any did.
pub(crate) fn assumed<K: Presented>(step: &Step<K>) -> Option<String> {
    let assumed = step.job.settings.assumed.iter();
    let texts: Vec<String> = assumed
        .map(|it| K::assumption_text(&step.job, it))
        .collect();
    (!texts.is_empty()).then(|| format!("Not given, so assumed: {}.", texts.join("; ")))
}

pub(crate) fn shopping_list<K: Presented>(step: &Step<K>) -> Vec<String> {
    let lines_of = |group: &MaterialTotal| -> Vec<String> {
        let material = group.material.text(step.job.unit());
        let line = |total: &StockTotal| {
            let mut line = format!(
                "{} of {}",
                total.count,
                stock_name(step, total.stock, &material)
            );
            match (total.use_first, total.cost) {
                (true, Some(value)) => {
                    line += &format!(", from the rack, worth {}", money(value.0))
                }
                (true, None) => line += ", from the rack",
                (false, Some(cost)) => line += &format!(", cost {}", money(cost.0)),
                (false, None) => {}
            }
            line
        };
        group.stock.iter().map(line).collect()
    };
    step.materials()
        .iter()
        .flat_map(lines_of)
        .chain(K::supplies(step))
        .collect()
}

pub(crate) fn left_out<K: Presented>(step: &Step<K>) -> Vec<String> {
    let lines = step.unplaced.iter().map(|left| {
        format!(
            "{} of {}: {} {}",
            left.quantity,
            step.job.part_name(left.item),
            left.message,
            left.fix.message
        )
    });
    lines.collect()
}

/// For each layout, "Layout 2: 3 of 1200 × 800 × 1650", and any name that it has.
fn layout_headings<K: Presented>(step: &Step<K>) -> Vec<String> {
    let names = K::layout_names(step);
    let heading = |(index, layout): (usize, &Layout<K::Detail>)| {
        format!(
            "Layout {}: {} of {}{}",
            index + 1,
            layout.count,
            layout_stock(step, layout),
            aside(names.get(index))
        )
    };
    step.layouts.iter().enumerate().map(heading).collect()
}

/// The same for layouts that are shown among those of a chain's other steps.
pub(crate) fn headings_in_chain<K: Presented>(step: &Step<K>, step_index: usize) -> Vec<String> {
    let prefix = step_name(step_index)
        .map(|name| name + ": ")
        .unwrap_or_default();
    let headings = layout_headings(step).into_iter();
    headings
        .map(|heading| format!("{prefix}{heading}"))
        .collect()
}

/// The words in brackets after a space, or nothing.
pub(crate) fn aside(words: Option<&String>) -> String {
    words.map(|words| format!(" ({words})")).unwrap_or_default()
}

/// The first step of a chain, like a plan that has only one, goes without.
pub(crate) fn step_name(step_index: usize) -> Option<String> {
    (step_index > 0).then(|| format!("Step {}", step_index + 1))
}

/// "#3": how drawings, tables and labels refer to a row of parts.
pub(crate) fn part_number<K: Kind>(job: &Job<K>, item: usize) -> String {
    format!("#{}", job.part_number(item))
}

pub(crate) fn layout_stock<K: Presented>(step: &Step<K>, layout: &Layout<K::Detail>) -> String {
    stock_name(
        step,
        layout.stock,
        &step.job.material_of(layout).text(step.job.unit()),
    )
}

/// A size that is never broken across lines, where "11" above "1/4" would be misread.
pub(crate) fn without_line_breaks(size: String) -> String {
    size.replace(' ', "\u{a0}")
}

/// The arrow that lies along this side of a drawn sheet.
pub(crate) fn arrow(side: Side) -> &'static str {
    match side {
        Side::Width => "↔",
        Side::Height => "↕",
    }
}

/// "3", or "3–7".
pub(crate) fn range(first: usize, last: usize) -> String {
    if first == last {
        first.to_string()
    } else {
        format!("{first}–{last}")
    }
}

/// "1–3, 7", for numbers that rise.
pub(crate) fn runs(numbers: &[usize], most_runs: usize) -> String {
    let mut runs = numbers
        .chunk_by(|a, b| a + 1 == *b)
        .map(|run| range(run[0], run[run.len() - 1]));
    let mut shown: Vec<String> = runs.by_ref().take(most_runs).collect();
    shown.extend(runs.next().map(|_| "…".to_owned()));
    shown.join(", ")
}

/// Those that have any width, with their names.
pub(crate) fn named_edges(
    Edges {
        left,
        right,
        bottom,
        top,
    }: Edges,
) -> impl Iterator<Item = (Length, &'static str)> {
    let edges = [
        (left, "left"),
        (right, "right"),
        (bottom, "bottom"),
        (top, "top"),
    ];
    edges.into_iter().filter(|(width, _)| *width > Length::ZERO)
}

/// "left, top".
pub(crate) fn edge_names(edges: Edges) -> String {
    let names: Vec<&str> = named_edges(edges).map(|(_, name)| name).collect();
    if names.len() == 4 {
        "all edges".to_owned()
    } else {
        names.join(", ")
    }
}

/// "4F7K2M9Q at Rack B": where to fetch stock, as far as that is known.
pub(crate) fn whereabouts<S>(stock: &Stock<S>) -> String {
    let location = match (&stock.location, &stock.store_row, stock.available) {
        (Some(place), ..) => Some(format!("at {place}")),
        (None, Some(_), Some(_)) => Some("in the store".to_owned()),
        (None, Some(_), None) => Some("to buy".to_owned()),
        (None, None, _) => None,
    };
    let words: Vec<String> = stock.store_row.iter().cloned().chain(location).collect();
    words.join(" ")
}

fn stock_name<K: Presented>(step: &Step<K>, row: usize, material: &str) -> String {
    let stock = &step.job.stock[row];
    let words = [
        &K::stock_text(&stock.shape, step.job.unit()),
        material,
        stock.label.as_deref().unwrap_or_default(),
        &whereabouts(stock),
    ];
    words
        .into_iter()
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(", ")
}
