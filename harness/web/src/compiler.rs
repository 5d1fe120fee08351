//! hlslc as a WebAssembly module: what the playground's editor and controls hold in, what it shows out.

use std::cell::OnceCell;
use std::io;

use hlslc::reflection::Reflection;
use hlslc::{
    Compiler, Diagnostic, EntryPoints, Error, Form, HlslVersion, IncludeRequest, Options, Shader,
    Source, Stage, Target,
};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

const FILE: &str = "playground.hlsl";
const NO_ENTRY_POINT: &str = "The source has no errors, and no such entry point to compile.";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    source: String,
    entry: String,
    /// Any other word infers it.
    stage: String,
    target: TargetName,
    version: Version,
    sixteen_bits: bool,
    view: View,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum TargetName {
    Vulkan,
    Wgpu,
    Webgpu,
}

#[derive(Deserialize)]
enum Version {
    #[serde(rename = "2018")]
    V2018,
    #[serde(rename = "2021")]
    V2021,
    #[serde(rename = "202x")]
    V202x,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum View {
    Listing,
    Wgsl,
    Msl,
    Reflection,
    Tree,
}

#[derive(Serialize)]
struct Reply<'a> {
    diagnostics: &'a [Diagnostic],
    /// `None` where the source has errors or no entry point.
    stage: Option<&'static str>,
    text: Result<String, String>,
    /// Only a pixel shader has one.
    picture: Option<Result<Picture<'a>, String>>,
}

#[derive(Serialize)]
struct Picture<'a> {
    wgsl: String,
    reflection: &'a Reflection,
}

/// One request, compiled at most once for each target.
struct Job {
    request: Request,
    compiler: Compiler,
    shaders: [OnceCell<Result<Shader, Error>>; 3],
}

fn main() {
    // Nothing unwinds here, and a trap would not say why.
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::throw_str(&panic.to_string())
    }));
}

/// Both are JSON, which the site's `compiler-worker.ts` describes.
#[wasm_bindgen]
pub fn compile(request: &str) -> Result<String, JsError> {
    let no_files = |_: &IncludeRequest<'_>| {
        Err(io::Error::new(
            io::ErrorKind::NotFound,
            "the playground has only this file",
        ))
    };
    let job = Job {
        request: serde_json::from_str(request)?,
        compiler: Compiler::with_includes(no_files),
        shaders: Default::default(),
    };
    Ok(job.reply()?)
}

impl Job {
    fn reply(&self) -> serde_json::Result<String> {
        let Request { target, view, .. } = self.request;
        let error = match self.shader(target) {
            Ok(shader) => {
                let stage = shader.reflection().stage;
                return serde_json::to_string(&Reply {
                    diagnostics: shader.warnings(),
                    stage: Some(stage),
                    text: self.text(view),
                    picture: (stage == "pixel").then(|| self.picture()),
                });
            }
            Err(error) => error,
        };
        // A function case or a header needs no entry point.
        let checked = self.print(Form::Nothing);
        let (diagnostics, text) = match (&checked, view) {
            (Ok(checked), View::Tree) => (checked.warnings(), self.text(view)),
            (Ok(checked), _) => (checked.warnings(), Ok(NO_ENTRY_POINT.into())),
            (Err(_), _) => (error.diagnostics(), Err(error.to_string())),
        };
        serde_json::to_string(&Reply {
            diagnostics,
            stage: None,
            text,
            picture: None,
        })
    }

    fn text(&self, view: View) -> Result<String, String> {
        let shader = |target| self.shader(target).as_ref().map_err(shown);
        match view {
            View::Listing => hlslc::listing(shader(self.request.target)?.words()).map_err(shown),
            View::Wgsl => shader(TargetName::Webgpu)?.to_wgsl().map_err(shown),
            View::Msl => shader(TargetName::Wgpu)?.to_msl().map_err(shown),
            View::Reflection => Ok(shader(self.request.target)?.reflection().to_json()),
            View::Tree => Ok(self.print(Form::Tree).map_err(shown)?.into_text()),
        }
    }

    fn picture(&self) -> Result<Picture<'_>, String> {
        let shader = self.shader(TargetName::Webgpu).as_ref().map_err(shown)?;
        Ok(Picture {
            wgsl: shader.to_wgsl().map_err(shown)?,
            reflection: shader.reflection(),
        })
    }

    fn shader(&self, target: TargetName) -> &Result<Shader, Error> {
        let compile = || self.compiler.compile(self.source(), &self.options(target));
        self.shaders[target as usize].get_or_init(compile)
    }

    fn print(&self, form: Form) -> Result<hlslc::Printed, Error> {
        let mut options = self.options(self.request.target);
        options.entry_points = EntryPoints::Any;
        self.compiler.print(self.source(), &options, form)
    }

    fn source(&self) -> Source<'_> {
        Source::text(FILE, &self.request.source)
    }

    fn options(&self, target: TargetName) -> Options {
        let mut options = Options::default();
        options.entry.clone_from(&self.request.entry);
        options.stage = Stage::named(&self.request.stage);
        options.enable_16bit_types = self.request.sixteen_bits;
        options.target = match target {
            TargetName::Vulkan => Target::Vulkan,
            TargetName::Wgpu => Target::Wgpu,
            TargetName::Webgpu => Target::Webgpu,
        };
        options.version = match self.request.version {
            Version::V2018 => HlslVersion::V2018,
            Version::V2021 => HlslVersion::V2021,
            Version::V202x => HlslVersion::V202x,
        };
        options
    }
}

fn shown(error: impl ToString) -> String {
    error.to_string()
}
