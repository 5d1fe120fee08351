//! The `hlslc` program, run in a folder of its own as a build would run it.

#[cfg(unix)]
mod build_systems;
mod dxc;
mod khronos;
mod native;
#[path = "../../../tests/suite/shaders.rs"]
pub mod shaders;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

const HLSLC: &str = env!("CARGO_BIN_EXE_hlslc");

const PIXEL: &str = "float4 main(float2 uv : TEXCOORD) : SV_Target { return uv.xyxy; }\n";
const VERTEX: &str = "float4 main(float4 p : POSITION) : SV_Position { return p; }\n";
const COMPUTE: &str =
    "RWStructuredBuffer<uint> io;\n[numthreads(8, 1, 1)] void main() { io[0] = 1; }\n";
/// Its error is on line 2.
const BROKEN: &str = "\n#error not today\n";
/// It truncates a vector on line 1.
const TRUNCATING: &str = "float2 main(float4 v : COLOR) : SV_Target { return v; }\n";

/// One resource of each kind, each with its own register number.
const RESOURCES: &str = "
    Texture2D<float> image : register(t1);
    SamplerState filter : register(s2);
    RWTexture2D<float> target : register(u3);
    cbuffer constants : register(b4) { float k; };
    StructuredBuffer<float> table : register(t5);
    RWStructuredBuffer<float> sums : register(u6);
    Texture2D<float> far : register(t7, space1);
    [numthreads(1, 1, 1)] void main() {
        sums[0] = image.SampleLevel(filter, 0, 0) + k + table[0] + far[uint2(0, 0)];
        target[uint2(0, 0)] = 1;
    }";

struct Project(TempDir);

#[derive(Debug)]
struct Run {
    status: i32,
    output: String,
    messages: String,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            project.write(name, text);
        }
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    #[track_caller]
    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    #[track_caller]
    fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// The names in the top folder, sorted.
    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// The listing of a module that `spirv-val` accepts.
    #[track_caller]
    fn listing(&self, name: &str) -> String {
        let bytes = self.bytes(name);
        let mut newest = hlslc::Options::default();
        newest.vulkan = hlslc::VulkanVersion::V1_3;
        shaders::validate(&bytes, &newest);
        shaders::squeezed_listing(&hlslc::words_from_bytes(&bytes).unwrap())
    }

    /// Each resource as `SET.BINDING`, sorted.
    #[track_caller]
    fn bindings(&self, name: &str) -> String {
        let listing = self.listing(name);
        let decorated = |decoration: &'static str| {
            listing.lines().filter_map(move |line| {
                let (id, number) = line.split_once(decoration)?;
                Some((id, number.parse::<u32>().unwrap()))
            })
        };
        let set_of = |id| {
            decorated(" DescriptorSet ")
                .find(|&(other, _)| other == id)
                .unwrap()
                .1
        };
        let mut pairs: Vec<_> = decorated(" Binding ")
            .map(|(id, binding)| (set_of(id), binding))
            .collect();
        pairs.sort();
        let pairs: Vec<_> = pairs
            .iter()
            .map(|(set, binding)| format!("{set}.{binding}"))
            .collect();
        pairs.join(" ")
    }

    /// `line` is split at each space, so two spaces make an empty argument.
    fn run(&self, line: &str) -> Run {
        self.run_program(Path::new(HLSLC), line, "")
    }

    /// Returns the standard output.
    #[track_caller]
    fn succeed(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.status, 0, "{line}\n{}", run.messages);
        run.output
    }

    /// Returns the standard error.
    #[track_caller]
    fn fail(&self, line: &str, status: i32) -> String {
        let run = self.run(line);
        assert_eq!(run.status, status, "{line}\n{}", run.messages);
        run.messages
    }

    fn run_program(&self, program: &Path, line: &str, input: &str) -> Run {
        let mut child = Command::new(program)
            .args(line.split(' '))
            .current_dir(self.0.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap_or_else(|error| panic!("cannot run {}: {error}", program.display()));
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        let finished = child.wait_with_output().unwrap();
        Run {
            status: finished.status.code().unwrap(),
            output: String::from_utf8_lossy(&finished.stdout).into_owned(),
            messages: String::from_utf8_lossy(&finished.stderr).into_owned(),
        }
    }

    /// A link to `hlslc` under another tool's name.
    #[cfg(unix)]
    fn link(&self, name: &str) -> PathBuf {
        std::os::unix::fs::symlink(HLSLC, self.path(name)).unwrap();
        self.path(name)
    }
}

/// The hexadecimal numbers in the text of an array.
fn numbers(text: &str) -> Vec<u32> {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric());
    let digits = words.filter_map(|word| word.strip_prefix("0x"));
    digits
        .map(|digits| u32::from_str_radix(digits, 16).unwrap())
        .collect()
}

fn entry_point(listing: &str) -> &str {
    listing
        .lines()
        .find(|line| line.starts_with("EntryPoint"))
        .unwrap()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

#[test]
fn every_command_line_takes_reached_only() {
    let text = format!("int unused() {{ return missing; }}\n{PIXEL}");
    let project = Project::new(&[("a.frag", &text)]);
    for line in [
        "a.frag -o a.spv",
        "dxc -spirv -T ps_6_0 a.frag -Fo a.spv",
        "glslang -D -V -e main a.frag -o a.spv",
        "glslc -x hlsl a.frag -o a.spv",
    ] {
        assert_ne!(project.run(line).status, 0, "{line}");
        project.succeed(&format!("{line} --reached-only"));
        assert_has(&project.listing("a.spv"), "EntryPoint Fragment");
        fs::remove_file(project.path("a.spv")).unwrap();
    }
}
