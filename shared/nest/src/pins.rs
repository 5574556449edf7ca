//! Nests round pinned parts. The search sees a pinned sheet as free stock, with the pins in its way.

use std::collections::BTreeMap;

use kerfline_geometry::{Region, bounds_of};
use kerfline_model::Job;
use kerfline_model::nest::{Blank, Extent, NestLayout, NestPlacement, Nests, Pose, Remnants};
use kerfline_model::plan::{Layout, Outcome};
use kerfline_search::pins::{Bound, PinnedStock, solve_round};
use kerfline_search::{Budget, Search, WORK_PER_SECOND};

use crate::engine::{Engine, ItemGeometry, Pattern, StockGeometry};
use crate::fit::Outline;
use crate::grain::OrderGrain;
use crate::layouts::cut_off;
use crate::tuning::{MOST_LAYOUT_SPARES, MOST_SPARES, REMNANTS, SPARES};
use crate::{NestSolver, objective, work};

/// The best plan that keeps the job's pins, if it has any.
pub fn solve(job: &Job<Nests>, search: &Search) -> Outcome<NestLayout> {
    let mut outcome =
        solve_round::<Nests, PinnedSheet>(job, search, kerfline_search::solve::<NestSolver>);
    if !job.pinned.is_empty() {
        complete(job, &mut outcome.layouts, search);
    }
    outcome
}

struct PinnedSheet {
    stock: usize,
    pins: Vec<NestPlacement>,
    room: Blank,
}

impl PinnedStock<Nests> for PinnedSheet {
    const BOUND: Option<Bound<Nests>> = Some(objective::least_for_all);

    fn new(job: &Job<Nests>, pinned: &Layout<NestLayout>) -> PinnedSheet {
        PinnedSheet {
            stock: pinned.stock,
            pins: pinned.detail.placements.clone(),
            room: room_round(job, pinned),
        }
    }

    fn rooms(&self) -> Vec<Blank> {
        vec![self.room.clone()]
    }

    fn filled(&self, job: &Job<Nests>, in_rooms: &[Option<&NestLayout>]) -> NestLayout {
        let added = in_rooms.iter().flatten().flat_map(|it| &it.placements);
        job.bare_nest(self.stock, self.pins.iter().chain(added).cloned().collect())
    }
}

/// A layout's stock, with all its parts as pins.
fn room_round(job: &Job<Nests>, layout: &Layout<NestLayout>) -> Blank {
    let solid = |placed: &NestPlacement| {
        let part = &job.parts[placed.item].shape;
        let mut region = part.region.transformed(placed.pose().motion());
        region.holes.retain(|_| part.fill_holes);
        region
    };
    Blank {
        pins: layout.detail.placements.iter().map(solid).collect(),
        ..job.stock[layout.stock].shape.clone()
    }
}

/// Gives the pinned layouts their spares, remnants and figures. The emptiest go first, in case the time runs out.
fn complete(job: &Job<Nests>, layouts: &mut [Layout<NestLayout>], search: &Search) {
    let pinned = job.pins_kept_by(layouts).len();
    let share = pinned as f64 / layouts.len() as f64;
    let spares_budget = &mut SPARES.budget(search, share);
    let most_spares = (MOST_SPARES / layouts.len() as u32).min(MOST_LAYOUT_SPARES);
    let mut remnant_work = (REMNANTS.seconds(search, share) * WORK_PER_SECOND) as u64;

    let materials = layouts.iter().map(|layout| job.material_of(layout));
    let last_of_material: BTreeMap<_, usize> = materials.zip(0..).collect();
    let ends: Vec<usize> = last_of_material.into_values().collect();
    let mut emptiest_first: Vec<usize> = (0..pinned).collect();
    emptiest_first.sort_by_cached_key(|&index| job.yield_of(&layouts[index..=index]).to_bits());

    for (done, index) in emptiest_first.into_iter().enumerate() {
        let layout = &mut layouts[index];
        let work = spares_budget.left() / (pinned - done) as u64;
        let spares = spares_budget.within(work, |budget| {
            spares(job, layout, ends.contains(&index), most_spares, budget)
        });

        let placements = std::mem::take(&mut layout.detail.placements);
        let poses: Vec<Pose> = placements.iter().map(NestPlacement::pose).collect();
        let remnants = if remnant_work > 0 {
            Remnants::Listed
        } else {
            Remnants::Skipped
        };
        *layout = job.nest_layout_with(layout.stock, layout.count, &poses, &spares, remnants);
        // A pose would give a rotation of −90° back as 270°.
        layout.detail.placements = placements;

        let regions = poses.iter().map(|pose| &job.parts[pose.item].shape.region);
        let blank = &job.stock[layout.stock].shape;
        let walls = job.rules.remnant_walls(blank, regions);
        remnant_work = remnant_work.saturating_sub(work::REMNANT_WALL.work(walls));
    }
}

/// Spare copies for the gaps, largest first. On a roll, or a material's last sheet, they keep within the used length.
fn spares(
    job: &Job<Nests>,
    layout: &Layout<NestLayout>,
    is_last: bool,
    most: u32,
    budget: &mut Budget,
) -> Vec<Pose> {
    if !job.rules.fill || budget.is_spent() {
        return Vec::new();
    }

    let gap = job.rules.part_spacing.in_mm();
    let mut stock = StockGeometry {
        blank: room_round(job, layout),
        edge_gap: job.rules.edge_spacing.in_mm(),
    };
    let grain = OrderGrain {
        side: stock.blank.grain,
        has_plain_stock: false,
    };
    if is_last || matches!(stock.blank.extent, Extent::Roll(_)) {
        let used = bounds_of(stock.blank.pins.iter().map(Region::bounds)).unwrap_or_default();
        stock = cut_off(stock, used.x1, layout.detail.used_length, gap);
    }

    let (rows, geometries) = spare_shapes(job, layout, grain);
    let engine = Engine::new(&geometries, &[stock], gap);
    let mut pattern = Pattern::empty(0);
    for item in 0..rows.len() {
        let mut wanted = vec![0; rows.len()];
        wanted[item] = most - pattern.placements.len() as u32;
        if !budget.is_spent() {
            engine.fill(&mut pattern, &mut wanted, &[item], budget);
        }
    }

    let of_row = |spare: Pose| Pose {
        item: rows[spare.item],
        ..spare
    };
    pattern.placements.into_iter().map(of_row).collect()
}

/// The rows of a layout's material, largest first, and their shapes.
fn spare_shapes(
    job: &Job<Nests>,
    layout: &Layout<NestLayout>,
    grain: OrderGrain,
) -> (Vec<usize>, Vec<ItemGeometry>) {
    let material = job.material_of(layout);
    let size = |row: usize| job.parts[row].shape.region.outline.signed_area();
    let mut rows: Vec<usize> = (0..job.parts.len()).collect();
    rows.retain(|&row| job.parts[row].material == *material && job.parts[row].quantity > 0);
    rows.sort_by(|&a, &b| size(b).total_cmp(&size(a)));

    let shape = |row: usize| {
        let outline = Outline::new(&job.parts[row].shape, grain);
        (!outline.orientations.is_empty()).then(|| (row, outline.geometry()))
    };
    rows.into_iter().filter_map(shape).unzip()
}
