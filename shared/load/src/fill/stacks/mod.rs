//! What rests on what: tests a grid's support, and passes its weight and its count down the stacks beneath it.

mod audit;
mod round;

use std::collections::BinaryHeap;

use super::cuboid::{Cuboid, Grid, X, Y, Z};
use super::instance::Instance;
use super::tally::Tally;
use super::tuning::SHARE_SLACK;

/// The units of a grid that stand on one another.
#[derive(Clone, Copy)]
struct Column {
    /// The weight that it can still take on top.
    spare_weight: f64,
    /// The longest chain of units from the floor to its top, and how many more may go on it.
    height: i64,
    spare_height: i64,
    /// Where its part of `Stacks::contacts` starts and ends.
    contacts: (usize, usize),
}

#[derive(Clone, Copy)]
struct StackedGrid {
    grid: Grid,
    top: i64,
    first_column: usize,
}

/// Columns are kept only where some unit limits what is on top. Each comes after those that it rests on.
#[derive(Clone, Default)]
pub struct Stacks {
    grids: Vec<StackedGrid>,
    columns: Vec<Column>,
    /// A column beneath, and its share of the weight.
    contacts: Vec<(usize, f64)>,
}

/// Lists that are reused, and the spare weights from which a trial is undone.
#[derive(Default)]
pub struct StackBuffers {
    supports: Vec<StackedGrid>,
    patches: Vec<Cuboid>,
    /// Weights on their way down, as bits, by the column that gets them.
    falling: BinaryHeap<(usize, u64)>,
    spare_before: Vec<(usize, f64)>,
    pub tally: Tally,
}

impl Stacks {
    pub fn copy_from(&mut self, other: &Stacks) {
        self.grids.clone_from(&other.grids);
        self.columns.clone_from(&other.columns);
        self.contacts.clone_from(&other.contacts);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.grids[..])
            + size_of_val(&self.columns[..])
            + size_of_val(&self.contacts[..])
    }

    /// Adds the grids for as long as they keep every rule, and says whether all did.
    pub fn add(
        &mut self,
        instance: &Instance,
        mut grids: impl Iterator<Item = Grid>,
        buffers: &mut StackBuffers,
    ) -> bool {
        buffers.spare_before.clear();
        buffers.falling.clear();
        grids.all(|grid| self.add_grid(instance, grid, buffers)) && self.pass_weights_down(buffers)
    }

    /// Says whether the grids would keep every rule, and leaves the stacks as they were.
    pub fn would_support(
        &mut self,
        instance: &Instance,
        grids: impl Iterator<Item = Grid>,
        buffers: &mut StackBuffers,
    ) -> bool {
        let grid_count = self.grids.len();
        let column_count = self.columns.len();
        let contact_count = self.contacts.len();
        let bears = self.add(instance, grids, buffers);
        for &(column, spare) in &buffers.spare_before {
            self.columns[column].spare_weight = spare;
        }
        self.grids.truncate(grid_count);
        self.columns.truncate(column_count);
        self.contacts.truncate(contact_count);
        bears
    }

    fn add_grid(&mut self, instance: &Instance, grid: Grid, buffers: &mut StackBuffers) -> bool {
        let whole = grid.cuboid();
        let first_column = self.columns.len();
        buffers.supports.clear();
        buffers.tally.columns += 1;
        if grid.low[Z] > 0 {
            let level = self.grids.iter().filter(|below| below.top == grid.low[Z]);
            buffers
                .supports
                .extend(level.filter(|below| below.grid.cuboid().shared_footprint(&whole) > 0.0));
            buffers.tally.words += self.grids.len();
        }

        if buffers
            .supports
            .iter()
            .any(|below| !instance.items[below.grid.item].carries)
        {
            return false;
        }

        let item = &instance.items[grid.item];
        let supporters = || {
            buffers
                .supports
                .iter()
                .map(|below| &instance.items[below.grid.item])
        };
        let may_crush = supporters().any(|below| item.would_crush(below));
        let has_round_contact = supporters().any(|below| below.is_round || item.is_round);
        if has_round_contact && !round::stands(instance, &grid, &buffers.supports, may_crush) {
            return false;
        }

        // From the last column, as that is the likeliest to jut out.
        let columns = (0..grid.counts[X])
            .rev()
            .flat_map(|x| (0..grid.counts[Y]).rev().map(move |y| [x, y]));
        let stands = !instance.has_stack_limits
            && !may_crush
            && is_fully_supported(instance, &whole, &buffers.supports)
            || columns
                .into_iter()
                .all(|place| self.add_column(instance, &grid, place, buffers));
        self.grids.push(StackedGrid {
            grid,
            top: whole.high[Z],
            first_column,
        });
        stands
    }

    fn add_column(
        &mut self,
        instance: &Instance,
        grid: &Grid,
        place: [i64; 2],
        buffers: &mut StackBuffers,
    ) -> bool {
        let base = real_base(instance, grid, place);
        let first_contact = self.contacts.len();
        // The most area that one unit below has under this one, for each unit of weight that it may take.
        let mut strain: f64 = 0.0;
        buffers.patches.clear();
        if grid.low[Z] == 0 {
            buffers.patches.extend(patch(&base, &instance.deck));
        }

        for StackedGrid {
            grid: below,
            first_column,
            ..
        } in &buffers.supports
        {
            if below.cuboid().shared_footprint(&base) == 0.0 {
                continue;
            }

            let most_from_one = instance.items[below.item].most_from_one;
            let across = below.rows_under(&base, Y);
            for (x, y) in below
                .rows_under(&base, X)
                .flat_map(|x| across.clone().map(move |y| (x, y)))
            {
                let Some(patch) = patch(&base, &real_base(instance, below, [x, y])) else {
                    continue;
                };
                buffers.patches.push(patch);
                strain = strain.max(footprint(&patch) / most_from_one);
                if instance.has_stack_limits {
                    let from_last = (below.counts[X] - x) * below.counts[Y] - 1 - y;
                    self.contacts
                        .push((first_column + from_last as usize, footprint(&patch)));
                }
            }
        }

        buffers.tally.columns += 1 + buffers.patches.len();
        buffers.tally.cuboids += buffers.supports.len();
        let supported_area: f64 = buffers.patches.iter().map(footprint).sum();
        let share = supported_area / footprint(&base);

        // A line through the centre halves the base, so more than half of it can't lie to one side.
        let stands = share >= instance.support - SHARE_SLACK
            && (share > 0.5 + SHARE_SLACK || surround_centre(&base, &buffers.patches));
        let crushes =
            instance.items[grid.item].weight * strain > supported_area * (1.0 + SHARE_SLACK);
        for contact in &mut self.contacts[first_contact..] {
            contact.1 /= supported_area;
        }
        stands
            && !crushes
            && (!instance.has_stack_limits
                || self.add_to_stack(instance, grid, first_contact, buffers))
    }

    /// Adds a column whose contacts are listed, starts its weight on the way down, and tests the limits on height.
    fn add_to_stack(
        &mut self,
        instance: &Instance,
        grid: &Grid,
        first_contact: usize,
        buffers: &mut StackBuffers,
    ) -> bool {
        let item = &instance.items[grid.item];
        let tiers = grid.counts[Z];
        let contacts = &self.contacts[first_contact..];
        let below = || contacts.iter().map(|(column, _)| &self.columns[*column]);
        let height = below().map(|column| column.height).max().unwrap_or(0) + tiers;
        let spare_height = below()
            .map(|column| column.spare_height - tiers)
            .fold(item.most_in_stack - height, i64::min);
        let weight = item.weight * tiers as f64;
        buffers.falling.extend(
            contacts
                .iter()
                .map(|&(column, share)| (column, (weight * share).to_bits())),
        );

        let spare_weight = item.most_above * (1.0 + SHARE_SLACK) - item.weight * (tiers - 1) as f64;
        let contacts = (first_contact, self.contacts.len());
        self.columns.push(Column {
            spare_weight,
            height,
            spare_height,
            contacts,
        });
        spare_height >= 0 && spare_weight >= 0.0
    }

    /// Takes the highest column first, so that each has all its new weight before it passes that on.
    fn pass_weights_down(&mut self, buffers: &mut StackBuffers) -> bool {
        let mut weight = 0.0;
        while let Some((index, bits)) = buffers.falling.pop() {
            buffers.tally.columns += 1;
            weight += f64::from_bits(bits);
            if buffers.falling.peek().is_some_and(|next| next.0 == index) {
                continue;
            }

            let column = &mut self.columns[index];
            if weight > column.spare_weight {
                return false;
            }

            buffers.spare_before.push((index, column.spare_weight));
            column.spare_weight -= weight;
            let contacts = &self.contacts[column.contacts.0..column.contacts.1];
            buffers.falling.extend(
                contacts
                    .iter()
                    .map(|&(below, share)| (below, (weight * share).to_bits())),
            );
            weight = 0.0;
        }

        true
    }
}

fn is_fully_supported(instance: &Instance, whole: &Cuboid, supports: &[StackedGrid]) -> bool {
    if whole.low[Z] == 0 {
        let real = whole
            .ending(X, whole.high[X] - instance.clearance)
            .ending(Y, whole.high[Y] - instance.clearance);
        return instance.deck.contains(&real);
    }

    let area =
        |cuboid: &Cuboid| i128::from(cuboid.shared(whole, X)) * i128::from(cuboid.shared(whole, Y));
    instance.clearance == 0
        && supports
            .iter()
            .map(|below| area(&below.grid.cuboid()))
            .sum::<i128>()
            == area(whole)
}

/// The base of one column, without the clearance.
fn real_base(instance: &Instance, grid: &Grid, [x, y]: [i64; 2]) -> Cuboid {
    let low = [
        grid.low[X] + x * grid.unit[X],
        grid.low[Y] + y * grid.unit[Y],
        0,
    ];
    Cuboid::at(
        low,
        [
            grid.unit[X] - instance.clearance,
            grid.unit[Y] - instance.clearance,
            0,
        ],
    )
}

fn footprint(cuboid: &Cuboid) -> f64 {
    cuboid.shared_footprint(cuboid)
}

/// Where two footprints overlap, if they do.
fn patch(base: &Cuboid, below: &Cuboid) -> Option<Cuboid> {
    let low = [
        base.low[X].max(below.low[X]),
        base.low[Y].max(below.low[Y]),
        0,
    ];
    let size = [base.shared(below, X), base.shared(below, Y), 0];
    (size[X] > 0 && size[Y] > 0).then(|| Cuboid::at(low, size))
}

/// A patch in each quarter around the centre is enough to put it within their convex hull.
fn surround_centre(base: &Cuboid, patches: &[Cuboid]) -> bool {
    let reaches = |patch: &Cuboid, axis: usize, is_far: bool| {
        let twice_centre = base.low[axis] + base.high[axis];
        if is_far {
            2 * patch.high[axis] > twice_centre
        } else {
            2 * patch.low[axis] < twice_centre
        }
    };

    let quarters = [[false, false], [false, true], [true, false], [true, true]];
    quarters.iter().all(|far| {
        patches
            .iter()
            .any(|patch| reaches(patch, X, far[X]) && reaches(patch, Y, far[Y]))
    })
}
