//! Taking out the user's flags that would move, rename or thin the debug info. None affects a layout.

use std::ffi::OsString;

/// How each starts.
const DROPPED: [&str; 7] = [
    "-g",
    "-fdebug-",
    "-ffile-prefix-map",
    "-ffile-compilation-dir",
    "-femit-struct-debug",
    "-save-temps",
    "-M",
];
const KEPT: [&str; 2] = ["-gcc-toolchain", "-gdwarf-"];
/// Dropped ones whose value is the next argument.
const DROPPED_WITH_VALUE: [&str; 5] = ["-MF", "-MT", "-MQ", "-MJ", "-fdebug-compilation-dir"];
/// These pass the next argument on to another program.
const FORWARDING: [&str; 4] = ["-Xclang", "-Xassembler", "-Xpreprocessor", "-mllvm"];

pub fn harmless(flags: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut flags = flags.into_iter();
    let mut kept = Vec::new();
    while let Some(flag) = flags.next() {
        let text = flag.to_str().unwrap_or_default();
        let starts_with_one = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
        if FORWARDING.contains(&text) {
            kept.push(flag);
            kept.extend(flags.next());
        } else if DROPPED_WITH_VALUE.contains(&text) {
            flags.next();
        } else if !starts_with_one(&DROPPED) || starts_with_one(&KEPT) {
            kept.push(flag);
        }
    }
    kept
}
