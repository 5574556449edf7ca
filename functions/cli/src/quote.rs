//! `kerfline quote`: prices a saved plan or a plan's JSON, prints the quote and writes its PDF. It stores nothing.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use kerfline_model::input::parse_arguments;
use kerfline_model::linear::Linear;
use kerfline_model::machine::{MACHINE, Machine, NO_MACHINE};
use kerfline_model::nest::Nests;
use kerfline_model::plan::{Layout, PlanKind, Unplaced, read_layouts};
use kerfline_model::report::AssumedField;
use kerfline_model::sheet::Sheets;
use kerfline_model::{Job, Pointer, with_plan};
use kerfline_quote::{Priced, Quoted, TermsFields, no_quote_for_loads};
use kerfline_service::plans::Planner;
use kerfline_service::{Failure, date_text};
use kerfline_stock::Wishes;
use kerfline_store::clock::SystemClock;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::data::DataFolder;
use crate::file_identity::FileIdentity;
use crate::flags::with_count;
use crate::machine_flag::{MachineFlag, attach_machine};
use crate::quote_text::quote_text;
use crate::request::{Fields, has_json_name};
use crate::terminal::{print, read_json};

#[derive(clap::Args)]
pub struct Options {
    /// The .json that cut or nest wrote with --out, or a saved plan's id
    plan: String,
    /// Any of quote_plan's arguments, as JSON. The flags replace them
    #[arg(long, value_name = "FILE")]
    terms: Option<PathBuf>,
    /// Such as EUR or USD [default: the machine's]
    #[arg(long, value_name = "CODE")]
    currency: Option<String>,
    /// Added to all costs [default: the machine's, or 0]
    #[arg(long, value_name = "PERCENT")]
    markup: Option<String>,
    /// [default: the machine's, or 0]
    #[arg(long, value_name = "PERCENT")]
    tax: Option<String>,
    /// Any other rate, as per_cut=0.80, labour_hours=2 or charge_material=used. May be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    rate: Vec<String>,
    /// A further cost, as Delivery=40, or Hinge=2.15:14 for fourteen. May be repeated
    #[arg(long, value_name = "ITEM=COST")]
    extra: Vec<String>,
    #[command(flatten)]
    machine: MachineFlag,
    /// Your name and address, for the PDF
    #[arg(long, value_name = "TEXT")]
    seller: Option<String>,
    #[arg(long, value_name = "TEXT")]
    customer: Option<String>,
    #[arg(long, value_name = "TEXT")]
    reference: Option<String>,
    /// [default: today]
    #[arg(long, value_name = "TEXT")]
    date: Option<String>,
    #[arg(long, value_name = "TEXT")]
    notes: Option<String>,
    /// Also write the customer's .pdf, or the whole quote with its costs as .json. May be repeated
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
}

/// What is read of a plan's `json` export.
#[derive(Deserialize)]
struct PlanFile {
    request: Fields,
    report: ReportFile,
}

#[derive(Deserialize)]
struct ReportFile {
    #[serde(default)]
    id: String,
    kind: PlanKind,
    layouts: Vec<Fields>,
    unplaced: Vec<Unplaced>,
    #[serde(default)]
    assumed: Vec<AssumedField>,
}

pub async fn run(data: &DataFolder, options: Options) -> Result<()> {
    options.check_outputs()?;
    let terms = options.terms()?;
    let machine = options.machine.read(data).await?;

    let Priced { quote, paper } = if has_json_name(&options.plan) {
        quote_file(data, Path::new(&options.plan), terms, machine.as_ref()).await?
    } else {
        quote_saved(data, &options.plan, terms, machine.as_ref()).await?
    };
    print(quote_text(&quote))?;

    for path in &options.out {
        let content = if has_ending(path, "pdf") {
            paper.pdf()?.content
        } else {
            serde_json::to_vec_pretty(&quote)?
        };
        std::fs::write(path, content).with_context(|| format!("Can't write {}", path.display()))?;
    }
    Ok(())
}

fn has_ending(path: &Path, ending: &str) -> bool {
    let own = path.extension();
    own.is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

impl Options {
    fn check_outputs(&self) -> Result<()> {
        let inputs = [
            Some(Path::new(&self.plan)),
            self.terms.as_deref(),
            self.machine.file(),
        ];
        let inputs = inputs.into_iter().flatten();
        let mut taken: Vec<FileIdentity> = inputs.map(FileIdentity::of_input).collect();

        for path in &self.out {
            let name = path.display();
            ensure!(
                has_ending(path, "pdf") || has_ending(path, "json"),
                "Can't tell what to write in {name}. End the name in .pdf or .json."
            );

            let identity = FileIdentity::of(path);
            ensure!(
                !taken.contains(&identity),
                "--out {name} would overwrite an input or another --out. Give it another name."
            );
            taken.push(identity);
        }
        Ok(())
    }

    fn terms(&self) -> Result<TermsFields> {
        let mut fields = Fields::new();
        if let Some(file) = &self.terms {
            let given = serde_json::from_value(read_json(file)?).ok();
            fields = given.context("--terms must hold a JSON object")?;
        }

        for text in &self.rate {
            let (name, value) = text
                .split_once('=')
                .context("Write --rate as NAME=VALUE, such as per_cut=0.80")?;
            fields.insert(name.trim().replace('-', "_"), value.trim().into());
        }

        let flags = [
            ("currency", &self.currency),
            ("markup_percent", &self.markup),
            ("tax_percent", &self.tax),
            ("seller", &self.seller),
            ("customer", &self.customer),
            ("reference", &self.reference),
            ("date", &self.date),
            ("notes", &self.notes),
        ];
        for (name, value) in flags.into_iter().filter(|(_, value)| value.is_some()) {
            fields.insert(name.to_owned(), json!(value));
        }

        for text in &self.extra {
            let (item, cost) = text
                .rsplit_once('=')
                .context("Write --extra as ITEM=COST, such as Delivery=40")?;
            let cost = with_count(cost);
            let extras = fields.entry("extras").or_insert(json!([]));
            let extras = extras.as_array_mut().context("\"extras\" must be a list")?;
            extras.push(json!({"item": item, "cost": cost.value, "quantity": cost.count}));
        }
        Ok(parse_arguments(fields.into()).map_err(Failure::from)?)
    }
}

async fn quote_saved(
    data: &DataFolder,
    id: &str,
    terms: TermsFields,
    machine: Option<&Machine>,
) -> Result<Priced> {
    ensure!(
        data.exists() && (id.starts_with("plan_") || id.starts_with("job_")),
        "Give a plan: the .json that cut or nest writes with --out, or a saved plan's id"
    );
    let (service, workspace) = data.local_workspace().await?;
    let plan = service.plan(&workspace, id).await?;

    let unit = with_plan!(&plan, plan => plan.first_step().job.unit());
    let priced = terms
        .read(unit)
        .and_then(|terms| kerfline_quote::quote_plan(&plan, terms, machine, &service.today()));
    Ok(priced.map_err(Failure::from)?)
}

async fn quote_file(
    data: &DataFolder,
    path: &Path,
    terms: TermsFields,
    machine: Option<&Machine>,
) -> Result<Priced> {
    let name = path.display();
    let Ok(PlanFile {
        mut request,
        report,
    }) = PlanFile::deserialize(read_json(path)?)
    else {
        bail!("{name} is not a plan. Make one with kerfline cut or nest, and --out plan.json");
    };

    // Only the saved plan knows what it took from the store.
    if Wishes::of(report.kind, &request.clone().into()).is_some() {
        return quote_saved(data, &report.id, terms, machine).await;
    }

    // The default machine that counts is that of the plan's time.
    let default = report.assumed.iter().find(|it| it.field == MACHINE);
    let default = default.map_or(NO_MACHINE, |it| &it.value);
    request.entry(MACHINE).or_insert(default.into());
    let mut request = Value::from(request);
    attach_machine(data, report.kind, &mut request).await?;

    match report.kind {
        PlanKind::Linear => quote_layouts::<Linear>(request, report, terms, machine),
        PlanKind::Sheet => quote_layouts::<Sheets>(request, report, terms, machine),
        PlanKind::Nest => quote_layouts::<Nests>(request, report, terms, machine),
        PlanKind::Load => Err(Failure::from(no_quote_for_loads()).into()),
    }
}

/// A file may have been edited, or its saved machine changed, so its layouts are checked before they are priced.
fn quote_layouts<K: Planner + Quoted>(
    request: Value,
    report: ReportFile,
    terms: TermsFields,
    machine: Option<&Machine>,
) -> Result<Priced> {
    let job = Job::<K>::parse(request);
    let job = job.map_err(|refusal| Failure::from(refusal.within(&Pointer::to("request"))))?;
    let at = Pointer::to("report").join("layouts");
    let layouts = read_layouts(&job, report.layouts, &at).map_err(Failure::from)?;

    let counted = |it: Layout<K::Detail>| Layout::new(&job, it.stock, it.count, it.detail);
    let layouts: Vec<_> = layouts.into_iter().map(counted).collect();
    let spares = layouts.iter().flat_map(|layout| K::spares(layout));
    let left_out = report.unplaced.iter().map(|left| left.item);
    let mut items = spares.map(|held| held.item).chain(left_out);
    ensure!(
        items.all(|item| item < job.parts.len()),
        "The plan names a part that its request doesn't have. Plan it again"
    );
    if let Some(broken) = K::check(&job, &layouts, &report.unplaced).first() {
        bail!(
            "The plan doesn't suit its request, or its machine has changed. {} Plan it again",
            broken.message
        );
    }

    let today = date_text(&SystemClock);
    let priced = terms
        .read(job.unit())
        .and_then(|terms| kerfline_quote::quote(&job, &layouts, terms, machine, &today));
    Ok(priced.map_err(Failure::from)?)
}
