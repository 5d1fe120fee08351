//! A case's shader in, SPIR-V out, from hlslc's library or from another compiler's program.
//!
//! A setting that a compiler has no switch for skips the test; it is never dropped.

pub(crate) mod capture;
mod library;
mod program;

use serde::{Deserialize, Serialize};

use crate::case::{Flag, Format, Shader, Source, Stage};
use crate::results::{CompilerIdentity, Route};
use crate::stop::Stop;

pub(crate) use self::library::infer_stage;
pub(crate) use self::program::register_of_binding;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub(crate) enum Compiler {
    #[default]
    Hlslc,
    Glslang,
    Dxc,
    Slangc,
}

/// What binding a shader through wgpu asks of the compiler, beyond the shader's own settings.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Lowerings {
    /// wgpu has no arrays of 1D textures.
    pub textures_1d: bool,
    /// Of typed buffers and storage textures, by name.
    pub formats: Vec<(String, Format)>,
    /// Other compilers must show each resource's register in its binding.
    pub registers: bool,
}

pub(crate) struct Compiled {
    pub words: Vec<u32>,
    /// Only hlslc gives it.
    pub reflection: Option<hlslc::reflection::Reflection>,
}

impl Compiler {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hlslc => "hlslc",
            Self::Glslang => "glslang",
            Self::Dxc => "dxc",
            Self::Slangc => "slangc",
        }
    }

    /// Fails where the program is not installed.
    pub fn identity(self) -> anyhow::Result<CompilerIdentity> {
        Ok(CompilerIdentity {
            name: self.name().into(),
            version: match self {
                Self::Hlslc => env!("CARGO_PKG_VERSION").into(),
                _ => program::version(self)?,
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
            (Source::Hlsl(text), Self::Hlslc) => library::compile(shader, text, route, lowerings)?,
            (Source::Hlsl(text), _) => bare(program::compile(self, shader, text, lowerings)?),
        };
        if shader.stage == Stage::Vertex && shader.settings.flags.contains(&Flag::CaptureOutputs) {
            compiled.words = capture::add(&compiled.words)?;
        }
        Ok(compiled)
    }

    pub fn preprocess(self, shader: &Shader) -> Result<String, Stop> {
        match (&shader.source, self) {
            (Source::Spirv(_), _) => unreachable!("readers preprocess only HLSL"),
            (Source::Hlsl(text), Self::Hlslc) => library::preprocess(shader, text),
            (Source::Hlsl(text), _) => program::preprocess(self, shader, text),
        }
    }
}
