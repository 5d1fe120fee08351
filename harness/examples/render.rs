//! Renders an HLSL file to a PNG with hlslc and wgpu, on any backend.
//!
//! ```text
//! cargo run --example render -- harness/examples/spheres.hlsl spheres.png
//! ```
//!
//! The file has `vertex_main`, which is drawn with three vertices, and `pixel_main`, which may
//! read the image's size from `cbuffer Frame { float2 size; }`.

use std::fs::File;

use anyhow::bail;
use hlslc::{Compiler, Options, Shader, Source, Target};
use wgpu::util::DeviceExt;

/// A row is a multiple of 256 bytes, as a copy from a texture needs.
const WIDTH: u32 = 768;
const HEIGHT: u32 = 432;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

fn main() -> anyhow::Result<()> {
    let [_, shader, image] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("usage: render SHADER.hlsl IMAGE.png");
    };
    let (vertex, pixel) = (
        compile(shader, "vertex_main")?,
        compile(shader, "pixel_main")?,
    );

    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let target = draw(&device, &queue, &vertex, &pixel);
    let pixels = read(&device, &queue, &target)?;

    let mut encoder = png::Encoder::new(File::create(image)?, WIDTH, HEIGHT);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(&pixels)?;
    println!("rendered {image} on {}", adapter.get_info().name);
    Ok(())
}

fn compile(path: &str, entry: &str) -> Result<Shader, hlslc::Error> {
    let mut options = Options::default();
    options.target = Target::Wgpu;
    options.entry = entry.into();
    Compiler::new().compile(Source::file(path), &options)
}

fn pipeline(device: &wgpu::Device, vertex: &Shader, pixel: &Shader) -> wgpu::RenderPipeline {
    let module = |shader: &Shader| {
        device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::SpirV(shader.words().into()),
        })
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module(vertex),
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module(pixel),
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// The group that holds `Frame` and its index, where reflection says that the shader has it.
fn frame(
    device: &wgpu::Device,
    pipeline: &wgpu::RenderPipeline,
    pixel: &Shader,
) -> Option<(u32, wgpu::BindGroup)> {
    let frame = pixel.reflection().resource("Frame")?;
    let buffer = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(&[WIDTH as f32, HEIGHT as f32, 0.0, 0.0]),
        usage: wgpu::BufferUsages::UNIFORM,
    });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(frame.set),
        entries: &[wgpu::BindGroupEntry {
            binding: frame.binding,
            resource: buffer.as_entire_binding(),
        }],
    });
    Some((frame.set, group))
}

fn draw(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    vertex: &Shader,
    pixel: &Shader,
) -> wgpu::Texture {
    let target = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: WIDTH,
            height: HEIGHT,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let pipeline = pipeline(device, vertex, pixel);
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    if let Some((index, group)) = frame(device, &pipeline, pixel) {
        pass.set_bind_group(index, &group, &[]);
    }
    pass.draw(0..3, 0..1);
    drop(pass);
    queue.submit([encoder.finish()]);
    target
}

fn read(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    target: &wgpu::Texture,
) -> anyhow::Result<Vec<u8>> {
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (4 * WIDTH * HEIGHT).into(),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(4 * WIDTH),
        ..Default::default()
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
    encoder.copy_texture_to_buffer(target.as_image_copy(), destination, target.size());
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(buffer.get_mapped_range(..)?.to_vec())
}
