//! A share of a job as the search sees it: in whole numbers, and in an order that the request's rows don't affect.

use kerfline_model::sheet::SheetTarget;
use kerfline_search::patterns::Supply;

use crate::bundle::Bundle;
use crate::in_place::Obstacles;
use crate::shapes::{Saw, Shape, Size, area, rip_axis};
use crate::tuning::FEW_PIECES_ON_A_SHEET;

/// The count of stock that never runs out.
pub const UNLIMITED: u32 = u32::MAX / 2;

/// The bundles that have one shape and one material.
#[derive(Clone)]
pub struct Item {
    pub shape: Shape,
    pub count: u32,
    /// The index of its material among the subproblem's.
    pub material: u32,
    /// Its area, scaled down so that sums of areas are exact.
    pub weight: i64,
    /// The size of each part in it.
    pub members: Vec<Size>,
    /// The stock types that it fits, in order.
    pub holders: Vec<usize>,
    pub bundles: Vec<Bundle>,
}

#[derive(Clone)]
pub struct StockType {
    pub row: usize,
    /// Inside its trims, in steps.
    pub size: Size,
    /// An index into [`Shape::turns`].
    pub grain: usize,
    pub available: u32,
    pub use_first: bool,
    /// What one sheet adds to the objective: 1, its area or its cost, and nothing if it is on the rack.
    pub measure: i128,
    /// The same in `Subproblem::price_unit`, rounded down.
    pub price: i64,
    /// Its area before trimming, in square ticks.
    pub gross_area: i128,
    /// Its usable area, scaled.
    pub weight: i64,
}

impl StockType {
    /// Its count, unless it never runs out.
    pub fn limit(&self) -> Option<u32> {
        (self.available < UNLIMITED).then_some(self.available)
    }

    pub fn rip_axis(&self) -> usize {
        rip_axis(self.size, self.grain)
    }

    /// The share of one sheet that pieces of this weight fill.
    pub fn fullness(&self, weight: i64) -> f64 {
        weight as f64 / self.weight as f64
    }
}

pub struct Subproblem {
    pub items: Vec<Item>,
    pub stock: Vec<StockType>,
    /// The stock types that are not on the rack.
    pub new_stock: Vec<usize>,
    /// The mean area of a piece, in square steps.
    pub mean_area: f64,
    /// In square steps.
    pub largest_sheet_area: f64,
    pub saw: Saw,
    /// Whether a router cuts the sheets, so that cuts need not run from edge to edge.
    pub is_routed: bool,
    pub target: SheetTarget,
    /// Sizes are counted in steps of this many ticks: the greatest divisor that they share.
    pub step: i64,
    /// In ticks.
    pub kerf: i64,
    /// How much of the objective one unit of price stands for.
    pub price_unit: i128,
    /// Only the search in [`crate::in_place`] may plan a subproblem that has any.
    pub obstacles: Option<Obstacles>,
}

impl Subproblem {
    /// The same without obstacles, and with its sizes in another step, which divides them all.
    pub fn in_steps_of(&self, step: i64) -> Subproblem {
        let scaled = |size: Size| size.map(|side| side * self.step / step);
        let mut items = self.items.clone();
        for item in &mut items {
            item.shape.size = scaled(item.shape.size);
            item.members = item.members.iter().copied().map(scaled).collect();
        }
        let mut stock = self.stock.clone();
        for stock in &mut stock {
            stock.size = scaled(stock.size);
        }

        Subproblem {
            mean_area: Subproblem::mean_area_of(&items),
            largest_sheet_area: stock.iter().map(|it| area(it.size)).fold(0.0, f64::max),
            items,
            stock,
            new_stock: self.new_stock.clone(),
            step,
            obstacles: None,
            ..*self
        }
    }

    pub fn mean_area_of(items: &[Item]) -> f64 {
        let total = |each: fn(&Item) -> f64| {
            let all_pieces = |item: &Item| each(item) * f64::from(item.count);
            items.iter().map(all_pieces).sum::<f64>()
        };
        total(|item| area(item.shape.size)) / total(|_| 1.0)
    }

    /// The place among the job's pinned layouts of the one that a stock type stands for, if it stands for one.
    pub fn pinned_layout(&self, stock: usize) -> Option<usize> {
        self.obstacles.as_ref()?.faces[stock].pinned
    }

    /// The pieces to place. A matched run counts as one.
    pub fn pieces(&self) -> usize {
        self.items.iter().map(|item| item.count as usize).sum()
    }

    /// Whether a sheet holds only a few pieces. What matters then is which go together, more than how they lie.
    pub fn has_large_pieces(&self) -> bool {
        self.largest_sheet_area < FEW_PIECES_ON_A_SHEET * self.mean_area
    }

    /// Whether any of its stock is on the rack.
    pub fn has_rack(&self) -> bool {
        self.new_stock.len() < self.stock.len()
    }

    /// Whether a plan could take less area of new stock at the same objective.
    pub fn can_save_area(&self) -> bool {
        let areas = || {
            self.new_stock
                .iter()
                .map(|&stock| self.stock[stock].gross_area)
        };
        self.target != SheetTarget::Waste && areas().min() != areas().max()
    }

    /// The part rows that it places.
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        self.items
            .iter()
            .flat_map(|item| &item.bundles)
            .flat_map(|bundle| &bundle.rows)
            .map(|&(row, _)| row)
    }

    /// A side in ticks, without the kerf that it includes.
    pub fn ticks(&self, side: i64) -> i64 {
        side * self.step - self.kerf
    }

    /// The weight of so many pieces of each item.
    pub fn weight_of(&self, pieces: &[u32]) -> i64 {
        self.items
            .iter()
            .zip(pieces)
            .map(|(item, &count)| item.weight * i64::from(count))
            .sum()
    }

    /// The `wished` axis for a sheet's first strips, unless the saw rules it out for this shape.
    pub fn first_axis(&self, stock: usize, shape: &Shape, wished: usize) -> usize {
        if let Some(axis) = self.saw.first_axis {
            return axis;
        }

        let stock = &self.stock[stock];
        let saw = Saw {
            first_axis: Some(wished),
            ..self.saw
        };
        if shape.run.is_none() || shape.fits(stock.size, stock.grain, saw) {
            wished
        } else {
            1 - wished
        }
    }

    /// The stock as the pattern program sees it.
    pub fn supplies(&self) -> Vec<Supply> {
        self.stock
            .iter()
            .map(|stock| Supply {
                cost: stock.price,
                available: stock.limit(),
            })
            .collect()
    }
}
