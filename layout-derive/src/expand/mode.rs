//! Whether this is the user's own build or one of `cargo layout`'s, and what that changes.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::syntax::spanned_call;

/// `collect`, a space, and a number that stands for the crate.
const VARIABLE: &str = "LAYOUT_REPORT_COLLECT";
/// Set in the run that fails with the records.
const RECORDS: &str = "LAYOUT_REPORT_RECORDS";
/// Never set. rustc lists each variable that `option_env!` reads.
const EXPANDED: &str = "LAYOUT_REPORT_EXPANDED";

static HAS_ANNOUNCED: AtomicBool = AtomicBool::new(false);
/// How many types of each name this crate has had.
static NAMESAKES: Mutex<BTreeMap<String, u64>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Build,
    /// A real check, but that a broken rule doesn't fail it.
    Check {
        seed: u64,
    },
    /// The same code, with constants that fail with the layouts and the broken rules.
    Record {
        seed: u64,
    },
}

impl Mode {
    pub fn from_environment() -> Mode {
        let setting = std::env::var(VARIABLE).unwrap_or_default();
        match setting.strip_prefix("collect ").and_then(|seed| seed.parse().ok()) {
            Some(seed) if std::env::var_os(RECORDS).is_some() => Mode::Record { seed },
            Some(seed) => Mode::Check { seed },
            None => Mode::Build,
        }
    }

    /// Whether this is either of the two runs that give the tool a crate's layouts.
    pub fn is_collected(self) -> bool {
        self != Mode::Build
    }

    /// Tells the tool to expect `message_count` messages, on stderr. The mark and the version stay first
    /// in every release, so that any tool can tell a user what to upgrade.
    ///
    /// In a crate's first expansion, returns an item that records the expansion in rustc's dep-info
    /// file too. The tool then notices if stderr is lost.
    pub fn announce(self, message_count: usize) -> Option<TokenStream> {
        if let Mode::Check { .. } = self {
            let version = env!("CARGO_PKG_VERSION");
            let line = format!("layout-report:type\t{version}\t{message_count}\n");
            eprint!("{line}");
        }
        let is_first = self.is_collected() && !HAS_ANNOUNCED.swap(true, Ordering::Relaxed);
        is_first.then(|| {
            quote!(
                const _: __layout::Option<&__layout::str> = __layout::option_env!(#EXPANDED);
            )
        })
    }

    /// An id for a type, and after it for its instances. It doesn't move when other types come
    /// and go, which would spoil the incremental cache.
    pub fn first_id(self, name: &Ident) -> Option<u64> {
        let (Mode::Check { seed } | Mode::Record { seed }) = self else { return None };
        let mut namesakes = NAMESAKES.lock().unwrap_or_else(PoisonError::into_inner);
        let count = namesakes.entry(name.to_string()).or_default();
        *count += 1;
        let mut hasher = DefaultHasher::new();
        (seed, name.to_string(), *count).hash(&mut hasher);
        Some((hasher.finish() >> 4) + 1)
    }

    /// The body of a constant that fails by `enforcing` in a build and by `recording` for the tool.
    /// A check still has the arguments, so that nothing that they use is unused.
    pub fn check(
        self,
        (start, end): (Span, Span),
        [enforcing, recording]: [&str; 2],
        generic: Option<TokenStream>,
        arguments: TokenStream,
    ) -> TokenStream {
        match self {
            Mode::Build => spanned_call(start, end, enforcing, generic, arguments),
            Mode::Record { .. } => spanned_call(start, end, recording, generic, arguments),
            Mode::Check { .. } => quote!({ let _ = (#arguments); }),
        }
    }

    pub fn enforce(
        self,
        spans: (Span, Span),
        layout: &TokenStream,
        rule: &TokenStream,
    ) -> TokenStream {
        self.check(spans, ["enforce", "record_failure"], None, quote!(#layout, #rule))
    }
}
