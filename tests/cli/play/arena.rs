//! Small random games, written out in full, with their values and remoteness.

use super::Folder;
use crate::random::Random;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A `graph` file without cycles.
    Acyclic,
    /// A `graph` file with cycles.
    Cyclic,
    /// A script with cycles, extra turns, and endings that are won, drawn or lost.
    Turns,
    /// A script with rewards and extra turns.
    Points,
}

pub const KINDS: [Kind; 4] = [Kind::Acyclic, Kind::Cyclic, Kind::Turns, Kind::Points];

#[derive(Clone, Copy, Debug)]
pub struct Hop {
    pub to: usize,
    pub reward: i64,
    pub again: bool,
}

impl Hop {
    pub fn worth(self, values: &[i64]) -> i64 {
        self.reward + if self.again { values[self.to] } else { -values[self.to] }
    }
}

/// Play starts on vertex 0. A position and a move to it are both called `v` and its number.
#[derive(Debug)]
pub struct Arena {
    pub kind: Kind,
    pub hops: Vec<Vec<Hop>>,
    scores: Vec<i64>,
    pub values: Vec<i64>,
    /// The plies after which each value stands: without points, the remoteness.
    pub plies: Vec<usize>,
}

pub fn vertex(name: &str) -> usize {
    name[1..].parse().unwrap()
}

pub fn outcome(value: i64) -> &'static str {
    ["loss", "draw", "win"][(value.signum() + 1) as usize]
}

impl Arena {
    pub fn new(kind: Kind, random: &mut Random) -> Self {
        let count = 6 + random.below(14);
        let scripted = matches!(kind, Kind::Turns | Kind::Points);
        let cyclic = matches!(kind, Kind::Cyclic | Kind::Turns);
        let mut hops = vec![Vec::<Hop>::new(); count];
        for (from, own) in hops.iter_mut().enumerate() {
            for _ in 0..if from > 2 && random.below(6) == 0 { 0 } else { 1 + random.below(3) } {
                let back = cyclic && random.below(4) == 0;
                let to = if back { random.below(count) } else { from + 1 + random.below(4) };
                let reward = if kind == Kind::Points { random.below(9) as i64 - 4 } else { 0 };
                if to < count && own.iter().all(|hop| hop.to != to) {
                    own.push(Hop { to, reward, again: scripted && random.below(4) == 0 });
                }
            }
        }
        let score = |_| if scripted { random.below(3) as i64 - 1 } else { -1 };
        let scores: Vec<_> = (0..count).map(score).collect();
        // Round k gives the values of a game that is called a draw after k plies.
        let (mut values, mut plies) = (vec![0; count], vec![0; count]);
        for round in 0..=count {
            let before = values.clone();
            for at in 0..count {
                let best = hops[at].iter().map(|hop| hop.worth(&before)).max();
                values[at] = best.unwrap_or(scores[at]);
                if values[at] != before[at] {
                    plies[at] = round;
                }
            }
        }
        Arena { kind, hops, scores, values, plies }
    }

    pub fn hop(&self, from: usize, to: usize) -> Hop {
        *self.hops[from].iter().find(|hop| hop.to == to).expect("a legal move")
    }

    /// Whether a move is quickest for a winner or slowest for a loser, where that has a meaning.
    pub fn is_on_time(&self, from: usize, hop: Hop) -> bool {
        self.kind == Kind::Points
            || self.values[from] == 0
            || self.plies[from] == self.plies[hop.to] + 1
    }

    pub fn script(&self) -> String {
        let mut text = format!("game.rewards = {}\nlocal all = {{\n", self.kind == Kind::Points);
        for (at, hops) in self.hops.iter().enumerate() {
            let hop = |hop: &Hop| format!("v{} = {{ {}, {} }},", hop.to, hop.reward, hop.again);
            let hops: String = hops.iter().map(hop).collect();
            text += &format!("v{at} = {{ score = {}, hops = {{ {hops} }} }},\n", self.scores[at]);
        }
        text + "}
            function start() return 'v0' end
            function moves(at)
              local legal = {}
              for to in pairs(all[at].hops) do legal[#legal + 1] = to end
              return legal
            end
            function play(at, to) return to, table.unpack(all[at].hops[to]) end
            function score(at) return all[at].score end\n"
    }

    /// Writes the game, and gives the words that name it.
    pub fn setup(&self, folder: &Folder) -> String {
        if matches!(self.kind, Kind::Turns | Kind::Points) {
            return folder.write("arena.lua", &self.script());
        }
        let mut text: String = (0..self.hops.len()).map(|at| format!("v{at};")).collect();
        for (from, hops) in self.hops.iter().enumerate() {
            text.extend(hops.iter().map(|hop| format!("v{from} -> v{};", hop.to)));
        }
        format!("graph {}", folder.write("arena.dot", &format!("digraph {{ {text} }}")))
    }
}
