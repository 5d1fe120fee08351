//! Packs `shaders/` and `expected/` into one file, which the program embeds, and names two
//! conditions: `browser`, and `vulkan` where wgpu is built with it.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(browser, vulkan)");
    if env::var("CARGO_CFG_TARGET_FAMILY").as_deref() == Ok("wasm") {
        // A page fetches its suite.
        println!("cargo::rustc-cfg=browser");
        return Ok(());
    }
    if env::var("CARGO_CFG_TARGET_VENDOR").as_deref() != Ok("apple") {
        println!("cargo::rustc-cfg=vulkan");
    }
    // `suite/` holds links to the two folders, which `cargo package` follows. A checkout made
    // without links still has the folders themselves above this crate.
    let root = Path::new(if Path::new("suite/shaders").is_dir() {
        "suite"
    } else {
        ".."
    });
    let mut packed = Vec::new();
    for folder in ["shaders", "expected"] {
        pack(root, folder, &mut packed)?;
        // Within a checkout the folders are read directly, so editing a case need not rebuild a
        // development build.
        if env::var("PROFILE").as_deref() == Ok("release") {
            println!("cargo::rerun-if-changed={}", root.join(folder).display());
        }
    }
    let output = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(output.join("suite.bin"), packed)
}

fn pack(root: &Path, name: &str, packed: &mut Vec<u8>) -> io::Result<()> {
    let path = root.join(name);
    if path.is_dir() {
        let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by_key(fs::DirEntry::file_name);
        return entries.iter().try_for_each(|entry| {
            pack(
                root,
                &format!("{name}/{}", entry.file_name().display()),
                packed,
            )
        });
    }
    let contents = fs::read(path)?;
    packed.extend(name.bytes().chain([0]));
    packed.extend((contents.len() as u32).to_le_bytes());
    packed.extend(contents);
    Ok(())
}
