//! One input, and everything that is made from it.
//!
//! No file is written until every product has been made, so a failed job changes nothing.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use crate::{Compiler, Diagnostic, Form, Options, Shader, Source};

use super::array::Array;
use super::depfile;
use super::destination::Destination;
use super::reporter::Reporter;

pub(crate) struct Job {
    pub input: Input,
    pub options: Options,
    /// With none, the shader is only checked.
    pub outputs: Vec<(Product, Destination)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Input {
    File(PathBuf),
    /// Standard input, and the name that it goes by.
    Standard(PathBuf),
    /// A `.spv` file, which is printed and not compiled.
    Module(PathBuf),
}

#[derive(Clone, Debug)]
pub(crate) enum Product {
    Words(Encoding),
    Text(Form),
    Reflection,
    Wgsl,
    Msl,
    /// A Make rule for this target. It lists what the products before it read.
    Dependencies(String),
    /// The included files, as DXC's `-H` lists them.
    Includes,
}

/// A way to write a module.
#[derive(Clone, Debug)]
pub(crate) enum Encoding {
    Binary,
    Array(Array),
    Listing,
    Assembly,
}

pub(crate) struct Outcome {
    /// Messages and products, to be written in this order.
    pub printed: Vec<(Destination, Vec<u8>)>,
    pub status: u8,
}

pub(crate) enum Failure {
    Compiler(crate::Error),
    /// Reading or writing failed.
    Other(String),
}

impl Job {
    pub(crate) fn files_written(&self) -> impl Iterator<Item = &Path> {
        self.outputs.iter().filter_map(|(_, to)| to.path())
    }

    pub(crate) fn run(&self, compiler: &Compiler, reporter: &Reporter) -> Outcome {
        let mut work = Work::new(self, compiler, Vec::new());
        let failure = work.finish().err();
        let said = reporter.report(&self.input, &work.warnings, failure.as_ref());
        let mut printed = Vec::new();
        if !said.is_empty() || reporter.destination.path().is_some() {
            printed.push((reporter.destination.clone(), said.into_bytes()));
        }
        printed.append(&mut work.streamed);
        let status = failure.map_or(0, |failure| reporter.tool.failure_status(&failure));
        Outcome { printed, status }
    }
}

impl Input {
    pub(crate) fn named(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        if path == Path::new("-") {
            Self::Standard("stdin".into())
        } else {
            Self::File(path)
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::Module(path) => Some(path),
            Self::Standard(_) => None,
        }
    }

    pub(crate) fn name(&self) -> &Path {
        let (Self::File(name) | Self::Standard(name) | Self::Module(name)) = self;
        name
    }
}

impl Encoding {
    pub(crate) fn bytes(&self, words: &[u32]) -> Result<Vec<u8>, Failure> {
        let text = match self {
            Self::Binary => return Ok(words.iter().flat_map(|word| word.to_le_bytes()).collect()),
            Self::Array(array) => array.text(words),
            Self::Listing => crate::listing(words).map_err(other)?,
            Self::Assembly => super::assembly::text(words).map_err(other)?,
        };
        Ok(text.into_bytes())
    }
}

/// A job under way.
pub(super) struct Work<'a> {
    job: &'a Job,
    compiler: &'a Compiler,
    /// What was read from standard input.
    text: Vec<u8>,
    pub shader: Option<Shader>,
    pub warnings: Vec<Diagnostic>,
    files: Option<Vec<PathBuf>>,
    streamed: Vec<(Destination, Vec<u8>)>,
}

impl<'a> Work<'a> {
    pub(super) fn new(job: &'a Job, compiler: &'a Compiler, text: Vec<u8>) -> Self {
        Self {
            job,
            compiler,
            text,
            shader: None,
            warnings: Vec::new(),
            files: None,
            streamed: Vec::new(),
        }
    }

    fn finish(&mut self) -> Result<(), Failure> {
        if let Input::Standard(_) = self.job.input {
            io::stdin().read_to_end(&mut self.text).map_err(other)?;
        }
        (self.products()?.iter())
            .try_for_each(|(destination, bytes)| destination.write(bytes))
            .map_err(Failure::Other)
    }

    /// Makes every product, and returns those that go to files.
    pub(super) fn products(&mut self) -> Result<Vec<(&'a Destination, Vec<u8>)>, Failure> {
        if self.job.outputs.is_empty() {
            self.make(&Product::Text(Form::Nothing))?;
        }
        let mut files = Vec::new();
        for (product, destination) in &self.job.outputs {
            let bytes = self.make(product)?;
            match destination {
                Destination::File(_) => files.push((destination, bytes)),
                _ => self.streamed.push((destination.clone(), bytes)),
            }
        }
        Ok(files)
    }

    fn make(&mut self, product: &Product) -> Result<Vec<u8>, Failure> {
        let text = match product {
            Product::Words(encoding) => {
                return match &self.job.input {
                    Input::Module(path) => {
                        self.files = Some(vec![path.clone()]);
                        encode_file(path, encoding)
                    }
                    _ => encoding.bytes(self.shader()?.words()),
                };
            }
            Product::Text(form) => self.print(*form)?,
            Product::Reflection => self.shader()?.reflection().to_json() + "\n",
            #[cfg(feature = "naga")]
            Product::Wgsl => self.shader()?.to_wgsl()?,
            #[cfg(feature = "naga")]
            Product::Msl => self.shader()?.to_msl()?,
            #[cfg(not(feature = "naga"))]
            Product::Wgsl | Product::Msl => {
                return Err(other("this hlslc was built without its `naga` feature"));
            }
            Product::Dependencies(target) => depfile::rule(target, self.files()?),
            Product::Includes => {
                let main = self.job.input.name();
                let included = self.files()?.iter().filter(|file| *file != main);
                let line = |(index, file): (usize, &PathBuf)| {
                    format!("; Opening file [{}], stack top [{index}]\n", file.display())
                };
                included.enumerate().map(line).collect()
            }
        };
        Ok(text.into_bytes())
    }

    fn files(&mut self) -> Result<&[PathBuf], Failure> {
        if self.files.is_none() {
            self.print(Form::Preprocessed)?;
        }
        Ok(self.files.as_deref().unwrap_or_default())
    }

    fn shader(&mut self) -> Result<&Shader, Failure> {
        let shader = match self.shader.take() {
            Some(shader) => shader,
            None => {
                let shader = self.compiler.compile(self.source(), &self.job.options)?;
                self.warnings = shader.warnings().to_vec();
                self.files = Some(shader.files().to_vec());
                shader
            }
        };
        Ok(self.shader.insert(shader))
    }

    fn print(&mut self, form: Form) -> Result<String, Failure> {
        let printed = self
            .compiler
            .print(self.source(), &self.job.options, form)?;
        if self.shader.is_none() {
            self.warnings = printed.warnings().to_vec();
            self.files = Some(printed.files().to_vec());
        }
        Ok(printed.into_text())
    }

    fn source(&self) -> Source<'_> {
        match self.job.input.path() {
            Some(path) => Source::file(path),
            None => Source::text(self.job.input.name(), &self.text),
        }
    }
}

fn encode_file(path: &Path, encoding: &Encoding) -> Result<Vec<u8>, Failure> {
    let named = |problem: &dyn fmt::Display| other(format!("{}: {problem}", path.display()));
    let bytes = fs::read(path).map_err(|error| named(&error))?;
    let words = crate::words_from_bytes(&bytes).map_err(|error| named(&error))?;
    encoding.bytes(&words).map_err(|failure| match failure {
        Failure::Other(problem) => named(&problem),
        failure => failure,
    })
}

fn other(problem: impl fmt::Display) -> Failure {
    Failure::Other(problem.to_string())
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        Self::Compiler(error)
    }
}
