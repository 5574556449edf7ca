//! Takes in what a person pastes or drops: a list, drawings, or a whole request as JSON.

use kerfline_model::Pointer;
use kerfline_model::words::quoted;
use kerfline_service::{Failure, Result};
use kerfline_text::decode_utf8;
use serde_json::Value;

use super::draft::Draft;
use super::list::List;
use super::problems::problems_of;
use super::rows::RowKind;
use crate::posted::{FormData, Upload};
use crate::visitor::Visitor;

/// The name of the box that text is pasted into.
pub(super) const PASTE: &str = "paste";
/// The name of the input that gives the path of the table which the text was pasted on, if it was.
pub(super) const PASTED_ON: &str = "pasted_on";

impl Draft {
    /// Adds rows to those that the form has. One file that fails doesn't stop the others.
    pub(super) async fn take_in(&mut self, visitor: &Visitor, posted: &FormData) {
        let pasted = Upload::pasted(posted.text(PASTE).into());
        let pasted = (!pasted.content.trim_ascii().is_empty()).then_some(&pasted);

        let is_dstv = |upload: &&Upload| kerfline_lists::is_dstv(&upload.name, &upload.content);
        let takes_profiles = self.takes_profiles();
        let (profiles, others): (Vec<&Upload>, Vec<&Upload>) = posted
            .files
            .iter()
            .partition(|upload| takes_profiles && is_dstv(upload));
        self.take_profiles(visitor, &profiles).await;

        for (index, upload) in pasted.into_iter().chain(others).enumerate() {
            if index > 0 {
                self.close_list();
            }

            let before = self.clone();
            let taken = self.take_one(visitor, upload, posted).await;
            if let Err(failure) = taken.and_then(|()| self.require_row_limit()) {
                *self = before;
                self.refuse(&upload.name, &failure);
                if upload.name.is_empty() {
                    posted.text(PASTE).clone_into(&mut self.news.unread_text);
                    posted
                        .text(PASTED_ON)
                        .clone_into(&mut self.news.unread_table);
                }
            }
        }
    }

    /// Makes way for the next of several lists. The warnings of one that was read must still be seen.
    fn close_list(&mut self) {
        if let Some(list) = self.sources.list.take_if(|list| list.cells.is_none()) {
            self.news.warnings.extend(list.file_warnings);
            self.news.warnings.extend(list.warnings);
        }
    }

    /// Shows the problems at the paste box, since their paths and fixes are about a reader's arguments.
    pub(super) fn refuse(&mut self, file_name: &str, failure: &Failure) {
        for mut problem in problems_of(failure) {
            problem.path = Pointer::to(PASTE);
            problem.fix = None;
            if !file_name.is_empty() {
                problem.message = format!("{}: {}", quoted(file_name), problem.message);
            }
            self.news.problems.push(problem);
        }
    }

    async fn take_one(
        &mut self,
        visitor: &Visitor,
        upload: &Upload,
        posted: &FormData,
    ) -> Result<()> {
        if let Some(request) = as_request(upload) {
            self.news.replaced = self.keep_unless_blank(visitor).await?;
            self.set_request(request);
            self.tie_pins(visitor, None).await;

            let note = "Filled the form in from the JSON request.";
            self.news.notes.push(note.to_owned());
            return Ok(());
        }

        if self.is_for_store && self.restore_export(visitor, upload).await? {
            return Ok(());
        }

        // A form that takes drawings reads every file as one, and pasted text that may be an SVG.
        let is_drawing = !upload.name.is_empty() || upload.content.trim_ascii().starts_with(b"<");
        if is_drawing && self.form().table(RowKind::SavedPart).is_some() {
            return self.add_drawing(visitor, upload).await;
        }

        let table = if upload.name.is_empty() {
            posted.text(PASTED_ON)
        } else {
            ""
        };
        let file = visitor.keep_file(upload).await?;
        let list = List::new(&upload.name, file, table);
        self.read_list(visitor, list, upload).await
    }
}

/// `None` unless the upload is a JSON object.
fn as_request(upload: &Upload) -> Option<Value> {
    let decoded = decode_utf8(&upload.content);
    if decoded.has_bad_bytes {
        return None;
    }
    serde_json::from_str(&decoded.text)
        .ok()
        .filter(Value::is_object)
}
