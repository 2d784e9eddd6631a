//! Calling conventions, which have several names on some targets. The Reference lists them under
//! "External blocks".

use crate::model::Signature;

/// One name for each convention: `C` for the target's own.
pub fn convention<'a>(abi: &'a str, target: &str) -> &'a str {
    let is_x86 = ["i386", "i586", "i686"].iter().any(|arch| target.starts_with(arch));
    let is_x86_64 = target.starts_with("x86_64");
    let is_windows = target.contains("-windows-") || target.ends_with("-uefi");
    let is_arm_without_floats = !target.ends_with("hf");
    match abi.trim_end_matches("-unwind") {
        "system" if is_x86 && is_windows => "stdcall",
        "efiapi" | "win64" if is_x86_64 && !is_windows => "win64",
        "sysv64" if !is_windows => Signature::C,
        "aapcs" if is_arm_without_floats => Signature::C,
        "stdcall" | "fastcall" | "thiscall" if !is_x86 => Signature::C,
        "system" | "cdecl" | "efiapi" | "win64" => Signature::C,
        other => other,
    }
}
