//! Tells the user each thing that was guessed or left out on the way to the parts, and how to overrule it.

use std::collections::BTreeSet;

use kerfline_geometry::{Cuts, Point, Rect};
use kerfline_model::nest::Role;
use kerfline_model::words::{counted, quoted};
use kerfline_render::picture::hex;

use super::Scene;
use super::artwork::{Pen, Style, look_alike};
use super::marks::Placed;
use super::pieces::Guesses;
use super::roles::{Basis, Verdict};
use crate::wire::{shown, shown_point};

const MOST_NAMED: usize = 5;

/// How many places there are and where the first is, as in "3 lines, the first at (1, 2)".
fn placed(places: &[Point], noun: &str) -> Option<String> {
    let count = counted(places.len(), noun);
    let first = shown_point(*places.first()?);
    let which = if places.len() == 1 { "" } else { ", the first" };
    Some(format!("{count}{which} at {first}"))
}

/// The first few names, and the first of them alone.
fn named(names: BTreeSet<String>) -> Option<(String, String)> {
    let first = quoted(names.first()?);
    let some: Vec<String> = names
        .iter()
        .take(MOST_NAMED)
        .map(|name| quoted(name))
        .collect();
    let more = if names.len() > MOST_NAMED {
        " and more"
    } else {
        ""
    };
    Some((format!("{}{more}", some.join(", ")), first))
}

/// As in "the 297 × 210 rectangle at (0, 0)".
fn rectangle(bounds: Rect) -> String {
    let width = shown(bounds.width());
    let height = shown(bounds.height());
    let corner = shown_point(bounds.origin());
    format!("the {width} × {height} rectangle at {corner}")
}

pub(super) fn of_borders(borders: &[Rect]) -> Option<String> {
    let border = rectangle(*borders.first()?);
    Some(format!(
        "Left out as a sheet's border or title block: {border}. If it is a part, set \"border\" to cut in \"roles\"."
    ))
}

pub(super) fn of_scale_bars(bars: &[Rect]) -> Option<String> {
    let bar = rectangle(*bars.first()?);
    Some(format!(
        "Left out as Boxes.py's scale bar: {bar}. To cut it, set \"scale_bar\" to cut in \"roles\"."
    ))
}

pub(super) fn of_lines_in_holes(places: &[Point]) -> Option<String> {
    let lines = placed(places, "line")?;
    Some(format!(
        "Left out, as inside a hole: {lines}. If that is a part, move it clear of the hole's edge."
    ))
}

pub(super) fn of_loose_holes(places: &[Point]) -> Option<String> {
    let shapes = placed(places, "shape")?;
    Some(format!(
        "Drawn as holes, but inside no outline: {shapes}. Draw the part round them. If they are parts, set their layer \
         or colour to cut in \"roles\"."
    ))
}

pub(super) fn of_pens(scene: &Scene, verdicts: &[Verdict], is_used: &[bool]) -> Vec<String> {
    let layer = |pen: &Pen| &scene.drawing.layers[pen.layer];
    let name = |pen: &Pen| {
        if pen.is_solid && pen.style == Style::Plain {
            return "filled".to_owned();
        }
        let is_by_layer =
            scene.has_real_layers && layer(pen).colour == pen.colour && layer(pen).name != "0";
        if is_by_layer {
            layer(pen).name.clone()
        } else {
            hex(pen.colour)
        }
    };
    let those = |is_wanted: &dyn Fn(usize, Verdict) -> bool| -> Vec<&Pen> {
        let pens = scene.artwork.pens.iter().enumerate();
        pens.filter(|(number, pen)| {
            pen.style != Style::Text && is_wanted(*number, verdicts[*number])
        })
        .map(|(_, pen)| pen)
        .collect()
    };

    let unknown = those(&|pen, verdict| verdict.basis == Basis::Guess && is_used[pen]);
    let unknown = named(unknown.into_iter().map(name).collect()).map(|(all, first)| {
        format!(
            "Nothing says what these lines are for: {all}. They keep a layer of their own as engraving, and are \
             not cut through. To make holes of them, set {first} to cut in \"roles\"."
        )
    });

    let blue = those(&|_, verdict| verdict.basis == Basis::Custom).first().map(|_| {
        "Blue shapes inside black outlines were taken for holes. If they are not, set \"#0000ff\" to engrave in \
         \"roles\"."
            .to_owned()
    });

    let outer = those(&|_, verdict| verdict.basis == Basis::Place);
    let named_for_outlines = those(&|pen, verdict| {
        let name = &scene.names[scene.artwork.pens[pen].layer];
        verdict == Verdict::new(Role::Cut, Basis::LayerName) && !name.is_for_holes()
    });
    let is_mixed = !named_for_outlines.is_empty()
        || outer
            .iter()
            .any(|pen| pen.style == Style::Plain && !look_alike(pen.colour, outer[0].colour));
    let mixed = named(outer.iter().copied().map(name).collect()).filter(|_| is_mixed).map(|(all, _)| {
        format!("The lines in {all} are cut through, since they draw outlines. If some are no parts, set them to ignore in \"roles\".")
    });

    let hidden = those(&|_, verdict| verdict.basis == Basis::Hidden);
    let hidden = hidden.into_iter().find(|pen| scene.chosen.0[pen.layer]).map(|pen| {
        let name = quoted(&layer(pen).name);
        format!("Hidden layers, such as {name}, were left out. Choose one alone with layer_pattern to read it.")
    });

    let is_drilled = |layer: &&usize| scene.names[**layer].role() == Some(Role::Drill);
    let points = scene.artwork.layers_with_points.iter().find(is_drilled).map(|layer| {
        let name = quoted(&scene.drawing.layers[*layer].name);
        format!("The points on {name} were left out, since they have no diameter. Draw them as circles.")
    });

    [unknown, blue, mixed, hidden, points]
        .into_iter()
        .flatten()
        .collect()
}

pub(super) fn of_cuts(cuts: &Cuts) -> Vec<String> {
    let bridges: Vec<Point> = cuts.bridges.iter().map(|bridge| bridge.at(0.5)).collect();
    let widest = shown(
        cuts.bridges
            .iter()
            .map(|bridge| bridge.length())
            .fold(0.0, f64::max),
    );

    let warnings = [
        placed(&bridges, "holding bridge").map(|bridges| {
            format!("Closed: {bridges}, up to {widest} wide. The parts will be cut free.")
        }),
        placed(&cuts.dividers, "line").map(|lines| {
            format!(
                "Cut as an edge between two parts: {lines}. If that is a bend, draw it dashed or on a layer named BEND."
            )
        }),
        placed(&cuts.notches, "shape").map(|shapes| format!("Cut out of a part's edge, which it overhangs: {shapes}.")),
    ];
    warnings.into_iter().flatten().collect()
}

pub(super) fn of_guesses(guesses: &Guesses) -> Vec<String> {
    let warnings = [
        placed(&guesses.letters, "hole").map(|holes| {
            format!(
                "Taken for lettering, and engraved: {holes}. To cut the letters through, set \"lettering\" to cut in \
                 \"roles\"."
            )
        }),
        placed(&guesses.inset_parts, "hole").map(|holes| {
            format!("Also taken for parts, since they have holes of their own: {holes}.")
        }),
        placed(&guesses.slits, "open line").map(|lines| {
            format!("Cut through as slits: {lines}. To mark them instead, set \"open\" to engrave in \"roles\".")
        }),
        placed(&guesses.counterbores, "ring").map(|rings| {
            format!(
                "Taken for counterbores, of unknown depth: {rings}. To cut the outer circles through, set \
                 \"counterbore\" to cut in \"roles\"."
            )
        }),
        placed(&guesses.islands, "part").map(|parts| {
            format!(
                "Lying in holes of other parts: {parts}. If the outer rectangle is a sheet, set \"border\" to ignore in \
                 \"roles\". If the holes are lettering or pockets, move them to a layer named ENGRAVE or POCKET."
            )
        }),
    ];
    warnings.into_iter().flatten().collect()
}

pub(super) fn of_marks(marks: &Placed) -> Vec<String> {
    let missing: String = marks.missing_letters.iter().collect();
    let warnings = [
        placed(&marks.strays, "line").map(|lines| {
            format!(
                "Left out, as on no part: {lines}. If that is a part's outline, close it, raise \"tolerance\", or set \
                 its layer or colour to cut in \"roles\"."
            )
        }),
        placed(&marks.trimmed, "shape").map(|shapes| format!("Trimmed to the edge of a part: {shapes}.")),
        marks.overrunning.first().map(|text| {
            let count = counted(marks.overrunning.len(), "text");
            format!(
                "Not engraved, for running over a part's edge: {count}, such as {}. Convert text to paths to keep its font.",
                quoted(text)
            )
        }),
        (!missing.is_empty())
            .then(|| format!("No font has the letters {}. Convert the text to paths.", quoted(&missing))),
    ];
    warnings.into_iter().flatten().collect()
}
