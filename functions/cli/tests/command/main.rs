//! The command, run as a user runs it.

#![cfg(test)]

mod cut;
mod data_folder;
mod load;
mod nest;
mod outputs;

use serde_json::Value;
use tempfile::TempDir;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");
const DOORS: &str = "Length (mm),Width (mm),Qty,Material\n700,400,1,Oak\n700,400,1,MDF";

/// A folder of its own to run the command in.
struct Shell(TempDir);

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Shell {
    fn new() -> Shell {
        Shell(TempDir::new().unwrap())
    }

    fn run(&self, arguments: &[&str], input: &str) -> Run {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_kerfline"));
        command
            .current_dir(&self.0)
            .env("KERFLINE_DATA", "data")
            .env_remove("KERFLINE_OUTPUT_DIR");

        let output = command.args(arguments).write_stdin(input).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    fn write(&self, name: &str, content: &str) {
        std::fs::write(self.0.path().join(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The `json` export of the plan that a command makes, which is left in plan.json.
    #[track_caller]
    fn plan(&self, command_line: &str) -> Value {
        let run = self.run(
            &words(&format!("{command_line} --seconds 0.1 --out plan.json")),
            "",
        );
        assert_eq!(run.code, 0, "{}", run.stderr);
        serde_json::from_str(&self.read("plan.json")).unwrap()
    }

    #[track_caller]
    fn assert_refused(&self, command_line: &str, message: &str) {
        let run = self.run(&words(command_line), "");
        assert!(
            run.code == 1 && run.stdout.is_empty() && run.stderr.contains(message),
            "{command_line}: {}",
            run.stderr
        );
    }

    #[track_caller]
    fn json(&self, arguments: &[&str], input: &str) -> Value {
        let run = self.run(arguments, input);
        assert_eq!(run.code, 0, "{}", run.stderr);
        serde_json::from_str(&run.stdout).unwrap()
    }
}

fn words(command_line: &str) -> Vec<&str> {
    command_line.split(' ').collect()
}
