//! A program's bound variables in, bind groups and their layouts out.

use std::num::NonZeroU32;

use wgpu::{BindingResource, BindingType, TextureSampleType, TextureViewDimension};

use super::support::require;
use super::textures::GpuTexture;
use super::{Execution, Object, convert, raw};
use crate::case::{Class, Filter, ResourceKind, Sampler};
use crate::prepare::{Bound, Program};
use crate::reflect::{Access, Count, Descriptor, Image};
use crate::results::Route;
use crate::stop::Stop;

pub(super) type LayoutEntries = Vec<Vec<wgpu::BindGroupLayoutEntry>>;

/// What the elements of one variable are bound as. Only one of the lists has anything.
#[derive(Default)]
struct Elements<'a> {
    buffers: Vec<wgpu::BufferBinding<'a>>,
    samplers: Vec<&'a wgpu::Sampler>,
    views: Vec<wgpu::TextureView>,
}

fn in_group(program: &Program, group: u32) -> impl Iterator<Item = &Bound> {
    program
        .bound
        .iter()
        .filter(move |bound| bound.group == group)
}

fn is_filtering(sampler: &Sampler) -> bool {
    [sampler.min_filter, sampler.mag_filter, sampler.mip_filter].contains(&Filter::Linear)
}

impl Execution<'_> {
    pub(super) fn layout_entries(&self, program: &Program) -> Result<LayoutEntries, Stop> {
        let entry = |bound: &Bound| {
            let count = NonZeroU32::new(bound.resources.len() as u32);
            Ok(wgpu::BindGroupLayoutEntry {
                binding: bound.binding,
                visibility: convert::stage(bound.stage),
                ty: self.binding_type(program, bound)?,
                count: count.filter(|_| bound.variable.count != Count::One),
            })
        };
        let groups = program.bound.iter().map(|bound| bound.group + 1).max();
        (0..groups.unwrap_or(0))
            .map(|group| in_group(program, group).map(entry).collect())
            .collect()
    }

    pub(super) fn bind_group(
        &self,
        program: &Program,
        group: u32,
        layout: &wgpu::BindGroupLayout,
    ) -> Result<wgpu::BindGroup, Stop> {
        let all = in_group(program, group).map(|bound| self.elements(bound));
        let all = all.collect::<Result<Vec<_>, _>>()?;
        let views: Vec<Vec<_>> = all.iter().map(|each| each.views.iter().collect()).collect();
        let resources = in_group(program, group).zip(all.iter().zip(&views));
        let resources = resources.map(|(bound, (each, views))| {
            let is_array = bound.variable.count != Count::One;
            match (&each.buffers[..], &each.samplers[..], &views[..]) {
                ([buffer], ..) if !is_array => BindingResource::Buffer(buffer.clone()),
                (_, [sampler], _) if !is_array => BindingResource::Sampler(sampler),
                (.., [view]) if !is_array => BindingResource::TextureView(view),
                ([], [], views) => BindingResource::TextureViewArray(views),
                ([], samplers, _) => BindingResource::SamplerArray(samplers),
                (buffers, ..) => BindingResource::BufferArray(buffers),
            }
        });
        Ok(self.gpu.bind_group(layout, resources.collect()))
    }

    fn samplers<'s>(&'s self, bound: &'s Bound) -> impl Iterator<Item = &'s Sampler> {
        (bound.resources.iter()).filter_map(|&id| match &self.case.resource(id).kind {
            ResourceKind::Sampler(sampler) => Some(sampler),
            _ => None,
        })
    }

    fn binding_type(&self, program: &Program, bound: &Bound) -> Result<BindingType, Stop> {
        let buffer = |ty| BindingType::Buffer {
            ty,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        Ok(match bound.variable.descriptor {
            Descriptor::Storage { read_only } => {
                buffer(wgpu::BufferBindingType::Storage { read_only })
            }
            Descriptor::Sampler if self.samplers(bound).any(|s| s.compare.is_some()) => {
                BindingType::Sampler(wgpu::SamplerBindingType::Comparison)
            }
            Descriptor::Sampler if self.samplers(bound).any(is_filtering) => {
                BindingType::Sampler(wgpu::SamplerBindingType::Filtering)
            }
            Descriptor::Sampler => BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering),
            Descriptor::Texture(image) => self.texture_type(program, bound, image)?,
            Descriptor::StorageTexture(image, access) => BindingType::StorageTexture {
                access: match access {
                    Access::Read => wgpu::StorageTextureAccess::ReadOnly,
                    Access::Write => wgpu::StorageTextureAccess::WriteOnly,
                    Access::ReadWrite => wgpu::StorageTextureAccess::ReadWrite,
                    Access::Atomic => wgpu::StorageTextureAccess::Atomic,
                },
                format: self.texture(bound.resources[0]).texture.format(),
                view_dimension: convert::view_dimension(image)?,
            },
            _ => buffer(wgpu::BufferBindingType::Uniform),
        })
    }

    fn texture_type(
        &self,
        program: &Program,
        bound: &Bound,
        image: Image,
    ) -> Result<BindingType, Stop> {
        let texture = self.texture(bound.resources[0]);
        let (format, is_multisampled) =
            (texture.texture.format(), texture.texture.sample_count() > 1);
        if self.route == Route::Naga && image.multisampled && (image.arrayed || !is_multisampled) {
            let what = if image.arrayed {
                "arrays"
            } else {
                "textures of one sample"
            };
            return Err(Stop::Skip(format!(
                "wgpu cannot bind multisampled {what} through naga"
            )));
        }
        let flags = self.gpu.format_features(format).flags;
        let filterable = flags.contains(wgpu::TextureFormatFeatureFlags::FILTERABLE);
        let sample_type = match texture.scalar.class() {
            Class::Unsigned => TextureSampleType::Uint,
            Class::Signed => TextureSampleType::Sint,
            _ if texture.is_depth() && (image.depth || bound.variable.compared) => {
                TextureSampleType::Depth
            }
            _ if texture.is_depth() || is_multisampled => {
                TextureSampleType::Float { filterable: false }
            }
            _ => {
                let mut samplers = program.bound.iter().flat_map(|bound| self.samplers(bound));
                require(
                    filterable || !samplers.any(is_filtering),
                    format!("filtering of {format:?}"),
                )?;
                TextureSampleType::Float { filterable }
            }
        };
        Ok(BindingType::Texture {
            sample_type,
            view_dimension: convert::view_dimension(image)?,
            multisampled: is_multisampled && !image.arrayed,
        })
    }

    fn elements(&self, bound: &Bound) -> Result<Elements<'_>, Stop> {
        let mut elements = Elements::default();
        for resource in &bound.resources {
            match &self.objects[resource.0] {
                Object::Buffer(buffer) => elements.buffers.push(buffer.as_entire_buffer_binding()),
                Object::Sampler(sampler) => elements.samplers.push(sampler),
                Object::Texture(texture) => elements.views.push(self.view(texture, bound)?),
            }
        }
        Ok(elements)
    }

    fn view(&self, texture: &GpuTexture, bound: &Bound) -> Result<wgpu::TextureView, Stop> {
        let image = bound
            .variable
            .image()
            .expect("only an image is bound to a texture");
        let dimension = convert::view_dimension(image)?;
        let is_storage = matches!(bound.variable.descriptor, Descriptor::StorageTexture(..));
        let descriptor = wgpu::TextureViewDescriptor {
            dimension: Some(dimension),
            mip_level_count: is_storage.then_some(1),
            ..Default::default()
        };
        let texture = &texture.texture;
        if texture.sample_count() == 1 || dimension != TextureViewDimension::D2Array {
            return Ok(texture.create_view(&descriptor));
        }
        let transition = wgpu::TextureTransition {
            texture,
            selector: None,
            state: wgpu::TextureUses::RESOURCE,
        };
        (self.gpu).submit(|encoder| {
            encoder.transition_resources([].into_iter(), [transition].into_iter())
        });
        let alias = raw::single_sample_alias(&self.gpu.device, texture).ok_or(Stop::Skip(
            "only Vulkan can bind multisampled arrays".into(),
        ))?;
        Ok(alias.create_view(&descriptor))
    }
}
