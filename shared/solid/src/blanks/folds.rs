//! Tells where there is material under folded faces, such as a thread's flanks, whose own shadow is not known.

use glam::DVec3;
use kerfline_cad::CadResult;
use kerfline_cad::box_tree::{BoxTree, point_box};
use kerfline_geometry::{Path, Point, Region, Segment};

use super::projection::Projection;
use super::view::{Facing, View};
use crate::skin::{Curve, Face, Surface};

/// A place this many gaps behind a wall is in the material.
const BEHIND_WALL: f64 = 3.0;
/// A folded face may stand out of the outline by this share of the blank's width, as the end of a thread does.
const MOST_OVERHANG: f64 = 0.02;

/// What the walls and the rounded edges tell of a solid's shadow.
pub(super) struct Walls {
    /// The lines that they stand on.
    pub footprints: Vec<Path>,
    /// Places just behind them.
    in_material: BoxTree<Point>,
    round: BoxTree<RoundWall>,
    gap: f64,
}

#[derive(Clone, Copy)]
struct RoundWall {
    centre: Point,
    radius: f64,
    is_hollow: bool,
}

impl Walls {
    /// Empty if the only folded faces are cross holes, which always lie under other faces.
    pub fn round_folds(projection: &mut Projection) -> CadResult<Walls> {
        let view = projection.view;
        let gap = view.skin.gap;
        let mut footprints = Vec::new();
        let mut places = Vec::new();
        let mut round = Vec::new();

        if folds(view).next().is_some() {
            for wall in view.facing(Facing::Wall) {
                footprints.extend(projection.footprint(wall)?);
                match &wall.surface {
                    Surface::Cylinder(cylinder) => round.push(RoundWall {
                        centre: view.seen(cylinder.section.centre),
                        radius: cylinder.section.arms[0].length(),
                        is_hollow: cylinder.is_hollow,
                    }),
                    _ => places.extend(places_behind(view, wall)),
                }
            }
        }

        for face in folds(view) {
            if let Surface::Cylinder(rod) = &face.surface {
                footprints.push(projection.rod_shadow(face, rod.axis));
                places.push(view.seen(rod.section.at(0.5).midpoint(rod.section.centre)));
            }
        }

        let boxed = |wall: RoundWall| {
            let reach = wall.radius + gap;
            (point_box(wall.centre).inflate(reach, reach), wall)
        };
        Ok(Walls {
            footprints,
            in_material: BoxTree::of(places.into_iter().map(|place| (point_box(place), place))),
            round: BoxTree::of(round.into_iter().map(boxed)),
            gap,
        })
    }

    /// Whether the cell lies on the material's side of a wall.
    pub fn have_behind(&self, cell: &Region) -> bool {
        let mut near = self.in_material.meeting(cell.bounds());
        let mut sides = cell.contours().flat_map(Path::segments);
        near.any(|place| cell.contains(place))
            || sides.any(|side| self.is_round_with_material_on_left(side))
    }

    fn is_round_with_material_on_left(&self, side: Segment) -> bool {
        let middle = side.at(0.5);
        self.round.at(middle).any(|wall| {
            let is_on_wall =
                |point: &Point| (point.distance(wall.centre) - wall.radius).abs() <= self.gap;
            let has_centre_on_left = side.tangent(0.5).cross(wall.centre - middle) > 0.0;
            [side.from, middle, side.to].iter().all(is_on_wall)
                && has_centre_on_left != wall.is_hollow
        })
    }
}

/// Whether the face is the wall of a round hole, or part of it.
pub(super) fn is_hole(face: &Face) -> bool {
    matches!(&face.surface, Surface::Cylinder(cylinder) if cylinder.is_hollow)
}

/// The folded faces that are not cross holes.
fn folds<'a>(view: &'a View) -> impl Iterator<Item = &'a Face> {
    view.facing(Facing::Folded).filter(|face| !is_hole(face))
}

fn places_behind(view: &View, wall: &Face) -> Vec<Point> {
    let behind =
        |point: DVec3, normal: DVec3| view.seen(point - normal * BEHIND_WALL * view.skin.gap);
    if let Surface::Plane { normal, .. } = wall.surface {
        let sum: DVec3 = view.skin.edges_of(wall).map(Curve::middle).sum();
        return vec![behind(sum / wall.edges.len() as f64, normal)];
    }

    wall.samples
        .iter()
        .map(|sample| behind(sample.point, sample.normal))
        .collect()
}

/// Whether the edges of the folded faces lie within the outline. If not, the true shadow is larger.
pub(super) fn lie_within(view: &View, outline: &Path) -> bool {
    let reach = MOST_OVERHANG * outline.bounds().size().min_side();
    let is_within = |point: Point| {
        outline.contains(point)
            || outline
                .segments()
                .any(|side| side.distance_to(point) <= reach)
    };

    folds(view)
        .flat_map(|face| view.skin.edges_of(face))
        .all(|edge| is_within(view.seen(edge.middle())))
}
