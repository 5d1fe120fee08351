//! The processor time and the memory of a compiler's process.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use wait4::Wait4;

use super::table::median;

const HLSLC: &str = env!("CARGO_BIN_EXE_hlslc");

/// A command line that compiles one shader.
#[derive(Clone)]
pub struct Invocation {
    words: Vec<OsString>,
    folder: PathBuf,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub milliseconds: f64,
    /// Peak resident memory.
    pub mebibytes: f64,
}

impl Invocation {
    /// hlslc, hlslc with `--reached-only`, and DXC, with the same arguments.
    pub fn with_dxc(folder: &Path, arguments: &[String], output: &Path) -> [Self; 3] {
        Self::rivals("dxc").map(|mut command| {
            command.folder = folder.into();
            command.with(arguments).with(["-Fo"]).with([output])
        })
    }

    /// The same with glslang. The stage is `shader`'s extension.
    pub fn with_glslang(shader: &Path, flags: &[&str], output: &Path) -> [Self; 3] {
        Self::rivals("glslang").map(|command| {
            let command = command.with(["-D", "-V", "-e", "main", "--amb", "--aml"]);
            command.with(flags).with([shader, "-o".as_ref(), output])
        })
    }

    pub fn native(shader: &Path, product: &str, output: &Path) -> Self {
        Self::of(&[HLSLC, "--emit", product]).with([shader, "-o".as_ref(), output])
    }

    /// The milliseconds that it spends in itself and in the kernel, if it succeeds.
    pub fn run(&self) -> Option<f64> {
        let mut command = self.command(&self.words);
        let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let used = child.and_then(Wait4::wait4);
        let used = used.unwrap_or_else(|error| missing(&command, &error));
        let time = used.rusage.utime + used.rusage.stime;
        used.status.success().then_some(time.as_secs_f64() * 1e3)
    }

    fn rivals(peer: &str) -> [Self; 3] {
        [
            &[HLSLC, peer][..],
            &[HLSLC, peer, "--reached-only"],
            &[peer],
        ]
        .map(Self::of)
    }

    fn of(words: &[&str]) -> Self {
        Self {
            words: words.iter().map(OsString::from).collect(),
            folder: ".".into(),
        }
    }

    fn with(mut self, words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.words.extend(words.into_iter().map(Into::into));
        self
    }

    fn command(&self, words: &[OsString]) -> Command {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(&self.folder);
        command
    }

    /// The timed run is the second, so that it follows the same program, as in a build.
    fn cost(&self) -> Option<Cost> {
        Some(Cost {
            mebibytes: self.mebibytes()?,
            milliseconds: self.run()?,
        })
    }

    /// A child's peak includes its parent's, so the parent must be GNU time and not this program.
    fn mebibytes(&self) -> Option<f64> {
        let mut command = self.command(&Self::of(&["time", "-f", "%M"]).with(&self.words).words);
        let output = (command.output()).unwrap_or_else(|error| missing(&command, &error));
        let said = String::from_utf8_lossy(&output.stderr);
        let kibibytes: f64 = said.lines().last()?.parse().ok()?;
        Some(kibibytes / 1024.0)
    }
}

/// Median costs, unless a command fails. The commands take turns, so that other load on the machine
/// falls on all alike.
pub fn measure<const N: usize>(commands: &[Invocation; N], rounds: usize) -> Option<[Cost; N]> {
    let round = |_| commands.iter().map(Invocation::cost).collect();
    let costs: Vec<Vec<Cost>> = (0..rounds).map(round).collect::<Option<_>>()?;
    Some(std::array::from_fn(|i| Cost {
        milliseconds: median(costs.iter().map(|round| round[i].milliseconds)),
        mebibytes: median(costs.iter().map(|round| round[i].mebibytes)),
    }))
}

fn missing(command: &Command, error: &std::io::Error) -> ! {
    let program = command.get_program().display();
    panic!("cannot run {program}, which must be on the PATH: {error}")
}
