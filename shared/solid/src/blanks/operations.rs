//! Turns the floors that are seen from one side of a panel into pockets and drilling.

use std::f64::consts::PI;

use kerfline_cad::CadResult;
use kerfline_cad::box_tree::{BoxTree, point_box};
use kerfline_geometry::{Boolean, Path, Region, combine};
use kerfline_model::nest::{Mark, Role};

use super::projection::too_intricate;
use super::relief::{Cell, Seen};
use super::view::{Side, View};

/// The widest round, blind hole that is drilled and not routed. A hinge's cup is 35 or 40 mm.
const WIDEST_DRILL_MM: f64 = 40.5;
/// A face with floors at more depths than this is a carving, or the facets of a curve.
const MOST_DEPTHS: usize = 64;
/// Layer names give depths to so many steps a millimetre.
const LAYER_STEPS: f64 = 100.0;

/// One side of a panel.
struct Floors<'a> {
    cells: BoxTree<&'a Cell>,
    side: Side,
    gap: f64,
    slack: f64,
}

/// The marks are where the view sees them, whichever side they are on. The shallowest come first.
pub(super) fn operations(
    view: &View,
    cells: &[Cell],
    side: Side,
    millimetre: f64,
) -> CadResult<Vec<Mark>> {
    let floors = Floors {
        cells: BoxTree::of(cells.iter().map(|cell| (point_box(cell.inside), cell))),
        side,
        gap: view.skin.gap,
        slack: view.slack(),
    };

    let mut marks = Vec::new();
    for depth in depths(cells, side, view.slack())? {
        // A floor is cleared together with what is deeper, so that a groove is not broken by one that crosses it.
        let sunken: Vec<Region> = cells
            .iter()
            .filter(|cell| floors.is_as_deep(cell, depth))
            .map(|cell| cell.region.clone())
            .collect();

        for region in combine(Boolean::Union, &sunken, &[])? {
            if floors.has_floor_at(&region, depth) {
                let pocket = floors.pocket(&region, depth);
                let is_drilled = floors.is_drilled(&pocket, WIDEST_DRILL_MM * millimetre);
                let role = if is_drilled {
                    Role::Drill
                } else {
                    Role::Pocket
                };
                marks.extend(
                    pocket
                        .contours()
                        .map(|path| mark(path, role, depth, millimetre)),
                );
            }
        }
    }

    Ok(marks)
}

/// The depths of the floors below the face, in rising order.
fn depths(cells: &[Cell], side: Side, slack: f64) -> CadResult<Vec<f64>> {
    let depth = |cell: &Cell| match cell.seen_from(side) {
        Seen::Floor(depth) if depth > 0.0 => Some(depth),
        _ => None,
    };
    let mut depths: Vec<f64> = cells.iter().filter_map(depth).collect();
    depths.sort_by(f64::total_cmp);
    depths.dedup_by(|deeper, kept| *deeper - *kept <= slack);

    if depths.len() > MOST_DEPTHS {
        return Err(too_intricate());
    }
    Ok(depths)
}

fn mark(path: &Path, role: Role, depth: f64, millimetre: f64) -> Mark {
    let name = if role == Role::Drill {
        "DRILL"
    } else {
        "POCKET"
    };
    let depth_mm = (depth / millimetre * LAYER_STEPS).round() / LAYER_STEPS;
    Mark {
        layer: format!("{name}_{depth_mm}MM"),
        path: path.clone(),
        role,
        depth: Some(depth),
        role_is_known: true,
    }
}

impl<'a> Floors<'a> {
    fn within(&self, path: &Path) -> impl Iterator<Item = &'a Cell> {
        let near = self.cells.meeting(path.bounds());
        near.filter(|cell| path.contains(cell.inside))
    }

    /// Whether the cell has material, but none that is less deep than this.
    fn is_as_deep(&self, cell: &Cell, depth: f64) -> bool {
        matches!(cell.seen_from(self.side), Seen::Floor(own) | Seen::Slope(own) if own >= depth)
    }

    fn has_floor_at(&self, region: &Region, depth: f64) -> bool {
        let is_floor = |cell: &&Cell| matches!(cell.seen_from(self.side), Seen::Floor(own) if (depth..=depth + self.slack).contains(&own));
        let near = self.cells.meeting(region.bounds());
        near.filter(is_floor)
            .any(|cell| region.contains(cell.inside))
    }

    /// The area to clear. Its holes are the islands that stay, so a counterbore has none.
    fn pocket(&self, sunken: &Region, depth: f64) -> Region {
        let stands = |cell: &Cell| {
            cell.seen_from(self.side) != Seen::Daylight && !self.is_as_deep(cell, depth)
        };
        let islands = sunken
            .holes
            .iter()
            .filter(|hole| self.within(hole).any(stands));

        let outline = sunken.outline.simplified(self.gap);
        Region::new(
            self.broken_circle(&outline, depth).unwrap_or(outline),
            islands.map(|island| island.simplified(self.gap)),
        )
    }

    /// The whole circle of a round hole whose floor another hole has cut into, as at a cam fitting.
    fn broken_circle(&self, outline: &Path, depth: f64) -> Option<Path> {
        let arcs = outline.segments().filter_map(|segment| segment.arc());
        let arc = arcs.max_by(|a, b| a.sweep.total_cmp(&b.sweep))?;
        let circle = Path::circle(arc.centre, arc.radius);
        let bounds = circle.bounds().inflate(self.gap, self.gap);
        if arc.sweep <= PI || !bounds.contains_rect(outline.bounds()) {
            return None;
        }

        let mut area = 0.0;
        for cell in self.within(&circle) {
            if matches!(cell.seen_from(self.side), Seen::Floor(own) if own < depth) {
                return None;
            }
            area += cell.region.area();
        }

        let is_filled = (area - circle.signed_area()).abs() <= self.gap * circle.length();
        is_filled.then_some(circle)
    }

    /// A narrow circle with no island in it, and no hole that goes on through.
    fn is_drilled(&self, pocket: &Region, widest: f64) -> bool {
        let is_narrow = pocket
            .outline
            .as_circle()
            .is_some_and(|(_, radius)| 2.0 * radius <= widest);
        let is_open = |cell: &Cell| cell.seen_from(self.side) == Seen::Daylight;
        is_narrow && pocket.holes.is_empty() && !self.within(&pocket.outline).any(is_open)
    }
}
