//! Which players are still in the match, and which departure entries its log must or may have next.

use carom_log::payload::{Departure, OnLeave, Start};
use carom_protocol::{EndReason, Outcome};
use carom_rules::{
    Seat, SeatSet, State,
    turn_flow::{StepCause, StepRequest},
};

use super::{CommandStatus, Ledger, TimeoutStreak};
use crate::{Fault, replaced::Replaced};

/// The bot that takes the seat of a player who has left.
const STAND_IN_BOT: &str = "lookahead";

pub(crate) struct Departures {
    on_leave: OnLeave,
    /// The seats of the players who have no departure entry.
    players: SeatSet,
    replaced: Replaced,
    logged: Vec<Departure>,
    /// The entries that follow from the last step or command, in order. Nothing else may come first.
    owed: Vec<Departure>,
}

impl Departures {
    pub fn new(start: &Start, state: &State, has_seatings: bool) -> Result<Self, Fault> {
        let on_leave = OnLeave::try_from(start.on_leave)
            .map_err(|_| Fault::Setup("its on_leave is unknown".into()))?;
        if on_leave == OnLeave::Bot && !has_seatings {
            return Err(Fault::Setup("a bot can take a seat only in a game with seatings".into()));
        }
        let is_players = |seat: &Seat| start.seats[seat.index()].player().is_some();
        Ok(Self {
            on_leave,
            players: state.seats().iter().filter(is_players).collect(),
            replaced: Replaced::default(),
            logged: Vec::new(),
            owed: Vec::new(),
        })
    }

    fn players(&self, state: &State) -> SeatSet {
        self.players.intersection(state.remaining_seats())
    }

    /// Those of `leaving` that bots would take. No bot takes a seat if it would play on for nobody.
    fn seats_for_bots(&self, state: &State, leaving: SeatSet) -> SeatSet {
        if self.on_leave != OnLeave::Bot || self.players(state).is_subset(leaving) {
            return SeatSet::EMPTY;
        }
        self.players(state).intersection(leaving)
    }

    pub fn note_concession_to_bot(&mut self, seat: Seat) {
        self.owed.push(to_bot(seat, EndReason::Conceded, 0));
    }

    /// `state` is the one after the step. The end of a match frees every player, and needs no entry.
    pub fn note_step(&mut self, request: &StepRequest, state: &State) {
        if state.outcome().is_some() {
            return;
        }
        for seat in self.players.minus(state.remaining_seats()) {
            let reason = match request.cause {
                StepCause::Concede if request.commands[0].seat == seat => EndReason::Conceded,
                StepCause::Forfeit if request.at_fault.contains(seat) => EndReason::Forfeited,
                StepCause::NoShow if request.at_fault.contains(seat) => EndReason::NoShow,
                _ => EndReason::Rules,
            };
            let (seat, reason) = (seat.number(), reason.into());
            self.owed.push(Departure { seat, reason, ..Departure::default() });
        }
    }

    /// Takes in the log's next departure. Whether a forfeit or a no-show is earned is left to an audit.
    fn follow(&mut self, departure: &Departure, state: &State) -> Result<Seat, Fault> {
        let misfit = Fault::Departure(departure.seat);
        let seat = self.players.get(departure.seat).ok_or(misfit.clone())?;
        let fits = match self.owed.first() {
            // A later release may name another bot.
            Some(owed) => {
                (owed.seat, owed.reason, owed.bot.is_empty(), owed.deadline)
                    == (
                        seat.number(),
                        departure.reason,
                        departure.bot.is_empty(),
                        departure.deadline,
                    )
            }
            None => {
                matches!(departure.reason(), EndReason::Forfeited | EndReason::NoShow)
                    && !departure.bot.is_empty()
                    && self.seats_for_bots(state, SeatSet::only(seat)).contains(seat)
            }
        };
        if !fits {
            return Err(misfit);
        }
        self.owed.retain(|owed| owed.seat != departure.seat);
        self.players.remove(seat);
        if !departure.bot.is_empty() {
            self.replaced.push(seat);
        }
        self.logged.push(departure.clone());
        Ok(seat)
    }

    /// The seats whose players have forfeited or never came.
    pub fn at_fault(&self) -> SeatSet {
        let is_at_fault =
            |it: &&Departure| matches!(it.reason(), EndReason::Forfeited | EndReason::NoShow);
        self.logged.iter().filter(is_at_fault).filter_map(|it| Seat::new(it.seat)).collect()
    }
}

impl Ledger {
    /// The state's outcome, with each player whose seat a bot has taken placed as having lost.
    pub fn outcome(&self) -> Option<Outcome> {
        self.replaced().outcome_of(self.state())
    }

    /// The seats whose players are still in the match.
    pub fn players(&self) -> SeatSet {
        self.departures.players(self.state())
    }

    /// The seats that bots have taken from their players.
    pub fn replaced_seats(&self) -> SeatSet {
        self.replaced().seats()
    }

    /// Those of these seats that bots would take, if all of them were to leave now.
    pub fn seats_for_bots(&self, leaving: SeatSet) -> SeatSet {
        self.departures.seats_for_bots(self.state(), leaving)
    }

    /// Whether the match goes on although the last of its players is out.
    pub fn has_only_bots_left(&self) -> bool {
        !self.departures().is_empty() && self.players().is_empty() && !self.has_ended()
    }

    pub(crate) fn replaced(&self) -> Replaced {
        self.departures.replaced
    }

    pub(crate) fn departures(&self) -> &[Departure] {
        &self.departures.logged
    }

    /// The departure that must be the log's next entry, if there is one.
    pub(crate) fn owed_departure(&self) -> Option<&Departure> {
        self.departures.owed.first()
    }

    /// Takes in a departure entry. A bot that takes a seat starts with no timeouts and no commands.
    pub(crate) fn follow_departure(&mut self, entry: &Departure) -> Result<Seat, Fault> {
        let seat = self.departures.follow(entry, self.flow.state())?;
        if !entry.bot.is_empty() {
            let (revision, commands) = (self.flow.revision(), &mut self.commands[seat]);
            if entry.reason() == EndReason::Conceded {
                commands.get_mut(self.flow.command_counts()[seat]).status =
                    CommandStatus::Resolved { revision, fizzled: false };
            }
            (commands.counted, commands.sent_this_window) = (0, 0);
            self.timeouts[seat] = TimeoutStreak::default();
            self.flow.clear_standing_pass(seat);
        }
        Ok(seat)
    }

    pub(crate) fn leaves_to_bot(&self, seat: Seat) -> bool {
        !self.seats_for_bots(SeatSet::only(seat)).is_empty()
    }
}

/// The entry with which a bot takes a seat.
pub(crate) fn to_bot(seat: Seat, reason: EndReason, deadline: i64) -> Departure {
    Departure { seat: seat.number(), reason: reason.into(), bot: STAND_IN_BOT.into(), deadline }
}
