//! Seeded property tests: a malformed attribute is always an error, and nothing is ever a panic.

use fastrand::Rng;

const ROUNDS: usize = 3000;

fn expand(on_type: &str, on_field: &str) -> String {
    let source = format!("{on_type} #[repr(C)] struct Probe {{ {on_field} a: u8, b: u64 }}");
    crate::derive(source.parse().expect("the generator balances its brackets")).to_string()
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// An option that is wrong by construction.
fn broken_option(rng: &mut Rng, flags: &[&str], numbers: &[&str]) -> String {
    let flag = pick(rng, flags);
    let number = pick(rng, numbers);
    match rng.u8(..6) {
        0 => format!(
            "{flag} {}",
            pick(rng, &["= true", "= 1", "(a)", "()", "[]", "other", "::x", "!", "4"])
        ),
        1 => format!(
            "{number} {}",
            pick(rng, &["", "=", "(8)", ": 8", "8", "== 8", "=> 8", "{ 8 }"])
        ),
        2 => format!(
            "{number} = {}",
            pick(
                rng,
                &["\"8\"", "1.5", "-1", "true", "'x'", "8u8", "8 +", "8 8", "8;", "@", "b\"\""]
            )
        ),
        3 => format!("{number} = 8 {flag}"),
        4 => format!("{}{} = 8", pick(rng, &[flag, number]), pick(rng, &["x", "_", "é", "2"])),
        _ => pick(rng, &["8", "\"size\"", "= 8", "(size)", "'a", "<", "-", "r#fn", "::size = 8"])
            .to_owned(),
    }
}

#[test]
fn well_formed_attributes_are_accepted() {
    let expansion = expand("#[layout(dump, size = 1 << 4)] #[reorder(deny)]", "#[layout(opaque)]");
    assert!(!expansion.contains("compile_error"), "{expansion}");
}

#[test]
fn a_malformed_option_is_always_an_error() {
    const LISTS: [&str; 16] = [
        "same_as = Probe { a }",
        "separate_cache_lines(a[0], b)",
        "separate_cache_lines(a[..], a)",
        "same_cache_line(a[..])",
        "same_cache_line",
        "same_cache_line()",
        "same_cache_line(a b)",
        "same_cache_line(a, a)",
        "same_cache_line = a",
        "separate_cache_lines(a)",
        "separate_cache_lines(a, z)",
        "instances(Probe)",
        "same_as = 4",
        "same_as = Vec<u8",
        "crate = \"x\"",
        "crate = a + b",
    ];
    let mut rng = Rng::with_seed(1);
    for _ in 0..ROUNDS {
        let (on_type, on_field) = match rng.u8(..4) {
            0 => (
                format!(
                    "#[layout(align = 8, {})]",
                    broken_option(
                        &mut rng,
                        &["no_padding", "dump"],
                        &["size", "padding", "cache_line"]
                    )
                ),
                String::new(),
            ),
            1 => (
                format!(
                    "#[reorder({})]",
                    broken_option(&mut rng, &["deny", "objc"], &["min_savings"])
                ),
                String::new(),
            ),
            2 => (format!("#[layout({})]", pick(&mut rng, &LISTS)), String::new()),
            _ => (
                String::new(),
                format!(
                    "#[layout({})]",
                    broken_option(&mut rng, &["opaque"], &["offset", "padding_after"])
                ),
            ),
        };
        assert!(
            expand(&on_type, &on_field).contains("compile_error"),
            "accepted {on_type} {on_field}"
        );
    }
}

#[test]
fn random_tokens_give_an_error_and_never_a_panic() {
    const PIECES: [&str; 30] = [
        "size",
        "same_as",
        "instances",
        "crate",
        "after",
        "offset",
        "same_cache_line",
        "deny",
        "a",
        "Self",
        "r#type",
        "=",
        ",",
        ",",
        "<",
        ">",
        "::",
        "->",
        "<<",
        "'a",
        "0",
        "99999999999999999999999",
        "\"\"",
        "()",
        "(a, b)",
        "(,)",
        "[u8; 2]",
        "{}",
        "#",
        "é",
    ];
    let mut rng = Rng::with_seed(2);
    for _ in 0..ROUNDS {
        let soup: Vec<_> = (0..rng.usize(..7)).map(|_| pick(&mut rng, &PIECES)).collect();
        let name = pick(&mut rng, &["layout", "reorder"]);
        let spoilt = format!("#[{name}(nonsense, {})]", soup.join(" "));
        // The soup may happen to be valid, and then starts with an option that stands there.
        let plain = format!("#[{name}({})]", soup.join(" "));
        let starts = |options: &[&str]| soup.first().is_some_and(|first| options.contains(first));
        let (on_type, on_field) = match name {
            "layout" => {
                (starts(&["size", "same_as", "crate", "same_cache_line"]), starts(&["offset"]))
            }
            _ => (soup.is_empty() || starts(&["after", "deny"]), false),
        };
        for (expansion, may_be_valid) in
            [(expand(&plain, ""), on_type), (expand("", &plain), on_field)]
        {
            assert!(expansion.contains("Described for Probe"), "no impl for {plain}");
            assert!(may_be_valid || expansion.contains("compile_error"), "accepted {plain}");
        }
        assert!(expand(&spoilt, "").contains("compile_error"), "accepted {spoilt}");
    }
}
