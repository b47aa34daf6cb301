//! The replay file: one match and its ruleset, for an audit with no database.
//!
//! It holds only what an audit can check, and each value has one encoding, so no byte of it can
//! change unnoticed. `docs/log-format.md` gives the layout.

mod fields;
#[cfg(test)]
mod tests;

use carom_protocol as wire;
use fields::{FieldReader, FieldWriter};
use prost::Message;

use crate::{Entry, Head, Kind, MatchRecord, SeatedPlayer, Summary};

const MAGIC: [u8; 8] = *b"CAROMRPL";
/// The format of a match whose outcome has no placings.
const FIRST_VERSION: u32 = 1;
/// This format adds the placings, and is written only for a match that has them.
const VERSION: u32 = 2;
const PREAMBLE_BYTES: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct ReplayFile {
    pub record: MatchRecord,
    /// The compiled ruleset, as the `rulesets` table stores it.
    pub ruleset: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("it is not a Carom replay file; `carom audit export` writes one")]
    Foreign,
    #[error("it is over {} MiB, the most that a replay file can be", ReplayFile::MAX_BYTES >> 20)]
    TooLarge,
    #[error("it has format {0}, and this release reads formats up to {VERSION}; upgrade Carom")]
    Newer(u32),
    #[error("it is cut off: it has {has} bytes, and needs {needs}; copy or export it again")]
    Cut { has: usize, needs: usize },
    #[error("it is too long: it has {has} bytes, and says that it has {says}")]
    Padded { has: usize, says: usize },
    #[error("it is damaged: the {what} at byte {at} cannot be read")]
    Damaged { what: &'static str, at: usize },
}

impl ReplayFile {
    /// Room for the largest ruleset and the longest match: eight seats, and then their bots, at every
    /// limit on commands, come to about 160 MiB.
    pub const MAX_BYTES: usize = 192 << 20;

    /// Whether these bytes start as a replay file does.
    pub fn is_one(bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC)
    }

    pub fn encode(&self) -> Result<Vec<u8>, FileError> {
        let placings = self.record.summary.outcome.and_then(|outcome| outcome.placings);
        let version = if placings.is_some() { VERSION } else { FIRST_VERSION };
        let mut out = FieldWriter([&MAGIC[..], &version.to_le_bytes(), &[0; 4]].concat());
        write_summary(&mut out, &self.record.summary);
        if let Some(placings) = placings {
            out.bytes(&placings.encode_to_vec());
        }
        out.number(Some(self.record.seats.len() as i64));
        for SeatedPlayer { seat, player_id } in &self.record.seats {
            out.number(Some(*seat));
            out.id(Some(*player_id));
        }
        out.bytes(&self.ruleset);
        for entry in &self.record.entries {
            write_entry(&mut out, entry);
        }

        let FieldWriter(mut bytes) = out;
        if bytes.len() > Self::MAX_BYTES {
            return Err(FileError::TooLarge);
        }
        let length = (bytes.len() as u32).to_le_bytes();
        bytes[PREAMBLE_BYTES - 4..PREAMBLE_BYTES].copy_from_slice(&length);
        Ok(bytes)
    }

    /// Parses a file, checking only its form. No input makes it panic, or allocate more than twice
    /// the input's size.
    pub fn parse(bytes: &[u8]) -> Result<Self, FileError> {
        let version = check_preamble(bytes)?;
        let mut reader = FieldReader::new(bytes, PREAMBLE_BYTES);
        let mut summary = read_summary(&mut reader)?;
        if version > FIRST_VERSION {
            let placings = reader.message("placings")?;
            summary.outcome.as_mut().ok_or(reader.damaged("placings"))?.placings = Some(placings);
        }
        let mut seats = Vec::new();
        for _ in 0..reader.required::<u8>("count of seats", FieldReader::number)? {
            let seat = reader.required("seat", FieldReader::number)?;
            let player_id = reader.required("player_id", FieldReader::id)?;
            seats.push(SeatedPlayer { seat, player_id });
        }
        let ruleset = reader.bytes("ruleset")?.to_vec();
        let mut entries = Vec::new();
        while !reader.is_done() {
            entries.push(read_entry(&mut reader)?);
        }
        Ok(Self { record: MatchRecord { summary, seats, entries }, ruleset })
    }
}

/// Returns the file's format.
fn check_preamble(bytes: &[u8]) -> Result<u32, FileError> {
    let has = bytes.len();
    let word = |at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk);
        word.map(|word| u32::from_le_bytes(*word))
            .ok_or(FileError::Cut { has, needs: PREAMBLE_BYTES })
    };
    if has > ReplayFile::MAX_BYTES {
        return Err(FileError::TooLarge);
    }
    if !ReplayFile::is_one(bytes) && !MAGIC.starts_with(bytes) {
        return Err(FileError::Foreign);
    }
    // The version is checked first, because what follows it may be laid out differently in another
    // one.
    let version = match word(MAGIC.len())? {
        known @ FIRST_VERSION..=VERSION => known,
        0 => return Err(FileError::Damaged { what: "format", at: MAGIC.len() }),
        newer => return Err(FileError::Newer(newer)),
    };
    match word(MAGIC.len() + 4)? as usize {
        says if says > ReplayFile::MAX_BYTES => Err(FileError::TooLarge),
        needs if needs > has => Err(FileError::Cut { has, needs }),
        says if says < has => Err(FileError::Padded { has, says }),
        _ => Ok(version),
    }
}

fn write_summary(out: &mut FieldWriter, summary: &Summary) {
    out.id(Some(summary.match_id));
    out.number(Some(summary.head.seq));
    out.bytes(&summary.head.chain);
    out.bytes(summary.ruleset.as_bytes());
    out.bytes(&summary.ruleset_hash);
    out.number(Some(summary.engine_version));
    out.bytes(summary.queue.as_deref().unwrap_or_default().as_bytes());
    out.number(Some(summary.started_at));
    out.number(summary.ended_at);
    out.number(summary.outcome.and_then(|outcome| outcome.winner));
    out.number(summary.outcome.map(|outcome| outcome.reason));
}

fn read_summary(reader: &mut FieldReader) -> Result<Summary, FileError> {
    Ok(Summary {
        match_id: reader.required("match id", FieldReader::id)?,
        head: Head {
            seq: reader.required("head", FieldReader::number)?,
            chain: reader.required("chain", FieldReader::array)?,
        },
        ruleset: reader.text("ruleset's name")?.to_owned(),
        ruleset_hash: reader.bytes("ruleset_hash")?.to_vec(),
        engine_version: reader.required("engine_version", FieldReader::number)?,
        queue: Some(reader.text("queue")?.to_owned()).filter(|name| !name.is_empty()),
        started_at: reader.required("started_at", FieldReader::number)?,
        ended_at: reader.number("ended_at")?,
        outcome: match reader.number("winner")? {
            None => reader
                .number("end_reason")?
                .map(|reason| wire::Outcome { reason, ..Default::default() }),
            winner => Some(wire::Outcome {
                winner,
                reason: reader.required("end_reason", FieldReader::number)?,
                placings: None,
            }),
        },
    })
}

fn write_entry(out: &mut FieldWriter, entry: &Entry) {
    out.id(Some(entry.match_id));
    out.number(Some(entry.seq));
    out.bytes(entry.kind.name().as_bytes());
    out.number(entry.seat);
    out.id(entry.command_id);
    out.number(entry.sequence_id);
    out.number(entry.client_timestamp);
    out.number(Some(entry.server_timestamp));
    out.number(entry.predicted_execution_time);
    out.bytes(&entry.payload);
    out.bytes(&entry.chain);
}

fn read_entry(reader: &mut FieldReader) -> Result<Entry, FileError> {
    Ok(Entry {
        match_id: reader.required("entry's match_id", FieldReader::id)?,
        seq: reader.required("entry's seq", FieldReader::number)?,
        kind: Kind::from_name(reader.text("entry's kind")?),
        seat: reader.number("entry's seat")?,
        command_id: reader.id("entry's command_id")?,
        sequence_id: reader.number("entry's sequence_id")?,
        client_timestamp: reader.number("entry's client_timestamp")?,
        server_timestamp: reader.required("entry's server_timestamp", FieldReader::number)?,
        predicted_execution_time: reader.number("entry's predicted_execution_time")?,
        payload: reader.bytes("entry's payload")?.to_vec(),
        chain: reader.required("entry's chain", FieldReader::array)?,
    })
}
