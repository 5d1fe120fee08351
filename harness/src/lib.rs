//! A shader conformance harness on wgpu.
