//! The library's entry: a source and options in, a shader or an error out.
//!
//! A [`Compiler`] holds only the files that it has read. Everything else belongs to one
//! compilation, so any number may run at once, and one that panics spoils nothing.

mod build_script;
#[cfg(test)]
mod codes;
mod command;
mod error;
mod pipeline;
mod products;
#[cfg(feature = "naga")]
mod translate;

use std::fmt;
use std::path::{Path, PathBuf};

pub use self::command::call;
#[cfg(feature = "cli")]
pub use self::command::{rehearsal, run_program};
pub use self::error::{Error, ErrorKind};
use self::pipeline::Compilation;
pub use self::products::{Form, Printed, Shader};
#[cfg(feature = "naga")]
pub use self::translate::browser::browser_wgsl;
use crate::base::options::Options;
use crate::base::source::{FileSystem, Includes};

/// Compiles shaders. Share one between compiles, on any number of threads, and each included file
/// is read and lexed only once. Make a new one to see files that have changed.
///
/// ```
/// use hlslc::{Compiler, Options, Source};
///
/// let text = "RWStructuredBuffer<uint> counts : register(u2);
///             [numthreads(64, 1, 1)]
///             void main(uint id : SV_DispatchThreadID) { counts[id] += 1; }";
/// let shader = Compiler::new().compile(Source::text("count.hlsl", text), &Options::default())?;
///
/// assert_eq!(shader.reflection().workgroup_size, Some([64, 1, 1]));
/// assert_eq!(shader.reflection().resources[0].binding, 2);
/// # Ok::<(), hlslc::Error>(())
/// ```
#[derive(Default)]
pub struct Compiler {
    disk: FileSystem,
    includes: Option<Box<dyn Includes + Send + Sync>>,
}

/// The main file of a shader.
#[derive(Clone, Debug)]
pub struct Source<'a> {
    path: PathBuf,
    text: Option<&'a [u8]>,
}

impl Compiler {
    /// A compiler that reads from the file system.
    pub fn new() -> Self {
        Self::default()
    }

    /// A compiler that asks `includes` for every included file, in place of searching
    /// [`Options::include_paths`].
    pub fn with_includes(includes: impl Includes + Send + Sync + 'static) -> Self {
        Self {
            includes: Some(Box::new(includes)),
            ..Self::default()
        }
    }

    /// Compiles the entry points that the options ask for into one SPIR-V module.
    ///
    /// # Errors
    ///
    /// When the source cannot be read or has errors. See [`ErrorKind`].
    pub fn compile(&self, source: Source<'_>, options: &Options) -> Result<Shader, Error> {
        let ((words, reflection), record) = self.run(&source, options, Compilation::module)?;
        Ok(Shader {
            name: source.path,
            words,
            reflection,
            record,
        })
    }

    /// Compiles only as far as `form`, and prints that.
    ///
    /// # Errors
    ///
    /// When the source cannot be read, or has errors that are found before that point.
    pub fn print(
        &self,
        source: Source<'_>,
        options: &Options,
        form: Form,
    ) -> Result<Printed, Error> {
        let mut options = options.clone();
        // Uncalled functions are otherwise left unexpanded.
        options.keep_uncalled |= form == Form::Tree && !options.reached_only;
        let (text, record) = self.run(&source, &options, |compilation| compilation.text(form))?;
        Ok(Printed { text, record })
    }
}

impl fmt::Debug for Compiler {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Compiler").finish_non_exhaustive()
    }
}

impl<'a> Source<'a> {
    /// The file at `path`.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self {
            path: path.as_ref().to_owned(),
            text: None,
        }
    }

    /// Text in memory, as a string or as a file's bytes. Messages call it `name`, and `#include`
    /// looks first in the folder that `name` is in.
    pub fn text(name: impl AsRef<Path>, text: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Self {
            text: Some(text.as_ref()),
            ..Self::file(name)
        }
    }
}
