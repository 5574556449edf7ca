//! The drawings and models on the nest form. Each one's file is kept, so that it can be read again in another way.

use std::collections::BTreeMap;

use kerfline_model::input::parse_arguments;
use kerfline_model::nest::{LibraryEntry, Role};
use kerfline_model::words::{counted, quoted};
use kerfline_model::{Pointer, Unit};
use kerfline_service::operations::{Imported, ListedPart};
use kerfline_service::{Failure, ImportControls, ImportSettings, Result, parse_roles};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::action::Action;
use super::catalogue::common::stated;
use super::draft::Draft;
use super::drawing_card::{NEXT_DRAWINGS, ROLES, read_settings};
use super::field::field_name;
use super::json::{as_typed, take, to_json};
use super::problems::problems_of;
use super::rows::RowKind;
use super::table::Table;
use crate::messages::plain;
use crate::posted::{FormData, Upload};
use crate::visitor::Visitor;

const QUANTITY: &str = field_name!(LibraryEntry::Set, quantity);

const CONTROLS: ImportControls = ImportControls {
    unit: "“Drawing's unit”",
    file_unit: "“Drawing's unit”",
    scale: "“Scale”",
    tolerance: "“Widest gap”",
    layer_pattern: "“Only these layers”",
    roles: "“Roles”",
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Drawing {
    /// Empty for text that was pasted.
    pub name: String,
    /// The id that its file is kept under.
    pub id: String,
    /// The form's unit when it was dropped, which serves if it states none.
    unit: Unit,
    /// As they were typed.
    pub settings: Value,
    /// From the last reading that succeeded, as are the roles and the warnings.
    pub parts: Vec<DrawnPart>,
    pub roles: BTreeMap<String, Role>,
    pub warnings: Vec<String>,
    /// Why the last reading failed.
    pub refusals: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct DrawnPart {
    pub id: String,
    pub quantity: usize,
    /// Its size and holes.
    pub description: String,
}

/// "40 × 30 mm, 1 hole".
pub(super) fn description(part: &ListedPart, unit: Unit) -> String {
    let holes = counted(part.hole_count, "hole");
    format!("{} × {} {unit}, {holes}", part.width, part.height)
}

impl Drawing {
    pub fn title(&self) -> String {
        match self.name.as_str() {
            "" => "The pasted drawing".to_owned(),
            name => quoted(name),
        }
    }

    async fn import(&self, visitor: &Visitor) -> Result<Imported> {
        let mut arguments = self.settings.clone();
        let roles = parse_roles(&as_typed(&take(&mut arguments, ROLES)))
            .map_err(|cause| Failure::refused(422, "invalid_choice", Pointer::to(ROLES), cause))?;
        arguments[ROLES] = to_json(roles);

        let settings = ImportSettings {
            unit: Some(self.unit),
            ..parse_arguments(arguments)?
        };
        let upload = visitor.kept_file(&self.id, &self.name).await?;
        visitor.import_parts(&upload, settings).await
    }
}

impl Draft {
    pub(super) fn read_drawing_settings(&mut self, posted: &FormData) {
        self.sources.drawing_settings = read_settings(posted, NEXT_DRAWINGS);
    }

    /// One that can't be read stays on the form too, where its settings may mend it.
    pub(super) async fn add_drawing(&mut self, visitor: &Visitor, upload: &Upload) -> Result<()> {
        self.sources.drawings.push(Drawing {
            name: upload.name.clone(),
            id: visitor.keep_file(upload).await?,
            unit: self.entries.unit(),
            settings: self.sources.drawing_settings.clone(),
            ..Drawing::default()
        });
        self.read_drawing(visitor, self.sources.drawings.len() - 1)
            .await;
        Ok(())
    }

    /// Reads those whose settings have changed, and any that the action names.
    pub(super) async fn read_drawings_again(
        &mut self,
        visitor: &Visitor,
        posted: &FormData,
        action: &Action,
    ) {
        for index in 0..self.sources.drawings.len() {
            let drawing = &mut self.sources.drawings[index];
            let settings = drawing.posted_settings(posted);
            let is_named = matches!(action, Action::ReadDrawing(id) if *id == drawing.id);

            if is_named || settings != drawing.settings {
                drawing.settings = settings;
                self.read_drawing(visitor, index).await;
            }
        }
    }

    pub(super) fn remove_drawing(&mut self, id: &str) {
        let mut drawings = self.sources.drawings.iter();
        let index = drawings.position(|drawing| drawing.id == id);
        if let Some((index, table)) = index.zip(self.form().table(RowKind::SavedPart)) {
            self.take_out_parts(table, index);
            self.sources.drawings.remove(index);
        }
    }

    async fn read_drawing(&mut self, visitor: &Visitor, index: usize) {
        let drawing = &mut self.sources.drawings[index];
        let title = drawing.title();

        match drawing.import(visitor).await {
            Ok(imported) => {
                let parts = counted(imported.parts.len(), "part");
                self.news.notes.push(format!("{title} has {parts}."));
                self.replace_parts(index, imported);
            }
            Err(failure) => {
                let problems = problems_of(&failure);
                let explain = |problem| plain(&CONTROLS.explain(problem));
                drawing.refusals = problems.iter().map(explain).collect();
                self.news
                    .warnings
                    .push(format!("{title} could not be read. See why below."));
            }
        }
    }

    fn replace_parts(&mut self, index: usize, imported: Imported) {
        let Some(table) = self.form().table(RowKind::SavedPart) else {
            return;
        };
        let quantity = |part: &ListedPart| part.quantity.unwrap_or(0);

        // Where the drawing has the same parts in another shape, they keep the rows that the person has filled in.
        let old_parts = self.sources.drawings[index].parts.iter();
        let is_alike = old_parts
            .map(|part| part.quantity)
            .eq(imported.parts.iter().map(quantity));
        let mut old_rows = self.take_out_parts(table, index).into_iter();
        for part in &imported.parts {
            let values = &mut self.entries.values;
            let is_new = values[&table.path][&part.id].is_null();
            match old_rows.next().flatten().filter(|_| is_alike && is_new) {
                Some(rows) => *table.first_row_of(values, &part.id) = rows,
                None => self.add_saved_part(part, imported.unit),
            }
        }

        let drawn = |part: &ListedPart| DrawnPart {
            id: part.id.clone(),
            quantity: quantity(part),
            description: description(part, imported.unit),
        };
        let drawing = &mut self.sources.drawings[index];
        drawing.parts = imported.parts.iter().map(drawn).collect();
        drawing.roles = imported.roles;
        let reworded = |text: &String| plain(&CONTROLS.reword(text));
        drawing.warnings = imported.warnings.iter().map(reworded).collect();
        drawing.refusals.clear();
    }

    /// Gives each part's rows. A part that another drawing has too keeps its rows, with fewer pieces.
    fn take_out_parts(&mut self, table: &Table, index: usize) -> Vec<Option<Value>> {
        let parts = std::mem::take(&mut self.sources.drawings[index].parts);
        let values = &mut self.entries.values;
        let others = || {
            self.sources
                .drawings
                .iter()
                .flat_map(|drawing| &drawing.parts)
        };

        let take_out = |part: &DrawnPart| {
            if values[&table.path][&part.id].is_null() {
                return None;
            }
            if others().all(|other| other.id != part.id) {
                return Some(take(values, &format!("{}/{}", table.path, part.id)));
            }

            let row = table.first_row_of(values, &part.id);
            row[QUANTITY] = pieces(row).saturating_sub(part.quantity).into();
            None
        };
        parts.iter().map(take_out).collect()
    }

    /// Adds pieces of a saved part, to its first row if it has one. A new row shows what the part was saved with.
    pub(super) fn add_saved_part(&mut self, part: &ListedPart, unit: Unit) {
        let Some(table) = self.form().table(RowKind::SavedPart) else {
            return;
        };

        let is_new = self.entries.values[&table.path][&part.id].is_null();
        let row = table.first_row_of(&mut self.entries.values, &part.id);
        if is_new {
            *row = to_json(stated(part.settings.clone()));
        }
        row[QUANTITY] = pieces(row)
            .saturating_add(part.quantity.unwrap_or(1))
            .into();

        if is_new {
            self.entries.convert_from(unit, &table.places(&part.id));
        }
    }
}

fn pieces(row: &Value) -> usize {
    as_typed(&row[QUANTITY]).parse().unwrap_or(0)
}
