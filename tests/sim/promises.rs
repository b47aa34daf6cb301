//! Holding what the clients were told against what the database has.

use carom_log::{Entry, Keyring, Kind, MatchRecord, SeatedPlayer, Summary, payload};
use carom_protocol::{
    CommandAction, EndReason, MatchReplay, RejectionCode, ServerFrame, View, Zone,
    command_action::Kind as Action, server_frame,
};
use carom_referee::{Applied, Replay, replay_for};
use carom_rules::{Seat, Viewer};
use carom_sdk::Fate;
use prost::Message;

use crate::{
    client::{Client, Submitted},
    database::Row,
    leaving::until_replaced,
    trouble::Planted,
    world::World,
};

pub const ANSWERED_AT_ONCE: &str = "every command is answered at once";
pub const FAIR: &str = "cheating with time gains at most 120 ms";
pub const STORED_FIRST: &str = "no player sees an outcome that is not stored";
pub const AT_MOST_ONCE: &str = "a command takes effect at most once";
pub const OWN_WINDOW: &str = "a command is accepted only in the window that it was meant for";
pub const REJOINS: &str = "a client with only its token can rejoin";
pub const SECRET: &str = "a client is never sent what its seat may not know";
pub const REPLAYS: &str = "the log alone replays a match";
pub const VERIFIES: &str = "an honest log passes its audit";
pub const NOT_CHARGED: &str = "our faults are never charged to a player";
pub const ONE_REFEREE: &str = "a match has one referee on a node";
pub const UP_TO_DATE: &str = "nobody joins a copy of a match that another node has played on";
pub const NO_STAMPEDE: &str = "an outage moves no match";
pub const ONE_HOP: &str = "a socket is relayed once at most";
pub const DRAINS: &str = "a node that stops in good order loses nothing";
pub const ONLY_BROKEN_ABORT: &str = "only a match that is itself broken is aborted";
pub const GOES_BACK: &str = "a client goes back exactly when its server has";
pub const LEAVERS_LOSE: &str = "a player who leaves has lost";
pub const TOO_NEW_IS_LEFT: &str = "a match that is too new for a node is left alone";

pub fn stored_commands(entries: &[Entry], seat: Seat) -> u32 {
    let commands = entries.iter().filter(|entry| entry.kind == Kind::Command);
    commands.filter(|entry| entry.seat == Some(seat.index() as i16)).count() as u32
}

pub fn ensure(holds: bool, promise: &str, detail: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(format!("{promise}: {}", detail())) }
}

fn request_of(command: &payload::Command) -> (u32, u32, &CommandAction) {
    (command.turn, command.window, &command.action)
}

fn payloads<M: Message + Default>(
    entries: &[Entry],
    kind: Kind,
) -> impl Iterator<Item = (&Entry, M)> {
    entries
        .iter()
        .filter(move |entry| entry.kind == kind)
        .map(|entry| (entry, M::decode(&entry.payload[..]).unwrap()))
}

impl World {
    /// As a frame leaves a node: what it tells of must be in the database already.
    pub fn check_stored(&mut self, socket: usize, frame: &ServerFrame) {
        use server_frame::Kind::*;
        let (revision, sequence_id) = match frame.kind.as_ref().unwrap() {
            Update(update) => (update.result.as_ref().unwrap().revision, 0),
            Snapshot(snapshot) => {
                (snapshot.revision, snapshot.options.as_ref().map_or(0, |it| it.sequence_id))
            }
            Resolved(resolved) => (resolved.revision, resolved.sequence_id),
            Planned(planned) => (0, planned.sequence_id),
            Rejected(rejected) => (0, rejected.sequence_id),
            Ping(ping) => (ping.revision, 0),
            _ => return,
        };
        let (match_id, seat) = self.clients[self.sockets[socket].client].place();
        if self.is_shortened(match_id) {
            return;
        }
        let entries = &self.database.matches[&match_id].entries;
        let steps = entries.iter().filter(|entry| entry.kind == Kind::Step).count();
        if revision as usize > steps || sequence_id > stored_commands(entries, seat) {
            self.fail(format!("{STORED_FIRST}: revision {revision} or command {sequence_id} went out before its commit"));
        }
    }

    pub fn check_logs(&mut self, all_ours: bool) -> Result<(), String> {
        for client in &self.clients {
            let (match_id, seat) = client.place();
            let entries = &self.database.matches[&match_id].entries;
            let replay = replay_for(self.ruleset.clone(), entries, Viewer::Seat(seat))
                .map_err(|bad| format!("{REPLAYS}: {bad}"))?;
            let own_entries = until_replaced(entries, seat);
            let logged = logged_commands(client, own_entries.unwrap_or(entries))?;
            if self.is_shortened(match_id) {
                let saw_a_lost_end = self.matches_that_lost_their_end.contains(&match_id);
                check_last_view(client, &replay, saw_a_lost_end)?;
            } else {
                check_what_was_seen(client, &replay)?;
                check_fates(client, &logged, &replay, own_entries.is_some())?;
                if let Some(own_entries) = own_entries {
                    let steps = own_entries.iter().filter(|it| it.kind == Kind::Step).count();
                    let seen = client
                        .results
                        .iter()
                        .map(|it| it.revision)
                        .chain(client.views.iter().map(|it| it.0))
                        .max();
                    ensure(seen <= Some(steps as u32), SECRET, || {
                        format!("a replaced player saw revision {seen:?}")
                    })?;
                }
            }
        }
        for (match_id, row) in std::mem::take(&mut self.database.matches) {
            let last = row.entries.last().unwrap();
            let reason = match last.end() {
                Some(end) => end.outcome.reason(),
                None if row.is_force_aborted => EndReason::Aborted,
                None => return Err(format!("{STORED_FIRST}: a match has no end entry")),
            };
            if row.slow.is_some() {
                self.check_slow_log(&row.entries)?;
            }
            if !row.is_force_aborted {
                self.audit(&row)?;
            }
            self.check_windows(&row.entries)?;
            self.check_leavers(&row.entries)?;
            if reason == EndReason::Aborted {
                self.check_abort(match_id)?;
            }
            // A player who was sent away by a departure that a failover lost is gone too.
            let stayed = self.clients.iter().filter(|it| {
                it.place().0 == match_id
                    && !(it.is_gone
                        || (it.is_turned_away
                            && self.seating.is_some()
                            && self.is_shortened(match_id)))
            });
            let stayed: Vec<u32> = stayed.map(|it| it.place().1.number()).collect();
            let is_charged = |seat: &u32| {
                let departure = payloads::<payload::Departure>(&row.entries, Kind::Departure)
                    .find(|(_, it)| it.seat == *seat);
                let has_conceded =
                    departure.is_some_and(|(_, it)| it.reason() == EndReason::Conceded);
                stayed.contains(seat) && !has_conceded
            };
            let steps =
                payloads::<payload::Step>(&row.entries, Kind::Step).map(|(_, it)| it.at_fault);
            let timeouts = steps.filter(|at_fault| at_fault.iter().any(is_charged)).count();
            let is_blamed = last.end().is_some_and(|end| end.at_fault.iter().any(is_charged));
            let may_end_so =
                self.seating.is_some() || matches!(reason, EndReason::Rules | EndReason::Aborted);
            ensure(!all_ours || (timeouts == 0 && !is_blamed && may_end_so), NOT_CHARGED, || {
                format!("{timeouts} timeouts, and it ended as {reason:?}")
            })?;
            for (entry, command) in payloads::<payload::Command>(&row.entries, Kind::Command) {
                ensure((0..=120).contains(&(entry.server_timestamp - command.sent)), FAIR, || {
                    format!("entry {}", entry.seq)
                })?;
            }
            (0..timeouts).for_each(|_| self.count("timeouts"));
            row.entries
                .iter()
                .filter(|entry| entry.kind == Kind::Takeover)
                .for_each(|_| self.count("takeovers"));
            self.count("matches");
            self.tally.digest ^= u64::from_le_bytes(*last.chain.first_chunk().unwrap());
        }
        Ok(())
    }

    fn check_windows(&mut self, entries: &[Entry]) -> Result<(), String> {
        let rules = self.ruleset.clone();
        if rules.catalogue().phases.is_empty() {
            return Ok(());
        }
        let unreadable = |bad| format!("{REPLAYS}: {bad}");
        let mut replay = Replay::start(rules.clone(), entries).map_err(unreadable)?;
        for entry in &entries[1..] {
            let Applied::Command { command, .. } = replay.apply(entry).map_err(unreadable)? else {
                continue;
            };
            let open = replay.ledger().state().view(&rules, Viewer::Spectator).window;
            let open = open.unwrap_or_default();
            let is_for_window = matches!(
                command.action.kind,
                Some(Action::Play(_) | Action::EndTurn(_) | Action::Cancel(_))
            );
            match command.rejection() {
                RejectionCode::WrongWindow => self.count("late commands for a window"),
                RejectionCode::Unspecified if is_for_window => {
                    ensure(command.window == open.id, OWN_WINDOW, || {
                        format!("entry {}", entry.seq)
                    })?;
                    if open.secret {
                        self.count("secret windows");
                    } else if open.response {
                        self.count("response windows");
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The audit's second opinion on an ended match's stamps, order and timeouts.
    fn audit(&self, row: &Row) -> Result<(), String> {
        let (first, last) = (&row.entries[0], row.entries.last().unwrap());
        let summary = Summary {
            match_id: first.match_id,
            head: last.head(),
            ruleset: self.ruleset.name().into(),
            ruleset_hash: self.ruleset.hash().to_vec(),
            engine_version: row.engine_version,
            queue: None,
            started_at: first.server_timestamp,
            ended_at: Some(last.server_timestamp),
            outcome: last.end().map(|end| end.outcome),
        };
        let players = self.clients.iter().filter(|client| client.place().0 == first.match_id);
        let seat =
            |it: &Client| SeatedPlayer { seat: it.place().1.index() as i16, player_id: it.player };
        let seats = players.map(seat).collect();
        let mut record = MatchRecord { summary, seats, entries: row.entries.clone() };
        if self.planted == Some(Planted::HidesExtensions) {
            record.entries.retain(|entry| entry.kind != Kind::Extension);
        }
        let keys = Keyring(vec![self.signer.public_key()]);
        let verdict = carom_audit::verify(&record, &Ok(self.ruleset.clone()), &keys);
        verdict.map(drop).map_err(|bad| format!("{VERIFIES}: entry {}: {}", bad.seq, bad.flaw))
    }
}

/// After a failover, a client ends where the log does, with a fate for each of its commands.
fn check_last_view(
    client: &Client,
    replay: &MatchReplay,
    saw_a_lost_end: bool,
) -> Result<(), String> {
    let mut commands = client.submitted.iter().filter(|((life, _), _)| *life == client.life);
    let all_settled = client.outcome().is_none() || commands.all(|(_, sent)| sent.fate.is_some());
    ensure(all_settled, GOES_BACK, || "a command has no fate".into())?;
    let (scene, last) = (client.scene(), replay.results.last());
    let logged = last.map(|last| (last.revision, last.view_hash, last.outcome));
    let is_at_the_end = logged == Some((scene.revision, scene.view.view_hash(), scene.outcome));
    ensure(
        is_at_the_end || saw_a_lost_end || client.is_turned_away || client.is_gone,
        GOES_BACK,
        || format!("it ended at revision {}, and the log at {logged:?}", scene.revision),
    )
}

fn check_what_was_seen(client: &Client, replay: &MatchReplay) -> Result<(), String> {
    let mut views: Vec<View> = vec![replay.view.clone().unwrap()];
    for result in &replay.results {
        let mut view = views.last().unwrap().clone();
        view.apply(result.delta.as_ref().unwrap()).unwrap();
        views.push(view);
    }
    let differs = |revision: u32| move || format!("revision {revision} is not as the log has it");
    for seen in &client.results {
        ensure(
            replay.results.get(seen.revision as usize - 1) == Some(seen),
            STORED_FIRST,
            differs(seen.revision),
        )?;
    }
    for (revision, seen) in &client.views {
        ensure(views.get(*revision as usize) == Some(seen), STORED_FIRST, differs(*revision))?;
    }
    let outcome = replay.results.last().and_then(|result| result.outcome);
    ensure(client.outcome().is_none_or(|seen| Some(seen) == outcome), STORED_FIRST, || {
        "the outcome differs".into()
    })?;

    let seat = client.place().1.number();
    let mut entities = views.iter().flat_map(|view| &view.entities);
    let leak = entities.find(|entity| {
        entity.zone() == Zone::Deck
            || (entity.owner != seat && matches!(entity.zone(), Zone::Hand | Zone::Secret))
    });
    ensure(leak.is_none(), SECRET, || format!("{leak:?}"))
}

/// The client's commands in the log, none of which may be there more often than it was chosen.
fn logged_commands(client: &Client, entries: &[Entry]) -> Result<Vec<payload::Command>, String> {
    let seat = Some(client.place().1.index() as i16);
    let logged: Vec<payload::Command> = payloads(entries, Kind::Command)
        .filter(|(entry, _)| entry.seat == seat)
        .map(|(_, command)| command)
        .collect();
    let mut unmatched: Vec<_> = client.submitted.values().collect();
    for command in &logged {
        let index = unmatched.iter().position(|sent| sent.request() == request_of(command));
        let index = index.ok_or_else(|| {
            format!("{AT_MOST_ONCE}: the log has {command:?} more often than it was chosen")
        })?;
        unmatched.swap_remove(index);
    }
    Ok(logged)
}

fn check_fates(
    client: &Client,
    logged: &[payload::Command],
    replay: &MatchReplay,
    is_replaced: bool,
) -> Result<(), String> {
    for ((life, handle), sent) in &client.submitted {
        let command = sent
            .sequence_id
            .and_then(|id| logged.get(id as usize - 1))
            .filter(|command| request_of(command) == sent.request());
        let ran = replay.results.iter().find_map(|result| {
            let named = result
                .commands
                .iter()
                .find(|named| command.is_some() && Some(named.sequence_id) == sent.sequence_id)?;
            Some((result.revision, named.fizzled))
        });
        let concedes = matches!(sent.action.kind, Some(Action::Concede(_)));
        let is_true = match sent.fate {
            // A concession that hands the seat to a bot runs in no step.
            Some(Fate::Ran { .. }) if is_replaced && concedes => command.is_some(),
            Some(Fate::Ran { revision }) => ran == Some((revision, false)),
            Some(Fate::Fizzled { revision }) => ran == Some((revision, true)),
            Some(Fate::Rejected { code, .. }) => {
                command.is_some_and(|command| command.rejection() == code)
            }
            Some(Fate::Cancelled | Fate::TookBack | Fate::Applied) => {
                command.is_some_and(|command| command.rejection == 0) && ran.is_none()
            }
            // Its number passes to a later command, which may well be the same action.
            Some(Fate::Failed(_)) => {
                let took_its_place = |other: &Submitted| {
                    other.request() == sent.request()
                        && other.sequence_id.is_none_or(|id| Some(id) == sent.sequence_id)
                        && !matches!(other.fate, Some(Fate::Failed(_)))
                };
                ran.is_none() || client.submitted.values().any(took_its_place)
            }
            Some(_) => true,
            None => *life < client.life || client.outcome().is_none(),
        };
        ensure(is_true, AT_MOST_ONCE, || {
            format!("{handle:?} of life {life} was told {:?}, but the log has {ran:?}", sent.fate)
        })?;
    }
    Ok(())
}
