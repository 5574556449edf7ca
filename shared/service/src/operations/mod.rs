//! The table of operations, which feeds MCP, REST and the command. A new tool is one row here and one function.

pub(crate) mod attachments;
mod checks;
mod deletion;
mod files;
mod formats;
mod given_file;
mod history;
mod jobs;
mod ledger;
mod lists;
mod machines;
mod more;
mod parts;
mod planning;
mod quotes;
mod reports;
mod row;
mod saving;
mod spaces;
mod stock;
mod usage;

use std::sync::LazyLock;

pub use checks::PlanToCheck;
pub use deletion::{Deleted, Target};
pub use files::{FileList, NewFile, Uploaded};
pub use formats::Formats;
pub use given_file::{Encoding, GivenFile};
pub use history::{ListedPlan, PlanList, PlansQuery};
pub use jobs::{JobId, JobList, JobsQuery, StatusQuery};
pub use kerfline_accounts::Class;
use kerfline_model::linear::Linear;
use kerfline_model::load::Loads;
use kerfline_model::nest::Nests;
use kerfline_model::sheet::Sheets;
pub use kerfline_store::PageNumber;
pub use ledger::{LayoutRecord, Ledger, LedgerQuery, PlanAction, PlanStock};
pub use lists::ListToRead;
pub use machines::{DefaultChoice, ListedMachine, MachineList};
pub use parts::{Import, Imported, ListedPart, PartChange, PartId, PartList, PartsQuery, Setting};
pub use planning::Validity;
pub use quotes::{PlanQuote, QuoteQuery};
pub use reports::{ReportQuery, Wanted};
pub use row::{Family, Method, Operation};
pub use spaces::{ListedSpace, SpaceId, SpaceList, SpacesQuery};
pub use stock::{
    NewStock, OneRow, RowChange, RowQuery, StockAdded, StockExport, StockFile, StockList,
    StockQuery, StockRows,
};
pub use usage::{NoArguments, Usage};

pub use crate::stock::{Cause, LedgerEntry};

use Method::{Delete, Get, Patch, Post, Put};

pub static OPERATIONS: LazyLock<Vec<Operation>> = LazyLock::new(|| {
    let mut operations = vec![
        Operation::reads("validate_linear", Post, "/v1/linear/validate", planning::validate::<Linear>).about(
            "Check a cut list for bars",
            "Checks a solve_linear request without searching, and lists every problem with its path and a fix.",
        ),
        Operation::solves("solve_linear", "/v1/linear/solve", planning::solve::<Linear>).keeping_result().about(
            "Plan cuts from bars",
            "Plans how to cut parts to length from bars, boards, pipe or extrusion with the least stock, or at the \
             least cost where the stock has prices. \
             Answers with checked cutting patterns, what to buy, usable offcuts, the defaults that were assumed, a \
             bound on the best possible, and downloads.",
        ),
        Operation::reads("validate_sheet", Post, "/v1/sheet/validate", planning::validate::<Sheets>).about(
            "Check a cut list for sheets",
            "Checks a solve_sheet request without searching, and lists every problem with its path and a fix.",
        ),
        Operation::solves("solve_sheet", "/v1/sheet/solve", planning::solve::<Sheets>).keeping_result().about(
            "Plan cuts from sheets",
            "Plans how to cut rectangular parts from sheets with a saw or a router, with kerf, trim, grain and edge \
             banding, at the least cost where the sheets have prices. Answers with checked layouts, cuts in sawing \
             order, what to buy, usable offcuts, the defaults that were assumed, a bound and downloads.",
        ),
        Operation::reads("read_cut_list", Post, "/v1/cut-lists/read", lists::read_cut_list).about(
            "Read a cut list or a cargo list",
            "Turns a CSV, TSV, XLSX, XLS or ODS file, pasted cells, or DSTV NC1 profiles (one or a zip) into a request for solve_linear, \
             solve_sheet or start_load that lacks only its stock. Says how each column was read and which rows were \
             skipped: pass its warnings on. Where a cell or a column can mean two things, it asks; answer with columns.",
        ),
        Operation::starts("start_nest", "/v1/nests", jobs::start::<Nests>).about(
            "Nest shaped parts",
            "Starts a job that nests parts of any shape on the fewest or cheapest sheets, or the shortest roll, for a \
             laser, router, plasma or knife. Type the parts in, or take them from a drawing with import_parts. \
             Then call job_status with wait_seconds, and plan_report.",
        ),
        Operation::solves("import_parts", "/v1/parts/import", parts::import_parts).about(
            "Import parts from a drawing or model",
            "Finds the parts in a DXF, DWG or SVG, the flat parts in a STEP model or DSTV NC1 plates (one or a zip), with their holes, pockets and \
             engraving, and saves them. Answers with their ids, as a library for start_nest, and with the role given \
             to each layer and colour: check those. The same file gives the same ids.",
        ),
        Operation::reads("list_parts", Get, "/v1/parts", parts::list_parts)
            .about("List saved parts", "Lists the workspace's saved parts, with their sizes and settings."),
        Operation::writes("change_part", Patch, "/v1/parts/{id}", parts::change_part)
            .rest_only()
            .about("Change a saved part", "Sets the settings given, unsets those in \"clear\", and keeps the others."),
        Operation::writes("delete_part", Delete, "/v1/parts/{id}", parts::delete_part)
            .rest_only()
            .about("Delete a saved part", "Plans and jobs that use it keep their own copy."),
        Operation::starts("start_load", "/v1/loads", jobs::start::<Loads>).about(
            "Plan a load",
            "Starts a job that packs cargo into the fewest or cheapest cartons, pallets, containers or trucks, with \
             support, stacking limits, delivery stops and axle loads. Take spaces from list_spaces or give your own. \
             Then call job_status with wait_seconds, and plan_report.",
        ),
        Operation::reads("job_status", Get, "/v1/jobs/{id}", jobs::job_status).about(
            "Wait for a job",
            "Gives a job's status, progress and best figures so far, and its plan_id or errors once it has ended.",
        ),
        Operation::reads("list_jobs", Get, "/v1/jobs", jobs::list_jobs)
            .about("List jobs", "Lists the workspace's jobs, newest first."),
        Operation::writes("stop_job", Post, "/v1/jobs/{id}/stop", jobs::stop_job)
            .about("Stop a job", "Ends a job's search within seconds, and keeps the best plan so far."),
        Operation::writes("delete_job", Delete, "/v1/jobs/{id}", deletion::delete_job)
            .rest_only()
            .about("Delete a job", "Deletes a job that has ended, with its plan and that plan's exports."),
        Operation::reads("list_spaces", Get, "/v1/spaces", spaces::list_spaces).about(
            "List containers, trailers and pallets",
            "Lists the workspace's saved spaces and the built-in ones, as rows to paste into start_load.",
        ),
        Operation::writes("save_space", Post, "/v1/spaces", spaces::save_space)
            .rest_only()
            .about("Save a space", "Saves a space row, given with its unit. Without an id, it gets a new one."),
        Operation::writes("replace_space", Put, "/v1/spaces/{id}", spaces::save_space)
            .rest_only()
            .about("Save a space under an id", "Replaces any space with this id, a built-in one too."),
        Operation::writes("delete_space", Delete, "/v1/spaces/{id}", spaces::delete_space)
            .rest_only()
            .about("Delete a saved space", "A built-in space that it replaced comes back."),
        Operation::reads("list_machines", Get, "/v1/machines", machines::list_machines).about(
            "List saved machines",
            "Lists the workspace's saws, routers, lasers and plasmas, with their kerfs, limits and rates. Pass an id \
             as machine to a planning tool, plan_report or quote_plan.",
        ),
        Operation::writes("save_machine", Post, "/v1/machines", machines::save_machine)
            .rest_only()
            .about("Save a machine", "Saves a machine's profile. Without an id, it gets a new one."),
        Operation::writes("replace_machine", Put, "/v1/machines/{id}", machines::save_machine)
            .rest_only()
            .about("Save a machine under an id", "Replaces any machine with this id. Plans keep the profile they had."),
        Operation::writes("choose_default_machine", Put, "/v1/machines/{id}/default", machines::choose_default_machine)
            .rest_only()
            .about("Make a machine the default", "Requests of these kinds then use it, unless they name a machine."),
        Operation::writes("delete_machine", Delete, "/v1/machines/{id}", machines::delete_machine)
            .rest_only()
            .about("Delete a saved machine", "Plans, jobs and links that use it keep their own copy."),
        Operation::reads("plan_report", Get, "/v1/plans/{id}", reports::plan_report).about(
            "Read a plan",
            "Gives a plan's report again, with fresh download links. Use detail \"full\" for every placement, \
             and pass next_page as page for more layouts.",
        ),
        Operation::reads("quote_plan", Post, "/v1/plans/{id}/quote", quotes::quote_plan).about(
            "Price a plan",
            "Prices a plan of bars, sheets or a nest without searching again: material at the stock's cost, cutting, \
             banding, labour, extras, markup, a minimum and tax. Give id, currency and any rates; the plan's machine \
             supplies the rest. Never make up a price: ask. Answers with the lines, each part's share and a PDF for \
             the customer, which shows no costs.",
        ),
        Operation::reads("check_plan", Post, "/v1/plans/check", checks::check_plan).about(
            "Check a plan made elsewhere",
            "Checks layouts made by hand or by another program against a request. Names each broken rule and the \
             parts left out, and says how far the plan is from a bound on the best possible.",
        ),
        Operation::reads("list_plans", Get, "/v1/plans", history::list_plans)
            .about("List plans", "Lists the workspace's plans, newest first, or those with some words in their name."),
        Operation::writes("delete_plan", Delete, "/v1/plans/{id}", deletion::delete_plan)
            .rest_only()
            .about("Delete a plan", "Deletes a plan with its exports, and any job that made it. Links to them stop working."),
        Operation::writes("add_stock", Post, "/v1/stock", stock::add_stock).adding().about(
            "Add stock to the store",
            "Adds bars, sheets and offcuts to the workspace's store, from rows or from a list's file. A row with a qty \
             is on hand; one without can be bought. Plans take from the store with from_stock.",
        ),
        Operation::reads("list_stock", Get, "/v1/stock", stock::list_stock).about(
            "List the store",
            "Lists the workspace's bars, sheets and offcuts, with how many are free and reserved, and where they are.",
        ),
        Operation::writes("record_plan", Post, "/v1/plans/{id}/record", ledger::record_plan).about(
            "Reserve or cut a plan's stock",
            "Records what happens to a plan in the shop, since solving changes no stock: reserve, release, cut (all or \
             some layouts) or undo. Cutting puts its offcuts in the store. A repeat changes nothing. To replan what \
             is left, send the whole job again with continues.",
        ),
        Operation::reads("read_plan_record", Get, "/v1/plans/{id}/record", ledger::read_plan_record)
            .rest_only()
            .about("Read a plan's record", "Gives how many of each layout are reserved and cut, and its offcuts."),
        Operation::reads("read_stock_row", Get, "/v1/stock/{id}", stock::read_stock_row)
            .rest_only()
            .about("Read a row of stock", "Finds it by its short id, as on an offcut's label."),
        Operation::writes("correct_stock_row", Patch, "/v1/stock/{id}", stock::correct_stock_row)
            .rest_only()
            .about("Correct a row of stock", "Sets the fields given, and keeps the others."),
        Operation::writes("delete_stock_row", Delete, "/v1/stock/{id}", stock::delete_stock_row)
            .rest_only()
            .about("Delete a row of stock", "A row that a plan holds must be released first."),
        Operation::solves("export_stock", "/v1/stock-exports", stock::export_stock)
            .rest_only()
            .about("Export the store", "Writes a CSV or XLSX file, which add_stock reads back to the same rows."),
        Operation::reads("list_ledger", Get, "/v1/stock-ledger", ledger::list_ledger)
            .rest_only()
            .about("List changes to the store", "Lists every addition, correction, reservation and cut, newest first."),
        Operation::writes("upload_file", Post, "/v1/files", files::upload_file).about(
            "Upload a file",
            "Stores a file for other tools to read by its file_path. Give a small one as content. For a large one, \
             give size and PUT the bytes to the link in the answer. It never replaces a file.",
        ),
        Operation::reads("list_files", Get, "/v1/files", files::list_files)
            .about("List files", "Lists uploaded files and tools' outputs, with paths to use as file_path."),
        Operation::reads("read_more", Get, "/v1/answers/{id}", more::read_more).about(
            "Read the rest of a long answer",
            "An answer that is cut short has \"more\". Give its id, with the path and from of a part that it omits, \
             to get what comes next. Works for an hour.",
        ),
        Operation::reads("usage", Get, "/v1/usage", usage::usage).about(
            "See this month's usage",
            "Gives the workspace's subscription plan, the search time used and included this month, and the next lane.",
        ),
        Operation::reads(
            "list_supported_formats",
            Post,
            "/v1/cad/list_supported_formats",
            formats::list_supported_formats,
        )
        .in_family(Family::Cad)
        .about("List file formats", "Lists the CAD formats that can be read and written, and the largest file."),
    ];
    operations.extend(kerfline_cad::TOOLS.iter().map(Operation::cad));
    operations
});

pub fn tools() -> impl Iterator<Item = &'static Operation> {
    OPERATIONS
        .iter()
        .filter(|operation| operation.family.is_some())
}

pub fn tool_named(name: &str) -> Result<&'static Operation, String> {
    tools()
        .find(|operation| operation.name == name)
        .ok_or_else(|| {
            let names: Vec<&str> = tools().map(|operation| operation.name).collect();
            format!(
                "{} is not a tool. The tools are {}.",
                kerfline_model::words::quoted(name),
                names.join(", ")
            )
        })
}
