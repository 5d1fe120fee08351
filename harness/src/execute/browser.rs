//! The wgpu executor on a browser's WebGPU, where errors and results come later and not from a wait.

use std::sync::{Arc, OnceLock};

use ::wgpu::{ErrorFilter, Instance, InstanceDescriptor, PowerPreference, RequestAdapterOptions};
use futures_channel::oneshot;
use serde::Deserialize;

use super::identity::slug;
use super::wgpu::Gpu;
use super::{Readback, fit, log};
use crate::case::Case;
use crate::prepare::Program;
use crate::results::{AdapterIdentity, Route};
use crate::stop::Stop;

/// What the page knows of its browser and adapter, none of which wgpu passes on.
#[derive(Deserialize)]
pub(crate) struct Platform {
    browser: String,
    version: String,
    system: String,
    vendor: String,
    architecture: String,
    description: String,
}

pub(crate) struct Device {
    gpu: Gpu,
    /// The browser's reason, once it has given one.
    loss: Arc<OnceLock<String>>,
}

impl Platform {
    /// The browser and the system choose the shader compiler and the API, so both are in the id.
    pub fn identity(&self) -> AdapterIdentity {
        let Self {
            browser,
            system,
            vendor,
            architecture,
            ..
        } = self;
        let family = format!("{vendor} {architecture}");
        let names = [self.description.trim(), family.trim()];
        let device = names.into_iter().find(|name| !name.is_empty());
        AdapterIdentity {
            id: slug(&format!("webgpu {browser} {system} {family}")),
            backend: "webgpu".into(),
            vendor: vendor.clone(),
            vendor_id: 0,
            device: device.unwrap_or("unnamed").into(),
            device_id: 0,
            driver: browser.clone(),
            driver_version: self.version.clone(),
        }
    }
}

impl Device {
    /// An adapter gives only one device, so each asks for its own.
    pub async fn open() -> Result<Self, Stop> {
        log::install();
        let instance = Instance::new(InstanceDescriptor::new_without_display_handle());
        let options = RequestAdapterOptions {
            power_preference: PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = (instance.request_adapter(&options).await)
            .map_err(|_| Stop::Crash("the browser gives no WebGPU adapter".into()))?;
        let loss = Arc::new(OnceLock::new());
        let told = Arc::clone(&loss);
        let gpu = Gpu::open(&adapter, move |reason| drop(told.set(reason))).await?;
        Ok(Self { gpu, loss })
    }

    pub fn is_lost(&self) -> bool {
        self.loss.get().is_some()
    }

    pub async fn execute(
        &self,
        case: &Case,
        mut programs: Vec<Option<Program>>,
    ) -> Result<Vec<Readback>, Stop> {
        let executor = self.gpu.on(Route::Naga);
        fit(case, &mut programs, &executor)?;
        let scopes = [
            ErrorFilter::Internal,
            ErrorFilter::OutOfMemory,
            ErrorFilter::Validation,
        ]
        .map(|filter| self.gpu.device.push_error_scope(filter));
        let submitted = executor.submit(case, programs);
        let errors: Vec<_> = scopes.into_iter().rev().map(|scope| scope.pop()).collect();
        // WebGPU settles this after the mappings that were asked for before it.
        let (finish, finished) = oneshot::channel();
        (self.gpu.queue).on_submitted_work_done(move || finish.send(()).unwrap_or_default());
        for error in errors {
            if let Some(error) = error.await {
                log::report(error.to_string());
            }
        }
        finished.await.unwrap_or_default();
        let logged = log::check();
        if let Some(reason) = self.loss.get() {
            return Err(Stop::Crash(format!("the device was lost: {reason}")));
        }
        let submitted = submitted?;
        logged.and_then(|()| submitted.read())
    }
}
