//! A plan as one table of stock, parts and offcuts, written as CSV.

use kerfline_model::report::Layout;
use kerfline_model::words::inert_cell;

use crate::kinds::Presented;
use crate::{ExportError, Plan};

/// Excel needs it to read UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// One thing in a layout.
pub(crate) struct Entry {
    pub role: Role,
    /// In the order of [`Presented::COLUMNS`]. Numbers and our own words only.
    pub cells: Vec<String>,
}

#[derive(Clone, Copy)]
pub(crate) enum Role {
    Stock,
    Part(usize),
    Spare(usize),
    Offcut,
    Cut,
}

/// The layouts of a chained load's later steps are numbered like "step 2, 1".
pub(crate) fn csv<K: Presented>(steps: &[Plan<K>]) -> Result<Vec<u8>, ExportError> {
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from(BYTE_ORDER_MARK));
    let first_columns = ["layout", "count", "type", "row", "label", "material", "thickness"];
    writer.write_record(first_columns.iter().chain(K::COLUMNS).chain(&["unit"]))?;
    for (index, plan) in steps.iter().enumerate() {
        let step = if index == 0 { String::new() } else { format!("step {}, ", index + 1) };
        for (index, layout) in plan.report.layouts.iter().enumerate() {
            for entry in K::entries(&plan.job, layout) {
                writer.write_record(row(plan, format!("{step}{}", index + 1), layout, entry))?;
            }
        }
        for left in &plan.report.unplaced {
            let part = &plan.job.parts[left.item];
            let start = [
                step.trim_end_matches(", ").into(),
                left.quantity.to_string(),
                "unplaced".into(),
                (left.item + 1).to_string(),
            ];
            let size = K::part_cells(&part.shape, plan.job.unit());
            writer.write_record(finish(plan, start, &part.label, &part.material, size))?;
        }
    }
    writer.into_inner().map_err(|unflushed| unflushed.into_error().into())
}

fn row<K: Presented>(plan: &Plan<K>, number: String, layout: &Layout<K::Detail>, entry: Entry) -> Vec<String> {
    let (role, row, label) = match entry.role {
        Role::Stock => ("stock", Some(layout.stock), &plan.job.stock[layout.stock].label),
        Role::Part(item) => ("part", Some(item), &plan.job.parts[item].label),
        Role::Spare(item) => ("spare", Some(item), &plan.job.parts[item].label),
        Role::Offcut => ("offcut", None, &None),
        Role::Cut => ("cut", None, &None),
    };
    let start =
        [number, layout.count.to_string(), role.into(), row.map(|row| (row + 1).to_string()).unwrap_or_default()];
    finish(plan, start, label, plan.job.material_of(layout), entry.cells)
}

fn finish<K: Presented>(
    plan: &Plan<K>,
    start: [String; 4],
    label: &Option<String>,
    material: &kerfline_model::Material,
    mut cells: Vec<String>,
) -> Vec<String> {
    let unit = plan.job.unit();
    let thickness = material.thickness.map(|thickness| thickness.decimal(unit).0).unwrap_or_default();
    cells.resize(K::COLUMNS.len(), String::new());
    let [label, material] = [label, &material.name].map(|text| inert_cell(text.as_deref().unwrap_or_default()));
    start.into_iter().chain([label, material, thickness]).chain(cells).chain([unit.to_string()]).collect()
}
