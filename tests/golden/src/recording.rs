//! A file of golden matches, and its replay.

use carom_bots::Table;
use carom_protocol::{self as wire, CommandAction};
use carom_rules::{Ruleset, Setup};
use prost::Message;

#[derive(Message)]
pub struct Recording {
    #[prost(bytes = "vec", tag = "1")]
    pub ruleset: Vec<u8>,
    #[prost(message, repeated, tag = "2")]
    pub matches: Vec<Match>,
}

#[derive(Message)]
pub struct Match {
    #[prost(uint32, tag = "1")]
    pub engine_version: u32,
    #[prost(uint32, tag = "2")]
    pub seed: u32,
    #[prost(message, repeated, tag = "3")]
    pub decks: Vec<wire::Deck>,
    #[prost(message, repeated, tag = "4")]
    pub commands: Vec<Command>,
    /// The work that the match counted, from engine version 2, where that count is a rule.
    #[prost(uint64, optional, tag = "5")]
    pub work: Option<u64>,
}

#[derive(Message)]
pub struct Command {
    #[prost(uint32, tag = "1")]
    pub seat: u32,
    #[prost(message, required, tag = "2")]
    pub action: CommandAction,
    /// What [`Command::run`] gave.
    #[prost(fixed64, tag = "3")]
    pub hash: u64,
}

impl Match {
    pub fn start<'a>(&self, rules: &'a Ruleset) -> Result<Table<'a>, String> {
        let setup = Setup {
            engine_version: self.engine_version,
            seed: blake3::hash(&self.seed.to_le_bytes()).into(),
            decks: self.decks.clone(),
            ..Setup::default()
        };
        Table::new(rules, &setup).map_err(|cause| cause.to_string())
    }

    fn replay(&self, rules: &Ruleset) -> Result<(), String> {
        let mut table = self.start(rules)?;
        for (number, command) in (1..).zip(&self.commands) {
            let saved = table.clone();
            let first = command.run(&mut table);
            table = saved;
            let hashes = [first, command.run(&mut table)];
            if hashes.iter().any(|hash| *hash != Ok(command.hash)) {
                return Err(format!(
                    "command {number} should give {:x}; it gave {:x?}, and after a restore {:x?}",
                    command.hash, hashes[0], hashes[1]
                ));
            }
        }
        let counted = table.state().work();
        if let Some(work) = self.work
            && table.state().outcome().is_some()
            && work != counted
        {
            return Err(format!("its work should be {work}, and was {counted}"));
        }
        table.state().outcome().map(drop).ok_or_else(|| "it did not end".to_owned())
    }
}

impl Command {
    /// Gives a hash of the state that it leaves, and of the paths that bodies took to get there.
    pub fn run(&self, table: &mut Table) -> Result<u64, String> {
        let seat = table.state().seats().get(self.seat).ok_or("there is no such seat")?;
        let step = table.command(seat, &self.action).map_err(|cause| cause.to_string())?;
        let mut hasher = blake3::Hasher::new();
        hasher.update(&table.state().hash().to_le_bytes());
        for path in step.iter().flat_map(|step| step.all_events().1) {
            hasher.update(&path.encode_to_vec());
        }
        Ok(u64::from_le_bytes(hasher.finalize().as_bytes().as_chunks().0[0]))
    }
}

/// Runs each command twice, the second time on a restored state, and says how many there were.
pub fn replay(file: &[u8]) -> Result<usize, String> {
    let Recording { ruleset, matches } = Recording::decode(file).map_err(|it| it.to_string())?;
    let rules = Ruleset::load(ruleset).map_err(|cause| cause.to_string())?;
    if matches.is_empty() {
        return Err("there are no matches".to_owned());
    }
    for (number, golden) in (1..).zip(&matches) {
        golden.replay(&rules).map_err(|fault| format!("match {number}: {fault}"))?;
    }
    Ok(matches.iter().map(|golden| golden.commands.len()).sum())
}
