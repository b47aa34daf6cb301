//! Searches a small game with nothing hidden to its end, by alpha-beta. Playouts can miss the one reply
//! that wins, and there this cannot.

use carom_rules::{Meter, Seat, imagine::ImaginedMatch};

use super::{
    Search,
    moves::{Move, listed_way, listed_ways},
    worth::result,
};

/// A game is tried if the numbers of moves along one line of play multiply to no more than this.
const MAX_LINES: usize = 500_000;
const MAX_DEPTH: usize = 32;

impl Search<'_> {
    /// The favourite, unless another move is proved to end better.
    pub(super) fn solve<'m>(
        &self,
        favourite: &'m Move,
        others: impl Iterator<Item = &'m Move>,
    ) -> &'m Move {
        if self.imagination.has_hidden_cards() || !self.is_small() {
            return favourite;
        }
        let mut best = (f64::NEG_INFINITY, favourite);
        let work = self.effort.usual * 20;
        self.meter.within(work, |meter| {
            for step in [favourite].into_iter().chain(others) {
                let window = (best.0.max(-1.0), 1.0);
                match self.result_after(&self.sample, self.seat, step, window, 0, meter) {
                    Some(result) if result > best.0 => best = (result, step),
                    Some(_) => {}
                    None => break,
                }
                if best.0 == 1.0 {
                    break;
                }
            }
        });
        best.1
    }

    fn is_small(&self) -> bool {
        let (mut game, mut lines) = (self.sample.copy(self.meter), 1_usize);
        for _ in 0..MAX_DEPTH {
            let Some((seat, moves)) = all_moves(&game, self.meter) else { break };
            lines = lines.saturating_mul(moves.len());
            if lines > MAX_LINES {
                return false;
            }
            moves[0].make(&mut game, seat, self.meter);
        }
        game.state().outcome().is_some()
    }

    /// The searcher's result with best play, if it lies between `floor` and `ceiling`, and otherwise a
    /// bound. All other teams are taken to play against it. `None` if the game has chance in it, or is
    /// too large after all.
    fn result_after(
        &self,
        game: &ImaginedMatch,
        mover: Seat,
        step: &Move,
        (mut floor, mut ceiling): (f64, f64),
        depth: usize,
        meter: &Meter,
    ) -> Option<f64> {
        let mut game = game.copy(meter);
        step.make(&mut game, mover, meter);
        if depth == MAX_DEPTH || meter.is_exhausted() || game.rolls() != self.sample.rolls() {
            return None;
        }
        if let Some(result) = result(game.state(), self.seat) {
            return Some(result);
        }
        let (seat, moves) = all_moves(&game, meter)?;
        let is_ally = game.state().team_of(self.seat).contains(seat);
        for step in &moves {
            let result =
                self.result_after(&game, seat, step, (floor, ceiling), depth + 1, meter)?;
            if is_ally {
                floor = floor.max(result);
            } else {
                ceiling = ceiling.min(result);
            }
            if floor >= ceiling {
                break;
            }
        }
        Some(if is_ally { floor } else { ceiling })
    }
}

/// The one seat that is to move and all of its moves, of which there is at least one. `None` if several
/// seats act, or if the moves cannot be listed.
fn all_moves(game: &ImaginedMatch, meter: &Meter) -> Option<(Seat, Vec<Move>)> {
    const MAX_WAYS: usize = 256;
    let seat = game.awaited().single()?;
    if game.state().plans_in_secret(game.rules()) {
        return None;
    }
    let options = game.options(seat, meter);
    let mut moves = Vec::new();
    if let Some(choice) = &options.choice {
        moves.extend((0..choice.candidates.len() as u32).map(|pick| Move::Answer(vec![pick])));
        moves.extend((choice.min_picks == 0).then(|| Move::Answer(Vec::new())));
        return (choice.max_picks == 1 && !moves.is_empty()).then_some((seat, moves));
    }
    for option in options.plays.iter().filter(|option| option.why_not == 0) {
        let ways = listed_ways(option).filter(|&ways| ways <= MAX_WAYS)?;
        moves.extend((0..ways).map(|way| Move::Play(listed_way(option, way))));
    }
    if !options.must_play || moves.is_empty() {
        moves.push(Move::Pass);
    }
    Some((seat, moves))
}
