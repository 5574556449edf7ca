//! The ends of lines that meet nothing, and which of them face each other.

use kurbo::{Point, Vec2};

use super::Widest;
use super::faces::Faces;
use crate::index::{BoxIndex, around};
use crate::network::{Adjacency, HalfEdge};

/// The cosine of the most that a line may turn to enter a bridge: 30°.
const IN_LINE: f64 = 0.866;
/// The cosine of 5°. Ends that point the same way within this are two slits side by side.
const SIDE_BY_SIDE: f64 = 0.996;
/// Gaps make up at most this share of what they close. With more, it is a dashed line or a letter.
pub(super) const MOST_GAP_SHARE: f64 = 0.2;
/// An end with more others than this in reach has no one way to be closed.
const MOST_NEARBY: usize = 64;

pub(super) struct LooseEnd {
    pub at: Point,
    /// The unit direction in which the line would go on.
    pub heading: Vec2,
    /// The half-edge that leaves it.
    pub half: HalfEdge,
    pub is_curved: bool,
    /// The length of the line that it ends.
    pub line_length: f64,
    /// The line's other end, if that is loose too.
    pub opposite: Option<usize>,
}

impl LooseEnd {
    pub fn is_in_line_with(&self, other: &LooseEnd) -> bool {
        let way = (other.at - self.at).normalize();
        self.heading.dot(way) >= IN_LINE && other.heading.dot(-way) >= IN_LINE
    }
}

pub(super) struct LooseEnds {
    pub ends: Vec<LooseEnd>,
    index: BoxIndex,
    widest: Widest,
}

impl LooseEnds {
    pub fn of(faces: &Faces) -> LooseEnds {
        let network = &faces.network;
        let mut degrees = vec![0_usize; network.node_count()];
        for node in network.edges.iter().flat_map(|edge| edge.ends) {
            degrees[node] += 1;
        }

        let mut ends = Vec::new();
        let open = Adjacency::of(network, |edge| !faces.layout.divides(edge));
        for line in open.strands_by_source(network) {
            let halves = line.halves;
            let line_length = network.length_of(&halves);
            let tips = HalfEdge::tips(&halves);
            let is_loose = |half: &HalfEdge| degrees[network.origin(*half)] == 1;

            let first = ends.len();
            let are_both_loose = tips.iter().all(is_loose);
            for (half, opposite) in tips.into_iter().zip([first + 1, first]) {
                if is_loose(&half) {
                    let segment = network.directed(half);
                    ends.push(LooseEnd {
                        at: segment.from,
                        heading: -segment.tangent(0.0),
                        half,
                        is_curved: !segment.is_line(),
                        line_length,
                        opposite: are_both_loose.then_some(opposite),
                    });
                }
            }
        }

        let places = ends.iter().map(|end| around(end.at, 0.0)).enumerate();
        LooseEnds {
            index: BoxIndex::of(places),
            ends,
            widest: faces.widest,
        }
    }

    /// The end that this one is to be joined to, if each is the other's only choice.
    pub fn partner(&self, end: usize) -> Option<usize> {
        let &[other] = &self.choices(end)[..] else {
            return None;
        };
        (self.choices(other) == [end]).then_some(other)
    }

    pub fn distance(&self, end: usize, other: usize) -> f64 {
        self.ends[end].at.distance(self.ends[other].at)
    }

    /// The ends that are a small gap away, or else the nearest one across a bridge.
    pub fn choices(&self, end: usize) -> Vec<usize> {
        let own = &self.ends[end];
        let in_reach = self.index.meeting(around(own.at, self.widest.bridge));
        let mut nearby: Vec<usize> = in_reach.take(MOST_NEARBY + 1).collect();
        if nearby.len() > MOST_NEARBY {
            return nearby;
        }

        nearby.retain(|&other| {
            let is_own_stub = own.opposite == Some(other)
                && self.distance(end, other) > MOST_GAP_SHARE * own.line_length;
            let is_beside = own.heading.dot(self.ends[other].heading) > SIDE_BY_SIDE;
            other != end && !is_own_stub && !is_beside
        });

        let is_within = |other: usize, reach: f64| self.distance(end, other) <= reach;
        if nearby
            .iter()
            .any(|other| is_within(*other, self.widest.gap))
        {
            nearby.retain(|other| is_within(*other, self.widest.gap));
            return nearby;
        }

        let nearest_in_line = nearby
            .into_iter()
            .filter(|other| is_within(*other, self.widest.bridge))
            .filter(|other| own.is_in_line_with(&self.ends[*other]))
            .min_by(|a, b| self.distance(end, *a).total_cmp(&self.distance(end, *b)));
        nearest_in_line.into_iter().collect()
    }
}
