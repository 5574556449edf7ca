//! Sheets as the search holds them, with each piece in a position where it may overlap others.

use std::sync::Arc;

use kerfline_geometry::{Point, Rect};

use super::catalogue::Catalogue;
use super::probe::{Body, SpatialIndex};
use super::shape::{Turn, TurnedShape};
use super::tally::Tally;
use super::template::Detail;
use super::tuning::*;
use super::{Pattern, Placement};

/// One sheet or roll of an arrangement.
#[derive(Clone)]
pub struct Sheet {
    pub stock: usize,
    /// The box that its parts must stay in for now.
    pub frame: Rect,
    pub spatial_index: SpatialIndex,
}

#[derive(Clone)]
pub struct Arrangement<'a> {
    pub catalogue: &'a Catalogue,
    pub detail: Detail,
    pub bodies: Vec<Body>,
    pub sheets: Vec<Sheet>,
}

/// Where a piece might go: a sheet, the piece's shape at one turn, and the point for its centre.
#[derive(Clone)]
pub struct Position {
    pub sheet: usize,
    pub shape: Arc<TurnedShape>,
    pub at: Point,
}

impl Position {
    pub fn of(body: &Body) -> Position {
        Position {
            sheet: body.sheet,
            shape: body.shape.clone(),
            at: body.at,
        }
    }

    pub fn placement(&self, item: usize) -> Placement {
        let Turn { degrees, mirrored } = self.shape.turn;
        Placement {
            item,
            at: self.at - self.shape.turned(self.shape.template.centre),
            degrees,
            mirrored,
        }
    }
}

impl<'a> Arrangement<'a> {
    pub fn new(
        catalogue: &'a Catalogue,
        detail: Detail,
        patterns: &[Pattern],
        tally: &mut Tally,
    ) -> Arrangement<'a> {
        let mut arrangement = Arrangement {
            catalogue,
            detail,
            bodies: Vec::new(),
            sheets: Vec::new(),
        };

        for (sheet, Pattern { stock, placements }) in patterns.iter().enumerate() {
            arrangement.sheets.push(Sheet {
                stock: *stock,
                frame: catalogue.frame(*stock),
                spatial_index: SpatialIndex::default(),
            });

            for obstacle in catalogue.obstacles(*stock, detail) {
                let shape = obstacle.shape.clone();
                let at = obstacle.shape.template.centre.to_point();
                arrangement.push(Body {
                    item: None,
                    sheet,
                    shape,
                    at,
                    gap: obstacle.gap,
                });
            }

            for placement in placements {
                let turn = Turn {
                    degrees: placement.degrees,
                    mirrored: placement.mirrored,
                };
                let shape = catalogue
                    .variants(placement.item, detail)
                    .shape_at(turn, tally);
                let at = placement.at + shape.turned(shape.template.centre);
                arrangement.add(placement.item, Position { sheet, shape, at });
            }
        }

        tally.bodies += 2 * arrangement.bulk();
        arrangement
    }

    /// How many bodies take as much work to copy as it does.
    pub fn bulk(&self) -> usize {
        self.bodies.len() + BODIES_PER_SHEET * self.sheets.len()
    }

    pub fn patterns(&self) -> Vec<Pattern> {
        let mut patterns: Vec<Pattern> = self
            .sheets
            .iter()
            .map(|sheet| Pattern::empty(sheet.stock))
            .collect();
        for body in &self.bodies {
            if let Some(item) = body.item {
                patterns[body.sheet]
                    .placements
                    .push(Position::of(body).placement(item));
            }
        }

        patterns
    }

    /// Adds a piece of an item, and gives the index of its body.
    pub fn add(&mut self, item: usize, Position { sheet, shape, at }: Position) -> usize {
        self.push(Body {
            item: Some(item),
            sheet,
            shape,
            at,
            gap: self.catalogue.gap,
        })
    }

    fn push(&mut self, body: Body) -> usize {
        let index = self.bodies.len();
        self.sheets[body.sheet].spatial_index.add(index, &body);
        self.bodies.push(body);
        index
    }

    pub fn shift(&mut self, index: usize, Position { sheet, shape, at }: Position) {
        let body = &mut self.bodies[index];
        self.sheets[body.sheet].spatial_index.remove(index);
        body.sheet = sheet;
        body.shape = shape;
        body.at = at;
        self.sheets[sheet].spatial_index.add(index, body);
    }

    /// Rebuilds the spatial indices, after bodies were moved directly.
    pub fn reindex(&mut self) {
        for sheet in &mut self.sheets {
            sheet.spatial_index.clear();
        }
        for (index, body) in self.bodies.iter().enumerate() {
            self.sheets[body.sheet].spatial_index.add(index, body);
        }
    }

    pub fn parts_on(&self, sheet: usize) -> impl Iterator<Item = usize> {
        self.sheets[sheet]
            .spatial_index
            .members
            .iter()
            .copied()
            .filter(|&index| self.bodies[index].item.is_some())
    }

    /// The x at which a sheet's parts end.
    pub fn reach(&self, sheet: usize) -> f64 {
        self.parts_on(sheet)
            .map(|index| self.bodies[index].bounds().x1)
            .fold(self.sheets[sheet].frame.x0, f64::max)
    }

    pub fn area_on(&self, sheet: usize) -> f64 {
        self.parts_on(sheet)
            .map(|index| self.bodies[index].shape.template.area)
            .sum()
    }

    /// Gives each roll an end, where its parts end.
    pub fn end_rolls(&mut self) {
        for sheet in 0..self.sheets.len() {
            if self.sheets[sheet].frame.x1.is_infinite() {
                self.sheets[sheet].frame.x1 = self.reach(sheet);
            }
        }
    }
}
