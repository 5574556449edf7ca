//! The planner's tuning numbers. Those with no source named are first guesses that trials gave no cause to change.

use std::ops::RangeInclusive;

use crate::effort::Allowance;

/// In mm. Rounding that an exact fit may show; far below the rules' tolerance.
pub const SLACK: f64 = 1e-6;
/// A part whose area is within this share of its box's is a rectangle.
pub const RECTANGLE_SLACK: f64 = 1e-12;
/// How often a pinned part's arc is halved, to tell whether it passes through a box.
pub const ARC_HALVINGS: u32 = 5;

/// What the engine may spend on fitting one part on a remnant or among defects.
pub const FIT_SECONDS: f64 = 0.05;
/// What it may spend on fitting all of a job's parts, after which it hurries.
pub const ALL_FITS_SECONDS: f64 = 1.5;
/// The steps across such a sheet at which a part's box is tried first.
pub const CORNER_STEPS: u32 = 4;
/// How many such sheets the engine is asked about for one part, largest first.
pub const MOST_FIT_SEARCHES: usize = 12;
/// The vertices visited in the search for an angle at which a part fits a rectangle, and what each
/// angle counts for besides.
pub const MOST_SWEEP_VERTICES: usize = 200_000;
pub const VERTICES_PER_SWEEP_ANGLE: usize = 50;
pub const LEAST_SWEEP_ANGLES: usize = 90;

/// The time for the first plan. When it is gone, the rest of the parts are placed by their boxes.
pub const FIRST_PLAN_SECONDS: f64 = 0.8;
/// The draft in columns may take this share of it.
pub const COLUMNS_SHARE: f64 = 0.8;
/// The share of the rest that the engine's draft of a big order may take.
pub const BIG_ORDER_ENGINE_SHARE: f64 = 0.4;
/// Other styles of first plan are tried until this share of it is gone.
pub const STYLES_SHARE: f64 = 0.3;
/// A sheet's share of the time supposes this many sheets for each one's worth of area.
pub const SHEETS_PER_AREA: f64 = 1.5;
/// The stock rows filled on trial for each new sheet.
pub const MOST_STOCK_TRIALS: usize = 3;
/// The stock rows that get a first plan of their own, or a trial as the last sheet.
pub const MOST_STOCK_CHOICES: usize = 6;
/// The items offered to one sheet. Each that doesn't fit costs a whole search, so after a refusal the offer
/// grows this much sparser.
pub const MOST_OFFERED: usize = 120;
pub const OFFER_THINNING: usize = 8;
/// The pieces that the engine is asked to place in one go, as it doesn't stop when the time is gone.
pub const MOST_FILLED_AT_ONCE: u32 = 300;
/// When stock is short, plans are also tried with up to this many of the largest items put last.
pub const MOST_PASSED_OVER: usize = 3;

/// A shape gets lattices from this quantity, if it covers this share of a sheet or of the order, or there are many.
pub const LEAST_REPEATS: u32 = 4;
pub const MANY_REPEATS: u32 = 40;
pub const LEAST_LATTICE_COVER: f64 = 0.2;
pub const MOST_LATTICE_SHAPES: usize = 60;
pub const MOST_LATTICE_ANGLES: usize = 4;
/// The bands in which a part's left and right sides are held.
pub const MOST_BANDS: usize = 64;
/// The heights tried for a twin and the slants tried for rows, and the halvings of the step round the best.
pub const SCAN_STEPS: usize = 16;
pub const SCAN_HALVINGS: usize = 6;
/// The share of the area that another height or slant must save.
pub const LEAST_SCAN_GAIN: f64 = 1e-5;
/// The steps and halvings for the height of one row on another.
pub const ROW_STEPS: usize = 12;
pub const ROW_HALVINGS: usize = 14;
/// The columns or rows that a grid may have before it turns its parts.
pub const MOST_GRID_SPLITS: usize = 10;
/// The boxes that one lattice may try on a sheet.
pub const MOST_SPOTS: usize = 40_000;
pub const LATTICE_SECONDS: f64 = 0.2;

/// The columns across a part of the usual size, and the most across the largest.
pub const USUAL_COLUMNS_PER_PART: f64 = 20.0;
pub const MOST_COLUMNS_PER_PART: f64 = 400.0;
/// The most on one sheet or roll, and how far behind the last part the search for a gap begins.
pub const MOST_COLUMNS: usize = 100_000;
pub const COLUMNS_BEHIND: usize = 600;
pub const CURVE_TOLERANCE_IN_COLUMNS: f64 = 0.05;
/// The orientations in which a part is tried.
pub const MOST_SILHOUETTES: usize = 4;

/// Beyond this many pieces, an order is worked a lot at a time.
pub const MOST_PIECES_AT_ONCE: usize = 300;
/// A lot has about this many pieces, or more up to a limit, so that it fills this many sheets at least.
pub const LOT_PIECES: f64 = 90.0;
pub const MOST_LOT_PIECES: f64 = 500.0;
pub const LEAST_LOT_SHEETS: f64 = 3.0;
/// The least and most pieces in a lot, as shares of its usual size.
pub const SMALLEST_LOT: f64 = 0.8;
pub const LARGEST_LOT: f64 = 1.5;
/// The work for tightening before the first round of lots, and how it grows with each round.
pub const FIRST_ROUND_WORK: u64 = 150_000_000;
pub const ROUND_GROWTH: f64 = 1.5;

/// Blocks with common lines: the size of the small ones, and the most whose true outlines the engine is given.
pub const SMALL_BLOCK: u32 = 4;
pub const MOST_OUTLINED_MEMBERS: usize = 12;
/// The share of the first plan's time that each size of block gets.
pub const BLOCKS_SHARE: f64 = 0.2;

/// Spare copies in one layout and in all, and the time for finding them.
pub const MOST_LAYOUT_SPARES: u32 = 500;
pub const MOST_SPARES: u32 = 5000;
pub const SPARES: Allowance = Allowance {
    share: 0.1,
    least_seconds: 0.2,
    most_seconds: 30.0,
};
/// The time for finding the layouts' remnants.
pub const REMNANTS: Allowance = Allowance {
    share: 0.15,
    least_seconds: 0.3,
    most_seconds: 30.0,
};

/// Trials for the least stock to add. After them, the fix adds plenty.
pub const FIXES: Allowance = Allowance {
    share: 0.15,
    least_seconds: 0.5,
    most_seconds: 30.0,
};
pub const MOST_PIECES_IN_MISFIT_TRIALS: u64 = 200;

/// Cheaper sheets for the end of a plan are given up after this many failures.
pub const MOST_RESTOCK_MISSES: usize = 3;
/// Of more cheaper sheets than this, an even sample is tried.
pub const MOST_RESTOCK_TRIALS: usize = 100;
/// Once offcuts that hold nothing have taken this share of a draft's time, one is tried only if a part's box fits it.
pub const UNUSABLE_STOCK_SHARE: f64 = 0.15;

/// The tasks in a lap, and so the most threads that a search keeps busy.
pub const LANE_COUNT: usize = 6;
/// A lane's lap, and a draft, get one part in so many of the work that is already done, within these limits.
pub const WORK_SO_FAR_PER_LANE: u64 = 60;
pub const LEAST_LAP_WORK: u64 = 300_000;
pub const MOST_TIGHTENING_LAP_WORK: u64 = 4_000_000;
pub const MOST_TRADING_LAP_WORK: u64 = 60_000_000;
pub const WORK_SO_FAR_PER_DRAFT: u64 = 6;
pub const DRAFT_WORK: RangeInclusive<u64> = 15_000_000..=300_000_000;
/// After the first plan, more pieces than this are drafted in columns.
pub const MOST_PIECES_REFILLED: u32 = 60;
pub const WORK_BETWEEN_REPORTS: u64 = 250_000_000;
/// A search has settled after this much work, times the square of the number of pieces, without such a gain. If its
/// plan is not proven, it waits that long for every so many pieces.
pub const SETTLING_WORK: u64 = 25_000_000;
pub const LEAST_GAIN_MM: f64 = 0.0009;
pub const PIECES_PER_EXTRA_PATIENCE: u64 = 5;

/// A small order with a choice of sizes gets so many times its budget, though no more than this work in all.
pub const MOST_PIECES_GIVEN_EXTRA: u32 = 50;
pub const EXTRA_FOR_SIZES: u64 = 12;
pub const MOST_WORK_WITH_EXTRA: u64 = 600_000_000;

/// The work that other methods get, as multiples of compaction's.
pub const NEAR_REFIT_WEIGHT: f64 = 4.0;
pub const FAR_REFIT_WEIGHT: f64 = 0.5;
pub const BIG_ORDER_REFIT_WEIGHT: f64 = 6.0;
pub const LOTS_WEIGHT: f64 = 12.0;

/// The engine isn't given more pieces than this to tighten.
pub const MOST_PIECES_TIGHTENED: usize = 1000;
/// A big order's emptiest sheets are tightened in a window of about this many pieces.
pub const WINDOW_PIECES: usize = 120;

/// A cheaper mix replaces up to so many of a plan's last sheets, by up to so many.
pub const MOST_REMIXED_SHEETS: usize = 6;
pub const MOST_MIXED_SHEETS: usize = 7;
/// The mixes that are held to the bounds, and those of them that are tried: cheaper ones, and ones that end smaller.
pub const MOST_MIXES_JUDGED: usize = 200;
pub const MOST_MIX_TRIALS: usize = 17;
pub const MOST_SMALLER_ENDS: usize = 2;
/// The distances of goals: one that is near, that of placing more, and what is added for one that only breaks a tie.
pub const NEAR_GOAL_DISTANCE: f64 = 0.4;
pub const PLACE_MORE_DISTANCE: f64 = 0.05;
pub const TIE_BREAK_DISTANCE: f64 = 0.4;
/// A last sheet is lighter than another if it holds less than this share of the other's area.
pub const LIGHTER_SHARE: f64 = 0.98;
/// Compaction is handed a lighter last sheet at most once while the work grows by this factor.
pub const HANDOVER_SPACING: f64 = 1.25;

/// A lane's shortest lap of trades, for each piece on a sheet, and the rounds without a gain that end a trade in it.
pub const TRADING_WORK_PER_PIECE: u64 = 400_000;
pub const LEAST_TRADING_LAP_WORK: u64 = 1_000_000;
pub const TRADING_PATIENCE: usize = 20;
pub const MOST_LAP_DOUBLINGS: u32 = 3;
/// A pool of so many pieces is dealt out among the lanes.
pub const LEAST_DEALT_POOL: usize = 18;
/// In a big order, a pattern that is repeated more often than this takes no part in trades.
pub const LONGEST_OPEN_RUN: usize = 3;
/// The share of trades in which two pieces enter a sheet, and the least numbers that leave it, each as likely.
pub const TWO_ENTERING_SHARE: f64 = 0.2;
pub const LEAVING_COUNTS: [usize; 8] = [0, 0, 1, 1, 1, 2, 2, usize::MAX];
/// Any trade that would cover no more of a sheet than this is tried.
pub const LEAST_COVER_TRIED: f64 = 0.6;
/// A trade may cover more than the fullest sheet does, by the product of up to so many random shares of the rest.
pub const MOST_DARING_DRAWS: usize = 4;
/// The share of what enters that a trade must gain, so that like is not traded for like.
pub const LEAST_TRADE_GAIN: f64 = 1e-9;
/// What a part's area is worth beside the same area of the next higher priority.
pub const WORTH_PER_TIER: f64 = 1e-6;
pub const MOST_TIERS_TOLD_APART: usize = 40;
/// After so many laps without a gain, the pieces in the pool grow in worth by a step in each lap. All boosts decay.
pub const LAPS_BEFORE_BOOSTS: usize = 3;
pub const BOOST_STEP: f64 = 0.2;
pub const BOOST_DECAY: f64 = 0.93;
