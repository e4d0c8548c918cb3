//! Single-purpose programs, as a contest programmer would write them: no checks, one format.

use std::io::Write;

pub fn run(name: &str, file: &str) {
    let bytes = std::fs::read(file).unwrap();
    let mut bytes = bytes.iter();
    let mut next = || {
        let digits = bytes.by_ref().take_while(|byte| byte.is_ascii_digit());
        digits.fold(0, |number, digit| number * 10 + i64::from(digit - b'0'))
    };
    let output = match name {
        "linear" => (0..next()).map(|_| format!("{}\n", linear(&mut next))).collect(),
        "table" => (0..next()).map(|_| format!("{}\n", table(&mut next))).collect(),
        _ => peel(&mut next),
    };
    std::io::stdout().write_all(output.as_bytes()).unwrap();
}

fn linear(next: &mut impl FnMut() -> i64) -> i64 {
    let (mut stack, mut total) = (Vec::<i64>::new(), 0);
    for _ in 0..next() {
        let mut card = next();
        total += card;
        while let [.., x, m] = stack[..]
            && x <= m
            && m >= card
        {
            card += x - m;
            stack.truncate(stack.len() - 2);
        }
        stack.push(card);
    }
    stack.sort_unstable();
    (total + stack.iter().fold(0, |lead, card| card - lead)) / 2
}

/// The textbook table: `lead[i][j]` for the cards `i..j`, filled by increasing length.
fn table(next: &mut impl FnMut() -> i64) -> i64 {
    let n = next() as usize;
    let cards: Vec<_> = (0..n).map(|_| next()).collect();
    let mut lead = vec![vec![0_i64; n + 1]; n + 1];
    for length in 1..=n {
        for i in 0..=n - length {
            let j = i + length;
            lead[i][j] = (cards[i] - lead[i + 1][j]).max(cards[j - 1] - lead[i][j - 1]);
        }
    }
    (cards.iter().sum::<i64>() + lead[0][n]) / 2
}

fn peel(next: &mut impl FnMut() -> i64) -> String {
    let n = next() as usize;
    let (mut degree, mut neighbours) = (vec![0_u32; n + 1], vec![0_u32; n + 1]);
    for _ in 1..n {
        let (a, b) = (next() as usize, next() as usize);
        for (end, other) in [(a, b), (b, a)] {
            degree[end] += 1;
            neighbours[end] ^= other as u32;
        }
    }
    let mut wins = vec![false; n + 1];
    for mut leaf in 2..=n {
        while leaf != 1 && degree[leaf] == 1 {
            let parent = neighbours[leaf] as usize;
            degree[leaf] = 0;
            degree[parent] -= 1;
            neighbours[parent] ^= leaf as u32;
            wins[parent] |= !wins[leaf];
            leaf = parent;
        }
    }
    wins[1..].iter().map(|&win| if win { "donggggas\n" } else { "uppercut\n" }).collect()
}
