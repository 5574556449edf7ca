//! Small pieces of HTML that several pages share.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use kerfline_service::Failure;
use kerfline_service::links::MOST_BODY_BYTES;
use maud::{Markup, Render, html};
use serde::{Deserialize, Serialize};

use crate::forms::json::{as_typed, to_json};
use crate::messages::problem_message;
use crate::posted::{NONCE_FIELD, TOKEN_FIELD};
use crate::visitor::Visitor;

const MOST_PROBLEMS: usize = 50;

/// The query of a page that shows one page of a list.
#[derive(Deserialize)]
pub(crate) struct Paging {
    pub page: Option<u32>,
}

impl Paging {
    pub fn links(&self, next_page: Option<u32>) -> Markup {
        self.links_keeping(&[], next_page)
    }

    /// For a list that was searched. `search` has the name and the text of each of its inputs.
    pub fn links_keeping(&self, search: &[(&str, &str)], next_page: Option<u32>) -> Markup {
        let address = |page: u32| {
            let page = page.to_string();
            with_filled("", &[search, &[("page", page.as_str())]].concat())
        };
        let previous_page = self.page.filter(|page| *page > 1).map(|page| page - 1);
        pager(previous_page.map(address), next_page.map(address))
    }
}

/// Links to the addresses before and after this one, where there are any.
pub(crate) fn pager(previous: Option<String>, next: Option<String>) -> Markup {
    html! {
        @if previous.is_some() || next.is_some() {
            nav.actions aria-label="Pages" {
                @if let Some(previous) = previous { a.button rel="prev" href=(previous) { "← Previous" } }
                @if let Some(next) = next { a.button rel="next" href=(next) { "Next →" } }
            }
        }
    }
}

/// The word that the API has for an enum's variant, such as `running`.
pub(crate) fn api_name(variant: impl Serialize) -> String {
    as_typed(&to_json(variant))
}

/// An address with one query parameter.
pub(crate) fn with_query(path: &str, name: &str, value: &str) -> String {
    let mut query = url::form_urlencoded::Serializer::new(String::new());
    query.append_pair(name, value);
    format!("{path}?{}", query.finish())
}

/// An address with those of the parameters that are not empty.
pub(crate) fn with_filled(path: &str, parameters: &[(&str, &str)]) -> String {
    let mut query = url::form_urlencoded::Serializer::new(String::new());
    query.extend_pairs(parameters.iter().filter(|(_, value)| !value.is_empty()));
    match query.finish() {
        query if query.is_empty() => path.to_owned(),
        query => format!("{path}?{query}"),
    }
}

/// Shows an RFC 3339 time to the minute. The script turns it into the reader's own time.
pub(crate) fn time(timestamp: &str) -> Markup {
    let to_the_minute = timestamp
        .get(.."2026-01-31T12:00".len())
        .unwrap_or_default();
    html! { time datetime=(timestamp) { (to_the_minute.replace('T', " ")) " UTC" } }
}

pub(crate) fn picture(svg: &str, description: &str) -> Markup {
    html! { img.drawing src={ "data:image/svg+xml;base64," (BASE64_STANDARD.encode(svg)) } alt=(description); }
}

/// Also logs the failure, which every interface does once.
pub(crate) fn failure_notice(failure: &Failure) -> Markup {
    failure.log();

    let problems = failure.errors().errors;
    html! {
        .notice.bad role="alert" {
            @for problem in problems.iter().take(MOST_PROBLEMS) { p { (problem_message(problem)) } }
        }
    }
}

/// What was just done.
pub(crate) fn notes(notes: &[String]) -> Markup {
    html! { @if !notes.is_empty() { .notice role="status" { @for note in notes { p { (note) } } } } }
}

pub(crate) fn warnings(warnings: impl IntoIterator<Item = impl Render>) -> Markup {
    let lines = html! { @for warning in warnings { p { (warning) } } };
    html! { @if !lines.0.is_empty() { .notice.warn { (lines) } } }
}

pub(crate) fn heading(title: &str, lead: &str) -> Markup {
    html! { header.heading { h1 { (title) } p.lead { (lead) } } }
}

/// A table, which becomes a list of cards on a phone.
pub(crate) fn table<const COLUMNS: usize>(
    headers: [&str; COLUMNS],
    rows: impl IntoIterator<Item = [Markup; COLUMNS]>,
    if_empty: &str,
) -> Markup {
    let mut rows = rows.into_iter().peekable();
    if rows.peek().is_none() {
        return html! { p.empty { (if_empty) } };
    }

    html! {
        table.list {
            thead { tr { @for header in headers { th scope="col" { (header) } } } }
            tbody { @for row in rows { tr {
                @for (header, cell) in headers.iter().zip(row) { td data-name=(header) { (cell) } }
            } } }
        }
    }
}

pub(crate) fn copyable(content: &str) -> Markup {
    html! {
        .copyable {
            pre tabindex="0" { code { (content) } }
            button.small.scripted type="button" data-copy { "Copy" }
        }
    }
}

/// A file input that files can be dropped on. The script refuses what would pass the limit before it is sent, so that
/// the rest of the form isn't lost.
pub(crate) struct FileDrop {
    pub label: &'static str,
    /// The endings that the file chooser offers, with commas between them.
    pub accept: Option<&'static str>,
    pub takes_several: bool,
}

impl Render for FileDrop {
    fn render(&self) -> Markup {
        html! {
            label.drop {
                span { (self.label) }
                input type="file" name="file" accept=[self.accept] multiple[self.takes_several]
                    data-most-bytes=(MOST_BODY_BYTES);
            }
        }
    }
}

impl Visitor {
    /// Every form needs this, to show that it came from a page of this session, and so that it is acted on only once.
    pub(crate) fn token_input(&self) -> Markup {
        html! {
            input type="hidden" name=(TOKEN_FIELD) value=(self.session.form_token) data-workspace=(self.workspace());
            input type="hidden" name=(NONCE_FIELD) value=(self.nonce);
        }
    }

    /// A button that posts to `action`.
    pub(crate) fn button(&self, action: &str, label: &str) -> Markup {
        html! {
            form.inline method="post" action=(action) {
                (self.token_input())
                button.small { (label) }
            }
        }
    }

    /// A button that destroys something, and so asks `question` before it posts to `action`.
    pub(crate) fn danger_button(&self, action: &str, label: &str, question: &str) -> Markup {
        html! {
            form.inline method="post" action=(action) data-confirm=(question) {
                (self.token_input())
                button.small.danger { (label) }
            }
        }
    }
}

/// "Can rotate" for `can_rotate`.
pub(crate) fn capitalised(name: &str) -> String {
    let mut words = name.replace(['_', '.'], " ");
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    words
}
