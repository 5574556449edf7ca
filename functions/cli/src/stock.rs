//! `kerfline stock`: the store in the data folder, and recording plans against it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use kerfline_model::words::one_line;
use kerfline_model::{Pointer, Unit};
use kerfline_service::operations::{
    Deleted, Ledger, LedgerQuery, OneRow, PageNumber, PlanAction, PlanList, PlanStock, PlansQuery,
    StockAdded, Target,
};
use kerfline_service::{Failure, Service};
use kerfline_stock::{Action, FileFormat, Filter, LayoutCount};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::data::{DataFolder, call_operation};
use crate::flags::with_count;
use crate::stock_changes::{Addition, Change};
use crate::stock_text::{entry_lines, record_lines, row_lines};
use crate::terminal::{note, print};

#[derive(clap::Args)]
pub struct Options {
    /// Of sizes that name none, and of what is printed: mm, cm, m, in or ft [default: the workspace's]
    #[arg(long, global = true)]
    unit: Option<Unit>,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Add stock. With a count it is on hand, and without one it can be bought
    Add(Addition),
    /// List the store
    List(Search),
    /// Write the store to a .csv or .xlsx file, which "add" reads back
    Export {
        file: PathBuf,
        #[command(flatten)]
        search: Search,
    },
    /// Correct a row. "" unsets a value
    Correct(Change),
    /// Delete a row
    Delete { id: String },
    /// Reserve, release, cut or undo a saved plan. Without an action, show how far it has got
    Record {
        plan: String,
        /// reserve, release, cut or undo
        #[arg(value_parser = parse_action)]
        action: Option<Action>,
        /// Only this layout, as 2, or as 2:3 for a total of three. May be repeated
        #[arg(long, value_name = "NUMBER", value_parser = parse_layout, requires = "action")]
        layout: Vec<LayoutCount>,
    },
    /// List the latest saved plans, or those with these words in their name
    Plans { name: Option<String> },
    /// List the latest changes to the store
    History,
}

#[derive(clap::Args)]
struct Search {
    /// Only rows with this in their material
    #[arg(long, value_name = "TEXT")]
    material: Option<String>,
    /// Only rows with this in their location
    #[arg(long, value_name = "TEXT")]
    location: Option<String>,
}

fn parse_action(word: &str) -> Result<Action, &'static str> {
    serde_json::from_value(word.into()).map_err(|_| "use reserve, release, cut or undo")
}

fn parse_layout(text: &str) -> Result<LayoutCount, &'static str> {
    let flag = with_count(text);
    Ok(LayoutCount {
        layout: flag.value.parse().map_err(|_| "write it like 2 or 2:3")?,
        count: flag.count,
    })
}

pub async fn run(data: &DataFolder, options: Options) -> Result<()> {
    let service = data.command_service()?;
    // Nothing else may ever run on this data folder.
    service.tidy().await.unwrap_or_else(|failure| failure.log());
    let own_unit = service.accounts.local_caller().await?.workspace.unit;
    let store = Store {
        service,
        unit: options.unit.unwrap_or(own_unit),
    };

    let lines = store.lines_for(options.command).await?;
    print(
        lines
            .iter()
            .map(|line| one_line(line) + "\n")
            .collect::<String>(),
    )
}

struct Store {
    service: Arc<Service>,
    unit: Unit,
}

impl Store {
    async fn call<T: DeserializeOwned>(&self, name: &str, arguments: impl Serialize) -> Result<T> {
        let answer = call_operation(&self.service, name, json!(arguments)).await;
        let body = answer.map_err(without_file_pointer)?;
        Ok(serde_json::from_value(body)?)
    }

    async fn lines_for(&self, command: Command) -> Result<Vec<String>> {
        Ok(match command {
            Command::Add(addition) => {
                let added: StockAdded = self.call("add_stock", addition.stock(self.unit)?).await?;
                note_warnings(&added.warnings);
                row_lines(
                    &[added.rows.bars, added.rows.sheets].concat(),
                    added.added,
                    self.unit,
                )
            }
            Command::List(search) => self.list(search.filter()).await?,
            Command::Export { file, search } => self.export(&file, search.filter()).await?,
            Command::Correct(change) => {
                let changed: OneRow = self
                    .call("correct_stock_row", change.of_row(self.unit)?)
                    .await?;
                row_lines(&[changed.row], 1, self.unit)
            }
            Command::Delete { id } => {
                let gone: Deleted = self.call("delete_stock_row", Target { id }).await?;
                vec![format!("Deleted {}", gone.deleted)]
            }
            Command::Record {
                plan: id,
                action,
                layout,
            } => {
                let layouts = Some(layout).filter(|layouts| !layouts.is_empty());
                let record: PlanStock = match action {
                    Some(action) => {
                        self.call(
                            "record_plan",
                            PlanAction {
                                id,
                                action,
                                layouts,
                            },
                        )
                        .await?
                    }
                    None => self.call("read_plan_record", Target { id }).await?,
                };
                note_warnings(&record.warnings);
                record_lines(&record)
            }
            Command::Plans { name } => {
                let page = PageNumber::default();
                let list: PlanList = self.call("list_plans", PlansQuery { name, page }).await?;
                let lines = list.plans.into_iter().map(|plan| {
                    let name = plan.name.map(|name| name + ": ").unwrap_or_default();
                    format!("{}  {}  {name}{}", plan.id, plan.created_at, plan.summary)
                });
                lines.collect()
            }
            Command::History => {
                let ledger: Ledger = self.call("list_ledger", LedgerQuery::default()).await?;
                ledger.entries.iter().flat_map(entry_lines).collect()
            }
        })
    }

    async fn list(&self, filter: Filter) -> Result<Vec<String>> {
        let workspace = self.service.accounts.local_caller().await?.workspace.id;
        let store = self.service.stockroom(&workspace).await?;
        let found = store.search(&filter).into_iter();
        let rows: Vec<_> = found.map(|row| row.listed(self.unit)).collect();
        Ok(row_lines(&rows, rows.len(), self.unit))
    }

    async fn export(&self, file: &Path, filter: Filter) -> Result<Vec<String>> {
        let ending = file.extension().unwrap_or_default().to_string_lossy();
        let format: FileFormat = serde_json::from_value(ending.to_lowercase().into())
            .ok()
            .context("Give a file that ends in .csv or .xlsx")?;

        let workspace = self.service.accounts.local_caller().await?.workspace.id;
        let store = self.service.stockroom(&workspace).await?;
        let content = format.write(&store.search(&filter), self.unit)?;
        std::fs::write(file, content).with_context(|| format!("Can't write {}", file.display()))?;
        Ok(vec![format!("Wrote {}", file.display())])
    }
}

fn note_warnings(warnings: &[String]) {
    for warning in warnings {
        note(&format!("warning: {warning}"));
    }
}

impl Search {
    fn filter(self) -> Filter {
        Filter {
            material: self.material,
            location: self.location,
            plan: None,
        }
    }
}

/// A problem in a list names its cell. The argument that carried the file means nothing to someone who typed its name.
fn without_file_pointer(mut failure: Failure) -> Failure {
    if let Failure::Refused(refusal) = &mut failure {
        for problem in &mut refusal.errors {
            if problem.path == Pointer::to("content") {
                problem.path = Pointer::ROOT;
            }
        }
    }
    failure
}
