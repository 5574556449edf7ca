//! Draws a skin's edges as a view sees them, within a limit on the work.

use std::cell::Cell;
use std::f64::consts::FRAC_PI_2;

use glam::DVec3;
use kerfline_cad::{CadError, CadResult};
use kerfline_geometry::{Path, convex_hull, fit_arcs};
use occt_wasm::{OcctKernel, ShapeHandle};

use super::view::View;
use crate::kernel::Kernel;
use crate::profiles::edge_path;
use crate::skin::{Conic, Curve, Face, Surface};

/// The most points of splines that one view asks the kernel for, and the most segments that it draws. Each takes about
/// a second, after which the solid is given up so that the rest of the model is still listed.
const MOST_SPLINE_POINTS: usize = 400_000;
const MOST_SEGMENTS: usize = 200_000;
/// Curves become arcs within this share of the gap that is closed between them.
const FIT_SHARE: f64 = 0.1;
/// A spline is first cut at these shares, so that no wave hides between samples.
const SPLINE_BREAKS: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

pub(super) struct Projection<'a> {
    pub view: &'a View<'a>,
    kernel: &'a mut Kernel,
    spline_points: Cell<usize>,
    segments: usize,
}

impl<'a> Projection<'a> {
    pub fn new(kernel: &'a mut Kernel, view: &'a View<'a>) -> Projection<'a> {
        Projection {
            view,
            kernel,
            spline_points: Cell::new(0),
            segments: 0,
        }
    }

    /// Leaves out the edges that are seen end on.
    pub fn edges<'c>(
        &mut self,
        curves: impl IntoIterator<Item = &'c Curve>,
    ) -> CadResult<Vec<Path>> {
        let view = self.view;
        let mut paths = Vec::new();
        for curve in curves {
            let path = match curve {
                Curve::Line(ends) => Path::through(ends.map(|end| view.seen(end)), false),
                Curve::Conic(conic) => conic_path(view, conic),
                &Curve::Free {
                    edge, start, end, ..
                } => {
                    let breaks = SPLINE_BREAKS.map(|share| start + share * (end - start));
                    let points = &self.spline_points;
                    self.kernel
                        .run(|occt| Ok(spline_path(occt, view, edge, &breaks, points)))??
                }
            };

            self.segments += path.vertices.len();
            if self.segments > MOST_SEGMENTS {
                return Err(too_intricate());
            }
            if path.length() > fit_tolerance(view) {
                paths.push(path);
            }
        }

        Ok(paths)
    }

    /// The line that a wall stands on, without following edges that may wind round it.
    pub fn footprint(&mut self, wall: &Face) -> CadResult<Vec<Path>> {
        let view = self.view;
        let edges = view.skin.edges_of(wall);
        match &wall.surface {
            Surface::Plane { normal, .. } => {
                let along = normal.cross(view.up);
                let ends = [-along, along].map(|way| view.seen(furthest(edges.clone(), way)));
                Ok(vec![Path::through(ends, false)])
            }
            Surface::Cylinder(cylinder) => Ok(vec![conic_path(view, &cylinder.section)]),
            _ => self.edges(edges),
        }
    }

    /// The shadow of a rod that lies across the view, such as a panel's rounded edge.
    pub fn rod_shadow(&self, face: &Face, axis: DVec3) -> Path {
        let view = self.view;
        let sideways = axis.cross(view.up);
        let mut corners = Vec::new();
        for edge in view.skin.edges_of(face) {
            let ways = [sideways, -sideways, axis, -axis];
            corners.extend(ways.map(|way| view.seen(edge.furthest(way))));
        }
        Path::through(convex_hull(corners), true)
    }
}

pub(super) fn too_intricate() -> CadError {
    CadError::new("The solid is too intricate to tell what it is cut from.")
}

fn fit_tolerance(view: &View) -> f64 {
    view.skin.gap * FIT_SHARE
}

fn furthest<'a>(curves: impl Iterator<Item = &'a Curve>, along: DVec3) -> DVec3 {
    curves
        .map(|curve| curve.furthest(along))
        .max_by(|a, b| a.dot(along).total_cmp(&b.dot(along)))
        .unwrap_or_default()
}

fn conic_path(view: &View, conic: &Conic) -> Path {
    let [first, second] = conic.arms.map(|arm| view.seen(arm).to_vec2());
    let longer = if first.hypot() >= second.hypot() {
        first
    } else {
        second
    };

    let is_edge_on = first.cross(second).abs() <= fit_tolerance(view) * longer.hypot();
    if is_edge_on {
        let along = view.across[0] * longer.x + view.across[1] * longer.y;
        let ends = [-along, along].map(|way| view.seen(conic.furthest(way)));
        return Path::through(ends, false);
    }

    let breaks: &[f64] = if conic.sweep() > FRAC_PI_2 {
        &[0.0, 0.5, 1.0]
    } else {
        &[0.0, 1.0]
    };
    fit_arcs(
        |share| view.seen(conic.at(share)),
        breaks,
        fit_tolerance(view),
    )
}

fn spline_path(
    occt: &mut OcctKernel,
    view: &View,
    edge: ShapeHandle,
    breaks: &[f64],
    points_asked: &Cell<usize>,
) -> CadResult<Path> {
    let seen = |point: DVec3| {
        points_asked.set(points_asked.get() + 1);
        view.seen(point)
    };

    match edge_path(occt, edge, breaks, fit_tolerance(view), seen) {
        Ok(path) if points_asked.get() <= MOST_SPLINE_POINTS => Ok(path),
        _ => Err(too_intricate()),
    }
}
