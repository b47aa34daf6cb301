//! Frames in protobuf. A result is encoded once, for its socket and for those who will have missed it.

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
    /// The same bytes as a `wire::Update` gives, from parts that are not copied to make one.
    pub(crate) fn update(
        result: &[u8],
        options: Option<&wire::Options>,
        status: &wire::Status,
    ) -> Self {
        let lengths =
            [Some(result.len()), options.map(Message::encoded_len), Some(status.encoded_len())];
        let length = lengths.iter().flatten().map(|&it| 1 + length_delimiter_len(it) + it).sum();
        let mut frame = Self(Vec::with_capacity(8 + length));
        frame.open_field(6, length);
        frame.open_field(1, result.len());
        frame.0.extend_from_slice(result);
        if let Some(options) = options {
            frame.put_field(2, options);
        }
        frame.put_field(3, status);
        frame
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn decode(&self) -> wire::ServerFrame {
        Message::decode(self.bytes()).expect("a frame is made only by encoding one")
    }

    fn open_field(&mut self, number: u8, length: usize) {
        self.0.push(key(number));
        prost::encode_length_delimiter(length, &mut self.0).expect("a Vec grows");
    }

    fn put_field(&mut self, number: u8, message: &impl Message) {
        self.0.push(key(number));
        message.encode_length_delimited(&mut self.0).expect("a Vec grows");
    }
}

/// Of a field below 16 that holds a message.
fn key(number: u8) -> u8 {
    number << 3 | 2
}

#[test]
fn an_update_from_parts_has_the_bytes_of_a_whole_one() {
    let status = wire::Status { serial: 3, ..Default::default() };
    let options = wire::Options { resources: vec![7; 200], ..Default::default() };
    for (events, options) in [(0, None), (1, Some(Default::default())), (9_000, Some(options))] {
        let result =
            wire::StepResult { events: vec![Default::default(); events], ..Default::default() };
        let from_parts = Frame::update(&result.encode_to_vec(), options.as_ref(), &status);
        let whole = wire::Update { result: Some(result), options, status: Some(status.clone()) };
        assert_eq!(from_parts, whole.into());
    }
}
