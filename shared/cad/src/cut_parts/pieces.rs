//! The traced parts, with the roles that only a line's shape or place can tell: slits, counterbores, lettering, and
//! parts that are cut out of other parts.

use std::collections::BTreeSet;

use kerfline_geometry::{Boolean, Path, Point, Region, combine};
use kerfline_model::nest::{Mark, Role};

use super::artwork::middle;
use super::islands::OccupiedHole;
use super::mark_kinds::MarkKind;
use super::roles::{COUNTERBORE, LETTERING, OPEN, Roles};
use super::through_cuts::ThroughCuts;
use super::{Scene, counterbores, lettering};

/// Holes take no more of a part than this. Larger islands are parts that were laid in the waste.
const MOST_HOLED: f64 = 0.6;
/// An outline with less than this share of a part's area is a screw hole rather than another part.
const SPECK: f64 = 0.002;

/// A point of each thing that was assumed.
#[derive(Default)]
pub(super) struct Guesses {
    pub slits: Vec<Point>,
    pub counterbores: Vec<Point>,
    pub letters: Vec<Point>,
    pub inset_parts: Vec<Point>,
    /// Parts in the holes of others.
    pub islands: Vec<Point>,
}

pub(super) struct Pieces {
    pub regions: Vec<Region>,
    /// For each region.
    pub marks: Vec<Vec<Mark>>,
    /// The roles that were given here.
    pub roles: Roles,
    pub guesses: Guesses,
    /// The regions that have turned out to belong to another.
    absorbed: BTreeSet<usize>,
}

impl Pieces {
    pub fn of(scene: &Scene, through: &ThroughCuts) -> Pieces {
        let mut pieces = Pieces {
            regions: through.regions.clone(),
            marks: vec![Vec::new(); through.regions.len()],
            roles: Roles::new(),
            guesses: Guesses::default(),
            absorbed: BTreeSet::new(),
        };
        pieces.add_open_lines(scene, through);

        let occupied_holes = through.occupied_holes();
        for of_one_part in occupied_holes.chunk_by(|a, b| a.part == b.part) {
            pieces.add_counterbores(scene, &through.regions, of_one_part);
            pieces.add_lettering(scene, &through.regions, of_one_part);
        }
        pieces.add_inset_parts(scene, through, &occupied_holes);

        let is_kept = |index: &usize| !pieces.absorbed.contains(index);
        let kept = pieces.regions.into_iter().zip(pieces.marks).enumerate();
        (pieces.regions, pieces.marks) = kept
            .filter(|(index, _)| is_kept(index))
            .map(|(_, piece)| piece)
            .unzip();
        pieces
    }

    fn add_open_lines(&mut self, scene: &Scene, through: &ThroughCuts) {
        let given = scene.given.get(OPEN);
        let kind = match given {
            None | Some(Role::Cut | Role::Slit) => MarkKind::named("SLIT", Role::Slit, true),
            Some(role) => MarkKind::named("OPEN_LINES", role, true),
        };

        for line in &through.cuts.open_lines {
            if let Some(part) = line.part {
                self.mark(part, OPEN, &kind, line.path.clone());
                self.guesses
                    .slits
                    .extend(given.is_none().then(|| middle(&line.path)));
            }
        }
    }

    /// Turns each ring that looks like a counterbore into a pocket round a hole.
    fn add_counterbores(
        &mut self,
        scene: &Scene,
        traced: &[Region],
        occupied_holes: &[OccupiedHole],
    ) {
        let given = scene.given.get(COUNTERBORE);
        if given == Some(Role::Cut) {
            return;
        }
        let kind = MarkKind::named(
            "COUNTERBORE",
            given.unwrap_or(Role::Pocket),
            given.is_some(),
        );

        for bore in counterbores::among(occupied_holes, traced, scene.millimetre) {
            let disc = bore.islands[0];
            let rim = &traced[bore.part].holes[bore.hole];
            self.regions[bore.part].holes[bore.hole] = traced[disc].outline.reversed();
            self.absorbed.insert(disc);

            self.mark(bore.part, COUNTERBORE, &kind, rim.reversed());
            self.guesses
                .counterbores
                .extend(given.is_none().then(|| rim.bounds().center()));
        }
    }

    /// Turns the holes that look like letters into engraving.
    fn add_lettering(&mut self, scene: &Scene, traced: &[Region], occupied_holes: &[OccupiedHole]) {
        let given = scene.given.get(LETTERING);
        if given == Some(Role::Cut) {
            return;
        }
        let kind = MarkKind::named("LETTERING", given.unwrap_or(Role::Engrave), given.is_some());

        let part = occupied_holes[0].part;
        let mut letters = lettering::among(occupied_holes, traced, scene.millimetre);
        for occupied in occupied_holes {
            if self.absorbed.contains(&occupied.islands[0]) {
                letters.remove(&occupied.hole);
            } else if letters.contains(&occupied.hole) {
                for &island in &occupied.islands {
                    self.absorbed.insert(island);
                    self.mark(part, LETTERING, &kind, traced[island].outline.reversed());
                }
            }
        }

        let holes = std::mem::take(&mut self.regions[part].holes);
        for (hole, path) in holes.into_iter().enumerate() {
            if letters.contains(&hole) {
                self.guesses
                    .letters
                    .extend(given.is_none().then(|| middle(&path)));
                self.mark(part, LETTERING, &kind, path.reversed());
            } else {
                self.regions[part].holes.push(path);
            }
        }
    }

    /// Where a drawing has a pen for holes, what it draws inside a hole are holes too. So the piece that falls out
    /// there is a part.
    fn add_inset_parts(
        &mut self,
        scene: &Scene,
        through: &ThroughCuts,
        occupied_holes: &[OccupiedHole],
    ) {
        let traced = &through.regions;
        let ink = |region: usize| {
            let source = through.cuts.parts[region].sources.first()?;
            let pen = scene.artwork.pens[*through.pens.get(*source)?];
            Some((pen.colour, scene.has_real_layers.then_some(pen.layer)))
        };
        let islands: BTreeSet<usize> = occupied_holes
            .iter()
            .flat_map(|occupied| &occupied.islands)
            .copied()
            .collect();
        let outermost = (0..traced.len()).filter(|region| !islands.contains(region));
        let largest = outermost
            .clone()
            .map(|region| traced[region].area())
            .fold(0.0, f64::max);
        let outline_inks: BTreeSet<_> = outermost
            .filter(|region| traced[*region].area() > SPECK * largest)
            .map(ink)
            .collect();

        for occupied in occupied_holes {
            let first = occupied.islands[0];
            if self.absorbed.contains(&first) {
                continue;
            }

            let edge = &traced[occupied.part].holes[occupied.hole];
            let is_a_hole = |island: &usize| {
                traced[*island].holes.is_empty() && !outline_inks.contains(&ink(*island))
            };
            let holed: f64 = occupied
                .islands
                .iter()
                .map(|island| traced[*island].area())
                .sum();
            let outlines = occupied
                .islands
                .iter()
                .map(|island| &traced[*island].outline);
            let room = edge.signed_area().abs();
            let has_a_speck = occupied
                .islands
                .iter()
                .any(|island| traced[*island].area() <= SPECK * room);
            if !occupied.islands.iter().all(is_a_hole)
                || (holed > MOST_HOLED * room && !has_a_speck)
            {
                self.guesses.islands.extend(outlines.map(middle));
                continue;
            }

            let touches_edge = occupied
                .islands
                .iter()
                .any(|island| through.inlays.parts.contains(island));
            let inset = if touches_edge {
                notched(edge, outlines.clone())
            } else {
                Some(Region::new(edge.clone(), outlines.clone().cloned()))
            };
            let Some(inset) = inset else {
                self.guesses.islands.extend(outlines.map(middle));
                continue;
            };

            self.regions[first] = inset;
            self.absorbed.extend(&occupied.islands[1..]);
            self.guesses.inset_parts.push(middle(edge));
        }
    }

    fn mark(&mut self, part: usize, name: &str, kind: &MarkKind, path: Path) {
        self.roles.insert(name.to_owned(), kind.role);
        if kind.role != Role::Ignore {
            self.marks[part].push(kind.mark(path));
        }
    }
}

/// What is left inside the edge when the holes are cut, if that is one piece and some specks.
fn notched<'a>(edge: &Path, holes: impl Iterator<Item = &'a Path>) -> Option<Region> {
    let whole = [Region::new(edge.clone(), [])];
    let holes: Vec<Region> = holes.map(|hole| Region::new(hole.clone(), [])).collect();

    let mut pieces = combine(Boolean::Difference, &whole, &holes).ok()?;
    pieces.retain(|piece| piece.area() > SPECK * whole[0].area());
    pieces.pop().filter(|_| pieces.is_empty())
}
