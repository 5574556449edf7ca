//! Takes the profiles of DSTV files into the form for bars. The files are read together, as one list.

use kerfline_lists::{ListRequest, Options};
use kerfline_model::Unit;
use kerfline_model::plan::PlanKind;
use kerfline_model::words::counted;
use kerfline_service::{Call, Failure, Result};

use super::draft::Draft;
use super::json::to_json;
use crate::messages::plain;
use crate::posted::Upload;
use crate::visitor::Visitor;

impl Draft {
    /// A nest reads DSTV files as it does drawings. Any other form refuses them here, with the reason.
    pub(super) fn takes_profiles(&self) -> bool {
        self.kind != PlanKind::Nest && !self.is_for_store
    }

    pub(super) async fn take_profiles(&mut self, visitor: &Visitor, files: &[&Upload]) {
        if files.is_empty() {
            return;
        }

        let before = self.clone();
        let taken = self.add_profiles(visitor, files).await;
        if let Err(failure) = taken.and_then(|()| self.require_row_limit()) {
            *self = before;
            self.refuse("", &failure);
        }
    }

    async fn add_profiles(&mut self, visitor: &Visitor, files: &[&Upload]) -> Result<()> {
        let files: Vec<Upload> = files.iter().map(|file| (*file).clone()).collect();
        let options = Options {
            unit: Some(Unit::Mm),
            kind: Some(self.list_kind()),
            ..Options::default()
        };
        let read = move || {
            let named = files
                .iter()
                .map(|file| (file.name.as_str(), &file.content[..]));
            kerfline_lists::read_profiles(named, &options)
        };
        let compute = |call: Call| async move { call.compute(read).await };
        let list = visitor.free_call("read_cut_list", compute).await??;

        let table = self.form().table_for_list("");
        let (Some(table), ListRequest::Linear { parts, .. }) = (table, list.request) else {
            return Err(Failure::internal("profiles were not read as bars"));
        };
        for part in &parts {
            let key = table.push(&mut self.entries.values, to_json(part));
            self.entries.convert_from(Unit::Mm, &table.places(&key));
        }

        let count = counted(parts.len(), "profile");
        self.news
            .notes
            .push(format!("Added {count} to “{}”.", table.title));
        self.news
            .warnings
            .extend(list.warnings.iter().map(|warning| plain(warning)));
        Ok(())
    }
}
