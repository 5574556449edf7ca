//! The tracks of what is not cut through: engraving, bend lines, drilling and pockets.

use std::collections::BTreeMap;

use kerfline_geometry::{Path, Point};
use kerfline_model::Length;
use kerfline_model::nest::{Mark, Role};
use kerfline_model::words::quoted;

use crate::Work;
use crate::order::{by_travel, paths_by_travel};
use crate::part_tracks::drilled_centre;
use crate::pockets::{clearing, floors};
use crate::refusal::Fault;
use crate::surface::Surface;
use crate::tool::{Head, Tool};

pub(crate) struct Operation {
    pub work: Work,
    /// Always 0 for a laser or a scribe.
    pub depth: f64,
    /// In order. A single point is drilled.
    pub tracks: Vec<Path>,
}

/// From the surface down.
pub(crate) fn operations(
    marks: &[Mark],
    surface: &Surface,
    tool: &Tool,
) -> Result<Vec<Operation>, Fault> {
    // A depth is never negative, so its bits sort as it does.
    let mut groups: BTreeMap<(u64, Work, &str), Vec<Path>> = BTreeMap::new();
    for mark in marks {
        require_known_role(mark)?;
        let work = match mark.role {
            role if tool.profile.skip.contains(&role) => continue,
            Role::Engrave | Role::Bend => Work::Mark,
            Role::Drill => Work::Drill,
            Role::Pocket => Work::Pocket,
            Role::Cut | Role::Slit | Role::Ignore => continue,
        };
        let key = (depth_of(mark, work, tool)?.to_bits(), work, &*mark.layer);
        groups.entry(key).or_default().push(mark.path.clone());
    }

    let operation = |((depth, work, _), paths): ((u64, Work, &str), Vec<Path>)| {
        let tracks = match work {
            Work::Mark => paths_by_travel(paths.iter().flat_map(|it| surface.keep(it)).collect()),
            _ => milled(paths, surface, tool)?,
        };
        Ok(Operation {
            work,
            depth: f64::from_bits(depth),
            tracks,
        })
    };
    groups.into_iter().map(operation).collect()
}

fn require_known_role(mark: &Mark) -> Result<(), Fault> {
    if mark.role_is_known {
        return Ok(());
    }

    let what = format!(
        "has a contour on layer {} whose role, {}, is only a guess",
        quoted(&mark.layer),
        mark.role.name()
    );
    let advice = "Import the drawing again with \"roles\" that say what it is for";
    Err(Fault::new(mark.path.start(), what, advice))
}

/// Also refuses a mark that the machine can't make, or has no settings for.
fn depth_of(mark: &Mark, work: Work, tool: &Tool) -> Result<f64, Fault> {
    let profile = &tool.profile;
    let role = mark.role.name();
    let fault = |remedy: &str| {
        let what = format!("has a contour to {role} on layer {}", quoted(&mark.layer));
        let advice = format!("{remedy}, or add \"{role}\" to the machine's \"skip\"");
        Fault::new(mark.path.start(), what, advice)
    };

    match (tool.head, work) {
        (Head::Router(_), _) => {
            let (field, usual) = match work {
                Work::Mark => ("mark_depth", profile.mark_depth),
                Work::Drill => ("drill_depth", profile.drill_depth),
                _ => ("pocket_depth", profile.pocket_depth),
            };
            let depth = mark.depth.or(usual.map(Length::in_mm));
            depth.ok_or_else(|| fault(&format!("It has no depth, so give a \"{field}\"")))
        }
        (Head::Laser { .. }, Work::Mark) => match (profile.mark_feed, profile.mark_power) {
            (Some(_), Some(_)) => Ok(0.0),
            _ => Err(fault("Give a \"mark_feed\" and a \"mark_power\"")),
        },
        (Head::Plasma, Work::Mark) => match profile.mark_feed {
            Some(_) => Ok(0.0),
            None => Err(fault("Give a \"mark_feed\" if the table has a scribe")),
        },
        _ => Err(fault("Only a router cuts to a depth, so use one")),
    }
}

/// Each area is drilled, or else cleared.
fn milled(contours: Vec<Path>, surface: &Surface, tool: &Tool) -> Result<Vec<Path>, Fault> {
    if let Some(open) = contours.iter().find(|contour| !contour.closed) {
        let what = "has a pocket or drilled hole whose contour is open";
        let advice = "Close it, or give it the role \"engrave\" to follow the line";
        return Err(Fault::new(open.start(), what, advice));
    }

    let mut features: Vec<Vec<Path>> = Vec::new();
    for floor in floors(contours) {
        match drilled_centre(&floor.outline, tool).filter(|_| floor.holes.is_empty()) {
            Some(centre) => features.push(vec![Path::through([centre], false)]),
            None => features.extend(clearing(floor, surface, tool.radius())?),
        }
    }

    let place = |tracks: &Vec<Path>| [tracks.first().map_or(Point::ZERO, Path::start); 2];
    let order = by_travel(&Vec::from_iter(features.iter().map(place)));
    let tracks = order
        .into_iter()
        .flat_map(|(index, _)| std::mem::take(&mut features[index]));
    Ok(tracks.collect())
}
