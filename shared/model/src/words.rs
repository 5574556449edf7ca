//! Small pieces of English for messages and summaries.

/// How much of a caller's text a message repeats.
const MOST_QUOTED_CHARACTERS: usize = 60;
/// The share of its letters that a misspelt name must have right for us to guess at it.
const LEAST_LIKENESS: f64 = 0.65;
/// A shorter word may be part of another by chance.
const LEAST_TELLING_LETTERS: usize = 4;
/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// A count with its noun: "1 bar", "3 bars".
pub fn counted<N: std::fmt::Display>(count: N, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// The text in quotes, cut short if long.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(&one_line(text), MOST_QUOTED_CHARACTERS))
}

pub fn shortened(text: &str, most_characters: usize) -> String {
    if text.chars().nth(most_characters).is_none() {
        return text.to_owned();
    }
    text.chars()
        .take(most_characters.saturating_sub(1))
        .chain(['…'])
        .collect()
}

/// The text with line breaks and other control characters as spaces, so that it can't steer a terminal.
pub fn one_line(text: &str) -> String {
    text.replace(
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

/// Choices as a phrase: "a, b or c".
pub fn either<S: AsRef<str>>(choices: impl IntoIterator<Item = S>) -> String {
    let choices: Vec<String> = choices
        .into_iter()
        .map(|choice| choice.as_ref().to_owned())
        .collect();
    match choices.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => choices.concat(),
    }
}

/// The known name that `given` is most likely a slip for, or a longer or shorter form of. `None` if none is close.
pub fn nearest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |name: &str| shortened(name, MOST_QUOTED_CHARACTERS).to_lowercase();
    let given = plain(given);
    let is_close = |name: &&str| {
        let name = plain(name);
        let holds =
            |long: &str, short: &str| short.len() >= LEAST_TELLING_LETTERS && long.contains(short);
        holds(&name, &given)
            || holds(&given, &name)
            || strsim::normalized_damerau_levenshtein(&given, &name) >= LEAST_LIKENESS
    };
    by_likeness(&given, known).into_iter().find(is_close)
}

/// The known names, from the one that `given` most resembles.
pub fn by_likeness<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let given = shortened(given, MOST_QUOTED_CHARACTERS).to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        strsim::jaro_winkler(&given, &name) + strsim::normalized_damerau_levenshtein(&given, &name)
    };

    let mut ranked: Vec<(f64, &str)> = known
        .into_iter()
        .map(|name| (likeness(name), name))
        .collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    ranked.into_iter().rev().map(|(_, name)| name).collect()
}

/// A price as it is written on paper: "98.40".
pub fn money(amount: f64) -> String {
    format!("{amount:.2}")
}

/// A share from 0 to 1 as "72.5%".
pub fn percent(share: f64) -> String {
    format!("{}%", (share * 1000.0).round() / 10.0)
}

/// A user's text, with a leading apostrophe where a spreadsheet would otherwise run it.
pub fn inert_cell(text: &str) -> String {
    if text.starts_with(FORMULA_STARTS) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

/// The reverse of [`inert_cell`]: the text without the apostrophe that it adds. Any other apostrophe stays.
pub fn cell_as_typed(cell: &str) -> &str {
    let typed = cell.strip_prefix('\'');
    typed
        .filter(|typed| typed.starts_with(FORMULA_STARTS))
        .unwrap_or(cell)
}

/// A size in bytes for people: "1.5 MB".
pub fn bytes(count: u64) -> String {
    let units = [("GB", 1_u64 << 30), ("MB", 1 << 20), ("KB", 1 << 10)];
    match units.into_iter().find(|(_, size)| count >= *size) {
        Some((name, size)) => {
            let tenths = (count as f64 / size as f64 * 10.0).round();
            format!("{} {name}", tenths / 10.0)
        }
        None => format!("{count} B"),
    }
}
