//! Gets a task to the solid kernel: in a child process here, or in a function of its own when hosted.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use kerfline_cad::worker::{Outcome, Report};
use kerfline_cad::{Action, CadError, InputFile, Inputs, Task};

use super::child;
use crate::files::{FoundFile, Place};
use crate::settings::CadWorker;
use crate::solid_kernel::{InputBlob, SolidFunction, SolidKernel, SolidRequest};
use crate::{Call, Failure, Result, RunMode, Service, plans};

/// A server's caller waits this long for the kernel's one-off compile, and is then told to come back.
const LONGEST_WAIT_FOR_KERNEL: Duration = Duration::from_secs(20);
const LONGEST_COMPILE_SECONDS: u64 = 3600;
const COMPILE_MEMORY_MB: u64 = 32 << 10;
/// What the function may take beyond its task's time, to start and to store its report.
const FUNCTION_OVERHEAD: Duration = Duration::from_secs(3);
const NO_KERNEL: &str = "This build has no solid kernel, so it can't work on STEP or STL. For one with the \"solids\" \
    feature, run `cargo install --locked --path functions/cli` in a clone of Kerfline.";

impl InputBlob {
    /// A file that came in the call itself is not stored, and is put at `spare_blob`.
    async fn of(
        file: InputFile,
        stored: &[FoundFile],
        spare_blob: String,
        service: &Service,
    ) -> Result<InputBlob> {
        let found = stored.iter().find(|found| found.path == file.path);
        let blob = if let Some(Place::Blob(blob)) = found.map(|found| &found.place) {
            blob.clone()
        } else {
            service.blobs.put(&spare_blob, file.content.into()).await?;
            spare_blob
        };

        Ok(InputBlob {
            path: file.path,
            blob,
        })
    }

    async fn fetch(self, service: &Service) -> Result<InputFile> {
        let content = service.blob(&self.blob).await?.into();
        Ok(InputFile {
            path: self.path,
            content,
        })
    }
}

fn refused(message: &str) -> Report {
    Report {
        outcome: Outcome::Refused(CadError::new(message)),
        cpu_time: Duration::ZERO,
    }
}

fn announce_compile(folder: &Path) {
    eprintln!(
        "Compiling the solid kernel into {}. This happens once, and takes a minute or two.",
        folder.display()
    );
}

impl CadWorker {
    /// Runs a task on the solid kernel for a command that has no service, and waits for the compile if there is one.
    pub(super) async fn run_solid_alone(&self, task: Task) -> Result<Report> {
        let SolidKernel::Cached(folder) = &self.solids else {
            return Ok(refused(NO_KERNEL));
        };

        let task = task.with_kernel(folder);
        let report = child::run(self, None, task.clone()).await?;
        if !matches!(report.outcome, Outcome::KernelNotReady) {
            return Ok(report);
        }

        announce_compile(folder);
        self.compile_kernel(folder).await?;
        child::run(self, None, task).await
    }

    /// Does nothing if the folder has the kernel already.
    pub async fn compile_kernel(&self, folder: &Path) -> Result<()> {
        let task = Task::new(Action::PrepareKernel, Inputs::default()).with_kernel(folder);
        let uncapped = CadWorker {
            seconds: LONGEST_COMPILE_SECONDS,
            memory_mb: COMPILE_MEMORY_MB,
            ..self.clone()
        };

        let report = child::run(&uncapped, None, task).await?;
        report.outcome.into_result()?;
        Ok(())
    }
}

impl Call {
    /// Runs a task on the solid kernel. `stored` says where the task's files are kept.
    pub(super) async fn run_solid(&self, task: Task, stored: &[FoundFile]) -> Result<Report> {
        let worker = &self.service.settings.cad;
        let (folder, may_compile) = match &worker.solids {
            SolidKernel::Absent => return Ok(refused(NO_KERNEL)),
            SolidKernel::Function(function) => return self.invoke(&**function, task, stored).await,
            SolidKernel::Cached(folder) => (folder, true),
            SolidKernel::Packaged(folder) => (folder, false),
        };

        let task = task.with_kernel(folder);
        let report = child::run(worker, self.deadline, task.clone()).await?;
        let needs_kernel = may_compile && matches!(report.outcome, Outcome::KernelNotReady);
        if needs_kernel && self.service.kernel_compiled(folder).await? {
            return child::run(worker, self.deadline, task).await;
        }
        Ok(report)
    }

    async fn invoke(
        &self,
        function: &dyn SolidFunction,
        task: Task,
        stored: &[FoundFile],
    ) -> Result<Report> {
        // The report goes where plans are, so that the bucket expires a report which a crash leaves.
        let folder = plans::folder(
            self.workspace(),
            &format!("solid_{}", self.service.store.new_serial()?),
        );

        let blob_of = |file, name: String| {
            InputBlob::of(file, stored, format!("{folder}/{name}"), &self.service)
        };
        let file = match task.inputs.file {
            Some(file) => Some(blob_of(file, "file".to_owned()).await?),
            None => None,
        };
        let mut others = Vec::new();
        for (index, other) in task.inputs.others.into_iter().enumerate() {
            others.push(blob_of(other, format!("other_{index}")).await?);
        }

        let usual = Duration::from_secs(self.service.settings.cad.seconds);
        let request = SolidRequest {
            action: task.action,
            file,
            others,
            time_left: self
                .deadline
                .map_or(usual, |deadline| deadline - Instant::now()),
            report_blob: format!("{folder}/report"),
        };

        let patience = request.time_left + FUNCTION_OVERHEAD;
        let Ok(invoked) = tokio::time::timeout(patience, function.invoke(&request)).await else {
            return Ok(Report {
                cpu_time: request.time_left,
                ..refused(&child::timed_out(request.time_left))
            });
        };

        if let Err(failure) = invoked {
            self.service.blobs.delete_folder(&folder).await?;
            return Err(failure);
        }
        let report = self.service.blob(&request.report_blob).await?;
        self.service.blobs.delete_folder(&folder).await?;
        child::read_report(report).await
    }
}

impl Service {
    /// Compiles the kernel. Gives false if a server's caller has waited long enough. The compile goes on without them.
    async fn kernel_compiled(self: &Arc<Self>, folder: &Path) -> Result<bool> {
        let service = self.clone();
        let folder = folder.to_owned();
        let compiling = tokio::spawn(async move {
            let _turn = match service.kernel_compile.try_lock() {
                Ok(first) => {
                    announce_compile(&folder);
                    first
                }
                Err(_) => service.kernel_compile.lock().await,
            };
            service.settings.cad.compile_kernel(&folder).await
        });

        let patience = if matches!(self.settings.run_mode, RunMode::Server { .. }) {
            LONGEST_WAIT_FOR_KERNEL
        } else {
            Duration::MAX
        };
        match tokio::time::timeout(patience, compiling).await {
            Ok(compiled) => compiled?.map(|()| true),
            Err(_) => Ok(false),
        }
    }

    /// Serves a request inside the hosted function. It never compiles, since a cold start must be quick.
    pub async fn serve_solid(&self, request: SolidRequest) -> Result<()> {
        let SolidKernel::Packaged(folder) = &self.settings.cad.solids else {
            return Err(Failure::internal("this function has no packaged kernel"));
        };

        let deadline = Instant::now() + request.time_left;
        let mut inputs = Inputs::default();
        if let Some(file) = request.file {
            inputs.file = Some(file.fetch(self).await?);
        }
        for file in request.others {
            inputs.others.push(file.fetch(self).await?);
        }

        let task = Task::new(request.action, inputs).with_kernel(folder);
        let report = child::run(&self.settings.cad, Some(deadline), task).await?;
        if matches!(report.outcome, Outcome::KernelNotReady) {
            return Err(Failure::internal(
                "the package lacks a kernel compiled by this build",
            ));
        }

        let bytes = rmp_serde::to_vec_named(&report).map_err(Failure::internal)?;
        Ok(self.blobs.put(&request.report_blob, bytes.into()).await?)
    }
}
