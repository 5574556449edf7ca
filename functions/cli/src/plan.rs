//! Plans a request straight away, prints the plan and writes its exports. It stores nothing.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use kerfline_exchange::{Format, PlanDocument};
use kerfline_model::words::either;
use kerfline_service::plans::{Planner, Planning};
use kerfline_service::{Failure, Settings, Site};
use serde_json::Value;

use crate::progress::Progress;
use crate::terminal::print;

pub fn plan<K: Planner>(request: Value, outputs: &[PathBuf]) -> Result<PlanDocument> {
    let formats = outputs.iter().map(|path| format_of::<K>(path)).collect::<Result<Vec<_>>>()?;
    let planning = Planning::<K>::prepare(request).map_err(Failure::from)?;
    let (threads, started) = (Settings::from_env(Site::command_from_env())?.threads, Instant::now());
    let document = planning.run(String::new(), threads, &Progress::start(), || started.elapsed().as_secs_f64())?;
    print(document.text()?)?;
    for (path, format) in outputs.iter().zip(formats) {
        std::fs::write(path, document.export(format)?).with_context(|| format!("Can't write {}", path.display()))?;
    }
    Ok(document)
}

fn format_of<K: Planner>(path: &Path) -> Result<Format> {
    let formats = Format::for_kind(K::KIND);
    let is_named = |format: &&Format| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(format.name()));
    formats.iter().find(is_named).copied().with_context(|| {
        let endings = either(formats.iter().map(|format| format!(".{}", format.name())));
        format!("Can't tell what to write in {}. End the name in {endings}.", path.display())
    })
}
