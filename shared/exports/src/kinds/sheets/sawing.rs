//! Follows a sheet through the saw: which piece each cut takes, and what it finishes.

use std::collections::BTreeMap;

use kerfline_model::plan::Layout;
use kerfline_model::sheet::{Cut, SheetLayout, SheetPlacement, Sheets, Side};
use kerfline_model::words::{one_line, shortened};
use kerfline_model::{Job, Length};

use crate::drawing::Role;
use crate::paper::{Column, Table};
use crate::text;

/// The layout's list of parts has the whole name.
const MOST_NAME_LETTERS: usize = 24;

/// A rectangle of the sheet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SheetArea {
    pub low: [Length; 2],
    pub size: [Length; 2],
}

struct Pass<'a> {
    /// The cut's number, from 1.
    number: usize,
    cut: &'a Cut,
    piece: SheetArea,
    fence: Length,
    /// Against the fence, then beyond the kerf, where that is a part or an offcut.
    gives: [Option<(SheetArea, Role)>; 2],
}

/// What the user calls this side of a sheet or a part.
pub(super) fn side_name(job: &Job<Sheets>, side: Side) -> String {
    one_line(&job.rules.side_names[side.axis()])
}

pub(super) fn area_of_part(job: &Job<Sheets>, placed: &SheetPlacement) -> SheetArea {
    let [width, height] = job.parts[placed.item].shape.size;
    let size = if placed.rotated {
        [height, width]
    } else {
        [width, height]
    };
    SheetArea {
        low: [placed.x, placed.y],
        size,
    }
}

pub(super) fn offcuts(
    job: &Job<Sheets>,
    layout: &Layout<SheetLayout>,
) -> impl Iterator<Item = (SheetArea, Role)> {
    layout.detail.offcuts.iter().map(|offcut| {
        let low = [offcut.x, offcut.y];
        let size = [offcut.width, offcut.height];
        (
            SheetArea { low, size },
            Role::Offcut(Length::sides_text(&size, job.unit())),
        )
    })
}

/// The parts, then the offcuts.
pub(super) fn products(
    job: &Job<Sheets>,
    layout: &Layout<SheetLayout>,
) -> impl Iterator<Item = (SheetArea, Role)> {
    let parts = layout
        .detail
        .placements
        .iter()
        .map(|placed| (area_of_part(job, placed), Role::Part(placed.item)));
    parts.chain(offcuts(job, layout))
}

pub(super) fn product_text(job: &Job<Sheets>, region: SheetArea, role: &Role) -> String {
    let name = if let Role::Part(item) = role {
        job.part_name(*item)
    } else {
        "offcut".to_owned()
    };
    format!("{name} ({})", Length::sides_text(&region.size, job.unit()))
}

pub(super) fn short_name(job: &Job<Sheets>, item: usize) -> String {
    let label = job.parts[item]
        .label
        .as_ref()
        .map(|label| format!(" {}", shortened(label, MOST_NAME_LETTERS)));
    text::part_number(job, item) + &label.unwrap_or_default()
}

fn passes<'a>(job: &Job<Sheets>, layout: &'a Layout<SheetLayout>) -> Vec<Pass<'a>> {
    let board = &job.stock[layout.stock].shape;
    let mut unfinished: BTreeMap<SheetArea, Role> = products(job, layout).collect();
    let mut pieces = vec![SheetArea {
        low: [board.trims.left, board.trims.bottom],
        size: board.trims.inside(board.size),
    }];
    let pass = |(index, cut): (usize, &'a Cut)| {
        let piece = *pieces.get(cut.piece)?;
        let fence = cut.fence;
        let mut near = piece;
        let mut far = piece;
        let across = cut.direction.other().axis();
        near.size[across] = fence;
        far.size[across] -= fence + job.rules.kerf;
        if cut.turned {
            near.low[across] += piece.size[across] - fence;
        } else {
            far.low[across] += fence + job.rules.kerf;
        }
        pieces.extend([near, far]);

        let gives = [near, far].map(|region| unfinished.remove_entry(&region));
        Some(Pass {
            number: index + 1,
            cut,
            piece,
            fence,
            gives,
        })
    };

    layout
        .detail
        .cuts
        .iter()
        .enumerate()
        .filter_map(pass)
        .collect()
}

/// The side that a cut runs along, and the edge to put against the fence if it is not the usual one.
fn way(job: &Job<Sheets>, cut: &Cut) -> String {
    let side = side_name(job, cut.direction);
    if !cut.turned {
        return side;
    }

    let edge = ["top", "right"][cut.direction.axis()];
    format!("{side}, {edge} edge to the fence")
}

/// The parts and offcuts as the cuts finish them. Without cuts, as they are listed.
pub(super) fn order(job: &Job<Sheets>, layout: &Layout<SheetLayout>) -> Vec<Role> {
    if layout.detail.cuts.is_empty() {
        return products(job, layout).map(|(_, role)| role).collect();
    }
    passes(job, layout)
        .into_iter()
        .flat_map(|pass| pass.gives)
        .flatten()
        .map(|(_, role)| role)
        .collect()
}

/// Each cut, with the size of the piece to pick up and whatever it finishes.
pub(super) fn lines(
    job: &Job<Sheets>,
    layout: &Layout<SheetLayout>,
) -> impl Iterator<Item = String> {
    passes(job, layout).into_iter().map(
        |Pass {
             number,
             cut,
             piece,
             fence,
             gives,
         }| {
            let done: Vec<String> = gives
                .iter()
                .flatten()
                .map(|(region, role)| product_text(job, *region, role))
                .collect();

            let gives = if done.is_empty() {
                String::new()
            } else {
                format!("gives {}", done.join(" and "))
            };
            let size = Length::sides_text(&piece.size, job.unit());
            let fence = fence.shop_text(job.unit());
            format!(
                "{number:>3}. {size:<19} fence {fence:<9} along the {:<7} {gives}",
                way(job, cut)
            )
        },
    )
}

/// Cuts that slice the same part from one strip share a row.
pub(super) fn table(job: &Job<Sheets>, layout: &Layout<SheetLayout>) -> Table {
    let near_role = |pass: &Pass| pass.gives[0].as_ref().map(|(_, role)| role.clone());
    let repeats = |a: &Pass, b: &Pass| {
        b.cut.piece == 2 * a.number
            && a.cut.turned == b.cut.turned
            && (a.fence, a.cut.direction, near_role(a)) == (b.fence, b.cut.direction, near_role(b))
    };
    let row = |run: &[Pass]| {
        let Pass {
            number,
            cut,
            piece,
            fence,
            ..
        } = run[0];

        let source = match cut.piece {
            0 => "the sheet".to_owned(),
            piece => format!(
                "{} cut {}",
                if piece % 2 == 1 { "from" } else { "rest of" },
                piece.div_ceil(2)
            ),
        };

        let size = Length::sides_text(&piece.size, job.unit());
        let arrow = text::arrow(cut.direction);
        let way = format!("{arrow} {}", way(job, cut));
        let numbers = text::range(number, number + run.len() - 1);
        [
            numbers,
            size,
            source,
            way,
            fence.shop_text(job.unit()),
            gives(job, run),
        ]
    };
    use Column::{Key, Words};

    let columns = [
        Key("Cut"),
        Words("Pick up"),
        Words(""),
        Words("Along the"),
        Key("Fence"),
        Words("Gives"),
    ];
    Table::new(columns, passes(job, layout).chunk_by(repeats).map(row))
}

fn gives(job: &Job<Sheets>, run: &[Pass]) -> String {
    let roles: Vec<&Role> = run
        .iter()
        .flat_map(|pass| &pass.gives)
        .flatten()
        .map(|(_, role)| role)
        .collect();

    let words = roles.chunk_by(|a, b| a == b).filter_map(|same| {
        let times = if same.len() > 1 {
            format!("{} × ", same.len())
        } else {
            String::new()
        };
        match same[0] {
            Role::Part(item) => Some(times + &short_name(job, *item)),
            Role::Offcut(size) => Some(format!(
                "{times}offcut {}",
                text::without_line_breaks(size.clone())
            )),
            _ => None,
        }
    });
    words.collect::<Vec<_>>().join(", ")
}
