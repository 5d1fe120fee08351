//! Writing and reading the textures that copies cannot: multisampled ones and depth.
//!
//! The shaders that do it are WGSL, so that a fault in the compiler under test cannot reach them.
//! A texel travels as four 32-bit words: floats, or integers for an integer format.

use super::Gpu;
use super::textures::GpuTexture;
use crate::case::{Class, Scalar};

pub(super) const TEXEL_BYTES: usize = 16;

const FILL: &str = "
@group(0) @binding(0) var<storage> texels: array<vec4<u32>>;
@vertex fn cover(@builtin(vertex_index) id: u32) -> @builtin(position) vec4<f32> {
    return vec4(f32(id & 1u) * 4.0 - 1.0, f32(id & 2u) * 2.0 - 1.0, 0.0, 1.0);
}
// The first element is the width and the sample count.
fn texel(position: vec4<f32>, sample: u32) -> vec4<SCALAR> {
    let index = (u32(position.y) * texels[0].x + u32(position.x)) * texels[0].y + sample;
    return bitcast<vec4<SCALAR>>(texels[index + 1u]);
}
@fragment fn color(@builtin(position) position: vec4<f32>, @builtin(sample_index) sample: u32)
    -> @location(0) vec4<SCALAR> {
    return texel(position, sample);
}
@fragment fn depth(@builtin(position) position: vec4<f32>, @builtin(sample_index) sample: u32)
    -> @builtin(frag_depth) f32 {
    return f32(texel(position, sample).x);
}";

const READ: &str = "
@group(0) @binding(0) var<storage, read_write> texels: array<vec4<u32>>;
@group(0) @binding(1) var image: texture_multisampled_2d<SCALAR>;
@group(0) @binding(2) var<uniform> origin: vec4<u32>;
@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(num_workgroups) size: vec3<u32>) {
    let texel = textureLoad(image, origin.xy + id.xy, i32(id.z));
    texels[(id.y * size.x + id.x) * size.z + id.z] = bitcast<vec4<u32>>(texel);
}";

/// The type in which a shader sees a channel.
pub(super) fn shader_scalar(scalar: Scalar) -> Scalar {
    match scalar.class() {
        Class::Unsigned => Scalar::U32,
        Class::Signed => Scalar::I32,
        _ => Scalar::F32,
    }
}

impl Gpu {
    /// Writes one mip from tightly packed texels.
    pub(super) fn draw_texels(&self, texture: &GpuTexture, mip: u32, bytes: &[u8]) {
        let (scalar, size) = (texture.scalar, texture.mip_size(mip));
        let layer_bytes = bytes.len() / size.depth_or_array_layers as usize;
        let channels = |texel: &[u8]| {
            let mut channels = [0.0; 4];
            for (channel, bytes) in channels.iter_mut().zip(texel.chunks(scalar.size())) {
                *channel = scalar.decode(scalar.read(bytes));
            }
            channels
        };
        for (layer, bytes) in (0..).zip(bytes.chunks(layer_bytes)) {
            let (first, others) = bytes.split_at(texture.texel_size());
            if bytes.starts_with(others) {
                self.render_into(texture, (mip, layer), channels(first), |_| {});
                continue;
            }
            let mut words = vec![size.width, texture.texture.sample_count(), 0, 0];
            let values = bytes.chunks(first.len()).flat_map(channels);
            words.extend(values.map(|value| shader_scalar(scalar).encode(value) as u32));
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
    }

    /// Every sample of a rectangle of one layer, by row, column and sample.
    pub(super) fn load_samples(
        &self,
        texture: &GpuTexture,
        origin: [u32; 3],
        size: [u32; 2],
    ) -> wgpu::Buffer {
        use wgpu::BufferUsages as Usages;
        let source = wgsl(READ, texture);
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
        let depth = depth_attachment(&view, wgpu::LoadOp::Clear((r as f32).clamp(0.0, 1.0)));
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

    fn wgsl_module(&self, source: &str) -> wgpu::ShaderModule {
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
                let module = &self.wgsl_module(&wgsl(FILL, texture));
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
                            .then(|| depth_state(wgpu::CompareFunction::Always, true)),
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

fn wgsl(template: &str, texture: &GpuTexture) -> String {
    let scalar = match shader_scalar(texture.scalar) {
        Scalar::U32 => "u32",
        Scalar::I32 => "i32",
        _ => "f32",
    };
    template.replace("SCALAR", scalar)
}

pub(super) fn depth_state(compare: wgpu::CompareFunction, write: bool) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: wgpu::TextureFormat::Depth32Float,
        depth_write_enabled: Some(write),
        depth_compare: Some(compare),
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

pub(super) fn depth_attachment(
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<f32>,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let store = wgpu::StoreOp::Store;
    wgpu::RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(wgpu::Operations { load, store }),
        stencil_ops: None,
    }
}
