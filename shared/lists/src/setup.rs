//! What every step of reading one list needs to know.

use crate::headers::Stated;
use crate::list::{ListKind, Options};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// What is to be cut or loaded.
    Parts,
    /// What there is to cut from or load into.
    Stock,
}

pub struct Setup<'a> {
    pub kind: ListKind,
    pub purpose: Purpose,
    pub options: &'a Options,
    pub stated: Stated,
}

impl Setup<'_> {
    /// Whether the rows are things to load, and not the spaces that they go in.
    pub fn is_cargo(&self) -> bool {
        self.kind == ListKind::Load && self.purpose == Purpose::Parts
    }

    /// Whether the rows are parts to cut, and not the stock that they come from.
    pub fn is_cut_list(&self) -> bool {
        self.kind != ListKind::Load && self.purpose == Purpose::Parts
    }
}
