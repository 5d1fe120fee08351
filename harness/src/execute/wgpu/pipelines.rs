//! A draw or dispatch and its program in, the submitted work out.
//!
//! Building a pipeline is most of a test's time, so steps that need the same one share it.

use super::bindings::LayoutEntries;
use super::samples::{color_attachment, depth_attachment, depth_state};
use super::textures::GpuTexture;
use super::{Execution, convert, raw};
use crate::case::{Blend, Comparison, Dispatch, Draw, Polygons, Rate, ResourceKind};
use crate::execute::{log, require};
use crate::prepare::{LinkedStage, Program};
use crate::results::{Route, hash};
use crate::stop::Stop;
use crate::translate;

/// A pipeline and the layouts of its groups.
pub(super) type Built<Pipeline> = (Pipeline, Vec<wgpu::BindGroupLayout>);

/// All of a render pipeline but its shaders and layout.
#[derive(Debug)]
struct RenderState {
    attributes: Vec<Vec<wgpu::VertexAttribute>>,
    buffers: Vec<(u64, wgpu::VertexStepMode)>,
    targets: Vec<Option<wgpu::ColorTargetState>>,
    primitive: wgpu::PrimitiveState,
    depth: Option<wgpu::DepthStencilState>,
    multisample: wgpu::MultisampleState,
}

fn pipeline_key(program: &Program, state: impl std::fmt::Debug) -> String {
    let entries: Vec<_> = program
        .stages
        .iter()
        .map(|stage| &stage.interface.entry)
        .collect();
    let state = format!("{entries:?} {state:?}");
    let modules = program
        .stages
        .iter()
        .map(|stage| bytemuck::cast_slice(&stage.words));
    hash(modules.chain([state.as_bytes()]))
}

impl Execution<'_> {
    pub(super) fn dispatch(&mut self, dispatch: &Dispatch, program: &Program) -> Result<(), Stop> {
        let [x, y, z] = dispatch.groups;
        let most = self
            .gpu
            .device
            .limits()
            .max_compute_workgroups_per_dimension;
        require(
            x.max(y).max(z) <= most,
            format!("dispatches of {:?}", dispatch.groups),
        )?;
        let (entries, constants) = (self.layout_entries(program)?, self.push_constants(program)?);
        let key = pipeline_key(program, (&entries, constants.len()));
        if !self.compute_pipelines.contains_key(&key) {
            let (layout, groups) = self.layout(&entries, &constants);
            let stage = &program.stages[0];
            let descriptor = wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&layout),
                module: &self.module(stage)?,
                entry_point: Some(&stage.interface.entry),
                compilation_options: Default::default(),
                cache: None,
            };
            let pipeline = self.gpu.device.create_compute_pipeline(&descriptor);
            self.compute_pipelines
                .insert(key.clone(), (pipeline, groups));
        }
        let (pipeline, layouts) = &self.compute_pipelines[&key];
        let groups = self.bind_groups(program, layouts)?;
        self.gpu.submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(pipeline);
            for (index, group) in (0..).zip(&groups) {
                pass.set_bind_group(index, group, &[]);
            }
            if !constants.is_empty() {
                pass.set_immediates(0, &constants);
            }
            match dispatch.indirect {
                Some(counts) => pass
                    .dispatch_workgroups_indirect(self.buffer(counts.buffer), counts.offset.into()),
                None => pass.dispatch_workgroups(x, y, z),
            }
        });
        Ok(())
    }

    pub(super) fn draw(&mut self, draw: &Draw, program: &Program) -> Result<(), Stop> {
        let (entries, constants) = (self.layout_entries(program)?, self.push_constants(program)?);
        let state = self.render_state(draw, program)?;
        let key = pipeline_key(program, (&entries, constants.len(), &state));
        if !self.render_pipelines.contains_key(&key) {
            let (layout, groups) = self.layout(&entries, &constants);
            let pipeline = self.render_pipeline(program, &layout, &state)?;
            self.render_pipelines
                .insert(key.clone(), (pipeline, groups));
        }
        let (pipeline, layouts) = &self.render_pipelines[&key];
        let groups = self.bind_groups(program, layouts)?;
        let plane = |id| self.texture(id).plane(0, 0);
        let views: Vec<_> = (draw.targets.iter())
            .map(|target| {
                target
                    .as_ref()
                    .map(|target| (plane(target.texture), target.resolve.map(plane)))
            })
            .collect();
        let colors: Vec<_> = (views.iter())
            .map(|views| {
                let (view, resolved) = views.as_ref()?;
                Some(wgpu::RenderPassColorAttachment {
                    resolve_target: resolved.as_ref(),
                    ..color_attachment(view, wgpu::LoadOp::Load)
                })
            })
            .collect();
        let depth = self
            .depth_texture(draw)
            .map(|texture| (texture, texture.plane(0, 0)));
        self.gpu.submit(|encoder| {
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &colors,
                depth_stencil_attachment: (depth.as_ref())
                    .map(|(texture, view)| depth_attachment(texture, view, None)),
                ..Default::default()
            });
            pass.set_pipeline(pipeline);
            for (index, group) in (0..).zip(&groups) {
                pass.set_bind_group(index, group, &[]);
            }
            if !constants.is_empty() {
                pass.set_immediates(0, &constants);
            }
            self.record_state(draw, &mut pass);
            self.record_geometry(draw, &mut pass);
        });
        Ok(())
    }

    fn record_state(&self, draw: &Draw, pass: &mut wgpu::RenderPass<'_>) {
        if let Some(viewport) = draw.viewports.first() {
            let ([left, top, width, height], [near, far]) = (viewport.rectangle, viewport.depths);
            pass.set_viewport(left, top, width, height, near, far);
        }
        if let (Some(&[left, top, width, height]), Some(first)) =
            (draw.scissors.first(), draw.attachments().next())
        {
            let size = self.texture(first).mip_size(0);
            let (left, top) = (left.min(size.width), top.min(size.height));
            pass.set_scissor_rect(
                left,
                top,
                width.min(size.width - left),
                height.min(size.height - top),
            );
        }
        let [r, g, b, a] = draw.blend_constant.map(f64::from);
        pass.set_blend_constant(wgpu::Color { r, g, b, a });
        if let Some([front, _]) = draw.stencil {
            pass.set_stencil_reference(front.reference.into());
        }
    }

    fn record_geometry(&self, draw: &Draw, pass: &mut wgpu::RenderPass<'_>) {
        for (slot, vertices) in (0..).zip(&draw.vertex_buffers) {
            pass.set_vertex_buffer(slot, self.buffer(vertices.buffer).slice(..));
        }
        if let Some(indices) = draw.indices {
            pass.set_index_buffer(self.buffer(indices).slice(..), convert::index_format(draw));
        }
        let (vertices, instances) = (draw.vertices.clone(), draw.instances.clone());
        let counts = (draw.indirect).map(|counts| {
            (
                self.buffer(counts.buffer),
                counts.offset.into(),
                counts.count,
            )
        });
        match (counts, draw.indices) {
            (Some((buffer, offset, count)), Some(_)) => {
                pass.multi_draw_indexed_indirect(buffer, offset, count)
            }
            (Some((buffer, offset, count)), None) => {
                pass.multi_draw_indirect(buffer, offset, count)
            }
            (None, Some(_)) => pass.draw_indexed(vertices, draw.base_vertex, instances),
            (None, None) => pass.draw(vertices, instances),
        }
    }

    fn require_state(&self, draw: &Draw) -> Result<(), Stop> {
        use wgpu::{DownlevelFlags, Features};
        let mut blends = draw
            .targets
            .iter()
            .flatten()
            .filter_map(|target| target.blend);
        let needs = [
            (
                blends.any(Blend::uses_second_source),
                Features::DUAL_SOURCE_BLENDING,
            ),
            (draw.depth_clamp, Features::DEPTH_CLIP_CONTROL),
            (draw.polygons == Polygons::Line, Features::POLYGON_MODE_LINE),
            (
                draw.polygons == Polygons::Point,
                Features::POLYGON_MODE_POINT,
            ),
        ];
        for (_, features) in needs.into_iter().filter(|(is_used, _)| *is_used) {
            self.gpu.require_features(features)?;
        }
        if draw.depth_bias.is_some_and(|bias| bias.clamp != 0.0) {
            (self.gpu).require_flag(DownlevelFlags::DEPTH_BIAS_CLAMP, "a clamp of depth bias")?;
        }
        Ok(())
    }

    fn targets<'s>(&'s self, draw: &'s Draw) -> impl Iterator<Item = Option<&'s GpuTexture>> {
        (draw.targets.iter()).map(|target| Some(self.texture(target.as_ref()?.texture)))
    }

    fn depth_texture(&self, draw: &Draw) -> Option<&GpuTexture> {
        match &draw.depth {
            Some(depth) => Some(self.texture(depth.texture)),
            None => self
                .spare_depth
                .as_ref()
                .filter(|_| draw.has_no_attachment()),
        }
    }

    fn render_state(&self, draw: &Draw, program: &Program) -> Result<RenderState, Stop> {
        self.require_state(draw)?;
        let attribute = |(location, attribute): &(u32, crate::case::Attribute)| {
            Ok(wgpu::VertexAttribute {
                format: convert::vertex_format(attribute.format)?,
                offset: attribute.offset.into(),
                shader_location: *location,
            })
        };
        let mut targets = Vec::new();
        for (index, target) in (0..).zip(&draw.targets) {
            targets.push(target.as_ref().map(|target| wgpu::ColorTargetState {
                format: self.texture(target.texture).texture.format(),
                blend: target.blend.map(convert::blend),
                write_mask: match program.written_targets.contains(&index) {
                    true => wgpu::ColorWrites::from_bits_truncate(target.write_mask.into()),
                    false => wgpu::ColorWrites::empty(),
                },
            }));
        }
        let depth = self.depth_texture(draw);
        let (compare, write) =
            (draw.depth.as_ref()).map_or((Comparison::Always, false), |d| (d.compare, d.write));
        let bias = draw.depth_bias.unwrap_or_default();
        let first = self.targets(draw).flatten().chain(depth).next();
        Ok(RenderState {
            attributes: (program.attributes.iter())
                .map(|attributes| attributes.iter().map(attribute).collect())
                .collect::<Result<_, Stop>>()?,
            buffers: (draw.vertex_buffers.iter())
                .map(|buffer| match buffer.rate {
                    Rate::Vertex => (buffer.stride.into(), wgpu::VertexStepMode::Vertex),
                    Rate::Instance => (buffer.stride.into(), wgpu::VertexStepMode::Instance),
                })
                .collect(),
            targets,
            primitive: convert::primitive(draw),
            depth: depth.map(|depth| wgpu::DepthStencilState {
                stencil: draw.stencil.map(convert::stencil).unwrap_or_default(),
                bias: wgpu::DepthBiasState {
                    constant: bias.constant as i32,
                    slope_scale: bias.slope,
                    clamp: bias.clamp,
                },
                ..depth_state(depth.texture.format(), convert::comparison(compare), write)
            }),
            multisample: wgpu::MultisampleState {
                count: first.map_or(1, |first| first.texture.sample_count()),
                mask: draw.sample_mask.into(),
                alpha_to_coverage_enabled: draw.alpha_to_coverage,
            },
        })
    }

    fn render_pipeline(
        &self,
        program: &Program,
        layout: &wgpu::PipelineLayout,
        state: &RenderState,
    ) -> Result<wgpu::RenderPipeline, Stop> {
        let modules = program.stages.iter().map(|stage| self.module(stage));
        let modules = modules.collect::<Result<Vec<_>, _>>()?;
        let buffers: Vec<_> = (state.buffers.iter().zip(&state.attributes))
            .map(|(&(array_stride, step_mode), attributes)| {
                Some(wgpu::VertexBufferLayout {
                    array_stride,
                    step_mode,
                    attributes,
                })
            })
            .collect();
        Ok(self
            .gpu
            .device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: Some(layout),
                vertex: wgpu::VertexState {
                    module: &modules[0],
                    entry_point: Some(&program.stages[0].interface.entry),
                    compilation_options: Default::default(),
                    buffers: &buffers,
                },
                fragment: modules.get(1).map(|module| wgpu::FragmentState {
                    module,
                    entry_point: Some(&program.stages[1].interface.entry),
                    compilation_options: Default::default(),
                    targets: &state.targets,
                }),
                primitive: state.primitive,
                depth_stencil: state.depth.clone(),
                multisample: state.multisample,
                multiview_mask: None,
                cache: None,
            }))
    }

    fn module(&self, stage: &LinkedStage) -> Result<wgpu::ShaderModule, Stop> {
        if self.route == Route::Spirv {
            return Ok(raw::passthrough_module(&self.gpu.device, stage));
        }
        if self.gpu.is(wgpu::Backend::BrowserWebGpu) {
            return Ok(self.gpu.wgsl_module(&stage.wgsl()?));
        }
        let module = self
            .gpu
            .device
            .create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::SpirV(stage.words.as_slice().into()),
            });
        log::check().map_err(|stop| {
            // wgpu's own error leaves out the cause.
            let cause = translate::read(&stage.words).err();
            let cause = cause.as_deref().unwrap_or(stop.message());
            Stop::Fail(format!(
                "naga refused the {} shader: {cause}",
                stage.stage.name()
            ))
        })?;
        Ok(module)
    }

    fn push_constants(&self, program: &Program) -> Result<Vec<u8>, Stop> {
        let kind = program
            .push_constants
            .map(|id| &self.case.resource(id).kind);
        let Some(ResourceKind::Buffer(buffer)) = kind else {
            return Ok(Vec::new());
        };
        let mut bytes = buffer.bytes.clone();
        // naga rounds a block up to its alignment.
        bytes.resize(bytes.len().next_multiple_of(16), 0);
        let most = self.gpu.device.limits().max_immediate_size as usize;
        require(
            bytes.len() <= most,
            format!("{} bytes of push constants", bytes.len()),
        )?;
        Ok(bytes)
    }

    fn layout(&self, entries: &LayoutEntries, constants: &[u8]) -> Built<wgpu::PipelineLayout> {
        let (device, label) = (&self.gpu.device, None);
        let groups: Vec<_> = (entries.iter())
            .map(|entries| {
                device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries })
            })
            .collect();
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &groups.iter().map(Some).collect::<Vec<_>>(),
            immediate_size: constants.len() as u32,
        });
        (layout, groups)
    }

    fn bind_groups(
        &self,
        program: &Program,
        layouts: &[wgpu::BindGroupLayout],
    ) -> Result<Vec<wgpu::BindGroup>, Stop> {
        log::check()?;
        (0..)
            .zip(layouts)
            .map(|(group, layout)| self.bind_group(program, group, layout))
            .collect()
    }
}
