//! Free space, fenced in by walls, and the areas of it that are wide enough to use.

use std::collections::BTreeMap;

use kerfline_geometry::{Boolean, Path, Point, Rect, Region, Vec2, combine, convex_hull};

use super::wall::{self, Wall};

/// The solids whose outlines are followed: those that leave most of their boxes empty. The rest count as their boxes.
const MOST_FOLLOWED: usize = 40;
const MOST_WALLS_OF_A_SOLID: usize = 24;
const MOST_WALLS_OF_STOCK: usize = 48;
/// A solid's corners share a wall if they are within this share of a cell from a line.
const WALL_TOLERANCE: f64 = 0.25;
/// Arcs are followed to this share of a cell.
const ARC_TOLERANCE: f64 = 0.02;
/// In mm. The error of arithmetic.
const NOISE: f64 = 1e-5;

/// The lengths that a search for remnants works to, in mm.
#[derive(Clone, Copy)]
pub struct Scale {
    /// The side of the upright square that must be able to reach all of a remnant.
    pub square: f64,
    /// How far remnants keep from solids.
    pub gap: f64,
    /// Boxes whose corners fall in the same cells of this size count as one.
    pub cell: f64,
    /// Boxes grow to whole steps of this.
    pub step: f64,
}

pub struct Space<'a> {
    whole: &'a Region,
    scale: Scale,
    walls: Vec<Wall>,
    /// The solids that have walls only along their contours. Holes that have no walls are filled in.
    followed: Vec<Region>,
}

impl<'a> Space<'a> {
    /// `whole` has straight edges.
    pub fn within(whole: &'a Region, scale: Scale) -> Space<'a> {
        Space::fenced(whole, scale, usize::MAX)
    }

    /// The same, but an outline of many corners gives up a little of its edge.
    pub fn roughly_within(whole: &'a Region, scale: Scale) -> Space<'a> {
        Space::fenced(whole, scale, MOST_WALLS_OF_STOCK)
    }

    fn fenced(whole: &'a Region, scale: Scale, most_walls: usize) -> Space<'a> {
        let fence = |ring: &Path| wall::along_ring(ring.points().collect(), 0.0, most_walls, 0.0);
        Space {
            whole,
            scale,
            walls: whole.contours().flat_map(fence).collect(),
            followed: Vec::new(),
        }
    }

    /// However many solids there are, they take a bounded number of walls.
    pub fn keep_clear_of(&mut self, solids: &[Region]) {
        let mut by_waste: Vec<(f64, &Region)> = solids
            .iter()
            .map(|solid| (solid.bounds().area() - solid.area(), solid))
            .collect();
        by_waste.sort_by(|a, b| b.0.total_cmp(&a.0));

        let least_waste = self.scale.square.max(self.scale.cell).powi(2);
        let mut boxes: BTreeMap<[i64; 4], Rect> = BTreeMap::new();
        for (rank, (waste, solid)) in by_waste.into_iter().enumerate() {
            if rank < MOST_FOLLOWED && waste >= least_waste && self.follow(solid) {
                continue;
            }

            let bounds = solid.bounds();
            let cells = [bounds.x0, bounds.y0, bounds.x1, bounds.y1]
                .map(|side| (side / self.scale.cell).floor() as i64);
            let shared = boxes.entry(cells).or_insert(bounds);
            *shared = shared.union(bounds);
        }

        for bounds in boxes.into_values() {
            self.walls.push(Wall::upright(self.with_gap(bounds)));
        }
    }

    /// Puts walls along a solid's outline and round its roomy holes. False if that would take too many.
    fn follow(&mut self, solid: &Region) -> bool {
        let Scale {
            square, gap, cell, ..
        } = self.scale;
        let is_roomy = |ring: &&Path| ring.bounds().size().min_side() >= square;
        let holes = solid.holes.iter().filter(is_roomy).cloned();
        let solid = Region::new(solid.outline.clone(), holes);

        let mut walls = Vec::new();
        for ring in solid.contours() {
            let is_straight = ring.segments().all(|edge| edge.is_line());
            let error = ARC_TOLERANCE * cell;
            let margin = if is_straight { gap } else { gap + error };
            walls.extend(wall::along_ring(
                ring.flattened(error),
                WALL_TOLERANCE * cell,
                MOST_WALLS_OF_A_SOLID,
                margin,
            ));
            if walls.len() > 2 * MOST_WALLS_OF_A_SOLID {
                return false;
            }
        }

        self.walls.extend(walls);
        self.followed.push(solid);
        true
    }

    /// For a polygon of few corners, without holes.
    pub fn keep_exactly_clear_of(&mut self, polygon: &Region) {
        let ring = polygon.outline.points().collect();
        self.walls
            .extend(wall::along_ring(ring, 0.0, usize::MAX, self.scale.gap));
        self.followed.push(polygon.clone());
    }

    pub fn slit(&mut self, from: Point, to: Point, width: f64) {
        self.walls.push(Wall::round(&[from, to], width / 2.0));
    }

    fn with_gap(&self, bounds: Rect) -> Rect {
        let Scale { gap, step, .. } = self.scale;
        let down = |side: f64| ((side - gap + NOISE) / step).floor() * step;
        let up = |side: f64| ((side + gap - NOISE) / step).ceil() * step;
        Rect::new(
            down(bounds.x0),
            down(bounds.y0),
            up(bounds.x1),
            up(bounds.y1),
        )
    }

    /// What the square covers from each region that its centre can slide about in, largest first. Two such areas
    /// may overlap.
    pub fn usable_areas(&self) -> impl Iterator<Item = Region> + use<> {
        let square = self.scale.square;
        let swept_area = |centres: &Region| centres.area() + centres.perimeter() * square / 2.0;

        let mut regions = self.centres();
        regions.sort_by(|a, b| swept_area(b).total_cmp(&swept_area(a)));
        regions
            .into_iter()
            .filter_map(move |centres| covered_from(centres, square))
    }

    /// Where the square's centre may be.
    fn centres(&self) -> Vec<Region> {
        let square = self.scale.square;
        let frame = Region::new(Path::rectangle(self.whole.bounds()), []);
        let barred: Vec<Region> = self
            .walls
            .iter()
            .map(|wall| swept(&wall.corners, square))
            .collect();

        // No wall crosses a region, so one point tells on which side of the walls it is.
        let mut regions = combine(Boolean::Difference, &[frame], &barred).unwrap_or_default();
        regions.retain(|region| region.outline.points().take(1).any(|at| self.is_free(at)));
        regions
    }

    fn is_free(&self, point: Point) -> bool {
        self.whole.contains(point) && !self.followed.iter().any(|solid| solid.contains(point))
    }

    /// Whether a polygon is wholly free. It uses no booleans, so it catches their mistakes.
    pub fn holds(&self, polygon: &Region) -> bool {
        let edges = || polygon.outline.segments();
        let intrudes = |wall: &Wall| {
            edges().any(|edge| wall.is_crossed_by(edge))
                || polygon.contains(wall.centre()) && edges().all(|edge| wall.is_centred_off(edge))
        };

        let (inside, depth) = polygon.deepest_point();
        let is_in_wall = |wall: &Wall| Path::through(wall.corners, true).contains(inside);
        depth > 0.0
            && self.is_free(inside)
            && !self
                .walls
                .iter()
                .any(|wall| intrudes(wall) || is_in_wall(wall))
    }
}

/// An estimate of the walls in a space that is roughly within `outline`, and keeps clear of these solids.
pub fn wall_count<'a>(
    outline: &Path,
    solids: impl Iterator<Item = &'a Region>,
    square: f64,
) -> usize {
    let mut walls = outline.vertices.len().min(MOST_WALLS_OF_STOCK);
    let mut followed = 0;
    let mut boxed = 0;
    for solid in solids {
        if followed < MOST_FOLLOWED && solid.bounds().area() - solid.area() >= square * square {
            followed += 1;
            walls += solid.outline.vertices.len().min(MOST_WALLS_OF_A_SOLID);
        } else {
            boxed += 1;
        }
    }

    // Boxes cross few others, so they take less time than walls along outlines do.
    walls + boxed / 4
}

/// What the square covers while its centre is among these points.
fn swept(points: &[Point], square: f64) -> Region {
    let half = square / 2.0;
    let reach = [(-half, -half), (half, -half), (half, half), (-half, half)].map(Vec2::from);
    let corners = points
        .iter()
        .flat_map(|&point| reach.map(|corner| point + corner));
    Region::new(Path::through(convex_hull(corners.collect()), true), [])
}

fn covered_from(centres: Region, square: f64) -> Option<Region> {
    let edges = centres.contours().flat_map(Path::segments);
    let rim: Vec<Region> = edges
        .map(|edge| swept(&[edge.from, edge.to], square))
        .collect();

    let covered = combine(Boolean::Union, &[centres], &rim).ok()?;
    let [covered] = <[Region; 1]>::try_from(covered).ok()?;
    let plain = |ring: &Path| ring.simplified(NOISE);
    Some(Region::new(
        plain(&covered.outline),
        covered.holes.iter().map(plain),
    ))
}
