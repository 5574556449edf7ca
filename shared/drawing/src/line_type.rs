//! The kinds of broken line, which say what a line is for.

/// Dashes differ in kind when the longest is more than this many times the shortest.
const UNLIKE_DASHES: f64 = 1.5;
/// A written dash is this share of the drawing's longer side, so that it shows in any unit.
const DASH_SHARE: f64 = 1.0 / 150.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LineType {
    #[default]
    Continuous,
    /// Like dashes or dots, as on bends and hidden edges.
    Dashed,
    /// Long and short dashes in turn, as on centre lines and phantom outlines.
    Centre,
}

impl LineType {
    /// The type of a pattern, in which a gap is negative and a dot is zero.
    pub(crate) fn of_pattern(lengths: impl Iterator<Item = f64> + Clone) -> LineType {
        if !lengths.clone().any(|length| length < 0.0) {
            return LineType::Continuous;
        }

        let dashes = lengths.filter(|length| *length >= 0.0);
        let shortest = dashes.clone().fold(f64::INFINITY, f64::min);
        let longest = dashes.fold(0.0, f64::max);
        if longest > UNLIKE_DASHES * shortest {
            LineType::Centre
        } else {
            LineType::Dashed
        }
    }

    /// The pattern to write in a drawing that is `size` across. A gap is negative.
    pub(crate) fn pattern(self, size: f64) -> impl Iterator<Item = f64> {
        let dashes: &[f64] = match self {
            LineType::Continuous => &[],
            LineType::Dashed => &[1.0, -0.5],
            LineType::Centre => &[2.5, -0.5, 0.5, -0.5],
        };
        let size = if size > 0.0 { size } else { 1.0 };
        dashes.iter().map(move |dash| dash * DASH_SHARE * size)
    }
}
