//! Runs the binary as a user would.

use std::io::{Seek, Write};
use std::process::{Command, Output};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_grundy");

/// A finished run.
#[derive(Debug, PartialEq)]
pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

/// The binary, in the package's root, with `words` split as a shell would.
pub fn command(words: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.args(shlex::split(words).expect("balanced quotes"));
    command.current_dir(env!("CARGO_MANIFEST_DIR"));
    command
}

pub fn grundy(words: &str) -> Run {
    fed(words, "")
}

/// A run with `input` on standard input.
pub fn fed(words: &str, input: impl AsRef<[u8]>) -> Run {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).unwrap();
    file.rewind().unwrap();
    command(words).stdin(file).output().unwrap().into()
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Run { code: output.status.code(), out, err }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:?}");
        self
    }

    /// The output of a run that must have succeeded.
    #[track_caller]
    pub fn text(self) -> String {
        self.exits(0).out
    }

    pub fn objects(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// What each object has for `key`.
    pub fn column(&self, key: &str) -> Value {
        self.objects().iter().map(|object| object[key].clone()).collect()
    }

    #[track_caller]
    pub fn object(&self) -> Value {
        let [object] = self.objects().try_into().unwrap_or_else(|_| panic!("not one: {self:?}"));
        object
    }

    /// The run must have refused its input, with no result and a message that has each of `parts`.
    #[track_caller]
    pub fn refuses(self, parts: &[&str]) {
        assert_eq!((self.code, &self.out[..]), (Some(2), ""), "{self:?}");
        for part in parts {
            assert!(self.err.contains(part), "{part:?} is not in {:?}", self.err);
        }
    }
}

/// The `moves` of a result, without the remoteness that only some solvers know.
pub fn worths(result: &Value) -> Vec<[&Value; 3]> {
    let moves = result["moves"].as_array().unwrap().iter();
    moves.map(|it| ["move", "outcome", "value"].map(|key| &it[key])).collect()
}
