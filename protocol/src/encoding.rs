//! The two encodings of every message.

use prost::Message;
use serde::{Serialize, de::DeserializeOwned};

/// How a socket or an HTTP body carries its messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Binary protobuf: the subprotocol `carom.v1`.
    Protobuf,
    /// Protobuf's JSON mapping: the subprotocol `carom.v1.json`.
    Json,
}

/// Bytes that are not the expected message.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct DecodeError(String);

impl Encoding {
    /// The name of the WebSocket subprotocol.
    pub const fn subprotocol(self) -> &'static str {
        match self {
            Self::Protobuf => "carom.v1",
            Self::Json => "carom.v1.json",
        }
    }

    /// The media type of an HTTP body.
    pub const fn media_type(self) -> &'static str {
        match self {
            Self::Protobuf => "application/x-protobuf",
            Self::Json => "application/json",
        }
    }

    /// The first encoding that a `Sec-WebSocket-Protocol` header offers.
    pub fn negotiate(offered: &str) -> Option<Self> {
        offered.split(',').find_map(|name| {
            [Self::Protobuf, Self::Json]
                .into_iter()
                .find(|encoding| encoding.subprotocol() == name.trim())
        })
    }

    /// Writes a message.
    ///
    /// # Panics
    /// In JSON, if an enum field holds a number that the .proto files do not name.
    pub fn encode<M: Message + Serialize>(self, message: &M) -> Vec<u8> {
        match self {
            Self::Protobuf => message.encode_to_vec(),
            Self::Json => serde_json::to_vec(message).expect("enum fields hold named values"),
        }
    }

    /// Reads a message. In JSON `null` is a field's default, and an unknown key is an error, so that
    /// a typo is never ignored.
    pub fn decode<M>(self, bytes: &[u8]) -> Result<M, DecodeError>
    where
        M: Message + Default + DeserializeOwned,
    {
        match self {
            Self::Protobuf => M::decode(bytes).map_err(|error| DecodeError(error.to_string())),
            Self::Json => crate::json::decode(bytes).map_err(DecodeError),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ClientFrame, Command, CounterValue, EndTurn, Hello, NewMatch, NewSeat, Play};

    #[test]
    fn the_first_known_subprotocol_wins() {
        assert_eq!(Encoding::negotiate("chat, carom.v1.json,carom.v1"), Some(Encoding::Json));
        assert_eq!(Encoding::negotiate("carom.v2"), None);
    }

    #[test]
    fn json_keeps_the_field_names_of_the_proto_files() {
        let frame = ClientFrame::from(Command {
            sequence_id: 1,
            client_timestamp: 1_700_000_000_000,
            turn: 2,
            action: Some(EndTurn {}.into()),
            window: 0,
        });
        let text = r#"{"command":{"sequence_id":1,"client_timestamp":"1700000000000","turn":2,"action":{"end_turn":{}}}}"#;

        assert_eq!(Encoding::Json.encode(&frame), text.as_bytes());
        assert_eq!(Encoding::Json.decode::<ClientFrame>(text.as_bytes()).unwrap(), frame);
    }

    #[test]
    fn json_names_a_level_2_field_of_a_command_only_if_it_is_set() {
        let text = |window, play: Play| {
            let command = Command { window, action: Some(play.into()), ..Command::default() };
            let bytes = Encoding::Json.encode(&command);
            assert_eq!(Encoding::Json.decode::<Command>(&bytes).unwrap(), command);
            String::from_utf8(bytes).unwrap()
        };
        let first_level = r#"{"sequence_id":0,"client_timestamp":"0","turn":0,"action":{"play":{"entity":4,"ability":0,"target":0,"lane":0,"end_turn":false}}}"#;
        assert_eq!(text(0, Play { entity: 4, ..Play::default() }), first_level);

        let second_level = text(9, Play { mode: 1, paid: 2, slot: 3, cell: 4, ..Play::default() });
        assert!(second_level.ends_with(r#""mode":1,"paid":2,"slot":3,"cell":4}},"window":9}"#));
    }

    #[test]
    fn json_names_a_party_or_a_seats_numbers_only_if_they_are_set() {
        let keys = |hello: Hello, seat: NewSeat| {
            let new = NewMatch { seats: vec![seat], ..NewMatch::default() };
            let text = serde_json::to_string(&(hello, new, crate::StartMatch::default())).unwrap();
            let later = ["party", "party_size", "numbers", "team", "on_leave", "seating"];
            later.into_iter().filter(|key| text.contains(&format!("\"{key}\""))).collect::<Vec<_>>()
        };
        assert_eq!(keys(Hello::default(), NewSeat::default()), [""; 0]);

        let hello = Hello { party: "picnic".into(), party_size: 3, ..Hello::default() };
        let seat = NewSeat { numbers: vec![CounterValue::default()], ..NewSeat::default() };
        assert_eq!(keys(hello, seat), ["party", "party_size", "numbers"]);
    }

    #[test]
    fn a_misspelt_json_key_is_named() {
        let error = Encoding::Json.decode::<ClientFrame>(br#"{"helo":{}}"#).unwrap_err();
        assert!(error.to_string().contains("helo"), "{error}");
    }
}
