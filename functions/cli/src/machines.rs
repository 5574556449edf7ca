//! `kerfline machine`: saves, lists and deletes machines' profiles, and chooses the defaults.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Subcommand;
use kerfline_model::machine::NO_MACHINE;
use serde_json::{Value, json};

use crate::data::{DataFolder, call_operation};
use crate::request::Fields;
use crate::terminal::{print_json, read_json};

#[derive(clap::Args)]
pub struct Options {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Print the saved machines as JSON
    List,
    /// Save a profile, in place of any with this id
    Save {
        /// Letters, digits and underscores
        id: String,
        /// The profile as JSON, or - for standard input
        file: PathBuf,
    },
    /// Use a machine wherever none is named
    Default {
        id: String,
        /// The kinds of plan, or none to stop using it [default: each kind that its type usually cuts]
        #[arg(value_parser = ["linear", "sheet", "nest", NO_MACHINE])]
        kinds: Vec<String>,
    },
    /// Delete a saved machine
    Delete { id: String },
}

pub async fn run(data: &DataFolder, options: Options) -> Result<()> {
    let answer = match options.action {
        Action::List => all_machines(data).await?,
        Action::Save { id, file } => {
            let mut profile = read_profile(&file)?;
            profile.insert("id".to_owned(), id.into());
            call(data, "replace_machine", profile.into()).await?
        }
        Action::Default { id, kinds } => {
            let named: Vec<&String> = kinds.iter().filter(|kind| *kind != NO_MACHINE).collect();
            let default_for = (!kinds.is_empty()).then_some(named);
            let choice = json!({"id": id, "default_for": default_for});
            call(data, "choose_default_machine", choice).await?
        }
        Action::Delete { id } => call(data, "delete_machine", json!({"id": id})).await?,
    };
    print_json(&answer)
}

async fn all_machines(data: &DataFolder) -> Result<Value> {
    let mut machines = Vec::new();
    let mut page = json!(1);
    while !page.is_null() {
        let mut answer = call(data, "list_machines", json!({"page": page})).await?;
        machines.extend(answer["machines"].as_array().into_iter().flatten().cloned());
        page = answer["next_page"].take();
    }
    Ok(machines.into())
}

async fn call(data: &DataFolder, name: &str, arguments: Value) -> Result<Value> {
    let service = data.command_service()?;
    Ok(call_operation(&service, name, arguments).await?)
}

pub fn read_profile(file: &Path) -> Result<Fields> {
    let profile = serde_json::from_value(read_json(file)?).ok();
    profile.with_context(|| format!("{} must hold a machine as a JSON object", file.display()))
}
