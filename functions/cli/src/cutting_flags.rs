//! The flags that `cut` and `nest` share: offcuts, and what the parts are made of.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use kerfline_model::input::LengthText;
use kerfline_model::plan::PlanKind;

use crate::machine_flag::MachineFlag;
use crate::materials::{fill_parts, fill_parts_from_stock, rows_by_material};
use crate::plan::PlanFlags;
use crate::request::{Fields, Request};
use crate::stock_row::StockRow;
use crate::store_flags::StoreFlags;

#[derive(clap::Args)]
pub struct CuttingFlags {
    #[command(flatten)]
    pub machine: MachineFlag,
    /// An offcut on the rack, written like new stock: 1200x600, 1200x600:2,material=Oak, or 2150 for a bar. It is used
    /// first, counts as free and is not trimmed. May be repeated
    #[arg(long, value_name = "SIZE")]
    pub offcut: Vec<String>,
    /// A file like that of --stock, all of whose rows are offcuts. May be repeated
    #[arg(long, value_name = "FILE")]
    pub offcuts: Vec<PathBuf>,
    /// Smaller remainders are scrap, and not listed as offcuts [default: 100 mm or 4 in; for bars 300 mm or 12 in]
    #[arg(long, value_name = "LENGTH")]
    pub min_offcut: Option<LengthText>,
    /// The material of parts that name none [default: that of the new stock, if it all names the same]
    #[arg(long, value_name = "NAME")]
    material: Option<String>,
    /// The thickness of parts that give none [default: that of the new stock, if it all names the same]
    #[arg(long, value_name = "LENGTH")]
    thickness: Option<String>,
    #[command(flatten)]
    pub store: StoreFlags,
}

impl CuttingFlags {
    /// Gives the request its stock: `rows`, then that of the files, then the offcuts. `size` reads an offcut's size.
    pub fn set_stock(
        &self,
        request: &mut Request,
        kind: PlanKind,
        mut rows: Vec<StockRow>,
        planning: &PlanFlags,
        size: impl Fn(&str) -> Result<Fields>,
    ) -> Result<()> {
        let unit = request.unit();
        rows.extend(planning.read_stock(&planning.stock, kind, unit)?);

        let mut offcuts = planning.read_stock(&self.offcuts, kind, unit)?;
        for text in &self.offcut {
            offcuts.push(StockRow::from_flag("--offcut", text, kind, unit, &size)?);
        }
        rows.extend(offcuts.into_iter().map(|row| row.into_offcut(kind)));

        self.name_materials(request, kind, &rows)?;
        let rows = rows_by_material(request, rows)?;
        request.set_stock(kind, rows);
        Ok(())
    }

    fn name_materials(
        &self,
        request: &mut Request,
        kind: PlanKind,
        rows: &[StockRow],
    ) -> Result<()> {
        if request.is_written {
            ensure!(
                self.material.is_none() && self.thickness.is_none(),
                "--material and --thickness are for lists and drawings. Set them on the request's parts"
            );
            return Ok(());
        }
        ensure!(
            kind != PlanKind::Linear || self.thickness.is_none(),
            "A bar has no --thickness. Put its section in --material"
        );

        for (field, given) in [("material", &self.material), ("thickness", &self.thickness)] {
            if let Some(text) = given {
                fill_parts(request, field, &text.as_str().into());
            }
        }
        fill_parts_from_stock(request, rows);
        Ok(())
    }
}
