//! `upload_file` and `list_files`.

use kerfline_model::Pointer;
use kerfline_model::words::counted;
use kerfline_store::PageNumber;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::given_file::Encoding;
use super::row::{Plain, Reply};
use crate::files::{FileEntry, ListedFile, UploadLink};
use crate::{Call, Failure, Result};

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct NewFile {
    /// Where to keep it, such as drawings/site.dxf.
    pub file_path: String,
    /// The file itself, for a small one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
    /// How content is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<Encoding>,
    /// In place of content: the file's exact length in bytes, to get an upload link.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Uploaded {
    /// Give this to other tools.
    pub file_path: String,
    pub size: u64,
    #[serde(flatten)]
    pub link: Option<UploadLink>,
}

impl Reply for Uploaded {
    fn summary(&self) -> String {
        let path = &self.file_path;
        let size = counted(self.size, "byte");
        match &self.link {
            Some(link) => format!(
                "PUT the {size} of {path} to url with its headers, before {}.",
                link.expires_at
            ),
            None => format!("Stored {path}, {size}"),
        }
    }
}

pub(super) async fn upload_file(call: Call, Plain(file): Plain<NewFile>) -> Result<Uploaded> {
    let content = file
        .content
        .map(|content| file.encoding.unwrap_or_default().decode(content))
        .transpose()?;
    match (content, file.size) {
        (Some(content), Some(size)) if size != content.len() as u64 => {
            let message = format!(
                "content has {}, not {size}.",
                counted(content.len(), "byte")
            );
            Err(Failure::refused(
                422,
                "wrong_length",
                Pointer::to("size"),
                message,
            ))
        }
        (Some(content), _) => {
            let size = content.len() as u64;
            Ok(Uploaded {
                file_path: call
                    .service
                    .files
                    .add(&call.caller, &file.file_path, content)
                    .await?,
                size,
                link: None,
            })
        }
        (None, Some(size)) => {
            let (file_path, link) = call
                .service
                .files
                .reserve(&call.caller, &file.file_path, size, call.was_answered)
                .await?;
            Ok(Uploaded {
                file_path,
                size,
                link,
            })
        }
        (None, None) => {
            let message = "Give the file as content, or its size in bytes to get an upload link.";
            Err(Failure::refused(
                422,
                "missing_content",
                Pointer::to("content"),
                message,
            ))
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FileList {
    /// In order of path.
    pub files: Vec<FileEntry>,
    /// Reserved for an upload link that hasn't been used yet.
    pub pending_uploads: Vec<FileEntry>,
    #[schemars(extend("nullable" = true))]
    pub next_page: Option<u32>,
}

impl Reply for FileList {
    fn summary(&self) -> String {
        format!("{} on this page", counted(self.files.len(), "file"))
    }
}

pub(super) async fn list_files(call: Call, Plain(page): Plain<PageNumber>) -> Result<FileList> {
    let listed = call.service.files.page(call.workspace(), page).await?;

    let mut list = FileList {
        files: Vec::new(),
        pending_uploads: Vec::new(),
        next_page: listed.next_page,
    };
    for row in listed.rows {
        match row {
            ListedFile::Stored(file) => list.files.push(file),
            ListedFile::Awaited(file) => list.pending_uploads.push(file),
        }
    }
    Ok(list)
}
