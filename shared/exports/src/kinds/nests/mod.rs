//! Nests for people.

mod machined;

use kerfline_geometry::{Path, Rect};
use kerfline_model::machine::Machine;
use kerfline_model::nest::{
    Blank, Extent, NestLayout, NestPlacement, Nests, Operation, ShapedPart, operations_of, rounded,
};
use kerfline_model::plan::{Layout, Step};
use kerfline_model::sheet::Side;
use kerfline_model::words::counted;
use kerfline_model::{Job, Kind, Length, Unit};
use kerfline_toolpath::Refusal;
use machined::as_placed;

use super::{Presented, area, cell};
use crate::cutting::programs::{Route, routes};
use crate::cutting::{Machined, PlacedPart};
use crate::drawing::{Element, Form, Role, Style, View};
use crate::paper::Block;
use crate::table::{self, Entry};
use crate::text;

const FOLLOWS_THE_CUT: &str =
    "The cutting files follow the middle of each cut, so turn kerf compensation off.";

impl Presented for Nests {
    const TITLE: &str = "Nesting plan";
    const COLUMNS: &[&str] = &["width", "height", "x", "y", "rotation", "mirrored"];

    fn stock_noun(blank: &Blank) -> &'static str {
        if matches!(blank.extent, Extent::Rectangle(_)) {
            Nests::STOCK_NOUN
        } else {
            "piece"
        }
    }

    fn rules_text(job: &Job<Nests>) -> String {
        let text = |length: Length| length.shop_text(job.unit());
        let sharing = |kerf| {
            format!(
                " Common lines share a kerf of {}. {FOLLOWS_THE_CUT}",
                text(kerf)
            )
        };

        let common = job.rules.common_kerf.map(sharing);
        let between = text(job.rules.part_spacing);
        let edge = text(job.rules.edge_spacing);
        format!(
            "Parts lie {between} apart and {edge} from the edge.{}",
            common.unwrap_or_default()
        )
    }

    fn supplies(step: &Step<Nests>) -> Vec<String> {
        let total = |figure: &dyn Fn(&NestLayout) -> f64| -> f64 {
            step.layouts
                .iter()
                .map(|layout| f64::from(layout.count) * figure(&layout.detail))
                .sum()
        };
        let cut = total(&|layout| layout.cut_length.in_unit(step.job.unit()));
        let pierces = total(&|layout| layout.pierces as f64) as u64;
        Vec::from_iter((pierces > 0).then(|| cutting_text(cut, step.job.unit(), pierces)))
    }

    fn part_cells(piece: &ShapedPart, unit: Unit) -> Vec<String> {
        size_cells(piece.region.bounds(), unit)
    }

    fn entries(job: &Job<Nests>, layout: &Layout<NestLayout>) -> Vec<Entry> {
        let part = |placed: &NestPlacement, role: table::Role| {
            let place = [
                cell(placed.x, job.unit()),
                cell(placed.y, job.unit()),
                placed.rotation.0.to_string(),
                placed.mirrored.to_string(),
            ];
            Entry {
                role,
                cells: [
                    Nests::part_cells(&job.parts[placed.item].shape, job.unit()),
                    place.into(),
                ]
                .concat(),
            }
        };

        let sheet = size_cells(outline(job, layout).bounds(), job.unit());
        let stock = Entry {
            role: table::Role::Stock(layout.stock),
            cells: sheet,
        };
        let NestLayout {
            placements,
            fillers,
            offcuts,
            ..
        } = &layout.detail;

        let offcuts = offcuts.iter().map(|offcut| Entry {
            role: table::Role::Offcut,
            cells: [[offcut.width, offcut.height], offcut.origin()]
                .as_flattened()
                .iter()
                .map(|&length| cell(length, job.unit()))
                .collect(),
        });

        let parts = placements
            .iter()
            .map(|placed| part(placed, table::Role::Part(placed.item)));
        let spares = fillers
            .iter()
            .map(|placed| part(placed, table::Role::Spare(placed.item)));
        std::iter::once(stock)
            .chain(parts)
            .chain(spares)
            .chain(offcuts)
            .collect()
    }

    /// A machine cuts from the drawing, so there are no steps but what the sheet holds.
    fn steps(job: &Job<Nests>, layout: &Layout<NestLayout>) -> Vec<String> {
        let contents = layout.items.iter().map(|held| {
            // The row's number is the short label in the drawing.
            let number = held
                .label
                .as_ref()
                .map(|_| text::part_number(job, held.item) + ": ")
                .unwrap_or_default();
            let size = Nests::part_text(&job.parts[held.item].shape, job.unit());
            format!(
                "{number}{} of {} ({size})",
                held.quantity,
                job.part_name(held.item)
            )
        });
        contents.chain(remarks(job, layout)).collect()
    }

    fn work(job: &Job<Nests>, layout: &Layout<NestLayout>) -> Vec<Block> {
        let NestLayout {
            cut_length,
            pierces,
            ..
        } = &layout.detail;

        let cutting = cutting_text(cut_length.in_unit(job.unit()), job.unit(), *pierces);
        vec![Block::Words(
            remarks(job, layout)
                .chain([cutting])
                .collect::<Vec<_>>()
                .join("; ")
                + ".",
        )]
    }

    fn views<'a>(job: &'a Job<Nests>, layout: &Layout<NestLayout>) -> Vec<View<'a>> {
        let sheet = outline(job, layout);
        let unit = job.unit();
        let bounds = sheet.bounds();
        let mut elements = vec![Element {
            role: Role::Stock,
            form: Form::Outline(sheet),
        }];
        elements.extend(layout.detail.offcuts.iter().map(|offcut| {
            let size = [offcut.width, offcut.height];
            let role = Role::Offcut(Length::sides_text(&size, unit));
            if offcut.outline.is_empty() {
                role.block(area(offcut.origin(), size))
            } else {
                Element {
                    role,
                    form: Form::Outline(offcut.path()),
                }
            }
        }));

        let defects = job.stock[layout.stock].shape.defects.iter();
        elements.extend(defects.map(|defect| Element {
            role: Role::Unusable,
            form: Form::Outline(defect.clone()),
        }));

        let grain = job.stock[layout.stock].shape.grain;
        let piece = |place: PlacedPart| Element {
            role: role_of(&place),
            form: Form::ShapedPart(&job.parts[place.item].shape, place.motion, grain),
        };
        elements.extend(as_placed(layout).map(piece));

        let key = grain.map(|grain| format!("Grain runs {}", text::arrow(grain)));
        vec![View {
            title: key.unwrap_or_default(),
            ..View::new(Style::Sheet, bounds, elements)
        }]
    }

    fn part_notes(piece: &ShapedPart, unit: Unit) -> Vec<String> {
        let holes = piece.region.holes.len();
        let mut notes = Nests::label_notes(piece, unit);
        notes.extend((holes > 0).then(|| counted(holes, "hole")));

        let mut operations: Vec<String> = operations_of(&piece.marks)
            .iter()
            .map(|operation| operation_text(operation, unit))
            .collect();
        operations.dedup();
        notes.extend(operations);
        notes
    }

    fn label_notes(piece: &ShapedPart, unit: Unit) -> Vec<String> {
        let bounds = piece.region.bounds();
        let along = piece.grain_along.map(|side| match side {
            Side::Width => bounds.width(),
            Side::Height => bounds.height(),
        });
        let note = |mm| {
            let size = text::without_line_breaks(rounded(mm, unit).shop_text(unit));
            format!("grain along {size}")
        };
        Vec::from_iter(along.map(note))
    }

    fn planned_routes(step: &Step<Nests>, machine: &Machine) -> Vec<Result<Route, Refusal>> {
        routes(step, machine)
    }

    fn cutting_order(job: &Job<Nests>, layout: &Layout<NestLayout>) -> Vec<Role> {
        Nests::places(job, layout).iter().map(role_of).collect()
    }
}

fn role_of(place: &PlacedPart) -> Role {
    if place.is_spare {
        Role::Spare(place.item)
    } else {
        Role::Part(place.item)
    }
}

/// "2 slits", "pocket 6 deep".
fn operation_text(operation: &Operation, unit: Unit) -> String {
    use kerfline_model::nest::Role::{Bend, Drill, Pocket, Slit};

    let what = match operation.role {
        Slit => counted(operation.count, "slit"),
        Bend => counted(operation.count, "bend line"),
        Drill => counted(operation.count, "drilled hole"),
        Pocket => "pocket".to_owned(),
        _ => "engraving".to_owned(),
    };
    match operation.depth {
        Some(depth) => format!("{what} {} deep", rounded(depth, unit).shop_text(unit)),
        None => what,
    }
}

fn cutting_text(length: f64, unit: Unit, pierces: u64) -> String {
    format!(
        "{length:.1} {unit} of cutting, with {}",
        counted(pierces, "pierce")
    )
}

fn remarks(job: &Job<Nests>, layout: &Layout<NestLayout>) -> impl Iterator<Item = String> {
    let spares = layout
        .detail
        .spares
        .iter()
        .map(|held| format!("{} spare of {}", held.quantity, job.part_name(held.item)));
    let used = rounded(layout.detail.used_length.in_mm(), job.unit()).exact_text(job.unit());
    let shaped = layout
        .detail
        .offcuts
        .iter()
        .filter(|offcut| !offcut.outline.is_empty());
    let remnants = shaped.map(|offcut| {
        let size = Length::sides_text(&[offcut.width, offcut.height], job.unit());
        format!(
            "keep the offcut of {} corners, {size} overall",
            offcut.outline.len()
        )
    });
    spares
        .chain([format!("{used} {} of the length is used", job.unit())])
        .chain(remnants)
}

fn outline(job: &Job<Nests>, layout: &Layout<NestLayout>) -> Path {
    job.stock[layout.stock]
        .shape
        .outline(layout.detail.used_length.in_mm())
}

fn size_cells(bounds: Rect, unit: Unit) -> Vec<String> {
    [bounds.width(), bounds.height()]
        .map(|side| rounded(side, unit).decimal(unit).0)
        .into()
}
