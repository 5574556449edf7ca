//! Clears pockets in rings, from the middle out.

use kerfline_geometry::{
    Boolean, BoxIndex, Path, Point, Region, TooComplex, combine, offset_regions,
};
use kerfline_model::nest::TOLERANCE_MM;

use crate::part_tracks::fitting;
use crate::reach::missed_slot;
use crate::refusal::Fault;
use crate::surface::Surface;
use crate::walls::Walls;

/// In radii of the bit. Rings less than a radius apart leave nothing standing, whatever their corners.
const STEPOVER: f64 = 0.9;
/// How far the bit may run out of an open pocket, in radii. That is within what the part's own cut takes.
const RUN_OUT: f64 = 1.8;
/// A pocket that comes this near to the part's edge is open there.
const OPEN_WITHIN: f64 = 0.01;
const MOST_RINGS: u32 = 1000;

/// The areas that contours enclose. A contour directly inside a pocket is an island.
pub(crate) fn floors(contours: Vec<Path>) -> Vec<Region> {
    let boxes = BoxIndex::of(contours.iter().map(Path::bounds).enumerate());
    let areas: Vec<f64> = contours.iter().map(|it| it.signed_area().abs()).collect();

    let holders_of = |(index, contour): (usize, &Path)| {
        let probes = || contour.segments().flat_map(|it| [it.from, it.at(0.5)]);
        boxes
            .meeting(contour.bounds())
            .filter(|&other| areas[other] > areas[index])
            .filter(|&other| probes().all(|probe| contours[other].contains(probe)))
            .collect()
    };
    let holders: Vec<Vec<usize>> = contours.iter().enumerate().map(holders_of).collect();
    let is_island = |index: usize| holders[index].len() % 2 == 1;

    let mut islands = vec![Vec::new(); contours.len()];
    for index in (0..contours.len()).filter(|&index| is_island(index)) {
        let smallest = holders[index]
            .iter()
            .min_by(|a, b| areas[**a].total_cmp(&areas[**b]));
        if let Some(&pocket) = smallest {
            islands[pocket].push(contours[index].clone());
        }
    }

    let all = contours.into_iter().zip(islands).enumerate();
    all.filter(|(index, _)| !is_island(*index))
        .map(|(_, (outline, islands))| Region::new(outline, islands))
        .collect()
}

/// The rings of each area that the bit can move about in.
pub(crate) fn clearing(
    floor: Region,
    surface: &Surface,
    radius: f64,
) -> Result<Vec<Vec<Path>>, Fault> {
    let start = floor.outline.start();
    let too_intricate = Fault::too_intricate(start);
    let middle = floor.bounds().center();
    let (floors, room) = if is_open(&floor, surface) {
        with_run_out(floor, surface.region, radius).map_err(too_intricate)?
    } else {
        (vec![floor.clone()], vec![floor])
    };
    if floors.is_empty() {
        return Ok(Vec::new());
    }

    fitting(radius, |radius| {
        let areas = offset_regions(&room, -radius).map_err(too_intricate)?;
        if areas.is_empty() {
            return Err(Fault::too_narrow(middle, "pocket or drilled hole"));
        }
        if areas.len() > room.len() {
            return Err(Fault::too_narrow(start, "neck in a pocket"));
        }

        let rings = areas.into_iter().map(|area| rings_within(area, radius));
        let rings: Vec<Vec<Path>> = rings.collect::<Result<_, _>>()?;

        let tracks = Walls::of(rings.iter().flatten());
        match floors
            .iter()
            .flat_map(Region::contours)
            .find_map(|it| missed_slot(it, &tracks, radius))
        {
            Some(place) => Err(Fault::too_narrow(place, "slot in a pocket")),
            None => Ok(rings),
        }
    })
}

/// Whether it may reach the part's edge or one of its holes, as a rebate, a housing or a counterbore does.
fn is_open(floor: &Region, surface: &Surface) -> bool {
    let is_at_an_edge = |corner| surface.walls.distance_to(corner) <= OPEN_WITHIN;
    surface.holes_near(floor.bounds()).next().is_some() || floor.outline.points().any(is_at_an_edge)
}

/// What of the floor is on the part, and the room for the bit. It runs out past the part's edges, so as to leave no
/// rounded corners there.
fn with_run_out(
    floor: Region,
    part: &Region,
    radius: f64,
) -> Result<(Vec<Region>, Vec<Region>), TooComplex> {
    let part = std::slice::from_ref(part);
    let floor = [floor];
    let without_slivers = |operation: Boolean| {
        let mut pieces = combine(operation, part, &floor)?;
        pieces.retain(|piece| piece.area() > TOLERANCE_MM * piece.perimeter());
        Ok(pieces)
    };
    let floors = without_slivers(Boolean::Intersection)?;
    let standing = without_slivers(Boolean::Difference)?;

    // Growing also reaches over thin walls, into waste that doesn't join the pocket.
    let grown = offset_regions(&floors, RUN_OUT * radius)?;
    let mut room = combine(Boolean::Difference, &grown, &standing)?;
    let insides: Vec<Point> = floors.iter().map(|it| it.deepest_point().0).collect();
    room.retain(|area| insides.iter().any(|point| area.contains(*point)));
    Ok((floors, room))
}

fn rings_within(area: Region, radius: f64) -> Result<Vec<Path>, Fault> {
    let start = area.outline.start();
    let mut rings: Vec<Path> = area.contours().cloned().collect();
    let area = [area];

    for step in 1..=MOST_RINGS {
        let inner = offset_regions(&area, -STEPOVER * radius * f64::from(step));
        let inner = inner.map_err(Fault::too_intricate(start))?;
        if inner.is_empty() {
            rings.reverse();
            return Ok(rings);
        }
        rings.extend(inner.iter().flat_map(Region::contours).cloned());
    }

    let what = format!("has a pocket that takes over {MOST_RINGS} rings to clear");
    Err(Fault::new(start, what, "Use a wider bit"))
}
