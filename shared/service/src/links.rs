//! Signed links, which need no key, and the handing over of a stored file.

use std::time::Duration;

use bytes::Bytes;
use hmac::{Hmac, Mac};
use kerfline_model::Pointer;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::Sha256;

use crate::accounts::{State, WorkspaceId};
use crate::clock::{HOUR, MINUTE};
use crate::files::FilePath;
use crate::storage::{Condition, Download, Key, Seconds};
use crate::store::{put, random_hex};
use crate::{Failure, Outcome, Service};

/// Every signed link is below this path.
pub const SIGNED_PATH: &str = "/v1/signed/";
/// The largest body that the service takes or sends itself.
pub const MOST_BODY_BYTES: usize = 4 * 1024 * 1024;
pub(crate) const SHARED_LINK_LIFE: Seconds = HOUR;
const DOWNLOAD_LINK_LIFE: Seconds = 5 * MINUTE;
/// 128 bits: safe from guessing, and short enough for a model to copy.
const SIGNATURE_BYTES: usize = 16;

/// What a link leads to, within a workspace.
#[derive(Clone, Debug)]
pub(crate) enum Object {
    Export { plan: String, format: String },
    File { serial: String, path: FilePath },
}

/// Whether a link is the one to pass round, the short-lived one that it redirects to, or takes a file in.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Share,
    Fetch,
    Upload { size: u64 },
}

/// A blob that is ready to be sent.
pub(crate) struct Ready {
    pub blob: String,
    pub size: u64,
    pub download: Download,
}

#[derive(Debug)]
pub enum Delivery {
    Content { content: Bytes, download: Download },
    Redirect(String),
}

impl Download {
    /// RFC 6266: a plain name for old clients, then the real one. Neither can break out of the header.
    pub(crate) fn attachment(file_name: &str, content_type: &str) -> Download {
        let plain = file_name.replace(|letter: char| !letter.is_ascii_alphanumeric() && !" .-".contains(letter), "_");
        let encoded = utf8_percent_encode(file_name, NON_ALPHANUMERIC);
        let disposition = format!("attachment; filename=\"{plain}\"; filename*=UTF-8''{encoded}");
        Download { content_type: content_type.to_owned(), disposition }
    }
}

fn path_of(step: Step, workspace: &WorkspaceId, object: &Object) -> String {
    let step = match step {
        Step::Share => "share".to_owned(),
        Step::Fetch => "fetch".to_owned(),
        Step::Upload { size } => format!("upload-{size}"),
    };
    match object {
        Object::Export { plan, format } => format!("{step}/{workspace}/plans/{plan}/{format}"),
        Object::File { serial, path } => format!("{step}/{workspace}/files/{serial}/{}", path.to_link_segment()),
    }
}

fn parse_path(path: &str) -> Option<(Step, WorkspaceId, Object)> {
    let segments: Vec<&str> = path.split('/').collect();
    let (step, workspace, object) = match segments.as_slice() {
        [step, workspace, "plans", plan, format] => {
            (step, workspace, Object::Export { plan: (*plan).to_owned(), format: (*format).to_owned() })
        }
        [step, workspace, "files", serial, path] => {
            (step, workspace, Object::File { serial: (*serial).to_owned(), path: FilePath::from_link_segment(path)? })
        }
        _ => return None,
    };
    let step = match *step {
        "share" => Step::Share,
        "fetch" => Step::Fetch,
        upload => Step::Upload { size: upload.strip_prefix("upload-")?.parse().ok()? },
    };
    Some((step, WorkspaceId::parse(workspace)?, object))
}

pub(crate) fn invalid_link() -> Failure {
    let message = "This link was altered or has expired. Ask for the plan or file again to get a new one.";
    Failure::refused(403, "invalid_link", Pointer::ROOT, message)
}

impl Service {
    pub(crate) async fn signed_url(
        &self,
        step: Step,
        workspace: &WorkspaceId,
        object: &Object,
        expires: Seconds,
    ) -> Outcome<String> {
        let signed = format!("{}?expires={expires}", path_of(step, workspace, object));
        let signature = hex::encode(&self.signature(&signed).await?.finalize().into_bytes()[..SIGNATURE_BYTES]);
        Ok(format!("{}{SIGNED_PATH}{signed}&signature={signature}", self.settings.public_url().unwrap_or_default()))
    }

    /// Follows a link, given all of it that comes after [`SIGNED_PATH`].
    pub async fn follow_link(&self, link: &str) -> Outcome<Delivery> {
        let (step, workspace, object) = self.open_link(link).await?;
        let ready = match &object {
            _ if matches!(step, Step::Upload { .. }) => return Err(invalid_link()),
            Object::Export { plan, format } => self.stored_export(&workspace, plan, format).await?,
            Object::File { serial, path } => self.linked_file(&workspace, path, serial).await?,
        };
        match step {
            Step::Share => self.redirect(&workspace, &object, &ready).await,
            _ => self.content(ready).await,
        }
    }

    pub(crate) async fn open_link(&self, link: &str) -> Outcome<(Step, WorkspaceId, Object)> {
        let (step, id, object) = self.verify(link).await?.and_then(parse_path).ok_or_else(invalid_link)?;
        let workspace = self.store.workspace(&id).await?.filter(|workspace| workspace.state != State::Deleted);
        workspace.ok_or_else(invalid_link)?.require_open()?;
        Ok((step, id, object))
    }

    /// Sends a small file itself, since some clients forward their key when redirected.
    pub(crate) async fn deliver(&self, workspace: &WorkspaceId, object: &Object, ready: Ready) -> Outcome<Delivery> {
        if ready.size > MOST_BODY_BYTES as u64 {
            return self.redirect(workspace, object, &ready).await;
        }
        self.content(ready).await
    }

    async fn redirect(&self, workspace: &WorkspaceId, object: &Object, ready: &Ready) -> Outcome<Delivery> {
        let life = Duration::from_secs(DOWNLOAD_LINK_LIFE.unsigned_abs());
        Ok(Delivery::Redirect(match self.blobs.download_link(&ready.blob, &ready.download, life).await? {
            Some(direct) => direct,
            None => self.signed_url(Step::Fetch, workspace, object, self.store.now() + DOWNLOAD_LINK_LIFE).await?,
        }))
    }

    async fn content(&self, ready: Ready) -> Outcome<Delivery> {
        let content = self.blobs.get(&ready.blob).await?.ok_or_else(|| {
            Failure::refused(409, "file_changed", Pointer::ROOT, "This file was just replaced or deleted. Try again.")
        })?;
        Ok(Delivery::Content { content, download: ready.download })
    }

    /// A blob that a record says is there.
    pub(crate) async fn blob(&self, name: &str) -> Outcome<Bytes> {
        self.blobs.get(name).await?.ok_or_else(|| Failure::internal(format_args!("blob {name} is missing")))
    }

    /// The link's path, if its signature is ours and it is still in date.
    async fn verify<'a>(&self, link: &'a str) -> Outcome<Option<&'a str>> {
        let Some((signed, rest)) = link.split_once("&signature=") else {
            return Ok(None);
        };
        // Chat and mail programs append parameters of their own.
        let signature = hex::decode(rest.split('&').next().unwrap_or_default()).unwrap_or_default();
        let mac = self.signature(signed).await?;
        let is_ours = signature.len() == SIGNATURE_BYTES && mac.verify_truncated_left(&signature).is_ok();
        let in_date = |expires: &str| expires.parse().is_ok_and(|expires: Seconds| self.store.now() < expires);
        Ok(signed.split_once("?expires=").filter(|(_, expires)| is_ours && in_date(expires)).map(|(path, _)| path))
    }

    async fn signature(&self, text: &str) -> Outcome<Hmac<Sha256>> {
        let secret = self.link_secret.get_or_try_init(|| self.shared_secret()).await?;
        Ok(Hmac::<Sha256>::new_from_slice(secret).map_err(Failure::internal)?.chain_update(text))
    }

    /// Made by whichever instance needs it first.
    async fn shared_secret(&self) -> Outcome<Vec<u8>> {
        let key = Key::new("service", "link_secret");
        loop {
            if let Some(found) = self.store.get::<String>(&key).await? {
                return Ok(found.value.into_bytes());
            }
            self.store.commit([put(key.clone(), &random_hex::<32>()?, None, Condition::Absent)?]).await?;
        }
    }
}
