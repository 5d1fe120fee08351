//! A prepared case in, the bytes that its checks ask for out.
//!
//! Only this module knows a graphics API, and only workers run it. It compares nothing.
//! What an adapter or an executor lacks is found before it is asked for, and skips the test, so any
//! error from the API fails it.

#[cfg(browser)]
pub(crate) mod browser;
mod identity;
mod log;
mod samples;
#[cfg(vulkan)]
mod vulkan;
mod wgpu;

use ::wgpu::{Adapter, Backends, InstanceDescriptor, InstanceFlags};
use rspirv::spirv::{Capability, ExecutionMode};
use serde::{Deserialize, Serialize};

use crate::case::{Case, Draw, Feature, Polygons, Stage, Step, Topology};
use crate::prepare::{LinkedStage, Program};
use crate::reflect::Amendment;
use crate::results::{AdapterIdentity, Route};
use crate::stop::Stop;

/// As [`AdapterIdentity::backend`] names them.
pub(crate) const BACKENDS: [&str; 4] = ["vulkan", "metal", "dx12", "gl"];

const LAYER_ADVICE: &str = "Install it (Debian and Ubuntu: `apt install vulkan-validationlayers`), or \
    point VK_LAYER_PATH at its manifest and the library path at its library";

/// The region of one check.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Readback {
    #[serde(with = "serde_bytes")]
    pub actual: Vec<u8>,
    /// The same region of the resource that [`Expected::Resource`](crate::case::Expected) names.
    #[serde(with = "serde_bytes")]
    pub other: Option<Vec<u8>>,
}

/// One route to an open device.
trait Executor {
    fn require_capability(&self, capability: Capability, stage: Stage) -> Result<(), Stop>;

    /// Whether a point has a size of one pixel where no shader gives it any.
    fn sizes_points(&self) -> bool;

    /// One read-back for each check, in order. The executor has every module's capabilities.
    fn execute(
        &mut self,
        case: &Case,
        programs: Vec<Option<Program>>,
    ) -> Result<Vec<Readback>, Stop>;
}

/// The devices of one adapter. Each is opened by the first case that needs it.
pub(crate) struct Devices {
    adapter: Adapter,
    portable: Option<wgpu::Gpu>,
    native: Option<Box<dyn Executor>>,
}

/// The adapters of one backend, unless `WGPU_BACKEND` leaves it out. No device is opened.
pub(crate) fn adapters(backend: &str) -> Vec<(AdapterIdentity, Adapter)> {
    let mut descriptor = InstanceDescriptor::new_without_display_handle_from_env();
    descriptor.backends &= Backends::from_comma_list(backend);
    // A debug build would otherwise load whichever validation layer is installed.
    descriptor.flags = InstanceFlags::empty().with_env();
    if is_validation_asked() {
        // Without it the layer prints its errors and wgpu never hears of them.
        descriptor.flags |= InstanceFlags::DEBUG;
    }
    identity::enumerate(backend, descriptor)
}

/// By `WGPU_VALIDATION`.
pub(crate) fn is_validation_asked() -> bool {
    (InstanceFlags::empty().with_env()).contains(InstanceFlags::VALIDATION)
}

/// Skips a case that no adapter could run on the route, before its shaders are compiled for it.
pub(crate) fn admit(case: &Case, route: Route) -> Result<(), Stop> {
    match route {
        Route::Native if case.requires.contains(&Feature::LoweredTypedBuffers) => {
            Err(Stop::Skip("the native route lowers no typed buffer".into()))
        }
        Route::Native => Ok(()),
        Route::Spirv | Route::Naga => wgpu::admit(case),
    }
}

impl Devices {
    /// A validation layer that is asked for and missing is [`Stop::Refused`].
    pub fn find(wanted: &AdapterIdentity) -> Result<Self, Stop> {
        let mut all = adapters(&wanted.backend).into_iter();
        let adapter = all.find_map(|(identity, adapter)| (identity == *wanted).then_some(adapter));
        // A layer that does not load takes every adapter with it.
        if is_validation_asked()
            && wanted.backend == "vulkan"
            && !adapter.as_ref().is_some_and(wgpu::has_validation_layer)
        {
            return Err(Stop::Refused(format!(
                "validation needs the layer VK_LAYER_KHRONOS_validation, which is missing or does not load. {LAYER_ADVICE}"
            )));
        }
        log::install();
        Ok(Self {
            adapter: adapter.ok_or(Stop::Crash("the adapter is no longer there".into()))?,
            portable: None,
            native: None,
        })
    }

    pub fn open(&mut self, route: Route) -> Result<(), Stop> {
        self.with_executor(route, |_| Ok(()))
    }

    pub fn execute(
        &mut self,
        case: &Case,
        mut programs: Vec<Option<Program>>,
        route: Route,
    ) -> Result<Vec<Readback>, Stop> {
        self.with_executor(route, |executor| {
            fit(case, &mut programs, executor)?;
            executor.execute(case, programs)
        })
    }

    fn with_executor<T>(
        &mut self,
        route: Route,
        work: impl FnOnce(&mut dyn Executor) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let result = match (route, &mut self.native, &mut self.portable) {
            (Route::Native, Some(gpu), _) => work(&mut **gpu),
            (Route::Native, native, _) => work(&mut **native.insert(open_native(&self.adapter)?)),
            (_, _, Some(gpu)) => work(&mut gpu.on(route)),
            (_, _, portable) => {
                let opened = wgpu::Gpu::open(&self.adapter, |message| {
                    eprintln!("the device was lost: {message}");
                    std::process::exit(1);
                });
                work(&mut portable.insert(pollster::block_on(opened)?).on(route))
            }
        };
        // Even a case that stopped early must leave no error behind for the next one.
        let logged = log::check();
        result.and_then(|value| logged.map(|()| value))
    }
}

fn open_native(adapter: &Adapter) -> Result<Box<dyn Executor>, Stop> {
    #[cfg(vulkan)]
    return Ok(Box::new(vulkan::Gpu::open(adapter.clone(), &[])?));
    #[cfg(not(vulkan))]
    Err(Stop::Skip(format!(
        "{} has no native route",
        adapter.get_info().name
    )))
}

/// Amends the modules for the executor, or skips the case.
fn fit(case: &Case, programs: &mut [Option<Program>], executor: &dyn Executor) -> Result<(), Stop> {
    for (step, program) in case.steps.iter().zip(programs) {
        let Some(Program { stages, .. }) = program else {
            continue;
        };
        if let Step::Draw(draw) = step
            && !executor.sizes_points()
            && let Some(stage) = source_of_points(draw, stages)
        {
            stage.amend(Amendment::PointSize);
        }
        (stages.iter_mut()).try_for_each(|stage| fit_capabilities(stage, executor))?;
    }
    Ok(())
}

/// The last stage before the rasteriser, where that is given points.
fn source_of_points<'a>(draw: &Draw, stages: &'a mut [LinkedStage]) -> Option<&'a mut LinkedStage> {
    let is_in_point_mode =
        (stages.iter()).any(|stage| stage.interface.has_mode(ExecutionMode::PointMode));
    let last = stages
        .iter_mut()
        .rfind(|stage| stage.stage != Stage::Pixel)?;
    let gives_points = match last.stage {
        Stage::Vertex => draw.topology == Topology::PointList,
        Stage::Domain => is_in_point_mode,
        _ => last.interface.has_mode(ExecutionMode::OutputPoints),
    };
    (gives_points || draw.polygons == Polygons::Point).then_some(last)
}

/// Takes away the capabilities that the executor lacks and nothing uses, and requires the rest.
fn fit_capabilities(stage: &mut LinkedStage, executor: &dyn Executor) -> Result<(), Stop> {
    for capability in stage.interface.capabilities.clone() {
        match executor.require_capability(capability, stage.stage) {
            Err(_) if stage.interface.idle_capabilities.contains(&capability) => {
                stage.amend(Amendment::Drop(capability))
            }
            result => result?,
        }
    }
    Ok(())
}

fn require(is_there: bool, what: impl std::fmt::Display) -> Result<(), Stop> {
    match is_there {
        true => Ok(()),
        false => Err(Stop::Skip(format!("the adapter lacks {what}"))),
    }
}
