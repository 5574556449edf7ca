//! An order made ready for the engine: the items to place, each one part or a block of them.

use std::sync::OnceLock;

use kerfline_geometry::{Point, Rect, Region, bounds_of};
use kerfline_model::Job;
use kerfline_model::nest::{NestRules, Nests};
use kerfline_search::{Budget, Task};

use crate::blocks::Block;
use crate::bounds;
use crate::engine::{Engine, ItemGeometry, Pattern, Placement, StockGeometry};
use crate::fit::{Fit, Orientation};
use crate::lattice::{self, Lattice};
use crate::silhouette::Silhouette;
use crate::stock_type::{self, StockType};
use crate::subproblem::{Order, Shape, Subproblem};
use crate::tuning::*;
use crate::work;

pub struct Item {
    /// The placements of its parts in its own frame. Each placement's `item` is the index of a shape.
    pub members: Vec<Placement>,
    pub quantity: u32,
    pub tier: usize,
    pub area: f64,
    /// No more than the area that it covers, when grown by half the least gap.
    pub footprint: f64,
    /// The area within its outlines, holes included.
    pub size: f64,
    /// For each stock type, false if the item is sure not to fit.
    pub may_fit: Vec<bool>,
    /// Only for a single part that is repeated enough.
    pub lattices: Vec<Lattice>,
    /// Only for a single part, once they are needed.
    silhouettes: OnceLock<Vec<Silhouette>>,
    /// A point in the middle of it, in its own frame.
    middle: Point,
}

/// An order's items and stock types, under the indices that the engine uses. The first items are the single shapes.
pub struct Group<'a> {
    pub rules: &'a NestRules,
    pub shapes: &'a [Shape<'a>],
    pub stock_types: &'a [StockType],
    /// For each stock type, whether another makes it needless but as a last sheet.
    pub is_dominated: Vec<bool>,
    pub items: Vec<Item>,
    /// How many single parts there are in all.
    pub pieces: u32,
    pub geometries: Vec<ItemGeometry>,
    /// The items, largest first.
    pub by_size: Vec<usize>,
    pub engine: Engine,
    pub gap: f64,
    /// The width of the columns in which silhouettes are measured.
    pub column_width: f64,
}

impl<'a> Group<'a> {
    pub fn new(job: &'a Job<Nests>, order: &'a Order<'a>, blocks: Vec<Block>) -> Group<'a> {
        let gap = job.rules.part_spacing.in_mm();
        let least_gap = bounds::least_gap(&job.rules);
        let mut items: Vec<Item> = (0..order.shapes.len())
            .map(|shape| single(order, shape, least_gap))
            .collect();
        let mut geometries: Vec<ItemGeometry> = order
            .shapes
            .iter()
            .map(|shape| shape.outline.geometry())
            .collect();
        for block in blocks {
            for member in &block.members {
                items[member.item].quantity -= block.quantity;
            }
            items.push(joined(&items, block.members, block.quantity));
            geometries.push(block.geometry);
        }

        let mut by_size: Vec<usize> = (0..items.len()).collect();
        by_size.sort_by(|&a, &b| items[b].size.total_cmp(&items[a].size));
        let stock_geometries: Vec<StockGeometry> = order
            .stock_types
            .iter()
            .map(|stock_type| stock_type.geometry.clone())
            .collect();
        let engine = Engine::new(&geometries, &stock_geometries, gap);
        Group {
            rules: &job.rules,
            shapes: &order.shapes,
            stock_types: &order.stock_types,
            is_dominated: stock_type::dominated(job, &order.stock_types),
            column_width: column_width(order),
            items,
            pieces: order.pieces(),
            geometries,
            by_size,
            engine,
            gap,
        }
    }

    /// A subproblem's groups without blocks, and the work that finding their lattices took.
    pub fn plain(subproblem: &'a Subproblem<'a>, task: &Task<Nests>) -> (Vec<Group<'a>>, u64) {
        let seconds = LATTICE_SECONDS * task.share.fraction();
        let mut budget = Budget::new(seconds, task.job_search.listener);
        let mut groups: Vec<Group> = subproblem
            .orders
            .iter()
            .map(|order| Group::new(subproblem.job, order, Vec::new()))
            .collect();
        for group in &mut groups {
            group.find_lattices(&mut budget);
        }

        // The engine makes a template for each pin when it first meets it.
        let stock_types = groups.iter().flat_map(|group| group.stock_types);
        for pin in stock_types.flat_map(|it| &it.geometry.blank.pins) {
            budget.count(work::TEMPLATE, 1);
            budget.count(work::TEMPLATE_VERTEX, pin.outline.vertices.len());
        }
        (groups, budget.spent())
    }

    /// Finds lattices for the repeated shapes that cover most, while the budget lasts.
    fn find_lattices(&mut self, budget: &mut Budget) {
        let cover = |item: &Item| item.size * f64::from(item.quantity);
        let order_area = self.items.iter().map(cover).sum::<f64>();
        // A roll counts as a square of its width.
        let sheet_area = |stock_type: &StockType| {
            if stock_type.is_roll() {
                stock_type.inner.height() * stock_type.inner.height()
            } else {
                stock_type.area
            }
        };
        let largest_sheet = self.stock_types.iter().map(sheet_area).fold(0.0, f64::max);

        let least_cover = LEAST_LATTICE_COVER * largest_sheet.min(order_area);
        let is_repeated = |item: &Item| {
            let least_quantity = if cover(item) >= least_cover {
                LEAST_REPEATS
            } else {
                MANY_REPEATS
            };
            item.quantity >= least_quantity
        };

        let mut repeated: Vec<usize> = (0..self.shapes.len())
            .filter(|&item| is_repeated(&self.items[item]))
            .collect();
        repeated.sort_by(|&a, &b| cover(&self.items[b]).total_cmp(&cover(&self.items[a])));
        for item in repeated.into_iter().take(MOST_LATTICE_SHAPES) {
            self.items[item].lattices =
                lattice::densest(&self.shapes[item].outline, self.gap, budget);
        }
    }

    pub fn quantities(&self) -> Vec<u32> {
        self.items.iter().map(|item| item.quantity).collect()
    }

    /// The stock types that may hold any item whose count is above zero.
    pub fn stock_for_items(&self, counts: &[u32]) -> impl Iterator<Item = usize> {
        (0..self.stock_types.len()).filter(|&stock| self.may_hold_any(stock, counts))
    }

    pub fn may_hold_any(&self, stock: usize, counts: &[u32]) -> bool {
        counts
            .iter()
            .zip(&self.items)
            .any(|(&count, item)| count > 0 && item.may_fit[stock])
    }

    pub fn silhouettes(&self, shape: usize) -> &[Silhouette] {
        let measure = || Silhouette::all(&self.shapes[shape].outline, self.gap, self.column_width);
        self.items[shape].silhouettes.get_or_init(measure)
    }

    pub fn middle(&self, placement: &Placement) -> Point {
        placement.motion() * self.items[placement.item].middle
    }

    /// The area of the parts on a sheet.
    pub fn part_area(&self, pattern: &Pattern) -> f64 {
        self.total(&pattern.placements, |item| item.area)
    }

    /// The share of a sheet, or of a roll's used length, that its parts cover.
    pub fn cover(&self, pattern: &Pattern) -> f64 {
        self.part_area(pattern) / self.stock_area(pattern)
    }

    pub fn stock_type(&self, pattern: &Pattern) -> &StockType {
        &self.stock_types[pattern.stock]
    }

    /// Sums a figure of the items that these placements place.
    pub fn total(&self, placements: &[Placement], of: impl Fn(&Item) -> f64) -> f64 {
        placements
            .iter()
            .map(|placement| of(&self.items[placement.item]))
            .sum()
    }

    /// The box that a placed item takes on its sheet.
    pub fn bounds(&self, placement: &Placement) -> Rect {
        let is_alike = |orientation: &&Orientation| {
            (orientation.degrees, orientation.mirrored) == (placement.degrees, placement.mirrored)
        };
        let known = self
            .shapes
            .get(placement.item)
            .and_then(|shape| shape.outline.orientations.iter().find(is_alike));
        let moved = |region: &Region| region.outline.transformed(placement.motion()).bounds();
        let measured = || {
            bounds_of(self.geometries[placement.item].regions.iter().map(moved)).unwrap_or_default()
        };
        known.map_or_else(measured, |orientation| {
            orientation.bounds + placement.at.to_vec2()
        })
    }

    /// The greatest x of a sheet's parts.
    pub fn reach(&self, pattern: &Pattern) -> f64 {
        pattern
            .placements
            .iter()
            .map(|placement| self.bounds(placement).x1)
            .fold(self.stock_type(pattern).inner.x0, f64::max)
    }

    /// The x from which a sheet is free for more parts.
    pub fn free_from(&self, pattern: &Pattern) -> f64 {
        let gap = if pattern.placements.is_empty() {
            0.0
        } else {
            self.gap
        };
        self.reach(pattern) + gap
    }

    /// The length from the start of a sheet to the edge spacing beyond its last part.
    pub fn used_length(&self, pattern: &Pattern) -> f64 {
        let stock_type = self.stock_type(pattern);
        self.reach(pattern) - stock_type.inner.x0 + 2.0 * stock_type.geometry.edge_gap
    }

    /// The area of a whole sheet, or of the used length of a roll.
    pub fn stock_area(&self, pattern: &Pattern) -> f64 {
        let stock_type = self.stock_type(pattern);
        let width = stock_type.inner.height() + 2.0 * stock_type.geometry.edge_gap;
        if stock_type.is_roll() {
            self.used_length(pattern) * width
        } else {
            stock_type.area
        }
    }

    /// The placements of the parts in a placed item. Blocks are never mirrored.
    pub fn parts(&self, placement: &Placement) -> impl Iterator<Item = Placement> {
        self.items[placement.item]
            .members
            .iter()
            .map(|member| Placement {
                item: member.item,
                at: placement.motion() * member.at,
                degrees: (placement.degrees + member.degrees).rem_euclid(360.0),
                mirrored: placement.mirrored != member.mirrored,
            })
    }

    /// Turns the blocks among these counts into single parts. False if there were none.
    pub fn break_blocks(&self, counts: &mut [u32]) -> bool {
        let had_blocks = counts[self.shapes.len()..].iter().any(|&count| count > 0);
        for block in self.shapes.len()..self.items.len() {
            let count = std::mem::take(&mut counts[block]);
            for member in &self.items[block].members {
                counts[member.item] += count;
            }
        }
        had_blocks
    }
}

/// Narrow enough for a piece of the usual size, but not so narrow that the largest has too many columns.
fn column_width(order: &Order) -> f64 {
    let mut total = 0.0;
    let mut longest = 0.0_f64;
    for shape in &order.shapes {
        let region = &shape.outline.part.region;
        total += region.outline.signed_area().sqrt() * f64::from(shape.quantity);
        longest = longest.max(region.bounds().size().max_side());
    }

    let usual = total / f64::from(order.pieces());
    (usual / USUAL_COLUMNS_PER_PART).max(longest / MOST_COLUMNS_PER_PART)
}

/// The item that is one copy of the shape at `index`.
fn single(order: &Order, index: usize, least_gap: f64) -> Item {
    let Shape {
        outline,
        quantity,
        tier,
        ..
    } = &order.shapes[index];
    Item {
        members: vec![Placement {
            item: index,
            at: Point::ZERO,
            degrees: 0.0,
            mirrored: false,
        }],
        quantity: *quantity,
        tier: *tier,
        area: outline.part.region.area(),
        footprint: bounds::footprint(outline.region(), least_gap),
        size: outline.part.region.outline.signed_area(),
        may_fit: order
            .stock_types
            .iter()
            .map(|stock_type| !matches!(outline.in_box(stock_type), Fit::Never))
            .collect(),
        lattices: Vec::new(),
        silhouettes: OnceLock::new(),
        middle: outline.part.region.bounds().center(),
    }
}

/// The item that is a block of these single items.
fn joined(singles: &[Item], members: Vec<Placement>, quantity: u32) -> Item {
    let parts = || members.iter().map(|member| &singles[member.item]);
    let first = &singles[members[0].item];
    Item {
        quantity,
        tier: first.tier,
        area: parts().map(|part| part.area).sum(),
        footprint: parts().map(|part| part.footprint).sum(),
        size: parts().map(|part| part.size).sum(),
        may_fit: first.may_fit.clone(),
        lattices: Vec::new(),
        silhouettes: OnceLock::new(),
        middle: members[0].motion() * first.middle,
        members,
    }
}
