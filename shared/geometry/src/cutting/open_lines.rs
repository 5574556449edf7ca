//! Sorts the lines that bound no part into slits, strays and overshoots.

use super::OpenLine;
use super::faces::Faces;
use super::material::Material;
use crate::network::{Adjacency, HalfEdge};
use crate::trace::{Repair, RepairKind};

/// What the rest of a path is used for.
#[derive(Clone, Copy, Default)]
struct PathUse {
    bounds_a_part: bool,
    slit_length: f64,
}

/// The open lines, with their parts given by face. Overshoots go to `repairs` instead.
pub(super) fn find(faces: &Faces, material: &Material, repairs: &mut Vec<Repair>) -> Vec<OpenLine> {
    let network = &faces.network;
    let is_open = |edge: usize| {
        let half = HalfEdge::forward(edge);
        let is_strip = |half| {
            faces
                .beside(half)
                .is_some_and(|face| material.strips.contains(&face))
        };
        let is_flap = material.beside(half).is_some()
            && !material.changes_across(half)
            && faces.beside(half) != faces.beside(half.twin())
            && !is_strip(half)
            && !is_strip(half.twin());
        faces.join_along(edge).is_none() && (is_flap || !faces.layout.divides(edge))
    };

    let mut uses = vec![PathUse::default(); faces.strokes.path_count()];
    let mut degrees = vec![0_usize; network.node_count()];
    for (number, edge) in network.edges.iter().enumerate() {
        let half = HalfEdge::forward(number);
        if is_open(number) || material.changes_across(half) {
            for node in edge.ends {
                degrees[node] += 1;
            }
        }
        for source in edge
            .sources()
            .filter(|source| *source < faces.strokes.path_count())
        {
            if material.changes_across(half) {
                uses[source].bounds_a_part = true;
            } else if material.beside(half).is_some() && is_open(number) {
                uses[source].slit_length += network.segment(number).length();
            }
        }
    }

    let mut lines = Vec::new();
    for strand in Adjacency::of(network, is_open).strands_by_source(network) {
        let in_one_part = |a: &HalfEdge, b: &HalfEdge| material.beside(*a) == material.beside(*b);
        for halves in strand.halves.chunk_by(in_one_part) {
            let mut sources = network.sources_along(halves);
            sources.retain(|source| *source < uses.len());
            let part = material.beside(halves[0]);
            let length = network.length_of(halves);

            let is_spare = |half: &HalfEdge| {
                let mut drawn = network.edges[half.edge()].sources();
                drawn.any(|source| match uses.get(source) {
                    None => false,
                    Some(used) if part.is_none() => {
                        used.bounds_a_part || used.slit_length >= length
                    }
                    Some(used) => used.bounds_a_part && length <= longest_overshoot(faces, source),
                })
            };
            let tip = HalfEdge::tips(halves)
                .into_iter()
                .find(|half| degrees[network.origin(*half)] == 1);

            if !halves.iter().all(is_spare) || (part.is_some() && tip.is_none()) {
                let closed = strand.closed && halves.len() == strand.halves.len();
                lines.push(OpenLine {
                    path: network.path(halves.iter().copied(), closed),
                    sources,
                    part,
                });
            } else {
                repairs.push(Repair {
                    kind: RepairKind::Overshoot,
                    at: network.directed(tip.unwrap_or(halves[0])).from,
                    size: length,
                    source: sources[0],
                });
            }
        }
    }
    lines
}

/// How far a part's outline may run on into the part before that is a slit. A closed outline that
/// goes in and comes back out does so on purpose.
fn longest_overshoot(faces: &Faces, source: usize) -> f64 {
    if faces.strokes.is_closed(source) {
        faces.widest.corner_loop
    } else {
        faces.widest.bridge
    }
}
