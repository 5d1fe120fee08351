//! Adding to an [`Interface`] what only hlslc's reflection knows.

use hlslc::reflection::{Lowering, Reflection, Resource, ResourceKind, StageVariable};

use super::{Descriptor, Interface, Semantic, Variable, Varying};
use crate::case::{Register, RegisterClass};

impl Interface {
    pub fn annotate(&mut self, reflection: &Reflection) {
        self.webgpu_features = reflection.webgpu_features.clone().unwrap_or_default();
        // Bindings are matched before any is changed to the one that the source asked for.
        let declared = self.variables.clone();
        for resource in &reflection.resources {
            let at = |binding: u32| {
                let is_there = move |v: &Variable| (v.set, v.binding) == (resource.set, binding);
                let all = declared.iter().enumerate();
                all.filter(move |(_, variable)| is_there(variable))
            };
            let mut own = at(resource.binding).filter(|(_, v)| is_same_kind(v, resource));
            let named = own.clone().find(|(_, v)| v.name == resource.name);
            let Some((index, _)) = named.or(own.next()) else {
                continue;
            };
            describe(&mut self.variables[index], resource);
            // A second view of the same buffer, such as `bytes.64` for 64-bit atomics.
            let prefix = format!("{}.", declared[index].name);
            let is_view = |v: &Variable| v.name.starts_with(&prefix) && is_same_kind(v, resource);
            for (view, _) in at(resource.binding).filter(|(_, variable)| is_view(variable)) {
                describe(&mut self.variables[view], resource);
            }
            let companion = |binding, is_wanted: fn(Descriptor) -> bool| {
                at(binding).find(|&(other, v)| other != index && is_wanted(v.descriptor))
            };
            let is_storage = |descriptor| matches!(descriptor, Descriptor::Storage { .. });
            if let Some((counter, _)) = resource
                .counter_binding
                .and_then(|b| companion(b, is_storage))
                && self.variables.iter().all(|v| v.counter_of != Some(index))
            {
                self.variables[counter].counter_of = Some(index);
            }
            for lowering in &resource.lowerings {
                if let Lowering::SplitSampler {
                    sampler_binding, ..
                } = *lowering
                    && let Some((sampler, _)) =
                        companion(sampler_binding, |d| d == Descriptor::Sampler)
                {
                    let texture = self.variables[index].clone();
                    let sampler = &mut self.variables[sampler];
                    (sampler.name, sampler.binding) = (texture.name, texture.binding);
                    let class = RegisterClass::S;
                    sampler.register = texture.register.map(|r| Register { class, ..r });
                }
            }
        }
        let mut variables = self.variables.iter_mut();
        if let Some(block) = &reflection.push_constants
            && let Some(variable) = variables.find(|v| v.descriptor == Descriptor::PushConstants)
        {
            variable.name.clone_from(&block.name);
            variable.shape = Some((&block.contents).into());
        }
        name_semantics(&mut self.inputs, &reflection.inputs);
        name_semantics(&mut self.outputs, &reflection.outputs);
    }
}

fn is_same_kind(variable: &Variable, resource: &Resource) -> bool {
    use ResourceKind as Kind;
    match variable.descriptor {
        Descriptor::Uniform => resource.kind == Kind::UniformBuffer,
        Descriptor::Storage { .. } => resource.kind == Kind::StorageBuffer,
        Descriptor::Texture(_) => resource.kind == Kind::Texture,
        Descriptor::StorageTexture(..) => resource.kind == Kind::StorageTexture,
        Descriptor::Sampler => matches!(resource.kind, Kind::Sampler | Kind::ComparisonSampler),
        Descriptor::TexelBuffer(_) => matches!(
            resource.kind,
            Kind::UniformTexelBuffer | Kind::StorageTexelBuffer
        ),
        Descriptor::Combined(_) => resource.kind == Kind::CombinedSampler,
        Descriptor::Subpass(..) => resource.kind == Kind::InputAttachment,
        Descriptor::Scene => resource.kind == Kind::AccelerationStructure,
        Descriptor::PushConstants | Descriptor::ShaderRecord | Descriptor::Unbindable(_) => false,
    }
}

fn describe(variable: &mut Variable, resource: &Resource) {
    variable.name.clone_from(&resource.name);
    variable.register = Some(Register {
        class: match resource.register.class {
            'b' => RegisterClass::B,
            't' => RegisterClass::T,
            'u' => RegisterClass::U,
            _ => RegisterClass::S,
        },
        index: resource.register.number,
        space: resource.register.space,
    });
    if let Some(contents) = &resource.contents {
        variable.shape = Some(contents.into());
        // A module does not show the padding at the end of a block, which wgpu may want bound.
        if variable.descriptor == Descriptor::Uniform {
            variable.least_size = variable.least_size.max(contents.size.into());
        }
    }
    if let (Descriptor::TexelBuffer(texels), Some(image)) =
        (&mut variable.descriptor, &resource.image)
        && image.format.is_none()
    {
        texels.format.channels = image.components as u8;
    }
    if let ResourceKind::StorageTexture | ResourceKind::StorageTexelBuffer = resource.kind {
        variable.format = Some(
            resource
                .image
                .as_ref()
                .and_then(|image| image.format)
                .unwrap_or_default(),
        );
    }
    for lowering in &resource.lowerings {
        match *lowering {
            Lowering::TypedBuffer { format, .. } => variable.format = Some(format),
            Lowering::Rebound { requested, .. } => variable.binding = requested,
            _ => {}
        }
    }
}

/// One of hlslc's stage variables may be several of the module's, at consecutive locations.
fn name_semantics(varyings: &mut [Varying], described: &[StageVariable]) {
    for varying in varyings {
        // A variable's vectors count those of every vertex, so the nearest one is the one meant.
        let steps = described.iter().filter_map(|variable| {
            let step = varying.location?.checked_sub(variable.location?)?;
            Some((step, variable.semantic.as_ref()?)).filter(|_| step < variable.vectors)
        });
        let semantic = steps.min_by_key(|(step, _)| *step).map(|(step, text)| {
            let mut semantic = Semantic::parse(text);
            semantic.index += step;
            semantic
        });
        varying.semantic = semantic.or(varying.semantic.take());
    }
}
