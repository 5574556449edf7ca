//! A nest as a laser, router or plasma table cuts it.

use std::cmp::Reverse;

use kerfline_geometry::{Path, Rect, Region};
use kerfline_model::nest::{Mark, NestLayout, Nests, ShapedPart};
use kerfline_model::plan::Layout;
use kerfline_model::{Job, Length};

use super::outline;
use crate::cutting::{Machined, PlacedPart};

impl Machined for Nests {
    const SPACING_FIELDS: [&str; 2] = ["part_spacing", "edge_spacing"];

    fn contours(piece: &ShapedPart) -> (Region, &[Mark]) {
        (piece.region.clone(), &piece.marks)
    }

    /// A part in a hole is within its host's box, and within every box that its host is. Each depth runs along x.
    fn places(job: &Job<Nests>, layout: &Layout<NestLayout>) -> Vec<PlacedPart> {
        let region = |place: &PlacedPart| &job.parts[place.item].shape.region;
        let boxed = |place: PlacedPart| {
            (
                region(&place).outline.transformed(place.motion).bounds(),
                place,
            )
        };

        let mut places: Vec<(Rect, PlacedPart)> = as_placed(layout).map(boxed).collect();
        let hosts: Vec<Rect> = places
            .iter()
            .filter(|(_, place)| !region(place).holes.is_empty())
            .map(|(bounds, _)| *bounds)
            .collect();
        for (bounds, place) in &mut places {
            place.depth = hosts
                .iter()
                .filter(|host| *host != bounds && host.contains_rect(*bounds))
                .count();
        }

        places.sort_by_key(|(bounds, place)| {
            (
                Reverse(place.depth),
                bounds.x0.round() as i64,
                bounds.y0.round() as i64,
            )
        });
        places.into_iter().map(|(_, place)| place).collect()
    }

    fn stock_outline(job: &Job<Nests>, layout: &Layout<NestLayout>) -> Path {
        outline(job, layout)
    }

    fn keep_clear(job: &Job<Nests>, layout: &Layout<NestLayout>) -> Vec<Path> {
        let defects = job.stock[layout.stock].shape.defects.iter().cloned();
        let offcuts = layout.detail.offcuts.iter().map(|offcut| offcut.path());
        defects.chain(offcuts).collect()
    }

    fn least_gap(job: &Job<Nests>) -> f64 {
        let rules = &job.rules;
        rules.common_kerf.unwrap_or(rules.part_spacing).in_mm()
    }

    fn shared_cut_width(job: &Job<Nests>) -> Option<f64> {
        job.rules
            .common_kerf
            .map(Length::in_mm)
            .or((job.rules.part_spacing == Length::ZERO).then_some(0.0))
    }
}

/// The parts, then the spares, each with a depth of 0.
pub(super) fn as_placed(layout: &Layout<NestLayout>) -> impl Iterator<Item = PlacedPart> {
    let NestLayout {
        placements,
        fillers,
        ..
    } = &layout.detail;

    let all = placements
        .iter()
        .map(|placed| (placed, false))
        .chain(fillers.iter().map(|placed| (placed, true)));
    all.map(|(placed, is_spare)| PlacedPart {
        item: placed.item,
        is_spare,
        motion: placed.pose().motion(),
        depth: 0,
    })
}
