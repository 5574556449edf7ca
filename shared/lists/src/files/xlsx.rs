//! XLSX. Cells are streamed, so that one far from the others costs no memory.

use std::collections::BTreeSet;
use std::io::Cursor;

use calamine::{DataRef, Reader, Sheet, XlsxError};
use kerfline_model::Errors;

use super::workbook::{Formatting, Workbook, cell_of, count_text};
use super::zipped::{attribute, entry, tags};
use super::{MOST_TEXT_BYTES, damaged};
use crate::table::{MOST_ROWS, Place, Table};

pub struct Xlsx<'a> {
    bytes: &'a [u8],
    workbook: calamine::Xlsx<Cursor<&'a [u8]>>,
}

impl<'a> Xlsx<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Xlsx<'a>, Errors> {
        let workbook = calamine::Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
        Ok(Xlsx { bytes, workbook })
    }

    /// calamine doesn't say which rows are hidden, so they are looked up in the worksheet's own XML.
    fn hidden_rows(&self, name: &str) -> Option<BTreeSet<usize>> {
        let sheets = entry(self.bytes, "xl/workbook.xml")?;
        let id = attribute(
            &tags(&sheets, "sheet").find(|tag| attribute(tag, "name").as_deref() == Some(name))?,
            "id",
        )?;
        let links = entry(self.bytes, "xl/_rels/workbook.xml.rels")?;
        let target = attribute(
            &tags(&links, "Relationship").find(|tag| attribute(tag, "Id").as_ref() == Some(&id))?,
            "Target",
        )?;
        let path = target
            .strip_prefix('/')
            .map_or(format!("xl/{target}"), str::to_owned);
        let xml = entry(self.bytes, &path).filter(|xml| xml.contains("hidden"))?;

        let mut hidden = BTreeSet::new();
        let mut number = 0;
        for row in tags(&xml, "row") {
            number = attribute(&row, "r")
                .and_then(|text| text.parse().ok())
                .unwrap_or(number + 1);
            if number > MOST_ROWS {
                break;
            }
            if matches!(attribute(&row, "hidden").as_deref(), Some("1" | "true")) {
                hidden.extend(number.checked_sub(1));
            }
        }
        Some(hidden)
    }
}

impl Workbook for Xlsx<'_> {
    fn sheets(&self) -> &[Sheet] {
        self.workbook.sheets_metadata()
    }

    fn worksheet(&mut self, name: &str) -> Result<Table, Errors> {
        let mut reader = match self.workbook.worksheet_cells_reader(name) {
            Err(XlsxError::NotAWorksheet(_)) => return Ok(Table::default()),
            other => other.map_err(damaged)?,
        };
        let mut table = Table::default();
        let mut bytes_left = MOST_TEXT_BYTES;
        while let Some(record) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
            if let DataRef::SharedString(text) = record.value {
                count_text(&mut bytes_left, text.len())?;
            }

            let cell = cell_of(record.value.into(), record.formula.is_some());
            let place = Place {
                row: record.pos.0 as usize,
                column: record.pos.1 as usize,
            };
            if !cell.text.is_empty() && !table.set(place, cell) {
                break;
            }
        }

        Ok(table)
    }

    fn formatting(&mut self, name: &str) -> Formatting {
        let merged = self
            .workbook
            .merge_cells_by_sheet_name(name)
            .unwrap_or_default();
        Formatting::new(&merged, self.hidden_rows(name).unwrap_or_default())
    }
}
