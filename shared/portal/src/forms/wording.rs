//! Puts the service's messages, which name a request's fields, into the words of a form.

use kerfline_model::Problem;

use super::catalogue::Form;
use super::entries::UNREAD_RULES;
use super::field::Field;
use super::pins::with_part_numbers;
use super::table::Table;
use crate::messages::{plain, problem_message};

/// After one of these, a word in quotes is a person's own name for something.
const NAMED_THINGS: [&str; 7] = ["part", "cargo", "stock", "unit", "material", "order", "id"];
/// Names that messages use, and that are no one input's.
const OTHER_NAMES: [(&str, &str); 6] = [
    ("qty", "Available"),
    ("then", "Next step"),
    ("axles", "Axles"),
    ("door", "Door"),
    ("steer", "Front axle at"),
    ("tractor", "Tractor"),
];

pub(crate) struct Wording<'a> {
    fields: Vec<&'a Field>,
    tables: Vec<&'a Table>,
}

impl<'a> Wording<'a> {
    pub fn of(form: &'a Form) -> Wording<'a> {
        Wording {
            fields: form.fields().collect(),
            tables: form.tables().collect(),
        }
    }

    pub fn of_fields(fields: impl IntoIterator<Item = &'a Field>) -> Wording<'a> {
        Wording {
            fields: fields.into_iter().collect(),
            tables: Vec::new(),
        }
    }

    pub(super) fn of_inputs(fields: Vec<&'a Field>, tables: Vec<&'a Table>) -> Wording<'a> {
        Wording { fields, tables }
    }

    /// For a warning or a fix, which is about no one input.
    pub fn message(&self, message: &str) -> String {
        self.reworded(message, "")
    }

    pub fn problem(&self, problem: &Problem) -> String {
        let path = problem.path.0.as_str();
        let name = path.rsplit('/').next().unwrap_or_default();
        let table = self.tables.iter().find(|table| table.pointer() == path);
        let is_plainly_missing = problem.message.contains(" is required.");
        let may_use_store = problem.message.contains("\"from_stock\"");

        match (problem.code.as_str(), table, self.field_at(path)) {
            ("missing_field" | "too_few", Some(table), _) if may_use_store => {
                let title = table.title;
                format!("Fill in at least one row of “{title}”. Or set “Take from stock” to “Yes”.")
            }
            ("missing_field" | "too_few", Some(table), _) => {
                format!("Fill in at least one row of “{}”.", table.title)
            }
            ("missing_field", _, Some(field)) if is_plainly_missing => {
                format!("Fill in “{}”.", field.label)
            }
            ("missing_field", ..) if is_plainly_missing => {
                format!("Fill in the inputs for the {}.", name.replace('_', " "))
            }
            ("wrong_type" | "too_few" | "over_limit", _, Some(field))
                if field.placeholder.contains(',') && !path.ends_with(&field.path) =>
            {
                format!("Write “{}” like this: {}", field.label, field.placeholder)
            }
            ("unknown_field", _, Some(field)) => {
                format!("“{}” can't go with the inputs beside it.", field.label)
            }
            ("unknown_field", ..) if name == UNREAD_RULES => {
                "“Other rules” is not valid JSON. Mend it, or empty it.".to_owned()
            }
            ("unknown_field", ..) => {
                format!("There is no rule called “{name}”. Mend or remove it in “Other rules”.")
            }
            ("unknown_part", ..) => {
                "This part has been deleted. Remove its row, or drop its drawing again.".to_owned()
            }
            ("invalid_pin", ..) => self.reworded(&with_part_numbers(&problem.message), path),
            _ => self.reworded(&problem_message(problem), path),
        }
    }

    /// `path` says which table's labels come first.
    fn reworded(&self, message: &str, path: &str) -> String {
        let message = self.with_row_names(plain(message));
        let mut reworded = String::new();
        let mut rest = message.as_str();

        while let Some(start) = rest.find('"') {
            reworded += &rest[..start];
            rest = &rest[start..];

            let found = quoted_name(rest).filter(|_| !ends_in_named_thing(&reworded));
            match found.and_then(|(name, after)| self.translated(name, after, path)) {
                Some((words, after)) => {
                    reworded += &words;
                    rest = after;
                }
                None => {
                    reworded.push('"');
                    rest = &rest[1..];
                }
            }
        }
        reworded + rest
    }

    /// The form's words for a name, and for any value that the message goes on to give it. Also gives what follows.
    fn translated<'m>(&self, name: &str, after: &'m str, path: &str) -> Option<(String, &'m str)> {
        let Some(field) = self.field_named(name, path) else {
            return Some((format!("“{}”", self.other_label(name)?), after));
        };

        let with_value = field.choices().iter().find_map(|choice| {
            let after = after.strip_prefix(" to ")?.strip_prefix(&choice.json)?;
            let words = format!("“{}” to “{}”", field.label, choice.label);
            (!choice.json.is_empty()).then_some((words, after))
        });
        Some(with_value.unwrap_or_else(|| (format!("“{}”", field.label), after)))
    }

    /// For a name that is a table's, a group's or a choice's.
    fn other_label(&self, name: &str) -> Option<&'a str> {
        let table = self.tables.iter().find(|table| table.path == name);
        let other = OTHER_NAMES.iter().find(|(other, _)| *other == name);
        let json = format!("\"{name}\"");
        let mut choices = self.fields_near("").flat_map(Field::choices);

        table
            .map(|table| table.title)
            .or(other.map(|(_, label)| *label))
            .or_else(|| Some(choices.find(|choice| choice.json == json)?.label.as_str()))
    }

    /// Writes "/cargo/0" as "Cargo 1".
    fn with_row_names(&self, message: String) -> String {
        let row_name = |word: &str| {
            self.tables.iter().find_map(|table| {
                let index: usize = word.strip_prefix(&table.row_pointer(""))?.parse().ok()?;
                Some(format!("{} {}", table.noun, index + 1))
            })
        };

        let words = message.split(' ');
        let words = words.map(|word| row_name(word).unwrap_or_else(|| word.to_owned()));
        words.collect::<Vec<_>>().join(" ")
    }

    /// The input that holds whatever is at `path`. Of "width" and "door/width", that is the longer.
    fn field_at(&self, path: &str) -> Option<&'a Field> {
        let path = format!("{path}/");
        let holders = self.fields_near(&path);
        let holders = holders.filter(|field| path.contains(&format!("/{}/", field.path)));
        holders.min_by_key(|field| std::cmp::Reverse(field.path.len()))
    }

    fn field_named(&self, name: &str, path: &str) -> Option<&'a Field> {
        let has_name = |field: &&Field| field.path.rsplit('/').next() == Some(name);
        let at_fault = self.field_at(path).filter(has_name);
        at_fault.or_else(|| self.fields_near(path).find(has_name))
    }

    /// Every field, starting with those of the table that `path` leads into.
    fn fields_near(&self, path: &str) -> impl Iterator<Item = &'a Field> {
        let mut tables = self.tables.iter().copied();
        let own = tables.find(|table| path.starts_with(&table.row_pointer("")));
        let others = self.tables.iter().copied().flat_map(Table::fields);

        let own = own.into_iter().flat_map(Table::fields);
        own.chain(self.fields.iter().copied()).chain(others)
    }
}

/// The name in quotes that starts the text, if it is spelt as a field's could be, and what follows it.
fn quoted_name(text: &str) -> Option<(&str, &str)> {
    let (name, after) = text.strip_prefix('"')?.split_once('"')?;
    let is_of_name = |letter: char| letter.is_ascii_lowercase() || letter == '_';
    name.chars().all(is_of_name).then_some((name, after))
}

fn ends_in_named_thing(text: &str) -> bool {
    let last_word = text.split_whitespace().next_back().unwrap_or_default();
    NAMED_THINGS.contains(&last_word.to_lowercase().as_str())
}
