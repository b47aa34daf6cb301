//! Holding a slow match's log against the time that its players really had. This takes no deadline from
//! the referee: it adds up the time between entries, less the outages that the simulator itself caused.

use std::ops::Range;

use carom_log::{
    Entry,
    limits::{LONG_OUTAGE_MS, RECONNECT_MS},
    payload::{Cause, Start},
};
use carom_protocol::{EndReason, RejectionCode, command_action::Kind as Action};
use carom_referee::{Applied, Replay, read_start};
use carom_rules::{Ruleset, Seat, SeatSet, State};

use super::{NOTICED, ON_TIME, OPENS_UNCHANGED, PROMPT_MS, RECONNECTS, WHOLE_CLOCK};
use crate::{
    promises::{REPLAYS, ensure},
    world::World,
};

/// A window, or the choices that interrupt it. In a match with no clock it is timed from the last move.
struct Wait {
    revision: u32,
    /// The turn and the window.
    window: (u32, u32),
    choices: Vec<Option<u32>>,
    starts: i64,
    /// The spans that the log has given back.
    extensions: Vec<Range<i64>>,
}

impl Wait {
    fn new(state: &State, revision: u32, starts: i64) -> Self {
        let choices = state.seats().iter().map(|seat| state.choice(seat)).collect();
        Self {
            revision,
            window: (state.turn(), state.window()),
            choices,
            starts,
            extensions: Vec::new(),
        }
    }

    fn is_choice(&self) -> bool {
        self.choices.iter().any(Option::is_some)
    }

    fn continues(&self, last: &Self) -> bool {
        let mut choices = self.choices.iter().zip(&last.choices);
        self.window == last.window
            && self.is_choice() == last.is_choice()
            && choices.all(|(now, before)| now.is_none() || now == before)
    }
}

/// The time that a window had before choices interrupted it.
#[derive(Clone, Copy, Default)]
struct Spent {
    on_the_wall_ms: i64,
    playable_ms: i64,
}

struct Reckoning {
    start: Start,
    outages: Vec<Range<i64>>,
    wait: Wait,
    window_ms: i64,
    spent: Option<Spent>,
    playback_until: i64,
    /// The least that each seat has left of its reserve.
    reserves_ms: Vec<i64>,
}

impl Reckoning {
    fn new(
        start: Start,
        rules: &Ruleset,
        state: &State,
        outages: Vec<Range<i64>>,
        at: i64,
    ) -> Self {
        Self {
            outages,
            wait: Wait::new(state, 0, at),
            window_ms: window_ms(&start, rules, state),
            spent: None,
            playback_until: at,
            reserves_ms: vec![start.clocks.reserve_ms.into(); start.seats.len()],
            start,
        }
    }

    fn has_clock(&self) -> bool {
        self.start.clocks.turn_ms > 0
    }

    /// The wait's whole clock, and what had been spent of it before the wait began.
    fn clock(&self) -> (i64, Spent) {
        if !self.has_clock() {
            (self.start.limits.unwrap().max_match_ms, Spent::default())
        } else if self.wait.is_choice() {
            (self.start.clocks.turn_ms.into(), Spent::default())
        } else {
            (self.window_ms, self.spent.unwrap_or_default())
        }
    }

    /// The outages that a seat is owed if its wait ends at this time: the long ones, and any in or just
    /// after which its clock ran out, or would have.
    fn owed_outages(&self, ends_at: i64) -> impl Iterator<Item = &Range<i64>> {
        self.outages.iter().filter(move |it| {
            let is_moved_earlier = self.wait.extensions.iter().any(|span| span.end < it.end);
            let runs_out_by = match is_moved_earlier {
                true => ends_at,
                false => ends_at.min(self.wait.starts + self.clock().0),
            };
            let is_owed = is_long(it) || it.end.saturating_add(RECONNECT_MS) >= runs_out_by;
            is_owed && it.end > self.wait.starts && it.start < ends_at
        })
    }

    /// The time from the wait's start until `at` that lies in none of these outages.
    fn playable_ms<'a>(&self, at: i64, outages: impl Iterator<Item = &'a Range<i64>>) -> i64 {
        let mut outages: Vec<_> = outages.collect();
        outages.sort_by_key(|outage| outage.start);
        let (mut playable_ms, mut counted_until) = (0, self.wait.starts);
        for outage in outages {
            playable_ms += (outage.start.min(at) - counted_until).max(0);
            counted_until = counted_until.max(outage.end.min(at));
        }
        playable_ms + (at - counted_until).max(0)
    }

    /// How much time the seat is still owed, if it is too late at this time.
    fn owed_ms(&self, seat: Option<Seat>, at: i64) -> i64 {
        let (clock_ms, spent) = self.clock();
        let resumed_ms = clock_ms.min(self.start.limits.unwrap().min_resumed_turn_ms.into());
        let due_ms = (clock_ms - spent.playable_ms).max(resumed_ms);
        let reserve_ms = seat.map_or(0, |seat| self.reserves_ms[seat.index()]);
        due_ms + reserve_ms - self.playable_ms(at, self.owed_outages(at))
    }

    /// No clock runs out later than this.
    fn latest_deadline(&self) -> i64 {
        let clocks = self.start.clocks;
        let more_ms = i64::from(clocks.reserve_ms + clocks.max_command_delay_ms);
        self.wait.extensions.iter().fold(self.wait.starts + self.clock().0, |deadline, span| {
            (deadline + span.end - span.start).max(span.end + RECONNECT_MS)
        }) + more_ms
    }

    fn note_command(&mut self, seat: Seat, at: i64) {
        let (clock_ms, spent) = self.clock();
        let overdue_ms = (spent.on_the_wall_ms + at - self.wait.starts - clock_ms).max(0);
        let reserve_ms = &mut self.reserves_ms[seat.index()];
        *reserve_ms = (*reserve_ms - overdue_ms).max(0);
        self.note_move(at);
    }

    fn note_step(
        &mut self,
        rules: &Ruleset,
        state: &State,
        revision: u32,
        at: i64,
        playback_ms: u32,
    ) {
        self.playback_until = self.playback_until.max(at) + i64::from(playback_ms);
        let next = Wait::new(state, revision, self.playback_until);
        if !next.continues(&self.wait) {
            if next.window != self.wait.window {
                (self.window_ms, self.spent) = (window_ms(&self.start, rules, state), None);
            } else if !self.wait.is_choice() {
                let mut spent = self.spent.unwrap_or_default();
                spent.on_the_wall_ms += (at - self.wait.starts).max(0);
                spent.playable_ms +=
                    self.playable_ms(at, self.outages.iter().filter(|it| is_long(it)));
                self.spent = Some(spent);
            }
            self.wait = next;
        }
        self.note_move(at);
    }

    fn note_move(&mut self, at: i64) {
        if !self.has_clock() {
            (self.wait.starts, self.wait.extensions) = (at, Vec::new());
        }
    }
}

fn is_long(outage: &Range<i64>) -> bool {
    outage.end - outage.start > LONG_OUTAGE_MS
}

fn window_ms(start: &Start, rules: &Ruleset, state: &State) -> i64 {
    i64::from(start.clocks.turn_ms) * i64::from(state.clock_share(rules)) / 1_000
}

impl World {
    pub fn check_slow_log(&mut self, entries: &[Entry]) -> Result<(), String> {
        let (rules, match_id, skew_ms) =
            (self.ruleset.clone(), entries[0].match_id, self.slow().skew_ms);
        let unreadable = |bad| format!("{REPLAYS}: {bad}");
        let mut replay = Replay::start(rules.clone(), entries).map_err(unreadable)?;
        // A failover can lose the record of an outage together with the entries.
        let outages = match self.is_shortened(match_id) {
            true => Vec::new(),
            false => self.slow().downtime.outages_of(match_id, skew_ms),
        };
        let start = read_start(entries).map_err(unreadable)?;
        let mut reckoning = Reckoning::new(
            start,
            &rules,
            replay.ledger().state(),
            outages,
            entries[0].server_timestamp,
        );

        for (length, entry) in entries.iter().enumerate().skip(1) {
            let (at, ledger) = (entry.server_timestamp, replay.ledger());
            let (players, turn) =
                (ledger.players(), (ledger.state().turn(), ledger.state().window()));
            let awaited: SeatSet = players.iter().filter(|&seat| ledger.awaits(seat)).collect();
            self.check_notices(entry, length, awaited, reckoning.wait.revision)?;
            self.check_not_overdue(entry, reckoning.latest_deadline())?;

            match replay.apply(entry).map_err(unreadable)? {
                Applied::Command { seat, command, .. } => {
                    let is_late = command.rejection() == RejectionCode::WrongTurn
                        && (command.turn, command.window) == turn
                        && command.deadline != 0
                        && command.sent > command.deadline;
                    if is_late && awaited.contains(seat) && !reckoning.wait.is_choice() {
                        self.check_whole_clock(&reckoning, Some(seat), entry)?;
                    }
                    if matches!(command.action.kind, Some(Action::StandingPass(_))) {
                        self.count("standing passes");
                    }
                    reckoning.note_command(seat, at);
                }
                Applied::Step { entry: step, output } => {
                    for seat in players.iter().filter(|it| step.at_fault.contains(&it.number())) {
                        self.check_whole_clock(&reckoning, Some(seat), entry)?;
                        reckoning.reserves_ms[seat.index()] = 0;
                    }
                    if step.cause() == Cause::Abandon {
                        self.count("matches that lay idle");
                        self.check_whole_clock(&reckoning, None, entry)?;
                    }
                    let (ledger, playback_ms) = (replay.ledger(), output.step.playback_ms());
                    reckoning.note_step(&rules, ledger.state(), ledger.revision(), at, playback_ms);
                }
                Applied::Departure { seat, entry: departure } => {
                    if departure.reason() == EndReason::Forfeited && !departure.bot.is_empty() {
                        self.check_whole_clock(&reckoning, Some(seat), entry)?;
                    }
                }
                Applied::Extension(extension) => {
                    self.count("extensions");
                    let span = extension.from..extension.until;
                    ensure(
                        self.slow().downtime.explains(span.clone(), skew_ms),
                        OPENS_UNCHANGED,
                        || format!("entry {} gives back a time in which all was well", entry.seq),
                    )?;
                    reckoning.wait.extensions.push(span);
                }
                Applied::Arrival(_) | Applied::Takeover(_) => {
                    return Err(format!(
                        "{OPENS_UNCHANGED}: entry {} is {:?}",
                        entry.seq, entry.kind
                    ));
                }
                Applied::End(_) => {}
            }
        }
        Ok(())
    }

    /// For an entry that finds the seat too late, or with no seat one that abandons the match.
    fn check_whole_clock(
        &mut self,
        reckoning: &Reckoning,
        seat: Option<Seat>,
        entry: &Entry,
    ) -> Result<(), String> {
        let at = entry.server_timestamp;
        let outages: Vec<_> = reckoning.owed_outages(at).collect();
        self.count(match outages.iter().any(|outage| is_long(outage)) {
            true => "timeouts across a long outage",
            false if outages.is_empty() => "timeouts with no outage owed",
            false => "timeouts across a short outage",
        });
        if self.slow().downtime.is_well(at - PROMPT_MS..at) {
            self.count("timeouts in a cluster that is well");
        }
        let owed_ms = reckoning.owed_ms(seat, at);
        let facts = || {
            let (seq, starts) = (entry.seq, reckoning.wait.starts);
            format!(
                "entry {seq} at {at} ends a wait that began at {starts}, with the outages {outages:?}"
            )
        };
        ensure(owed_ms <= 0, WHOLE_CLOCK, || {
            format!("{seat:?} is owed {owed_ms} ms: {}", facts())
        })?;
        // An outage that began when the time had run out has only put off the timeout.
        let is_too_soon = |outage: &&Range<i64>| {
            // The time to reconnect includes a command's time on its way.
            let on_its_way_ms = i64::from(reckoning.start.clocks.max_command_delay_ms);
            at + on_its_way_ms < outage.end.saturating_add(RECONNECT_MS)
                && reckoning.owed_ms(seat, outage.start) > 0
        };
        ensure(!outages.iter().any(is_too_soon), RECONNECTS, facts)
    }

    /// A wait cannot still be open when this entry is made, if the cluster has had 5 s in which to end it.
    fn check_not_overdue(&self, entry: &Entry, deadline: i64) -> Result<(), String> {
        let (slow, at) = (self.slow(), entry.server_timestamp);
        let prompt_ms = PROMPT_MS + 2 * slow.skew_ms;
        let is_well_from = |from: i64| slow.downtime.is_well(from - slow.skew_ms..from + prompt_ms);
        // A failover may have lost the entry that ended the wait in time.
        let was_well_then = is_well_from(deadline) && !self.is_shortened(entry.match_id);
        let is_overdue =
            at > deadline + prompt_ms && (was_well_then || is_well_from(at - prompt_ms));
        ensure(!is_overdue, ON_TIME, || {
            format!("entry {} is {} ms after it", entry.seq, at - deadline)
        })
    }

    /// For the time at which the log had this length, and so awaited these players.
    fn check_notices(
        &mut self,
        next: &Entry,
        length: usize,
        awaited: SeatSet,
        wait: u32,
    ) -> Result<(), String> {
        if !self.marks_are_sure(next.match_id) {
            return Ok(());
        }
        for seat in awaited {
            let absence = self.slow().watch.absences.get(&(next.match_id, length, seat));
            if let Some(absence) = absence.filter(|absence| absence.seen < Some(wait)) {
                ensure(absence.noticed == Some(wait), NOTICED, || {
                    format!("{seat:?} had none for revision {wait}, before entry {}", next.seq)
                })?;
                self.count("notices");
            }
        }
        Ok(())
    }
}
