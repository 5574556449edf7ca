//! Lower bounds: the least stock, price and length that any plan needs.

use std::f64::consts::PI;

use kerfline_geometry::{Region, offset_regions};
use kerfline_model::nest::NestRules;
use num_integer::Integer;

use crate::engine::{LowerBound, Pattern};
use crate::fit::{Orientation, Outline};
use crate::group::Group;
use crate::plan::{count_of_stock, item_counts};
use crate::stock_type::StockType;
use crate::tuning::{RECTANGLE_SLACK, SLACK};

/// Areas are trusted to this share.
const ROUNDING: f64 = 1e-7;
/// A shape with more vertices isn't offset for its footprint.
const MOST_OFFSET_VERTICES: usize = 200;

pub fn least_gap(rules: &NestRules) -> f64 {
    rules.common_kerf.unwrap_or(rules.part_spacing).in_mm()
}

/// No more than a region's area once it is grown by half the gap. The Brunn–Minkowski inequality gives that cheaply.
pub fn footprint(region: Region, gap: f64) -> f64 {
    let side = region.area().sqrt() + PI.sqrt() * gap / 2.0;
    let is_simple = region
        .contours()
        .map(|contour| contour.vertices.len())
        .sum::<usize>()
        <= MOST_OFFSET_VERTICES;
    let grown = (gap > 0.0 && is_simple)
        .then(|| offset_regions(&[region], gap / 2.0).ok())
        .flatten();
    grown
        .map_or(0.0, |grown| grown.iter().map(Region::area).sum())
        .max(side * side)
        * (1.0 - ROUNDING)
}

/// Pieces to place, and stock to place them on.
pub struct Demand<'a> {
    group: &'a Group<'a>,
    /// The pieces of each shape.
    counts: Vec<u32>,
    /// Each stock type that may hold something, with its count.
    supply: Vec<(usize, u32)>,
    gap: f64,
}

impl<'a> Demand<'a> {
    /// `counts` are of items, and `offered` gives stock types with their counts.
    fn new(
        group: &'a Group<'a>,
        mut counts: Vec<u32>,
        offered: impl Iterator<Item = (usize, u32)>,
    ) -> Demand<'a> {
        group.break_blocks(&mut counts);
        counts.truncate(group.shapes.len());
        let supply = offered
            .filter(|&(stock, count)| count > 0 && group.may_hold_any(stock, &counts))
            .collect();
        Demand {
            group,
            counts,
            supply,
            gap: least_gap(group.rules),
        }
    }

    /// The demand of a whole group, on these counts of the job's stock rows.
    pub fn of_group(group: &'a Group<'a>, available: &[u32]) -> Demand<'a> {
        let counts = group
            .stock_types
            .iter()
            .map(|stock_type| available[stock_type.row]);
        Demand::new(group, group.quantities(), counts.enumerate())
    }

    /// These counts of items, on the count that `available` gives for each stock type.
    pub fn of_items(
        group: &'a Group<'a>,
        counts: Vec<u32>,
        available: impl Fn(usize) -> u32,
    ) -> Self {
        let offered = (0..group.stock_types.len()).map(available).enumerate();
        Demand::new(group, counts, offered)
    }

    /// These counts of items, on just these sheets. Sheets of one stock type are listed together.
    pub fn on_sheets(group: &'a Group<'a>, counts: &[u32], sheets: &[usize]) -> Self {
        let offered = sheets
            .chunk_by(|a, b| a == b)
            .map(|same| (same[0], same.len() as u32));
        Demand::new(group, counts.to_vec(), offered)
    }

    fn supply(&self) -> impl Iterator<Item = (&'a StockType, u32)> {
        let stock_types = self.group.stock_types;
        self.supply
            .iter()
            .map(move |&(stock, count)| (&stock_types[stock], count))
    }

    /// The pieces that fit nothing on the rack, and the new stock. None where the rack holds no piece.
    fn beyond_rack(&self) -> Option<Demand<'a>> {
        let (rack, new): (Vec<_>, Vec<_>) = self
            .supply
            .iter()
            .copied()
            .partition(|&(stock, _)| self.group.stock_types[stock].use_first);
        if rack.is_empty() {
            return None;
        }

        let mut counts = vec![0; self.group.items.len()];
        for (shape, count) in self.shapes() {
            if !self.may_fit_any(shape, &rack) {
                counts[shape] = count;
            }
        }
        Some(Demand::new(self.group, counts, new.into_iter()))
    }

    fn may_fit_any(&self, shape: usize, supply: &[(usize, u32)]) -> bool {
        supply
            .iter()
            .any(|&(stock, _)| self.group.items[shape].may_fit[stock])
    }

    fn shapes(&self) -> impl Iterator<Item = (usize, u32)> {
        self.counts
            .iter()
            .copied()
            .enumerate()
            .filter(|(_, count)| *count > 0)
    }

    fn area(&self) -> f64 {
        self.shapes()
            .map(|(shape, count)| self.group.items[shape].footprint * f64::from(count))
            .sum()
    }

    /// The least total of `price` over fractions of sheets that cover the area, or infinity.
    fn fractional(&self, price: impl Fn(&StockType) -> f64) -> f64 {
        let offer = |(stock_type, count): (&StockType, u32)| {
            let capacity = stock_type.capacity(self.gap);
            (price(stock_type) / capacity, capacity * f64::from(count))
        };
        let mut offers: Vec<(f64, f64)> = self.supply().map(offer).collect();
        offers.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut paid = 0.0;
        let mut uncovered = self.area();
        for (rate, capacity) in offers {
            let bought = capacity.min(uncovered);
            paid += rate * bought;
            uncovered -= bought;
        }
        if uncovered > 0.0 { f64::INFINITY } else { paid }
    }

    /// The fewest sheets: by area, or by the count of pieces of which no two can share a sheet.
    pub fn least_count(&self) -> u32 {
        let half = self
            .supply()
            .map(|(stock_type, _)| stock_type.capacity(self.gap))
            .fold(0.0, f64::max)
            / 2.0;

        let everywhere = |shape: usize, test: fn(&Outline, &StockType, f64) -> bool| {
            self.supply().all(|(stock_type, _)| {
                test(&self.group.shapes[shape].outline, stock_type, self.gap)
            })
        };

        let count = |is_alone: &dyn Fn(usize) -> bool| -> u32 {
            self.shapes()
                .filter(|&(shape, _)| is_alone(shape))
                .map(|(_, count)| count)
                .sum()
        };
        let by_area = count(&|shape| self.group.items[shape].footprint > half);
        let by_shape =
            [is_lone_rectangle, is_lone_disc].map(|test| count(&|shape| everywhere(shape, test)));
        by_shape
            .into_iter()
            .fold(by_area, u32::max)
            .max(self.fractional(|_| 1.0).ceil() as u32)
    }

    /// Whether no plan places it all.
    pub fn is_short(&self) -> bool {
        let fits_nowhere = |(shape, _): (usize, u32)| !self.may_fit_any(shape, &self.supply);

        let sheets: u64 = self.supply.iter().map(|(_, count)| u64::from(*count)).sum();
        self.shapes().any(fits_nowhere)
            || self.fractional(|_| 1.0).is_infinite()
            || u64::from(self.least_count()) > sheets
    }

    /// The least total of the new sheets' prices, for a demand that can be met.
    pub fn least_price(&self) -> i128 {
        let new = || {
            self.supply()
                .filter(|(stock_type, _)| !stock_type.use_first)
        };
        let prices = || new().map(|(stock_type, _)| stock_type.price);
        let step = prices().fold(0, |step, price| price.gcd(&step)).max(1);
        let steps = self.fractional(|stock_type| stock_type.charge() as f64) / step as f64;
        let by_area = i128::from(steps.ceil() as i64) * i128::from(step);

        let on_rack: i128 = self
            .supply()
            .filter(|(stock_type, _)| stock_type.use_first)
            .map(|(_, count)| i128::from(count))
            .sum();
        let new_sheets = i128::from(self.least_count()) - on_rack;
        let by_count = new_sheets * i128::from(prices().min().unwrap_or(0));

        let by_fit = self.beyond_rack().map_or(0, |rest| rest.least_price());
        by_area.max(by_count).max(by_fit)
    }

    /// The least length of roll, with its edge spacing.
    pub fn least_roll_length(&self) -> f64 {
        let (rolls, offcuts): (Vec<_>, Vec<_>) = self
            .supply()
            .partition(|(stock_type, _)| stock_type.is_roll());
        let Some((widest, _)) = rolls.first() else {
            return 0.0;
        };

        let held = offcuts
            .iter()
            .map(|(stock_type, count): &(&StockType, u32)| {
                stock_type.capacity(self.gap) * f64::from(*count)
            })
            .sum();
        let length = self.least_length(widest, offcuts.len(), held);
        let by_fit = self
            .beyond_rack()
            .map_or(0.0, |rest| rest.least_roll_length());
        if length > 0.0 {
            by_fit.max(length + 2.0 * widest.geometry.edge_gap)
        } else {
            by_fit
        }
    }

    /// The least length that parts take on one sheet or roll, when `others` more can hold `held` of the area.
    fn least_length(&self, stock_type: &StockType, others: usize, held: f64) -> f64 {
        let by_area = (self.area() - held) / (stock_type.inner.height() + self.gap) - self.gap;
        let by_part = if others == 0 {
            self.least_widths(stock_type).fold(0.0, f64::max)
        } else {
            0.0
        };
        by_area.max(by_part)
    }

    /// For each shape, the least length along x that one piece takes.
    fn least_widths(&self, stock_type: &StockType) -> impl Iterator<Item = f64> {
        self.shapes().map(|(shape, _)| {
            let outline = &self.group.shapes[shape].outline;
            let is_listed = outline.lists_every_orientation()
                || outline.part.region.outline.as_circle().is_some();
            let orientation = outline
                .shortest_orientation(stock_type)
                .filter(|_| is_listed);
            orientation.map_or(
                self.group.items[shape].size / stock_type.inner.height(),
                |orientation| orientation.bounds.width(),
            )
        })
    }
}

/// The fewest of these sheets that could hold their parts, and the least used length on the last of those.
pub fn least_of(group: &Group, patterns: &[Pattern]) -> LowerBound {
    let demand = Demand::of_items(group, item_counts(group, patterns), |stock| {
        count_of_stock(patterns, stock)
    });
    let count = (demand.least_count() as usize).clamp(1, patterns.len().max(1));
    let Some((last, earlier)) = patterns.get(..count).and_then(<[Pattern]>::split_last) else {
        return LowerBound {
            sheets: 0,
            used_length: 0.0,
        };
    };

    let stock_type = group.stock_type(last);
    let held = earlier
        .iter()
        .map(|pattern| group.stock_type(pattern).capacity(demand.gap))
        .sum();
    let narrowest = demand.least_widths(stock_type).fold(f64::MAX, f64::min);
    let length = demand
        .least_length(stock_type, earlier.len(), held)
        .max(narrowest);
    LowerBound {
        sheets: count,
        used_length: 2.0 * stock_type.geometry.edge_gap + length,
    }
}

/// Whether a part fills its box, and must cover so much of the sheet's middle that no two such parts could share it.
fn is_lone_rectangle(outline: &Outline, stock_type: &StockType, gap: f64) -> bool {
    let area = outline.region().area();
    let is_lone = |orientation: &Orientation| {
        let spare = stock_type.inner.size().to_vec2() - orientation.bounds.size().to_vec2() * 2.0;
        let [x, y] = [spare.x, spare.y].map(|spare| (spare + 4.0 * SLACK).max(0.0));
        orientation.bounds.area() <= area * (1.0 + RECTANGLE_SLACK)
            && (x * x + y * y).sqrt() < gap.max(f64::MIN_POSITIVE)
    };
    outline.lists_every_orientation()
        && outline
            .orientations
            .iter()
            .filter(|orientation| stock_type.has_room_for(orientation.bounds))
            .all(is_lone)
}

/// Whether a part is a solid disc, of which two in opposite corners would be too near.
fn is_lone_disc(outline: &Outline, stock_type: &StockType, gap: f64) -> bool {
    let is_solid = !outline.part.fill_holes || outline.part.region.holes.is_empty();
    outline
        .part
        .region
        .outline
        .as_circle()
        .filter(|_| is_solid)
        .is_some_and(|(_, radius)| {
            let [x, y] = [stock_type.inner.width(), stock_type.inner.height()]
                .map(|side| (side - 2.0 * radius).max(0.0));
            (x * x + y * y).sqrt() < 2.0 * radius + gap - 4.0 * SLACK
        })
}
