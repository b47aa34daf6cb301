//! Runs of slow matches, whose players keep leaving, and whose faults are aimed at their deadlines.

mod clocks;
mod downtime;
pub mod tables;
mod tests;
mod watch;

use carom_log::{
    PARKED_OWNER,
    payload::{Clocks, Pace, Start},
};
use carom_rules::Meter;
use uuid::Uuid;

use self::{downtime::Downtime, tables::SlowRow, watch::Watch};
use crate::{
    dice::Dice,
    trouble::{Blow, Trouble, Weather},
    world::{Happening, World},
};

pub const WHOLE_CLOCK: &str = "no seat times out before it has had its whole clock";
pub const RECONNECTS: &str = "no seat times out in an outage, or just after one";
pub const ON_TIME: &str = "a deadline is enforced within 5 s";
pub const ONE_TIMEOUT: &str = "a deadline is enforced once";
pub const PARKS: &str = "a match with no socket parks within 5 s";
pub const OPENS_UNCHANGED: &str = "opening a slow match adds no entry and moves no deadline";
pub const SKIPS_NOTHING: &str = "a player who returns gets every result since they last looked";
pub const NOTICED: &str = "a player who is awaited, away and unaware gets a notice";

/// The 5 s of those promises.
const PROMPT_MS: i64 = 5_000;
/// For how long after the trouble players go on leaving.
const RESTLESS_MS: i64 = 40_000;

#[derive(Default)]
pub struct SlowRun {
    /// How far a node's clock may be from the database's.
    pub skew_ms: i64,
    turn_ms: u32,
    /// Frames are lost or overtaken, as on no real socket. A Pong then does not show what its client has.
    loses_frames: bool,
    calm_at: i64,
    downtime: Downtime,
    watch: Watch,
}

impl SlowRun {
    /// Also fits the trouble to slow matches.
    pub fn draw(dice: &mut Dice, trouble: &mut Trouble, now: i64) -> Self {
        // No old node holds a lease once the database allows slow matches.
        trouble.mixes_versions = false;
        trouble.lasts_ms *= 3;
        if dice.percent(70) {
            trouble.blows.push(Blow::StopCluster);
        }
        // Some promises hold only while the cluster is well, which it never is in such weather.
        if dice.percent(50) {
            let weather = trouble.weather;
            trouble.weather = Weather { hide_commit: 0, hide_call: 0, slow_call: 0, ..weather };
        }
        Self {
            skew_ms: dice.pick(&[0, 0, 0, 200, 3_000]),
            turn_ms: dice.pick(&[0, 12_000, 12_000, 20_000, 30_000]),
            loses_frames: trouble.weather.lose + trouble.weather.reorder > 0,
            calm_at: now + trouble.lasts_ms,
            ..Self::default()
        }
    }
}

impl World {
    /// Sets the pace and the clocks of a new match. With no clock, it is abandoned far sooner than usual.
    pub fn make_start_slow(&mut self, start: &mut Start) {
        let turn_ms = self.slow().turn_ms;
        let reserve_ms = if turn_ms > 0 { self.dice.pick(&[0, 0, 7_000]) } else { 0 };
        start.set_pace(Pace::Slow);
        start.clocks = Clocks { turn_ms, reserve_ms, ..Clocks::SLOW };
        let version = start.engine_version;
        let mut limits =
            carom_referee::start_limits(version, &self.ruleset, Pace::Slow, &start.clocks).unwrap();
        limits.max_match_ms = 35_000;
        limits.timeouts_to_forfeit = self.dice.pick(&[2, 3]);
        start.limits = Some(limits);
    }

    /// Stores a new slow match as parked.
    pub fn park_new_match(&mut self, match_id: Uuid, start: &Start) {
        let meter = Meter::unlimited();
        let state =
            carom_referee::first_slow_state(self.ruleset.clone(), start, self.now, &meter).unwrap();
        let row = self.database.matches.get_mut(&match_id).unwrap();
        (row.owner, row.slow) = (Some(PARKED_OWNER), Some(SlowRow::new(&state)));
        let head = row.entries[0].head();
        self.check_stored_deadline(match_id, head, &state);
    }

    pub fn plan_slow_run(&mut self) {
        self.note_lasting_trouble();
        for client in 0..self.clients.len() {
            if self.is_slow(self.clients[client].place().0) {
                let stays_ms = self.dice.pick(&[0, 1_500, 4_000]);
                self.after(stays_ms, Happening::Leave(client));
            }
        }
        let mut at_ms = 0;
        while !self.trouble.blows.is_empty() && at_ms < self.trouble.lasts_ms {
            at_ms += self.dice.between(1, 30_000);
            let blow = self.dice.pick(&self.trouble.blows);
            let is_aimed = self.dice.percent(60);
            self.after(at_ms, if is_aimed { Happening::Aim(blow) } else { Happening::Blow(blow) });
        }
    }

    /// Holds a blow back until just before the first match's deadline.
    pub fn aim(&mut self, blow: Blow) {
        let row = self.database.matches.values().find_map(|row| row.slow.as_ref()).unwrap();
        let at = row.deadline.at - self.dice.between(0, 9_000);
        self.after((at - self.now).max(0), Happening::Blow(blow));
    }

    /// The node that runs a slow match, if one does. Few do for long, so that is the one to hit.
    pub fn slow_owner(&self) -> Option<usize> {
        self.nodes.iter().position(|node| node.matches.keys().any(|&id| self.is_slow(id)))
    }

    /// The player closes the game or puts it away, and comes back with the view or without.
    pub fn leave(&mut self, client: usize) {
        let SlowRun { turn_ms, calm_at, .. } = *self.slow();
        if self.clients[client].is_done() || self.now > calm_at + RESTLESS_MS {
            return;
        }
        let clock_ms = if turn_ms == 0 { 35_000 } else { i64::from(turn_ms) };
        let longest_ms = self.dice.pick(&[clock_ms / 2, clock_ms, clock_ms * 2]);
        let away_ms = self.dice.between(1_000, longest_ms);
        self.tell(format_args!("client {client} leaves for {away_ms} ms"));
        if self.dice.percent(50) {
            self.forget(client);
        } else {
            let silently = self.dice.percent(20);
            self.cut(client, silently);
        }
        self.clients[client].asleep_until = self.now + away_ms;
        self.after(away_ms, Happening::WakeClient(client));
        let stays_ms = self.dice.between(500, 7_000);
        self.after(away_ms + stays_ms, Happening::Leave(client));
    }

    pub fn is_slow(&self, match_id: Uuid) -> bool {
        self.database.matches[&match_id].slow.is_some()
    }

    fn slow(&self) -> &SlowRun {
        self.slow.as_ref().expect("this is a run of slow matches")
    }

    fn slow_mut(&mut self) -> &mut SlowRun {
        self.slow.as_mut().expect("this is a run of slow matches")
    }
}
