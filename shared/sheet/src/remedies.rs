//! The least change to a request that lets in a row that fits no stock.

mod fence;

use kerfline_model::sheet::{Board, Cutting, Edges, Sheets, Side};
use kerfline_model::words::quoted;
use kerfline_model::{Fix, Job, Length, PatchStep, Pointer, Stock};
use kerfline_search::fixes::{self, Amendment};
use kerfline_search::{Budget, Misfit};
use serde_json::{Map, Value, json};

use crate::bundle::Bundle;
use crate::in_place::{Fit, fit_on_row};
use crate::shapes::{Saw, area, grain_index};
use crate::shortage;
use crate::tuning::MOST_FLAWED_ROWS_TRIED;
use crate::work;

/// Eases one rule for a row, where that rule is set.
type Easing = fn(&mut Amendment<Sheets>, usize);

/// What is tried, mildest first. Each may come with less trim.
const EASINGS: [&[Easing]; 10] = [
    &[],
    &[allow_turning],
    &[add_stage],
    &[turn_assumed_grain],
    &[drop_grain],
    &[allow_turning, drop_grain],
    &[drop_match],
    &[drop_match, allow_turning],
    &[drop_match, drop_grain],
    &[drop_match, allow_turning, drop_grain],
];

pub fn fix(
    job: &Job<Sheets>,
    bundle: &Bundle,
    part_row: usize,
    misfits: &[Misfit],
    budget: &mut Budget,
) -> Fix {
    let mut amendment = Amendment::new(job);
    budget.count(work::ROW_PAIR, job.parts.len());
    budget.count(work::ROW, job.stock.len());
    if !(0..job.stock.len()).any(|row| bundle.is_served_by(job, row)) {
        for &(row, _) in &bundle.rows {
            amendment.adopt_material(row);
            expect_grain(&mut amendment.job, row);
        }
    }

    let row = ease_rules(&mut amendment, part_row)
        .unwrap_or_else(|| offer_larger_stock(&mut amendment, part_row));
    fence::widen_rip(&mut amendment, part_row, row);

    amendment.ensure_enough(
        row,
        misfits,
        |board, part| is_large_enough(board, part.size),
        budget,
        |job, budget| shortage::lacking_at_first(job, part_row, budget),
    );
    amendment.into_fix()
}

/// A part that changes its material meets other sheets, and a request that gives only one of the two a grain gives
/// the other one by default. The job can't tell a default from a stated "none", so this expects the stricter case.
fn expect_grain(job: &mut Job<Sheets>, part_row: usize) {
    let part = &mut job.parts[part_row];
    let serves = |stock: &&mut Stock<Board>| stock.material.serves(&part.material);
    let sheets: Vec<_> = job.stock.iter_mut().filter(serves).collect();
    if part.shape.rotate && sheets.iter().any(|stock| stock.shape.grain.is_some()) {
        part.shape.grain_along.get_or_insert(Side::Width);
    }

    if part.shape.grain_along.is_some() {
        for stock in sheets {
            stock
                .shape
                .grain
                .get_or_insert(longer_side(stock.shape.size));
        }
    }
}

fn longer_side([width, height]: [Length; 2]) -> Side {
    if width >= height {
        Side::Width
    } else {
        Side::Height
    }
}

/// Whether a board holds this size when no rule and no trim is in the way.
fn is_large_enough(board: &Board, size: [Length; 2]) -> bool {
    let sorted = |[a, b]: [Length; 2]| [a.min(b), a.max(b)];
    sorted(size)
        .iter()
        .zip(sorted(board.size))
        .all(|(side, room)| *side <= room)
}

/// Makes the first easing that lets the row onto a sheet, and gives that sheet's row.
fn ease_rules(amendment: &mut Amendment<Sheets>, part_row: usize) -> Option<usize> {
    let job = &amendment.job;
    let part = &amendment.job.parts[part_row];
    let could_hold = |stock: &Stock<Board>| {
        stock.material.serves(&part.material) && is_large_enough(&stock.shape, part.shape.size)
    };
    if !job.stock.iter().any(could_hold) {
        return None;
    }

    EASINGS.into_iter().find_map(|easings| {
        let mut trial = amendment.clone();
        for ease in easings {
            ease(&mut trial, part_row);
        }
        let row = lessen_trims(&mut trial, part_row)?;
        *amendment = trial;
        Some(row)
    })
}

fn allow_turning(amendment: &mut Amendment<Sheets>, part_row: usize) {
    for (row, _) in Bundle::of_row(&amendment.job, part_row).rows {
        if !amendment.job.parts[row].shape.rotate {
            amendment.job.parts[row].shape.rotate = true;
            let step = PatchStep::set(amendment.job.parts[row].path.join("rotate"), true);
            amendment.record(
                format!("{} may be turned.", fixes::part_name(&amendment.job, row)),
                [step],
            );
        }
    }
}

fn add_stage(amendment: &mut Amendment<Sheets>, _item: usize) {
    if let Cutting::Guillotine {
        stages: Some(stages @ 1),
        ..
    } = &mut amendment.job.rules.cutting
    {
        *stages = 2;
        amendment.record(
            "Allow 2 stages.".into(),
            [PatchStep::set(Pointer::to("stages"), 2)],
        );
    }
}

/// A part that was only assumed to have its grain along its width may have been meant the other way.
fn turn_assumed_grain(amendment: &mut Amendment<Sheets>, part_row: usize) {
    let job = &mut amendment.job;
    let is_matched = Bundle::of_row(job, part_row).set.is_some();
    let is_assumed = fixes::is_assumed(job, "grain_along");
    let part = &mut job.parts[part_row];
    if is_matched || !is_assumed || part.shape.grain_along != Some(Side::Width) {
        return;
    }

    part.shape.grain_along = Some(Side::Height);
    let step = PatchStep::set(part.path.join("grain_along"), Side::Height.name());
    let side = &job.rules.side_names[Side::Height.axis()];
    let sentence = format!("Run its grain along its {side}.");
    amendment.record(sentence, [step]);
}

fn drop_grain(amendment: &mut Amendment<Sheets>, part_row: usize) {
    let is_matched = Bundle::of_row(&amendment.job, part_row).set.is_some();
    if !is_matched
        && amendment.job.parts[part_row]
            .shape
            .grain_along
            .take()
            .is_some()
    {
        let step = PatchStep::set(
            amendment.job.parts[part_row].path.join("grain_along"),
            "none",
        );
        amendment.record("Let it lie across the grain.".into(), [step]);
    }
}

/// Cuts a matched set's parts apart. Its rows keep the grain that it gave them.
fn drop_match(amendment: &mut Amendment<Sheets>, part_row: usize) {
    let Some(set) = Bundle::of_row(&amendment.job, part_row).set else {
        return;
    };

    let set = amendment.job.rules.sets.remove(set);
    let paths = set
        .rows
        .iter()
        .map(|&(row, _)| &amendment.job.parts[row].path);
    let steps = |path: &Pointer| {
        [
            PatchStep::remove(path.join("match")),
            PatchStep::set(path.join("grain_along"), json!(set.along)),
        ]
    };

    let steps: Vec<PatchStep> = paths.flat_map(steps).collect();
    amendment.record(
        format!(
            "Cut the parts of {} apart from each other.",
            quoted(&set.name)
        ),
        steps,
    );
}

/// Smaller trims that would let a part onto a stock row. The best option sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TrimOption {
    is_out_of_stock: bool,
    /// How much less is trimmed.
    change: Length,
    row: usize,
    /// Left, right, bottom and top.
    trims: [Length; 4],
}

impl TrimOption {
    /// The most of a row's trims that leaves room for this size, unless the board itself is too small.
    fn new(job: &Job<Sheets>, row: usize, size: [Length; 2]) -> Option<TrimOption> {
        let board = &job.stock[row].shape;
        let given = board.trims;
        let [left, right] = shared_out([given.left, given.right], board.size[0] - size[0])?;
        let [bottom, top] = shared_out([given.bottom, given.top], board.size[1] - size[1])?;

        let before = given.left + given.right + given.bottom + given.top;
        Some(TrimOption {
            is_out_of_stock: job.stock[row].available == Some(0),
            change: before - (left + right + bottom + top),
            row,
            trims: [left, right, bottom, top],
        })
    }
}

/// Makes room on the row that needs the least taken off its trims, if trims are all that is in the way.
fn lessen_trims(amendment: &mut Amendment<Sheets>, part_row: usize) -> Option<usize> {
    let job = &amendment.job;
    let bundle = &Bundle::of_row(&amendment.job, part_row);
    let mut options = Vec::new();
    for row in (0..job.stock.len()).filter(|&row| bundle.is_served_by(job, row)) {
        let grain = grain_index(&job.stock[row].shape);
        for turned in bundle
            .shape
            .allowed_turns(grain, Saw::of(job.rules.cutting))
        {
            options.extend(TrimOption::new(job, row, bundle.size(job, turned)));
        }
    }

    // Other trims might not suit a sheet's pins, and seldom make room between its defects.
    let has_defects = |row: usize| !job.stock[row].shape.defects.is_empty();
    let has_pins = |row: usize| job.pinned.iter().any(|layout| layout.stock == row);
    options.retain(|it| it.change == Length::ZERO || !(has_defects(it.row) || has_pins(it.row)));
    options.sort_unstable();

    let mut trials = 0..MOST_FLAWED_ROWS_TRIED;
    let is_clear = |option: &TrimOption| {
        !has_defects(option.row)
            || (trials.next().is_some()
                && fit_on_row(job, bundle, option.row, None) == Fit::Plainly)
    };
    let TrimOption {
        change, row, trims, ..
    } = options.into_iter().find(is_clear)?;
    let [left, right, bottom, top] = trims;
    if change > Length::ZERO {
        let trims = Edges {
            left,
            right,
            bottom,
            top,
        };
        let sentence = format!(
            "Trim {} by {}.",
            fixes::stock_name(job, row),
            trims_text(job, trims)
        );

        // The whole object is set, as the row may have no "trims" to add to.
        let step = PatchStep::set(job.stock_path(row).join("trims"), trims_field(job, trims));
        amendment.record(sentence, [step]);
        amendment.job.stock[row].shape.trims = trims;
    }
    Some(row)
}

/// Two opposite trims, cut down as evenly as may be to the `spare` length.
fn shared_out([first, second]: [Length; 2], spare: Length) -> Option<[Length; 2]> {
    let first = first.min((spare / 2).max(spare - second));
    (spare >= Length::ZERO).then_some([first, second.min(spare - first)])
}

/// Adds a row of sheets that are large enough, modelled on the largest. When the list is full, changes that one.
fn offer_larger_stock(amendment: &mut Amendment<Sheets>, part_row: usize) -> usize {
    let bundle = Bundle::of_row(&amendment.job, part_row);
    let job = &amendment.job;
    let rank = |&row: &usize| {
        let stock = &job.stock[row];
        (
            bundle.is_served_by(job, row),
            !stock.use_first,
            board_area(&stock.shape).to_bits(),
        )
    };

    let row = (0..job.stock.len()).max_by_key(rank).unwrap_or(0);
    let mut model = job.stock[row].clone();
    let part = &job.parts[part_row];
    if amendment.has_room_for_stock() {
        // A stated grain would bind a part that has none, and a part that has one needs it on a new material too.
        let of_new_material =
            (!bundle.is_served_by(job, row)).then(|| longer_side(model.shape.size));
        model.shape.grain = part
            .shape
            .grain_along
            .and(model.shape.grain.or(of_new_material));
    }

    let Some(board) = enlarged(job, &bundle, &model.shape) else {
        if bundle.set.is_some() {
            drop_match(amendment, part_row);
        } else if job.parts[part_row].shape.grain_along.is_some() {
            drop_grain(amendment, part_row);
        } else {
            return row;
        }
        return offer_larger_stock(amendment, part_row);
    };

    let has_room = amendment.has_room_for_stock();
    let is_untrimmed = board.trims == Edges::default();
    let states_trims = !(has_room && is_untrimmed && fixes::is_assumed(job, "trim"));
    let mut fields = size_fields(job, &board);
    if states_trims {
        fields.insert("trims".into(), trims_field(job, board.trims));
    }

    let trims = trims_text(job, board.trims);
    let offered_row = if has_room { job.stock.len() } else { row };
    if has_room {
        let stock = Stock {
            shape: board,
            material: part.material.clone(),
            ..model
        };
        add_sheets(amendment, stock, fields, part_row);
    } else {
        fields.extend(board.grain.map(|grain| ("grain".into(), json!(grain))));
        if !model.shape.defects.is_empty() {
            fields.insert("defects".into(), json!([]));
        }
        amendment.replace_stock(row, "sheets", board, fields);
    }

    if states_trims {
        amendment.record(format!("Its trims are {trims}."), []);
    }
    offered_row
}

/// Adds a row, and states its grain where the part has one. Otherwise the row gets the default for its other parts.
fn add_sheets(
    amendment: &mut Amendment<Sheets>,
    mut stock: Stock<Board>,
    mut fields: Map<String, Value>,
    part_row: usize,
) {
    let job = &amendment.job;
    let mut served = job
        .parts
        .iter()
        .filter(|part| stock.material.serves(&part.material));
    let stated_grain = job.parts[part_row]
        .shape
        .grain_along
        .map(|_| stock.shape.grain.map_or("none", Side::name));
    if let Some(grain) = stated_grain {
        fields.insert("grain".into(), grain.into());
    } else if served.any(|part| part.shape.grain_along.is_some()) {
        stock.shape.grain = Some(longer_side(stock.shape.size));
    }

    let grain = stock
        .shape
        .grain
        .map(|side| job.rules.side_names[side.axis()].clone());
    amendment.add_stock(stock, fields);
    if let Some(side) = grain {
        amendment.record(format!("Its grain runs along the {side}."), []);
    }
}

fn size_fields(job: &Job<Sheets>, board: &Board) -> Map<String, Value> {
    let [width, height] = board
        .size
        .map(|side| Value::from(side.decimal(job.unit()).0));
    Map::from_iter([("width".into(), width), ("height".into(), height)])
}

fn trims_text(job: &Job<Sheets>, trims: Edges) -> String {
    let texts =
        [trims.left, trims.right, trims.bottom, trims.top].map(|trim| trim.shop_text(job.unit()));
    format!("{} (left, right, bottom, top)", texts.join(", "))
}

/// The smallest board like `model`, and no smaller, that holds a bundle.
fn enlarged(job: &Job<Sheets>, bundle: &Bundle, model: &Board) -> Option<Board> {
    let board = |turned, trims: Edges| {
        let size = bundle.size(job, turned);
        let size = [
            size[0] + trims.left + trims.right,
            size[1] + trims.bottom + trims.top,
        ];
        let size = [0, 1].map(|axis| size[axis].max(model.size[axis]));
        size.iter()
            .all(|&side| side <= Length::LIMIT)
            .then_some(Board {
                size,
                trims,
                grain: model.grain,
                defects: Vec::new(),
            })
    };

    let turns = bundle
        .shape
        .allowed_turns(grain_index(model), Saw::of(job.rules.cutting));
    let boards = turns.filter_map(|turned| {
        board(turned, model.trims).or_else(|| board(turned, Edges::default()))
    });
    boards.min_by_key(|board| board_area(board).to_bits())
}

fn board_area(board: &Board) -> f64 {
    area(board.size.map(|side| side.0))
}

fn trims_field(job: &Job<Sheets>, trims: Edges) -> Value {
    let [left, right, bottom, top] =
        [trims.left, trims.right, trims.bottom, trims.top].map(|trim| trim.decimal(job.unit()));
    json!({"left": left, "right": right, "bottom": bottom, "top": top})
}
