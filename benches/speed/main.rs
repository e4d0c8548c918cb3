//! Times whole processes side by side: `cargo bench [-- SUITE…]`. docs/benchmarks.md has the method.

mod bare;
mod contests;
mod race;
mod scripts;

const SUITES: &[(&str, fn())] = &[("contests", contests::run), ("scripts", scripts::run)];

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if let [bare, name, file] = &words[..]
        && bare == "bare"
    {
        return bare::run(name, file);
    }
    for (name, run) in SUITES {
        if words.is_empty() || words.iter().any(|word| word == name) {
            println!("\n{name}");
            run();
        }
    }
}
