//! Traces the lines that are cut right through into parts.

use std::collections::BTreeSet;

use kerfline_geometry::{Cuts, Path, Point, Region, bounds_of};
use kerfline_model::nest::Role;

use super::Scene;
use super::artwork::{BLUE, ENGRAVING_TOLERANCE_MM, Pen, Style, look_alike, middle};
use super::borders::is_square;
use super::frames::has_title_words;
use super::inlays::{Inlays, trace_with_inlays};
use super::islands::OccupiedHole;
use super::roles::{Basis, Verdict};
use super::standard_sizes::{is_paper_sized, is_sheet_sized};
use super::{islands, outermost};
use crate::CadResult;
use crate::linework::{gap_tolerance, usual_tolerance};

/// The widest gap that tracing closes by itself.
const WIDEST_GAP_MM: f64 = 0.5;
/// Where the unit is a guess, a millimetre counts as no more than this share of the drawing's size.
const LARGEST_GUESSED_MILLIMETRE: f64 = 0.01;

pub(super) struct ThroughCuts {
    pub cuts: Cuts,
    /// The region of each of the parts in `cuts`.
    pub regions: Vec<Region>,
    /// Every pen's role, now that the places of the lines are known.
    pub verdicts: Vec<Verdict>,
    pub tolerance: f64,
    /// The pen of each path that was traced.
    pub pens: Vec<usize>,
    pub inlays: Inlays,
}

impl ThroughCuts {
    pub fn find(scene: &Scene, stated: &[Verdict]) -> CadResult<ThroughCuts> {
        let mut verdicts = stated.to_vec();
        outermost::settle(scene, &mut verdicts);
        let found = ThroughCuts::traced(scene, verdicts)?;

        let inner = found.pens_cut_only_inside(scene);
        if inner.is_empty() {
            return Ok(found);
        }
        let mut verdicts = found.verdicts;
        for pen in inner {
            verdicts[pen] = Verdict::UNKNOWN;
        }
        ThroughCuts::traced(scene, verdicts)
    }

    fn traced(scene: &Scene, verdicts: Vec<Verdict>) -> CadResult<ThroughCuts> {
        let is_cut = |pen: usize| verdicts[pen].role == Role::Cut;
        let lines = scene.artwork.lines.iter().filter(|line| is_cut(line.pen));
        let (mut paths, mut pens): (Vec<Path>, Vec<usize>) =
            lines.map(|line| (line.path.clone(), line.pen)).unzip();

        let usual = usual_tolerance(&paths, scene.unit);
        for &(text, pen) in scene.artwork.texts.iter().filter(|(_, pen)| is_cut(*pen)) {
            paths.extend(text.outlines(ENGRAVING_TOLERANCE_MM * scene.millimetre));
            pens.resize(paths.len(), pen);
        }

        let given = scene.tolerance.map(gap_tolerance).transpose()?;
        let mut millimetre = scene
            .millimetre
            .min(given.map_or(f64::MAX, |gap| gap / WIDEST_GAP_MM));
        if scene.unit_is_guess {
            let bounds = bounds_of(paths.iter().map(Path::bounds));
            millimetre = millimetre
                .min(bounds.unwrap_or_default().size().max_side() * LARGEST_GUESSED_MILLIMETRE);
        }

        let tolerance = given.unwrap_or(usual);
        let (cuts, inlays) = trace_with_inlays(&paths, &pens, tolerance, millimetre)?;
        Ok(ThroughCuts {
            regions: cuts.parts.iter().map(|part| part.region.clone()).collect(),
            cuts,
            verdicts,
            tolerance,
            pens,
            inlays,
        })
    }

    /// The holes that have regions in them.
    pub fn occupied_holes(&self) -> Vec<OccupiedHole> {
        islands::find(&self.regions, &self.inlays.parts)
    }

    /// The pens that seemed outermost, only because the outline round them has gaps or is drawn with several pens.
    fn pens_cut_only_inside(&self, scene: &Scene) -> Vec<usize> {
        let parts = &self.cuts.parts;
        let colour = |pen: &usize| scene.artwork.pens[*pen].colour;
        let on_outlines: BTreeSet<_> = parts
            .iter()
            .flat_map(|part| &part.sources)
            .map(|source| colour(&self.pens[*source]))
            .collect();

        let slits = self
            .cuts
            .open_lines
            .iter()
            .filter(|line| line.part.is_some());
        let holes = parts.iter().flat_map(|part| &part.hole_sources);
        let inside: BTreeSet<usize> = holes
            .chain(slits.filter_map(|slit| slit.sources.first()))
            .map(|source| self.pens[*source])
            .collect();

        let is_doubtful = |pen: &usize| {
            let Pen { colour, style, .. } = scene.artwork.pens[*pen];
            self.verdicts[*pen].basis == Basis::Place
                && style == Style::Plain
                && !on_outlines.iter().any(|outer| look_alike(*outer, colour))
        };
        inside.into_iter().filter(is_doubtful).collect()
    }

    /// A point of each part that is drawn as a hole is, though nothing is round it.
    pub fn loose_holes(&self, scene: &Scene) -> Vec<Point> {
        let draws_holes = |number: usize| {
            let pen = scene.artwork.pens[number];
            match self.verdicts[number].basis {
                Basis::Program => pen.colour == BLUE,
                Basis::LayerName => {
                    !scene.has_pattern && scene.names[pen.layer].is_only_for_holes()
                }
                _ => false,
            }
        };
        let is_loose = |index: &usize| {
            let mut sources = self.cuts.parts[*index].sources.iter();
            sources.all(|source| draws_holes(self.pens[*source]))
        };
        let mut loose: BTreeSet<usize> = (0..self.regions.len()).filter(is_loose).collect();
        if !loose.is_empty() {
            for island in self
                .occupied_holes()
                .iter()
                .flat_map(|occupied| &occupied.islands)
            {
                loose.remove(island);
            }
        }
        loose
            .iter()
            .map(|index| middle(&self.regions[*index].outline))
            .collect()
    }

    /// Whether anything suggests that a border has been taken for a part.
    pub fn may_have_a_border(&self, scene: &Scene) -> bool {
        let is_sheet = |region: &Region| {
            is_sheet_sized(region.bounds(), scene.millimetre)
                || is_paper_sized(region.bounds(), scene.millimetre)
        };
        let has_a_long_square_side = self.regions.iter().any(|region| {
            let least = region.bounds().size().min_side() / 2.0;
            region
                .outline
                .segments()
                .any(|side| side.length() >= least && is_square(&side))
        });

        has_a_long_square_side
            && (!self.cuts.dividers.is_empty()
                || !self.cuts.crossings.is_empty()
                || !self.cuts.notches.is_empty()
                || has_title_words(scene)
                || self.verdicts.contains(&Verdict::UNKNOWN)
                || self.regions.iter().any(is_sheet)
                || !self.occupied_holes().is_empty())
    }
}
