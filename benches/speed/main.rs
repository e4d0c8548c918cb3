//! Times whole processes side by side: `cargo bench [-- SUITE…]`. docs/benchmarks.md has the method.

mod bare;
mod board_scripts;
mod boards;
mod contests;
mod databases;
mod hints;
mod learning;
mod nimbers;
mod partizan;
mod plain;
mod race;
mod scripts;
mod whole_games;

const SUITES: &[(&str, fn())] = &[
    ("contests", contests::run),
    ("scripts", scripts::run),
    ("auto", scripts::choices),
    ("connect4", boards::connect4),
    ("empty-board", boards::empty_board),
    ("boards", boards::others),
    ("hints", hints::run),
    ("learning", learning::run),
    ("board-scripts", board_scripts::run),
    ("nimbers", nimbers::run),
    ("partizan", partizan::run),
    ("databases", databases::run),
    ("whole-games", whole_games::run),
];

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if let [bare, name, file] = &words[..]
        && bare == "bare"
    {
        return if name == "plain" { plain::run(file) } else { bare::run(name, file) };
    }
    for (name, run) in SUITES {
        if words == [*name] {
            println!("\n{name}");
            run();
        } else if words.is_empty() || words.iter().any(|word| word == name) {
            // A process's peak memory starts from its parent's, so each suite gets a fresh one.
            let status =
                std::process::Command::new(std::env::current_exe().unwrap()).arg(name).status();
            assert!(status.unwrap().success());
        }
    }
}
