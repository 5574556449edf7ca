//! Holds the forms to the schemas of their requests: every field has an input, and every input a field.

use std::collections::BTreeSet;

use kerfline_model::input::schema_of;
use kerfline_model::load::{LaterStep, SavedSpace};
use kerfline_model::machine::MachineFields;
use kerfline_model::plan::PlanKind;
use kerfline_quote::TermsFields;
use serde_json::Value;

use super::{FORMS, Form, machine, quote, space};
use crate::forms::field::Field;
use crate::forms::input::Control;
use crate::forms::notation::Notation;
use crate::operations::operation_named;

/// How the paths of the fields that have no input end, and why. A value for one is shown under "Other rules".
const WITHOUT_INPUT: [(&str, &str); 6] = [
    ("/v", "the version of the API"),
    ("/detail", "it shapes the answer, not the plan"),
    ("/idempotency_key", "every form is sent only once"),
    ("/qty", "another name for the quantity"),
    ("/typed/kind", "the cells that are filled in imply it"),
    ("/pinned", "pins are shown as a summary"),
];

/// Adds the path of each field that holds a value. Rows have no step of their own: `/parts/banding/left`.
fn add_schema_paths(schema: &Value, path: &str, form: Option<&Form>, paths: &mut BTreeSet<String>) {
    let mut add = |schema: &Value, path: &str| add_schema_paths(schema, path, form, paths);

    if path.ends_with("/then") && schema["properties"].is_null() {
        let mut steps = form.into_iter().flat_map(|form| &form.steps);
        if steps.any(|step| step.pointer == path) {
            add(schema_of::<LaterStep>(), path);
        }
    } else if let Some(fields) = schema["properties"].as_object() {
        for (name, field) in fields {
            add(field, &format!("{path}/{name}"));
        }
    } else if path == "/library" {
        // The other ways to write an entry are a count, and a list of this one.
        add(&schema["additionalProperties"]["anyOf"][0], path);
    } else if schema["items"]["properties"].is_object() {
        add(&schema["items"], path);
    } else if let Some(branches) = schema["anyOf"].as_array() {
        for branch in branches {
            add(branch, path);
        }
    } else {
        paths.insert(path.to_owned());
    }
}

fn input_paths(object: &str, field: &Field) -> Vec<String> {
    // A request's supports stand directly under its axles.
    let path = field.pointer(object).replace("/supports", "");
    if let Control::Typed(Notation::List(entry)) = &field.control
        && let Notation::Record(fields) = &**entry
    {
        return fields
            .iter()
            .map(|(name, _)| format!("{path}/{name}"))
            .collect();
    }
    vec![path]
}

fn schema_paths(form: &Form) -> BTreeSet<String> {
    let operation = operation_named(form.tool).expect("a form names an operation");
    let mut paths = BTreeSet::new();
    add_schema_paths(&operation.input_schema, "", Some(form), &mut paths);
    paths
}

#[track_caller]
fn assert_match(title: &str, mut fields: BTreeSet<String>, inputs: &BTreeSet<String>) {
    fields.retain(|path| !WITHOUT_INPUT.iter().any(|(end, _)| path.ends_with(end)));

    let lacking: Vec<_> = fields.difference(inputs).collect();
    assert!(lacking.is_empty(), "{title} has no input for {lacking:?}");
    let stray: Vec<_> = inputs.difference(&fields).collect();
    assert!(
        stray.is_empty(),
        "{title} has inputs for {stray:?}, which are not in its schema or are said to have none"
    );
}

#[test]
fn each_form_has_an_input_for_every_field_of_its_request() {
    for form in FORMS.iter() {
        let mut inputs = BTreeSet::new();
        inputs.extend(form.fields().flat_map(|field| input_paths("", field)));
        for table in form.tables() {
            let paths = |field| input_paths(&table.pointer(), field);
            inputs.extend(table.fields().flat_map(paths));
        }

        assert_match(form.title, schema_paths(form), &inputs);
    }
}

#[test]
fn a_saved_space_has_an_input_for_every_field_but_its_id() {
    let mut paths = BTreeSet::new();
    add_schema_paths(SavedSpace::schema(), "", None, &mut paths);
    assert!(paths.remove("/id"));

    let grouped = space::groups().into_iter().flat_map(|group| group.fields);
    let fields = space::saved_fields().into_iter().chain(grouped);
    let inputs = fields.flat_map(|field| input_paths("", &field)).collect();
    assert_match("A space", paths, &inputs);
}

#[test]
fn every_field_of_a_machine_has_an_input_for_some_type() {
    let mut paths = BTreeSet::new();
    add_schema_paths(schema_of::<MachineFields>(), "", None, &mut paths);
    assert!(paths.remove("/type"));

    let editors = machine::TYPES.map(machine::editor);
    let fields = editors.iter().flat_map(|editor| editor.fields());
    let inputs = fields.flat_map(|field| input_paths("", field)).collect();
    assert_match("A machine", paths, &inputs);
}

#[test]
fn every_term_of_a_quote_has_an_input_for_some_kind() {
    let mut paths = BTreeSet::from(["/machine".to_owned()]);
    add_schema_paths(schema_of::<TermsFields>(), "", None, &mut paths);

    let mut inputs = BTreeSet::new();
    for kind in [PlanKind::Linear, PlanKind::Sheet, PlanKind::Nest] {
        let editor = quote::editor(kind, kerfline_model::Unit::Mm, &[]);
        inputs.extend(editor.fields().flat_map(|field| input_paths("", field)));
        for table in editor.tables() {
            let paths = |field| input_paths(&table.pointer(), field);
            inputs.extend(table.fields().flat_map(paths));
        }
    }
    assert_match("A quote", paths, &inputs);
}

#[test]
fn every_exception_is_of_a_field_that_exists() {
    let paths: Vec<String> = FORMS.iter().flat_map(schema_paths).collect();
    for (end, reason) in WITHOUT_INPUT {
        let exists = paths.iter().any(|path| path.ends_with(end));
        assert!(exists, "{end}: {reason}");
    }
}
