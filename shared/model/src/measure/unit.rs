//! The units that a request may use.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// 2.5 nm: the largest step that divides 0.0001 of every unit, and 1/128 in.
pub(super) const TICKS_PER_MM: i64 = 400_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    #[default]
    Mm,
    Cm,
    M,
    In,
    Ft,
}

impl Unit {
    pub const ALL: [Unit; 5] = [Unit::Mm, Unit::Cm, Unit::M, Unit::In, Unit::Ft];

    pub const fn ticks(self) -> i64 {
        match self {
            Unit::Mm => TICKS_PER_MM,
            Unit::Cm => 10 * TICKS_PER_MM,
            Unit::M => 1000 * TICKS_PER_MM,
            Unit::In => 254 * TICKS_PER_MM / 10,
            Unit::Ft => 3048 * TICKS_PER_MM / 10,
        }
    }

    pub fn millimetres(self) -> f64 {
        self.ticks() as f64 / TICKS_PER_MM as f64
    }

    pub fn is_imperial(self) -> bool {
        matches!(self, Unit::In | Unit::Ft)
    }

    /// Puts the unit after a size as a shop reads it, unless that has its own: "1/8 in", but `4' 3"` and "3 mm".
    pub fn after(self, size: impl Into<String>) -> String {
        let size = size.into();
        let has_marks = |text: &str| text.contains(['\'', '"']);
        if size.ends_with(" mm") {
            return size;
        }
        if !has_marks(&size) {
            return format!("{size} {self}");
        }

        // Beside a side in feet and inches, a bare number of feet needs its mark too.
        let marked = |side: &str| {
            let mark = if has_marks(side) { "" } else { "'" };
            format!("{side}{mark}")
        };
        let sides: Vec<String> = size.split(" × ").map(marked).collect();
        sides.join(" × ")
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Unit::Mm => "mm",
            Unit::Cm => "cm",
            Unit::M => "m",
            Unit::In => "in",
            Unit::Ft => "ft",
        }
    }

    pub fn weight_symbol(self) -> &'static str {
        if self.is_imperial() { "lb" } else { "kg" }
    }

    /// The unit that people mean by a word or mark written after a number.
    pub fn named(word: &str) -> Option<Unit> {
        match word.to_lowercase().trim_end_matches('.') {
            "mm" | "millimetre" | "millimetres" | "millimeter" | "millimeters" => Some(Unit::Mm),
            "cm" | "centimetre" | "centimetres" | "centimeter" | "centimeters" => Some(Unit::Cm),
            "m" | "metre" | "metres" | "meter" | "meters" => Some(Unit::M),
            "in" | "inch" | "inches" | "\"" | "''" | "″" | "”" | "“" => Some(Unit::In),
            "ft" | "foot" | "feet" | "'" | "′" | "’" => Some(Unit::Ft),
            _ => None,
        }
    }
}

impl std::fmt::Display for Unit {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.symbol())
    }
}

impl std::str::FromStr for Unit {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        Unit::named(word)
            .ok_or_else(|| format!("\"{word}\" is not a unit. Use mm, cm, m, in or ft."))
    }
}
