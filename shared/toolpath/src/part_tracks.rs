//! The tracks of one row of parts, about its own origin. Every copy is cut along the same.

use kerfline_geometry::{Path, Point, Region, offset_regions};
use kerfline_model::nest::Role;

use crate::Part;
use crate::operations::{Operation, operations};
use crate::order::paths_by_travel;
use crate::reach::missed_slot;
use crate::refusal::Fault;
use crate::surface::Surface;
use crate::tool::Tool;
use crate::walls::Walls;

/// A slot of just the tool's width leaves its track no area, so the tool is then taken to be this much thinner a side.
const TIGHT_FIT: f64 = 0.001;
/// A round hole from this much under the bit's diameter to that much over it is drilled.
const DRILLED_FIT: [f64; 2] = [0.005, 0.02];

pub(crate) struct PartTracks {
    pub operations: Vec<Operation>,
    pub slits: Vec<Path>,
    /// One that is drilled is a single point.
    pub holes: Vec<Path>,
    pub outline: Path,
    /// The part's own edges.
    pub walls: Walls,
}

impl PartTracks {
    pub fn of(part: &Part, tool: &Tool) -> Result<PartTracks, Fault> {
        let walls = Walls::of(part.region.contours());
        let surface = Surface::new(&part.region, &walls);
        let operations = operations(part.marks, &surface, tool)?;
        let is_wanted = !tool.profile.skip.contains(&Role::Slit);
        let slits = part
            .marks
            .iter()
            .filter(|it| it.role == Role::Slit && is_wanted);
        let slits = slits.flat_map(|slit| surface.keep(&slit.path)).collect();

        let hole_track = |hole: &Path| match drilled_centre(hole, tool) {
            Some(centre) => Ok(Path::through([centre], false)),
            None => fitting(tool.radius(), |radius| inside(hole, radius)),
        };
        let holes: Result<Vec<Path>, Fault> = part.region.holes.iter().map(hole_track).collect();

        let outline = &part.region.outline;
        Ok(PartTracks {
            operations,
            slits: paths_by_travel(slits),
            holes: paths_by_travel(holes?),
            outline: fitting(tool.radius(), |radius| outside(outline, radius))?,
            walls,
        })
    }

    pub fn vertex_count(&self) -> usize {
        let operations = self.operations.iter().flat_map(|it| &it.tracks);
        let all = operations.chain(&self.slits).chain(&self.holes);
        all.chain([&self.outline]).map(|it| it.vertices.len()).sum()
    }
}

pub(crate) fn drilled_centre(hole: &Path, tool: &Tool) -> Option<Point> {
    let (centre, radius) = hole.as_circle().filter(|_| tool.is_router())?;
    let [under, over] = DRILLED_FIT;
    (-under..=over)
        .contains(&(2.0 * radius - tool.kerf))
        .then_some(centre)
}

/// Makes tracks for a tool of this radius, also where it only just fits.
pub(crate) fn fitting<T>(radius: f64, make: impl Fn(f64) -> Result<T, Fault>) -> Result<T, Fault> {
    make(radius).or_else(|_| make((radius - TIGHT_FIT).max(0.0)))
}

fn outside(outline: &Path, radius: f64) -> Result<Path, Fault> {
    let grown = moved(outline, radius)?;
    let [
        Region {
            outline: track,
            holes,
        },
    ] = &grown[..]
    else {
        return Err(Fault::too_narrow(outline.start(), "gap"));
    };
    if let Some(bay) = holes.first() {
        return Err(Fault::too_narrow(nearest_between(bay, track), "gap"));
    }

    match missed_slot(&outline.reversed(), &Walls::of([track]), radius) {
        Some(floor) => Err(Fault::too_narrow(floor, "slot")),
        None => Ok(track.reversed()),
    }
}

fn inside(hole: &Path, radius: f64) -> Result<Path, Fault> {
    let track = match &moved(hole, -radius)?[..] {
        [] => return Err(Fault::too_narrow(hole.bounds().center(), "hole")),
        [only] => only.outline.clone(),
        [one, other, ..] => {
            let neck = nearest_between(&one.outline, &other.outline);
            return Err(Fault::too_narrow(neck, "neck in a hole"));
        }
    };

    match missed_slot(&hole.reversed(), &Walls::of([&track]), radius) {
        Some(floor) => Err(Fault::too_narrow(floor, "slot")),
        None => Ok(track),
    }
}

/// What a contour encloses, grown by a distance or shrunk.
fn moved(contour: &Path, distance: f64) -> Result<Vec<Region>, Fault> {
    let enclosed = Region::new(contour.clone(), []);
    if distance == 0.0 {
        return Ok(vec![enclosed]);
    }
    offset_regions(&[enclosed], distance).map_err(Fault::too_intricate(contour.start()))
}

/// The corner of one path that is nearest to the other.
fn nearest_between(one: &Path, other: &Path) -> Point {
    let walls = Walls::of([other]);
    let corners = one.points().map(|at| (at, walls.distance_to(at)));
    let nearest = corners.min_by(|a, b| a.1.total_cmp(&b.1));
    nearest.map(|(at, _)| at).unwrap_or_default()
}
