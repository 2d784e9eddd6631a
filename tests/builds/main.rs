//! The tests that start a compiler. They are one program, so that they run side by side.

mod differential;
mod hygiene;
mod kvm_bindings;
mod libc_mirrors;
mod other_toolchains;
mod proof_features;
mod scale;
mod solid_property;
mod ui;
