//! A drawing as the tools see it: flat, in world coordinates, with y up.

use kerfline_geometry::{Affine, Point, Rect, bounds_of};
use kerfline_render::picture::Colour;
use schemars::JsonSchema;
use serde::Serialize;

use crate::line_type::LineType;
use crate::shape::Shape;
use crate::unit::DrawingUnit;

#[derive(Clone, Debug, Default)]
pub struct Drawing {
    /// The version of the file's format, such as "AC1032".
    pub version: Option<String>,
    pub program: Option<Program>,
    /// `None` when the file states none.
    pub unit: Option<DrawingUnit>,
    /// Whether the file leaves its real size open: it states no unit, or is in pixels of unknown
    /// size.
    pub unit_is_guess: bool,
    /// Set only when the file's pixels were read into a real unit: a pixel's length in that.
    pub converted_pixel: Option<f64>,
    pub space: Space,
    /// The transform from the drawing's coordinates to its map grid, where the file has a
    /// geographic location.
    pub to_map_grid: Option<Affine>,
    pub layers: Vec<Layer>,
    pub entities: Vec<Entity>,
    /// The names of the blocks that a person defined, used or not.
    pub block_names: Vec<String>,
    /// What the reader assumed or skipped, a sentence each.
    pub warnings: Vec<String>,
    /// What the file holds and this type doesn't, so that it is missing from any file written from
    /// it.
    pub losses: Vec<String>,
}

/// A program that generates drawings, by conventions of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Program {
    BoxesPy,
    OpenScad,
}

/// Model space, or paper space when that is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Space {
    #[default]
    Model,
    Paper,
}

pub(crate) const BLACK: Colour = [0, 0, 0];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer {
    pub name: String,
    pub colour: Colour,
    /// Whether the layer is neither off nor frozen.
    pub visible: bool,
}

/// One thing that the file lists, and all that it draws.
#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    /// Unique in the drawing: its handle, where the file has them.
    pub id: String,
    /// Its DXF type name. Shapes from other formats take the name of the like DXF type.
    pub kind: String,
    /// An index into the drawing's layers.
    pub layer: usize,
    /// What it draws, with blocks expanded. Empty for an entity that can't be drawn.
    pub figures: Vec<Figure>,
    /// For an INSERT: its own block first, then each that lies inside it.
    pub blocks: Vec<BlockUse>,
}

/// One place where a block is inserted.
#[derive(Clone, Debug, PartialEq)]
pub struct BlockUse {
    pub name: String,
    pub position: Point,
    /// Tags and their values.
    pub attributes: Vec<(String, String)>,
}

/// One shape, with its layer, look and role.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub shape: Shape,
    /// Inside a block, layer 0 has become the layer of the insert.
    pub layer: usize,
    /// The colour of its line, or of its fill if it has no line. `None` stands for the layer's.
    pub colour: Option<Colour>,
    pub role: Role,
    pub line_type: LineType,
    /// False when the shape only bounds a fill or a hatch.
    pub is_stroked: bool,
    pub fill: Option<Fill>,
    /// A number that is shared by the figures of one hatch, or of one SVG path with several
    /// subpaths. They bound one area together.
    pub compound: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fill {
    pub colour: Colour,
    pub rule: FillRule,
}

/// Which parts of a compound are filled, as in SVG.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FillRule {
    NonZero,
    EvenOdd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An edge of something real.
    Geometry,
    /// Text, and the lines of dimensions, leaders, hatches and tables: drawn, but never part of an
    /// outline.
    Annotation,
}

impl Figure {
    /// A continuous line in its layer's colour. Text is annotation, and all else geometry.
    pub fn new(shape: Shape, layer: usize) -> Figure {
        let role = if matches!(shape, Shape::Text(_)) {
            Role::Annotation
        } else {
            Role::Geometry
        };
        Figure {
            shape,
            layer,
            colour: None,
            role,
            line_type: LineType::Continuous,
            is_stroked: true,
            fill: None,
            compound: None,
        }
    }

    /// Whether it can be part of an outline.
    pub fn is_edge(&self) -> bool {
        self.role == Role::Geometry && !matches!(self.shape, Shape::Point(_) | Shape::Text(_))
    }
}

impl Entity {
    pub fn transform(&mut self, transform: Affine) {
        let mut moved = Vec::with_capacity(self.figures.len());
        for figure in &self.figures {
            for shape in figure.shape.transformed(transform) {
                moved.push(Figure { shape, ..*figure });
            }
        }
        self.figures = moved;

        for block in &mut self.blocks {
            block.position = transform * block.position;
        }
    }

    pub fn bounds(&self) -> Option<Rect> {
        bounds_of(self.figures.iter().map(|figure| figure.shape.bounds()))
    }
}

impl Drawing {
    /// The index of the layer, which is added if it is new.
    pub fn layer_named(&mut self, name: &str) -> usize {
        self.layers
            .iter()
            .position(|layer| layer.name == name)
            .unwrap_or_else(|| self.add_layer(name, None))
    }

    pub fn add_layer(&mut self, name: &str, colour: Option<Colour>) -> usize {
        self.layers.push(Layer {
            name: name.to_owned(),
            colour: colour.unwrap_or(BLACK),
            visible: true,
        });
        self.layers.len() - 1
    }

    /// Adds an entity of one figure, numbered from 1.
    pub fn add(&mut self, figure: Figure) {
        self.add_entity(figure.shape.kind(), figure.layer, vec![figure]);
    }

    pub(crate) fn add_entity(&mut self, kind: &str, layer: usize, figures: Vec<Figure>) {
        let id = (self.entities.len() + 1).to_string();
        self.entities.push(Entity {
            id,
            kind: kind.to_owned(),
            layer,
            figures,
            blocks: Vec::new(),
        });
    }

    /// Overrules the file: its numbers are in this unit.
    pub fn restate_unit(&mut self, unit: DrawingUnit) {
        if let Some(pixel) = self.converted_pixel.take() {
            self.scale(pixel.recip());
        }
        self.unit = Some(unit);
        self.unit_is_guess = false;
    }

    /// Changes the drawing's unit. If it had one before, it is scaled to keep its real size.
    pub fn convert_to(&mut self, unit: DrawingUnit) {
        match self.unit.replace(unit) {
            None => self.unit_is_guess = false,
            Some(before) if before == unit => {}
            Some(before) => {
                let factor = before.millimetres() / unit.millimetres();
                self.scale(factor);
                self.converted_pixel = self.converted_pixel.map(|pixel| pixel * factor);
            }
        }
    }

    fn scale(&mut self, factor: f64) {
        for entity in &mut self.entities {
            entity.transform(Affine::scale(factor));
        }
    }

    /// The figure's own colour, or else its layer's.
    pub fn colour_of(&self, figure: &Figure) -> Colour {
        figure.colour.unwrap_or(self.layers[figure.layer].colour)
    }

    pub fn figures(&self) -> impl Iterator<Item = &Figure> + Clone {
        self.entities.iter().flat_map(|entity| &entity.figures)
    }

    pub fn entities_and_figures(&self) -> impl Iterator<Item = (&Entity, &Figure)> {
        self.entities
            .iter()
            .flat_map(|entity| entity.figures.iter().map(move |figure| (entity, figure)))
    }

    pub fn bounds(&self) -> Option<Rect> {
        bounds_of(self.figures().map(|figure| figure.shape.bounds()))
    }
}
