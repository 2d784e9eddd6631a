//! Follows each guide as a reader would, and requires the output that it shows.
//!
//! A block that starts with a file's name in a comment is written to that file, or for `Cargo.toml`
//! added to it. A `diff` block is applied. The commands of `sh` and `console` blocks are run, and in a
//! `console` block `...` stands for any text.

#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TextMergeStream};
use test_support::{Project, Run, downloaded, repository};

use crate::CargoLayout;

const GUIDES: [&str; 3] = ["fail-the-build", "find-what-to-shrink", "keep-in-step"];
const ANY: &str = "...";

struct Block {
    language: String,
    text: String,
}

fn blocks(page: &Path) -> Vec<Block> {
    let markdown = fs::read_to_string(page).unwrap();
    // `the_recipes_run` has those.
    let markdown = markdown.split("\n## Recipes\n").next().unwrap();
    let events: Vec<_> = TextMergeStream::new(Parser::new(markdown)).collect();
    let block = |pair: &[Event<'_>]| match pair {
        [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))), Event::Text(text)] => {
            Some(Block { language: language.to_string(), text: text.to_string() })
        }
        _ => None,
    };
    events.windows(2).filter_map(block).collect()
}

fn guide(name: &str) -> Vec<Block> {
    blocks(&repository().join(format!("docs/guides/{name}.md")))
}

fn tidied(text: &str) -> String {
    Vec::from_iter(text.lines().map(str::trim_end)).join("\n").trim_end().to_owned()
}

fn is_shown_by(output: &str, shown: &str) -> bool {
    let shown = tidied(shown);
    let output = tidied(output);
    let pieces: Vec<_> = shown.split(ANY).collect();
    let [first, middle @ .., last] = &*pieces else { return output == shown };
    let past = |rest: &'_ str, piece: &&str| Some(rest.find(*piece)? + piece.len());
    let rest = output.strip_prefix(first);
    let rest = rest.and_then(|rest| {
        middle.iter().try_fold(rest, |rest, piece| Some(&rest[past(rest, piece)?..]))
    });
    rest.is_some_and(|rest| rest.ends_with(last))
}

struct Reader {
    project: Project,
    directory: PathBuf,
}

impl Reader {
    /// In a directory that has only the clone, and with a build of its own.
    fn new() -> Reader {
        let mut project = Project::empty();
        project.build_apart();
        std::os::unix::fs::symlink(repository(), project.path("layout-report")).unwrap();
        Reader { directory: project.root().to_owned(), project }
    }

    /// Both streams come as one, in `stdout`.
    fn run(&mut self, line: &str) -> Run {
        let tool = Path::new(env!("CARGO_BIN_EXE_cargo-layout")).parent().unwrap();
        let path = format!("{}:{}", tool.display(), std::env::var("PATH").unwrap());
        let mut shell = self.project.command("sh");
        shell
            .current_dir(&self.directory)
            .env("PATH", path)
            .args(["-c", &format!("exec 2>&1; {line}")]);
        for role in ["AUTHOR", "COMMITTER"] {
            shell.env(format!("GIT_{role}_NAME"), "test");
            shell.env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
        }
        let run = Run::of(&mut shell);
        self.directory.extend(line.strip_prefix("cd "));
        run
    }

    fn follow(&mut self, Block { language, text }: &Block) {
        let (first, rest) = text.split_once('\n').unwrap();
        match (&**language, first.split_once(' ')) {
            ("sh", _) => text.lines().for_each(|line| drop(self.run(line).succeeds())),
            ("console", _) => {
                format!("\n{text}").split("\n$ ").skip(1).for_each(|step| self.compare(step))
            }
            ("diff", Some(("---", file))) => self.patch(file, rest),
            ("toml", Some(("#", file @ "Cargo.toml"))) => {
                self.rewrite(file, |old| old + "\n" + rest)
            }
            (_, Some(("//", file))) => fs::write(self.directory.join(file), text).unwrap(),
            _ => panic!("this block can't be followed:\n{text}"),
        }
    }

    fn compare(&mut self, step: &str) {
        let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
        let Run { success, stdout, .. } = self.run(line);
        assert!(is_shown_by(&stdout, shown), "`{line}` now prints:\n{stdout}");
        assert_eq!(success, !shown.lines().any(|line| line.starts_with("error")), "`{line}`");
    }

    fn patch(&self, file: &str, hunk: &str) {
        let side = |other: char| {
            let lines = hunk.lines().filter(|line| !line.starts_with(other));
            lines.map(|line| format!("{}\n", line.get(1..).unwrap_or_default())).collect::<String>()
        };
        self.rewrite(file, |old| {
            assert_eq!(old.matches(&side('+')).count(), 1, "{file} doesn't fit:\n{hunk}");
            old.replace(&side('+'), &side('-'))
        });
    }

    fn rewrite(&self, file: &str, change: impl FnOnce(String) -> String) {
        let path = self.directory.join(file);
        fs::write(&path, change(fs::read_to_string(&path).unwrap())).unwrap();
    }
}

fn follow(name: &str) {
    let mut reader = Reader::new();
    guide(name).iter().for_each(|block| reader.follow(block));
}

#[test]
#[ignore = "slow: builds the library afresh"]
fn fail_the_build() {
    follow(GUIDES[0]);
}

#[test]
#[ignore = "slow: builds the library afresh"]
fn find_what_to_shrink() {
    follow(GUIDES[1]);
}

#[test]
#[ignore = "slow: builds the library afresh, and needs a C compiler"]
fn keep_in_step() {
    follow(GUIDES[2]);
}

#[test]
fn a_change_in_the_output_is_noticed() {
    assert!(is_shown_by("a 1 \nb 2\nc 3\n", "a 1\n...\nc ..."));
    for stale in ["a 1", "a 2\n...", "...\nb 2", "...c 3...a 1..."] {
        assert!(!is_shown_by("a 1\nb 2\nc 3\n", stale), "{stale}");
    }
}

/// So the other pages need no test of their own.
#[test]
fn output_on_any_other_page_is_taken_from_a_guide() {
    let unindented = |text: &str| Vec::from_iter(text.lines().map(str::trim)).join("\n");
    let verified = GUIDES.into_iter().flat_map(guide).filter(|block| block.language == "console");
    let verified: Vec<_> = verified.map(|block| unindented(&block.text)).collect();
    let pages = repository().join("docs").read_dir().unwrap().map(|page| page.unwrap().path());
    for page in pages.filter(|page| page.is_file()).chain([repository().join("README.md")]) {
        let is_output = |block: &Block| matches!(&*block.language, "console" | "text");
        for block in blocks(&page).into_iter().filter(is_output) {
            let excerpt = format!("{ANY}{}{ANY}", unindented(&block.text));
            let is_known = verified.iter().any(|output| is_shown_by(output, &excerpt));
            assert!(
                is_known || block.text.starts_with(OF_REGEX_SYNTAX),
                "{page:?}:\n{}",
                block.text
            );
        }
    }
}

/// The one example that is of another crate.
const OF_REGEX_SYNTAX: &str = "$ cargo layout -q --top 2\n";

#[test]
#[ignore = "builds real crates"]
fn the_readmes_list_is_that_of_regex_syntax() {
    let readme = blocks(&repository().join("README.md"));
    let shown = readme.iter().find_map(|block| block.text.strip_prefix(OF_REGEX_SYNTAX)).unwrap();
    downloaded::project("regex-syntax").layout("-q --top 2").succeeds().prints(shown);
}
