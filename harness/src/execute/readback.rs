//! A region of a resource in, its tightly packed bytes out.
//!
//! A copy is queued when its check is reached, and all are mapped after one wait at the end.

use wgpu::BufferUsages;

use super::samples::{TEXEL_BYTES, shader_scalar};
use super::textures::GpuTexture;
use super::{Gpu, convert};
use crate::case::Scalar;
use crate::stop::Stop;

/// A copy that has been queued.
pub(super) struct Pending {
    staging: wgpu::Buffer,
    packing: Packing,
}

enum Packing {
    /// The pieces that are wanted, all of one length.
    Rows { starts: Vec<usize>, length: usize },
    /// Four words for each sample.
    Samples {
        scalar: Scalar,
        channels: usize,
        count: usize,
    },
}

impl Gpu {
    fn stage(
        &self,
        size: u64,
        packing: Packing,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Pending {
        let staging = self.empty_buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        self.submit(|encoder| copy(encoder, &staging));
        // A failure to map shows when the range is asked for.
        staging.map_async(wgpu::MapMode::Read, .., drop);
        Pending { staging, packing }
    }

    pub(super) fn read_bytes(
        &self,
        buffer: &wgpu::Buffer,
        offset: usize,
        length: usize,
    ) -> Pending {
        let start = offset / 4 * 4;
        let size = ((offset + length).next_multiple_of(4) - start) as u64;
        let starts = vec![offset - start];
        self.stage(
            size.max(4),
            Packing::Rows { starts, length },
            |encoder, staging| {
                encoder.copy_buffer_to_buffer(buffer, start as u64, staging, 0, size);
            },
        )
    }

    pub(super) fn read_texels(
        &self,
        texture: &GpuTexture,
        mip: u32,
        origin: [u32; 3],
        size: [u32; 3],
    ) -> Result<Pending, Stop> {
        if texture.texture.sample_count() > 1 {
            return Ok(self.read_samples(texture, origin, size));
        }
        let (mut from, mut copied) = (origin, size);
        if texture.is_depth() {
            let flag = wgpu::DownlevelFlags::DEPTH_TEXTURE_AND_BUFFER_COPIES;
            self.require_flag(flag, "copies from depth textures")?;
            // Depth is copied in whole layers only.
            let whole = texture.mip_size(mip);
            (from, copied) = ([0, 0, origin[2]], [whole.width, whole.height, size[2]]);
        }
        let texel = texture.texel_size() as u32;
        let pitch = (copied[0] * texel).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let (left, top) = (origin[0] - from[0], origin[1] - from[1]);
        let rows = (0..size[2]).flat_map(|z| (0..size[1]).map(move |y| z * copied[1] + top + y));
        let packing = Packing::Rows {
            starts: rows
                .map(|row| row as usize * pitch as usize + (left * texel) as usize)
                .collect(),
            length: (size[0] * texel) as usize,
        };
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(pitch),
            rows_per_image: Some(copied[1]),
        };
        let bytes = u64::from(pitch) * u64::from(copied[1] * copied[2]);
        Ok(self.stage(bytes, packing, |encoder, buffer| {
            let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(
                texture.at(mip, from),
                destination,
                convert::extent(copied),
            );
        }))
    }

    fn read_samples(&self, texture: &GpuTexture, [x, y, z]: [u32; 3], size: [u32; 3]) -> Pending {
        let layers: Vec<_> = (z..z + size[2])
            .map(|layer| self.load_samples(texture, [x, y, layer], [size[0], size[1]]))
            .collect();
        let packing = Packing::Samples {
            scalar: texture.scalar,
            channels: texture.channels,
            count: texture.texture.sample_count() as usize,
        };
        let bytes = layers.iter().map(wgpu::Buffer::size).sum();
        self.stage(bytes, packing, |encoder, staging| {
            for (index, layer) in (0..).zip(&layers) {
                encoder.copy_buffer_to_buffer(layer, 0, staging, index * layer.size(), None);
            }
        })
    }
}

impl Pending {
    /// The device must have been waited for.
    pub fn bytes(self) -> Result<Vec<u8>, Stop> {
        let mapped = (self.staging.get_mapped_range(..))
            .map_err(|error| Stop::Fail(format!("cannot read the results back: {error}")))?;
        let mut bytes = Vec::new();
        match self.packing {
            Packing::Rows { starts, length } => {
                for start in starts {
                    bytes.extend_from_slice(&mapped[start..start + length]);
                }
            }
            Packing::Samples {
                scalar,
                channels,
                count,
            } => {
                let word = shader_scalar(scalar);
                for texel in mapped.chunks(count * TEXEL_BYTES) {
                    for channel in 0..channels {
                        let samples = texel[4 * channel..].chunks(TEXEL_BYTES);
                        let sum: f64 = samples.map(|sample| word.decode(word.read(sample))).sum();
                        scalar.append(scalar.encode(sum / count as f64), &mut bytes);
                    }
                }
            }
        }
        Ok(bytes)
    }
}
