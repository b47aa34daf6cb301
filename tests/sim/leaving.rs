//! Matches of one to eight seats, with players who leave and bots that play on.

use std::sync::{Arc, LazyLock};

use carom_bots::{RandomBot, SeatKnowledge};
use carom_log::{
    Entry, Kind,
    payload::{Cause, Departure, OnLeave},
};
use carom_protocol::{EndReason, Policy, Window};
use carom_referee::{Applied, Replay};
use carom_rules::{Ruleset, Seat, Viewer};
use prost::Message;
use uuid::Uuid;

use crate::{
    dice::Dice,
    promises::{LEAVERS_LOSE, REPLAYS, ensure},
    world::World,
};

/// The game, and the same for a seat that is alone. That one's cards hit its own hero, which needs more
/// health to reach every phase.
static GAMES: LazyLock<[Arc<Ruleset>; 2]> = LazyLock::new(|| {
    let text = include_str!("../../backend/referee/src/tests/seats.toml");
    [text.to_owned(), text.replace("health = 14", "health = 100")].map(|text| {
        let mut sources = carom_compiler::Sources::default();
        sources.insert("ruleset.toml", text.into_bytes());
        Arc::new(carom_compiler::compile(&sources).unwrap())
    })
});

/// The matches of a run in which players leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seating {
    pub seats: usize,
    pub on_leave: OnLeave,
}

impl Seating {
    /// Consecutive seeds take each size under each `on_leave` in turn.
    pub fn of_seed(seed: u64) -> Self {
        Self {
            seats: [1, 3, 4, 8][seed as usize % 4],
            on_leave: [OnLeave::Eliminate, OnLeave::Bot][seed as usize / 4 % 2],
        }
    }

    pub fn game(self) -> Arc<Ruleset> {
        Arc::clone(&GAMES[usize::from(self.seats == 1)])
    }

    pub fn draw_teams(self, dice: &mut Dice) -> Vec<u32> {
        let teams = if self.seats >= 4 && dice.percent(50) { 2 } else { self.seats };
        (0..self.seats).map(|seat| (seat % teams) as u32 + 1).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WindowKind {
    One,
    Together,
    Secret,
    Rotation,
    Response,
    Choice,
}

impl WindowKind {
    pub const ALL: [Self; 6] =
        [Self::One, Self::Together, Self::Secret, Self::Rotation, Self::Response, Self::Choice];

    /// As it is for a seat that has a choice to answer, or has not.
    pub fn of(window: Option<Window>, has_choice: bool) -> Self {
        let window = window.unwrap_or_default();
        match window.policy() {
            _ if has_choice => Self::Choice,
            _ if window.response => Self::Response,
            _ if window.secret => Self::Secret,
            Policy::Together => Self::Together,
            Policy::Rotation => Self::Rotation,
            Policy::One | Policy::Unspecified => Self::One,
        }
    }
}

/// How a player means to leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    NeverComes,
    /// When the seat is next awaited in such a window.
    Concedes(WindowKind),
    /// In such a window, whoever is awaited.
    ConcedesOutOfTurn(WindowKind),
    /// The player is gone for good, when the seat is next awaited in such a window.
    Vanishes(WindowKind),
}

impl Exit {
    pub fn draw(dice: &mut Dice, seating: Seating) -> Option<Self> {
        let kind = dice.pick(&WindowKind::ALL);
        // One seat has few chances to leave, so it is given more of those that are counted.
        if seating.seats == 1 && dice.percent(70) {
            return Some(Self::Concedes(kind));
        }
        match dice.index(12) {
            0 => Some(Self::NeverComes),
            1..5 => Some(Self::Concedes(kind)),
            5 => Some(Self::ConcedesOutOfTurn(kind)),
            6..9 => Some(Self::Vanishes(kind)),
            _ => None,
        }
    }
}

/// A way in which a seat left. The window is the one that was open, and counts only if it awaited the seat.
pub type Leaving = (Seating, EndReason, Option<WindowKind>);

/// The entries before the one with which a bot took the seat, if one did.
pub fn until_replaced(entries: &[Entry], seat: Seat) -> Option<&[Entry]> {
    let is_it = |entry: &Entry| {
        entry.departed_seat() == Some(seat.index() as i16)
            && !Departure::decode(&entry.payload[..]).unwrap().bot.is_empty()
    };
    entries.iter().position(is_it).map(|index| &entries[..index])
}

impl World {
    /// Every bot plays at random here, whatever its name.
    pub fn move_bots(&mut self, node: usize, match_id: Uuid) {
        let Some(hosted) = self.nodes[node].matches.get_mut(&match_id) else { return };
        hosted.bots_are_thinking = false;
        let referee = &hosted.referee;
        let prompts: Vec<_> =
            referee.bots_to_move().iter().filter_map(|seat| referee.bot_prompt(seat)).collect();
        for prompt in prompts {
            self.note_needed(match_id);
            let (view, options) = (&prompt.known.view, &prompt.known.options());
            let known = SeatKnowledge { seat: prompt.known.seat.number(), view, options };
            let action = RandomBot::new(self.dice.word()).act(self.ruleset.catalogue(), &known);
            let action = action.expect("an awaited seat has a move");
            self.drive(node, match_id, |referee, now| {
                referee.handle_bot_action(&prompt, action, now)
            });
        }
    }

    /// Notes how each seat left, and checks that no player who left is placed but as having lost.
    pub fn check_leavers(&mut self, entries: &[Entry]) -> Result<(), String> {
        let Some(seating) = self.seating else { return Ok(()) };
        let unreadable = |bad| format!("{REPLAYS}: {bad}");
        let mut replay = Replay::start(self.ruleset.clone(), entries).map_err(unreadable)?;
        let mut leavers = Vec::new();
        for entry in &entries[1..] {
            let ledger = replay.ledger();
            let mut windows = Vec::new();
            if matches!(entry.kind, Kind::Step | Kind::Departure) {
                let (state, players) = (ledger.state(), ledger.players());
                let window = state.view(&self.ruleset, Viewer::Spectator).window;
                let kind = |seat| WindowKind::of(window, state.choice(seat).is_some());
                windows.extend(
                    players.iter().map(|seat| (seat, ledger.awaits(seat).then(|| kind(seat)))),
                );
            }
            let (reason, seats) = match replay.apply(entry).map_err(unreadable)? {
                Applied::Departure { entry, .. } => (entry.reason(), vec![entry.seat]),
                Applied::Step { entry, .. } => match entry.cause() {
                    Cause::Concede => (EndReason::Conceded, vec![entry.commands[0].seat]),
                    Cause::Forfeit => (EndReason::Forfeited, entry.at_fault),
                    Cause::NoShow => (EndReason::NoShow, entry.at_fault),
                    _ => continue,
                },
                _ => continue,
            };
            for (seat, kind) in windows.into_iter().filter(|(it, _)| seats.contains(&it.number())) {
                self.tally.leavings.insert((seating, reason, kind));
                leavers.push(seat.number());
            }
        }
        let outcome = replay.ledger().outcome().unwrap_or_default();
        let mut placings = leavers.iter().filter_map(|&seat| outcome.placing(seat));
        let all_lost = placings.all(|it| it.result() == carom_protocol::SeatResult::Lost);
        ensure(all_lost, LEAVERS_LOSE, || format!("{leavers:?} left, and it ended as {outcome:?}"))
    }
}
