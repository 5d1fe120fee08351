//! Writing and reading the textures that copies cannot: multisampled ones and depth.

use super::Gpu;
use super::textures::GpuTexture;
use crate::execute::samples::{FILL, READ, TEXEL_BYTES, fill_words, one_value, wgsl};
use crate::stop::Stop;

impl Gpu {
    /// Writes one mip from tightly packed texels.
    pub(super) fn draw_texels(
        &self,
        texture: &GpuTexture,
        mip: u32,
        bytes: &[u8],
    ) -> Result<(), Stop> {
        let (format, size) = (texture.format, texture.mip_size(mip));
        let layer_bytes = bytes.len() / size.depth_or_array_layers as usize;
        for (layer, bytes) in (0..).zip(bytes.chunks(layer_bytes)) {
            if let Some(value) = one_value(format, bytes) {
                self.render_into(texture, (mip, layer), value, |_| {});
                continue;
            }
            if format.has_stencil() {
                return Err(Stop::Skip(
                    "through wgpu, stencil starts as one value".into(),
                ));
            }
            let words = fill_words(format, size.width, texture.texture.sample_count(), bytes);
            let buffer = self.buffer(bytemuck::cast_slice(&words), wgpu::BufferUsages::STORAGE);
            let pipeline = self.fill_pipeline(texture);
            let layout = pipeline.get_bind_group_layout(0);
            let group = self.bind_group(&layout, vec![buffer.as_entire_binding()]);
            self.render_into(texture, (mip, layer), [0.0; 4], |pass| {
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &group, &[]);
                pass.draw(0..3, 0..1);
            });
        }
        Ok(())
    }

    /// Every sample of a rectangle of one layer, by row, column and sample.
    pub(super) fn load_samples(
        &self,
        texture: &GpuTexture,
        origin: [u32; 3],
        size: [u32; 2],
    ) -> wgpu::Buffer {
        use wgpu::BufferUsages as Usages;
        let source = wgsl(READ, texture.format);
        let mut readers = self.sample_readers.borrow_mut();
        let pipeline = readers.entry(source).or_insert_with_key(|source| {
            self.device
                .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: None,
                    layout: None,
                    module: &self.wgsl_module(source),
                    entry_point: None,
                    compilation_options: Default::default(),
                    cache: None,
                })
        });
        let ([x, y, layer], [width, height]) = (origin, size);
        let samples = texture.texture.sample_count();
        let bytes = u64::from(width * height * samples) * TEXEL_BYTES as u64;
        let texels = self.empty_buffer(bytes, Usages::STORAGE | Usages::COPY_SRC);
        let origin = self.buffer(bytemuck::cast_slice(&[x, y, 0, 0]), Usages::UNIFORM);
        let view = texture.plane(0, layer);
        let resources = vec![
            texels.as_entire_binding(),
            wgpu::BindingResource::TextureView(&view),
            origin.as_entire_binding(),
        ];
        let group = self.bind_group(&pipeline.get_bind_group_layout(0), resources);
        self.submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(width, height, samples);
        });
        texels
    }

    /// Clears one layer of one mip, and then draws.
    pub(super) fn render_into(
        &self,
        texture: &GpuTexture,
        (mip, layer): (u32, u32),
        [r, g, b, a]: [f64; 4],
        draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) {
        let view = texture.plane(mip, layer);
        let color = color_attachment(&view, wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }));
        let stencil = if texture.format.has_depth() { g } else { r };
        let depth = depth_attachment(
            texture,
            &view,
            Some(((r as f32).clamp(0.0, 1.0), stencil as u32)),
        );
        let colors = [Some(color)];
        self.submit(|encoder| {
            draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: if texture.is_depth() { &[] } else { &colors },
                depth_stencil_attachment: texture.is_depth().then_some(depth),
                ..Default::default()
            }));
        });
    }

    /// The resources take consecutive bindings.
    pub(super) fn bind_group(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: Vec<wgpu::BindingResource<'_>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &(0..).zip(resources).map(entry).collect::<Vec<_>>(),
        })
    }

    pub(super) fn wgsl_module(&self, source: &str) -> wgpu::ShaderModule {
        self.device
            .create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(source.into()),
            })
    }

    fn fill_pipeline(&self, texture: &GpuTexture) -> wgpu::RenderPipeline {
        let (format, count) = (texture.texture.format(), texture.texture.sample_count());
        let mut pipelines = self.fill_pipelines.borrow_mut();
        let pipeline = pipelines
            .entry(format!("{format:?} {count}"))
            .or_insert_with(|| {
                let module = &self.wgsl_module(&wgsl(FILL, texture.format));
                let (is_depth, targets) = (texture.is_depth(), [Some(format.into())]);
                self.device
                    .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                        label: None,
                        layout: None,
                        vertex: wgpu::VertexState {
                            module,
                            entry_point: None,
                            compilation_options: Default::default(),
                            buffers: &[],
                        },
                        fragment: Some(wgpu::FragmentState {
                            module,
                            entry_point: Some(if is_depth { "depth" } else { "color" }),
                            compilation_options: Default::default(),
                            targets: if is_depth { &[] } else { &targets },
                        }),
                        primitive: Default::default(),
                        depth_stencil: is_depth
                            .then(|| depth_state(format, wgpu::CompareFunction::Always, true)),
                        multisample: wgpu::MultisampleState {
                            count,
                            ..Default::default()
                        },
                        multiview_mask: None,
                        cache: None,
                    })
            });
        pipeline.clone()
    }
}

pub(super) fn depth_state(
    format: wgpu::TextureFormat,
    compare: wgpu::CompareFunction,
    write: bool,
) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: format.has_depth_aspect().then_some(write),
        depth_compare: format.has_depth_aspect().then_some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

pub(super) fn color_attachment(
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPassColorAttachment<'_> {
    let store = wgpu::StoreOp::Store;
    wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations { load, store },
    }
}

/// It is cleared to this depth and stencil, or else loaded.
pub(super) fn depth_attachment<'a>(
    texture: &GpuTexture,
    view: &'a wgpu::TextureView,
    clear: Option<(f32, u32)>,
) -> wgpu::RenderPassDepthStencilAttachment<'a> {
    fn operations<T>(clear: Option<T>) -> wgpu::Operations<T> {
        let (load, store) = (
            clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
            wgpu::StoreOp::Store,
        );
        wgpu::Operations { load, store }
    }
    let (depth, stencil) = clear.unzip();
    wgpu::RenderPassDepthStencilAttachment {
        view,
        depth_ops: texture.format.has_depth().then(|| operations(depth)),
        stencil_ops: texture.format.has_stencil().then(|| operations(stencil)),
    }
}
