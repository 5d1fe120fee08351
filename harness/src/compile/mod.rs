//! A case's shader in, SPIR-V out, from hlslc's library or from another compiler's program.
//!
//! A setting that a compiler has no switch for skips the test; it is never dropped.

pub(crate) mod capture;
mod choice;
#[cfg_attr(browser, path = "hlsl_only.rs")]
mod languages;
mod library;
mod program;

use crate::case::{Flag, Format, Shader, Source, Stage};
use crate::results::{CompilerIdentity, Route};
use crate::stop::Stop;

pub(crate) use self::choice::Compiler;
pub(crate) use self::library::{included_files, infer_stage};
pub(crate) use self::program::register_of_binding;

/// What binding a shader through wgpu asks of the compiler, beyond the shader's own settings.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Lowerings {
    /// wgpu has no arrays of 1D textures.
    pub textures_1d: bool,
    /// Of typed buffers and storage textures, by name.
    pub formats: Vec<(String, Format)>,
    /// Other compilers must show each resource's register in its binding.
    pub registers: bool,
    /// On the naga route, the module is to become a browser's WGSL.
    pub browser: bool,
}

pub(crate) struct Compiled {
    pub words: Vec<u32>,
    /// Only hlslc gives it.
    pub reflection: Option<hlslc::reflection::Reflection>,
}

impl Compiler {
    /// Fails where the program is not installed.
    pub fn identity(self) -> anyhow::Result<CompilerIdentity> {
        Ok(CompilerIdentity {
            name: self.name().into(),
            version: match self {
                Self::Hlslc => env!("CARGO_PKG_VERSION").into(),
                Self::Program(program) => program::version(program)?,
            },
        })
    }

    /// A shader with errors is [`Stop::Refused`].
    pub fn compile(
        self,
        shader: &Shader,
        route: Route,
        lowerings: &Lowerings,
    ) -> Result<Compiled, Stop> {
        let bare = |words| Compiled {
            words,
            reflection: None,
        };
        let mut compiled = match (&shader.source, self) {
            (Source::Spirv(words), _) => bare(words.clone()),
            (Source::Other(language, text), _) => {
                bare(languages::compile(*language, shader, text)?)
            }
            (Source::Hlsl(text), Self::Hlslc) => library::compile(shader, text, route, lowerings)?,
            (Source::Hlsl(text), Self::Program(program)) => {
                bare(program::compile(program, shader, text, lowerings)?)
            }
        };
        compiled.words = languages::optimise(shader, compiled.words)?;
        if shader.stage == Stage::Vertex && shader.settings.flags.contains(&Flag::CaptureOutputs) {
            compiled.words = capture::add(&compiled.words)?;
        }
        Ok(compiled)
    }

    pub fn preprocess(self, shader: &Shader) -> Result<String, Stop> {
        match (&shader.source, self) {
            (Source::Spirv(_) | Source::Other(..), _) => {
                unreachable!("readers preprocess only HLSL")
            }
            (Source::Hlsl(text), Self::Hlslc) => library::preprocess(shader, text),
            (Source::Hlsl(text), Self::Program(program)) => {
                program::preprocess(program, shader, text)
            }
        }
    }
}
