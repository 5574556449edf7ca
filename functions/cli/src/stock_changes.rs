//! The flags of `kerfline stock add` and `kerfline stock correct`, and the arguments that they make.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use kerfline_lists::{MOST_BYTES, Meaning, Options as ListOptions, split_sides};
use kerfline_model::Unit;
use kerfline_model::plan::PlanKind;
use kerfline_service::operations::{GivenFile, NewStock, RowChange, RowQuery};
use kerfline_stock::Correction;
use serde_json::json;

use crate::flags::StockFlag;
use crate::input::parse_column;
use crate::stock_row::{StockRow, bar_size, sheet_sides, sheet_size};
use crate::terminal::read_bytes;

#[derive(clap::Args)]
pub struct Addition {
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

impl Addition {
    pub fn stock(self, unit: Unit) -> Result<NewStock> {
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

#[derive(clap::Args)]
pub struct Change {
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

impl Change {
    pub fn of_row(self, unit: Unit) -> Result<RowChange> {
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
