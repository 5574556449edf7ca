//! Sheet plans for people.

mod machined;
mod sawing;

use kerfline_geometry::Vec2;
use kerfline_model::assumed::{AssumedValue, Assumption};
use kerfline_model::machine::Machine;
use kerfline_model::plan::{Layout, Step};
use kerfline_model::sheet::{
    BandingTotal, Cut, Cutting, Edges, Panel, SheetLayout, SheetPlacement, Sheets, Side,
};
use kerfline_model::words::inert_cell;
use kerfline_model::{Job, Kind, Length, Unit};
use kerfline_toolpath::Refusal;
use kurbo::Line;
use sawing::{SheetArea, area_of_part, side_name};

use super::{Presented, area, cell};
use crate::cutting::Machined;
use crate::cutting::programs::{Route, routes};
use crate::drawing::{Element, Form, Role, Style, View};
use crate::paper::{Block, Column, Table};
use crate::table::{self, Entry};
use crate::text;

impl Presented for Sheets {
    const TITLE: &str = "Cutting plan for sheets";
    const COLUMNS: &[&str] = &[
        "width",
        "height",
        "x",
        "y",
        "rotated",
        "piece",
        "direction",
        "fence",
    ];

    const KEEPS_WORK_WITH_DRAWING: bool = true;

    fn column_titles(job: &Job<Sheets>) -> Vec<String> {
        let mut titles: Vec<String> = Self::COLUMNS
            .iter()
            .map(|&title| title.to_owned())
            .collect();
        for side in [Side::Width, Side::Height] {
            titles[side.axis()] = side_cell(job, side);
        }
        titles
    }

    fn assumption_text(job: &Job<Sheets>, assumption: &Assumption) -> String {
        let names_side = |side: &Side| matches!(&assumption.value, AssumedValue::Text(text) if text == side.name());
        match [Side::Width, Side::Height].into_iter().find(names_side) {
            Some(side) if assumption.field == "grain" => {
                format!("the sheets' grain along their {}", side_name(job, side))
            }
            Some(side) => format!("the parts' grain along their {}", side_name(job, side)),
            None => super::in_shop_words(job, assumption),
        }
    }

    fn rules_text(job: &Job<Sheets>) -> String {
        let kerf = job.rules.kerf.thickness_text(job.unit());
        let sides = [Side::Width, Side::Height]
            .map(|side| side_name(job, side))
            .join(" × ");
        let method = match job.rules.cutting {
            Cutting::Free => "Positions are from the sheet's lower left corner.",
            Cutting::Guillotine { .. } if job.rules.widest_rip.is_some() => {
                "Put each piece's bottom or left edge against the fence, unless its cut names another."
            }
            Cutting::Guillotine { .. } => "Put each piece's bottom or left edge against the fence.",
        };
        format!("They are {sides}. Kerf {kerf}. {method}")
    }

    fn supplies(step: &Step<Sheets>) -> Vec<String> {
        let unit = step.job.unit();
        let line = |total: BandingTotal| {
            let length = length_to_buy(total.length, unit);
            let thickness = total.thickness.shop_text(unit);
            let name = total
                .name
                .map(|name| format!(", {name}"))
                .unwrap_or_default();
            format!("{length} of edge banding{name}, {thickness} thick")
        };
        Sheets::banding_totals(&step.job, &step.layouts)
            .into_iter()
            .map(line)
            .collect()
    }

    fn planned_routes(step: &Step<Sheets>, machine: &Machine) -> Vec<Result<Route, Refusal>> {
        routes(step, machine)
    }

    fn part_cells(panel: &Panel, unit: Unit) -> Vec<String> {
        panel.size.map(|side| side.decimal(unit).0).into()
    }

    fn entries(job: &Job<Sheets>, layout: &Layout<SheetLayout>) -> Vec<Entry> {
        let sheet = job.stock[layout.stock]
            .shape
            .size
            .map(|side| side.decimal(job.unit()).0);
        let parts = layout.detail.placements.iter().map(|placed| {
            let place = [
                cell(placed.x, job.unit()),
                cell(placed.y, job.unit()),
                placed.rotated.to_string(),
            ];
            let size = Sheets::part_cells(&job.parts[placed.item].shape, job.unit());
            Entry {
                role: table::Role::Part(placed.item),
                cells: [size, place.into()].concat(),
            }
        });

        let offcuts = layout.detail.offcuts.iter().map(|offcut| Entry {
            role: table::Role::Offcut,
            cells: [offcut.width, offcut.height, offcut.x, offcut.y]
                .map(|length| cell(length, job.unit()))
                .into(),
        });

        let cuts = layout.detail.cuts.iter().map(|cut| {
            let [x, y, fence] = [cut.x, cut.y, cut.fence].map(|length| cell(length, job.unit()));
            let cells = [
                "",
                "",
                &x,
                &y,
                if cut.turned { "true" } else { "" },
                &cut.piece.to_string(),
                &side_cell(job, cut.direction),
                &fence,
            ];
            Entry {
                role: table::Role::Cut,
                cells: cells.map(str::to_owned).into(),
            }
        });

        let stock = Entry {
            role: table::Role::Stock(layout.stock),
            cells: sheet.into(),
        };
        std::iter::once(stock)
            .chain(parts)
            .chain(offcuts)
            .chain(cuts)
            .collect()
    }

    fn steps(job: &Job<Sheets>, layout: &Layout<SheetLayout>) -> Vec<String> {
        let mut steps = Vec::from_iter(trimming(job, layout));
        if layout.detail.cuts.is_empty() {
            steps.extend(sawing::products(job, layout).map(|(region, role)| {
                let [x, y] = region.low.map(|place| place.shop_text(job.unit()));
                format!("{} at {x}, {y}", sawing::product_text(job, region, &role))
            }));
        }
        steps.extend(sawing::lines(job, layout));
        steps
    }

    fn work(job: &Job<Sheets>, layout: &Layout<SheetLayout>) -> Vec<Block> {
        let first =
            trimming(job, layout).map(|trimming| Block::Words(format!("First {trimming}.")));
        let table = if layout.detail.cuts.is_empty() {
            positions(job, layout)
        } else {
            sawing::table(job, layout)
        };
        first.into_iter().chain([Block::Table(table)]).collect()
    }

    fn views<'a>(job: &'a Job<Sheets>, layout: &Layout<SheetLayout>) -> Vec<View<'a>> {
        let sheet = Sheets::stock_outline(job, layout).bounds();
        let offcuts = sawing::offcuts(job, layout)
            .map(|(region, role)| role.block(area(region.low, region.size)));
        let parts = layout
            .detail
            .placements
            .iter()
            .map(|placed| panel_as_it_lies(job, layout, placed));

        let defects = job.stock[layout.stock].shape.defects.iter();
        let defects = defects.map(|it| Role::Unusable.block(area(it.corner(), it.size())));

        let elements = std::iter::once(Role::Stock.block(sheet))
            .chain(offcuts)
            .chain(defects)
            .chain(parts)
            .collect();
        let cuts = layout
            .detail
            .cuts
            .iter()
            .map(|cut| middle_of(job, cut))
            .collect();

        vec![View {
            title: key(job, layout),
            cuts,
            ..View::new(Style::Sheet, sheet, elements)
        }]
    }

    fn part_notes(panel: &Panel, unit: Unit) -> Vec<String> {
        let along = panel
            .grain_along
            .map(|side| panel.size[side.axis()].shop_text(unit));
        let grain = along.map(|size| format!("grain along {}", text::without_line_breaks(size)));
        let band = (panel.banding != Edges::default()).then(|| {
            let name = panel
                .banding_name
                .as_ref()
                .map(|name| format!(" ({name})"))
                .unwrap_or_default();
            let finished = text::without_line_breaks(Length::sides_text(&panel.finished, unit));
            format!(
                "band {}{name}; finished {finished}",
                text::edge_names(panel.banding)
            )
        });
        grain.into_iter().chain(band).collect()
    }

    fn label_notes(panel: &Panel, unit: Unit) -> Vec<String> {
        let mut notes = Vec::new();
        if panel.finished != panel.size {
            notes.push(format!(
                "finished {}",
                Length::sides_text(&panel.finished, unit)
            ));
        }
        if let Some(side) = panel.grain_along {
            notes.push(format!(
                "grain along {}",
                panel.size[side.axis()].shop_text(unit)
            ));
        }
        notes
    }

    fn banding(panel: &Panel) -> Edges {
        panel.banding
    }

    fn is_taller_than_wide(panel: &Panel) -> bool {
        let [width, height] = panel.size;
        height > width
    }

    fn cutting_order(job: &Job<Sheets>, layout: &Layout<SheetLayout>) -> Vec<Role> {
        sawing::order(job, layout)
    }
}

/// Banding is sold by the metre or the foot, so its length is rounded up.
fn length_to_buy(length: Length, unit: Unit) -> String {
    if unit.is_imperial() {
        format!("{} ft", length.in_unit(Unit::Ft).ceil())
    } else {
        format!("{:.1} m", (length.in_mm() / 100.0).ceil() / 10.0)
    }
}

/// A side's name as a spreadsheet's cell. It is the user's text, so it must not run as a formula.
fn side_cell(job: &Job<Sheets>, side: Side) -> String {
    inert_cell(&side_name(job, side))
}

fn trimming(job: &Job<Sheets>, layout: &Layout<SheetLayout>) -> Option<String> {
    let trims = text::named_edges(job.stock[layout.stock].shape.trims);
    let trims: Vec<String> = trims
        .map(|(trim, edge)| format!("{edge} {}", trim.shop_text(job.unit())))
        .collect();
    (!trims.is_empty()).then(|| format!("trim {}", trims.join(", ")))
}

/// For a router, which makes no cuts from edge to edge.
fn positions(job: &Job<Sheets>, layout: &Layout<SheetLayout>) -> Table {
    let rows = layout
        .detail
        .placements
        .iter()
        .enumerate()
        .map(|(index, placed)| {
            let SheetArea { low, size } = area_of_part(job, placed);
            let [x, y] = low.map(|place| place.shop_text(job.unit()));
            [
                (index + 1).to_string(),
                sawing::short_name(job, placed.item),
                Length::sides_text(&size, job.unit()),
                x,
                y,
            ]
        });
    use Column::{Key, Number, Words};

    let columns = [
        Number("Order"),
        Words("Part"),
        Words("As it lies"),
        Key("From the left"),
        Key("From the bottom"),
    ];
    Table::new(columns, rows)
}

/// What the signs in the drawing mean.
fn key(job: &Job<Sheets>, layout: &Layout<SheetLayout>) -> String {
    let grain = job.stock[layout.stock].shape.grain.map(|grain| {
        let arrow = text::arrow(grain);
        format!("Grain runs along the {} {arrow}", side_name(job, grain))
    });
    let is_banded = layout
        .items
        .iter()
        .any(|held| job.parts[held.item].shape.banding != Edges::default());
    let has_defects = !job.stock[layout.stock].shape.defects.is_empty();
    grain
        .into_iter()
        .chain(is_banded.then(|| "Thick edges are banded".to_owned()))
        .chain(has_defects.then(|| "Dark patches are defects".to_owned()))
        .collect::<Vec<_>>()
        .join(". ")
}

/// A rotated part is turned a quarter counter-clockwise, which puts its left edge at the bottom.
fn panel_as_it_lies(
    job: &Job<Sheets>,
    layout: &Layout<SheetLayout>,
    placed: &SheetPlacement,
) -> Element<'static> {
    let SheetArea { low, size } = area_of_part(job, placed);
    let panel = &job.parts[placed.item].shape;
    let Edges {
        left,
        right,
        bottom,
        top,
    } = panel.banding;

    let banding = if placed.rotated {
        Edges {
            bottom: left,
            right: bottom,
            top: right,
            left: top,
        }
    } else {
        panel.banding
    };

    let grain = panel.grain_along.and(job.stock[layout.stock].shape.grain);
    Element {
        role: Role::Part(placed.item),
        form: Form::Panel {
            area: area(low, size),
            banding,
            grain,
        },
    }
}

fn middle_of(job: &Job<Sheets>, cut: &Cut) -> Line {
    let [x, y, long] = [cut.x, cut.y, cut.length].map(Length::in_mm);
    let [along, across] = [cut.direction, cut.direction.other()]
        .map(|side| [Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)][side.axis()]);
    let to_blade = if cut.turned { -across } else { across };
    let start = (Vec2::new(x, y) + to_blade * job.rules.kerf.in_mm() / 2.0).to_point();
    Line::new(start, start + along * long)
}
