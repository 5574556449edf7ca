//! The units that drawings are made in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DrawingUnit {
    Mm,
    Cm,
    M,
    In,
    Ft,
    Um,
    Dm,
    Km,
    Mil,
    Yd,
    Mi,
    UsFt,
    Pt,
    Px,
}

impl DrawingUnit {
    /// A pixel is 1/96 in, as in CSS.
    pub fn millimetres(self) -> f64 {
        match self {
            DrawingUnit::Mm => 1.0,
            DrawingUnit::Cm => 10.0,
            DrawingUnit::M => 1000.0,
            DrawingUnit::In => 25.4,
            DrawingUnit::Ft => 304.8,
            DrawingUnit::Um => 0.001,
            DrawingUnit::Dm => 100.0,
            DrawingUnit::Km => 1e6,
            DrawingUnit::Mil => 0.0254,
            DrawingUnit::Yd => 914.4,
            DrawingUnit::Mi => 1_609_344.0,
            DrawingUnit::UsFt => 1_200_000.0 / 3937.0,
            DrawingUnit::Pt => 25.4 / 72.0,
            DrawingUnit::Px => 25.4 / 96.0,
        }
    }
}

impl std::fmt::Display for DrawingUnit {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}
