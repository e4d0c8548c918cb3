//! Recognizes games such as Hex, in which a stone only helps its owner.

use super::threats::Growth;
use crate::rules::board::description::Description;
use crate::rules::board::expr::{ALL, Id, NONE, Node};
use crate::rules::board::rule::{Choice, Rule};

/// Each side's goal, if a move is a stone on any empty cell, and more stones never undo that goal.
pub(super) fn goals(game: &mut Description) -> Option<[Id; 2]> {
    let exprs = &mut game.exprs;
    let owners: Vec<_> = game.equipment.planes.iter().map(|plane| plane.owner).collect();
    (owners == [Some(0), Some(1)] && game.equipment.counters.is_empty()).then_some(())?;
    let [x, o, cell] = [Node::Plane(0), Node::Plane(1), Node::Chosen(0)].map(|it| exprs.add(it));
    let taken = exprs.add(Node::Or(vec![x, o]));
    let [empty, others] = [taken, cell].map(|it| exprs.add(Node::Not(it)));
    let [first, second] = [0, 1].map(|turn| {
        let side = &game.sides[turn];
        let mut planes = [x, o];
        planes[turn] = exprs.add(Node::Or(vec![planes[turn], cell]));
        planes[1 - turn] = exprs.add(Node::And(vec![planes[1 - turn], others]));
        let [Rule { choices, legal: ALL, again: NONE, planes: after, .. }] = &side.rules[..] else {
            return None;
        };
        let places = matches!(choices[..], [Choice { among, skip: NONE, .. }] if among == empty);
        let goal = side.goal(exprs)?;
        let is_only =
            matches!(exprs[side.ending], Node::Select(.., rest) if exprs.number(rest) == Some(0));
        let [own, theirs] = [turn, 1 - turn].map(|it| exprs.growth(goal, &Node::Plane(it))[&goal]);
        (places && *after == planes && is_only && own <= Growth::Rising && theirs == Growth::Fixed)
            .then_some(goal)
    });
    Some([first?, second?])
}
