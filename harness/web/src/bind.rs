//! `bind FOLDER MODULE...` writes each WebAssembly module's JavaScript and types into the folder.
//!
//! This is `wasm-bindgen --target web`. Its version must be that of the modules' library, which the
//! lock file sees to.

use anyhow::Context;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> anyhow::Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let folder = arguments.next().context("usage: bind FOLDER MODULE...")?;
    arguments.try_for_each(|module| {
        let mut bindgen = Bindgen::new();
        bindgen.input_path(module).web(true)?.typescript(true);
        bindgen.remove_name_section(true).generate(&folder)
    })
}
