//! Writing a match's next entries.

use prost::Message;
use uuid::Uuid;

use crate::{CommandColumns, Entry, Head, Kind, Signer, SlowState, command_id, payload};

/// Entries to store together, and the head that they follow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Append {
    pub match_id: Uuid,
    pub after: Head,
    /// Empty only if there is a `slow` to store.
    pub entries: Vec<Entry>,
    /// How a slow match stands after these entries.
    pub slow: Option<Box<SlowState>>,
}

impl Append {
    /// The log's head once these entries are stored.
    pub fn head(&self) -> Head {
        self.entries.last().map_or(self.after, Entry::head)
    }

    /// Whether storing this gives the match up.
    pub fn parks(&self) -> bool {
        self.slow.as_ref().is_some_and(|slow| slow.parks)
    }
}

/// Numbers and chains the entries of one match. Each writing method returns the new head.
#[derive(Debug)]
pub struct Journal(Append);

impl Journal {
    /// A new log's first entry.
    pub fn start(match_id: Uuid, now: i64, start: &payload::Start) -> Entry {
        let mut entry = Self::after(match_id, Head::default()).draft(Kind::Start, now, start);
        entry.chain = entry.chain_after(&Head::default().chain);
        entry
    }

    /// A journal that continues a stored log.
    pub fn after(match_id: Uuid, head: Head) -> Self {
        Self(Append { match_id, after: head, entries: Vec::new(), slow: None })
    }

    pub fn arrival(&mut self, now: i64, seat: u32) -> Head {
        self.push(self.draft(Kind::Arrival, now, &payload::Arrival { seat }))
    }

    pub fn command(
        &mut self,
        now: i64,
        columns: CommandColumns,
        command: &payload::Command,
    ) -> Head {
        self.push(Entry {
            seat: Some(columns.seat as i16),
            command_id: Some(command_id(self.0.match_id, columns.seat, columns.sequence_id)),
            sequence_id: Some(columns.sequence_id.into()),
            client_timestamp: Some(columns.client_timestamp),
            predicted_execution_time: Some(columns.predicted_execution_time),
            ..self.draft(Kind::Command, now, command)
        })
    }

    pub fn step(&mut self, now: i64, step: &payload::Step) -> Head {
        self.push(self.draft(Kind::Step, now, step))
    }

    pub fn departure(&mut self, now: i64, departure: &payload::Departure) -> Head {
        let seat = Some(departure.seat as i16);
        self.push(Entry { seat, ..self.draft(Kind::Departure, now, departure) })
    }

    pub fn extension(&mut self, now: i64, extension: &payload::Extension) -> Head {
        self.push(self.draft(Kind::Extension, now, extension))
    }

    pub fn takeover(&mut self, now: i64, node_id: Uuid) -> Head {
        let takeover = payload::Takeover { node_id: node_id.as_bytes().to_vec() };
        self.push(self.draft(Kind::Takeover, now, &takeover))
    }

    pub fn end(&mut self, now: i64, end: &payload::End, signer: &Signer) -> Head {
        let mut entry = self.draft(Kind::End, now, end);
        signer.seal(&mut entry, &self.0.head().chain);
        self.push(entry)
    }

    pub fn head(&self) -> Head {
        self.0.head()
    }

    pub fn is_empty(&self) -> bool {
        self.0.entries.is_empty()
    }

    /// Takes the entries that were written since the last call, if there are any.
    pub fn take(&mut self) -> Option<Append> {
        let rest = Self::after(self.0.match_id, self.0.head());
        (!self.is_empty()).then(|| std::mem::replace(self, rest).0)
    }

    /// Takes the entries that were written since the last call, even none, to be stored with `slow`.
    pub fn take_with(&mut self, slow: SlowState) -> Append {
        let rest = Self::after(self.0.match_id, self.0.head());
        Append { slow: Some(Box::new(slow)), ..std::mem::replace(self, rest).0 }
    }

    fn draft(&self, kind: Kind, now: i64, payload: &impl Message) -> Entry {
        Entry {
            match_id: self.0.match_id,
            seq: self.0.head().seq + 1,
            kind,
            seat: None,
            command_id: None,
            sequence_id: None,
            client_timestamp: None,
            server_timestamp: now,
            predicted_execution_time: None,
            payload: payload.encode_to_vec(),
            chain: [0; 32],
        }
    }

    fn push(&mut self, mut entry: Entry) -> Head {
        entry.chain = entry.chain_after(&self.0.head().chain);
        self.0.entries.push(entry);
        self.0.head()
    }
}
