//! Tells the pens that cut from those that don't, where no name does: the outermost lines are cut, and a pen that only
//! draws inside them is unknown.

use std::collections::{BTreeMap, BTreeSet};

use kerfline_drawing::Colour;
use kerfline_geometry::{Path, trace};
use kerfline_model::nest::Role;

use super::Scene;
use super::artwork::{BLACK, BLUE, RED, Style, look_alike, middle};
use super::roles::{Basis, Verdict};
use crate::box_tree::BoxTree;
use crate::linework::usual_tolerance;

/// So many of a pen's lines tell where it draws.
const MOST_SAMPLES: usize = 200;
/// Boxes whose areas differ by less than this share are those of one outline drawn twice.
const SAME_AREA: f64 = 1e-4;
/// Fewer blue shapes on a black part may as well be a picture.
const FEWEST_BLUE_HOLES: usize = 3;

/// The pens that a cutter's program would show as one: those of one colour, and in CAD files of one layer too.
#[derive(Default)]
struct Ink {
    colour: Colour,
    pens: Vec<usize>,
    lines: Vec<usize>,
    is_cut: bool,
}

/// A closed outline that an ink draws.
struct Silhouette {
    path: Path,
    area: f64,
    ink: usize,
}

/// Where an ink's lines lie.
#[derive(Clone, Copy)]
struct Place {
    /// The share of their length that is on other inks' parts.
    inside: f64,
    has_own_outline: bool,
}

/// Settles which of the unknown pens cut.
pub(super) fn settle(scene: &Scene, verdicts: &mut [Verdict]) {
    let lines = scene.artwork.lines_by_pen();
    let pens = contenders(scene, verdicts, &lines);
    let inks = inks_of(scene, &pens, verdicts, &lines);

    let found = if inks.len() == 1 {
        vec![Some(Verdict::new(Role::Cut, Basis::Place))]
    } else {
        by_place(scene, &inks)
    };
    for (ink, verdict) in inks.iter().zip(found) {
        if let Some(verdict) = verdict.filter(|_| !ink.is_cut) {
            for pen in &ink.pens {
                verdicts[*pen] = verdict;
            }
        }
    }
}

/// The pens that may draw the parts. Those are the plain ones. Failing them, something else must be meant: filled
/// shapes, dashes, or a layer that was chosen alone.
fn contenders(scene: &Scene, verdicts: &[Verdict], lines: &[Vec<usize>]) -> Vec<usize> {
    let pens = &scene.artwork.pens;
    let those = |is_wanted: &dyn Fn(usize) -> bool| -> Vec<usize> {
        (0..pens.len())
            .filter(|pen| !lines[*pen].is_empty() && is_wanted(*pen))
            .collect()
    };
    let having = |basis: Basis| {
        those(&|pen| verdicts[pen].basis == basis && scene.chosen.0[pens[pen].layer])
    };

    let mut plain =
        those(&|pen| verdicts[pen] == Verdict::UNKNOWN || verdicts[pen].role == Role::Cut);
    let filled =
        those(&|pen| verdicts[pen].basis == Basis::Style && pens[pen].style == Style::Filled);
    if !filled.is_empty() {
        let drawn: Vec<usize> = plain.iter().flat_map(|pen| &lines[*pen]).copied().collect();
        let is_closed = |line: &usize| scene.artwork.lines[*line].path.closed;
        if !drawn.iter().any(is_closed) && outlines(scene, &drawn).is_empty() {
            plain.extend(filled);
        }
    }

    let fallbacks = [
        Basis::Style,
        Basis::Program,
        Basis::LayerName,
        Basis::Hidden,
    ];
    std::iter::once(plain)
        .chain(fallbacks.into_iter().map(having))
        .find(|pens| !pens.is_empty())
        .unwrap_or_default()
}

/// All that is known to be cut is one ink, since one layer may have the holes of another's outlines.
fn inks_of(scene: &Scene, pens: &[usize], verdicts: &[Verdict], lines: &[Vec<usize>]) -> Vec<Ink> {
    let mut inks: BTreeMap<_, Ink> = BTreeMap::new();
    for &number in pens {
        let pen = scene.artwork.pens[number];
        let is_cut = verdicts[number].role == Role::Cut;
        let layer = scene.has_real_layers.then_some(pen.layer);
        let key =
            (!is_cut).then_some((pen.colour, layer, pen.style == Style::Filled, pen.is_solid));

        let ink = inks.entry(key).or_default();
        ink.colour = pen.colour;
        ink.is_cut = is_cut;
        ink.pens.push(number);
        ink.lines.extend(&lines[number]);
    }
    inks.into_values().collect()
}

/// The closed outlines that the lines make.
fn outlines(scene: &Scene, lines: &[usize]) -> Vec<Path> {
    let paths = lines
        .iter()
        .map(|line| scene.artwork.lines[*line].path.clone());
    let (mut closed, open): (Vec<Path>, Vec<Path>) = paths.partition(|path| path.closed);

    // Lines too tangled to trace are a picture.
    if let Ok(tracing) = trace(&open, usual_tolerance(&open, scene.unit)) {
        for region in tracing.material() {
            closed.push(region.outline);
            closed.extend(region.holes);
        }
    }
    closed
}

/// Each ink's verdict, or `None` to leave it as it was.
fn by_place(scene: &Scene, inks: &[Ink]) -> Vec<Option<Verdict>> {
    let pen = |ink: &Ink| scene.artwork.pens[ink.pens[0]];
    let is_blank = |ink: &Ink| pen(ink).style == Style::Filled && !pen(ink).is_solid;

    let mut silhouettes = Vec::new();
    for (number, ink) in inks.iter().enumerate().filter(|(_, ink)| !is_blank(ink)) {
        silhouettes.extend(
            outlines(scene, &ink.lines)
                .into_iter()
                .map(|path| Silhouette {
                    area: path.bounds().area(),
                    path,
                    ink: number,
                }),
        );
    }
    let survey = Survey {
        scene,
        inks,
        boxes: BoxTree::new(silhouettes.iter().map(|outline| outline.path.bounds())),
        silhouettes,
    };
    let places: Vec<Place> = (0..inks.len()).map(|ink| survey.place_of(ink)).collect();

    let is_outer = |number: usize| inks[number].is_cut || places[number].inside < 0.5;
    let outer: Vec<usize> = (0..inks.len()).filter(|number| is_outer(*number)).collect();
    let cut_pens = outer
        .iter()
        .flat_map(|number| &inks[*number].pens)
        .map(|pen| scene.artwork.pens[*pen]);
    let cut_colours: BTreeSet<Colour> = cut_pens.clone().map(|pen| pen.colour).collect();
    let are_parts_filled = cut_pens.clone().any(|pen| pen.is_solid);

    let verdict = |(number, ink): (usize, &Ink)| {
        let cut = |basis| Some(Verdict::new(Role::Cut, basis));
        let layer = pen(ink).layer;
        let has_cut_colour = cut_colours
            .iter()
            .any(|colour| look_alike(*colour, ink.colour));
        let is_set_apart = scene.has_real_layers && scene.drawing.layers[layer].name != "0";

        let is_a_picture = pen(ink).is_solid && !are_parts_filled;

        match is_outer(number) {
            // White on nothing is the page, and on a filled shape is a hole.
            true if is_blank(ink) => Some(Verdict::new(Role::Ignore, Basis::Style)),
            true => cut(Basis::Place),
            _ if is_blank(ink) => cut(Basis::Place),
            _ if is_a_picture => None,
            _ if has_cut_colour && (!is_set_apart || places[number].has_own_outline) => {
                cut(Basis::Place)
            }
            _ if scene.has_real_layers
                && scene.has_pattern
                && scene.drawing.layers[layer].colour == ink.colour =>
            {
                cut(Basis::Caller)
            }
            _ if cut_colours.iter().eq([&BLACK]) && survey.are_blue_holes(number, &outer) => {
                cut(Basis::Custom)
            }
            _ => None,
        }
    };
    inks.iter().enumerate().map(verdict).collect()
}

struct Survey<'a> {
    scene: &'a Scene<'a>,
    inks: &'a [Ink],
    silhouettes: Vec<Silhouette>,
    boxes: BoxTree,
}

impl Survey<'_> {
    fn samples(&self, ink: usize) -> impl Iterator<Item = &Path> {
        let lines = &self.inks[ink].lines;
        lines
            .iter()
            .step_by(lines.len().div_ceil(MOST_SAMPLES).max(1))
            .map(|line| &self.scene.artwork.lines[*line].path)
    }

    fn place_of(&self, ink: usize) -> Place {
        let mut total = 0.0;
        let mut inside = 0.0;
        let mut has_own_outline = false;
        for path in self.samples(ink) {
            let length = path.length();
            total += length;
            if self.lies_on_another(path, ink) {
                inside += length;
            } else {
                has_own_outline = true;
            }
        }

        Place {
            inside: inside / total.max(f64::MIN_POSITIVE),
            has_own_outline,
        }
    }

    /// Whether the path is in the material of another ink: inside an odd number of its outlines.
    fn lies_on_another(&self, path: &Path, ink: usize) -> bool {
        let point = middle(path);
        let bounds = path.bounds();
        let own_area = if path.closed { bounds.area() } else { 0.0 };

        let mut areas_round: BTreeMap<usize, Vec<f64>> = BTreeMap::new();
        for outline in self.boxes.at(point).map(|at| &self.silhouettes[at]) {
            if outline.ink == ink {
                continue;
            }
            let holds = if is_same_area(outline.area, own_area) {
                self.rank(outline.ink) < self.rank(ink)
            } else {
                outline.area > own_area && outline.path.contains(point)
            };
            if holds {
                areas_round
                    .entry(outline.ink)
                    .or_default()
                    .push(outline.area);
            }
        }

        areas_round.into_values().any(|mut areas| {
            areas.sort_by(f64::total_cmp);
            areas.dedup_by(|a, b| is_same_area(*a, *b));
            areas.len() % 2 == 1
        })
    }

    /// Of two inks that draw one outline, the one of lower rank cuts it.
    fn rank(&self, ink: usize) -> impl Ord + use<> {
        let Ink { is_cut, colour, .. } = self.inks[ink];
        (!is_cut, colour != RED, ink)
    }

    /// Whether the ink is several closed blue shapes, on parts that have no holes of their own colour.
    fn are_blue_holes(&self, ink: usize, outer: &[usize]) -> bool {
        let has_a_hole = |outline: &Silhouette| {
            let point = middle(&outline.path);
            let mut near = self.boxes.at(point).map(|at| &self.silhouettes[at]);
            near.any(|other| {
                other.ink == outline.ink && other.area > outline.area && other.path.contains(point)
            })
        };
        let mut black = self
            .silhouettes
            .iter()
            .filter(|outline| outer.contains(&outline.ink));

        self.inks[ink].colour == BLUE
            && self.inks[ink].lines.len() >= FEWEST_BLUE_HOLES
            && self.samples(ink).all(|path| path.closed)
            && !black.any(has_a_hole)
    }
}

fn is_same_area(a: f64, b: f64) -> bool {
    (a - b).abs() <= SAME_AREA * a.max(b)
}
