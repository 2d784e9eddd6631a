//! A finished command, and assertions on its output.

use std::process::Command;

pub struct Run {
    pub success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            success: output.status.success(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn succeeds(self) -> Run {
        assert!(self.success, "failed:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn fails(self) -> Run {
        assert!(!self.success, "succeeded:\n{}\n{}", self.stdout, self.stderr);
        assert!(!self.stderr.contains("panicked at"), "{}", self.stderr);
        self
    }

    /// Asserts that stdout has this text.
    #[track_caller]
    pub fn prints(self, text: &str) -> Run {
        assert!(
            self.stdout.contains(text),
            "no `{text}` in stdout:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// Asserts that stderr has this text.
    #[track_caller]
    pub fn reports(self, text: &str) -> Run {
        assert!(
            self.stderr.contains(text),
            "no `{text}` in stderr:\n{}\n{}",
            self.stderr,
            self.stdout
        );
        self
    }

    /// Asserts that neither stream has this text.
    #[track_caller]
    pub fn omits(self, text: &str) -> Run {
        let found = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(!found, "unwanted `{text}` in:\n{}\n{}", self.stdout, self.stderr);
        self
    }
}
