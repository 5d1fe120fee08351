//! Gives each module the stack that the compiler's limits assume, which is more than the default.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").as_deref() == Ok("wasm") {
        println!("cargo::rustc-link-arg-bins=-zstack-size={}", 4 << 20);
    }
    println!("cargo::rerun-if-changed=build.rs");
}
