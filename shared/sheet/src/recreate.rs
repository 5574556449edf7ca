//! One move on a mixed list: take some strips out, then put back the most constrained piece first, where it spoils
//! least.

mod ruin;
mod squeeze;

use kerfline_search::{FEW_STOCK_TYPES, Random};

use crate::forest::{FirstCut, Forest, Room};
use crate::plan::Plan;
use crate::shapes::{Shape, area, turn};
use crate::stock_limit::StockLimit;
use crate::subproblem::{Item, Subproblem};
use crate::tuning::*;
use crate::worth::Worth;

/// An item with pieces left.
#[derive(Clone)]
struct LooseItem {
    item: usize,
    shape: Shape,
    material: u32,
    /// The rooms that take it, counted once for each turn.
    options: u32,
    /// Settles ties between equal counts of options: less goes first.
    rank: u32,
}

impl LooseItem {
    #[inline]
    fn options_in(&self, room: &Room) -> u32 {
        let turns =
            u32::from(room.takes(&self.shape, false)) + u32::from(room.takes(&self.shape, true));
        if room.material == self.material {
            turns
        } else {
            0
        }
    }
}

#[derive(Clone)]
pub struct Mover<'a> {
    pub forest: Forest<'a>,
    pub stock_limit: StockLimit,
    /// For each stock type, the sheets that must stay unused.
    pub kept_back: Vec<u32>,
    /// The items in play.
    pub items: Vec<usize>,
    /// For each item, what it costs to leave a piece out.
    pub penalties: Vec<f64>,
    loose: Vec<LooseItem>,
    /// The rooms that take some loose item.
    rooms: Vec<Room>,
    /// The rooms as large as they could be made. They are listed once in a move, when a piece first needs them.
    stretched: Vec<Room>,
    has_listed_stretched: bool,
    has_rack: bool,
    /// Scratch space for some of an item's holders.
    drawn_holders: Vec<usize>,
}

impl<'a> Mover<'a> {
    /// The items in play are those that the plan places or leaves out.
    pub fn new(subproblem: &'a Subproblem, plan: &Plan, worth: Worth) -> Mover<'a> {
        let mut is_in_play: Vec<bool> = plan.items_left.iter().map(|&left| left > 0).collect();
        for placement in plan
            .batches
            .iter()
            .flat_map(|batch| &batch.pattern.placements)
        {
            is_in_play[placement.item] = true;
        }

        let items = (0..subproblem.items.len())
            .filter(|&item| is_in_play[item])
            .collect();
        let mut forest = Forest::new(subproblem, worth);
        forest.load_plan(plan);
        forest.tally.scores += subproblem.items.len();

        let penalties = areas(subproblem);
        let has_rack = subproblem.has_rack();
        Mover {
            forest,
            stock_limit: StockLimit::ANY,
            kept_back: vec![0; subproblem.stock.len()],
            items,
            penalties,
            loose: Vec::new(),
            rooms: Vec::new(),
            stretched: Vec::new(),
            has_listed_stretched: false,
            has_rack,
            drawn_holders: Vec::new(),
        }
    }

    pub fn reset_penalties(&mut self) {
        self.penalties = areas(self.forest.subproblem);
        self.forest.tally.item_scans += self.penalties.len();
    }

    /// The sum of the penalties of the pieces left out.
    pub fn penalties_out(&self) -> f64 {
        self.items
            .iter()
            .map(|&item| self.penalties[item] * f64::from(self.forest.items_left[item]))
            .sum()
    }

    /// Places what it can, and gives the penalties left out. Once an item has to stay out, `is_hopeless` hears of
    /// those penalties so far and the rooms' worth, and may end the move.
    pub fn recreate(
        &mut self,
        is_hopeless: impl Fn(f64, f64) -> bool,
        random: &mut Random,
    ) -> Option<f64> {
        let least_side = self.gather(random);
        let squeezes = random.chance(if self.forest.subproblem.has_large_pieces() {
            LARGE_PIECE_SQUEEZE_CHANCE
        } else {
            SQUEEZE_CHANCE
        });
        let mut penalties_out = 0.0;
        while let Some(next) = (0..self.loose.len())
            .min_by_key(|&index| (self.loose[index].options, self.loose[index].rank))
        {
            let item = self.loose[next].item;
            let options = self.loose[next].options;
            let tries_rack = self.has_rack && options > 0 && random.chance(RACK_CHANCE);
            let opened = if options == 0 || tries_rack {
                self.open_sheet(item, tries_rack, random)
            } else {
                None
            };
            if let Some(sheet) = opened {
                self.offer(sheet, least_side);
            }

            // A sheet that was just opened must get the piece, or it would stay empty.
            let first_room = if opened.is_some() {
                self.rooms.len() - 1
            } else {
                0
            };

            let is_placed = if self.loose[next].options > 0 {
                self.insert(next, first_room, least_side, random)
            } else {
                squeezes && self.squeeze_in(next, least_side, random)
            };
            debug_assert!(!self.forest.is_check_due() || self.options_match_rebuild());

            let left = self.forest.items_left[item];
            if !is_placed || left == 0 {
                penalties_out += self.penalties[item] * f64::from(left);
                self.loose.swap_remove(next);
            }
            if penalties_out > 0.0 && is_hopeless(penalties_out, self.forest.current.worth) {
                return None;
            }
        }

        Some(penalties_out)
    }

    /// Whether each loose item's running count of options is what the rooms give.
    fn options_match_rebuild(&self) -> bool {
        self.loose.iter().all(|loose| {
            let options: u32 = self.rooms.iter().map(|room| loose.options_in(room)).sum();
            loose.options == options
        })
    }

    /// Lists the loose items and the rooms that could take one. Gives the shortest side of any.
    fn gather(&mut self, random: &mut Random) -> i64 {
        let subproblem = self.forest.subproblem;
        self.loose.clear();
        let by_size = random.chance(LARGEST_FIRST_CHANCE);
        let mut least_side = i64::MAX;
        for &item in self
            .items
            .iter()
            .filter(|&&item| self.forest.items_left[item] > 0)
        {
            let given = &subproblem.items[item];
            let penalty = (1.0 + random.share()) * if by_size { self.penalties[item] } else { 1.0 };
            let rank = descending_key(penalty);
            self.loose.push(LooseItem {
                item,
                shape: given.shape,
                material: given.material,
                options: 0,
                rank,
            });
            least_side = least_side.min(given.shape.size[0]).min(given.shape.size[1]);
        }

        self.forest.tally.item_scans += self.items.len();
        self.has_listed_stretched = false;
        self.list_options(least_side);
        least_side
    }

    /// Lists the rooms that take some loose item, and counts each item's options.
    fn list_options(&mut self, least_side: i64) {
        self.forest.list_rooms(least_side, &mut self.rooms);
        self.forest.tally.node_scans += self.forest.nodes.len();
        self.forest.tally.fit_tests += self.rooms.len() * self.loose.len();

        let loose = &mut self.loose;
        loose.iter_mut().for_each(|loose| loose.options = 0);
        self.rooms.retain(|room| count_options(loose, room, 1));
    }

    /// Lists a node's room, if it takes any loose item.
    fn offer(&mut self, node: u32, least_side: i64) {
        let Some(room) = self.forest.useful_room(node, least_side) else {
            return;
        };
        self.forest.tally.fit_tests += self.loose.len();
        if count_options(&mut self.loose, &room, 1) {
            self.rooms.push(room);
        }
    }

    /// A random sheet that holds the item, leaning to those that use up the stock limit.
    fn open_sheet(&mut self, item: usize, only_rack: bool, random: &mut Random) -> Option<u32> {
        let subproblem = self.forest.subproblem;
        let current = &self.forest.current;
        let item = &subproblem.items[item];
        let holders = if item.holders.len() > FEW_STOCK_TYPES {
            draw_holders(subproblem, item, &mut self.drawn_holders, random);
            self.forest.tally.holders += self.drawn_holders.len();
            &self.drawn_holders
        } else {
            &item.holders
        };
        self.forest.tally.holders += holders.len();

        let usable = holders.iter().copied().filter(|&stock| {
            current.stock_left[stock] > self.kept_back[stock]
                && (subproblem.stock[stock].use_first || !only_rack)
                && self
                    .stock_limit
                    .allows_another(subproblem, current.totals, stock)
        });

        let choices = usable.clone().count();
        let draws = if choices > 1 {
            1 + random.below(SHEET_DRAWS)
        } else {
            1
        };
        let drawn = (0..draws).filter_map(|_| usable.clone().nth(random.below(choices)));
        let stock = drawn.min_by_key(|&stock| {
            let given = &subproblem.stock[stock];
            let rack_taken = if given.use_first { given.weight } else { 0 };
            (
                self.stock_limit.unspent_after(subproblem, current, stock),
                rack_taken,
            )
        })?;

        let others = subproblem.new_stock.len().min(FEW_STOCK_TYPES);
        self.forest.tally.insertions += 1;
        self.forest.tally.holders += draws * others;
        let axis = subproblem.first_axis(stock, &item.shape, random.below(2));
        Some(self.forest.open_sheet(stock, axis, item.material))
    }

    /// Places one piece where the rooms lose least worth, now and then overlooking an option.
    fn insert(
        &mut self,
        next: usize,
        first_room: usize,
        least_side: i64,
        random: &mut Random,
    ) -> bool {
        let LooseItem {
            item,
            shape,
            material,
            ..
        } = self.loose[next];
        let worth = |size| self.forest.worth.of(size);

        let mut best = None;
        let mut least_loss = f64::INFINITY;
        for (place, room) in self.rooms.iter().enumerate().skip(first_room) {
            if room.material != material {
                continue;
            }

            for turned in [false, true] {
                if !room.takes(&shape, turned) {
                    continue;
                }

                let size = turn(shape.size, turned);
                let whole = worth(room.size);
                let mut consider = |first_cut: FirstCut, axis: usize| {
                    let along = room.size[axis];
                    let across = room.size[1 - axis];
                    let rest = worth([along - size[axis], across])
                        + worth([size[axis], across - size[1 - axis]]);

                    // An overlooked option is still better than none.
                    let is_overlooked = whole - rest < least_loss && random.chance(BLINK_CHANCE);
                    let loss = if is_overlooked {
                        f64::MAX
                    } else {
                        whole - rest
                    };
                    if loss < least_loss {
                        best = Some((place, turned, first_cut));
                        least_loss = loss;
                    }
                };

                let axis = usize::from(room.axis);
                consider(FirstCut::Crosswise, axis);
                if room.may_split_lengthwise(&shape, turned) {
                    consider(FirstCut::Lengthwise, 1 - axis);
                }
            }
        }

        self.forest.tally.insertions += 1;
        self.forest.tally.fit_tests += self.rooms.len() + self.loose.len();
        self.forest.tally.options += self.loose[next].options as usize;
        let Some((place, turned, first_cut)) = best else {
            return false;
        };

        let room = self.rooms.swap_remove(place);
        count_options(&mut self.loose, &room, -1);
        for node in self.forest.place(room.node, item, turned, first_cut) {
            self.offer(node, least_side);
        }

        true
    }
}

/// A random few of an item's holders, with all the new stock among them unless that is a long list too.
fn draw_holders(subproblem: &Subproblem, item: &Item, drawn: &mut Vec<usize>, random: &mut Random) {
    drawn.clear();
    drawn.extend((0..HOLDER_DRAWS).map(|_| item.holders[random.below(item.holders.len())]));
    if subproblem.new_stock.len() <= FEW_STOCK_TYPES {
        let holds_it = |stock: &&usize| item.holders.binary_search(stock).is_ok();
        drawn.extend(subproblem.new_stock.iter().filter(holds_it));
    }
}

/// A key that sorts the greatest first. The bits of a positive float sort as it does, so their complement is reversed.
fn descending_key(value: f64) -> u32 {
    !(value as f32).to_bits()
}

fn areas(subproblem: &Subproblem) -> Vec<f64> {
    subproblem
        .items
        .iter()
        .map(|item| area(item.shape.size))
        .collect()
}

/// Adds a room to the items' counts, or with -1 takes it off. Says whether it takes any of them.
#[inline]
fn count_options(loose: &mut [LooseItem], room: &Room, sign: i32) -> bool {
    let mut total = 0;
    for loose in loose {
        let options = loose.options_in(room);
        loose.options = loose.options.wrapping_add_signed(sign * options as i32);
        total += options;
    }
    total > 0
}
