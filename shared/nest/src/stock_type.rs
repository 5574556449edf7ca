//! A stock row as the planner sees it: where parts' boxes may go, and what it holds and costs.

use std::cmp::Reverse;
use std::f64::consts::PI;

use kerfline_geometry::{Affine, Path, Rect, Region, Segment, bounds_of, rotation};
use kerfline_model::Job;
use kerfline_model::nest::{Blank, Extent, NestTarget, Nests};
use kerfline_model::sheet::Side;
use kerfline_search::FEW_STOCK_TYPES;

use crate::engine::{LONGEST_ROLL, Placement, StockGeometry};
use crate::subproblem::is_limited;
use crate::tuning::{ARC_HALVINGS, SLACK};

#[derive(Clone)]
pub struct StockType {
    pub row: usize,
    pub geometry: StockGeometry,
    /// The box that parts stay within.
    pub inner: Rect,
    pub area: f64,
    /// Its cost, or 1 where sheets are counted. A roll's length is counted apart.
    pub price: i64,
    /// Whether it is on the rack.
    pub use_first: bool,
    gap: f64,
    /// Set where it is planned turned by a quarter: the motion that takes it back onto its row's shape.
    turn_back: Option<Affine>,
}

impl StockType {
    fn new(job: &Job<Nests>, row: usize, has_rack: bool) -> StockType {
        let stock = &job.stock[row];
        let edge_gap = job.rules.edge_spacing.in_mm();
        let outline = stock.shape.outline(LONGEST_ROLL);
        let has_pins = !stock.shape.pins.is_empty();
        let is_roll = matches!(stock.shape.extent, Extent::Roll(_));
        let price = match job.rules.target {
            _ if has_pins => 0,
            NestTarget::Sheets => 1,
            NestTarget::Cost => stock.cost.map_or(0, |cost| cost.0),
        };

        StockType {
            row,
            geometry: StockGeometry {
                blank: stock.shape.clone(),
                edge_gap,
            },
            inner: outline.bounds().inflate(-edge_gap, -edge_gap),
            area: outline.signed_area(),
            price,
            use_first: has_rack && stock.use_first && !is_roll,
            gap: job.rules.part_spacing.in_mm(),
            turn_back: None,
        }
    }

    /// Every stock row, largest first, in an order that owes nothing to the request's or to the counts.
    pub fn all(job: &Job<Nests>) -> Vec<StockType> {
        let first_offcut = job.stock.iter().position(|stock| stock.use_first);
        let has_rack = first_offcut.is_some_and(|row| job.is_on_rack(row));
        let mut stock_types: Vec<StockType> = (0..job.stock.len())
            .map(|row| StockType::new(job, row, has_rack))
            .collect();
        stock_types.sort_by_cached_key(|stock_type| {
            let stock = &job.stock[stock_type.row];
            let corners = stock_type
                .remnant()
                .into_iter()
                .chain(stock.shape.obstacles())
                .flat_map(Path::points);

            let shape: Vec<[u64; 2]> = corners
                .map(|corner| [corner.x, corner.y].map(f64::to_bits))
                .collect();
            let size = Reverse(stock_type.area.to_bits());
            let length = stock_type.inner.width().to_bits();

            (
                size,
                stock.shape.defects.len(),
                stock.cost,
                length,
                shape,
                stock.use_first,
                &stock.material,
                stock.shape.grain,
            )
        });
        stock_types
    }

    /// The same sheet, turned a quarter clockwise. A roll stays as it is.
    pub fn turned(&self) -> StockType {
        let blank = &self.geometry.blank;
        let right = blank.outline(0.0).bounds().x1;
        let turn = rotation(-90.0).then_translate((0.0, right).into());
        let extent = match &blank.extent {
            Extent::Rectangle([width, height]) => Extent::Rectangle([*height, *width]),
            Extent::Remnant(outline) => Extent::Remnant(outline.transformed(turn)),
            Extent::Roll(_) => return self.clone(),
        };

        let defects = blank.defects.iter();
        let pins = blank.pins.iter();
        let blank = Blank {
            extent,
            defects: defects.map(|defect| defect.transformed(turn)).collect(),
            grain: blank.grain.map(Side::other),
            pins: pins.map(|pin| pin.transformed(turn)).collect(),
        };
        let edge_gap = self.geometry.edge_gap;
        StockType {
            inner: blank.outline(0.0).bounds().inflate(-edge_gap, -edge_gap),
            geometry: StockGeometry { blank, edge_gap },
            turn_back: Some(turn.inverse()),
            ..*self
        }
    }

    /// A placement on this stock type, as it lies on the sheet that the request gave.
    pub fn as_given(&self, placement: Placement) -> Placement {
        match self.turn_back {
            Some(motion) => Placement {
                at: motion * placement.at,
                degrees: (placement.degrees + 90.0).rem_euclid(360.0),
                ..placement
            },
            None => placement,
        }
    }

    /// What one sheet adds to the objective.
    pub fn charge(&self) -> i64 {
        if self.use_first { 0 } else { self.price }
    }

    pub fn is_new_sheet(&self) -> bool {
        !self.use_first && !self.is_roll()
    }

    pub fn is_roll(&self) -> bool {
        matches!(self.geometry.blank.extent, Extent::Roll(_))
    }

    pub fn remnant(&self) -> Option<&Path> {
        if let Extent::Remnant(outline) = &self.geometry.blank.extent {
            Some(outline)
        } else {
            None
        }
    }

    /// Whether all of `inner` may be used.
    pub fn is_plain(&self) -> bool {
        self.remnant().is_none() && self.geometry.blank.obstacles().next().is_none()
    }

    /// Whether it is the room round pinned parts, and so is cut whatever else goes on it.
    pub fn has_pins(&self) -> bool {
        !self.geometry.blank.pins.is_empty()
    }

    /// The area that its pins take off a roll.
    pub fn pinned_roll_area(&self) -> f64 {
        let pins = bounds_of(self.geometry.blank.pins.iter().map(Region::bounds));
        let edge_gap = self.geometry.edge_gap;
        let width = self.inner.height() + 2.0 * edge_gap;
        pins.map_or(0.0, |pins| (pins.x1 + edge_gap) * width)
    }

    /// Whether it is plain, and can't run out.
    pub fn is_ample(&self, available: &[u32]) -> bool {
        self.is_plain() && !is_limited(available[self.row])
    }

    pub fn has_room_for(&self, bounds: Rect) -> bool {
        bounds.width() <= self.inner.width() + SLACK
            && bounds.height() <= self.inner.height() + SLACK
    }

    /// The x beyond which a roll has no defects or pins.
    pub fn past_defects(&self) -> f64 {
        let defects = bounds_of(self.geometry.blank.obstacles().map(Path::bounds));
        defects.map_or(self.inner.x0, |bounds| {
            self.inner.x0.max(bounds.x1 + self.gap)
        })
    }

    /// The edges that [`is_clear`](StockType::is_clear) looks at.
    pub fn edge_count(&self) -> usize {
        self.remnant()
            .into_iter()
            .chain(self.geometry.blank.obstacles())
            .map(|path| path.vertices.len())
            .sum()
    }

    /// Whether a box within `inner` keeps its distance from the defects and from a remnant's edge.
    pub fn is_clear(&self, bounds: Rect) -> bool {
        let is_on_side = |path: &Path, gap: f64, inside: bool| {
            !crosses(path, bounds.inflate(gap - SLACK, gap - SLACK))
                && path.contains(bounds.center()) == inside
        };
        self.remnant()
            .is_none_or(|outline| is_on_side(outline, self.geometry.edge_gap, true))
            && self
                .geometry
                .blank
                .obstacles()
                .all(|defect| is_on_side(defect, self.gap, false))
    }

    /// No less than the area that parts can cover, once each is grown by half of `gap`.
    pub fn capacity(&self, gap: f64) -> f64 {
        let boxed = (self.inner.width() + gap).max(0.0) * (self.inner.height() + gap).max(0.0);
        let growth = (gap / 2.0 - self.geometry.edge_gap).max(0.0);
        self.remnant().map_or(boxed, |outline| {
            boxed.min(self.area + growth * (outline.length() + PI * growth))
        })
    }
}

/// For each stock type, whether it is a new sheet that fits within a plain, unlimited and larger one of no higher
/// price. Such a sheet can't make a plan cheaper, so it is only ever the last.
pub fn dominated(job: &Job<Nests>, stock_types: &[StockType]) -> Vec<bool> {
    let is_ample = |it: &&StockType| {
        it.is_new_sheet() && it.is_plain() && job.stock[it.row].available.is_none()
    };
    let rivals: Vec<&StockType> = stock_types
        .iter()
        .filter(is_ample)
        .take(FEW_STOCK_TYPES)
        .collect();
    let dominates = |rival: &StockType, other: &StockType| {
        rival.price <= other.price && rival.area > other.area && rival.has_room_for(other.inner)
    };

    let is_dominated =
        |it: &StockType| it.is_new_sheet() && rivals.iter().any(|rival| dominates(rival, it));
    stock_types.iter().map(is_dominated).collect()
}

/// The same stock types with another edge spacing.
pub fn with_edge_gap(stock_types: &[StockType], edge_gap: f64) -> Vec<StockType> {
    let changed = |stock_type: &StockType| StockType {
        geometry: StockGeometry {
            edge_gap,
            ..stock_type.geometry.clone()
        },
        inner: stock_type
            .geometry
            .blank
            .outline(LONGEST_ROLL)
            .bounds()
            .inflate(-edge_gap, -edge_gap),
        ..*stock_type
    };
    stock_types.iter().map(changed).collect()
}

/// Whether a path may pass through a box.
fn crosses(path: &Path, bounds: Rect) -> bool {
    path.segments().any(|edge| {
        if !edge.is_line() {
            return arc_may_cross(edge, bounds, ARC_HALVINGS);
        }

        let chord = edge.chord();
        let reach = (chord.x.abs() * bounds.height() + chord.y.abs() * bounds.width()) / 2.0;
        Rect::from_points(edge.from, edge.to).overlaps(bounds)
            && chord.cross(bounds.center() - edge.from).abs() <= reach
    })
}

/// Goes by the boxes of ever shorter stretches of the arc.
fn arc_may_cross(arc: Segment, bounds: Rect, halvings: u32) -> bool {
    let half_may_cross =
        |from: f64| arc_may_cross(arc.between(from, from + 0.5), bounds, halvings - 1);
    arc.bounds().overlaps(bounds) && (halvings == 0 || half_may_cross(0.0) || half_may_cross(0.5))
}
