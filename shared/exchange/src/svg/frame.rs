//! From a plan's lengths, whose y runs up, to the drawing's pixels, whose y runs down.

use kerfline_geometry::Rect;
use kerfline_model::Length;

/// In pixels, from the top left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl From<Rect> for Area {
    fn from(bounds: Rect) -> Area {
        Area { x: bounds.x0, y: bounds.y0, width: bounds.width(), height: bounds.height() }
    }
}

impl Area {
    pub fn shrunk(self, by: f64) -> Area {
        let by = by.min(self.width / 2.0).min(self.height / 2.0);
        Area { x: self.x + by, y: self.y + by, width: self.width - 2.0 * by, height: self.height - 2.0 * by }
    }

    /// Clockwise from the top left.
    pub fn corners(self) -> [[f64; 2]; 4] {
        let (right, bottom) = (self.x + self.width, self.y + self.height);
        [[self.x, self.y], [right, self.y], [right, bottom], [self.x, bottom]]
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pixels_per_tick: f64,
    bottom: f64,
}

impl Frame {
    /// For a view of this `height` that starts at `top`.
    pub fn new(pixels_per_tick: f64, top: f64, height: Length) -> Frame {
        Frame { pixels_per_tick, bottom: top + height.0 as f64 * pixels_per_tick }
    }

    pub fn bottom(self) -> f64 {
        self.bottom
    }

    pub fn point(self, [x, y]: [Length; 2]) -> [f64; 2] {
        [x.0 as f64 * self.pixels_per_tick, self.bottom - y.0 as f64 * self.pixels_per_tick]
    }

    pub fn area(self, [left, low]: [Length; 2], size: [Length; 2]) -> Area {
        let [x, y] = self.point([left, low + size[1]]);
        let [width, height] = size.map(|side| side.0 as f64 * self.pixels_per_tick);
        Area { x, y, width, height }
    }
}
