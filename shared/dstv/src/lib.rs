//! Reads DSTV NC1 files, in which steel detailing programs describe one piece each, as bars to saw and plates to nest.
//!
//! `files` finds the texts in a file or a zip, and `piece` splits each into its header and blocks, whose lines are
//! `record`s. `bar` makes a profile's cut, and `plate` a plate's shape, from `contour` and `hole`. What neither can hold
//! goes into `notes`. Lengths are in mm, and angles in degrees.

mod bar;
mod contour;
mod files;
mod hole;
mod notes;
mod piece;
mod plate;
mod record;

use std::collections::BTreeSet;

pub use bar::{Bar, Mitre};
pub use files::is_dstv;
use kerfline_model::words::quoted;
use notes::Notes;
use piece::Piece;
pub use plate::Plate;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    OverLimit(String),
}

impl Error {
    fn at_line(line: usize, cause: impl std::fmt::Display) -> Error {
        Error::Invalid(format!("line {line}: {cause}"))
    }

    fn in_file(self, name: &str) -> Error {
        match self {
            Error::Invalid(cause) => Error::Invalid(format!("{}, {cause}", quoted(name))),
            over_limit @ Error::OverLimit(_) => over_limit,
        }
    }
}

/// The pieces of one or more files, in the order of the files.
#[derive(Default)]
pub struct Pieces {
    pieces: Vec<Piece>,
    notes: Notes,
    marks: BTreeSet<String>,
    usage: files::Usage,
}

/// The pieces of one sort, with warnings of what was left out of them.
pub struct Selection<T> {
    pub parts: Vec<T>,
    pub warnings: Vec<String>,
    /// The marks of the pieces of the other sort, as a message lists them. `None` if there are none.
    pub others: Option<String>,
}

impl Pieces {
    /// Each file is a name and the bytes of an NC1 file, or of a zip of them.
    pub fn read<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Result<Pieces, Error> {
        let mut read = Pieces::default();
        for (name, bytes) in files {
            for file in files::texts(name, bytes, &mut read.usage, &mut read.notes)? {
                let pieces = piece::all_in(&file.name, &file.text);
                for piece in pieces.map_err(|cause| cause.in_file(&file.name))? {
                    read.add(piece);
                }
            }
        }
        Ok(read)
    }

    fn add(&mut self, piece: Piece) {
        if piece.quantity == 0 {
            self.notes
                .add("Left out, as their quantity is 0", &piece.mark);
            return;
        }

        if !self.marks.insert(piece.mark.clone()) {
            let note = "These marks come more than once, and each time is counted";
            self.notes.add(note, &piece.mark);
        }
        self.pieces.push(piece);
    }

    /// The profiles.
    pub fn bars(self) -> Result<Selection<Bar>, Error> {
        self.select(|piece| !piece.is_plate(), bar::all_of)
    }

    pub fn plates(self) -> Result<Selection<Plate>, Error> {
        self.select(Piece::is_plate, |pieces, notes| {
            let read =
                |piece: &Piece| Plate::of(piece, notes).map_err(|cause| cause.in_file(&piece.file));
            pieces.iter().map(read).collect()
        })
    }

    fn select<T>(
        mut self,
        is_wanted: fn(&Piece) -> bool,
        read: fn(&[Piece], &mut Notes) -> Result<Vec<T>, Error>,
    ) -> Result<Selection<T>, Error> {
        let (wanted, others): (Vec<Piece>, Vec<Piece>) =
            self.pieces.into_iter().partition(is_wanted);
        let others: Vec<String> = others.into_iter().map(|piece| piece.mark).collect();

        Ok(Selection {
            parts: read(&wanted, &mut self.notes)?,
            warnings: self.notes.sentences(),
            others: (!others.is_empty()).then(|| notes::listed(&others)),
        })
    }
}
