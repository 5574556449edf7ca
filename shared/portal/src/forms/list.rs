//! The list that a form last took in. Its file is kept, so that it can be read again in another way.

use std::ops::Range;

use kerfline_lists::{Column, ListKind, OptionNames, Options};
use kerfline_model::Errors;
use kerfline_model::plan::PlanKind;
use kerfline_service::{Call, Failure, Result};
use serde::{Deserialize, Serialize};

use super::cells::Cells;
use super::columns::{Answers, without_arguments};
use super::draft::Draft;
use super::list_mitres;
use super::list_reading::ListReader;
use super::list_rows::is_fraction;
use super::table::Table;
use crate::posted::{FormData, Upload};
use crate::visitor::Visitor;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct List {
    /// Empty for text that was pasted.
    pub name: String,
    /// The id that the file is kept under.
    file: String,
    /// The same for its cells as they were mended, which are then read in its place.
    mended: Option<String>,
    /// The path of the table that it fills.
    pub table: String,
    pub answers: Answers,
    /// About the rest of the file, such as its other worksheets. Mended cells could not say it again.
    pub file_warnings: Vec<String>,
    /// The rows of the table that came from it.
    pub rows: Range<usize>,
    pub columns: Vec<Column>,
    pub warnings: Vec<String>,
    /// Set while it can't be read because of some of its cells.
    pub cells: Option<Cells>,
    /// Whether it has angles, and so the inputs that say how they are meant.
    #[serde(default)]
    pub has_mitres: bool,
}

impl List {
    pub fn new(name: &str, file: String, table: &str) -> List {
        List {
            name: name.to_owned(),
            file,
            table: table.to_owned(),
            ..List::default()
        }
    }

    /// `keys` are the rows of the page's table that are left.
    pub fn follow_rows(&mut self, table: &Table, keys: &[String]) {
        if table.path == self.table {
            let indexes = || keys.iter().filter_map(|key| key.parse::<usize>().ok());
            let left_before = |end: usize| indexes().filter(|index| *index < end).count();
            self.rows = left_before(self.rows.start)..left_before(self.rows.end);
        }
    }
}

impl Draft {
    pub(super) fn list_kind(&self) -> ListKind {
        match self.kind {
            PlanKind::Linear => ListKind::Linear,
            PlanKind::Sheet | PlanKind::Nest => ListKind::Sheet,
            PlanKind::Load => ListKind::Load,
        }
    }

    /// Does nothing unless the post has mended the list, or says something new of it.
    pub(super) async fn read_list_again(&mut self, visitor: &Visitor, posted: &FormData) {
        let Some(list) = self.sources.list.clone() else {
            return;
        };
        let answers = Answers::read(posted);
        if answers == list.answers && list.cells.is_none() {
            return;
        }

        let before = self.clone();
        let name = list.name.clone();
        if let Err(failure) = self.read_changed_list(visitor, posted, list, answers).await {
            *self = before;
            self.refuse(&name, &failure);
        }
    }

    async fn read_changed_list(
        &mut self,
        visitor: &Visitor,
        posted: &FormData,
        mut list: List,
        mut answers: Answers,
    ) -> Result<()> {
        if answers.worksheet != list.answers.worksheet {
            answers.forget_columns();
            list.mended = None;
        } else if list.cells.is_some() {
            let mended = Upload::pasted(Cells::mended(posted));
            list.mended = Some(visitor.keep_file(&mended).await?);
        }
        list.answers = answers;

        let upload = match &list.mended {
            Some(id) => visitor.kept_file(id, "").await?,
            None => visitor.kept_file(&list.file, &list.name).await?,
        };
        self.sources.list = None;
        self.read_list(visitor, list, &upload).await
    }

    /// Puts the list's rows in place of any that it gave before. If it has cells to mend, it is kept to be shown.
    pub(super) async fn read_list(
        &mut self,
        visitor: &Visitor,
        mut list: List,
        upload: &Upload,
    ) -> Result<()> {
        let table = self.form().table_for_list(&list.table);
        let table = table.ok_or_else(|| Failure::internal("the form has no table for a list"))?;
        let reader = ListReader {
            table,
            kind: self.list_kind(),
            upload: upload.clone(),
            options: self.list_options(&list),
        };

        let work = move || {
            let Upload { name, content } = &reader.upload;
            let cells = kerfline_lists::cells(name, content, &reader.options)?;
            let read = |reading| (reading, reader.rows_in_another_unit());
            Ok::<_, Errors>((cells, reader.read().map(read)))
        };
        let compute = |call: Call| async move { call.compute(work).await };
        let (cells, outcome) = visitor.free_call("read_cut_list", compute).await??;

        list.table.clone_from(&table.path);
        if list.mended.is_none() {
            list.file_warnings.clone_from(&cells.warnings);
        }
        self.remove_rows(table, std::mem::take(&mut list.rows));

        // Only one list can be shown, and one that waits to be mended comes first.
        let is_place_taken = self
            .sources
            .list
            .as_ref()
            .is_some_and(|list| list.cells.is_some());
        match outcome {
            Ok((reading, other_rows)) => {
                list.has_mitres |= reading.rows.iter().any(list_mitres::has_angles);
                let has_fractions = cells.rows.iter().flatten().any(|cell| is_fraction(cell));
                self.add_list_rows(table, &mut list, reading, has_fractions);
                self.mark_list_rows(table, &list, other_rows);
            }
            Err(refusal) => {
                list.has_mitres |= refusal.errors.iter().any(list_mitres::is_question);
                let is_json = upload.content.trim_ascii().starts_with(b"{");
                let cells = Cells::to_mend(cells, &refusal.errors);
                list.cells = cells.filter(|_| !is_json && !is_place_taken);

                let failure = with_form_advice(refusal, list.cells.is_some());
                if list.cells.is_none() {
                    return Err(failure);
                }
                self.refuse("", &failure);
            }
        }

        if is_place_taken {
            self.news.warnings.extend(list.file_warnings);
            self.news.warnings.extend(list.warnings);
        } else {
            self.sources.list = Some(list);
        }
        Ok(())
    }

    fn list_options(&self, list: &List) -> Options {
        let worksheet = Some(list.answers.worksheet.clone());
        let options = Options {
            unit: Some(self.entries.unit()),
            kind: Some(self.list_kind()),
            columns: list.answers.as_columns(),
            worksheet: worksheet.filter(|name| !name.is_empty() && list.mended.is_none()),
            option_names: OptionNames {
                unit: "“Unit”",
                worksheet: "“Worksheet”",
                setting: list_mitres::setting_text,
                ..OptionNames::default()
            },
            ..Options::default()
        };
        list.answers.mitres.added_to(options)
    }
}

/// The reader's advice names its arguments, where the form has menus.
fn with_form_advice(mut refusal: Errors, has_cells: bool) -> Failure {
    for problem in &mut refusal.errors {
        if let Some(statement) = without_arguments(&problem.message) {
            let advice = match (has_cells, problem.code.as_str()) {
                (true, "hidden_rows") => "Choose what to do with them, below the list.",
                (true, _) => "Choose what a column holds in the menu above it.",
                (false, "hidden_rows") => "Show or delete them in the workbook.",
                (false, _) => "Rename or delete the column.",
            };
            problem.message = format!("{statement} {advice}");
        }
    }
    refusal.into()
}
