//! `kerfline nest`: builds a request from drawings and flags, or reads one.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use kerfline_model::input::LengthText;
use kerfline_model::nest::{NestRequest, Nests};
use kerfline_model::plan::PlanKind;
use serde_json::json;

use crate::cutting_flags::CuttingFlags;
use crate::data::DataFolder;
use crate::drawings::DrawingFlags;
use crate::flags::with_count;
use crate::plan::PlanFlags;
use crate::request::{Request, fields_of, has_json_name};
use crate::stock_row::{StockRow, sheet_sides, sheet_size};
use crate::terminal::read_json;

#[derive(clap::Args)]
pub struct Options {
    /// DXF, DWG, SVG, STEP or DSTV NC1 files, as FILE or FILE:COPIES. Or one request as JSON, or - for standard input
    #[arg(required = true)]
    files: Vec<String>,
    /// A sheet size, as 2440x1220, or 2440x1220:3 if there are only three. Details may follow:
    /// 2440x1220,price=74,material=Steel,thickness=3,grain=long. May be repeated
    #[arg(long, value_name = "SIZE")]
    sheet: Vec<String>,
    /// The width of a roll, in place of sheets
    #[arg(long, value_name = "WIDTH")]
    roll: Option<String>,
    /// The least gap between parts, kerf included [default: 3.2 mm, or 1/8 in]
    #[arg(long, value_name = "LENGTH")]
    spacing: Option<LengthText>,
    /// The least gap to the sheet's edge [default: the gap between parts]
    #[arg(long, value_name = "LENGTH")]
    edge: Option<LengthText>,
    #[command(flatten)]
    drawings: DrawingFlags,
    #[command(flatten)]
    cutting: CuttingFlags,
    #[command(flatten)]
    planning: PlanFlags,
}

pub async fn run(data: &DataFolder, options: Options) -> Result<()> {
    let files = options
        .files
        .iter()
        .map(|file| Path::new(with_count(file).value));
    let offcut_files = options.cutting.offcuts.iter().map(PathBuf::as_path);
    let machine = &options.cutting.machine;
    options
        .planning
        .refuse_overwriting(files.chain(offcut_files).chain(machine.file()))?;

    let mut request = match options.files.as_slice() {
        [only] if only == "-" || has_json_name(only) => {
            json_request(data, Path::new(only), &options).await?
        }
        _ => drawings_request(&options).await?,
    };

    machine.set_on(data, PlanKind::Nest, &mut request).await?;
    set_stock(&mut request, &options)?;
    request.set_flags(&NestRequest {
        part_spacing: options.spacing.clone(),
        edge_spacing: options.edge.clone(),
        minimum_leftover: options.cutting.min_offcut.clone(),
        ..NestRequest::default()
    })?;

    let store = &options.cutting.store;
    store
        .plan::<Nests>(data, &options.planning, &mut request)
        .await?;
    Ok(())
}

fn set_stock(request: &mut Request, options: &Options) -> Result<()> {
    const KIND: PlanKind = PlanKind::Nest;

    let unit = request.unit();
    let size = |text: &str| sheet_size(sheet_sides(text)?);
    let roll_size = |width: &str| fields_of(&json!({"roll_width": width}));

    let mut rows = Vec::new();
    for text in &options.sheet {
        rows.push(StockRow {
            counts_each_material: false,
            ..StockRow::from_flag("--sheet", text, KIND, unit, size)?
        });
    }
    if let Some(text) = &options.roll {
        rows.push(StockRow::from_flag("--roll", text, KIND, unit, roll_size)?);
    }

    options
        .cutting
        .set_stock(request, KIND, rows, &options.planning, size)
}

/// The request's `library` names parts that `kerfline call import_parts` saved.
async fn json_request(data: &DataFolder, file: &Path, options: &Options) -> Result<Request> {
    ensure!(
        options.drawings == DrawingFlags::default(),
        "--unit, --turning, --grain-along, --mirror and the flags that say how a file is read are for drawings. Set \
         them in the request, or in import_parts"
    );

    let mut request = read_json(file)?;
    if request.get("library").is_some() {
        let (service, workspace) = data.local_workspace().await?;
        service.attach_parts(&workspace, &mut request).await?;
    }

    Request::written(request)
}

async fn drawings_request(options: &Options) -> Result<Request> {
    let has_offcuts = !options.cutting.offcut.is_empty() || !options.cutting.offcuts.is_empty();
    let has_sheets = !options.sheet.is_empty() || !options.planning.stock.is_empty();
    ensure!(
        options.roll.is_some() || has_sheets || has_offcuts || options.cutting.store.from_stock,
        "Give the stock, as --sheet 2440x1220, --roll 1500 or --stock FILE, or use --from-stock"
    );

    options.drawings.request(&options.files).await
}
