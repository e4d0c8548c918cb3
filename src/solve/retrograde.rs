//! Retrograde analysis: values and remoteness in games with cycles, from the endings backwards.
//!
//! Each call lists the reachable states that earlier calls have not solved, and settles them in
//! two passes that each follow every edge at most once:
//!
//! 1. A state all of whose moves are settled takes the best of them. That solves every state
//!    from which play must end, rewards included.
//! 2. The others reach a cycle, so they may reach no reward, and are worth a final score or 0.
//!    Scores spread backwards, from the largest magnitude down and then nearest first. A state
//!    is won by its first winning move and lost by its last losing one. The rest are draws.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::base::halt::Halt;
use crate::game::worth;
use crate::limits::{Ledger, Store, Watch, heap_bytes};
use crate::rules::Rules;
use crate::table::{Memo, Slots, UNKNOWN};
use crate::{Game, Score};

/// The end of a list of edges.
const NONE: u32 = u32::MAX;

pub(super) struct Retrograde<G: Game> {
    /// Each state's place in `nodes`.
    places: Memo<G>,
    nodes: Store<Node>,
    /// The nodes before this place are solved. The rest are the region being worked on.
    solved: usize,
    region: Store<Member<G::State>>,
    edges: Store<Edge>,
    /// The nodes whose value is known and whose parents have yet to hear of it.
    queue: Store<u32>,
    /// The member of the region whose moves are being listed.
    expanding: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub value: Score,
    remoteness: u32,
    reaches_cycle: bool,
    reaches_reward: bool,
}

impl Node {
    const NEW: Node =
        Node { value: UNKNOWN, remoteness: 0, reaches_cycle: false, reaches_reward: false };

    /// The plies to the end when the winner hurries and the loser resists.
    pub fn remoteness(self) -> Option<u64> {
        (self.value != 0 && !self.reaches_reward).then_some(self.remoteness.into())
    }
}

/// What a state needs while its region is worked on.
struct Member<S> {
    state: S,
    slot: u32,
    /// The member whose move first led here.
    found_from: u32,
    /// The latest edge that leads here.
    incoming: u32,
    /// The moves that have not been settled.
    open_moves: u32,
}

struct Edge {
    reward: Score,
    /// The member that moves.
    from: u32,
    /// The node that it moves to.
    to: u32,
    /// The previous edge to the same node.
    sibling: u32,
    again: bool,
}

impl<G: Game> Retrograde<G> {
    pub fn new(rules: Rules<G>, ledger: &Arc<Ledger>) -> Self {
        Retrograde {
            places: Memo::new(rules, ledger),
            nodes: Store::new(ledger),
            solved: 0,
            region: Store::weighed(ledger, |member| heap_bytes(&member.state)),
            edges: Store::new(ledger),
            queue: Store::new(ledger),
            expanding: 0,
        }
    }

    pub fn known(&self, rules: Rules<G>, state: &G::State) -> Option<Node> {
        self.nodes[..self.solved].get(self.places.find(rules.game, state)? as usize).copied()
    }

    pub fn value(
        &mut self,
        rules: Rules<G>,
        watch: &mut Watch,
        root: &G::State,
    ) -> Result<Score, Halt> {
        if let Some(node) = self.known(rules, root) {
            return Ok(node.value);
        }
        self.forget_unfinished_region();
        self.explore(rules, watch, root)?;
        self.settle_finite_play(watch)?;
        let first = self.solved;
        if self.region.iter().any(|member| member.open_moves > 0) {
            // Every member is reachable from the root, so what one meets, the root meets.
            let rewarded =
                |edge: &Edge| edge.reward != 0 || self.nodes[edge.to as usize].reaches_reward;
            if self.edges.iter().any(rewarded) {
                return Err(Halt::CycleWithReward);
            }
            self.settle_cycles(watch)?;
        }
        self.solved = self.nodes.len();
        self.region.clear();
        Ok(self.nodes[first].value)
    }

    fn forget_unfinished_region(&mut self) {
        while let Some(member) = self.region.pop() {
            self.places.set(member.slot as usize, UNKNOWN);
        }
        self.nodes.truncate(self.solved);
        self.edges.clear();
        self.queue.clear();
    }

    /// Lists the region breadth first, with its edges, and queues its endings.
    fn explore(&mut self, rules: Rules<G>, watch: &mut Watch, root: &G::State) -> Result<(), Halt> {
        self.expanding = 0;
        self.place(rules, root.clone())?;
        while let Some(member) = self.region.get(self.expanding) {
            watch.visit()?;
            let (from, state) = (self.expanding, member.state.clone());
            if let Some((value, remoteness)) = rules.stored(&state) {
                let (reaches_reward, remoteness) =
                    (value != 0 && remoteness.is_none(), remoteness.unwrap_or(0) as u32);
                self.nodes[self.solved + from] =
                    Node { value, remoteness, reaches_reward, ..Node::NEW };
                self.queue.push(from as u32)?;
                self.expanding += 1;
                continue;
            }
            for mv in rules.game.moves(&state) {
                watch.tick()?;
                let step = rules.step(&state, &mv);
                let to = self.place(rules, step.next)?;
                let number = below_none(self.edges.len())?;
                let sibling = match to.checked_sub(self.solved) {
                    Some(member) => std::mem::replace(&mut self.region[member].incoming, number),
                    None => NONE,
                };
                let (reward, again) = (step.reward, step.again);
                self.edges.push(Edge {
                    reward,
                    from: from as u32,
                    to: to as u32,
                    sibling,
                    again,
                })?;
                self.region[from].open_moves += 1;
            }
            if self.region[from].open_moves == 0 {
                self.nodes[self.solved + from].value = rules.score(&state)?;
                self.queue.push(from as u32)?;
            }
            self.expanding += 1;
        }
        self.expanding = 0;
        Ok(())
    }

    /// The place of a state's node. A new state joins the region.
    fn place(&mut self, rules: Rules<G>, state: G::State) -> Result<usize, Halt> {
        let slot = self.places.slot(rules.game, &state)?;
        if self.places.get(slot) == UNKNOWN {
            let (place, found_from) = (below_none(self.nodes.len())?, self.expanding as u32);
            self.nodes.push(Node::NEW)?;
            let member =
                Member { state, slot: slot as u32, found_from, incoming: NONE, open_moves: 0 };
            self.region.push(member)?;
            self.places.set(slot, place.into());
        }
        Ok(self.places.get(slot) as usize)
    }

    /// The first pass. It leaves open moves exactly where a cycle can be reached.
    fn settle_finite_play(&mut self, watch: &mut Watch) -> Result<(), Halt> {
        for edge in 0..self.edges.len() {
            let to = self.edges[edge].to as usize;
            if to < self.solved && !self.nodes[to].reaches_cycle {
                self.take_best(edge)?;
            }
        }
        while let Some(member) = self.queue.pop() {
            let mut edge = self.region[member as usize].incoming;
            while edge != NONE {
                watch.tick()?;
                self.take_best(edge as usize)?;
                edge = self.edges[edge as usize].sibling;
            }
        }
        Ok(())
    }

    fn take_best(&mut self, edge: usize) -> Result<(), Halt> {
        let Edge { reward, from, to, again, .. } = self.edges[edge];
        let child = self.nodes[to as usize];
        let (value, remoteness) = (worth(reward, again, child.value)?, child.remoteness + 1);
        let node = &mut self.nodes[self.solved + from as usize];
        if value > node.value
            || (value == node.value && (value > 0) == (remoteness < node.remoteness))
        {
            (node.value, node.remoteness) = (value, remoteness);
        }
        node.reaches_reward |= reward != 0 || child.reaches_reward;
        let member = &mut self.region[from as usize];
        member.open_moves -= 1;
        if member.open_moves == 0 { self.queue.push(from) } else { Ok(()) }
    }

    /// The second pass.
    fn settle_cycles(&mut self, watch: &mut Watch) -> Result<(), Halt> {
        for (member, node) in self.region.iter_mut().zip(&mut self.nodes[self.solved..]) {
            if std::mem::take(&mut member.open_moves) > 0 {
                *node = Node { value: 0, reaches_cycle: true, ..Node::NEW };
            }
        }
        // The moves that leave the unsettled states for a decided one, in the order they count.
        let mut exits = Store::new(&watch.ledger);
        for (number, edge) in self.edges.iter().enumerate() {
            if self.nodes[self.solved + edge.from as usize].reaches_cycle {
                self.region[edge.from as usize].open_moves += 1;
                let child = self.nodes[edge.to as usize];
                if child.value != 0 {
                    exits.push((urgency(child), number as u32))?;
                }
            }
        }
        exits.sort_unstable_by_key(|&(urgency, _)| urgency);
        // The queue fills in the same order, so merging the two keeps it.
        let (mut exits, mut head) = (exits.iter().peekable(), 0);
        loop {
            watch.tick()?;
            let queued = self.queue.get(head).map(|&member| member as usize);
            let rival = queued.map(|member| urgency(self.nodes[self.solved + member]));
            if let Some(&(_, edge)) =
                exits.next_if(|exit| rival.is_none_or(|rival| exit.0 <= rival))
            {
                self.spread(edge as usize)?;
            } else if let Some(member) = queued {
                head += 1;
                let mut edge = self.region[member].incoming;
                while edge != NONE {
                    self.spread(edge as usize)?;
                    edge = self.edges[edge as usize].sibling;
                }
            } else {
                return Ok(());
            }
        }
    }

    fn spread(&mut self, edge: usize) -> Result<(), Halt> {
        let Edge { from, to, again, .. } = self.edges[edge];
        let child = self.nodes[to as usize];
        let value = if again { child.value } else { -child.value };
        let open_moves = &mut self.region[from as usize].open_moves;
        if *open_moves == 0 {
            return Ok(());
        }
        *open_moves = if value > 0 { 0 } else { *open_moves - 1 };
        if *open_moves > 0 {
            return Ok(());
        }
        // Among losing moves the last is the least bad, and the longest of its equals.
        let node = &mut self.nodes[self.solved + from as usize];
        (node.value, node.remoteness) = (value, child.remoteness + 1);
        self.queue.push(from)
    }

    /// A shortest line of play to the state at which the last search stopped.
    pub fn path(&self) -> Vec<&G::State> {
        let first = Some(self.expanding).filter(|&member| member < self.region.len());
        let earlier =
            |&member: &usize| (member > 0).then(|| self.region[member].found_from as usize);
        let members = std::iter::successors(first, earlier);
        let mut path: Vec<_> = members.map(|member| &self.region[member].state).collect();
        path.reverse();
        path
    }
}

fn urgency(node: Node) -> (Reverse<Score>, u32) {
    (Reverse(node.value.abs()), node.remoteness)
}

fn below_none(number: usize) -> Result<u32, Halt> {
    u32::try_from(number).ok().filter(|&number| number != NONE).ok_or(Halt::MEMORY)
}
