//! A form that is being filled in: its entries, what they were read from, and the messages about them.
//!
//! Each post keeps a new draft and redirects to it, so reloading is harmless and Back steps through the earlier ones.

use kerfline_model::input::{CommonFields, MOST_PART_ROWS, MOST_STOCK_ROWS, StockFields};
use kerfline_model::load::SpaceRow;
use kerfline_model::nest::SAVED_PARTS;
use kerfline_model::plan::PlanKind;
use kerfline_model::sheet::{SheetRequest, SideNames};
use kerfline_model::words::counted;
use kerfline_model::{Fix, PatchStep, Pointer, Problem, Unit};
use kerfline_service::pinning::Pins;
use kerfline_service::{Failure, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::catalogue::Form;
use super::drawings::Drawing;
use super::entries::Entries;
use super::field::field_name;
use super::fixes::{combined, likeness, patched};
use super::json::{take, to_json};
use super::list::List;
use super::rows::RowKind;
use super::table::Table;
use super::wording::Wording;
use crate::operations::Started;
use crate::pages::{job, plan};
use crate::visitor::Visitor;

/// The id of a form that has nothing in it, and is not kept.
pub(super) const BLANK: &str = "blank";
/// A page of more would be too large to send.
const MOST_ROWS: usize = MOST_PART_ROWS + 2 * MOST_STOCK_ROWS;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Draft {
    pub kind: PlanKind,
    /// Its rows are to be added to the store, and not planned with.
    #[serde(default)]
    pub is_for_store: bool,
    pub entries: Entries,
    pub sources: Sources,
    pub news: News,
}

/// What the entries were read from. It passes from each draft to the next.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Sources {
    pub list: Option<List>,
    pub drawings: Vec<Drawing>,
    /// How the next drawings are to be read, as it was typed.
    pub drawing_settings: Value,
    /// The shapes of parts that an earlier plan had, and the library no longer has.
    pub deleted_parts: Map<String, Value>,
    pub pins: Option<Pins>,
}

/// What the last post did.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct News {
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// Pasted text that wasn't read.
    pub unread_text: String,
    /// The path of the table that it was pasted on.
    pub unread_table: String,
    /// The id of the draft whose entries this one has discarded.
    pub replaced: Option<String>,
    /// The path of a table that shows all its inputs.
    pub unfolded: Option<String>,
    /// What the saved parts are searched for.
    pub search: Option<String>,
}

impl News {
    pub fn has_messages(&self) -> bool {
        !(self.problems.is_empty() && self.notes.is_empty() && self.warnings.is_empty())
    }
}

/// The name of the menu that adds a saved space to this table.
pub(super) fn space_menu_name(table: &Table) -> String {
    format!("space{}", table.pointer())
}

impl Draft {
    pub fn new(form: &Form, entries: Entries) -> Draft {
        Draft {
            kind: form.kind,
            is_for_store: form.is_for_store(),
            entries,
            sources: Sources::default(),
            news: News::default(),
        }
    }

    pub fn blank(form: &Form, unit: Unit) -> Draft {
        let mut draft = Draft::new(form, Entries::default());
        draft.set_request(to_json(CommonFields {
            unit,
            ..CommonFields::default()
        }));

        // The paperwork calls the sides what the form's own columns do.
        draft.set_side_names(Some(SideNames {
            width: Some("Length".into()),
            height: Some("Width".into()),
        }));
        draft
    }

    pub fn example(form: &Form) -> Result<Draft> {
        let mut draft = Draft::new(form, Entries::default());
        draft.set_request(serde_json::from_str(form.example)?);
        Ok(draft)
    }

    /// Starts from the request of a plan or job. `fix` is the index of one of that plan's fixes, to apply with its like.
    pub async fn reopen(visitor: &Visitor, id: String, fix: Option<usize>) -> Result<Draft> {
        let original = visitor.original_request(id.clone()).await?;
        let mut draft = Draft::new(Form::of(original.kind), Entries::default());
        draft.set_request(original.request);
        draft.news.problems = original.problems;

        if !original.deleted_parts.is_empty() {
            let parts = counted(original.deleted_parts.len(), "part");
            let note = format!(
                "Since this plan was made, {parts} left the library. The plan's own copy is used."
            );
            draft.news.notes.push(note);
            draft.sources.deleted_parts = original.deleted_parts;
        }

        draft.tie_pins(visitor, Some(id)).await;

        if let Some(chosen) = fix.and_then(|index| original.fixes.get(index)) {
            let is_like = |fix: &&Fix| likeness(fix) == likeness(chosen);
            let like: Vec<&Fix> = original.fixes.iter().filter(is_like).collect();
            draft.apply_fix(Some(&combined(like.iter().copied())));

            let message = Wording::of(draft.form()).message(&chosen.message);
            draft.news.notes.push(match like.len() {
                1 => format!("Applied: {message}"),
                rows => format!("Applied, with the like for all {rows} rows: {message}"),
            });
        }
        Ok(draft)
    }

    pub fn form(&self) -> &'static Form {
        if self.is_for_store {
            Form::for_store(self.kind)
        } else {
            Form::of(self.kind)
        }
    }

    /// Puts a whole request in place of the entries. It has a unit, so all its sizes are known.
    pub fn set_request(&mut self, mut request: Value) {
        let form = self.form();
        let pins = Pins::take_from(&mut request);
        self.entries = Entries::new(form.values_of(request));
        self.sources = Sources {
            pins,
            ..Sources::default()
        };

        let places = form.places(&self.entries.values);
        self.entries.mark_as_measured(&places);
    }

    pub fn request(&self) -> Value {
        self.form().request_of(self.entries.values.clone())
    }

    /// Only a request for sheets has them. `None` leaves the sides as width and height.
    pub fn set_side_names(&mut self, names: Option<SideNames>) {
        if self.kind != PlanKind::Sheet || self.is_for_store {
            return;
        }

        let field = field_name!(SheetRequest, side_names);
        take(&mut self.entries.values, field);
        if let Some(names) = names {
            self.entries.values[field] = to_json(names);
        }
    }

    pub fn require_row_limit(&self) -> Result<()> {
        let tables = self.form().tables();
        let rows: usize = tables
            .map(|table| table.row_count(&self.entries.values))
            .sum();
        if rows <= MOST_ROWS {
            return Ok(());
        }

        let message = format!(
            "A plan takes up to {MOST_PART_ROWS} rows of parts and {MOST_STOCK_ROWS} of stock. Split it up."
        );
        Err(Failure::refused(422, "over_limit", Pointer::ROOT, message))
    }

    /// `None` stands for a fix whose row is gone.
    pub fn apply_fix(&mut self, patch: Option<&[PatchStep]>) {
        match patch.and_then(|patch| patched(self.request(), patch)) {
            Some(request) => self.entries.values = self.form().values_of(request),
            None => {
                let warning = "The fix no longer fits the form, since its rows have changed.";
                self.news.warnings.push(warning.to_owned());
            }
        }
    }

    /// Empties the table with this path, and forgets what its rows were read from.
    pub fn clear(&mut self, path: &str) {
        let Some(table) = self.form().tables().find(|table| table.path == path) else {
            return;
        };

        take(&mut self.entries.values, path);
        self.sources.list.take_if(|list| list.table == path);
        if table.kind == RowKind::SavedPart {
            self.sources.drawings.clear();
        }
    }

    /// The row has all the space's values and not its id, so what it shows is all that it is.
    pub async fn add_space(&mut self, visitor: &Visitor, table: &Table, id: &str) -> Result<()> {
        let spaces = visitor.all_spaces(Some(self.entries.unit())).await?;
        let space = spaces.into_iter().find(|space| space.id() == id);
        let space = space.ok_or_else(|| Failure::unknown_id("saved space"))?;

        let mut row = Value::from(space.as_saved.clone());
        take(&mut row, field_name!(SpaceRow, id));
        row[field_name!(StockFields, label)] = space.name().into();

        let key = table.push(&mut self.entries.values, row);
        self.entries.mark_as_measured(&table.places(&key));
        Ok(())
    }

    /// The request, with the shapes of its parts that have left the library.
    pub fn request_with_copies(&self) -> Value {
        let mut request = self.request();
        let mut copies = self.sources.deleted_parts.clone();
        let ordered = self.saved_part_ids();
        copies.retain(|id, _| ordered.contains(id));
        if !copies.is_empty() {
            request[SAVED_PARTS] = copies.into();
        }
        request
    }

    /// Makes the plan or starts the job, and gives the address of its page.
    pub async fn plan(&self, visitor: &Visitor) -> Result<String> {
        if self.is_for_store {
            return self.add_to_store(visitor).await;
        }

        let request = self.with_pins(visitor, self.request_with_copies()).await?;
        let started = visitor.start_planning(self.form().tool, request).await?;
        Ok(match started {
            Started::Plan(id) => plan::address(&id),
            Started::Job(id) => job::address(&id),
        })
    }

    pub fn saved_part_ids(&self) -> Vec<String> {
        let table = self.form().table(RowKind::SavedPart);
        match table.and_then(|table| self.entries.values[&table.path].as_object()) {
            Some(rows) => rows.keys().cloned().collect(),
            None => Vec::new(),
        }
    }
}
