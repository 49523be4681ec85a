//! The `arr` command among other processes: under their caps, beside their files, and when they interrupt it.
#![cfg(all(target_os = "linux", feature = "cli"))]

mod caps;
mod ctrl_c;
#[path = "../interrupts/mod.rs"]
mod interrupts;
#[cfg(all(feature = "jit", target_arch = "x86_64"))]
mod native;
mod saves;

use std::path::PathBuf;
use std::process::{Command, Output};

/// An empty folder in which scripts run.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A line for the shell, in which `$ARR` is the program and `$CODE` is `code`.
    fn command(&self, line: &str, code: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", line]).env("ARR", env!("CARGO_BIN_EXE_arr")).env("CODE", code).current_dir(&self.0);
        command
    }

    fn shell(&self, line: &str, code: &str) -> Run {
        self.command(line, code).output().unwrap().into()
    }

    fn run(&self, code: &str) -> Run {
        self.shell(r#"exec "$ARR" -c "$CODE""#, code)
    }
}

#[derive(Debug)]
struct Run {
    /// `None` after a signal.
    status: Option<i32>,
    out: String,
    err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
    }
}

impl Run {
    #[track_caller]
    fn prints(&self, wanted: &str) {
        assert!(self.status == Some(0) && self.out == wanted, "wanted {wanted:?}: {self:?}");
    }

    #[track_caller]
    fn raises(&self, wanted: &str) {
        assert!(self.status == Some(1) && self.err.contains(wanted), "wanted {wanted:?}: {self:?}");
    }
}
