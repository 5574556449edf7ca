//! Counts equal blanks together.

use kerfline_cad::box_tree::BoxTree;
use kerfline_cad::cut_parts::CutPart;
use kerfline_cad::saving::MOST_LABEL_CHARACTERS;
use kerfline_geometry::{Affine, Region, box_distance, congruence};
use kerfline_model::nest::Mark;
use kerfline_model::words::shortened;

use super::shapes::{Bar, Flat, is_like};

/// Solids with equal blanks.
pub(crate) struct Group<T> {
    pub blank: T,
    pub names: Vec<String>,
    pub quantity: usize,
}

/// A blank is an outline and a height: a flat part's thickness, or a bar's length.
pub(super) trait Extruded {
    fn region(&self) -> &Region;
    fn height(&mut self) -> &mut f64;
    /// Whether the other, which is as high, is cut in just the same way.
    fn is_cut_like(&self, other: &Self, tolerance: f64) -> bool;
}

impl<T> Group<T> {
    pub fn label(&self) -> String {
        shortened(&self.names.join(", "), MOST_LABEL_CHARACTERS)
    }
}

impl Group<Flat> {
    pub fn part(&self) -> CutPart {
        CutPart {
            region: self.blank.region.clone(),
            marks: self.blank.marks.clone(),
            quantity: self.quantity,
            label: Some(self.label()),
            thickness: Some(self.blank.thickness),
        }
    }
}

/// The groups are in the order of their first members.
pub(super) fn grouped<T: Extruded>(blanks: Vec<(&str, T)>, tolerance: f64) -> Vec<Group<T>> {
    let mut groups: Vec<Group<T>> = Vec::new();
    // Each group's height and area, which tell most blanks apart at little cost.
    let mut sizes: Vec<(f64, f64)> = Vec::new();
    for (name, mut blank) in blanks {
        // All that are cut from one sheet get the very same thickness.
        let own = *blank.height();
        let mut heights = sizes.iter().map(|(height, _)| *height);
        let height = heights
            .find(|height| (height - own).abs() <= tolerance)
            .unwrap_or(own);
        *blank.height() = height;

        let area = blank.region().area();
        let area_slack = tolerance * blank.region().perimeter();
        let equal = groups.iter_mut().zip(&sizes).find(|(group, size)| {
            size.0 == height
                && (size.1 - area).abs() <= area_slack
                && group.blank.is_cut_like(&blank, tolerance)
        });

        if let Some((group, _)) = equal {
            group.quantity += 1;
            if !group.names.iter().any(|known| known == name) {
                group.names.push(name.to_owned());
            }
        } else {
            sizes.push((height, area));
            groups.push(Group {
                blank,
                names: vec![name.to_owned()],
                quantity: 1,
            });
        }
    }

    groups
}

impl Extruded for Bar {
    fn region(&self) -> &Region {
        &self.profile
    }

    fn height(&mut self) -> &mut f64 {
        &mut self.length
    }

    fn is_cut_like(&self, other: &Bar, tolerance: f64) -> bool {
        is_like(&self.profile, &other.profile, tolerance)
            && self.ends.are_like(&other.ends, tolerance)
    }
}

impl Extruded for Flat {
    fn region(&self) -> &Region {
        &self.region
    }

    fn height(&mut self) -> &mut f64 {
        &mut self.thickness
    }

    /// A part with a worked face can't be turned over, so its mirror image is another part.
    fn is_cut_like(&self, other: &Flat, tolerance: f64) -> bool {
        if self.marks.len() != other.marks.len() {
            return false;
        }
        if self.marks.is_empty() {
            return is_like(&self.region, &other.region, tolerance);
        }

        congruence(&with_marks(self), &with_marks(other), tolerance)
            .is_some_and(|motion| have_same_layers(&self.marks, &other.marks, motion, tolerance))
    }
}

/// The region with its marks as further contours, so that both are lined up at once.
fn with_marks(flat: &Flat) -> Region {
    let mut region = flat.region.clone();
    region
        .holes
        .extend(flat.marks.iter().map(|mark| mark.path.clone()));
    region
}

/// Whether the motion takes each mark onto one of the same role and depth.
fn have_same_layers(marks: &[Mark], others: &[Mark], motion: Affine, tolerance: f64) -> bool {
    let others = BoxTree::of(others.iter().map(|other| (other.path.bounds(), other)));
    marks.iter().all(|mark| {
        let bounds = mark.path.transformed(motion).bounds();
        others.meeting(bounds).any(|other| {
            other.layer == mark.layer
                && box_distance(other.path.bounds(), bounds) <= 2.0 * tolerance
        })
    })
}
