//! Frames in protobuf. A result is encoded only once, and those bytes serve both its Update and any
//! later snapshot.

use carom_protocol as wire;
use prost::{Message, length_delimiter_len};

/// An encoded `ServerFrame`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame(Vec<u8>);

impl<T: Into<wire::ServerFrame>> From<T> for Frame {
    fn from(frame: T) -> Self {
        Self(frame.into().encode_to_vec())
    }
}

impl Frame {
    /// The same bytes as a `wire::Update` gives, from a result and options that are encoded already.
    pub(crate) fn update(result: &[u8], options: Option<&[u8]>, status: &wire::Status) -> Self {
        let lengths = [Some(result.len()), options.map(<[u8]>::len), Some(status.encoded_len())];
        let length = lengths.iter().flatten().map(|&it| 1 + length_delimiter_len(it) + it).sum();
        let mut frame = Self(Vec::with_capacity(8 + length));
        frame.open_field(6, length);
        for (number, part) in (1..).zip([result].into_iter().chain(options)) {
            frame.open_field(number, part.len());
            frame.0.extend_from_slice(part);
        }
        frame.open_field(3, status.encoded_len());
        status.encode(&mut frame.0).expect("a Vec grows");
        frame
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn decode(&self) -> wire::ServerFrame {
        Message::decode(self.bytes()).expect("a frame is made only by encoding one")
    }

    /// Writes the tag and length of a field that holds a message. Its number must be below 16.
    fn open_field(&mut self, number: u8, length: usize) {
        self.0.push(number << 3 | 2);
        prost::encode_length_delimiter(length, &mut self.0).expect("a Vec grows");
    }
}

#[test]
fn an_update_from_parts_has_the_bytes_of_a_whole_one() {
    let status = wire::Status { serial: 3, ..Default::default() };
    let options = wire::Options { resources: vec![7; 200], ..Default::default() };
    for (events, options) in [(0, None), (1, Some(Default::default())), (9_000, Some(options))] {
        let result =
            wire::StepResult { events: vec![Default::default(); events], ..Default::default() };
        let encoded = options.as_ref().map(wire::Options::encode_to_vec);
        let from_parts = Frame::update(&result.encode_to_vec(), encoded.as_deref(), &status);
        let whole = wire::Update { result: Some(result), options, status: Some(status.clone()) };
        assert_eq!(from_parts, whole.into());
    }
}
