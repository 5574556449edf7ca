//! Finds the nodes that may move to close a gap, and the edges that each may move onto.

use kurbo::Vec2;

use super::adjacency::Strand;
use super::{Adjacency, Cut, HalfEdge, Network};
use crate::carrier::Carrier;
use crate::disjoint_sets::DisjointSets;
use crate::index::{BoxIndex, around};
use crate::limits::TooComplex;

/// As a multiple of the tolerance. An edge shorter than this belongs to a fine curve, and a loose
/// end may not move onto this much of the line that leads to it.
pub(super) const NEIGHBOURHOOD: f64 = 2.0;
/// The furthest that a node can end up from where it was drawn, as a multiple of the tolerance.
pub(super) const MOST_DRIFT: f64 = 1.5;
/// A node considers only its nearest edges, which bounds the cost of a tolerance that is far too
/// large.
const MOST_NEIGHBOURS: usize = 16;
/// As a multiple of the search's reach. Beside a longer chord, a carrier's level is at most twice
/// the distance, and is quicker to find.
const SHORT_CHORD: f64 = 4.0;

/// A node, or the nodes merged into it.
#[derive(Clone, Copy, Default)]
pub(super) struct Joint {
    /// How many edges meet here.
    pub degree: usize,
    /// Whether it is a vertex of a finely divided curve.
    pub is_fine: bool,
    /// The furthest that any node merged into it has moved.
    pub drift: f64,
    /// One of its edges.
    pub edge: usize,
    /// That edge's direction as it arrives, as long as its chord.
    pub arrival: Vec2,
}

impl Joint {
    pub fn is_loose(&self) -> bool {
        self.degree == 1
    }

    pub fn may_move(&self) -> bool {
        self.is_loose() || !self.is_fine
    }
}

/// Where an edge lies in its strand.
#[derive(Clone, Copy, Default)]
struct StrandPosition {
    strand: usize,
    /// The strand's first and last nodes.
    tips: [Tip; 2],
    strand_length: f64,
}

/// An end of a strand, as seen from one of its edges.
#[derive(Clone, Copy, Default)]
struct Tip {
    node: usize,
    /// The length of line from the edge to the node.
    distance: f64,
}

/// What is known of each node and edge while gaps are closed.
pub(super) struct GapSurvey {
    /// One for each node.
    pub joints: Vec<Joint>,
    /// One for each edge.
    positions: Vec<StrandPosition>,
    /// Which nodes have been merged.
    pub merged: DisjointSets,
}

impl Network {
    pub(super) fn survey(&self) -> GapSurvey {
        let adjacency = Adjacency::of(self, |_| true);
        let lengths: Vec<f64> = (0..self.edges.len())
            .map(|edge| self.segment(edge).length())
            .collect();
        let joint = |node: usize| {
            let fan = adjacency.at(node);
            let first = self.directed(*fan.first()?);
            let is_fine = fan
                .iter()
                .any(|half| lengths[half.edge()] < NEIGHBOURHOOD * self.tolerance);
            let arrival = -first.tangent(0.0) * first.chord().hypot();
            Some(Joint {
                degree: fan.len(),
                is_fine,
                drift: 0.0,
                edge: fan[0].edge(),
                arrival,
            })
        };

        let joints = (0..self.node_count())
            .map(|node| joint(node).unwrap_or_default())
            .collect();
        GapSurvey {
            joints,
            positions: self.strand_positions(&adjacency, &lengths),
            merged: DisjointSets::of(self.node_count()),
        }
    }

    fn strand_positions(&self, adjacency: &Adjacency, lengths: &[f64]) -> Vec<StrandPosition> {
        let mut positions = vec![StrandPosition::default(); self.edges.len()];
        for (strand, Strand { halves, .. }) in adjacency.strands(self).into_iter().enumerate() {
            let [first, last] = HalfEdge::tips(&halves).map(|tip| self.origin(tip));
            let strand_length = halves.iter().map(|half| lengths[half.edge()]).sum();

            let mut behind = 0.0;
            for edge in halves.iter().map(|half| half.edge()) {
                let ahead = strand_length - behind - lengths[edge];
                let tips = [
                    Tip {
                        node: first,
                        distance: behind,
                    },
                    Tip {
                        node: last,
                        distance: ahead,
                    },
                ];
                positions[edge] = StrandPosition {
                    strand,
                    tips,
                    strand_length,
                };
                behind += lengths[edge];
            }
        }

        positions
    }

    /// The edges that each node may end up on.
    pub(super) fn neighbours(&mut self, survey: &GapSurvey) -> Result<Vec<Cut>, TooComplex> {
        let index =
            BoxIndex::of((0..self.edges.len()).map(|edge| (edge, self.segment(edge).bounds())));
        let reach = self.tolerance * (1.0 + MOST_DRIFT);
        let mut neighbours = Vec::new();
        let mut near = Vec::new();
        for (node, joint) in survey.joints.iter().enumerate() {
            if joint.degree == 0 || !joint.may_move() {
                continue;
            }

            for edge in index.meeting(around(self.point(node), reach)) {
                self.work_limit.count_comparison()?;
                if self.edges[edge].ends.contains(&node) {
                    continue;
                }

                let segment = self.segment(edge);
                let point = self.point(node);
                let may_be_near = Carrier::of(&segment).level(point).abs() <= 2.0 * reach;
                if may_be_near || segment.chord().hypot() < SHORT_CHORD * reach {
                    let distance = segment.distance_to(point);
                    if distance <= reach && self.may_reach(survey, node, edge) {
                        near.push((distance, edge));
                    }
                }
            }

            near.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            for (_, edge) in near.drain(..).take(MOST_NEIGHBOURS) {
                neighbours.push(Cut { edge, node });
            }
        }

        Ok(neighbours)
    }

    /// Whether the node may move onto the edge.
    fn may_reach(&self, survey: &GapSurvey, node: usize, edge: usize) -> bool {
        let joint = &survey.joints[node];
        let own = &survey.positions[joint.edge];
        let other = &survey.positions[edge];
        let near = NEIGHBOURHOOD * self.tolerance;
        match joint.degree {
            1 if own.strand == other.strand => other
                .tips
                .iter()
                .all(|tip| tip.node != node || tip.distance >= near),
            // A short stub doesn't fold back onto the junction that it grows from.
            1 => {
                own.strand_length >= near
                    || own
                        .tips
                        .iter()
                        .all(|tip| !self.edges[edge].ends.contains(&tip.node))
            }
            2 if own.strand == other.strand => false,
            _ => !self.are_tangent(joint.edge, edge),
        }
    }

    /// Tangent curves run close for a long way with no gap to close.
    fn are_tangent(&self, edge: usize, other: usize) -> bool {
        let [own, other] = [edge, other].map(|edge| Carrier::of(&self.segment(edge)));
        other.level(own.apex).abs() > self.tolerance
            && own.meet(&other, self.resolution).touch.is_some()
    }
}
