//! Holding all that the bots saw against the log.

use std::{collections::BTreeMap, sync::Arc};

use carom_devtools::bots::{Report, SeatRecord};
use carom_log::{Entry, Kind, MatchRecord, payload};
use carom_referee::replay_for;
use carom_rules::{Ruleset, Seat, Viewer};
use carom_sdk::Fate;
use carom_store::Store;
use prost::Message;

use crate::harness::Stack;

/// Every match in the database, by id.
pub struct History {
    records: BTreeMap<String, MatchRecord>,
    ruleset: Arc<Ruleset>,
}

impl History {
    pub async fn read(stack: &Stack) -> Self {
        Self::at(stack.postgres.url()).await
    }

    pub async fn at(database_url: &str) -> Self {
        let store = Store::connect(database_url).await.unwrap();
        let mut records = BTreeMap::new();
        for ids in store.match_ids_after(None, 10_000).await.unwrap().chunks(20) {
            let stored = store.stored_matches(ids).await.unwrap().into_iter();
            records.extend(stored.map(|record| (record.summary.match_id.to_string(), record)));
        }
        let hash = &records.values().next().unwrap().summary.ruleset_hash;
        let bytes = store.compiled_ruleset(hash).await.unwrap().unwrap();
        Self { records, ruleset: Arc::new(Ruleset::load(bytes).unwrap()) }
    }

    pub fn takeovers(&self) -> usize {
        let entries = self.records.values().flat_map(|record| &record.entries);
        entries.filter(|entry| entry.kind == Kind::Takeover).count()
    }

    /// Each way in which the report and the log disagree, or a player was wronged.
    pub fn faults(&self, report: &Report) -> Vec<String> {
        let mut faults = Vec::new();
        for played in &report.matches {
            let record = &self.records[&played.match_id];
            let seats = played.seats.iter().filter_map(|seen| {
                let fault = self.check(record, seen).err()?;
                Some(format!("seat {}: {fault}", seen.seat))
            });
            let found = played.failure.iter().cloned().chain(seats);
            faults.extend(found.map(|fault| format!("match {}: {fault}", played.match_id)));
        }
        faults
    }

    fn check(&self, record: &MatchRecord, seen: &SeatRecord) -> Result<(), String> {
        if seen.outcome != record.summary.outcome {
            return Err(format!("saw the outcome {:?}, which is not stored", seen.outcome));
        }
        let viewer = Viewer::Seat(Seat::new(seen.seat).unwrap());
        let replay = replay_for(Arc::clone(&self.ruleset), &record.entries, viewer)
            .map_err(|bad| bad.to_string())?;
        let first = replay.view.as_ref().unwrap().view_hash();
        let hashes: Vec<u32> =
            [first].into_iter().chain(replay.results.iter().map(|it| it.view_hash)).collect();
        for (&revision, hash) in &seen.view_hashes {
            if hashes.get(revision as usize) != Some(hash) {
                return Err(format!("saw a revision {revision} that is not the log's"));
            }
        }

        let steps: Vec<payload::Step> = decoded(record.entries.iter(), Kind::Step);
        if steps.iter().any(|step| step.at_fault.contains(&seen.seat)) {
            return Err("timed out".into());
        }
        let own = record.entries.iter().filter(|entry| entry.seat == Some(seen.seat as i16));
        let logged: Vec<payload::Command> = decoded(own, Kind::Command);
        // A bot sends one command at a time, so only its last can be overtaken by the match's end.
        if !(logged.len()..=logged.len() + 1).contains(&seen.commands.len()) {
            return Err(format!(
                "sent {} commands; {} are logged",
                seen.commands.len(),
                logged.len()
            ));
        }
        for (sent, id) in seen.commands.iter().zip(1..) {
            let names_it = |it: &&payload::CommandRef| (it.seat, it.sequence_id) == (seen.seat, id);
            let ran_in = steps.iter().zip(1_u32..).flat_map(|(step, revision)| {
                step.commands.iter().filter(names_it).map(move |_| revision)
            });
            let ran_in: Vec<u32> = ran_in.collect();
            let agrees = match (logged.get(id as usize - 1), &sent.fate) {
                (None, fate) => !sent.planned && matches!(fate, Some(Fate::Failed(_))),
                (Some(stored), _) if (stored.turn, &stored.action) != (sent.turn, &sent.action) => {
                    false
                }
                // A choice can hold a command over, from the step that took it to a later one.
                (Some(_), Some(Fate::Ran { revision } | Fate::Fizzled { revision })) => {
                    let result = replay.results.iter().find(|it| it.revision == *revision);
                    ran_in.len() == 1
                        && result
                            .is_some_and(|it| it.commands.iter().any(|it| it.sequence_id == id))
                }
                (Some(stored), Some(Fate::Rejected { code, .. })) => stored.rejection() == *code,
                (Some(_), fate) => fate.is_some() && ran_in.len() <= 1,
            };
            if !agrees {
                return Err(format!("command {id} ran in revisions {ran_in:?}, but was {sent:?}"));
            }
        }
        Ok(())
    }
}

fn decoded<'a, M: Message + Default>(
    entries: impl Iterator<Item = &'a Entry>,
    kind: Kind,
) -> Vec<M> {
    let entries = entries.filter(|entry| entry.kind == kind);
    entries.map(|entry| M::decode(&entry.payload[..]).unwrap()).collect()
}
