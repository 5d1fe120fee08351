//! Steps through wgpu-hal. Each gives `None` on another backend.

use std::error::Error;
use std::ffi::CStr;

use ash::{ext, vk};
use rspirv::spirv::Capability;
use wgpu::TextureUses;
use wgpu::hal::{self, Device as _, api::Vulkan};

use super::Opened;

/// Extensions that have no feature to switch on, and what they allow.
const EXTENSIONS: [(&CStr, Capability); 2] = [
    (
        ext::shader_stencil_export::NAME,
        Capability::StencilExportEXT,
    ),
    (
        ext::shader_viewport_index_layer::NAME,
        Capability::ShaderViewportIndexLayerEXT,
    ),
];

/// Opens a device with the features that HLSL needs and WGSL does not, which wgpu leaves off.
pub(super) fn open(
    adapter: &wgpu::Adapter,
    descriptor: &wgpu::DeviceDescriptor<'_>,
) -> Option<Result<Opened, Box<dyn Error>>> {
    // SAFETY: the adapter is only read.
    let native = unsafe { adapter.as_hal::<Vulkan>() }?;
    let version = native
        .physical_device_capabilities()
        .properties()
        .api_version;
    if version.min(native.shared_instance().instance_api_version()) < vk::API_VERSION_1_2 {
        return None;
    }
    Some(
        open_native(&native, version, descriptor).and_then(|(open, capabilities)| {
            // SAFETY: the device was made from this adapter with this descriptor's features.
            let (device, queue) = unsafe { adapter.create_device_from_hal(open, descriptor) }?;
            Ok((device, queue, capabilities))
        }),
    )
}

fn open_native(
    adapter: &hal::vulkan::Adapter,
    version: u32,
    descriptor: &wgpu::DeviceDescriptor<'_>,
) -> Result<(hal::OpenDevice<Vulkan>, Vec<Capability>), Box<dyn Error>> {
    let (instance, physical) = (
        adapter.shared_instance().raw_instance(),
        adapter.raw_physical_device(),
    );
    let mut scalar_layout = vk::PhysicalDeviceScalarBlockLayoutFeatures::default();
    let mut uniform_layout = vk::PhysicalDeviceUniformBufferStandardLayoutFeatures::default();
    let mut wave_types = vk::PhysicalDeviceShaderSubgroupExtendedTypesFeatures::default();
    let mut demote = vk::PhysicalDeviceShaderDemoteToHelperInvocationFeatures::default();
    let mut offered = vk::PhysicalDeviceFeatures2::default()
        .push_next(&mut scalar_layout)
        .push_next(&mut uniform_layout)
        .push_next(&mut wave_types);
    if version >= vk::API_VERSION_1_3 {
        offered = offered.push_next(&mut demote);
    }
    // SAFETY: the physical device is this instance's, and its version has every struct in the chain.
    unsafe { instance.get_physical_device_features2(physical, &mut offered) };

    let mut extensions = adapter.required_device_extensions(descriptor.required_features);
    let mut own_features =
        adapter.physical_device_features(&extensions, descriptor.required_features);
    let (core, chain) = (offered.features, offered.p_next);
    let mut capabilities = core_capabilities(&core);
    for (name, capability) in EXTENSIONS {
        if adapter
            .physical_device_capabilities()
            .supports_extension(name)
        {
            extensions.push(name);
            capabilities.push(capability);
        }
    }
    let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let mut information = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&names);
    information.p_next = chain;
    let information = own_features
        .add_to_device_create(information)
        .enabled_features(&core);
    // SAFETY: every feature and extension is one that the adapter offers, they include all that
    // wgpu asks for, and the chain's structs are alive until the end of this function.
    let open = unsafe {
        let device = instance.create_device(physical, &information, None)?;
        let (features, limits) = (descriptor.required_features, &descriptor.required_limits);
        let hints = &descriptor.memory_hints;
        adapter.device_from_raw(device, None, &extensions, features, limits, hints, 0, 0)?
    };
    if demote.shader_demote_to_helper_invocation == vk::TRUE {
        capabilities.push(Capability::DemoteToHelperInvocation);
    }
    Ok((open, capabilities))
}

fn core_capabilities(core: &vk::PhysicalDeviceFeatures) -> Vec<Capability> {
    use Capability as C;
    [
        (core.shader_image_gather_extended, C::ImageGatherExtended),
        (core.shader_cull_distance, C::CullDistance),
        (core.shader_resource_min_lod, C::MinLod),
        (core.shader_resource_residency, C::SparseResidency),
        (
            core.shader_storage_image_multisample,
            C::StorageImageMultisample,
        ),
        (core.shader_storage_image_multisample, C::ImageMSArray),
        (
            core.shader_storage_image_read_without_format,
            C::StorageImageReadWithoutFormat,
        ),
        (
            core.shader_storage_image_write_without_format,
            C::StorageImageWriteWithoutFormat,
        ),
        (core.multi_viewport, C::MultiViewport),
        (core.tessellation_shader, C::Tessellation),
    ]
    .into_iter()
    .filter_map(|(offered, capability)| (offered == vk::TRUE).then_some(capability))
    .collect()
}

fn native_descriptor(
    descriptor: &wgpu::TextureDescriptor<'_>,
    usage: TextureUses,
) -> hal::TextureDescriptor<'static> {
    hal::TextureDescriptor {
        label: None,
        size: descriptor.size,
        mip_level_count: descriptor.mip_level_count,
        sample_count: descriptor.sample_count,
        dimension: descriptor.dimension,
        format: descriptor.format,
        usage,
        memory_flags: hal::MemoryFlags::empty(),
        texture_binding_view_dimension: None,
        view_formats: Vec::new(),
    }
}

/// wgpu allows a 1D texture one mip, because Metal does. The caller writes every mip.
pub(in crate::execute) fn mipmapped_1d_texture(
    device: &wgpu::Device,
    descriptor: &wgpu::TextureDescriptor<'_>,
) -> Option<wgpu::Texture> {
    let mut usage = TextureUses::COPY_SRC | TextureUses::COPY_DST | TextureUses::RESOURCE;
    if descriptor
        .usage
        .contains(wgpu::TextureUsages::STORAGE_BINDING)
    {
        usage |= TextureUses::STORAGE_READ_WRITE;
    }
    // SAFETY: Vulkan allows these mips, the caller has checked the size and format, and the texture
    // is made on this device from the descriptor that wgpu is given.
    unsafe {
        let native = device.as_hal::<Vulkan>()?;
        let texture = native
            .create_texture(&native_descriptor(descriptor, usage))
            .ok()?;
        let state = TextureUses::UNINITIALIZED;
        Some(device.create_texture_from_hal::<Vulkan>(texture, descriptor, state, true))
    }
}

/// The same image, described to wgpu as having one sample, since wgpu will not bind a multisampled
/// array. `texture` must outlive the alias, and be in the `RESOURCE` state whenever that is used.
pub(in crate::execute) fn single_sample_alias(
    device: &wgpu::Device,
    texture: &wgpu::Texture,
) -> Option<wgpu::Texture> {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: texture.size(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: texture.dimension(),
        format: texture.format(),
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    };
    let state = TextureUses::RESOURCE;
    // SAFETY: the alias does not own the image, and is only ever viewed, which takes the sample
    // count from the image itself.
    unsafe {
        let image = texture.as_hal::<Vulkan>()?.raw_handle();
        let alias = device.as_hal::<Vulkan>()?.texture_from_raw(
            image,
            &native_descriptor(&descriptor, state),
            Some(Box::new(|| {})),
            hal::vulkan::TextureMemory::External,
        );
        Some(device.create_texture_from_hal::<Vulkan>(alias, &descriptor, state, true))
    }
}
