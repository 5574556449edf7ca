//! Finds the texts of NC1 files in a file or a zip, within limits.

use std::io::{Cursor, Read};

use kerfline_model::words::quoted;
use zip::ZipArchive;

use crate::Error;
use crate::notes::Notes;
use crate::piece::{is_comment, lines};

const MB: usize = 1024 * 1024;
/// These limits are for all the files of one reading together, once unpacked.
const MOST_BYTES: usize = 20 * MB;
const MOST_FILES: usize = 2000;
const MOST_LINES: usize = 500_000;
/// An NC1 file has its "ST" within so many bytes.
const TELLING_BYTES: usize = 4096;
const ENDINGS: [&str; 3] = [".nc1", ".nc", ".dstv"];

pub struct Text {
    pub name: String,
    pub text: String,
}

/// How much of the limits is used.
#[derive(Default)]
pub struct Usage {
    bytes: usize,
    files: usize,
    lines: usize,
}

/// Whether the file is an NC1 file, or a zip that holds one. G-code is named ".nc" too, so that name alone is no sign.
pub fn is_dstv(name: &str, bytes: &[u8]) -> bool {
    if !is_zip(bytes) {
        return starts_a_piece(bytes) || is_named_nc1(name);
    }

    let Ok(archive) = ZipArchive::new(Cursor::new(bytes)) else {
        return false;
    };
    archive
        .file_names()
        .flatten()
        .any(|name| has_usual_ending(&name))
}

fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

fn is_named_nc1(name: &str) -> bool {
    name.to_lowercase().ends_with(".nc1")
}

fn has_usual_ending(name: &str) -> bool {
    let name = name.to_lowercase();
    ENDINGS.iter().any(|ending| name.ends_with(ending))
}

fn starts_a_piece(bytes: &[u8]) -> bool {
    let start = kerfline_text::decode_utf8(&bytes[..bytes.len().min(TELLING_BYTES)]).text;
    let first = lines(&start).find(|line| !line.trim().is_empty() && !is_comment(line));
    first.is_some_and(|line| line.trim() == "ST")
}

/// What a Mac or Windows adds to a folder unasked.
fn is_clutter(name: &str) -> bool {
    let last = name.rsplit(['/', '\\']).next().unwrap_or_default();
    last.starts_with('.') || last.eq_ignore_ascii_case("thumbs.db")
}

pub fn texts(
    name: &str,
    bytes: &[u8],
    usage: &mut Usage,
    notes: &mut Notes,
) -> Result<Vec<Text>, Error> {
    if !is_zip(bytes) {
        usage.count_files(1)?;
        return Ok(vec![usage.decode(name, bytes)?]);
    }

    let damaged = || {
        let name = quoted(name);
        Error::Invalid(format!(
            "{name} is damaged or has a password. Zip the NC1 files again."
        ))
    };
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| damaged())?;
    usage.count_files(archive.len())?;

    let mut texts = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|_| damaged())?;
        let name = entry.name().map_err(|_| damaged())?.into_owned();
        if entry.is_dir() || is_clutter(&name) {
            continue;
        }
        if !has_usual_ending(&name) {
            notes.add("Not read, as they are not named as NC1 files", &name);
            continue;
        }

        // The size that a zip states may be false, so what comes out is counted.
        let mut content = Vec::new();
        let mut limited = entry.take((MOST_BYTES - usage.bytes) as u64 + 1);
        limited.read_to_end(&mut content).map_err(|_| damaged())?;
        texts.push(usage.decode(&name, &content)?);
    }

    texts.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(texts)
}

impl Usage {
    fn count_files(&mut self, count: usize) -> Result<(), Error> {
        self.files += count;
        if self.files > MOST_FILES {
            return Err(over_limit(&format!("{MOST_FILES} files")));
        }
        Ok(())
    }

    fn decode(&mut self, name: &str, bytes: &[u8]) -> Result<Text, Error> {
        self.bytes += bytes.len();
        if self.bytes > MOST_BYTES {
            return Err(over_limit(&format!("{} MB once unpacked", MOST_BYTES / MB)));
        }

        let text = kerfline_text::decode_any(bytes).text.into_owned();
        self.lines += lines(&text).take(MOST_LINES + 1).count();
        if self.lines > MOST_LINES {
            return Err(over_limit(&format!("{MOST_LINES} lines")));
        }

        Ok(Text {
            name: name.to_owned(),
            text,
        })
    }
}

fn over_limit(limit: &str) -> Error {
    Error::OverLimit(format!(
        "The NC1 files are over the limit of {limit}. Give fewer at a time."
    ))
}
