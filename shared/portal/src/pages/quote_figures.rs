//! A quote as the shop sees it: its sums, its lines, and each group's and part's share.

use kerfline_quote::{GroupShare, Line, PartShare, Quote};
use maud::{Markup, html};

use crate::forms::wording::Wording;
use crate::widgets::warnings;

pub(super) fn render(quote: &Quote, wording: &Wording) -> Markup {
    let sums = [
        ("Material", &quote.cost.material),
        ("Markup", &quote.markup),
        ("Before tax", &quote.subtotal),
        ("Tax", &quote.tax),
    ];
    let weight = format!("Weight ({})", quote.unit.weight_symbol());
    let weight_of_one = format!("One weighs ({})", quote.unit.weight_symbol());
    let cut_length = format!("Cut length ({})", quote.unit.symbol());

    let line_headers = ["Item", "Quantity", "Rate", "Total"];
    let group_headers = ["Group", "Parts", "Price", "Share of total", &weight];
    let part_headers = [
        "Part",
        "Quantity",
        "Each",
        "Price",
        "Share of total",
        &weight_of_one,
        &cut_length,
        "Pierces",
    ];

    html! {
        (warnings(quote.warnings.iter().map(|warning| wording.message(warning))))
        dl.figures {
            div { dt { "Total, in " (quote.currency) } dd { (quote.total) } }
            @for (name, amount) in sums { div { dt { (name) } dd { (amount) } } }
        }
        section.card {
            h2 { "Your costs" }
            p.hint { "The customer's PDF shows none of these. Its prices have the markup in them." }
            (sum_table(line_headers, quote.lines.iter().map(line).collect()))
        }
        @if !quote.groups.is_empty() {
            section.card { h2 { "Groups" } (sum_table(group_headers, quote.groups.iter().map(group).collect())) }
        }
        section.card {
            h2 { "Parts" }
            (sum_table(part_headers, quote.parts.iter().map(part).collect()))
        }
    }
}

fn line(line: &Line) -> [String; 4] {
    let quantity = match &line.unit {
        Some(unit) => format!("{} {unit}", line.quantity),
        None => line.quantity.clone(),
    };
    [
        line.item.clone(),
        quantity,
        line.rate.clone(),
        line.total.clone(),
    ]
}

fn group(group: &GroupShare) -> [String; 5] {
    [
        group
            .group
            .clone()
            .unwrap_or_else(|| "Other parts".to_owned()),
        group.quantity.to_string(),
        group.price.clone(),
        group.share.clone(),
        group.weight.clone().unwrap_or_default(),
    ]
}

fn part(part: &PartShare) -> [String; 8] {
    let mut name = part
        .label
        .clone()
        .unwrap_or_else(|| format!("Row {}", part.item + 1));
    if let Some(group) = &part.group {
        name += &format!(" ({group})");
    }

    [
        name,
        part.quantity.to_string(),
        part.each.clone(),
        part.price.clone(),
        part.share.clone(),
        part.weight.clone().unwrap_or_default(),
        part.cut_length
            .as_ref()
            .map(ToString::to_string)
            .unwrap_or_default(),
        part.pierces
            .filter(|count| *count > 0)
            .map(|count| count.to_string())
            .unwrap_or_default(),
    ]
}

/// A name and then numbers on each row. A column with nothing in it is left out.
fn sum_table<const COLUMNS: usize>(
    headers: [&str; COLUMNS],
    rows: Vec<[String; COLUMNS]>,
) -> Markup {
    let is_used = |column: &usize| rows.iter().any(|row| !row[*column].is_empty());
    let columns: Vec<usize> = (0..COLUMNS).filter(is_used).collect();

    html! {
        .scrolls { table.sums {
            thead { tr { @for column in &columns { th scope="col" { (headers[*column]) } } } }
            tbody { @for row in &rows { tr { @for column in &columns { td { (row[*column]) } } } } }
        } }
    }
}
