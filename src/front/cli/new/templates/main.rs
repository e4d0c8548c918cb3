use grundy::plugin::Registry;

fn main() -> std::process::ExitCode {
    grundy::cli::run(Registry::new().with::<rules::Args>())
}
