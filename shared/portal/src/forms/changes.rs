//! What a post does to a draft, other than plan it.

use kerfline_service::Result;

use super::action::{ACTION, Action};
use super::draft::{Draft, space_menu_name};
use super::entries::other_rules_name;
use super::intake::PASTE;
use super::picker::{PICKED, SEARCH};
use super::problems::problems_of;
use super::rows::RowKind;
use super::units;
use crate::posted::FormData;
use crate::visitor::Visitor;

impl Draft {
    pub(super) async fn keep_unless_blank(&self, visitor: &Visitor) -> Result<Option<String>> {
        let blank = Draft::blank(self.form(), self.entries.unit());
        if self.entries.values == blank.entries.values && self.news.unread_text.is_empty() {
            return Ok(None);
        }
        Ok(Some(visitor.keep(self).await?))
    }

    /// Does an action that throws entries away, and keeps them where they can be brought back from.
    pub(super) async fn discard_entries(
        &mut self,
        visitor: &Visitor,
        posted: &FormData,
        action: &Action,
    ) -> Result<()> {
        let form = self.form();
        posted.text(PASTE).clone_into(&mut self.news.unread_text);
        let replaced = self.keep_unless_blank(visitor).await?;

        match action {
            Action::Clear(path) => self.clear(path),
            Action::ShowExample => *self = Draft::example(form)?,
            _ => *self = Draft::blank(form, visitor.unit()),
        }
        self.news.replaced = replaced;
        Ok(())
    }

    /// Takes in all that was chosen, pasted or dropped. Gives the fragment of an address that leads to the change.
    pub(super) async fn update(
        &mut self,
        visitor: &Visitor,
        posted: &FormData,
        action: &Action,
    ) -> String {
        let form = self.form();
        let mut changed_table = None;
        self.change_unit(posted);

        match action {
            Action::Repeat(id) => {
                changed_table = form.table(RowKind::SavedPart);
                if let Some(table) = changed_table {
                    table.repeat(&mut self.entries.values, id);
                }
            }
            Action::Unfold(path) => {
                changed_table = form.tables().find(|table| table.path == *path);
                self.news.unfolded = Some(path.clone());
            }
            Action::FindParts => self.news.search = Some(posted.text(SEARCH).to_owned()),
            Action::CloseList => self.sources.list = None,
            Action::RemoveDrawing(id) => self.remove_drawing(id),
            Action::Unpin(which) => self.unpin(*which),
            _ => {}
        }

        self.read_list_again(visitor, posted).await;
        self.read_drawings_again(visitor, posted, action).await;
        let picked = posted
            .with_prefix(PICKED)
            .into_iter()
            .map(|(id, _)| id.to_owned());
        if let Err(failure) = self.pick_parts(visitor, picked.collect()).await {
            self.news.problems.extend(problems_of(&failure));
        }
        for table in form.tables() {
            let id = posted.text(&space_menu_name(table));
            if id.is_empty() {
                continue;
            }
            changed_table = Some(table);
            if let Err(failure) = self.add_space(visitor, table, id).await {
                self.news.problems.extend(problems_of(&failure));
            }
        }
        self.take_in(visitor, posted).await;

        changed_table.map_or_else(String::new, |table| format!("#{}", table.html_id()))
    }

    fn change_unit(&mut self, posted: &FormData) {
        if !self.entries.is_changing_unit() {
            return;
        }

        let places = self.form().places(&self.entries.values);
        if self.entries.change_unit(&places, posted) {
            // Read again, a list's bare numbers would be taken for the new unit's.
            if matches!(Action::parse(posted.text(ACTION)), Action::ConvertNumbers) {
                self.sources.list.take_if(|list| list.cells.is_none());
            }

            let unit = self.entries.unit();
            let mut note = format!("The form is now in {}.", units::name(unit));
            if places
                .iter()
                .any(|(_, field)| field.caption(unit) != field.label)
            {
                note += &format!(" Weights are in {}.", unit.weight_symbol());
            }
            if posted
                .with_prefix(&other_rules_name(""))
                .iter()
                .any(|(_, text)| !text.is_empty())
            {
                note += " Any sizes in “Other rules” have kept their numbers.";
            }
            self.news.notes.push(note);
        }
    }
}
