//! Picks the rows that are worth searching, where a store has far more than a job can use.

use std::cmp::Reverse;

use kerfline_model::Length;
use kerfline_model::sheet::Side;

use crate::kinds::Footprint;
use crate::row::Row;

/// So few rows of a material are all searched.
pub(crate) const FEW_ROWS: usize = 40;
/// The search gets this many sets of rows that could each hold the whole job, so that it has a choice.
const COVERS: usize = 2;
/// And this many of the largest others, which hold parts that the covers split up.
const LARGEST_ROWS: usize = 8;
/// The share of a piece that parts are taken to fill, once it holds one.
const LIKELY_YIELD: f64 = 0.75;

/// A row of parts.
pub(crate) struct Need {
    pub footprint: Footprint,
    pub quantity: u32,
}

/// A row, with how many of it are free.
pub(crate) struct Candidate<'a> {
    pub row: &'a Row,
    pub free: u32,
}

/// The free pieces of one row, and how much of them parts have yet to take.
struct Pile<'a> {
    row: &'a Row,
    sides: [Length; 2],
    grain: Option<Side>,
    free: u32,
    /// In mm or mm², for all its free pieces.
    left: f64,
}

impl Footprint {
    fn size(&self) -> f64 {
        match self.sides.map(Length::in_mm) {
            [length, 0.0] => length,
            [width, height] => width * height,
        }
    }

    /// With a `grain`, it must lie as parts do on such stock when their row says nothing else.
    fn fits(&self, [width, height]: [Length; 2], grain: Option<Side>) -> bool {
        let [across, up] = self.sides;
        let upright = across <= width && up <= height;
        let turned = self.may_turn && up <= width && across <= height;
        match grain {
            None => upright || turned,
            Some(grain) if grain == self.grain_along.unwrap_or(Side::Width) => upright,
            Some(_) => turned,
        }
    }
}

/// At most `most` of the candidates, the most useful first.
pub(crate) fn pick<'a>(
    candidates: &[Candidate<'a>],
    mut needs: Vec<Need>,
    most: usize,
) -> Vec<&'a Row> {
    needs.sort_by_key(|need| Reverse(need.footprint.size() as u64));
    let mut piles: Vec<Pile> = candidates.iter().map(Pile::new).collect();
    piles.retain(|pile| {
        needs
            .iter()
            .rev()
            .any(|it| it.footprint.fits(pile.sides, None))
    });
    piles.sort_by_cached_key(|pile| pile.row.size() as u64);

    let mut picked = Vec::new();
    if piles.len() > FEW_ROWS {
        for _ in 0..COVERS {
            picked.extend(cover(&mut piles, &needs, most.saturating_sub(picked.len())));
        }
        let others = LARGEST_ROWS.max(FEW_ROWS.saturating_sub(picked.len()));
        piles.drain(..piles.len().saturating_sub(others));
    }

    picked.extend(piles.iter().rev().map(|pile| pile.row));
    picked.truncate(most);
    picked
}

impl<'a> Pile<'a> {
    fn new(&Candidate { row, free }: &Candidate<'a>) -> Pile<'a> {
        Pile {
            row,
            sides: row.form.sides(),
            grain: row.grain(),
            free,
            left: row.size() * f64::from(free) * LIKELY_YIELD,
        }
    }

    /// Gives room to up to `wanted` pieces, and at least to `least`. Returns how many still have none.
    fn take(&mut self, need: &Need, wanted: u32, least: u32) -> u32 {
        let size = need.footprint.size();
        let taken = ((self.left / size) as u32).max(least).min(wanted);
        self.left -= f64::from(taken) * size;
        wanted - taken
    }
}

/// Takes out of `piles`, which run from the smallest, those that a shop would reach for: each piece goes in an offcut
/// that is already out if it can, and otherwise in the smallest that holds it.
fn cover<'a>(piles: &mut Vec<Pile<'a>>, needs: &[Need], most: usize) -> Vec<&'a Row> {
    let mut out: Vec<Pile> = Vec::new();
    for need in needs {
        let holds_it = |pile: &Pile| need.footprint.fits(pile.sides, pile.grain);
        let mut wanted = need.quantity;
        for pile in out.iter_mut().filter(|pile| holds_it(pile)) {
            wanted = pile.take(need, wanted, 0);
        }

        let mut start = 0;
        while wanted > 0
            && out.len() < most
            && let Some(offset) = piles[start..].iter().position(holds_it)
        {
            start += offset;
            let mut pile = piles.remove(start);
            wanted = pile.take(need, wanted, pile.free);
            out.push(pile);
        }
    }
    out.into_iter().map(|pile| pile.row).collect()
}
