//! One row of `match_log`, and the chain over its columns.

use uuid::Uuid;

/// BLAKE3 over the previous entry's chain and this entry's other columns.
pub type Chain = [u8; 32];

/// The end of a log: how many entries it has, and the chain of the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Head {
    pub seq: i64,
    pub chain: Chain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Start,
    Arrival,
    Command,
    Step,
    Departure,
    Extension,
    Takeover,
    End,
    /// A kind that this release does not know: the log is damaged, or a later release wrote it.
    Unknown,
}

impl Kind {
    /// The text in the `kind` column.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Arrival => "arrival",
            Self::Command => "command",
            Self::Step => "step",
            Self::Departure => "departure",
            Self::Extension => "extension",
            Self::Takeover => "takeover",
            Self::End => "end",
            Self::Unknown => "unknown",
        }
    }

    pub fn from_name(name: &str) -> Self {
        use Kind::{Arrival, Command, Departure, End, Extension, Start, Step, Takeover};
        [Start, Arrival, Command, Step, Departure, Extension, Takeover, End]
            .into_iter()
            .find(|kind| kind.name() == name)
            .unwrap_or(Self::Unknown)
    }
}

/// A row as it is stored. Nothing here is trusted: a replay checks all of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub match_id: Uuid,
    /// The entry's position in its log: from 1, with no gaps.
    pub seq: i64,
    pub kind: Kind,
    pub seat: Option<i16>,
    pub command_id: Option<Uuid>,
    pub sequence_id: Option<i64>,
    pub client_timestamp: Option<i64>,
    pub server_timestamp: i64,
    pub predicted_execution_time: Option<i64>,
    /// The message in [`crate::payload`] that the kind names.
    pub payload: Vec<u8>,
    pub chain: Chain,
}

/// The columns that only a command fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CommandColumns {
    pub seat: u32,
    pub sequence_id: u32,
    pub client_timestamp: i64,
    pub predicted_execution_time: i64,
}

impl Entry {
    pub fn head(&self) -> Head {
        Head { seq: self.seq, chain: self.chain }
    }

    /// What this entry's chain must be when it follows `previous`.
    pub fn chain_after(&self, previous: &Chain) -> Chain {
        self.chain_with(previous, &self.payload)
    }

    /// The seat whose player this entry frees for another match, while this one goes on.
    pub fn departed_seat(&self) -> Option<i16> {
        if self.kind == Kind::Departure { self.seat } else { None }
    }

    /// A command's columns, if all are there and in range.
    pub fn command_columns(&self) -> Option<CommandColumns> {
        Some(CommandColumns {
            seat: self.seat?.try_into().ok()?,
            sequence_id: self.sequence_id?.try_into().ok()?,
            client_timestamp: self.client_timestamp?,
            predicted_execution_time: self.predicted_execution_time?,
        })
    }

    pub(crate) fn chain_with(&self, previous: &Chain, payload: &[u8]) -> Chain {
        let mut bytes = Vec::with_capacity(160 + payload.len());
        bytes.extend_from_slice(previous);
        // Each column is its length and its bytes. NULL has length 0, which no number or id has.
        let mut column = |value: Option<&[u8]>| {
            let value = value.unwrap_or_default();
            bytes.extend_from_slice(&(value.len() as u32).to_le_bytes());
            bytes.extend_from_slice(value);
        };
        let number = |value: Option<i64>| value.map(i64::to_le_bytes);
        column(Some(self.match_id.as_bytes()));
        column(Some(&self.seq.to_le_bytes()));
        column(Some(self.kind.name().as_bytes()));
        column(number(self.seat.map(i64::from)).as_ref().map(|bytes| &bytes[..]));
        column(self.command_id.as_ref().map(|id| &id.as_bytes()[..]));
        for value in [
            self.sequence_id,
            self.client_timestamp,
            Some(self.server_timestamp),
            self.predicted_execution_time,
        ] {
            column(number(value).as_ref().map(|bytes| &bytes[..]));
        }
        column(Some(payload));
        blake3::hash(&bytes).into()
    }
}

/// A command's id. It is the same however often the command is sent, and on every node.
pub fn command_id(match_id: Uuid, seat: u32, sequence_id: u32) -> Uuid {
    let mut input = [0; 24];
    input[..16].copy_from_slice(match_id.as_bytes());
    input[16..20].copy_from_slice(&seat.to_le_bytes());
    input[20..].copy_from_slice(&sequence_id.to_le_bytes());
    let mut id = [0; 16];
    id.copy_from_slice(&blake3::hash(&input).as_bytes()[..16]);
    uuid::Builder::from_custom_bytes(id).into_uuid()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn command() -> Entry {
        Entry {
            match_id: Uuid::from_u128(1),
            seq: 2,
            kind: Kind::Command,
            seat: Some(0),
            command_id: Some(Uuid::from_u128(3)),
            sequence_id: Some(4),
            client_timestamp: Some(5),
            server_timestamp: 6,
            predicted_execution_time: None,
            payload: vec![7],
            chain: [0; 32],
        }
    }

    #[test]
    fn the_chain_is_over_the_documented_bytes() {
        let documented = [
            &"09".repeat(32),
            "10000000 00000000000000000000000000000001",
            "08000000 0200000000000000",
            "07000000 636f6d6d616e64",
            "08000000 0000000000000000",
            "10000000 00000000000000000000000000000003",
            "08000000 0400000000000000",
            "08000000 0500000000000000",
            "08000000 0600000000000000",
            "00000000",
            "01000000 07",
        ];
        let bytes = hex::decode(documented.concat().replace(' ', "")).unwrap();

        assert_eq!(command().chain_after(&[9; 32]), *blake3::hash(&bytes).as_bytes());
    }

    #[test]
    fn null_is_not_zero() {
        let without = Entry { seat: None, ..command() };
        assert_ne!(without.chain_after(&[0; 32]), command().chain_after(&[0; 32]));
    }

    #[test]
    fn a_command_id_depends_on_match_seat_and_sequence() {
        let (one, two) = (Uuid::from_u128(1), Uuid::from_u128(2));
        let id = command_id(one, 0, 1);

        assert_eq!(id, command_id(one, 0, 1));
        for other in [command_id(two, 0, 1), command_id(one, 1, 1), command_id(one, 0, 2)] {
            assert_ne!(id, other);
        }
    }
}
