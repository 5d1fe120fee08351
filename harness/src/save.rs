//! A case that a command made in, its two files out. An existing case is never replaced.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use serde::Serialize;
use toml::{Table, Value, toml};

use crate::case::{Case, Class, HeapStrides, HlslVersion, Layout, Scalar, Settings, Unrunnable};
use crate::read::native::{self, Files};

#[derive(Clone)]
pub(crate) struct CaseText {
    pub shader: String,
    /// Says where the expected values come from.
    pub comment: String,
    pub expected: Table,
}

impl CaseText {
    /// A pipeline case with no variants and no includes, as `run` would read it.
    pub fn read(&self) -> Result<Case, Unrunnable> {
        let files = Files {
            suite: PathBuf::new(),
            shader_path: "shader.hlsl".into(),
            shader_name: "shader.hlsl".into(),
            shader: self.shader.clone(),
            expected_path: "expected.toml".into(),
            expected_name: "expected.toml".into(),
            expected: self.expected.to_string(),
        };
        let (_, recipe) = native::read(files, native::Host::Program).swap_remove(0);
        recipe()
    }

    /// Each with its path in a suite. The TOML file is the last.
    pub fn files(&self, name: &Path) -> Vec<(PathBuf, String)> {
        let comment = self.comment.lines().map(|line| format!("# {line}\n"));
        let expected = comment.collect::<String>() + &self.expected.to_string();
        let path = |folder: &str, end| Path::new(folder).join(name).with_added_extension(end);
        vec![
            (path("shaders", "hlsl"), self.shader.clone()),
            (path("expected", "toml"), expected),
        ]
    }
}

/// Gives the path of the last.
pub(crate) fn write(
    folder: &Path,
    files: &[(PathBuf, impl AsRef<[u8]>)],
) -> anyhow::Result<PathBuf> {
    let paths: Vec<_> = files.iter().map(|(path, _)| folder.join(path)).collect();
    if let Some(path) = paths.iter().find(|path| path.exists()) {
        bail!("{} is already there", path.display());
    }
    for (path, (_, contents)) in paths.iter().zip(files) {
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| File::create_new(path)?.write_all(contents.as_ref()))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    paths.into_iter().next_back().context("there is no file")
}

/// Where other files have these names, the new ones get a number.
pub(crate) fn write_beside(folder: &Path, files: &[(PathBuf, String)]) -> anyhow::Result<PathBuf> {
    let numbered = |number: usize| -> Vec<_> {
        let rename = |(path, text): &(PathBuf, String)| {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(if number > 1 {
                format!("_{number}")
            } else {
                String::new()
            });
            let path = path
                .with_file_name(name)
                .with_added_extension(path.extension().unwrap_or_default());
            (path, text.clone())
        };
        files.iter().map(rename).collect()
    };
    let is_free =
        |files: &Vec<(PathBuf, _)>| !files.iter().any(|(path, _)| folder.join(path).exists());
    write(
        folder,
        &(1..)
            .map(numbered)
            .find(is_free)
            .expect("some number is free"),
    )
}

/// The keys for those that are not the default.
pub(crate) fn settings(settings: &Settings) -> Table {
    let defines = settings.defines.iter().cloned();
    let defines: Table = defines.map(|(name, text)| (name, text.into())).collect();
    let keys = [
        (
            "hlsl",
            spelling(settings.version),
            settings.version != HlslVersion::default(),
        ),
        (
            "layout",
            spelling(settings.layout),
            settings.layout != Layout::default(),
        ),
        (
            "flags",
            spelling(&settings.flags),
            !settings.flags.is_empty(),
        ),
        (
            "heap_strides",
            spelling(settings.heap_strides),
            settings.heap_strides != HeapStrides::default(),
        ),
        ("defines", defines.into(), !settings.defines.is_empty()),
    ];
    let given = keys.into_iter().filter(|(.., is_given)| *is_given);
    given.map(|(key, value, _)| (key.into(), value)).collect()
}

pub(crate) fn spelling(choice: impl Serialize) -> Value {
    Value::try_from(choice).expect("a choice is a string")
}

pub(crate) fn number(scalar: Scalar, bits: u64) -> Value {
    match scalar.class() {
        Class::Float => (scalar.show(bits).parse::<f64>().expect("it reads back")).into(),
        Class::Signed | Class::Snorm => scalar.signed(bits).into(),
        _ => i64::try_from(bits).map_or_else(|_| scalar.show_bits(bits).into(), Value::from),
    }
}

/// A buffer's words, each as whichever of a float and an integer reads better.
pub(crate) fn words(bytes: &[u8]) -> Vec<Value> {
    let word = |bytes: &[u8; 4]| {
        let float = f32::from_le_bytes(*bytes);
        let is_float = (1e-4..1e6).contains(&float.abs());
        let scalar = if is_float { Scalar::F32 } else { Scalar::I32 };
        number(scalar, scalar.read(bytes))
    };
    bytes.as_chunks().0.iter().map(word).collect()
}

/// The expected values of a buffer from its start, with `"any"` in the gaps. `cells` are offsets,
/// types and values, in order.
pub(crate) fn padded(cells: impl IntoIterator<Item = (usize, Scalar, Value)>) -> Vec<Value> {
    let typed = |scalar: Scalar, value: Value| match (scalar.size(), &value) {
        (4, Value::Integer(_) | Value::Float(_) | Value::String(_)) => value,
        _ => toml! { type = (type_name(scalar)) values = [value] }.into(),
    };
    let (mut values, mut end) = (Vec::new(), 0);
    for (offset, scalar, value) in cells {
        let gap = offset.saturating_sub(end);
        let unit = if gap.is_multiple_of(4) {
            Scalar::U32
        } else {
            Scalar::U16
        };
        values.resize(values.len() + gap / unit.size(), typed(unit, "any".into()));
        values.push(typed(scalar, value));
        end = offset + scalar.size();
    }
    values
}

/// As HLSL and case files spell it.
pub(crate) fn type_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::F16 => "float16_t",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
        Scalar::I8 | Scalar::Snorm8 => "int8_t",
        Scalar::I16 | Scalar::Snorm16 => "int16_t",
        Scalar::I32 => "int",
        Scalar::I64 => "int64_t",
        Scalar::U8 | Scalar::Unorm8 => "uint8_t",
        Scalar::U16 | Scalar::Unorm16 => "uint16_t",
        Scalar::U32 => "uint",
        Scalar::U64 => "uint64_t",
    }
}
