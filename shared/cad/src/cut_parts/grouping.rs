//! Counts equal parts together.

use std::collections::BTreeMap;

use kerfline_drawing::Text;
use kerfline_geometry::{Affine, Point, Region, Vec2, group_alike};
use kerfline_model::nest::Mark;

use super::CutPart;
use crate::box_tree::{BoxTree, point_box};

/// Outlines are alike within this share of the gap tolerance, since a gap is a slip but a size is meant.
const LIKENESS: f64 = 0.1;
/// Parts are looked up by the length of their marks, in steps of this share of the gap tolerance.
const LENGTH_STEP: f64 = 0.01;
/// Like marks' lengths may add up to this share more or less, as their curves were each turned to arcs.
const LENGTH_NOISE: f64 = 1e-4;

/// What is compared of a mark.
struct Summary<'a> {
    mark: &'a Mark,
    length: f64,
    /// The mean of its points.
    centre: Point,
    /// Its ends, or its centre twice if it is closed.
    ends: [Point; 2],
}

/// The first of some equal parts.
struct Original<'a> {
    region: usize,
    marks: Vec<Summary<'a>>,
    /// Takes it back onto the first part with its outline.
    motion_back: Affine,
    quantity: usize,
}

/// The distinct parts, in the order of the regions. Equal outlines with different marks are different parts.
pub(super) fn grouped(
    regions: &[Region],
    marks: &[Vec<Mark>],
    texts: &[Vec<&Text>],
    tolerance: f64,
) -> Vec<CutPart> {
    let step = (tolerance * LENGTH_STEP).max(f64::MIN_POSITIVE);
    let mut originals: Vec<Original> = Vec::new();
    for group in group_alike(regions, tolerance * LIKENESS) {
        let mut by_length: BTreeMap<(usize, u64), Vec<usize>> = BTreeMap::new();
        for (region, motion) in group {
            let own: Vec<Summary> = marks[region].iter().map(Summary::of).collect();
            let length: f64 = own.iter().map(|mark| mark.length).sum();
            let noise = length * LENGTH_NOISE + step;
            let key = |length: f64| (own.len(), (length / step) as u64);

            let centres = BoxTree::new(own.iter().map(|mark| point_box(mark.centre)));
            let is_alike = |number: &usize| {
                let original = &originals[*number];
                let motion = motion * original.motion_back;
                original
                    .marks
                    .iter()
                    .all(|mark| mark.is_among(&own, &centres, motion, tolerance))
            };
            let near = by_length.range(key(length - noise)..=key(length + noise));
            match near
                .flat_map(|(_, numbers)| numbers)
                .copied()
                .find(is_alike)
            {
                Some(number) => originals[number].quantity += 1,
                None => {
                    by_length
                        .entry(key(length))
                        .or_default()
                        .push(originals.len());
                    originals.push(Original {
                        region,
                        marks: own,
                        motion_back: motion.inverse(),
                        quantity: 1,
                    });
                }
            }
        }
    }

    originals.sort_by_key(|original| original.region);
    let part = |Original {
                    region, quantity, ..
                }| CutPart {
        region: regions[region].clone(),
        marks: marks[region].clone(),
        quantity,
        label: label(&texts[region]),
        thickness: None,
    };
    originals.into_iter().map(part).collect()
}

/// The largest text, or the first of the largest.
fn label(texts: &[&Text]) -> Option<String> {
    let largest = texts
        .iter()
        .rev()
        .max_by(|a, b| a.height.total_cmp(&b.height))?;
    Some(largest.value.clone())
}

impl Summary<'_> {
    fn of(mark: &Mark) -> Summary<'_> {
        let path = &mark.path;
        let start = path.points().next().unwrap_or_default();
        let mut length = 0.0;
        let mut moment = Vec2::ZERO;
        for segment in path.segments() {
            // Simpson's rule, so that it matters little where a curve was divided.
            let [from, half_way, to] = [0.0, 0.5, 1.0].map(|share| segment.at(share) - start);
            let own_length = segment.length();
            length += own_length;
            moment += (from + half_way * 4.0 + to) * (own_length / 6.0);
        }

        let centre = start + moment / length.max(f64::MIN_POSITIVE);
        Summary {
            mark,
            length,
            centre,
            ends: path.ends().filter(|_| !path.closed).unwrap_or([centre; 2]),
        }
    }

    fn is_among(
        &self,
        others: &[Summary],
        centres: &BoxTree,
        motion: Affine,
        tolerance: f64,
    ) -> bool {
        let centre = motion * self.centre;
        let [start, end] = self.ends.map(|end| motion * end);
        let corner = motion * self.mark.path.points().next().unwrap_or_default();

        let is_same = |other: &Summary| {
            let has_end = |end: Point| other.ends.iter().any(|own| own.distance(end) <= tolerance);
            other.mark.layer == self.mark.layer
                && other.mark.role == self.mark.role
                && (other.length - self.length).abs() <= tolerance
                && has_end(start)
                && has_end(end)
                && other
                    .mark
                    .path
                    .segments()
                    .any(|segment| segment.distance_to(corner) <= tolerance)
        };
        let near = point_box(centre).inflate(tolerance, tolerance);
        centres.meeting(near).any(|other| is_same(&others[other]))
    }
}
