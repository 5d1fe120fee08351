//! The ways in for the fuzz targets. They are no part of the API.

use std::path::Path;

use crate::evaluate::{self, Launch, Work};
use crate::read::{FORMATS, native};
use crate::reflect::Interface;
use crate::syntax;

/// Reads the text in every format. As a case of our own, it is the TOML file and then, after a NUL,
/// the shader.
pub fn read_case(text: &str) {
    for (_, read) in FORMATS {
        drop(read(Path::new("any"), text));
    }
    let (expected, shader) = text.split_once('\0').unwrap_or((text, ""));
    let variants = native::read(
        native::Files {
            suite: ".".into(),
            shader_path: "any.hlsl".into(),
            shader_name: "any.hlsl".into(),
            shader: shader.into(),
            expected_path: "any.toml".into(),
            expected_name: "any.toml".into(),
            expected: expected.into(),
        },
        native::Host::Program,
    );
    for (_, build) in variants.iter().take(2) {
        drop(build());
    }
}

pub fn reflect(words: &[u32]) {
    drop(Interface::read(words));
}

/// Prints the text as the reducer does, and runs one group of its `main`.
pub fn evaluate(text: &str) {
    let file = syntax::parse(text);
    drop(syntax::parse(&file.to_string()));
    let mut launch = Launch {
        entry: "main".into(),
        work: Work::Groups(1),
        settings: Default::default(),
        buffers: Default::default(),
    };
    for input in evaluate::inputs(&file, &launch).unwrap_or_default() {
        launch.buffers.insert(input.name, vec![1; 256]);
    }
    drop(evaluate::evaluate(&file, &launch));
}
