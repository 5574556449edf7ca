//! `kerfline stock`: the store in the data folder, and recording plans against it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use kerfline_lists::{MOST_BYTES, Meaning, Options as ListOptions, split_sides};
use kerfline_model::plan::PlanKind;
use kerfline_model::words::one_line;
use kerfline_model::{Pointer, Unit};
use kerfline_service::operations::{
    Deleted, GivenFile, Ledger, LedgerQuery, NewStock, OneRow, PageNumber, PlanAction, PlanList,
    PlanStock, PlansQuery, RowChange, RowQuery, StockAdded, Target,
};
use kerfline_service::{Failure, Service};
use kerfline_stock::{Action, Correction, FileFormat, Filter, LayoutCount};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::data::{DataFolder, call_operation};
use crate::flags::{StockFlag, with_count};
use crate::input::parse_column;
use crate::stock_row::{StockRow, bar_size, sheet_sides, sheet_size};
use crate::stock_text::{entry_lines, record_lines, row_lines};
use crate::terminal::{note, print, read_bytes};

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
struct Addition {
    /// A stock list as CSV or a workbook
    #[arg(conflicts_with_all = ["sheet", "bar", "offcut", "location"])]
    file: Option<PathBuf>,
    /// What a column of the list holds, as Left=quantity or F=ignore. May be repeated
    #[arg(long, value_name = "COLUMN=WHAT", value_parser = parse_column)]
    column: Vec<(String, Meaning)>,
    /// The list's worksheet [default: the one that is named as stock, or else the first]
    #[arg(long, value_name = "NAME")]
    worksheet: Option<String>,
    /// A sheet, as 2440x1220:10,price=74,material=Oak,thickness=18. May be repeated
    #[arg(long, value_name = "SIZE")]
    sheet: Vec<String>,
    /// A bar, as 6000:20,price=38.90,material=Steel. May be repeated
    #[arg(long, value_name = "LENGTH")]
    bar: Vec<String>,
    /// An offcut, written like a sheet or a bar. May be repeated
    #[arg(long, value_name = "SIZE")]
    offcut: Vec<String>,
    /// Where they are kept
    #[arg(long, value_name = "PLACE")]
    location: Option<String>,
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

#[derive(clap::Args)]
struct Change {
    id: String,
    /// How many there are, reserved ones included
    #[arg(long)]
    count: Option<String>,
    /// As 1200x600, or 2150 for a bar
    #[arg(long)]
    size: Option<String>,
    #[arg(long)]
    price: Option<String>,
    #[arg(long)]
    location: Option<String>,
    #[arg(long)]
    label: Option<String>,
    #[arg(long)]
    material: Option<String>,
    #[arg(long)]
    thickness: Option<String>,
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
                added
                    .warnings
                    .iter()
                    .for_each(|it| note(&format!("warning: {it}")));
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
                record
                    .warnings
                    .iter()
                    .for_each(|it| note(&format!("warning: {it}")));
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

impl Search {
    fn filter(self) -> Filter {
        Filter {
            material: self.material,
            location: self.location,
            plan: None,
        }
    }
}

impl Addition {
    fn stock(self, unit: Unit) -> Result<NewStock> {
        let mut stock = NewStock::default();
        for (flag, texts) in [
            ("--bar", &self.bar),
            ("--sheet", &self.sheet),
            ("--offcut", &self.offcut),
        ] {
            for text in texts {
                let has_one_side = split_sides(StockFlag::parse(text).size).len() == 1;
                let is_bar = flag == "--bar" || (flag == "--offcut" && has_one_side);
                let (kind, list) = if is_bar {
                    (PlanKind::Linear, &mut stock.bars)
                } else {
                    (PlanKind::Sheet, &mut stock.sheets)
                };
                let size = |text: &str| match kind {
                    PlanKind::Linear => bar_size(text),
                    _ => sheet_size(sheet_sides(text)?),
                };

                let mut row = StockRow::from_flag(flag, text, kind, unit, size)?;
                if flag == "--offcut" {
                    row = row.into_offcut(kind);
                }
                row.fields
                    .insert("location".to_owned(), json!(self.location));
                list.push(row.fields);
            }
        }

        match &self.file {
            Some(path) => {
                let content = read_bytes(path, MOST_BYTES)?;
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                stock.file = GivenFile::holding(&name, &content);
            }
            None => ensure!(
                !(stock.bars.is_empty() && stock.sheets.is_empty()),
                "Give a list's file, or --sheet 2440x1220:10, --bar 6000:20 or --offcut 1200x600"
            ),
        }
        stock.options = ListOptions {
            unit: Some(unit),
            worksheet: self.worksheet,
            columns: self.column.into_iter().collect(),
            ..ListOptions::default()
        };
        Ok(stock)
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

impl Change {
    fn of_row(self, unit: Unit) -> Result<RowChange> {
        let mut correction = Correction {
            on_hand: self.count.map(Into::into),
            cost: self.price.map(Into::into),
            location: self.location.map(Into::into),
            label: self.label.map(Into::into),
            material: self.material.map(Into::into),
            thickness: self.thickness.map(Into::into),
            ..Correction::default()
        };
        match self.size.as_deref().map(split_sides).as_deref() {
            None => {}
            Some([length]) => correction.length = Some(length.as_str().into()),
            Some([width, height]) => {
                correction.width = Some(width.as_str().into());
                correction.height = Some(height.as_str().into());
            }
            Some(_) => bail!("Write --size like 1200x600, or 2150 for a bar"),
        }

        let row = RowQuery {
            id: self.id,
            unit: Some(unit),
        };
        Ok(RowChange { row, correction })
    }
}
