//! What is wrong with a request, where, and how to mend it.

use std::fmt::Display;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::words::{one_line, shortened};

/// The status of a request that is well formed but can't be met.
const UNPROCESSABLE: u16 = 422;
/// A refusal repeats a caller's own name for something several times, and must stay small enough to send.
const MOST_NAME_CHARACTERS: usize = 200;

/// A JSON pointer (RFC 6901) into the request.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[schemars(description = "")]
pub struct Pointer(pub String);

impl Pointer {
    pub const ROOT: Pointer = Pointer(String::new());

    pub fn to(field: impl Display) -> Pointer {
        Pointer::ROOT.join(field)
    }

    pub fn join(&self, step: impl Display) -> Pointer {
        let mut step = step.to_string();
        if step.contains(['~', '/']) {
            step = step.replace('~', "~0").replace('/', "~1");
        }
        Pointer([&self.0, "/", &step].concat())
    }

    /// The entry of the list at `list` that this points at or into: 3, for `/parts/3/width` in `/parts`.
    pub fn index_in(&self, list: &Pointer) -> Option<usize> {
        let within = self.0.strip_prefix(&list.0)?.strip_prefix('/')?;
        within.split('/').next()?.parse().ok()
    }

    /// For a name that the caller made up, which may be of any length.
    pub(crate) fn join_given(&self, name: &str) -> Pointer {
        self.join(shortened(name, MOST_NAME_CHARACTERS))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Problem {
    pub status: u16,
    pub code: String,
    /// A JSON pointer into the request.
    pub path: Pointer,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

impl Problem {
    pub fn new(status: u16, code: &str, path: Pointer, message: impl Into<String>) -> Problem {
        Problem {
            status,
            code: code.to_owned(),
            path,
            message: message.into(),
            fix: None,
        }
    }

    pub fn invalid(code: &str, path: Pointer, message: impl Into<String>) -> Problem {
        Problem::new(UNPROCESSABLE, code, path, message)
    }

    pub fn with_fix(self, fix: Fix) -> Problem {
        Problem {
            fix: Some(fix),
            ..self
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fix {
    pub message: String,
    /// An RFC 6902 patch on the request.
    pub patch: Vec<PatchStep>,
}

impl Fix {
    pub fn new(message: impl Into<String>, patch: Vec<PatchStep>) -> Fix {
        Fix {
            message: message.into(),
            patch,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PatchAction {
    Add,
    Remove,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PatchStep {
    pub op: PatchAction,
    pub path: Pointer,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
}

impl PatchStep {
    /// Sets a field whether or not it is there, or appends to a list when the path ends in `-`.
    pub fn set(path: Pointer, value: impl Into<Value>) -> PatchStep {
        PatchStep {
            op: PatchAction::Add,
            path,
            value: Some(value.into()),
        }
    }

    pub fn remove(path: Pointer) -> PatchStep {
        PatchStep {
            op: PatchAction::Remove,
            path,
            value: None,
        }
    }
}

/// A refusal, with every problem found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Errors {
    pub errors: Vec<Problem>,
}

impl Errors {
    /// Refuses with the first `most` of these problems, unless there are none.
    pub fn unless_empty(mut problems: Vec<Problem>, most: usize) -> Result<(), Errors> {
        if problems.is_empty() {
            return Ok(());
        }
        problems.truncate(most);
        Err(Errors { errors: problems })
    }

    pub fn status(&self) -> u16 {
        self.errors
            .first()
            .map_or(UNPROCESSABLE, |problem| problem.status)
    }

    /// Points the problems and their fixes into the value at `outer`.
    pub fn within(mut self, outer: &Pointer) -> Errors {
        let nest = |path: &mut Pointer| path.0.insert_str(0, &outer.0);
        for problem in &mut self.errors {
            nest(&mut problem.path);
            for step in problem.fix.iter_mut().flat_map(|fix| &mut fix.patch) {
                nest(&mut step.path);
            }
        }
        self
    }
}

impl From<Problem> for Errors {
    fn from(problem: Problem) -> Errors {
        Errors {
            errors: vec![problem],
        }
    }
}

/// The first problem, and how many more there are, on one line.
impl Display for Errors {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Some((first, rest)) = self.errors.split_first() else {
            return Ok(());
        };
        if !first.path.0.is_empty() {
            write!(formatter, "{}: ", one_line(&first.path.0))?;
        }

        formatter.write_str(&one_line(&first.message))?;
        if !rest.is_empty() {
            write!(formatter, " ({} more)", rest.len())?;
        }
        Ok(())
    }
}

impl std::error::Error for Errors {}
