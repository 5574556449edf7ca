//! Turns loose, gappy, doubled linework into faces with holes.

use kurbo::Point;

use crate::disjoint_sets::DisjointSets;
use crate::limits::TooComplex;
use crate::network::{Adjacency, FaceLayout, HalfEdge, Network, Ring, Winding};
use crate::path::Path;
use crate::region::Region;

#[derive(Clone, Debug)]
pub struct Tracing {
    /// Every bounded face, in the order in which the paths first touch them.
    pub faces: Vec<Face>,
    pub open_chains: Vec<Chain>,
    pub repairs: Vec<Repair>,
    clusters: Vec<Cluster>,
    network: Network,
    /// For each edge, whether it was trimmed as an overshoot.
    is_overshoot: Vec<bool>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    /// Its holes are the outsides of the clusters directly inside it.
    pub region: Region,
    /// How many faces lie round its cluster.
    pub depth: usize,
    /// Faces that share a side are in one cluster. Touching at a point, or a single line between,
    /// doesn't join them.
    pub cluster: usize,
    /// The paths along its outline, the one that gives most length first.
    pub sources: Vec<usize>,
}

/// Linework that bounds no face.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    pub path: Path,
    pub sources: Vec<usize>,
    /// The face that it lies in.
    pub face: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Repair {
    pub kind: RepairKind,
    pub at: Point,
    /// The width of a gap, or the length of what was dropped.
    pub size: f64,
    pub source: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RepairKind {
    /// An end or corner moved to meet another, or a line.
    Gap,
    /// A path that bounds a face ran on past it.
    Overshoot,
    /// An end met the middle of a segment.
    Junction,
    Crossing,
    /// A stretch was drawn twice.
    Duplicate,
    ZeroLength,
}

/// Faces that are joined by the sides that they share.
#[derive(Clone, Debug)]
struct Cluster {
    /// The path round its outside, clockwise.
    rim: Path,
    depth: usize,
    /// The face that it lies in.
    parent: Option<usize>,
}

/// Closes gaps up to `tolerance`. Sources in the result are indices of `paths`.
pub fn trace(paths: &[Path], tolerance: f64) -> Result<Tracing, TooComplex> {
    let linework = paths.iter().map(|path| (path, Winding::ZERO));
    let (mut network, layout) = Network::with_faces(linework, tolerance)?;

    let mut face_of_ring = vec![None; layout.rings.len()];
    for (face, (ring, _)) in layout.outlines().enumerate() {
        face_of_ring[ring] = Some(face);
    }
    let face_beside = |half: HalfEdge| face_of_ring[layout.left_of(half)?];
    let (faces, clusters) = faces_and_clusters(&network, &layout, face_beside);

    let is_overshoot = trim_overshoots(&mut network, &layout, paths.len());
    let mut open_chains = Vec::new();
    for strand in Adjacency::of(&network, |edge| !is_overshoot[edge]).strands(&network) {
        let first = strand.halves[0];
        if !layout.divides(first.edge()) {
            open_chains.push(Chain {
                sources: network.sources_along(&strand.halves),
                face: face_beside(first),
                path: network.path(strand.halves, false),
            });
        }
    }

    Ok(Tracing {
        faces,
        open_chains,
        repairs: std::mem::take(&mut network.repairs),
        clusters,
        network,
        is_overshoot,
    })
}

impl Tracing {
    /// The even-odd solid: each cluster of even depth, without its dividing lines, less its holes.
    pub fn material(&self) -> Vec<Region> {
        let solid = |cluster: &Cluster| Region {
            outline: cluster.rim.reversed(),
            holes: Vec::new(),
        };

        let mut regions: Vec<_> = self
            .clusters
            .iter()
            .map(|cluster| cluster.depth.is_multiple_of(2).then(|| solid(cluster)))
            .collect();
        for face in &self.faces {
            if let Some(Some(region)) = regions.get_mut(face.cluster) {
                region.holes.extend_from_slice(&face.region.holes);
            }
        }

        regions.into_iter().flatten().collect()
    }

    /// The mended linework, each stretch once and without overshoots, as the longest paths, each
    /// with its main source.
    pub fn edges(&self) -> Vec<(Path, usize)> {
        let network = &self.network;
        let strands =
            Adjacency::of(network, |edge| !self.is_overshoot[edge]).strands_by_source(network);
        let with_source = |halves: &[HalfEdge], closed: bool| {
            let [first, last] = HalfEdge::tips(halves).map(|tip| network.origin(tip));
            let closed = closed || first == last;
            (
                network.path(halves.iter().copied(), closed),
                network.sources_along(halves)[0],
            )
        };

        strands
            .iter()
            .map(|strand| with_source(&strand.halves, strand.closed))
            .collect()
    }
}

fn faces_and_clusters(
    network: &Network,
    layout: &FaceLayout,
    face_beside: impl Fn(HalfEdge) -> Option<usize>,
) -> (Vec<Face>, Vec<Cluster>) {
    let first_half = |ring: &Ring| layout.halves(ring)[0];
    let path = |ring: &Ring| network.path(layout.halves(ring).iter().copied(), true);

    // Rings that share an edge are in one cluster, and each cluster has one rim.
    let mut joined = DisjointSets::of(network.edges.len());
    for ring in &layout.rings {
        for half in layout.halves(ring).iter() {
            joined.join(first_half(ring).edge(), half.edge());
        }
    }
    let rims: Vec<&Ring> = layout.rims().collect();
    let mut cluster_of_root = vec![0; network.edges.len()];
    for (cluster, rim) in rims.iter().enumerate() {
        cluster_of_root[joined.root(first_half(rim).edge())] = cluster;
    }

    let cluster = |rim: &&Ring| Cluster {
        rim: path(rim),
        depth: 0,
        parent: face_beside(first_half(rim)),
    };
    let mut clusters: Vec<Cluster> = rims.iter().map(cluster).collect();

    let face = |(_, ring): (usize, &Ring)| Face {
        region: Region {
            outline: path(ring),
            holes: Vec::new(),
        },
        depth: 0,
        cluster: cluster_of_root[joined.root(first_half(ring).edge())],
        sources: network.sources_along(layout.halves(ring)),
    };
    let mut faces: Vec<Face> = layout.outlines().map(face).collect();

    nest_clusters(&mut faces, &mut clusters, &rims);
    (faces, clusters)
}

/// Works out the depths, and makes each cluster a hole in the face that it lies in.
fn nest_clusters(faces: &mut [Face], clusters: &mut [Cluster], rims: &[&Ring]) {
    // A cluster is smaller than the one that it lies in. A rim's area is negative.
    let mut largest_first: Vec<usize> = (0..rims.len()).collect();
    largest_first.sort_by(|a, b| rims[*a].area.total_cmp(&rims[*b].area));
    for index in largest_first {
        if let Some(parent) = clusters[index].parent {
            clusters[index].depth = clusters[faces[parent].cluster].depth + 1;
        }
    }

    for cluster in clusters.iter() {
        if let Some(parent) = cluster.parent {
            faces[parent].region.holes.push(cluster.rim.clone());
        }
    }
    for face in faces {
        face.depth = clusters
            .get(face.cluster)
            .map_or(0, |cluster| cluster.depth);
    }
}

/// Reports each dead end that is made of paths which also bound a face, and marks its edges.
fn trim_overshoots(network: &mut Network, layout: &FaceLayout, path_count: usize) -> Vec<bool> {
    let mut bounds_a_face = vec![false; path_count];
    for (index, edge) in network.edges.iter().enumerate() {
        if layout.divides(index) {
            for source in edge.sources() {
                bounds_a_face[source] = true;
            }
        }
    }

    let adjacency = Adjacency::of(network, |_| true);
    let mut is_overshoot = vec![false; network.edges.len()];
    for strand in adjacency.strands(network) {
        let halves = strand.halves;
        let tip = HalfEdge::tips(&halves)
            .into_iter()
            .find(|half| adjacency.at(network.origin(*half)).len() == 1);
        let is_stub = halves.iter().all(|half| {
            network.edges[half.edge()]
                .sources()
                .any(|source| bounds_a_face[source])
        });

        if is_stub && let Some(tip) = tip {
            for half in &halves {
                is_overshoot[half.edge()] = true;
            }

            let length = network.length_of(&halves);
            network.report(
                RepairKind::Overshoot,
                network.directed(tip).from,
                length,
                network.edges[tip.edge()].source,
            );
        }
    }

    is_overshoot
}
