//! What the fuzz targets share with the compiler's own tests.

#[path = "../../../compiler/tests/suite/arbitrary.rs"]
pub mod arbitrary;
#[path = "../../../compiler/tests/suite/shaders.rs"]
pub mod shaders;
