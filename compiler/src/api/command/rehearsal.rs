//! A command line, run on a text in memory with nothing written.
//!
//! The items here are public only for the mutation test and the fuzz targets, and may change in any
//! release.

use std::ffi::OsString;

use super::job::{Failure, Input, Job, Work};
use super::plan::Request;
use super::reporter::Reporter;
use crate::{Compiler, Error, Options, Shader};

/// The first job of a command line.
pub struct Rehearsal {
    job: Job,
    reporter: Reporter,
}

impl Rehearsal {
    /// `None` if the arguments are wrong or ask for no work. The first is the program's name.
    pub fn new(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Option<Self> {
        let (_, request) = super::read(arguments.into_iter().map(Into::into).collect());
        let Ok(Request::Run(plan)) = request else {
            return None;
        };
        let mut job = plan.jobs.into_iter().next()?;
        job.input = Input::Standard(job.input.name().to_owned());
        let reporter = plan.reporter;
        Some(Self { job, reporter })
    }

    pub fn options(&mut self) -> &mut Options {
        &mut self.job.options
    }

    /// Makes every product and message, with `text` as the input. It gives the module if one was
    /// made, and no error for a failure that is not the compiler's.
    pub fn run(&self, compiler: &Compiler, text: &[u8]) -> (Option<Shader>, Option<Error>) {
        let mut work = Work::new(&self.job, compiler, text.to_vec());
        let failure = work.products().err();
        (self.reporter).report(&self.job.input, &work.warnings, failure.as_ref());
        match failure {
            Some(Failure::Compiler(error)) => (work.shader, Some(error)),
            _ => (work.shader, None),
        }
    }
}
