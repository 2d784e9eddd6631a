//! The families of targets that differ in their cache lines or allocators.

#![allow(missing_docs, reason = "not public API")]

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arch {
    /// 32-bit.
    X86,
    /// 32-bit.
    Arm,
    Aarch64,
    Mips,
    /// 32-bit SPARC, and Hexagon.
    SparcOrHexagon,
    M68k,
    Powerpc64,
    S390x,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum System {
    LinuxGnu,
    MacOs,
    /// iOS, visionOS and watchOS.
    AppleMobile,
    OtherApple,
    Other,
}

impl Arch {
    pub const TARGET: Arch = match () {
        _ if cfg!(target_arch = "x86") => Arch::X86,
        _ if cfg!(target_arch = "arm") => Arch::Arm,
        _ if cfg!(target_arch = "aarch64") => Arch::Aarch64,
        _ if cfg!(any(target_arch = "mips", target_arch = "mips32r6")) => Arch::Mips,
        _ if cfg!(any(target_arch = "mips64", target_arch = "mips64r6")) => Arch::Mips,
        _ if cfg!(any(target_arch = "sparc", target_arch = "hexagon")) => Arch::SparcOrHexagon,
        _ if cfg!(target_arch = "m68k") => Arch::M68k,
        _ if cfg!(target_arch = "powerpc64") => Arch::Powerpc64,
        _ if cfg!(target_arch = "s390x") => Arch::S390x,
        _ => Arch::Other,
    };
}

impl System {
    pub const TARGET: System = match () {
        _ if cfg!(all(target_os = "linux", target_env = "gnu")) => System::LinuxGnu,
        _ if cfg!(target_os = "macos") => System::MacOs,
        _ if cfg!(any(target_os = "ios", target_os = "visionos", target_os = "watchos")) => {
            System::AppleMobile
        }
        _ if cfg!(target_vendor = "apple") => System::OtherApple,
        _ => System::Other,
    };
}
