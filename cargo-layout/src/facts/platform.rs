//! What a target's name or an object file says of the machine.

use layout_core::__tool::{Arch, Machine, System};
use object::{Architecture, BinaryFormat};

/// The machine that a file is for. Without a target's name, its format is all that tells the system.
pub fn machine(architecture: Architecture, format: BinaryFormat, target: Option<&str>) -> Machine {
    let arch = match architecture {
        Architecture::I386 => Arch::X86,
        Architecture::Arm => Arch::Arm,
        Architecture::Aarch64 | Architecture::Aarch64_Ilp32 => Arch::Aarch64,
        Architecture::Mips | Architecture::Mips64 | Architecture::Mips64_N32 => Arch::Mips,
        Architecture::Sparc | Architecture::Sparc32Plus | Architecture::Hexagon => {
            Arch::SparcOrHexagon
        }
        Architecture::M68k => Arch::M68k,
        Architecture::PowerPc64 => Arch::Powerpc64,
        Architecture::S390x => Arch::S390x,
        _ => Arch::Other,
    };
    let has = |word: &str| {
        target.is_some_and(|target| target.split('-').any(|part| part.starts_with(word)))
    };
    let system = match format {
        _ if has("linux") && has("gnu") => System::LinuxGnu,
        _ if has("ios") || has("visionos") || has("watchos") => System::AppleMobile,
        _ if has("tvos") => System::OtherApple,
        BinaryFormat::MachO => System::MacOs,
        _ => System::Other,
    };
    Machine::new(architecture.address_size().map_or(8, |size| size.bytes().into()), arch, system)
}
