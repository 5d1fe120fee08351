//! What stands for the other languages' compilers in a browser, which can start no program.

use crate::case::{Language, Shader};
use crate::stop::Stop;

pub(super) fn compile(_: Language, _: &Shader, _: &str) -> Result<Vec<u32>, Stop> {
    Err(Stop::Skip("the page compiles only HLSL".into()))
}

pub(super) fn optimise(shader: &Shader, words: Vec<u32>) -> Result<Vec<u32>, Stop> {
    match shader.settings.passes.is_empty() {
        true => Ok(words),
        false => Err(Stop::Skip("the page has no `spirv-opt`".into())),
    }
}
