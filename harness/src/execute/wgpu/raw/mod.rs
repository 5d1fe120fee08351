//! The few things that wgpu's safe interface does not offer.
//!
//! Only worker processes run it, so a module that breaks a driver costs one test.

#![allow(unsafe_code)]

#[cfg(not(vulkan))]
mod absent;
#[cfg(vulkan)]
mod vulkan;

#[cfg(not(vulkan))]
pub(in crate::execute) use self::absent::*;
#[cfg(vulkan)]
pub(in crate::execute) use self::vulkan::has_validation_layer;
#[cfg(vulkan)]
pub(super) use self::vulkan::{mipmapped_1d_texture, single_sample_alias};
#[cfg(vulkan)]
pub(super) use crate::execute::vulkan::Offer;
use crate::prepare::LinkedStage;

/// A device, and what it has beyond wgpu's features.
type Opened = (wgpu::Device, wgpu::Queue, Option<Offer>);

pub(super) async fn open(
    adapter: &wgpu::Adapter,
    descriptor: &wgpu::DeviceDescriptor<'_>,
) -> Result<Opened, String> {
    #[cfg(vulkan)]
    if let Some(opened) = vulkan::open(adapter, descriptor) {
        return opened.map_err(|error| error.to_string());
    }
    let request = adapter.request_device(descriptor).await;
    let (device, queue) = request.map_err(|error| error.to_string())?;
    Ok((device, queue, None))
}

pub(super) fn passthrough_module(device: &wgpu::Device, stage: &LinkedStage) -> wgpu::ShaderModule {
    let entry_points = [wgpu::PassthroughShaderEntryPoint {
        name: stage.interface.entry.as_str().into(),
        workgroup_size: stage.interface.workgroup_size.unwrap_or([1; 3]).into(),
    }];
    let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
        spirv: Some(stage.words.as_slice().into()),
        entry_points: entry_points.as_slice().into(),
        ..Default::default()
    };
    // SAFETY: the module is what is under test, so nothing vouches for it. Its layout is reflected
    // from it, and this process holds nothing that outlives a crash.
    unsafe { device.create_shader_module_passthrough(descriptor) }
}
