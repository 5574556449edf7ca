//! Gives headers the meanings that follow from the kind of list, or from their cells alone.

use crate::belonging::give_group_meaning;
use crate::goods::give_cargo_meanings;
use crate::handling::Handling as HandlingWords;
use crate::headers::{Heading, Trust};
use crate::list::ListKind;
use crate::meaning::Meaning::*;
use crate::mitres::headers::give_mitre_meanings;
use crate::setup::{Purpose, Setup};
use crate::stock::give_stock_meanings;
use crate::table::Table;
use crate::vocabulary::headers::Word;
use crate::vocabulary::materials::MaterialWords;

/// The order matters: each step sees the meanings that those before it gave.
pub fn give_meanings(heading: &mut Heading, table: &Table, setup: &Setup) {
    if setup.purpose == Purpose::Stock {
        give_stock_meanings(heading, table);
    }
    if setup.is_cut_list() && setup.kind == ListKind::Linear {
        give_mitre_meanings(heading, table);
    }
    recognise_by_cells(heading, table, setup);
    if setup.is_cut_list() {
        give_group_meaning(heading, table);
    }
    if setup.is_cargo() {
        give_cargo_meanings(heading, table);
    }
}

/// Finds what the list still lacks in the columns whose headers say nothing of use.
fn recognise_by_cells(heading: &mut Heading, table: &Table, setup: &Setup) {
    let is_cargo = setup.is_cargo();
    let is_cut = setup.kind != ListKind::Load;

    for column in 0..heading.headers.len() {
        let header = &heading.headers[column];
        let has = |meaning| heading.headers.iter().any(|header| header.is(meaning));
        let is_unknown = header.meaning.is_none();
        let is_spare = is_unknown || header.is(Ignore) || (header.is(Description) && has(Label));
        if !is_spare || header.trust == Trust::Stated {
            continue;
        }

        let content = heading.content(table, column);
        let names_materials = || {
            let is_mentioned = |text: &str| MaterialWords::of(text).mentions_one();
            // "Glass type" heads materials, whatever they are called.
            let is_headed_so = is_mentioned(&header.text) && !header.words.has(Word::Remark);
            (!header.is(Ignore) && content.is_material_names())
                || (is_unknown && (is_headed_so || content.is_mostly(is_mentioned)))
        };
        let could_be_edging = header
            .candidates
            .iter()
            .any(|other| matches!(other.meaning, Edge(_)));
        let meaning = if is_cut
            && !has(Material)
            && !could_be_edging
            && content.is_words()
            && names_materials()
        {
            Material
        } else if is_cut
            && is_unknown
            && header.candidates.is_empty()
            && content.is_material_names()
        {
            Grade
        } else if is_cargo
            && is_unknown
            && header.candidates.is_empty()
            && !has(Weight)
            && !has(TotalWeight)
            && content.is_weights()
        {
            Weight
        } else if is_cargo
            && header
                .candidates
                .iter()
                .all(|other| matches!(other.meaning, Ignore | Description))
            && !has(Handling)
            && content.has_any(HandlingWords::is_in)
        {
            Handling
        } else {
            continue;
        };
        heading.headers[column].read_as(meaning, Trust::Doubtful);
    }
}
