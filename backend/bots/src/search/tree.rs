//! The tree of what may follow one of a command's moves, shared by all imagined matches.
//!
//! A node stands for a sequence of moves, whatever the hidden cards. In each playout only the children
//! that are legal in its match compete, and each seat picks by its own results. A node starts with the
//! policy's move, and gains others as its visits grow.

use carom_rules::{Seat, imagine::ImaginedMatch, limits::MAX_SEATS};

use super::{moves::Move, policy::Player, worth::Prospects};

/// How many moves a playout makes at most.
const MAX_MOVES: usize = 256;
const MAX_CHILDREN: usize = 32;
/// Until a node has had this many visits, only the policy's move is made there.
const VISITS_TO_BRANCH: usize = 8;
/// How much a move's few visits count for it, on the scale of [`Prospects`].
const EXPLORATION: f64 = 0.05;

/// The turns at whose start a playout is judged, half at each. It ends at the second.
#[derive(Clone, Copy)]
pub(super) struct Horizon {
    near: u32,
    far: u32,
}

impl Horizon {
    /// Every other seat gets to reply. An answer, as to a mulligan, takes longer to show its worth.
    pub fn new(game: &ImaginedMatch, is_for_an_answer: bool) -> Self {
        let (rules, state) = (game.rules(), game.state());
        let alternate = rules.catalogue().alternate_turns;
        let round = if alternate { state.remaining_seats().len() as u32 } else { 1 };
        let mut far = state.turn() + round + if is_for_an_answer { 2 * round } else { 0 };
        // The result itself is only a turn further.
        if far >= rules.turn_limit() {
            far = u32::MAX;
        }
        Self { near: if is_for_an_answer { far } else { state.turn() + 1 }, far }
    }
}

#[derive(Default)]
pub(super) struct Tree {
    /// The root is first.
    nodes: Vec<Node>,
}

struct Node {
    /// The move that leads here, its seat, and the card that it plays.
    step: (Move, Seat, Option<u32>),
    children: Vec<usize>,
    visits: u32,
    /// How often the move was legal when its parent was visited.
    chances: u32,
    /// The sum of its seat's results.
    total: f64,
}

impl Node {
    fn new(step: (Move, Seat, Option<u32>)) -> Self {
        Self { step, children: Vec::new(), visits: 0, chances: 0, total: 0.0 }
    }
}

fn card_of(game: &ImaginedMatch, seat: Seat, step: &Move) -> Option<u32> {
    let Move::Play(play) = step else { return None };
    game.card_known_as(seat, play.entity).map(|(card, _)| card)
}

impl Tree {
    /// Plays on to the horizon, adds a node, and returns every seat's result.
    pub fn play_out(
        &mut self,
        mut game: ImaginedMatch,
        searcher: Seat,
        horizon: Horizon,
        player: &mut Player,
    ) -> Prospects {
        if self.nodes.is_empty() {
            self.nodes.push(Node::new((Move::Pass, searcher, None)));
        }
        let (mut path, mut is_in_tree, mut near) = (vec![0], true, None);
        for _ in 0..MAX_MOVES {
            let (awaited, state) = (game.awaited(), game.state());
            let Some(seat) = awaited.round_from(searcher).next() else { break };
            if player.meter.is_exhausted()
                || (state.turn() >= horizon.far && state.choice(seat).is_none())
            {
                break;
            }
            if state.turn() >= horizon.near && near.is_none() {
                near = Some(player.weights.prospects(&game, player.meter));
            }
            let mut step = player.next_move(&game, seat);
            // In the tree, another seat's secret plan would be an answer to the searcher's.
            if is_in_tree && (seat == searcher || !state.plans_in_secret(game.rules())) {
                let child = self.pick(path[path.len() - 1], &game, seat, step, player);
                (step, is_in_tree) =
                    (self.nodes[child].step.0.clone(), self.nodes[child].visits > 0);
                path.push(child);
            }
            step.make(&mut game, seat, player.meter);
        }
        let far = player.weights.prospects(&game, player.meter);
        let near = near.unwrap_or(far);
        let results: [f64; MAX_SEATS] = std::array::from_fn(|at| (near[at] + far[at]) / 2.0);
        for index in path {
            let node = &mut self.nodes[index];
            node.visits += 1;
            node.total += results[node.step.1.index()];
        }
        results
    }

    /// The child to go on with. `usual` is the policy's move.
    fn pick(
        &mut self,
        parent: usize,
        game: &ImaginedMatch,
        seat: Seat,
        usual: Move,
        player: &mut Player,
    ) -> usize {
        let usual = self.child(parent, game, seat, usual);
        let (visits, width) =
            (self.nodes[parent].visits as usize, self.nodes[parent].children.len());
        if visits < VISITS_TO_BRANCH || self.nodes[usual].visits == 0 {
            self.nodes[usual].chances += 1;
            return usual;
        }
        if width < MAX_CHILDREN && 4 * width * width <= visits {
            let other = player.any_move(game, seat);
            self.child(parent, game, seat, other);
        }
        let mut best = (f64::NEG_INFINITY, usual);
        for at in 0..self.nodes[parent].children.len() {
            let index = self.nodes[parent].children[at];
            if index != usual && !self.is_legal(index, game, seat, player) {
                continue;
            }
            let node = &mut self.nodes[index];
            node.chances += 1;
            let (visits, chances) = (f64::from(node.visits), f64::from(node.chances));
            let urge = if index == usual { 3.0 * EXPLORATION } else { EXPLORATION };
            let mean = if node.visits == 0 { 1.0 } else { node.total / visits };
            let bound = mean + urge * chances.sqrt() / (1.0 + visits);
            if bound > best.0 {
                best = (bound, index);
            }
        }
        best.1
    }

    fn is_legal(&self, index: usize, game: &ImaginedMatch, seat: Seat, player: &Player) -> bool {
        let (step, mover, card) = &self.nodes[index].step;
        let is_choosing = game.state().choice(seat).is_some();
        *mover == seat
            && match step {
                Move::Play(play) => {
                    *card == card_of(game, seat, step) && game.allows(seat, play, player.meter)
                }
                Move::Pass => !is_choosing,
                Move::Answer(_) | Move::DefaultAnswer => is_choosing,
            }
    }

    /// The parent's child for this move, which is added if it is new.
    fn child(&mut self, parent: usize, game: &ImaginedMatch, seat: Seat, step: Move) -> usize {
        let card = card_of(game, seat, &step);
        let step = (step, seat, card);
        let mut children = self.nodes[parent].children.iter().copied();
        children.find(|&child| self.nodes[child].step == step).unwrap_or_else(|| {
            let index = self.nodes.len();
            self.nodes.push(Node::new(step));
            self.nodes[parent].children.push(index);
            index
        })
    }
}
