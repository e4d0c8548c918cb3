//! What a rule can do to one cell, whichever that is.
//!
//! Each set becomes the formula "the cell is in it". What depends on other cells is a variable that
//! may be anything, so the outline allows all that the rule can do, and perhaps more.

use hashbrown::HashMap;

use super::equipment::Equipment;
use super::expr::{ALL, Exprs, Id, NONE, Node, each};
use super::logic::{FALSE, Formula, Logic, TRUE};
use super::rule::{Choice, Rule};

/// More than any count can change by. It stands for "no limit is known".
pub(super) const UNLIMITED: i64 = 1 << 54;

pub(super) struct Outline {
    logic: Logic,
    before: Vec<Formula>,
    after: Vec<Formula>,
    /// For each set of choices, as bits: that the cell is chosen by just those, in a legal move.
    roles: Vec<Formula>,
    /// The choices that cannot be skipped, as bits.
    required: usize,
}

impl Outline {
    pub fn new(exprs: &Exprs, equipment: &Equipment, rule: &Rule) -> Self {
        let mut logic = Logic::new();
        let planes = rule.planes.len();
        let mut numbers = 0..;
        let mut fresh = |logic: &mut Logic| logic.variable(numbers.next().unwrap_or_default());
        let before: Vec<_> = (0..planes).map(|_| fresh(&mut logic)).collect();
        let chosen: Vec<_> = rule.choices.iter().map(|_| fresh(&mut logic)).collect();
        let roots = rule.choices.iter().map(|it| it.among).chain(rule.planes.clone());
        let has = exprs.fold(roots.chain([rule.legal]), |id, has: &HashMap<Id, Formula>| {
            match &exprs[id] {
                _ if id == NONE => FALSE,
                _ if id == ALL => TRUE,
                &Node::Plane(plane) => before[plane],
                &Node::Chosen(choice) => chosen[choice],
                Node::Not(a) => logic.not(has[a]),
                Node::And(all) => logic.all(all.iter().map(|it| has[it])),
                Node::Or(all) => logic.any(all.iter().map(|it| has[it])),
                other => {
                    let unknown = fresh(&mut logic);
                    match other {
                        Node::Spread(seed, through, _) => {
                            let reached = logic.all([has[through], unknown]);
                            logic.any([has[seed], reached])
                        }
                        Node::Patterns(a, _) | Node::First(a) => logic.all([has[a], unknown]),
                        Node::Any(a) => logic.any([has[a], unknown]),
                        _ => unknown,
                    }
                }
            }
        });
        let mut facts = has[&rule.legal];
        let mut taken = FALSE;
        for plane in equipment.pieces() {
            let twice = logic.all([taken, before[plane]]);
            facts = logic.select(twice, FALSE, facts);
            taken = logic.any([taken, before[plane]]);
        }
        let mut roles = vec![facts];
        for (choice, &flag) in rule.choices.iter().zip(&chosen) {
            let cases = [logic.not(flag), logic.all([flag, has[&choice.among]])];
            roles = cases
                .map(|case| roles.iter().map(|&it| logic.all([it, case])).collect::<Vec<_>>())
                .concat();
        }
        let bit = |(place, choice): (usize, &Choice)| usize::from(choice.skip == NONE) << place;
        let required = rule.choices.iter().enumerate().map(bit).sum();
        Outline {
            logic,
            before,
            after: rule.planes.iter().map(|it| has[it]).collect(),
            roles,
            required,
        }
    }

    /// `false` only if the rule never gives a move.
    pub fn is_possible(&mut self) -> bool {
        let can_do = |choice: usize| {
            (self.roles.iter().enumerate())
                .any(|(role, &it)| role >> choice & 1 == 1 && it != FALSE)
        };
        let all_can = each(self.required as u128).all(can_do);
        self.logic.is_spent || (all_can && self.roles.iter().any(|&role| role != FALSE))
    }

    /// The least and the most that a cell in this `role` can add to the count of some `planes`.
    /// `None` if no cell has that role.
    pub fn change_at(&mut self, role: usize, planes: &[usize]) -> Option<[i64; 2]> {
        let Outline { logic, before, after, roles, .. } = self;
        let [was, is] = [before, after].map(|all| logic.any(planes.iter().map(|&it| all[it])));
        let was_not = logic.not(was);
        let is_not = logic.not(is);
        let stays = logic.select(was, is, is_not);
        let cases = [(-1, [was, is_not]), (0, [stays, TRUE]), (1, [was_not, is])];
        let possible: Vec<_> =
            cases.into_iter().filter(|(_, [a, b])| logic.allows([roles[role], *a, *b])).collect();
        Some([possible.first()?.0, possible.last()?.0])
    }

    /// The least and the most that a move can add to the count of some `planes`.
    pub fn change(&mut self, planes: &[usize]) -> [i64; 2] {
        let changes: Vec<_> =
            (0..self.roles.len()).map(|role| self.change_at(role, planes)).collect();
        // The same for the cells of a set of choices, however those coincide.
        let mut totals = vec![Some([0, 0])];
        for set in 1..changes.len() {
            let first = set & set.wrapping_neg();
            let skipped = totals[set ^ first].filter(|_| self.required & first == 0);
            let roles = (1..=set).filter(|role| role & !set == 0 && role & first != 0);
            let ways = roles.filter_map(|role| changes[role].zip(totals[set ^ role]));
            let ways = ways.map(|(a, b): (_, [i64; 2])| [a[0] + b[0], a[1] + b[1]]);
            totals.push(ways.chain(skipped).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]));
        }
        let [low, high] = totals.pop().flatten().unwrap_or_default();
        let [others_low, others_high] = changes[0].unwrap_or_default();
        [
            if others_low < 0 { -UNLIMITED } else { low },
            if others_high > 0 { UNLIMITED } else { high },
        ]
    }
}
