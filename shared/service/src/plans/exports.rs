//! A plan's downloads: their links, and rendering each on first use.

use std::collections::BTreeMap;

use kerfline_exchange::Format;
use kerfline_model::Pointer;
use kerfline_model::report::ExportLinks;
use kerfline_model::words::{either, quoted};

use super::{PlanRecord, folder};
use crate::accounts::WorkspaceId;
use crate::clock::timestamp;
use crate::links::{Delivery, Object, Ready, SHARED_LINK_LIFE, Step};
use crate::storage::Download;
use crate::work::Reins;
use crate::{Call, Failure, Outcome, Service, Site};

impl PlanRecord {
    fn format(&self, name: &str, at: &str) -> Outcome<Format> {
        let formats = Format::for_kind(self.kind);
        formats.iter().copied().find(|format| format.name() == name).ok_or_else(|| {
            let names = either(formats.iter().map(|format| format.name()));
            let message = format!("This plan has no {} export. Ask for {names}.", quoted(name));
            Failure::refused(404, "unknown_format", Pointer::to(at), message)
        })
    }
}

impl Call {
    /// Serves `GET /v1/plans/{id}/exports/{format}`.
    pub async fn export(&self, plan: String, format: String) -> Outcome<Delivery> {
        let ready = self.service.stored_export(self.workspace(), &plan, &format).await?;
        self.service.deliver(self.workspace(), &Object::Export { plan, format }, ready).await
    }

    /// Fresh links to every export. Inside a command there are none, and `wanted` is written to a file instead.
    pub(crate) async fn export_links(
        &self,
        plan: &PlanRecord,
        wanted: Option<&str>,
    ) -> Outcome<BTreeMap<&'static str, ExportLinks>> {
        let wanted = wanted.map(|name| plan.format(name, "export")).transpose()?;
        let mut links = BTreeMap::new();
        for &format in Format::for_kind(plan.kind) {
            let entry = match &self.service.settings.site {
                Site::Server { public_url } => self.links_to(plan, format, public_url).await?,
                Site::Command { .. } if wanted == Some(format) => {
                    let ready = self.service.stored_export(self.workspace(), &plan.id, format.name()).await?;
                    let content = self.service.blob(&ready.blob).await?;
                    let written = self.write_output(&format.file_name(&plan.id), content).await?;
                    ExportLinks { path: Some(written.output_file), ..ExportLinks::default() }
                }
                Site::Command { .. } => ExportLinks::default(),
            };
            links.insert(format.name(), entry);
        }
        Ok(links)
    }

    async fn links_to(&self, plan: &PlanRecord, format: Format, public_url: &str) -> Outcome<ExportLinks> {
        let expires = self.service.store.now() + SHARED_LINK_LIFE;
        let object = Object::Export { plan: plan.id.clone(), format: format.name().to_owned() };
        Ok(ExportLinks {
            url: Some(format!("{public_url}/v1/plans/{}/exports/{}", plan.id, format.name())),
            signed_url: Some(self.service.signed_url(Step::Share, self.workspace(), &object, expires).await?),
            expires_at: Some(timestamp(expires)),
            path: None,
        })
    }
}

impl Service {
    pub(crate) async fn stored_export(&self, workspace: &WorkspaceId, plan: &str, format: &str) -> Outcome<Ready> {
        let plan = self.plan(workspace, plan).await?;
        let format = plan.format(format, "format")?;
        let blob = format!("{}/export.{}", folder(workspace, &plan.id), format.name());
        let size = match self.blobs.size(&blob).await? {
            Some(size) => size,
            None => self.render(workspace, &plan, format, &blob).await?,
        };
        let file_name = format.file_name(plan.name.as_deref().unwrap_or(&plan.id));
        Ok(Ready { blob, size, download: Download::attachment(&file_name, format.content_type()) })
    }

    async fn render(&self, workspace: &WorkspaceId, plan: &PlanRecord, format: Format, blob: &str) -> Outcome<u64> {
        let document = self.plan_document(workspace, plan).await?;
        let rendering = move |_: &_| document.export(format).map_err(Failure::internal);
        let (content, time) = self.timed(Reins::until(None), rendering).await?;
        self.store.charge(workspace, &format!("{}.{}", plan.id, format.name()), time).await?;
        let content = content?;
        let size = content.len() as u64;
        self.blobs.put(blob, content.into()).await?;
        Ok(size)
    }
}
