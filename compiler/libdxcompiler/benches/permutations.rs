//! Compiles many shaders on one thread, with this library and with DXC's in turn, and prints the
//! ratio of their processor times.
//!
//! ```text
//! HLSLC_DXC=/path/to/libdxcompiler.so cargo bench -p libdxcompiler [-- LIST...]
//! ```
//!
//! A LIST is as for the `ratios` benchmark. With none, one material's permutations are compiled.

#[path = "../../program/benches/ratios/inputs.rs"]
#[expect(dead_code, reason = "no shader is generated here")]
mod inputs;
#[path = "../../program/benches/ratios/list.rs"]
#[expect(dead_code, reason = "the ordinary shaders have no permutations")]
mod list;
#[path = "../../program/benches/ratios/table.rs"]
mod table;

use std::collections::HashMap;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::{env, fs};

use cpu_time::ThreadTime;
use hassle_rs::{Dxc, DxcIncludeHandler};
use list::List;
use table::{median, row};

const SHADERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../benches/shaders");

fn main() {
    let name = format!("{DLL_PREFIX}dxcompiler{DLL_SUFFIX}");
    let ours = Dxc::new(Some(env::current_exe().unwrap().with_file_name(name))).unwrap();
    let path = env::var_os(hlslc::dxc_call::REAL_DXC).expect("HLSLC_DXC names DXC's library");
    let theirs = Dxc::new(Some(path.into())).unwrap();
    let mut lists = List::given();
    if lists.is_empty() {
        let line = |number| format!("-spirv -T ps_6_0 -DWITHOUT={number} {}", inputs::MATERIAL);
        let lines = (0..inputs::PERMUTATIONS).map(line);
        lists.push(List::new("a material", inputs::path(""), lines));
    }
    for list in lists {
        env::set_current_dir(&list.folder).unwrap();
        // As in an engine's build, a library compiles one shader after another.
        let [every, reached, theirs] = [
            (&ours, None),
            (&ours, Some("--reached-only")),
            (&theirs, None),
        ]
        .map(|(library, flag)| {
            let mut files = Files::default();
            let compile = |command: &Vec<_>| compile(library, command, flag, &mut files);
            Vec::from_iter(list.commands.iter().map(compile))
        });
        println!("{}", list.name);
        for (name, ours) in [("every body", every), ("  with --reached-only", reached)] {
            let both = ours.iter().zip(&theirs).filter_map(|(a, b)| a.zip(*b));
            let of = |figure: fn((f64, f64)) -> f64| median(both.clone().map(figure));
            let details = format!(
                "{:5.1}x the speed ({:.2} and {:.1} ms each, where both compile {} of {})",
                of(|(ours, theirs)| theirs / ours),
                of(|(ours, _)| ours),
                of(|(_, theirs)| theirs),
                both.clone().count(),
                list.commands.len(),
            );
            row(name, &details);
        }
    }
}

/// Reads each file from disk once.
#[derive(Default)]
struct Files(HashMap<String, Option<String>>);

impl DxcIncludeHandler for Files {
    fn load_source(&mut self, name: String) -> Option<String> {
        let read = |name: &String| Some(String::from_utf8_lossy(&fs::read(name).ok()?).into());
        self.0.entry(name).or_insert_with_key(read).clone()
    }
}

/// The milliseconds that it takes, if it succeeds.
fn compile(dxc: &Dxc, command: &[String], flag: Option<&str>, files: &mut Files) -> Option<f64> {
    let (name, arguments) = command.split_last()?;
    let mut arguments: Vec<&str> = arguments.iter().map(String::as_str).chain(flag).collect();
    let mut take = |flag| {
        let position = arguments.iter().position(|&each| each == flag)?;
        arguments.drain(position..position + 2).nth(1)
    };
    let (entry, profile) = (take("-E").unwrap_or("main"), take("-T")?);
    let text = files.load_source(name.clone())?;
    let (compiler, library) = (dxc.create_compiler().ok()?, dxc.create_library().ok()?);
    let blob = library.create_blob_with_encoding_from_str(&text).ok()?;
    let start = ThreadTime::now();
    let result = compiler.compile(&blob, name, entry, profile, &arguments, Some(files), &[]);
    result.is_ok().then(|| start.elapsed().as_secs_f64() * 1e3)
}
