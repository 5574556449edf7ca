//! The arguments by which an operation takes a file: its path, or its content.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use kerfline_cad::InputFile;
use kerfline_model::{Errors, Pointer};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Call, Failure, Result};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    #[default]
    #[serde(alias = "utf-8", alias = "utf8")]
    Text,
    Base64,
}

impl Encoding {
    fn is_text(&self) -> bool {
        matches!(self, Encoding::Text)
    }

    /// The bytes that a `content` argument stands for. Base64 may be wrapped into lines.
    pub(super) fn decode(self, mut content: String) -> Result<Bytes> {
        if self.is_text() {
            return Ok(content.into());
        }

        content.retain(|letter| !letter.is_ascii_whitespace());
        BASE64_STANDARD
            .decode(content)
            .map(Bytes::from)
            .map_err(|cause| {
                Failure::refused(
                    422,
                    "invalid_base64",
                    Pointer::to("content"),
                    format!("This is not base64: {cause}"),
                )
            })
    }
}

/// A file that is in the workspace, or that comes with the call.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GivenFile {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file_path: Option<String>,
    /// With content, in place of file_path.
    #[schemars(length(max = 255))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filename: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
    #[serde(default, skip_serializing_if = "Encoding::is_text")]
    pub encoding: Encoding,
}

impl GivenFile {
    /// A file that comes with the call.
    pub fn holding(filename: &str, content: &[u8]) -> GivenFile {
        GivenFile {
            file_path: None,
            filename: Some(filename.to_owned()),
            content: Some(BASE64_STANDARD.encode(content)),
            encoding: Encoding::Base64,
        }
    }

    /// Where a problem with the file's content points.
    pub(super) fn pointer(&self) -> Pointer {
        Pointer::to(if self.content.is_some() {
            "content"
        } else {
            "file_path"
        })
    }

    pub(super) async fn read(self, call: &Call) -> Result<InputFile> {
        match (self.file_path, self.content) {
            (Some(path), None) => call.input(&call.find_file(&path).await?).await,
            (None, Some(content)) => {
                let path = self.filename.unwrap_or_else(|| "part".to_owned());
                Ok(InputFile {
                    path,
                    content: self.encoding.decode(content)?.into(),
                })
            }
            _ => {
                let message = "Give either \"file_path\", or \"filename\" and \"content\".";
                Err(Failure::refused(
                    422,
                    "missing_field",
                    Pointer::to("file_path"),
                    message,
                ))
            }
        }
    }

    /// Reads the file as a list, and charges for the time. Each problem that `parse` finds points at the file.
    pub(super) async fn parse_list<T: Send + 'static>(
        self,
        call: &Call,
        parse: impl FnOnce(InputFile) -> Result<T, Errors> + Send + 'static,
    ) -> Result<T> {
        call.require_search_time().await?;
        let at = self.pointer();
        let file = self.read(call).await?;

        let point_at_file = move |mut refusal: Errors| {
            for problem in &mut refusal.errors {
                problem.path = at.clone();
            }
            Failure::Refused(refusal)
        };
        call.metered(move |_| parse(file).map_err(point_at_file))
            .await
    }
}
