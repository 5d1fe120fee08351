//! What the fuzz targets share with the compiler's own tests.

#[path = "../../../compiler/tests/suite/arbitrary.rs"]
pub mod arbitrary;
#[path = "../../../compiler/tests/suite/shaders.rs"]
pub mod shaders;

/// Options that change with the input, so that any shader serves as a seed as it is.
pub fn choices(bytes: &[u8]) -> u8 {
    bytes.len() as u8
}
