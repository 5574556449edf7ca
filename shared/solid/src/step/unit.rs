//! Finds the unit of a STEP file's numbers, which the kernel converts to mm without naming it.

use kerfline_drawing::DrawingUnit;

/// What a unit's record holds: the prefix of an SI unit, or the start of a converted unit's name.
const SPELLINGS: [(&str, DrawingUnit); 11] = [
    (".MILLI.", DrawingUnit::Mm),
    (".CENTI.", DrawingUnit::Cm),
    (".MICRO.", DrawingUnit::Um),
    ("$,.METRE.", DrawingUnit::M),
    ("'MILLIMET", DrawingUnit::Mm),
    ("'CENTIMET", DrawingUnit::Cm),
    ("'MET", DrawingUnit::M),
    ("'INCH", DrawingUnit::In),
    ("'IN'", DrawingUnit::In),
    ("'FOOT", DrawingUnit::Ft),
    ("'FEET", DrawingUnit::Ft),
];

/// The unit of length of the file's first shape, if it is a usual one.
pub(crate) fn stated_unit(text: &str) -> Option<DrawingUnit> {
    let (_, context) = text.split_once("GLOBAL_UNIT_ASSIGNED_CONTEXT")?;
    let (attributes, _) = context.split_once(')')?;
    let unit_ids: Vec<&str> = attributes
        .split(['(', ','])
        .map(str::trim)
        .filter(|attribute| attribute.starts_with('#'))
        .collect();

    // A file in inches also has a record for the millimetre, by which it defines the inch.
    let is_assigned = |id: &str| {
        unit_ids
            .iter()
            .any(|unit_id| id.trim_end().ends_with(*unit_id))
    };
    let (_, record) = text
        .split(';')
        .filter_map(|record| record.split_once('='))
        .find(|&(id, record)| is_assigned(id) && record.contains("LENGTH_UNIT"))?;

    let record = record.to_uppercase().replace(char::is_whitespace, "");
    SPELLINGS
        .into_iter()
        .find_map(|(spelling, unit)| record.contains(spelling).then_some(unit))
}
