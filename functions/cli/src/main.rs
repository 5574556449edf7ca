//! The `kerfline` command: the whole service on SQLite and a folder.

mod admin;
mod background;
mod billing;
mod call;
mod connections;
mod cut;
mod cutting_flags;
mod data;
mod drawings;
mod file_identity;
mod flags;
mod inert;
mod input;

mod load;
mod machine_flag;
mod machines;
mod materials;
mod nest;
mod outputs;
mod payment;
mod plan;
mod progress;
mod quote;
mod quote_text;
mod refusals;
mod request;
mod serve;
mod solids;
mod stdio;
mod stock;
mod stock_changes;
mod stock_file;
mod stock_row;
mod stock_text;
mod store_flags;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use data::DataFolder;
use kerfline_service::{RunMode, SEARCHES_PER_THREAD, Settings};
use tokio::runtime::{Builder, Runtime};

/// For the disk and for short work, beside the threads that searches hold.
const SPARE_BLOCKING_THREADS: usize = 16;

/// Plans cutting and loading with the least material.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(flatten)]
    data: DataFolder,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Plan a cut list for bars or sheets, and print the plan
    Cut(cut::Options),
    /// Nest the parts in drawings, and print the plan
    Nest(nest::Options),
    /// Plan a load from a cargo list, and print the plan
    Load(load::Options),
    /// Keep stock and offcuts, and record what plans take
    Stock(stock::Options),
    /// Price a plan, and write the customer's PDF
    Quote(quote::Options),
    /// Save machines, so that plans take their kerf, trim and rates
    Machine(machines::Options),
    /// Run any tool on JSON arguments, and print its answer as JSON
    Call(call::Options),
    /// Speak MCP on standard input and output
    Mcp(stdio::Options),
    /// Run the portal, the MCP server and the REST API
    Serve(serve::Options),
    /// Manage workspaces, keys and usage
    Admin(admin::Options),
    /// Print the script that completes this command in a shell
    Completions { shell: clap_complete::Shell },
    /// Compile the solid kernel now, and not on its first use
    PrepareKernel(solids::Options),
}

fn main() -> ExitCode {
    if let Some(code) = kerfline_cad::worker::serve_if_asked(solids::run) {
        return code;
    }

    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => return terminal::explain_arguments(&error),
    };
    // Reporting a line that a full disk has no room for would panic.
    let log = tracing_subscriber::fmt()
        .log_internal_errors(false)
        .with_writer(std::io::stderr);
    match &arguments.command {
        Command::Serve(options) if options.log => log
            .json()
            .flatten_event(true)
            .with_current_span(false)
            .init(),
        _ => log.with_max_level(tracing::Level::WARN).init(),
    }

    let result = runtime().map_err(Into::into).and_then(|runtime| {
        let result = runtime.block_on(run(arguments));
        // A job that is still searching is not waited for: the next start takes it up again.
        runtime.shutdown_background();
        result
    });
    result.map_or_else(|error| terminal::explain(&error), |()| ExitCode::SUCCESS)
}

/// Uncapped, steady traffic grows Tokio's pool of blocking threads towards 512, and memory with it.
fn runtime() -> std::io::Result<Runtime> {
    // A command that needs the settings says what is wrong with them.
    let threads =
        Settings::from_env(RunMode::command_from_env()).map_or(1, |settings| settings.threads);
    let most = threads * SEARCHES_PER_THREAD + SPARE_BLOCKING_THREADS;
    Builder::new_multi_thread()
        .enable_all()
        .max_blocking_threads(most)
        .build()
}

async fn run(Arguments { data, command }: Arguments) -> anyhow::Result<()> {
    match command {
        Command::Cut(options) => cut::run(&data, &options).await,
        Command::Nest(options) => nest::run(&data, options).await,
        Command::Load(options) => load::run(&options),
        Command::Stock(options) => stock::run(&data, options).await,
        Command::Quote(options) => quote::run(&data, options).await,
        Command::Machine(options) => machines::run(&data, options).await,
        Command::Call(options) => call::run(&data, options).await,
        Command::Mcp(options) => stdio::run(&data, options).await,
        Command::Serve(options) => serve::run(&data, options).await,
        Command::PrepareKernel(options) => solids::prepare(options).await,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "kerfline", &mut script);
            terminal::print(script)
        }
        Command::Admin(options) => admin::run(&data, options).await,
    }
}
