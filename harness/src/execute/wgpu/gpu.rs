//! Opening a device on an adapter with everything that it offers.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use wgpu::{Backend, Features};

use super::raw::{self, Offer};
use crate::execute::log;
use crate::stop::Stop;

pub(in crate::execute) struct Gpu {
    pub(super) adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub(super) info: wgpu::AdapterInfo,
    /// What a Vulkan device was opened with, which is more than wgpu's own features.
    pub(super) offer: Option<Offer>,
    /// The harness's own pipelines, by their source and targets.
    pub(super) fill_pipelines: RefCell<HashMap<String, wgpu::RenderPipeline>>,
    pub(super) sample_readers: RefCell<HashMap<String, wgpu::ComputePipeline>>,
}

impl Gpu {
    pub async fn open(
        adapter: &wgpu::Adapter,
        on_loss: impl Fn(String) + Send + 'static,
    ) -> Result<Self, Stop> {
        let failure = |why: String| Stop::Crash(format!("cannot open the device: {why}"));
        let unwanted = match adapter.get_info().backend {
            Backend::BrowserWebGpu => !Features::ALLOWED_ON_WEB_BACKEND,
            _ => {
                Features::all_experimental_mask()
                    | Features::MAPPABLE_PRIMARY_BUFFERS
                    | Features::DEBUG_PRINTF
            }
        };
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() - unwanted,
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue, offer) = raw::open(adapter, &descriptor).await.map_err(failure)?;
        device.on_uncaptured_error(Arc::new(|error| log::report(error.to_string())));
        device.set_device_lost_callback(move |_, message| on_loss(message));
        Ok(Self {
            info: adapter.get_info(),
            adapter: adapter.clone(),
            device,
            queue,
            offer,
            fill_pipelines: RefCell::default(),
            sample_readers: RefCell::default(),
        })
    }

    pub(super) fn is(&self, backend: Backend) -> bool {
        self.info.backend == backend
    }

    pub(super) fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    /// A buffer that holds `bytes`, padded with zeros to whole words.
    pub(super) fn buffer(&self, bytes: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        use wgpu::util::{BufferInitDescriptor, DeviceExt};
        self.device.create_buffer_init(&BufferInitDescriptor {
            label: None,
            contents: if bytes.is_empty() { &[0; 4] } else { bytes },
            usage,
        })
    }

    pub(super) fn empty_buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }
}
