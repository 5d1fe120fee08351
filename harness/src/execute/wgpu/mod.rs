//! The `spirv` and `naga` routes: a prepared case through wgpu, on any of its backends.

mod bindings;
mod convert;
mod gpu;
mod pipelines;
mod raw;
mod reach;
mod readback;
mod samples;
mod support;
mod textures;

use std::collections::HashMap;

use rspirv::spirv::Capability;
use wgpu::BufferUsages;

pub(super) use self::gpu::Gpu;
use self::pipelines::Built;
pub(super) use self::raw::has_validation_layer;
pub(super) use self::reach::admit;
use self::readback::Pending;
use self::textures::{GpuTexture, Uses};
use super::{Executor, Readback, log};
use crate::case::{
    Address, Case, Expected, Format, Region, ResourceId, ResourceKind, Stage, Step, Texture,
};
use crate::prepare::Program;
use crate::results::Route;
use crate::stop::Stop;

/// One device serves both routes.
pub(super) struct Routed<'a> {
    gpu: &'a Gpu,
    route: Route,
}

/// The copies that a case's checks have queued.
pub(super) struct Submitted(Vec<(Pending, Option<Pending>)>);

enum Object {
    Buffer(wgpu::Buffer),
    Texture(GpuTexture),
    Sampler(wgpu::Sampler),
}

/// One case on one device.
struct Execution<'a> {
    gpu: &'a Gpu,
    case: &'a Case,
    route: Route,
    /// By [`ResourceId`].
    objects: Vec<Object>,
    /// wgpu needs an attachment, so a draw that has none gets this one.
    spare_depth: Option<GpuTexture>,
    compute_pipelines: HashMap<String, Built<wgpu::ComputePipeline>>,
    render_pipelines: HashMap<String, Built<wgpu::RenderPipeline>>,
}

impl Gpu {
    pub fn on(&self, route: Route) -> Routed<'_> {
        Routed { gpu: self, route }
    }
}

impl Executor for Routed<'_> {
    fn require_capability(&self, capability: Capability, stage: Stage) -> Result<(), Stop> {
        (self.gpu).require_capability(capability, stage, self.route)
    }

    fn sizes_points(&self) -> bool {
        self.route == Route::Naga
            || self
                .gpu
                .offer
                .as_ref()
                .is_some_and(|offer| offer.has("maintenance5"))
    }

    fn execute(
        &mut self,
        case: &Case,
        programs: Vec<Option<Program>>,
    ) -> Result<Vec<Readback>, Stop> {
        let submitted = self.submit(case, programs);
        let waited = self.gpu.device.poll(wgpu::PollType::wait_indefinitely());
        waited.map_err(|error| Stop::Crash(format!("cannot wait for the device: {error}")))?;
        submitted?.read()
    }
}

impl Routed<'_> {
    /// Queues all of the case's work. The caller waits for it, even where the case stopped early,
    /// so that none is left for the next one.
    pub fn submit(
        &self,
        case: &Case,
        mut programs: Vec<Option<Program>>,
    ) -> Result<Submitted, Stop> {
        let Self { gpu, route } = *self;
        gpu.require_case(case, route)?;
        for (step, program) in case.steps.iter().zip(&mut programs) {
            let Some(program) = program else { continue };
            reach::admit_program(case, step, program)?;
            gpu.require_program(program, route)?;
            bindings::renumber(program);
        }
        let programs = &programs;
        let mut execution = Execution {
            gpu,
            case,
            route,
            objects: Vec::new(),
            spare_depth: None,
            compute_pipelines: HashMap::new(),
            render_pipelines: HashMap::new(),
        };
        let pending = execution
            .create(programs)
            .and_then(|()| execution.run(programs));
        gpu.queue.submit([]);
        pending.map(Submitted)
    }
}

impl Submitted {
    /// The device must have been waited for.
    pub fn read(self) -> Result<Vec<Readback>, Stop> {
        log::check()?;
        let finish = |(actual, other): (Pending, Option<Pending>)| {
            Ok(Readback {
                actual: actual.bytes()?,
                other: other.map(Pending::bytes).transpose()?,
            })
        };
        self.0.into_iter().map(finish).collect()
    }
}

impl Execution<'_> {
    fn create(&mut self, programs: &[Option<Program>]) -> Result<(), Stop> {
        let (gpu, case) = (self.gpu, self.case);
        for (id, resource) in (0..).map(ResourceId).zip(&case.resources) {
            self.objects.push(match &resource.kind {
                ResourceKind::Buffer(buffer) => {
                    Object::Buffer(gpu.buffer(&buffer.bytes, self.buffer_usage(id)))
                }
                ResourceKind::Texture(texture) => {
                    Object::Texture(gpu.texture(texture, &Uses::of(id, case, programs)?)?)
                }
                ResourceKind::Sampler(sampler) => {
                    if sampler.address.contains(&Address::Border) {
                        gpu.require_features(wgpu::Features::ADDRESS_MODE_CLAMP_TO_BORDER)?;
                    }
                    if sampler.anisotropy.is_some() {
                        gpu.require_flag(
                            wgpu::DownlevelFlags::ANISOTROPIC_FILTERING,
                            "anisotropic filtering",
                        )?;
                    }
                    Object::Sampler(gpu.device.create_sampler(&convert::sampler(sampler)))
                }
                _ => unreachable!("the case was admitted"),
            });
            log::check()?;
        }
        if case.draws().any(|draw| draw.has_no_attachment()) {
            let (texture, unused) = (
                Texture::new(Format::DEPTH32_FLOAT, 1, 1),
                ResourceId(usize::MAX),
            );
            self.spare_depth = Some(gpu.texture(&texture, &Uses::of(unused, case, &[])?)?);
        }
        Ok(())
    }

    /// GL allows an index buffer no other use.
    fn buffer_usage(&self, id: ResourceId) -> BufferUsages {
        let copies = BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let is_indices = self.case.draws().any(|draw| draw.indices == Some(id));
        let mut others = BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::VERTEX;
        if (self.case.steps.iter())
            .any(|step| step.indirect().is_some_and(|counts| counts.buffer == id))
        {
            others |= BufferUsages::INDIRECT;
        }
        let flags = self.gpu.adapter.get_downlevel_capabilities().flags;
        match is_indices {
            false => copies | others,
            true if flags.contains(wgpu::DownlevelFlags::UNRESTRICTED_INDEX_BUFFER) => {
                copies | others | BufferUsages::INDEX
            }
            true => copies | BufferUsages::INDEX,
        }
    }

    fn run(
        &mut self,
        programs: &[Option<Program>],
    ) -> Result<Vec<(Pending, Option<Pending>)>, Stop> {
        let mut pending = Vec::new();
        for (step, program) in self.case.steps.iter().zip(programs) {
            match (step, program) {
                (Step::Dispatch(dispatch), Some(program)) => self.dispatch(dispatch, program)?,
                (Step::Draw(draw), Some(program)) => self.draw(draw, program)?,
                (Step::Clear(texture, value), _) => self.gpu.clear(self.texture(*texture), *value),
                (Step::Copy { from, to }, _) => self.copy(*from, *to),
                (Step::Check(check), _) => {
                    let other = match check.expected {
                        Expected::Resource(other, _) => Some(self.read(other, check.region)?),
                        _ => None,
                    };
                    pending.push((self.read(check.resource, check.region)?, other));
                }
                _ => {}
            }
            log::check()?;
        }
        Ok(pending)
    }

    fn copy(&self, from: ResourceId, to: ResourceId) {
        self.gpu.submit(|encoder| {
            let Object::Texture(source) = &self.objects[from.0] else {
                let (from, to) = (self.buffer(from), self.buffer(to));
                return encoder.copy_buffer_to_buffer(from, 0, to, 0, from.size().min(to.size()));
            };
            for mip in 0..source.texture.mip_level_count() {
                let [from, to] = [source, self.texture(to)].map(|texture| texture.at(mip, [0; 3]));
                let size = source.mip_size(mip).physical_size(source.texture.format());
                encoder.copy_texture_to_texture(from, to, size);
            }
        });
    }

    fn read(&self, resource: ResourceId, region: Region) -> Result<Pending, Stop> {
        match region {
            Region::Bytes { offset, length } => {
                Ok(self.gpu.read_bytes(self.buffer(resource), offset, length))
            }
            Region::Texels { mip, origin, size } => {
                self.gpu
                    .read_texels(self.texture(resource), mip, origin, size)
            }
        }
    }

    fn buffer(&self, id: ResourceId) -> &wgpu::Buffer {
        match &self.objects[id.0] {
            Object::Buffer(buffer) => buffer,
            _ => unreachable!(
                "a reader used `{}` as a buffer",
                self.case.resource(id).name
            ),
        }
    }

    fn texture(&self, id: ResourceId) -> &GpuTexture {
        match &self.objects[id.0] {
            Object::Texture(texture) => texture,
            _ => unreachable!(
                "a reader used `{}` as a texture",
                self.case.resource(id).name
            ),
        }
    }
}
