//! Finds the rectangle that Boxes.py adds to every drawing so that its size can be checked.

use kerfline_drawing::{Program, Text};
use kerfline_geometry::Rect;

use super::Scene;
use super::borders::{Border, is_square};
use crate::box_tree::BoxTree;

/// The bar is the smallest rectangle round a caption such as "100.0mm, burn:0.10mm".
pub(super) fn find(scene: &Scene) -> Vec<Border> {
    if scene.drawing.program != Some(Program::BoxesPy) {
        return Vec::new();
    }

    let lines = &scene.artwork.lines;
    let boxes: Vec<Rect> = lines.iter().map(|line| line.path.bounds()).collect();
    let tree = BoxTree::new(boxes.iter().copied());
    let is_a_rectangle = |line: &usize| {
        let path = &lines[*line].path;
        path.closed && path.segments().all(|side| is_square(&side))
    };

    let bar_round = |caption: &Text| {
        let line = tree
            .at(caption.position)
            .filter(is_a_rectangle)
            .min_by(|a, b| boxes[*a].area().total_cmp(&boxes[*b].area()))?;
        Some(Border {
            bounds: boxes[line],
            lines: vec![line],
        })
    };
    let texts = scene.artwork.texts.iter().map(|(text, _)| *text);
    texts
        .filter(|text| is_a_caption(text))
        .filter_map(bar_round)
        .collect()
}

fn is_a_caption(text: &Text) -> bool {
    let length = text.value.trim().split_once("mm, burn");
    length.is_some_and(|(length, _)| length.parse::<f64>().is_ok())
}
