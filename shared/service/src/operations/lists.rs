//! `read_cut_list`.

use kerfline_lists::{List, Options};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::given_file::GivenFile;
use super::row::{Plain, Reply};
use crate::{Call, Result};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ListToRead {
    #[serde(flatten)]
    pub file: GivenFile,
    #[serde(flatten)]
    pub options: Options,
}

impl Reply for List {
    fn summary(&self) -> String {
        List::summary(self)
    }
}

pub(super) async fn read_cut_list(
    call: Call,
    Plain(ListToRead { file, options }): Plain<ListToRead>,
) -> Result<List> {
    file.parse_list(&call, move |file| {
        kerfline_lists::read(&file.path, &file.content, &options)
    })
    .await
}
