//! XLS. calamine reads the cells. Its records are read here too, for hidden rows and for how much text it would make.
//!
//! The records' names and layouts are those of Microsoft's [MS-XLS].

use std::collections::BTreeSet;
use std::io::{Cursor, Read};

use calamine::{Reader, Sheet, XlsError, XlsOptions};
use kerfline_model::Errors;

use super::workbook::{Formatting, MOST_SPANNED_CELLS, Workbook, table_of, too_many_cells};
use super::{MOST_BYTES, damaged, too_large, unreadable};
use crate::table::Table;

// The kinds of record that are read here.
const EOF: usize = 0x000A;
const FILE_PASS: usize = 0x002F;
const CONTINUE: usize = 0x003C;
const BOUND_SHEET: usize = 0x0085;
const SHARED_STRINGS: usize = 0x00FC;
const SHARED_STRING_CELL: usize = 0x00FD;
const ROW: usize = 0x0208;

pub struct Xls<'a> {
    workbook: calamine::Xls<Cursor<&'a [u8]>>,
    stream: Vec<u8>,
}

impl<'a> Xls<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Xls<'a>, Errors> {
        let stream = workbook_stream(bytes).map_err(damaged)?;
        if records(&stream).any(|record| record.kind == FILE_PASS) {
            return Err(unreadable("This workbook has a password"));
        }
        if shared_text_length(&stream) > MOST_BYTES {
            return Err(too_large("The workbook's text is", MOST_BYTES));
        }

        let mut options = XlsOptions::default();
        options.max_cells = MOST_SPANNED_CELLS;
        match calamine::Xls::new_with_options(Cursor::new(bytes), options) {
            Ok(workbook) => Ok(Xls { workbook, stream }),
            Err(XlsError::CellLimitExceeded { .. }) => Err(too_many_cells()),
            Err(error) => Err(damaged(error)),
        }
    }

    fn hidden_rows(&self, name: &str) -> Option<BTreeSet<usize>> {
        const FLAGS_AT: usize = 12;
        const HAS_NO_HEIGHT: u8 = 0x20;

        let index = self.sheets().iter().position(|sheet| sheet.name == name)?;
        let sheet = records(&self.stream)
            .filter(|record| record.kind == BOUND_SHEET)
            .nth(index)?;
        let start = number(sheet.data, 0, 4)?;
        let own_records = records(self.stream.get(start..)?);

        let is_hidden = |record: &Record| {
            record.kind == ROW
                && record
                    .data
                    .get(FLAGS_AT)
                    .is_some_and(|flags| flags & HAS_NO_HEIGHT != 0)
        };
        let hidden = own_records
            .take_while(|record| record.kind != EOF)
            .filter(is_hidden);
        let row_number = |record: Record| number(record.data, 0, 2);
        hidden.map(row_number).collect()
    }
}

impl Workbook for Xls<'_> {
    fn sheets(&self) -> &[Sheet] {
        self.workbook.sheets_metadata()
    }

    fn worksheet(&mut self, name: &str) -> Result<Table, Errors> {
        Ok(table_of(
            &self.workbook.worksheet_range(name).map_err(damaged)?,
        ))
    }

    fn formatting(&mut self, name: &str) -> Formatting {
        let merged = self
            .workbook
            .merge_cells_by_sheet_name(name)
            .unwrap_or_default();
        Formatting::new(&merged, self.hidden_rows(name).unwrap_or_default())
    }
}

fn workbook_stream(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes))?;
    let name = if file.is_stream("Workbook") {
        "Workbook"
    } else {
        "Book"
    };

    let mut stream = Vec::new();
    file.open_stream(name)?
        .take(MOST_BYTES as u64)
        .read_to_end(&mut stream)?;
    Ok(stream)
}

struct Record<'a> {
    kind: usize,
    data: &'a [u8],
}

/// A record starts with two bytes for its kind, and two for the length of its data.
fn records(mut stream: &[u8]) -> impl Iterator<Item = Record<'_>> {
    const HEADER_BYTES: usize = 4;

    std::iter::from_fn(move || {
        let kind = number(stream, 0, 2)?;
        let length = number(stream, 2, 2)?;
        let (record, rest) = stream.split_at_checked(HEADER_BYTES + length)?;
        stream = rest;
        Some(Record {
            kind,
            data: &record[HEADER_BYTES..],
        })
    })
}

/// The little-endian number in `length` bytes from `start`.
fn number(bytes: &[u8], start: usize, length: usize) -> Option<usize> {
    let bytes = bytes.get(start..start + length)?;
    Some(
        bytes
            .iter()
            .rev()
            .fold(0, |number, byte| number << 8 | usize::from(*byte)),
    )
}

/// A workbook stores a repeated text once, and calamine copies it into each cell. This counts all their characters.
fn shared_text_length(stream: &[u8]) -> usize {
    const COUNTS_BYTES: usize = 8;
    const STRING_INDEX_AT: usize = 6;

    let mut table = records(stream).skip_while(|record| record.kind != SHARED_STRINGS);
    let first = table
        .next()
        .and_then(|record| record.data.get(COUNTS_BYTES..));
    let mut strings = SharedStrings {
        rest: first.unwrap_or_default(),
        later: table
            .take_while(|record| record.kind == CONTINUE)
            .map(|record| record.data),
    };
    let lengths: Vec<usize> = std::iter::from_fn(|| strings.next_length()).collect();

    let cells = records(stream).filter(|record| record.kind == SHARED_STRING_CELL);
    cells
        .filter_map(|cell| lengths.get(number(cell.data, STRING_INDEX_AT, 4)?))
        .sum()
}

/// The table of shared strings, which runs on from one record into the next.
struct SharedStrings<'a, Later> {
    rest: &'a [u8],
    later: Later,
}

impl<'a, Later: Iterator<Item = &'a [u8]>> SharedStrings<'a, Later> {
    /// Passes over one string, and gives its count of characters.
    fn next_length(&mut self) -> Option<usize> {
        const IS_WIDE: usize = 0x01;
        const HAS_PHONETICS: usize = 0x04;
        const HAS_FORMATS: usize = 0x08;

        let length = self.number(2)?;
        let mut flags = self.number(1)?;
        let format_bytes = if flags & HAS_FORMATS == 0 {
            0
        } else {
            4 * self.number(2)?
        };
        let phonetic_bytes = if flags & HAS_PHONETICS == 0 {
            0
        } else {
            self.number(4)?
        };

        let mut characters_left = length;
        loop {
            let width = if flags & IS_WIDE == 0 { 1 } else { 2 };
            let here = characters_left.min(self.rest.len() / width);
            self.rest = &self.rest[here * width..];
            characters_left -= here;
            if characters_left == 0 {
                break;
            }

            // Each record says anew how wide its characters are.
            self.rest = self.later.next()?;
            flags = self.number(1)?;
        }

        for _ in 0..format_bytes + phonetic_bytes {
            self.number(1)?;
        }
        Some(length)
    }

    fn number(&mut self, length: usize) -> Option<usize> {
        while self.rest.is_empty() {
            self.rest = self.later.next()?;
        }

        let number = number(self.rest, 0, length)?;
        self.rest = &self.rest[length..];
        Some(number)
    }
}
