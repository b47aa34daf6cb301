//! What goes wrong in a run. Each seed switches on its own few kinds, so that none masks the rest.

use crate::{
    dice::Dice,
    world::{Happening, World},
};

/// A bug that is put into the simulator's own parts, to show that the checks would notice it.
/// `planted-faults` does the same with bugs in the hosting crate's source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Planted {
    ShowsBeforeCommit,
    RunsRepeats,
    IgnoresFence,
    /// This and the rest are bugs of slow matches.
    ForgetsOutages,
    ForgetsDeadOwner,
    BackdatesOutages,
    ClipsShortOutages,
    InventsOutage,
    WakesLate,
    MissesCloses,
    MarksUnseen,
    DropsNotices,
    HidesExtensions,
}

/// Percentages, all 0 once the trouble is over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Weather {
    pub lose: i64,
    pub repeat: i64,
    pub reorder: i64,
    pub tamper: i64,
    /// An append's outcome is hidden from the node, whether it ran, did not, or runs much later.
    pub hide_commit: i64,
    /// The same for hosting's own statements, though those never run late.
    pub hide_call: i64,
    pub slow_call: i64,
    /// A relay reaches a node that is not the owner, as when the match moves while the relay opens.
    pub stale_relay: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blow {
    Crash,
    /// A node is stopped in good order and replaced, as in a deploy.
    Stop,
    /// Every node is stopped or killed, and none starts for a time. Only slow matches meet this.
    StopCluster,
    Freeze,
    Outage,
    /// The primary takes no writes for a time.
    ReadOnly,
    /// A replica is promoted, which lacks the last commits.
    Failover,
    /// One node loses the database.
    CutOff,
    /// A match panics at every command.
    Panic,
    BreakReplay,
    RefuseOneMatch,
    RefuseAllMatches,
    CutLink,
    Forget,
    Sleep,
}

pub struct Trouble {
    pub weather: Weather,
    pub blows: Vec<Blow>,
    pub lasts_ms: i64,
    /// For each node.
    pub max_matches: usize,
    /// Whether nodes and matches may be of the first engine version.
    pub mixes_versions: bool,
    /// A lower limit on the work that a match does without a job, so that some or all of it takes time.
    pub direct_work: Option<u32>,
}

impl Trouble {
    pub fn draw(dice: &mut Dice) -> Self {
        let bad_network = dice.percent(60);
        let mut rate =
            |on: bool, most| if on && dice.percent(70) { dice.between(1, most) } else { 0 };
        let weather = Weather {
            lose: rate(bad_network, 25),
            repeat: rate(bad_network, 25),
            reorder: rate(bad_network, 25),
            tamper: rate(bad_network, 10),
            hide_commit: rate(true, 20),
            hide_call: rate(true, 5),
            slow_call: rate(true, 20),
            stale_relay: rate(true, 10),
        };
        let mut blows =
            vec![Blow::Crash, Blow::Stop, Blow::Freeze, Blow::Outage, Blow::CutOff, Blow::Forget];
        if bad_network {
            blows.extend([Blow::CutLink, Blow::Sleep]);
        }
        if dice.percent(30) {
            blows.extend([
                Blow::Panic,
                Blow::BreakReplay,
                Blow::RefuseOneMatch,
                Blow::RefuseAllMatches,
            ]);
        }
        if dice.percent(50) {
            blows.extend([Blow::ReadOnly, Blow::Failover]);
        }
        blows.retain(|_| dice.percent(50));
        let max_matches = if dice.percent(15) { 1 } else { 100 };
        let mixes_versions = dice.percent(25);
        let direct_work = dice.percent(35).then(|| dice.pick(&[0, 1_000, 5_000]));
        let lasts_ms = dice.between(5_000, 60_000);
        Self { weather, blows, lasts_ms, max_matches, mixes_versions, direct_work }
    }

    /// Whether all of it is on our side, so that no player may be charged for any.
    pub fn is_all_ours(&self) -> bool {
        Weather { hide_commit: 0, hide_call: 0, slow_call: 0, stale_relay: 0, ..self.weather }
            == Weather::default()
            && !self.blows.iter().any(|blow| matches!(blow, Blow::CutLink | Blow::Sleep))
    }
}

impl World {
    pub fn deal(&mut self, blow: Blow) {
        let (node, client) =
            (self.dice.index(self.nodes.len()), self.dice.index(self.clients.len()));
        let node = self.slow_owner().unwrap_or(node);
        let for_ms = self.dice.pick(&[100, 1_000, 2_900, 3_500, 8_000, 25_000]);
        let can_be_long = matches!(blow, Blow::StopCluster | Blow::Outage | Blow::ReadOnly);
        let is_long = self.slow.is_some() && can_be_long && self.dice.percent(35);
        let for_ms = if is_long { self.dice.between(61_000, 80_000) } else { for_ms };
        self.tell(format_args!("{blow:?}: node {node}, client {client}, {for_ms} ms"));
        let (match_id, until) = (self.clients[client].place().0, self.now + for_ms);
        // A broken match stays broken now and then, and hosting must end it.
        let broken_until = if self.dice.percent(20) { i64::MAX } else { until };
        // The longest outlasts a turn and the grace, so players who stayed would be charged.
        let until = match blow {
            Blow::CutOff => self.now + for_ms * self.dice.pick(&[1, 5]),
            Blow::Panic | Blow::BreakReplay => broken_until,
            _ => until,
        };
        self.note_blow(blow, node, until);
        match blow {
            Blow::Crash => {
                self.count("crashes");
                self.replace_node(node);
            }
            Blow::Stop => self.after(0, Happening::Stop(self.nodes[node].id)),
            Blow::StopCluster => self.stop_cluster(until),
            Blow::Freeze => self.nodes[node].frozen_until = until,
            Blow::Outage => self.stop_database(until),
            Blow::ReadOnly => self.database.read_only_until = until,
            Blow::Failover => self.fail_over(until),
            Blow::CutOff => {
                self.nodes[node].cut_off_until = self.nodes[node].cut_off_until.max(until);
            }
            Blow::Panic => self.breakages.entry(match_id).or_default().panics_until = until,
            Blow::BreakReplay => {
                let on_node = self.dice.pick(&[None, Some(node)]);
                self.breakages.entry(match_id).or_default().replay_fails = (until, on_node);
            }
            Blow::RefuseOneMatch => self.refuse_entries_of(match_id, until),
            Blow::RefuseAllMatches => self.refuse_all_entries(until),
            Blow::CutLink => {
                let silently = self.dice.percent(30);
                self.cut(client, silently);
            }
            Blow::Forget => self.forget(client),
            Blow::Sleep => {
                self.clients[client].asleep_until = self.now + for_ms * 5;
                self.after(for_ms * 5, Happening::WakeClient(client));
            }
        }
    }
}
