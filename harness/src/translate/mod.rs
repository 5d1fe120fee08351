//! A SPIR-V module in, naga's reading of it out, with the options that wgpu gives naga.

#[cfg(test)]
mod tests;

use std::error::Error;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

pub(crate) fn read(words: &[u32]) -> Result<(naga::Module, ModuleInfo), String> {
    let options = naga::front::spv::Options {
        adjust_coordinate_space: false,
        ..Default::default()
    };
    let parser = naga::front::spv::Frontend::new(words.iter().copied(), &options);
    let module = parser.parse().map_err(causes)?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let info = validator.validate(&module).map_err(causes)?;
    Ok((module, info))
}

fn causes(error: impl Error) -> String {
    let error: Box<dyn Error> = Box::new(error);
    let chain = std::iter::successors(Some(&*error), |&error| error.source());
    chain
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(": ")
}
