//! A workspace's files. A record, named by the path, points at a blob that is never rewritten. The record and the
//! count of stored bytes change in one write, and any blob that a crash could strand has a pending cleanup.

use bytes::Bytes;
use kerfline_accounts::Caller;
use kerfline_accounts::quota::{LEAST_COUNTED_BYTES, free_bytes};
use kerfline_store::clock::{DAY, HOUR, MINUTE};
use kerfline_store::{
    Change, Collection, Condition, Found, PendingCleanup, Resource, Seconds, Versioned,
    WorkspaceId, digest,
};
use serde::{Deserialize, Serialize};

use super::paths::check_traversal;
use super::{FileEntry, FilePath, Files, not_found};
use crate::cleanup::FileOwner;
use crate::links::Target;
use crate::work::as_side_work;
use crate::{Failure, Result};

/// S3 checks a link as the upload starts, so one may land this long after the link expired.
const UPLOAD_GRACE: Seconds = 15 * MINUTE;
/// When to look one last time for bytes that came by the link of a file that has gone.
const LAST_LOOK: Seconds = 7 * DAY;
/// A write that takes longer is abandoned, and the sweep takes its blob after twice this.
const LONGEST_WRITE: Seconds = HOUR / 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct FileRecord {
    pub workspace: WorkspaceId,
    pub path: FilePath,
    pub serial: String,
    pub size: u64,
    pub modified: Seconds,
    /// Unknown for bytes that went straight to the store.
    pub digest: Option<String>,
    /// When the last upload link to this blob expires.
    pub link_expires: Option<Seconds>,
    /// The path and the room are reserved, and the bytes haven't been seen yet.
    pub is_awaited: bool,
}

impl Versioned for FileRecord {}

impl Resource for FileRecord {
    const COLLECTION: &str = "files";
    const HAS_BLOBS: bool = true;

    /// A file's id is its [`FilePath`], which was checked as it was parsed.
    fn is_id(_: &str) -> bool {
        true
    }
}

/// What is at a path.
pub(super) type Occupant = Option<Found<FileRecord>>;

pub(super) struct Content {
    pub bytes: Bytes,
    pub digest: String,
}

impl Content {
    pub async fn new(bytes: Bytes) -> Result<Content> {
        as_side_work(move || {
            Ok(Content {
                digest: digest(&bytes),
                bytes,
            })
        })
        .await
    }
}

impl FileRecord {
    fn folder(&self) -> String {
        format!("{}/{}/{}", Self::COLLECTION, self.workspace, self.serial)
    }

    pub fn blob(&self) -> String {
        format!("{}/content", self.folder())
    }

    pub fn target(&self) -> Target {
        Target::File {
            serial: self.serial.clone(),
            path: self.path.to_string(),
        }
    }

    pub fn entry(&self) -> FileEntry {
        FileEntry::new(&self.path, self.size, self.modified)
    }

    fn counted_bytes(&self) -> i64 {
        self.size.max(LEAST_COUNTED_BYTES) as i64
    }

    /// When an upload that hasn't come is given up.
    pub fn lapses(&self) -> Seconds {
        self.link_expires.unwrap_or_default() + UPLOAD_GRACE
    }

    pub fn cleanup_at(&self, due: Seconds) -> PendingCleanup {
        PendingCleanup {
            file: Some((self.workspace.clone(), self.path.to_string())),
            ..PendingCleanup::new(due, self.folder())
        }
    }
}

impl Files {
    /// What is at the path now, once an upload that has landed or lapsed is accounted for.
    pub(super) async fn file_at(
        &self,
        workspace: &WorkspaceId,
        path: &FilePath,
    ) -> Result<Occupant> {
        loop {
            let found = self.records(workspace).get(&path.to_string()).await?;
            let Some(awaited) = found.as_ref().filter(|found| found.value.is_awaited) else {
                return Ok(found);
            };
            if self.blobs.size(&awaited.value.blob()).await? == Some(awaited.value.size) {
                let landed = FileRecord {
                    is_awaited: false,
                    ..awaited.value.clone()
                };
                let change = self.write_over(&landed, &found).await?;
                self.store.commit([change]).await?;
            } else if self.store.now() >= awaited.value.lapses() {
                self.remove_file(awaited).await?;
            } else {
                return Ok(found);
            }
        }
    }

    /// What is at a path as a caller wrote it. Nothing is, where no file could be stored.
    pub(super) async fn file_named(
        &self,
        workspace: &WorkspaceId,
        given: &str,
    ) -> Result<Found<FileRecord>> {
        check_traversal(given)?;
        let path = FilePath::parse(given).map_err(|_| not_found(given))?;
        self.file_at(workspace, &path)
            .await?
            .ok_or_else(|| not_found(given))
    }

    pub(super) async fn landed_file(
        &self,
        workspace: &WorkspaceId,
        given: &str,
    ) -> Result<FileRecord> {
        let file = self.file_named(workspace, given).await?.value;
        if file.is_awaited {
            Err(not_found(given))
        } else {
            Ok(file)
        }
    }

    /// False if the record had changed.
    pub(super) async fn remove_file(&self, file: &Found<FileRecord>) -> Result<bool> {
        let changes = vec![
            file.deletion(),
            free_bytes(&file.value.workspace, file.value.counted_bytes()),
        ];
        self.cleanup
            .commit_and_delete(changes, vec![self.cleanup_after(&file.value)])
            .await
    }

    /// The cleanup of a file that has gone. It looks again later if an upload link could still bring bytes.
    fn cleanup_after(&self, file: &FileRecord) -> PendingCleanup {
        let last_look = file.link_expires.map_or(0, |expires| expires + LAST_LOOK);
        file.cleanup_at(last_look.max(self.store.now()))
    }

    /// The change that stores the record, unless its path has changed since `old` was read.
    pub(super) async fn write_over(&self, file: &FileRecord, old: &Occupant) -> Result<Change> {
        let records = self.records(&file.workspace);
        let path = file.path.to_string();
        let condition = Condition::as_read(old.as_ref());
        Ok(records.put_change(&path, file, None, condition).await?)
    }

    pub(super) fn records<'a>(&'a self, workspace: &'a WorkspaceId) -> Collection<'a, FileRecord> {
        self.store.collection(workspace)
    }

    /// Stores the content in place of `old`. `None` if the path has changed since `old` was read, or `room` is gone.
    pub(super) async fn store_file(
        &self,
        file: FileRecord,
        content: &Content,
        old: &Occupant,
        room: Option<Change>,
    ) -> Result<Option<FileRecord>> {
        let started = self.store.now();
        let draft = file.cleanup_at(started + 2 * LONGEST_WRITE);
        self.store.commit([draft.schedule()?]).await?;
        self.blobs.put(&file.blob(), content.bytes.clone()).await?;
        if self.store.now() > started + LONGEST_WRITE {
            return Err(Failure::internal("a file took too long to write"));
        }

        let mut changes = vec![self.write_over(&file, old).await?, draft.cancel()];
        changes.extend(room);
        let replaced = old
            .iter()
            .map(|old| self.cleanup_after(&old.value))
            .collect();
        if self.cleanup.commit_and_delete(changes, replaced).await? {
            return Ok(Some(file));
        }

        self.blobs.delete_folder(&file.folder()).await?;
        self.store.commit([draft.cancel()]).await?;
        Ok(None)
    }

    /// A record with a blob of its own, yet to be stored.
    pub(super) fn new_file(
        &self,
        workspace: &WorkspaceId,
        path: &FilePath,
        size: u64,
    ) -> Result<FileRecord> {
        Ok(FileRecord {
            workspace: workspace.clone(),
            path: path.clone(),
            serial: self.store.new_serial()?,
            size,
            modified: self.store.now(),
            digest: None,
            link_expires: None,
            is_awaited: false,
        })
    }

    async fn holds(&self, file: &FileRecord, content: &Content) -> Result<bool> {
        if file.is_awaited || file.size != content.bytes.len() as u64 {
            return Ok(false);
        }
        Ok(match &file.digest {
            Some(digest) => *digest == content.digest,
            None => self
                .blobs
                .get(&file.blob())
                .await?
                .is_some_and(|there| there == content.bytes),
        })
    }

    /// The change that counts the bytes of `new` in place of those of `old`.
    pub(super) async fn room_for(
        &self,
        caller: &Caller,
        new: &FileRecord,
        old: &Occupant,
    ) -> Result<Change> {
        let old_bytes = old.as_ref().map_or(0, |old| old.value.counted_bytes());
        let more_bytes = new.counted_bytes() - old_bytes;
        Ok(self.accounts.reserve_bytes(caller, more_bytes).await?)
    }

    /// `None` if another call got in between: look at the path again.
    pub(super) async fn replace(
        &self,
        caller: &Caller,
        path: &FilePath,
        content: &Content,
        old: &Occupant,
    ) -> Result<Option<FileRecord>> {
        let mut file = self.new_file(&caller.workspace.id, path, content.bytes.len() as u64)?;
        file.digest = Some(content.digest.clone());
        let room = self.room_for(caller, &file, old).await?;
        self.store_file(file, content, old, Some(room)).await
    }

    /// The file at the path, which holds this content. `None` if the path is taken by anything else.
    pub(super) async fn keep_unless_taken(
        &self,
        caller: &Caller,
        path: &FilePath,
        content: &Content,
    ) -> Result<Option<FileRecord>> {
        loop {
            if let Some(there) = self.file_at(&caller.workspace.id, path).await? {
                let is_same = self.holds(&there.value, content).await?;
                return Ok(is_same.then_some(there.value));
            }
            if let Some(file) = self.replace(caller, path, content, &None).await? {
                return Ok(Some(file));
            }
        }
    }
}

impl FileOwner for Files {
    async fn owns(&self, workspace: &WorkspaceId, path: &str, folder: &str) -> Result<bool> {
        let file = self.file_at(workspace, &FilePath::trusted(path)).await?;
        Ok(file.is_some_and(|file| file.value.folder() == folder))
    }
}
