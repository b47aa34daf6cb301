//! Frames in protobuf. Results and options are encoded only once, and a frame that carries them is
//! put together from those bytes, so even a large one costs no more than a copy.

use carom_protocol as wire;
use prost::{Message, bytes::Bytes, length_delimiter_len};

/// The numbers of `ServerFrame`'s fields.
const SNAPSHOT: u8 = 2;
const ACK: u8 = 3;
const PLANNED: u8 = 4;
const UPDATE: u8 = 6;

/// An encoded `ServerFrame`. Its clones share their bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame(Bytes);

/// What a socket opens with, for a viewer that has no socket.
pub struct Opening {
    pub(crate) config: wire::PreSyncConfig,
    pub snapshot: Frame,
}

impl Opening {
    pub fn decode(&self) -> wire::MatchState {
        let Some(wire::server_frame::Kind::Snapshot(snapshot)) = self.snapshot.decode().kind else {
            unreachable!("an opening holds a snapshot");
        };
        wire::MatchState { config: Some(self.config.clone()), snapshot: Some(snapshot) }
    }
}

/// The large fields of a snapshot.
pub(crate) struct SnapshotParts<'a> {
    pub view: Option<&'a wire::View>,
    pub results: Vec<&'a [u8]>,
    pub options: Option<&'a [u8]>,
}

impl<T: Into<wire::ServerFrame>> From<T> for Frame {
    fn from(frame: T) -> Self {
        Self(frame.into().encode_to_vec().into())
    }
}

impl Frame {
    pub(crate) fn update(result: &[u8], options: Option<&[u8]>, status: &wire::Status) -> Self {
        let fields = [(1, result)].into_iter().chain(options.map(|options| (2, options)));
        Self::of_parts(UPDATE, &(), fields.chain([(3, &status.encode_to_vec()[..])]))
    }

    pub(crate) fn planned(sequence_id: u32, options: &[u8]) -> Self {
        let rest = wire::Planned { sequence_id, options: None };
        Self::of_parts(PLANNED, &rest, [(2, options)].into_iter())
    }

    pub(crate) fn snapshot(rest: &wire::Snapshot, parts: SnapshotParts) -> Self {
        let view = parts.view.map(Message::encode_to_vec);
        let fields = (view.iter().map(|view| (3, &view[..])))
            .chain(parts.results.iter().map(|&result| (4, result)))
            .chain(parts.options.map(|options| (6, options)));
        Self::of_parts(SNAPSHOT, rest, fields)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn decode(&self) -> wire::ServerFrame {
        Message::decode(self.bytes()).expect("a frame is made only by encoding one")
    }

    pub fn is_ack(&self) -> bool {
        self.0.first() == Some(&tag(ACK))
    }

    /// A frame whose message has the fields of `rest`, and then these, each by its number.
    fn of_parts<'a>(
        kind: u8,
        rest: &impl Message,
        fields: impl Iterator<Item = (u8, &'a [u8])> + Clone,
    ) -> Self {
        let lengths = fields.clone().map(|(_, part)| part.len());
        let length = rest.encoded_len()
            + lengths.map(|length| 1 + length_delimiter_len(length) + length).sum::<usize>();
        let mut bytes = Vec::with_capacity(1 + length_delimiter_len(length) + length);
        open_field(&mut bytes, kind, length);
        rest.encode(&mut bytes).expect("a Vec grows");
        for (number, part) in fields {
            open_field(&mut bytes, number, part.len());
            bytes.extend_from_slice(part);
        }
        Self(bytes.into())
    }
}

fn open_field(bytes: &mut Vec<u8>, number: u8, length: usize) {
    bytes.push(tag(number));
    prost::encode_length_delimiter(length, bytes).expect("a Vec grows");
}

/// The first byte of a field that holds a message. Its number must be below 16.
fn tag(number: u8) -> u8 {
    number << 3 | 2
}

#[cfg(test)]
mod tests {
    use super::*;

    fn result(events: usize) -> wire::StepResult {
        wire::StepResult { events: vec![Default::default(); events], ..Default::default() }
    }

    fn options() -> wire::Options {
        wire::Options { resources: vec![7; 200], ..Default::default() }
    }

    #[test]
    fn an_update_or_a_plan_from_parts_has_the_bytes_of_a_whole_one() {
        let status = wire::Status { serial: 3, ..Default::default() };
        let cases = [(0, None), (1, Some(Default::default())), (9_000, Some(options()))];
        for (events, options) in cases {
            let encoded = options.as_ref().map(wire::Options::encode_to_vec);
            let result = result(events);
            let from_parts = Frame::update(&result.encode_to_vec(), encoded.as_deref(), &status);
            let status = Some(status.clone());
            assert_eq!(from_parts, wire::Update { result: Some(result), options, status }.into());
        }
        let whole = wire::Planned { sequence_id: 300, options: Some(options()) };
        assert_eq!(Frame::planned(300, &options().encode_to_vec()), whole.into());
    }

    #[test]
    fn a_snapshot_from_parts_reads_as_a_whole_one() {
        let rest = wire::Snapshot { revision: 9, server_timestamp: 77, ..Default::default() };
        let (view, results) = (wire::View { turn: 4, ..Default::default() }, [2, 500].map(result));
        let encoded = results.each_ref().map(Message::encode_to_vec);
        let parts = SnapshotParts {
            view: Some(&view),
            results: vec![&encoded[0], &encoded[1]],
            options: Some(&options().encode_to_vec()),
        };
        let from_parts = Frame::snapshot(&rest, parts);
        let (view, options) = (Some(view), Some(options()));
        let whole = wire::Snapshot { view, results: results.into(), options, ..rest };
        assert_eq!(from_parts.decode(), whole.into());
    }

    #[test]
    fn only_an_ack_is_an_ack() {
        assert!(Frame::from(wire::Ack::default()).is_ack());
        assert!(!Frame::from(wire::Planned::default()).is_ack());
    }
}
