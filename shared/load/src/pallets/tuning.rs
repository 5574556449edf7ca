//! The numbers that tune layered pallets. They come from trials on generated orders of 5 to 60 products.

/// The share of the work for the dense search: as a rule, and where the first plan leaves cargo out.
pub const DENSE_SHARE: f64 = 0.35;
pub const DENSE_SHARE_WHEN_SHORT: f64 = 0.8;
/// The first of the random streams that the builders draw from.
pub const RANDOM_STREAM: u64 = 8;
/// A pallet with more units than this is left as the dense search made it.
pub const MOST_UNITS: usize = 4_000;

// Layers.
/// A unit rests on at least this share of its base, whatever `support` allows. That puts its centre over its support.
pub const LEAST_SUPPORT: f64 = 0.6;
/// A unit ties those beneath it together if none of them has more than this share of its contact.
pub const MOST_ON_ONE: f64 = 0.85;
/// How many arrangements of a layer are kept, before mirroring, and how many of a layer of many units.
pub const MOST_ARRANGEMENTS: usize = 6;
pub const FEW_ARRANGEMENTS: usize = 2;
pub const MOST_PINWHEELS: usize = 2;
pub const MANY_IN_A_LAYER: usize = 60;
/// A layer that covers less of the deck than this is a poor base for other products.
pub const LEAST_COVER: f64 = 0.6;
pub const LAYER_SEARCH_WORK: u64 = 300_000;

// Whole pallets.
/// A whole pallet that is less full than this may take other products, as may a few copies where pallets differ.
pub const FULL_ENOUGH: f64 = 0.65;
/// So may one that reaches less than this share of its height.
pub const HIGH_ENOUGH: f64 = 0.75;
pub const MOST_OPEN_COPIES: u32 = 64;
pub const OPEN_COPIES_FOR_A_MIX: u32 = 2;
/// The work for finding whole pallets at first. It grows by this factor, up to the last, while they use it.
pub const FIRST_WHOLE_WORK: u64 = 20_000_000;
pub const WHOLE_WORK_GROWTH: u64 = 6;
pub const LAST_WHOLE_WORK: u64 = 2_000_000_000;
pub const MOST_STOCK_TYPES: usize = 4;

// The mixed top.
/// The shoulder of a load is the greatest height at which it still covers this share of the deck.
pub const SHOULDER_COVER: f64 = 0.45;
/// A stack ends at most this many times its narrower side above the shoulder, and above what stands beside it.
pub const MOST_SLENDERNESS: i64 = 2;
/// Units stand at no more than this many heights, or at a few more than the layers take.
pub const MOST_LEVELS: usize = 12;
pub const FEWEST_LOOSE_LEVELS: usize = 2;
/// An order with less of its volume than this in products that fill a layer has no such limit.
pub const LEAST_LAYERED_SHARE: f64 = 0.5;
/// How often the heaviest units go on first, rather than the largest.
pub const BY_WEIGHT_CHANCE: f64 = 0.6;
/// How often products that are on the pallet already go on before the others.
pub const FINISHING_CHANCE: f64 = 0.7;

// Building one pallet.
pub const MOST_LOTS_OFFERED: usize = 32;
/// The most by which chance multiplies a product's claim to a low place.
pub const ORDER_NOISE: f64 = 2.5;
/// A unit that bears this many times its own weight counts as fully strong.
pub const STRONG_RATIO: f64 = 6.0;
pub const SKIP_CHANCE: f64 = 0.1;
/// How often each product on a pallet keeps a side up that is drawn at random, where it may be tipped over.
pub const HOLDING_CHANCE: f64 = 0.5;
pub const FIRST_TRIES: usize = 4;
pub const LATER_TRIES: usize = 2;
pub const RESTACKING_TRIES: usize = 12;
/// What a pallet loses, as a share of its worth, for each product that it leaves unfinished.
pub const SPLIT_PENALTY: f64 = 0.02;
/// How much faults count against volume when tries are compared.
pub const FAULTS_IN_MERIT: f64 = 0.5;
/// How often a pallet is rebuilt on a kind that is picked at random.
pub const ANY_STOCK_CHANCE: f64 = 0.3;

// What makes a pallet untidy, on a scale where a full pallet is worth 1.
pub const PER_PRODUCT: f64 = 0.02;
pub const PER_LOOSE_PALLETFUL: f64 = 0.1;
pub const PER_LEVEL: f64 = 0.002;
/// For each deck's worth of area by which layers reach beyond those beneath them.
pub const FOR_JUTTING: f64 = 0.15;
pub const FOR_TOP_HEAVINESS: f64 = 0.3;
pub const FOR_IMBALANCE: f64 = 0.1;
pub const FOR_A_WHOLE_PALLET: f64 = -0.1;

// A job's first plan in layers, which is made whatever the budget.
/// Whole pallets get this much work besides their search, and mixed ones twice as much.
pub const FIRST_YARD_WORK: u64 = 300_000_000;
pub const MOST_RESTACKING_WORK: u64 = 250_000_000;
/// For bringing products together, and for keeping within the pallets that there are.
pub const MOST_MENDING_WORK: u64 = 150_000_000;

// The search.
/// So many builders try changes side by side. In a step, each gets one part in so many of the work so far, up to these
/// limits.
pub const BUILDERS: u64 = 6;
pub const BUILDER_WORK_DIVISOR: u64 = 200;
pub const MOST_BUILDER_WORK: u64 = 1_500_000;
pub const MOST_TRIES_IN_A_STEP: usize = 16;
/// A product is on at most this many pallets more than its volume or weight needs, where that can be done.
pub const SPARE_PALLETS: u32 = 2;
pub const MOST_UNLOADED: usize = 4;
pub const ANY_FAMILY_CHANCE: f64 = 0.1;
/// How often a pallet that is unloaded keeps some of its layers.
pub const KEEPING_CHANCE: f64 = 0.7;
/// The share of the search that goes to saving pallets. The rest goes to tidying them.
pub const SAVING_SHARE: f64 = 0.8;
/// While pallets are being saved, a step may make things this much worse.
pub const MOST_SETBACK: f64 = 0.03;
/// How much it counts, while tidying, that the cargo gathers on the fuller pallets.
pub const GATHERING_WHILE_TIDYING: f64 = 0.1;
/// A stage has settled after this many tries without a gain, for each pallet squared.
pub const PATIENCE: usize = 60;
/// A small order that takes more than its dense plan is worth this many, as each is quick.
pub const LEAST_SAVING_PATIENCE: usize = 3_000;
pub const LEAST_GAIN: f64 = 1e-3;
