//! What a Rust target means to a C compiler.
//!
//! gcc compiles for its own target whatever it is asked for, and a flag can send any compiler
//! elsewhere. So the compiler's own macros have to agree with the target's name.

/// What the compiler's error says where they don't.
pub const MISMATCH: &str = "layout_wrong_target";

/// The start of a target's name, and the condition that holds for it. The first match counts.
const ARCHITECTURES: [(&str, &str); 28] = [
    ("x86_64", "defined __x86_64__"),
    ("i386", "defined __i386__"),
    ("i586", "defined __i386__"),
    ("i686", "defined __i386__"),
    ("aarch64", "defined __aarch64__"),
    ("arm64ec", "defined __arm64ec__"),
    ("arm64", "defined __aarch64__"),
    ("arm", "defined __arm__"),
    ("thumb", "defined __arm__"),
    ("riscv64", "__riscv_xlen == 64"),
    ("riscv32", "__riscv_xlen == 32"),
    ("wasm64", "defined __wasm64__"),
    ("wasm32", "defined __wasm32__"),
    ("powerpc64", "defined __powerpc64__"),
    ("powerpc", "defined __powerpc__ && !defined __powerpc64__"),
    ("mips", "defined __mips__"),
    ("s390x", "defined __s390x__"),
    ("sparc", "defined __sparc__"),
    ("loongarch", "defined __loongarch__"),
    ("m68k", "defined __m68k__"),
    ("avr", "defined __AVR__"),
    ("msp430", "defined __MSP430__"),
    ("xtensa", "defined __XTENSA__"),
    ("hexagon", "defined __hexagon__"),
    ("csky", "defined __csky__"),
    ("bpf", "defined __bpf__"),
    ("nvptx", "defined __NVPTX__"),
    ("amdgcn", "defined __AMDGCN__"),
];

/// A macro, and the words in the names of just those targets that define it.
const SYSTEMS: [(&str, &[&str]); 14] = [
    ("__linux__", &["linux"]),
    ("__ANDROID__", &["android"]),
    ("__APPLE__", &["apple"]),
    ("__FreeBSD__", &["freebsd"]),
    ("__NetBSD__", &["netbsd"]),
    ("__OpenBSD__", &["openbsd"]),
    ("__DragonFly__", &["dragonfly"]),
    ("__sun", &["solaris", "illumos"]),
    ("__Fuchsia__", &["fuchsia"]),
    ("__HAIKU__", &["haiku"]),
    ("__wasi__", &["wasi"]),
    ("__EMSCRIPTEN__", &["emscripten"]),
    ("__CYGWIN__", &["cygwin"]),
    ("_WIN32", &["windows", "uefi"]),
];

const BIG_ENDIAN: [&str; 8] =
    ["aarch64_be", "armeb", "bpfeb", "m68k", "mips", "powerpc", "s390x", "sparc"];

/// A target's name, such as `thumbv7em-none-eabi`.
#[derive(Clone, Copy, PartialEq)]
pub struct Triple<'a>(pub &'a str);

impl<'a> Triple<'a> {
    pub const HOST: Triple<'static> = Triple(crate::project::HOST);

    fn architecture(self) -> &'a str {
        self.0.split('-').next().unwrap_or_default()
    }

    fn has(self, word: &str) -> bool {
        self.0.split('-').skip(1).any(|part| part.starts_with(word))
    }

    pub fn is_msvc(self) -> bool {
        self.has("msvc")
    }

    /// Whether rustc gives a `repr(C)` enum the fewest bytes, as the target's gcc does and clang doesn't.
    pub fn has_short_enums(self) -> bool {
        let is_arm32 = ["arm", "thumb"].iter().any(|start| self.0.starts_with(start));
        is_arm32 && ["none", "nuttx", "rtems", "vex"].iter().any(|system| self.has(system))
    }

    fn pointer_bytes(self) -> usize {
        let architecture = self.architecture();
        if ["avr", "msp430"].contains(&architecture) {
            2
        } else if architecture == "arm64_32" || self.0.ends_with("x32") || self.0.ends_with("ilp32")
        {
            4
        } else if ["64", "s390x", "sparcv9", "bpf", "amdgcn"]
            .iter()
            .any(|mark| architecture.contains(mark))
        {
            8
        } else {
            4
        }
    }

    fn is_big_endian(self) -> bool {
        let architecture = self.architecture();
        BIG_ENDIAN.iter().any(|start| architecture.starts_with(start))
            && !architecture.ends_with("el")
            && !architecture.ends_with("le")
    }

    /// Whether this machine's own headers serve it, as glibc's do for all of x86.
    pub fn shares_headers_with(self, host: Triple<'_>) -> bool {
        let is_x86_glibc = |triple: Triple<'_>| {
            ["x86_64", "i586", "i686"].contains(&triple.architecture())
                && triple.has("linux")
                && triple.has("gnu")
        };
        self.0 == host.0 || (is_x86_glibc(self) && is_x86_glibc(host))
    }

    /// The name that Debian gives the directory of a Linux target's own headers.
    pub fn multiarch(self) -> Option<String> {
        let architecture = match self.architecture() {
            arm if arm.starts_with("arm") || arm.starts_with("thumb") => "arm",
            "riscv64gc" => "riscv64",
            other => other,
        };
        Some(format!("{architecture}-linux-{}", self.0.split_once("-linux-")?.1))
    }

    /// Lines of C that fail with `MISMATCH` unless they are compiled for this target.
    pub fn guard(self) -> String {
        let architecture = ARCHITECTURES.iter().find(|(start, _)| self.0.starts_with(start));
        let order = if self.is_big_endian() { "BIG" } else { "LITTLE" };
        let mut conditions = vec![
            format!("__SIZEOF_POINTER__ == {}", self.pointer_bytes()),
            format!("__BYTE_ORDER__ == __ORDER_{order}_ENDIAN__"),
        ];
        conditions.extend(architecture.map(|(_, condition)| (*condition).to_owned()));
        for (name, words) in SYSTEMS {
            let negation = if words.iter().any(|word| self.has(word)) { "" } else { "!" };
            conditions.push(format!("{negation}defined {name}"));
        }
        conditions.extend(self.is_msvc().then(|| "defined _MSC_VER".to_owned()));
        let mut lines = String::new();
        if self.has("linux") && !self.has("gnu") {
            // Only its headers tell gcc for one C library from gcc for another.
            lines += "#if !defined __clang__ && __has_include(<features.h>)\n#include <features.h>\n#endif\n";
            let library =
                if self.has("uclibc") { "defined __UCLIBC__" } else { "!defined __GLIBC__" };
            conditions.push(format!("(defined __clang__ || {library})"));
        }
        lines + &format!("#if !({})\n#error {MISMATCH}\n#endif\n", conditions.join(" && "))
    }
}
