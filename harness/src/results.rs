//! The result file: JSON Lines, one [`Line`] each.
//!
//! A file is one `run` line, then `source` and `test` lines as tests finish, then one `end` line.
//! Each line is written whole and flushed, so a killed run leaves a file whose whole lines are
//! good and which lacks its `end`. A `source` line comes before the first test that names its hash.
//! New optional fields keep the version; any other change raises it.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

pub(crate) const VERSION: u32 = 1;
/// Starts the reason of a test that a known failure keeps from running.
pub(crate) const LISTED_SKIP: &str = "known failure, not run: ";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(crate) enum Line {
    Run(Box<Run>),
    Source(CaseSource),
    Test(Box<Test>),
    End(End),
}

/// One invocation of `shadeproof run`, which may cover several adapters and routes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Run {
    pub version: u32,
    /// Unique to this file.
    pub id: String,
    /// Seconds since 1970, UTC.
    pub time: u64,
    /// Of the repository that holds the cases.
    pub commit: Option<String>,
    pub machine: String,
    pub harness_version: String,
    pub compiler: CompilerIdentity,
    pub adapters: Vec<AdapterIdentity>,
    /// Those that it set out to take, where an adapter has them. Beside others, `native` takes only
    /// what `spirv` skips. Release 0.1.0 left this out.
    #[serde(default)]
    pub routes: Vec<Route>,
    pub shard: Option<Shard>,
    /// Shared by the shards of one run, such as a CI run's number.
    pub batch: Option<String>,
    /// Keeps apart set-ups whose adapters have one id, such as a stable and a beta driver.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Whether filters left tests out, so that an absent test need not be gone.
    pub filtered: bool,
    /// Whether it ran under the validation layer.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub validated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CompilerIdentity {
    /// `hlslc`, `glslang`, `dxc` or `slangc`.
    pub name: String,
    pub version: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct AdapterIdentity {
    /// Its name in test names, such as `vulkan-llvmpipe`. It is unique within a run, and holds no
    /// version, so it outlives a driver update.
    pub id: String,
    /// `vulkan`, `metal`, `dx12`, `gl`, or `webgpu` in a browser.
    pub backend: String,
    /// Such as `NVIDIA` or `Mesa`; the PCI id in hexadecimal where the name is not known.
    pub vendor: String,
    pub vendor_id: u32,
    /// As the driver gives it, such as `llvmpipe (LLVM 15.0.6, 256 bits)`.
    pub device: String,
    pub device_id: u32,
    pub driver: String,
    pub driver_version: String,
}

impl AdapterIdentity {
    /// Only Vulkan takes SPIR-V as it is.
    pub fn routes(&self) -> &'static [Route] {
        match self.backend.as_str() {
            "vulkan" => &[Route::Spirv, Route::Naga, Route::Native],
            _ => &[Route::Naga],
        }
    }
}

/// The `index`th of `count` parts, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub index: u32,
    pub count: u32,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once('/')
            .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)))
            .filter(|&(index, count)| (1..=count).contains(&index))
            .map(|(index, count)| Self { index, count })
            .ok_or("a shard is I/N with I from 1 to N, such as 2/4")
    }
}

/// How a module reaches the driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(not(browser), derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Route {
    /// As it is, on Vulkan only
    Spirv,
    /// Through naga, on any backend
    Naga,
    /// Vulkan without wgpu, and with nothing lowered
    Native,
}

impl fmt::Display for Route {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Spirv => "spirv",
            Self::Naga => "naga",
            Self::Native => "native",
        })
    }
}

/// The text of a case's files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CaseSource {
    /// Changes when the files do, apart from their line ends and byte-order marks.
    pub hash: String,
    pub files: Vec<SourceFile>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SourceFile {
    /// Relative to the suite, with forward slashes.
    pub path: String,
    pub text: String,
}

/// One case on one route and adapter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Test {
    /// `AREA/NAME`, then `[VARIANT]` where the file has several.
    pub case: String,
    pub route: Route,
    /// An [`AdapterIdentity::id`] of the run.
    pub adapter: String,
    pub outcome: Outcome,
    /// Why it was skipped, why its failure is expected, or in one line why it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The whole failure as the terminal shows it. A flake has that of its failed attempt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub details: Option<String>,
    /// What the worker printed during a test that did not pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    /// What the harness did for the case that a host program would not, such as relinking its stages.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    pub seconds: f64,
    /// The part of `seconds` that wgpu and the driver took in the first attempt.
    #[serde(default)]
    pub adapter_seconds: f64,
    /// A [`CaseSource::hash`].
    pub case_hash: String,
    /// Of the modules as the compiler gave them. `None` when none was built.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub module_hash: Option<String>,
    /// The checks that failed, or the first few when all passed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<CheckResult>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub precision: Vec<Precision>,
}

impl Test {
    /// Its name in libtest's output.
    pub fn name(&self) -> String {
        test_name(&self.case, self.route, &self.adapter)
    }
}

pub(crate) fn test_name(case: &str, route: Route, adapter: &str) -> String {
    format!("{case}::{route}::{adapter}")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Outcome {
    Pass,
    Fail,
    /// The worker died or lost its device, or the compiler or naga panicked.
    Crash,
    Timeout,
    Skip,
    ExpectedFailure,
    UnexpectedPass,
    /// It failed, and then passed when retried.
    Flake,
}

impl Outcome {
    pub const ALL: [Self; 8] = [
        Self::Pass,
        Self::Fail,
        Self::Crash,
        Self::Timeout,
        Self::Skip,
        Self::ExpectedFailure,
        Self::UnexpectedPass,
        Self::Flake,
    ];

    /// The history stores these words, so they cannot change.
    pub fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
            Self::Skip => "skip",
            Self::ExpectedFailure => "expected failure",
            Self::UnexpectedPass => "unexpected pass",
            Self::Flake => "flake",
        }
    }

    /// Whether it makes the run fail.
    pub fn is_failure(self) -> bool {
        matches!(
            self,
            Self::Fail | Self::Crash | Self::Timeout | Self::UnexpectedPass
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CheckResult {
    pub label: String,
    /// How many values were compared.
    pub compared: usize,
    /// How many of them were wrong.
    pub wrong: usize,
    /// Whether `shadeproof bless` recorded the expected values, rather than someone deriving them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub recorded: bool,
    /// The first few wrong values, or the first few values when none is wrong.
    pub values: Vec<ValueResult>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub images: Option<Images>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ValueResult {
    /// Such as `[3]`, `(2, 5).g` or `test(1.5)`.
    pub place: String,
    pub expected: String,
    /// Empty for an interval.
    pub expected_bits: String,
    pub actual: String,
    pub actual_bits: String,
    pub ok: bool,
}

/// PNG files, in base64 in the result file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Images {
    pub expected: Png,
    pub actual: Png,
    pub difference: Png,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub texels: Option<Texels>,
}

/// The values behind the pictures, which have only eight bits of three channels.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Texels {
    /// `float`, `unorm`, `snorm`, `unsigned` or `signed`.
    pub class: String,
    /// Of one channel.
    pub bytes: usize,
    pub channels: usize,
    /// Of the pictures' first texel in the texture.
    pub origin: [u32; 3],
    /// Of one slice. The pictures have the slices one below another.
    pub rows: u32,
    /// A grey picture with a pixel for each byte, which any browser can unpack.
    pub expected: Png,
    pub actual: Png,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Png(pub Vec<u8>);

impl From<Png> for String {
    fn from(png: Png) -> Self {
        base64::Engine::encode(&base64::prelude::BASE64_STANDARD, png.0)
    }
}

impl TryFrom<String> for Png {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        base64::Engine::decode(&base64::prelude::BASE64_STANDARD, text).map(Self)
    }
}

/// The worst error of a sweep that ran on the adapter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Precision {
    pub intrinsic: String,
    /// From the real result, in units of its last place. JSON has no infinity, so with `unbounded`
    /// it is the largest finite number.
    pub worst_ulps: f64,
    /// The call that gave `worst_ulps`.
    pub at: String,
    /// Of the results that are finite.
    pub worst_absolute: f64,
    /// Why the error has no size, such as `4096 of 4096 results are NaN or infinite`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unbounded: Option<String>,
    /// The reason of the known failure that allows an error of this size.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known: Option<String>,
}

impl Precision {
    /// Gives it the worst mark that there is.
    pub fn unbind(&mut self, at: String, why: String) {
        (self.worst_ulps, self.at, self.unbounded) = (f64::MAX, at, Some(why));
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct End {
    pub tests: usize,
    pub seconds: f64,
    /// Whether Ctrl-C stopped the run before its last test.
    pub interrupted: bool,
}

/// Sixteen hexadecimal digits that change when any part does.
pub(crate) fn hash<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let chain = |seed, part| xxhash_rust::xxh3::xxh3_64_with_seed(part, seed);
    format!("{:016x}", parts.into_iter().fold(0, chain))
}

pub(crate) struct Writer(File);

impl Writer {
    pub fn create(path: &Path) -> io::Result<Self> {
        File::create(path).map(Self)
    }

    pub fn write(&mut self, line: &Line) -> io::Result<()> {
        let mut text = serde_json::to_vec(line)?;
        text.push(b'\n');
        self.0.write_all(&text)
    }
}
