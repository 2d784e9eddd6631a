//! `--header` needs no Rust toolchain, so the tool has to know its own target.

fn main() {
    println!("cargo::rustc-env=HOST_TARGET={}", std::env::var("TARGET").expect("Cargo sets it"));
    println!("cargo::rerun-if-changed=build.rs");
}
