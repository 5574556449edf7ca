//! ODS. A few bytes can repeat a cell a million times, so the XML is measured before calamine reads it.

use std::io::Cursor;
use std::ops::Range;

use calamine::{Reader, Sheet};
use kerfline_model::Errors;
use quick_xml::events::{BytesStart, Event};

use super::workbook::{Formatting, MOST_SPANNED_CELLS, Workbook, table_of, too_many_cells};
use super::zipped::{attribute, events};
use super::{MOST_BYTES, damaged, too_large};
use crate::table::{MOST_ROWS, Table};

pub struct Ods<'a> {
    workbook: calamine::Ods<Cursor<&'a [u8]>>,
    /// Each one's name and formatting.
    worksheets: Vec<(String, Formatting)>,
}

impl<'a> Ods<'a> {
    /// `content` is the file's content.xml.
    pub fn open(bytes: &'a [u8], content: &str) -> Result<Ods<'a>, Errors> {
        let mut survey = Survey::default();
        for event in events(content) {
            survey.take(&event);
            if survey.cells_before.saturating_add(survey.cells) > MOST_SPANNED_CELLS {
                return Err(too_many_cells());
            }
            if survey.text_bytes > MOST_BYTES {
                return Err(too_large("The workbook's text is", MOST_BYTES));
            }
        }

        let workbook = calamine::Ods::new(Cursor::new(bytes)).map_err(damaged)?;
        Ok(Ods {
            workbook,
            worksheets: survey.worksheets,
        })
    }
}

impl Workbook for Ods<'_> {
    fn sheets(&self) -> &[Sheet] {
        self.workbook.sheets_metadata()
    }

    fn worksheet(&mut self, name: &str) -> Result<Table, Errors> {
        Ok(table_of(
            &self.workbook.worksheet_range(name).map_err(damaged)?,
        ))
    }

    fn formatting(&mut self, name: &str) -> Formatting {
        let found = self.worksheets.iter().find(|(known, _)| known == name);
        found
            .map(|(_, formatting)| formatting.clone())
            .unwrap_or_default()
    }
}

/// Follows the XML from tag to tag, to find how large the workbook is once its repeats are written out. It also
/// gathers the merged cells and hidden rows.
#[derive(Default)]
struct Survey {
    worksheets: Vec<(String, Formatting)>,
    /// The rows and the columns that the present cell is repeated over.
    rows: Range<usize>,
    columns: Range<usize>,
    is_in_cell: bool,
    /// As far as the present worksheet's last column with a value.
    width: usize,
    /// What the present worksheet's values span, and what the earlier ones' do.
    cells: usize,
    cells_before: usize,
    text_bytes: usize,
}

/// An attribute that says how many times something repeats, which is once where it is left out.
fn count(tag: &BytesStart, name: &str) -> usize {
    attribute(tag, name)
        .and_then(|text| text.parse().ok())
        .unwrap_or(1)
}

fn next_span(last: &Range<usize>, length: usize) -> Range<usize> {
    last.end..last.end.saturating_add(length)
}

impl Survey {
    fn take(&mut self, event: &Event) {
        match event {
            Event::Start(tag) => match tag.local_name().as_ref() {
                "table" => self.start_worksheet(tag),
                "table-row" => self.start_row(tag),
                "table-cell" | "covered-table-cell" => self.start_cell(tag),
                // A run of spaces.
                "s" => self.add_text(count(tag, "c")),
                _ => self.add_text(1),
            },
            Event::End(tag) if tag.local_name().as_ref().ends_with("table-cell") => {
                self.is_in_cell = false
            }
            other => self.add_text(other.len()),
        }
    }

    fn start_worksheet(&mut self, tag: &BytesStart) {
        self.worksheets.push((
            attribute(tag, "name").unwrap_or_default(),
            Formatting::default(),
        ));
        self.cells_before += std::mem::take(&mut self.cells);
        self.rows = 0..0;
        self.width = 0;
    }

    fn start_row(&mut self, tag: &BytesStart) {
        self.rows = next_span(&self.rows, count(tag, "number-rows-repeated"));
        self.columns = 0..0;

        let is_hidden = matches!(
            attribute(tag, "visibility").as_deref(),
            Some("collapse" | "filter")
        );
        if is_hidden && let Some((_, formatting)) = self.worksheets.last_mut() {
            formatting
                .hidden_rows
                .extend(self.rows.start..self.rows.end.min(MOST_ROWS));
        }
    }

    fn start_cell(&mut self, tag: &BytesStart) {
        self.columns = next_span(&self.columns, count(tag, "number-columns-repeated"));

        let rows_spanned = count(tag, "number-rows-spanned");
        if rows_spanned > 1
            && let Some((_, formatting)) = self.worksheets.last_mut()
        {
            let top = self.rows.start;
            formatting
                .merged
                .push((self.columns.start, top..top.saturating_add(rows_spanned)));
        }

        self.is_in_cell = ["value", "formula"]
            .iter()
            .any(|name| tag.attributes_raw().contains(name));
        if self.is_in_cell {
            self.width = self.width.max(self.columns.end);
            self.cells = self.width.saturating_mul(self.rows.end.max(1));
            self.add_text(tag.attributes_raw().len());
        }
    }

    fn add_text(&mut self, bytes: usize) {
        if self.is_in_cell {
            let copies = self.rows.len().max(1).saturating_mul(self.columns.len());
            self.text_bytes = self.text_bytes.saturating_add(bytes.saturating_mul(copies));
        }
    }
}
