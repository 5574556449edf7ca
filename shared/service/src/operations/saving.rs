//! Saving a resource of which a workspace may keep only so many, such as a space or a machine.

use kerfline_model::{Pointer, Problem};
use kerfline_store::{CollectionFull, Resource};

use crate::{Call, Result};

/// Saves the value under the caller's id, or else under one made from the call's serial. Gives the id.
/// `noun` starts an id that is made here, and names the resource in a refusal.
pub(super) async fn save<T: Resource>(
    call: &Call,
    noun: &str,
    id: Option<String>,
    value: T,
) -> Result<String> {
    let is_named_by_call = id.is_none();
    let id = id.unwrap_or_else(|| format!("{noun}_{}", call.serial));

    // A try that died may have saved it, and it may have been edited since.
    let collection = call.collection::<T>();
    if call.is_retry && is_named_by_call && collection.get(&id).await?.is_some() {
        return Ok(id);
    }

    let saved = collection.put(&id, &value).await?;
    if let Err(CollectionFull { cap }) = saved {
        let message = format!("A workspace keeps at most {cap} {noun}s. Delete one first.");
        return Err(Problem::invalid("over_limit", Pointer::ROOT, message).into());
    }
    Ok(id)
}
