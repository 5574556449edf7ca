//! Which edges leave each node, and the chains that they form.

use std::f64::consts::TAU;

use super::Network;
use crate::carrier::Carrier;
use crate::motion::heading;

/// Edges that leave a node closer than this, in radians, may have been tangent before rounding.
const NEARLY_TANGENT: f64 = 0.05;
/// Such edges are told apart this far along the shortest of them: short of its end, which they may
/// share.
const LOOK_AHEAD: f64 = 0.99;

/// An edge, in one direction. Edge 3 is half-edge 6 when run forward, and 7 when run backward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct HalfEdge(pub usize);

impl HalfEdge {
    pub fn forward(edge: usize) -> HalfEdge {
        HalfEdge(edge * 2)
    }

    pub fn edge(self) -> usize {
        self.0 / 2
    }

    pub fn is_forward(self) -> bool {
        self.0.is_multiple_of(2)
    }

    /// The same edge, in the other direction.
    pub fn twin(self) -> HalfEdge {
        HalfEdge(self.0 ^ 1)
    }

    /// The half-edges that lead into a chain from its two ends. The chain must not be empty.
    pub fn tips(chain: &[HalfEdge]) -> [HalfEdge; 2] {
        [chain[0], chain[chain.len() - 1].twin()]
    }
}

/// The half-edges that leave each node.
pub(crate) struct Adjacency {
    /// Those of node 0, then those of node 1, and so on.
    leaving: Vec<HalfEdge>,
    /// Where each node's half-edges start in `leaving`, and lastly the length of that list.
    starts: Vec<usize>,
}

/// A chain of half-edges, each starting where the one before it ends.
pub(crate) struct Strand {
    pub halves: Vec<HalfEdge>,
    pub closed: bool,
}

impl Adjacency {
    /// Leaves out the edges that are not wanted.
    pub fn of(network: &Network, is_wanted: impl Fn(usize) -> bool) -> Adjacency {
        let halves = (0..network.edges.len() * 2)
            .map(HalfEdge)
            .filter(|half| is_wanted(half.edge()));

        // A counting sort by origin: each entry begins as the end of its node's range, and is
        // counted down to the start as the range fills.
        let mut starts = vec![0; network.node_count() + 1];
        for half in halves.clone() {
            starts[network.origin(half)] += 1;
        }
        for node in 1..starts.len() {
            starts[node] += starts[node - 1];
        }

        let mut leaving = vec![HalfEdge(0); starts[network.node_count()]];
        for half in halves.rev() {
            let slot = &mut starts[network.origin(half)];
            *slot -= 1;
            leaving[*slot] = half;
        }

        Adjacency { leaving, starts }
    }

    pub fn at(&self, node: usize) -> &[HalfEdge] {
        &self.leaving[self.starts[node]..self.starts[node + 1]]
    }

    /// For each half-edge, the next one round the face on its left.
    pub fn successors(mut self, network: &Network) -> Vec<HalfEdge> {
        let mut next: Vec<HalfEdge> = (0..network.edges.len() * 2).map(HalfEdge).collect();
        for range in self.starts.windows(2) {
            let fan = &mut self.leaving[range[0]..range[1]];
            if fan.len() > 2 {
                sort_counter_clockwise(network, fan);
            }
            for (index, half) in fan.iter().enumerate() {
                next[half.twin().0] = fan[(index + fan.len() - 1) % fan.len()];
            }
        }

        next
    }

    /// The longest chains that stop at every junction.
    pub fn strands(&self, network: &Network) -> Vec<Strand> {
        self.strands_through(network, |_| Vec::new())
    }

    /// The longest chains, going on at a junction where one path runs through it.
    pub fn strands_by_source(&self, network: &Network) -> Vec<Strand> {
        let source = |half: &HalfEdge| network.edges[half.edge()].source;
        self.strands_through(network, |fan| {
            let mut fan = fan.to_vec();
            fan.sort_by_key(source);
            fan.chunk_by(|a, b| source(a) == source(b))
                .filter_map(|pair| pair.try_into().ok())
                .collect()
        })
    }

    /// The longest chains, going on at a junction between the pairs of half-edges that `pair_up`
    /// picks.
    fn strands_through(
        &self,
        network: &Network,
        pair_up: impl Fn(&[HalfEdge]) -> Vec<[HalfEdge; 2]>,
    ) -> Vec<Strand> {
        let mut onward = vec![None; network.edges.len() * 2];
        let mut link = |[a, b]: [HalfEdge; 2]| {
            onward[a.twin().0] = Some(b);
            onward[b.twin().0] = Some(a);
        };
        for node in 0..network.node_count() {
            match self.at(node) {
                &[a, b] => link([a, b]),
                fan => {
                    for pair in pair_up(fan) {
                        link(pair);
                    }
                }
            }
        }

        let mut is_waiting = vec![false; network.edges.len()];
        for half in &self.leaving {
            is_waiting[half.edge()] = true;
        }

        let mut strands = Vec::new();
        for edge in 0..network.edges.len() {
            if is_waiting[edge] {
                let strand = Strand::containing(HalfEdge::forward(edge), &onward);
                for half in &strand.halves {
                    is_waiting[half.edge()] = false;
                }
                strands.push(strand);
            }
        }

        strands
    }
}

impl Strand {
    /// Follows `onward`, which gives the half-edge after each, both ways from `first`.
    fn containing(first: HalfEdge, onward: &[Option<HalfEdge>]) -> Strand {
        let after = |start: HalfEdge| std::iter::successors(onward[start.0], |half| onward[half.0]);

        let mut ahead = vec![first];
        ahead.extend(after(first).take_while(|half| *half != first));
        let last = ahead[ahead.len() - 1];
        if onward[last.0].is_some() {
            return Strand {
                halves: ahead,
                closed: true,
            };
        }

        let mut halves: Vec<HalfEdge> = after(first.twin()).map(HalfEdge::twin).collect();
        halves.reverse();
        halves.extend(ahead);
        Strand {
            halves,
            closed: false,
        }
    }
}

/// A half-edge, and the angle at which it leaves its node.
struct Spoke {
    angle: f64,
    half: HalfEdge,
}

/// Sorts the edges that leave a node by their tangents. Where tangents nearly agree, it goes by
/// where the edges have got to a little way on.
fn sort_counter_clockwise(network: &Network, fan: &mut [HalfEdge]) {
    let spoke = |&half: &HalfEdge| Spoke {
        angle: heading(network.directed(half).tangent(0.0)),
        half,
    };
    let mut spokes: Vec<Spoke> = fan.iter().map(spoke).collect();
    spokes.sort_by(|a, b| a.angle.total_cmp(&b.angle));

    // Start after the widest gap, so that no bunch straddles the seam at ±π.
    let gap_before = |index: usize| match index {
        0 => spokes[0].angle + TAU - spokes[spokes.len() - 1].angle,
        _ => spokes[index].angle - spokes[index - 1].angle,
    };
    let seam = (0..spokes.len())
        .max_by(|a, b| gap_before(*a).total_cmp(&gap_before(*b)))
        .unwrap_or(0);
    for spoke in spokes[..seam].iter_mut() {
        spoke.angle += TAU;
    }
    spokes.rotate_left(seam);

    for bunch in spokes
        .chunk_by_mut(|a, b| b.angle - a.angle < NEARLY_TANGENT)
        .filter(|bunch| bunch.len() > 1)
    {
        let shortest = bunch
            .iter()
            .map(|spoke| network.directed(spoke.half).chord().hypot())
            .fold(f64::MAX, f64::min);
        for Spoke { angle, half } in bunch.iter_mut() {
            let curvature = Carrier::of(&network.directed(*half)).curvature;
            *angle += libm::asin(curvature * shortest * LOOK_AHEAD / 2.0);
        }
        bunch.sort_by(|a, b| a.angle.total_cmp(&b.angle));
    }

    for (slot, spoke) in fan.iter_mut().zip(spokes) {
        *slot = spoke.half;
    }
}
