//! Puts the service's messages, which are written for callers of the API, into words for a person in the portal.

use kerfline_model::Problem;

/// Advice for a caller of the API, and the same for a person. A name in quotes is then put in a form's own words.
const PHRASES: &[(&str, &str)] = &[
    ("with DELETE /v1/files/{path}", "by deleting files or parts"),
    ("End it with POST /v1/jobs/{id}/stop", "Stop it"),
    ("(In the request: ", "(In the form: "),
    ("but the request is in", "but the form is in"),
    ("from list_spaces", "from the Spaces page"),
    ("gives the same ids", "gives the same parts"),
    (", as [[x, y], …]", ""),
    (", such as [\"oil\", \"food\"]", ", such as oil, food"),
    ("text or a number", "a number"),
    ("with add_stock, or give", "on the Stock page, or fill in"),
    (
        "give it to read_cut_list or kerfline cut",
        "drop it on the form for bars",
    ),
    (
        "give the same file to read_cut_list or kerfline cut for",
        "drop the same file on the form for bars to get",
    ),
    (
        "give the same files to import_parts or kerfline nest for",
        "drop the same files on the nest form to get",
    ),
    ("use import_parts or kerfline nest", "use the nest form"),
    (
        "Import the drawing again with \"roles\" that say what it is for",
        "Drop the drawing on the nest form again, and choose its role",
    ),
    ("Plan again with \"trims\"", "Plan again with \"trim\""),
    ("grbl, linuxcnc or qtplasmac", "GRBL, LinuxCNC or QtPlasmaC"),
    ("but kerf is", "but \"kerf\" is"),
    ("Leave kerf out", "Empty it"),
    ("but part_spacing is", "but \"part_spacing\" is"),
    ("Leave part_spacing out", "Empty it"),
    (
        "Give plan_report a laser, plasma or router as \"machine\"",
        "Choose a machine on its page",
    ),
    (
        "this goes in the request, as stock to get",
        "this goes in the form, as stock to get",
    ),
    ("Call quote_plan first", "Price it first"),
    (
        "Ask for the report or the quote again",
        "Open the plan's page again",
    ),
    (", from 0). It matches", ", counting from 0). It matches"),
    ("a weight_per_length", "a weight by length"),
    (
        "continue it instead",
        "open it and press “Plan what is left”",
    ),
];

pub(crate) fn problem_message(problem: &Problem) -> String {
    match problem.code.as_str() {
        "internal" => "Something failed on our side. It is safe to try again.".to_owned(),
        "idempotency_in_progress" => {
            "This was sent twice, and the first is still being worked on. Look for it in a moment."
                .to_owned()
        }
        "not_found"
            if problem.message.ends_with(" with that id.") && problem.path.0 != "/continues" =>
        {
            problem.message.replace(
                " with that id.",
                " at this address. It may have been deleted.",
            )
        }
        "invalid_link" => {
            "This link has expired, or was cut short. Ask whoever sent it for a new one.".to_owned()
        }
        _ => shop_message(problem).unwrap_or_else(|| plain(&problem.message)),
    }
}

/// The message, with the portal's words where it has advice for a caller of the API.
pub(crate) fn plain(message: &str) -> String {
    let reword = |message: String, (api, portal): &(&str, &str)| message.replace(api, portal);
    PHRASES.iter().fold(message.to_owned(), reword)
}

/// For a problem with stock, a machine or a quote whose own message is all about the API.
fn shop_message(problem: &Problem) -> Option<String> {
    Some(match problem.code.as_str() {
        "unknown_machine" => "That machine has been deleted. Choose another: on a plan's page, press “Change and plan again”.".to_owned(),
        "not_found" if problem.path.0 == "/continues" => {
            "The plan that this goes on from has been deleted. Choose none, and lower the quantities by what was cut.".to_owned()
        }
        "unknown_stock" if problem.path.0.ends_with("/stock_id") => {
            "A pinned sheet is no longer free in the store. Release it, or take the pins off it.".to_owned()
        }
        "stock_reserved" => {
            "A plan has reserved this stock. Release it on that plan's page before you delete it, \
            change its size or material, or count fewer than are reserved."
                .to_owned()
        }
        "no_price" => {
            let (statement, _) = problem.message.split_once(" Give it in ")?;
            let statement = without_row_numbers(statement);
            format!(
                "{statement} Enter one here. A price by weight also needs the weight, under “More”."
            )
        }
        _ => return None,
    })
}

/// Takes "stock 0, " from before each name in quotes.
fn without_row_numbers(statement: &str) -> String {
    let mut pieces = statement.split("stock ");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let after_number = piece.trim_start_matches(|letter: char| letter.is_ascii_digit());
        match after_number.strip_prefix(", ") {
            Some(name) => text += name,
            None => text += &format!("stock {piece}"),
        }
    }
    text
}
