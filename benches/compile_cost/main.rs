//! What the derive adds to a build, beside its peers. `docs/performance.md` gives the method.

mod sources;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use sources::{Extra, OURS, Shape, ZEROCOPY, source};
use test_support::measure::{Cost, best_of, cost, instructions, run_sections};
use test_support::{Project, kvm};

const ROUNDS: usize = 3;
/// Counting is slow but repeats, so it takes fewer types than timing does.
const COUNTED_TYPES: usize = 200;
const TIMED_TYPES: usize = 1000;
/// Marks a source that must not compile.
const FAILS: &str = "/*fails*/";
const PEERS: [&str; 3] = [
    "zerocopy = { version = \"0.8\", features = [\"derive\"] }",
    "bytemuck = { version = \"1\", features = [\"derive\"] }",
    "type-layout = \"0.2\"",
];

/// Every derive, built in the dev profile as a user's are.
struct Bench {
    project: Project,
    /// The files that Cargo built, which the crate under test links to.
    artifacts: Vec<PathBuf>,
}

impl Bench {
    fn new() -> Bench {
        let mut project = Project::new("peers", "src/lib.rs", "");
        project.build_apart();
        project.write("Cargo.toml", &Project::manifest("peers", &PEERS.join("\n")));
        let artifacts = project.build_and_list_artifacts();
        Bench { project, artifacts }
    }

    fn rustc(&self, source: &str, cache: Option<&str>) -> Command {
        self.project.write("input.rs", source);
        // Not rustup's proxy, since Valgrind would count that in its place.
        let mut rustc = self.project.command(PathBuf::from(env!("CARGO")).with_file_name("rustc"));
        rustc.args(cache.map(|name| format!("-Cincremental=cache-{name}")));
        rustc.args(["input.rs", "--edition=2024", "--crate-type=lib", "--emit=metadata"]);
        let directories =
            BTreeSet::from_iter(self.artifacts.iter().filter_map(|file| file.parent()));
        rustc.args(
            directories.iter().map(|directory| format!("-Ldependency={}", directory.display())),
        );
        for name in ["layout_report", "zerocopy", "bytemuck", "type_layout"] {
            let prefix = format!("lib{name}-");
            let files = self
                .artifacts
                .iter()
                .filter(|file| file.file_name().unwrap().to_string_lossy().starts_with(&prefix));
            rustc.args(files.map(|file| format!("--extern={name}={}", file.display())));
        }
        rustc
    }

    fn time(&self, source: &str, cache: Option<&str>) -> Cost {
        cost(&mut self.rustc(source, cache), source.contains(FAILS))
    }

    /// In millions of instructions.
    fn count(&self, source: &str, cache: Option<&str>) -> f64 {
        instructions(&self.rustc(source, cache), source.contains(FAILS)) as f64 / 1e6
    }

    fn best(&self, rounds: usize, sources: &[String]) -> Vec<Cost> {
        best_of(rounds, sources, |source| self.time(source, None))
    }
}

/// What each case adds to a type, and its ratio to the first case. Each names its own baseline.
fn compare(bench: &Bench, timed_types: usize, cases: &[(&str, Shape, &str, Extra)]) {
    let mut inputs = Vec::new();
    let mut index_of = |input| {
        inputs.iter().position(|other| *other == input).unwrap_or_else(|| {
            inputs.push(input);
            inputs.len() - 1
        })
    };
    let pairs: Vec<_> = (cases.iter())
        .map(|&(_, shape, baseline, extra)| {
            (index_of((shape, Extra::Attributes(baseline))), index_of((shape, extra)))
        })
        .collect();
    let sources = |types| -> Vec<_> {
        inputs.iter().map(|&(shape, extra)| source(types, 8, shape, extra)).collect()
    };
    let counts: Vec<_> =
        sources(COUNTED_TYPES).iter().map(|source| bench.count(source, None)).collect();
    let costs = bench.best(ROUNDS, &sources(timed_types));
    let added_count =
        |(without, with): (usize, usize)| (counts[with] - counts[without]) / COUNTED_TYPES as f64;
    let added_time = |(without, with): (usize, usize)| {
        (costs[with].cpu_seconds - costs[without].cpu_seconds) * 1000.0 / timed_types as f64
    };
    println!(
        "| | million instructions | x {0} | CPU ms | x {0} | peak MB |\n|---|---|---|---|---|---|",
        cases[0].0
    );
    for ((name, ..), &pair) in cases.iter().zip(&pairs) {
        let count = added_count(pair);
        let time = added_time(pair);
        let memory = costs[pair.1].peak_megabytes;
        println!(
            "| {name} | {count:.2} | {:.2} | {time:.2} | {:.2} | {memory:.0} |",
            count / added_count(pairs[0]),
            time / added_time(pairs[0])
        );
    }
}

fn peers(bench: &Bench) {
    let no_padding = format!("{OURS} #[layout(no_padding)]");
    compare(
        bench,
        TIMED_TYPES,
        &[
            ("zerocopy", Shape::C, "", Extra::Attributes(ZEROCOPY)),
            ("bare derive", Shape::C, "", Extra::Attributes(OURS)),
            ("`no_padding`", Shape::C, "", Extra::Attributes(&no_padding)),
            (
                "bytemuck",
                Shape::C,
                "#[derive(Clone, Copy)]",
                Extra::Attributes("#[derive(Clone, Copy, bytemuck::NoUninit)]"),
            ),
            ("type-layout", Shape::C, "", Extra::Attributes("#[derive(type_layout::TypeLayout)]")),
            ("assertions written out", Shape::C, "", Extra::BindgenAssertions),
            ("`offset_of!` alone", Shape::C, "", Extra::OffsetOfAlone),
        ],
    );
}

fn features(bench: &Bench) {
    let with = [
        ("`size`", Shape::C, "#[layout(size = SIZE)]"),
        ("`max_padding`", Shape::C, "#[layout(max_padding = 0)]"),
        ("`same_as`", Shape::C, "#[layout(same_as = NAME)]"),
        ("`same_cache_line`", Shape::C, "#[layout(same_cache_line(field_7))]"),
        ("`#[reorder]`, silent", Shape::C, "#[reorder]"),
        ("`#[reorder]`, warning", Shape::Padded, "#[reorder]"),
        ("`#[reorder(deny)]`, silent", Shape::C, "#[reorder(deny)]"),
        ("`dump`", Shape::C, "#[layout(dump)]"),
        ("`no_padding`, failing", Shape::Padded, &format!("#[layout(no_padding)] {FAILS}")),
        ("a pointer, a `String`, a `Box` and a struct among the fields", Shape::Mixed, ""),
        ("`repr(Rust)`", Shape::Rust, ""),
        ("enum of 8 variants", Shape::Enum, ""),
        ("generic", Shape::Generic, ""),
        ("generic, one instance", Shape::Generic, "#[layout(instances(NAME<u64>))]"),
    ]
    .map(|(name, shape, attribute)| (name, shape, format!("{OURS} {attribute}")));
    let mut cases = vec![("zerocopy", Shape::C, "", Extra::Attributes(ZEROCOPY))];
    cases.extend(
        with.iter().map(|(name, shape, text)| (*name, *shape, "", Extra::Attributes(text))),
    );
    cases.push(("`offset` on every field", Shape::C, "", Extra::Offsets));
    compare(bench, TIMED_TYPES / 2, &cases);
}

fn scale(bench: &Bench) {
    let rules = format!("{OURS} #[layout(no_padding)] #[reorder]");
    println!(
        "| types | fields | no derive | zerocopy | bare derive | `no_padding` and `#[reorder]` |\n|---|---|---|---|---|---|"
    );
    for (types, fields) in [(1, 8), (100, 8), (1000, 8), (10_000, 8), (1, 410), (1, 4096)] {
        let sources = ["", ZEROCOPY, OURS, &rules]
            .map(|text| source(types, fields, Shape::C, Extra::Attributes(text)));
        let costs = bench.best(if types > 1000 { 1 } else { ROUNDS }, &sources);
        let cells = costs
            .iter()
            .map(|cost| format!("{:.2} s, {:.0} MB", cost.cpu_seconds, cost.peak_megabytes));
        println!("| {types} | {fields} | {} |", cells.collect::<Vec<_>>().join(" | "));
    }
}

fn incremental(bench: &Bench) {
    let no_padding = format!("{OURS} #[layout(no_padding)]");
    let derives = [("theirs", ZEROCOPY), ("bare", OURS), ("rule", &no_padding)];
    println!(
        "| after editing | bare derive, instructions | CPU | `no_padding`, instructions | CPU |\n|---|---|---|---|---|"
    );
    type Edit = fn(&str, usize) -> String;
    let edits: [(_, Edit); 2] = [
        ("one function", |source, round| format!("{source}pub fn edited() -> usize {{ {round} }}")),
        ("one struct", |source, round| {
            let (before, after) = source.split_at(source.find("struct S100 ").unwrap());
            before.to_owned()
                + &after.replacen("field_0", &format!("field_{}", "x".repeat(round)), 1)
        }),
    ];
    for (name, edit) in edits {
        let edited = |types, derive, round| {
            edit(&source(types, 8, Shape::C, Extra::Attributes(derive)), round)
        };
        let counts = derives.map(|(cache, derive)| {
            bench.time(&edited(COUNTED_TYPES, derive, 1), Some(cache));
            bench.count(&edited(COUNTED_TYPES, derive, 2), Some(cache))
        });
        let mut round = 0;
        // The first round fills the cache, so it is never the best.
        let costs = best_of(1 + ROUNDS, &derives, |&(cache, derive)| {
            round += 1;
            bench.time(&edited(TIMED_TYPES, derive, round), Some(cache))
        });
        let [bare, rule] = [1, 2].map(|case| {
            let time = costs[case].cpu_seconds / costs[0].cpu_seconds;
            format!("{:.2} | {time:.2}", counts[case] / counts[0])
        });
        println!("| {name} | {bare} | {rule} |");
    }
}

fn real_crate(bench: &Bench) {
    let sources = [kvm::source(), kvm::source_with(OURS)];
    let types = sources[1].matches(OURS).count();
    println!("kvm-bindings, {types} types\n\n| | million instructions | CPU s |\n|---|---|---|");
    let costs = bench.best(ROUNDS, &sources);
    for ((name, source), cost) in ["without the derive", "with it"].iter().zip(&sources).zip(costs)
    {
        println!("| {name} | {:.0} | {:.2} |", bench.count(source, None), cost.cpu_seconds);
    }
}

fn clean_build(_: &Bench) {
    let ours = Project::manifest("clean", "");
    let package = &ours[..ours.find("layout-report =").unwrap()];
    let manifests: Vec<_> =
        [ours.clone()].into_iter().chain(PEERS.map(|peer| format!("{package}{peer}"))).collect();
    let costs = best_of(3, &manifests, |manifest| {
        let mut project = Project::new("clean", "src/lib.rs", "");
        project.build_apart();
        project.write("Cargo.toml", manifest);
        project.cargo("fetch").succeeds();
        cost(project.command(env!("CARGO")).args(["check", "--offline"]), false)
    });
    println!("| | wall s | CPU s | layout-report's wall time as a share |\n|---|---|---|---|");
    for (name, cost) in ["layout-report", "zerocopy", "bytemuck", "type-layout"].iter().zip(&costs)
    {
        println!(
            "| {name} | {:.1} | {:.1} | {:.2} |",
            cost.wall_seconds,
            cost.cpu_seconds,
            costs[0].wall_seconds / cost.wall_seconds
        );
    }
}

fn display(bench: &Bench) {
    for (fields, repeats) in [(8, 100_000), (4096, 200)] {
        let main = format!(
            "fn main() {{ for _ in 0..{repeats} {{ let layout = std::hint::black_box(<S0 as layout_report::LayoutReport>::LAYOUT); \
             std::hint::black_box(layout.to_string()); }} }}"
        );
        bench.project.write(
            "src/main.rs",
            &(source(1, fields, Shape::Padded, Extra::Attributes(OURS)) + &main),
        );
        bench.project.cargo("build --release").succeeds();
        let time = cost(
            &mut bench.project.command(bench.project.target_directory.join("release/peers")),
            false,
        )
        .cpu_seconds;
        println!(
            "`Display` of {fields} fields: {:.1} microseconds",
            time * 1e6 / f64::from(repeats)
        );
    }
}

fn main() {
    run_sections(
        &Bench::new(),
        &[
            ("peers", peers),
            ("features", features),
            ("scale", scale),
            ("incremental", incremental),
            ("real-crate", real_crate),
            ("clean-build", clean_build),
            ("display", display),
        ],
    );
}
