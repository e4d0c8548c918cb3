//! Runs the `console` blocks of the README and of docs/.
//!
//! The lines after `$ grundy ...` are its standard output, then its standard error. In them,
//! `[..]` stands for any text within a line, and a line `...` for any lines.
//!
//! A `lua` block that begins `-- NAME.lua` or `-- add to NAME.lua` is written to that file, for the
//! commands below it on the page. Each page has a folder of its own, with copies of the project's files
//! that its commands name.

use std::fs;
use std::path::{Path, PathBuf};

use crate::run::{self, Run};

struct Example<'t> {
    line: usize,
    command: &'t str,
    expected: Vec<&'t str>,
}

fn examples(page: &str) -> Vec<Example<'_>> {
    let (mut examples, mut in_block, mut in_example) = (Vec::<Example>::new(), false, false);
    for (line, text) in (1..).zip(page.lines()) {
        if text.starts_with("```") {
            (in_block, in_example) = (text.trim_end() == "```console", false);
        } else if let Some(command) = text.strip_prefix("$ ").filter(|_| in_block) {
            in_example = command.split(' ').next() == Some("grundy");
            examples.extend(in_example.then(|| Example { line, command, expected: Vec::new() }));
        } else if in_example {
            examples.last_mut().unwrap().expected.push(text);
        }
    }
    examples
}

/// Writes the scripts that the page has shown before `line`.
fn write_scripts(page: &str, line: usize, folder: &Path) {
    let before = page.lines().take(line).collect::<Vec<_>>().join("\n");
    for rest in before.split("```lua\n").skip(1) {
        let block = rest.split("```").next().unwrap();
        let title = block.lines().next().and_then(|it| it.strip_prefix("-- "));
        let title = title.filter(|it| it.ends_with(".lua")).expect("a `lua` block names its file");
        let path = folder.join(title.trim_start_matches("add to "));
        let earlier = title.starts_with("add to ").then(|| fs::read_to_string(&path).unwrap());
        fs::write(path, earlier.unwrap_or_default() + block).unwrap();
    }
}

/// Copies a file or a folder, if there is one.
fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::create_dir_all(to.parent().unwrap()).and_then(|()| fs::copy(from, to)).unwrap();
    }
    for name in fs::read_dir(from).into_iter().flatten().map(|entry| entry.unwrap().file_name()) {
        copy(&from.join(&name), &to.join(&name));
    }
}

fn line_matches(pattern: &str, line: &str) -> bool {
    let Some((head, tail)) = pattern.split_once("[..]") else { return pattern == line };
    line.strip_prefix(head).is_some_and(|rest| {
        (0..=rest.len()).filter_map(|at| rest.get(at..)).any(|end| line_matches(tail, end))
    })
}

fn lines_match(patterns: &[&str], lines: &[&str]) -> bool {
    match (patterns, lines) {
        (["...", rest @ ..], _) => (0..=lines.len()).any(|at| lines_match(rest, &lines[at..])),
        ([pattern, rest @ ..], [line, more @ ..]) => {
            line_matches(pattern.trim_end(), line.trim_end()) && lines_match(rest, more)
        }
        // Blank lines may set one example apart from the next.
        _ => lines.is_empty() && patterns.iter().all(|pattern| pattern.is_empty()),
    }
}

#[test]
fn wildcards_match_no_more_than_they_say() {
    assert!(lines_match(&["a[..]c[..]", "...", "z"], &["abc", "x", "y", "z"]));
    assert!(!lines_match(&["a[..]c"], &["abcd"]));
    assert!(!lines_match(&["a"], &["a", "b"]));
    assert!(!lines_match(&["...", "b"], &["a"]));
}

#[test]
fn the_picture_is_what_its_command_draws() {
    let folder = tempfile::tempdir().unwrap();
    let mut draw = run::command("draw tictactoe b2 a2 --strategy -o strategy.svg");
    Run::from(draw.current_dir(&folder).output().unwrap()).exits(0);
    let drawn = fs::read_to_string(folder.path().join("strategy.svg")).unwrap();
    assert!(
        drawn == include_str!("../../docs/strategy.svg"),
        "draw it again, as docs/play.md says"
    );
}

#[test]
fn every_link_leads_to_a_page_and_a_heading() {
    let anchor = |heading: &str| -> String {
        let kept = heading.trim().chars().filter(|&c| c.is_alphanumeric() || " -".contains(c));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        for link in page.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (file, part) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let text = fs::read_to_string(&target).unwrap_or_default();
            let mut headings = text.lines().filter_map(|line| line.strip_prefix('#')).map(anchor);
            let found = part.is_empty() || headings.any(|it| it.trim_start_matches('-') == part);
            assert!(target.exists() && found, "{}: {link}", path.display());
        }
    }
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|it| it == "md"))
        .chain([root.join("README.md")])
}

#[test]
fn every_example_prints_what_the_manual_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));

    let (mut count, mut wrong) = (0, String::new());
    for path in pages() {
        let (page, folder) = (fs::read_to_string(&path).unwrap(), tempfile::tempdir().unwrap());
        for Example { line, command, expected } in examples(&page) {
            write_scripts(&page, line, folder.path());
            for word in
                command.split(' ').filter(|word| word.contains('/') && !word.starts_with('/'))
            {
                copy(&root.join(word), &folder.path().join(word));
            }
            let mut process = run::command(&command["grundy".len()..]);
            process.current_dir(&folder);
            let run = Run::from(process.output().unwrap());
            let printed = run.out + &run.err;
            if !lines_match(&expected, &printed.lines().collect::<Vec<_>>()) {
                wrong += &format!("\n{}:{line}: $ {command}\n{printed}", path.display());
            }
            count += 1;
        }
    }
    assert!(count > 0, "the manual has no example");
    assert!(wrong.is_empty(), "these print something else:{wrong}");
}
