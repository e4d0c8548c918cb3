//! The `grundy` command, with the built-in games.

fn main() -> std::process::ExitCode {
    grundy::cli::run(grundy::games::registry())
}
