//! Nests for people.

use kerfline_geometry::{Affine, Path, Point, Rect, bounds_of};
use kerfline_model::nest::{NestLayout, NestPlacement, Nests, Piece, rounded};
use kerfline_model::report::{Layout, Report};
use kerfline_model::{Job, Length, Unit};

use super::{Presented, length};
use crate::Plan;
use crate::svg::{Area, CONTENT_WIDTH, Canvas, Fill, TextStyle};
use crate::table::{Entry, Role};

const MOST_DRAWN_HEIGHT: f64 = 900.0;
/// In pixels. A smaller part has no room for a label.
const LEAST_LABELLED_SIZE: f64 = 10.0;

impl Presented for Nests {
    const TITLE: &str = "Nesting plan";
    const COLUMNS: &[&str] = &["width", "height", "x", "y", "rotation", "mirrored"];

    fn rules_text(job: &Job<Nests>) -> String {
        let text = |length: Length| length.shop_text(job.unit());
        let common = job.rules.common_kerf.map(|kerf| format!(" Common lines share a kerf of {}.", text(kerf)));
        let (between, edge) = (text(job.rules.part_spacing), text(job.rules.edge_spacing));
        format!("Parts lie {between} apart and {edge} from the edge.{}", common.unwrap_or_default())
    }

    fn supplies(report: &Report<NestLayout>) -> Vec<String> {
        let total = |figure: &dyn Fn(&NestLayout) -> f64| -> f64 {
            report.layouts.iter().map(|layout| f64::from(layout.count) * figure(&layout.detail)).sum()
        };
        let (cut, pierces) = (total(&|it| it.cut_length.0.parse().unwrap_or_default()), total(&|it| it.pierces as f64));
        Vec::from_iter((pierces > 0.0).then(|| format!("{cut:.1} of cutting, with {pierces} pierces")))
    }

    fn part_cells(piece: &Piece, unit: Unit) -> Vec<String> {
        size_cells(piece.region.bounds(), unit)
    }

    fn entries(job: &Job<Nests>, layout: &Layout<NestLayout>) -> Vec<Entry> {
        let part = |placed: &NestPlacement, role: Role| {
            let place =
                [placed.x.0.clone(), placed.y.0.clone(), placed.rotation.0.to_string(), placed.mirrored.to_string()];
            Entry { role, cells: [Nests::part_cells(&job.parts[placed.item].shape, job.unit()), place.into()].concat() }
        };
        let stock = Entry { role: Role::Stock, cells: size_cells(outline(job, layout).bounds(), job.unit()) };
        let NestLayout { placements, fillers, offcuts, .. } = &layout.detail;
        let offcuts = offcuts.iter().map(|it| Entry {
            role: Role::Offcut,
            cells: vec![it.width.0.clone(), it.height.0.clone(), it.x.0.clone(), "0".into()],
        });
        let parts = placements.iter().map(|placed| part(placed, Role::Part(placed.item)));
        let spares = fillers.iter().map(|placed| part(placed, Role::Spare(placed.item)));
        std::iter::once(stock).chain(parts).chain(spares).chain(offcuts).collect()
    }

    /// A machine cuts from the drawing, so there are no steps but what the sheet holds.
    fn steps(job: &Job<Nests>, layout: &Layout<NestLayout>) -> Vec<String> {
        let spares =
            layout.detail.spares.iter().map(|held| format!("{} spare of {}", held.quantity, job.part_name(held.item)));
        let used = rounded(length(&layout.detail.used_length, job.unit()).in_mm(), job.unit()).shop_text(job.unit());
        // The row's number is the short label in the drawing.
        let numbered = super::contents(job, layout).zip(&layout.items).map(|(words, held)| match held.label {
            Some(_) => format!("#{}: {words}", held.item + 1),
            None => words,
        });
        numbered.chain(spares).chain([format!("{used} of the length is used")]).collect()
    }

    fn draw(plan: &Plan<Nests>, layout: &Layout<NestLayout>, canvas: &mut Canvas, top: f64) -> f64 {
        let (job, sheet) = (&plan.job, outline(&plan.job, layout));
        let sizes = plan.report.layouts.iter().map(|layout| outline(job, layout).bounds().with_origin(Point::ZERO));
        let largest = bounds_of(sizes).unwrap_or_default();
        let (scale, bounds) =
            ((CONTENT_WIDTH / largest.width()).min(MOST_DRAWN_HEIGHT / largest.height()), sheet.bounds());
        let to_page = Affine::new([scale, 0.0, 0.0, -scale, -bounds.x0 * scale, top + bounds.y1 * scale]);

        canvas.shape(&sheet, to_page, Fill::Waste);
        for offcut in &layout.detail.offcuts {
            let size = [&offcut.width, &offcut.height].map(|side| length(side, job.unit()));
            let area = Area::from(to_page.transform_rect_bbox(Rect::new(
                bounds.x1 - size[0].in_mm(),
                0.0,
                bounds.x1,
                bounds.y1,
            )));
            canvas.rectangle(area, Fill::Offcut);
            canvas.label(area, "offcut", &Length::sides_text(&size, job.unit()));
        }
        job.stock[layout.stock].shape.defects.iter().for_each(|defect| canvas.shape(defect, to_page, Fill::Unusable));
        draw_parts(job, &layout.detail, to_page, canvas);
        canvas.paragraph(top + bounds.height() * scale + 4.0, &Nests::steps(job, layout).join("; "), TextStyle::BODY)
    }
}

fn outline(job: &Job<Nests>, layout: &Layout<NestLayout>) -> Path {
    job.stock[layout.stock].shape.outline(length(&layout.detail.used_length, job.unit()).in_mm())
}

fn size_cells(bounds: Rect, unit: Unit) -> Vec<String> {
    [bounds.width(), bounds.height()].map(|side| rounded(side, unit).decimal(unit).0).into()
}

/// Each part is drawn once, and then only placed, so that thousands of copies stay a small file.
fn draw_parts(job: &Job<Nests>, detail: &NestLayout, to_page: Affine, canvas: &mut Canvas) {
    let scale = to_page.as_coeffs()[0];
    let mut rooms = std::collections::BTreeMap::new();
    let all = detail
        .placements
        .iter()
        .map(|it| (it, Fill::Part(it.item)))
        .chain(detail.fillers.iter().map(|it| (it, Fill::Offcut)));
    for (pose, fill) in all.filter_map(|(placed, fill)| Some((placed.pose(job.unit())?, fill))) {
        let (piece, motion) = (&job.parts[pose.item].shape, to_page * pose.motion());
        canvas.copy(pose.item, piece, motion, fill);
        if piece.region.bounds().size().min_side() * scale >= LEAST_LABELLED_SIZE {
            let (centre, radius) = *rooms.entry(pose.item).or_insert_with(|| piece.region.deepest_point());
            let room = Rect::from_center_size(motion * centre, (1.9 * radius * scale, radius * scale));
            canvas.name(room.into(), &job.part_name(pose.item), &format!("#{}", pose.item + 1));
        }
    }
}
