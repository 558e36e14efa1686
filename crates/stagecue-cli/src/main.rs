//! The `stagecue` binary.

fn main() -> std::process::ExitCode {
    stagecue_cli::CommandLine::new().run()
}
