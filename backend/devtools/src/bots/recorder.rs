//! Records what one bot saw and how long it waited. The records are kept apart from the bot's
//! client, which the bot may throw away.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use carom_protocol::{CommandAction, EndReason, Outcome, StepResult, View, command_action::Kind};
use carom_sdk::{CommandHandle, Event, Fate, Scene};
use tokio::time::Instant;

use super::windows::OwedWindows;

/// One command of a bot, as the bot knew it.
#[derive(Clone, Debug)]
pub struct CommandRecord {
    pub turn: u32,
    /// 0 in a game with no phases.
    pub window: u32,
    pub action: CommandAction,
    /// Absent if the server never answered.
    pub sequence_id: Option<u32>,
    /// Absent if every Ack was lost or overtaken.
    pub command_id: Option<String>,
    /// Whether it was answered with Planned.
    pub planned: bool,
    /// Absent if the bot forgot it, and then missed its result.
    pub fate: Option<Fate>,
    /// How many sends, and how long from the first, until the server's first answer.
    pub acked_after: Option<(u32, Duration)>,
    pub(super) submitted_at: Instant,
}

impl CommandRecord {
    fn kind(&self) -> Option<&Kind> {
        self.action.kind.as_ref()
    }

    pub(super) fn ends_turn(&self) -> bool {
        matches!(self.kind(), Some(Kind::EndTurn(_)))
            || matches!(self.kind(), Some(Kind::Play(play)) if play.end_turn)
    }

    fn was_accepted(&self) -> bool {
        match self.fate {
            Some(Fate::Ran { .. } | Fate::Fizzled { .. }) => true,
            Some(Fate::Rejected { .. } | Fate::Cancelled) => false,
            Some(Fate::Unknown) => self.sequence_id.is_some(),
            _ => self.planned,
        }
    }
}

/// All that one bot saw of one match.
#[derive(Clone, Debug, Default)]
pub struct SeatRecord {
    pub match_id: String,
    pub player_id: String,
    pub seat: u32,
    /// The hash of each view that it held, by revision.
    pub view_hashes: BTreeMap<u32, u32>,
    pub commands: Vec<CommandRecord>,
    pub outcome: Option<Outcome>,
    /// Why it stopped before the end.
    pub failure: Option<String>,
    /// The last turn that it saw.
    pub turns: u32,
    /// Turns, windows and choices that the server ended before this bot's end or answer was accepted.
    pub timeouts: u32,
    pub view_mismatches: u32,
    /// How often the bot reconnected, for any reason.
    pub reconnects: u32,
    /// The bytes of config and snapshot for each reconnect with the token alone.
    pub reconnect_bytes: Vec<usize>,
    /// The same for each return with `since` after a missed result.
    pub catch_up_bytes: Vec<usize>,
    /// The longest from a first send to its Ack, or from a lost socket to playing again.
    pub longest_wait: Duration,
    /// When each result came on a live socket, by revision.
    pub(super) results_at: BTreeMap<u32, Instant>,
}

struct Absence {
    since: Instant,
    /// The revision that the bot held when it left; `None` if it kept nothing but its token.
    revision: Option<u32>,
}

#[derive(Default)]
pub(super) struct SeatRecorder {
    record: SeatRecord,
    alternate_turns: bool,
    /// Where the present client's commands start in the record.
    first_command: usize,
    in_flight: Option<CommandHandle>,
    absence: Option<Absence>,
    turns_to_end: BTreeSet<u32>,
    windows: OwedWindows,
    choices_to_answer: u32,
    choice_is_open: bool,
    /// The server has gone back, and the view that says how far has not come yet.
    has_rewound: bool,
}

impl SeatRecorder {
    pub(super) fn new(match_id: &str, player_id: &str, seat: u32, alternate_turns: bool) -> Self {
        let (match_id, player_id) = (match_id.to_owned(), player_id.to_owned());
        let record = SeatRecord { match_id, player_id, seat, ..SeatRecord::default() };
        Self { record, alternate_turns, ..Self::default() }
    }

    pub(super) fn seat(&self) -> u32 {
        self.record.seat
    }

    pub(super) fn is_closed(&self) -> bool {
        self.record.outcome.is_some() || self.record.failure.is_some()
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.in_flight.is_some()
    }

    pub(super) fn token_returns(&self) -> usize {
        self.record.reconnect_bytes.len()
    }

    pub(super) fn has_acted(&self, turn: u32) -> bool {
        self.record.commands.last().is_some_and(|last| last.turn == turn)
    }

    pub(super) fn has_ended(&self, turn: u32) -> bool {
        self.record.commands.last().is_some_and(|last| last.turn == turn && last.ends_turn())
    }

    pub(super) fn fail(&mut self, reason: String) {
        self.record.failure.get_or_insert(reason);
    }

    pub(super) fn submitted(
        &mut self,
        now: Instant,
        handle: CommandHandle,
        view: &View,
        action: CommandAction,
    ) {
        self.in_flight = Some(handle);
        self.record.commands.push(CommandRecord {
            turn: view.turn,
            window: view.window.map_or(0, |window| window.id),
            action,
            sequence_id: None,
            command_id: None,
            planned: false,
            fate: None,
            acked_after: None,
            submitted_at: now,
        });
    }

    pub(super) fn forgot(&mut self, now: Instant) {
        self.first_command = self.record.commands.len();
        self.absence = Some(Absence { since: now, revision: None });
    }

    /// Restarts the wait, since time that the bot chose to spend away does not count as waiting.
    pub(super) fn resumed(&mut self, now: Instant) {
        if let Some(absence) = &mut self.absence {
            absence.since = now;
        }
    }

    /// Returns the bytes that it took, if this event completes a return from the token alone.
    pub(super) fn note(&mut self, now: Instant, event: &Event, scene: &Scene) -> Option<usize> {
        match event {
            Event::View { .. } => self.note_view(scene, None),
            Event::Result { result, .. } => {
                self.note_view(scene, Some(result));
                if scene.joined {
                    self.record.results_at.insert(result.revision, now);
                }
                // The present client knows nothing of what an earlier one planned.
                for command in &mut self.record.commands[..self.first_command] {
                    let (id, revision) = (command.sequence_id, result.revision);
                    match result.commands.iter().find(|ran| Some(ran.sequence_id) == id) {
                        Some(ran) if ran.fizzled => command.fate = Some(Fate::Fizzled { revision }),
                        Some(_) => command.fate = Some(Fate::Ran { revision }),
                        None => {}
                    }
                }
            }
            Event::Options(options) => {
                self.choice_is_open = options.choice.is_some();
                let open = options.choice.as_ref().map_or(0, |choice| choice.id);
                self.choices_to_answer = self.choices_to_answer.max(open);
            }
            Event::Acked { command, sequence_id, sends, ack } => {
                let command = self.command(*command);
                let waited = now - command.submitted_at;
                command.sequence_id = Some(*sequence_id);
                command.command_id = ack.as_ref().map(|ack| ack.command_id.clone());
                command.acked_after = Some((*sends, waited));
                self.record.longest_wait = self.record.longest_wait.max(waited);
            }
            Event::Planned { command } => self.stored(*command).planned = true,
            Event::Settled { command, fate } => self.stored(*command).fate = Some(fate.clone()),
            Event::Rewound { .. } => self.note_rewind(),
            Event::Mismatch { .. } => self.record.view_mismatches += 1,
            Event::Disconnected => {
                self.absence = Some(Absence { since: now, revision: Some(scene.revision) });
            }
            Event::Joined { bytes } => return self.note_return(now, *bytes, scene),
            Event::Ended(outcome) => self.record.outcome = Some(*outcome),
            Event::Closed(bye) => self.fail(format!("{:?}: {}", bye.reason(), bye.message)),
            _ => {}
        }
        None
    }

    pub(super) fn finish(mut self) -> SeatRecord {
        let accepted = || self.record.commands.iter().filter(|command| command.was_accepted());
        // The end of a match cuts its last turn short, unless that turn's timeout was the cause.
        if self.record.outcome.is_none_or(|outcome| outcome.reason() != EndReason::Forfeited) {
            self.turns_to_end.remove(&self.record.turns);
            self.choices_to_answer -= u32::from(self.choice_is_open);
        }
        for command in accepted().filter(|command| command.ends_turn()) {
            self.turns_to_end.remove(&command.turn);
        }
        let unanswered = (1..=self.choices_to_answer).filter(|id| {
            !accepted().any(|one| matches!(one.kind(), Some(Kind::Answer(to)) if to.choice == *id))
        });
        let windows = self.windows.timeouts(accepted());
        self.record.timeouts = (self.turns_to_end.len() + windows + unanswered.count()) as u32;
        self.record
    }

    fn note_view(&mut self, scene: &Scene, result: Option<&StepResult>) {
        let (turn, hash) = (scene.view.turn, scene.view.view_hash());
        if self.record.view_hashes.insert(scene.revision, hash).is_some_and(|held| held != hash) {
            self.record.view_mismatches += 1;
        }
        // A slow match may show a returning bot some results again.
        if self.record.view_hashes.last_key_value().is_some_and(|(&last, _)| last > scene.revision)
        {
            return;
        }
        if std::mem::take(&mut self.has_rewound) {
            self.turns_to_end.retain(|&owed| owed < turn);
            self.record.turns = self.record.turns.min(turn.saturating_sub(1));
        }
        if scene.view.window.is_some() {
            self.windows.note(self.record.seat, &scene.view, result);
            self.record.turns = turn;
        } else if turn > self.record.turns {
            let acts = scene.view.seats.get(self.record.seat as usize).is_some_and(|own| own.acts);
            // Turns that began and ended while the bot was away count too: it should have ended
            // them.
            let missed = (self.record.turns + 1..turn)
                .filter(|past| !self.alternate_turns || (turn - past).is_multiple_of(2) == acts);
            self.turns_to_end.extend(missed.chain(acts.then_some(turn)));
            self.record.turns = turn;
        }
    }

    /// Forgets the views, since the client cannot tell which of them still stand.
    fn note_rewind(&mut self) {
        self.record.view_hashes.clear();
        self.record.results_at.clear();
        self.windows.note_rewind();
        self.has_rewound = true;
    }

    fn note_return(&mut self, now: Instant, bytes: usize, scene: &Scene) -> Option<usize> {
        let Absence { since, revision } = self.absence.take()?;
        self.record.reconnects += 1;
        self.record.longest_wait = self.record.longest_wait.max(now - since);
        match revision {
            None => self.record.reconnect_bytes.push(bytes),
            Some(held) if held < scene.revision => self.record.catch_up_bytes.push(bytes),
            Some(_) => {}
        }
        revision.is_none().then_some(bytes)
    }

    fn command(&mut self, handle: CommandHandle) -> &mut CommandRecord {
        &mut self.record.commands[self.first_command + handle.0 as usize - 1]
    }

    fn stored(&mut self, handle: CommandHandle) -> &mut CommandRecord {
        self.in_flight.take_if(|waited_for| *waited_for == handle);
        self.command(handle)
    }
}

#[cfg(test)]
mod tests {
    use carom_protocol::{
        Answer, Choice, EndTurn, Options, RejectionCode, Resolved, SeatView, Window,
    };

    use super::*;

    fn receive(recorder: &mut SeatRecorder, event: Event) {
        let mut scene = Scene::default();
        scene.absorb(&event);
        recorder.note(Instant::now(), &event, &scene);
    }

    fn see_turn(recorder: &mut SeatRecorder, turn: u32, acts: bool) {
        let view =
            View { turn, seats: vec![SeatView { acts, ..SeatView::default() }], ..View::default() };
        receive(recorder, Event::View { seat: Some(0), revision: turn, view });
    }

    fn send(recorder: &mut SeatRecorder, turn: u32, action: impl Into<CommandAction>, fate: Fate) {
        let command = CommandHandle(recorder.record.commands.len() as u32 + 1);
        recorder.submitted(
            Instant::now(),
            command,
            &View { turn, ..View::default() },
            action.into(),
        );
        receive(recorder, Event::Settled { command, fate });
    }

    #[test]
    fn a_late_end_a_missed_turn_and_an_unanswered_choice_are_timeouts_and_the_last_turn_is_not() {
        let mut recorder = SeatRecorder::new("match", "player", 0, false);
        let late = Fate::Rejected { code: RejectionCode::WrongTurn, message: String::new() };
        see_turn(&mut recorder, 1, true);
        send(&mut recorder, 1, EndTurn {}, Fate::Ran { revision: 2 });
        see_turn(&mut recorder, 2, true);
        send(&mut recorder, 2, EndTurn {}, late);
        see_turn(&mut recorder, 4, true);
        let choice = Some(Choice { id: 2, ..Choice::default() });
        receive(&mut recorder, Event::Options(Options { choice, ..Options::default() }));
        send(&mut recorder, 4, Answer { choice: 2, picks: vec![0] }, Fate::Ran { revision: 5 });
        receive(&mut recorder, Event::Options(Options::default()));

        assert_eq!(recorder.finish().timeouts, 3);
    }

    #[test]
    fn a_window_timed_out_unless_the_bot_ended_it_or_a_play_closed_it() {
        let mut recorder = SeatRecorder::new("match", "player", 0, true);
        let view = |id| View {
            turn: 1,
            seats: vec![SeatView { acts: true, ..SeatView::default() }],
            window: Some(Window { id, ..Window::default() }),
            ..View::default()
        };
        let open = |recorder: &mut SeatRecorder, revision, commands| {
            let result = StepResult { revision, commands, ..StepResult::default() };
            receive(recorder, Event::Result { result, view: view(revision) });
        };
        open(&mut recorder, 1, vec![]);
        open(&mut recorder, 2, vec![]);
        open(&mut recorder, 3, vec![Resolved::default()]);
        recorder.submitted(Instant::now(), CommandHandle(1), &view(3), EndTurn {}.into());
        receive(&mut recorder, Event::Planned { command: CommandHandle(1) });
        for revision in [4, 5] {
            receive(&mut recorder, Event::View { seat: Some(0), revision, view: view(revision) });
        }

        assert_eq!(recorder.finish().timeouts, 2, "windows 1 and 4");
    }

    #[test]
    fn the_other_seats_turns_are_not_this_bots_to_end() {
        let mut recorder = SeatRecorder::new("match", "player", 0, true);
        see_turn(&mut recorder, 1, false);
        see_turn(&mut recorder, 5, false);

        assert_eq!(recorder.turns_to_end, [2, 4].into());
    }
}
