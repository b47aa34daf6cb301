//! Seeded random bytes for every message, with what prost makes of them, to test the C# codec by.

use std::io::Write;

use anyhow::{Context, Result};
use carom_protocol::{TooManySeats, TooManyTargets, View};
use prost::{
    Message as _,
    encoding::{WireType, encode_key, encode_varint},
};
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    schema::{Kind, Message, Schema, Shape},
    surface::type_name,
};

const ROUNDS: usize = 50;

/// prost's own bytes for what it read, and its JSON unless an enum value has no name.
type Reading = Result<(Vec<u8>, Option<Value>), prost::DecodeError>;
type SampleDecoder = fn(&[u8]) -> Reading;

const READERS: &[(&str, SampleDecoder)] = include!(concat!(env!("OUT_DIR"), "/prost_types.rs"));

fn read<M: prost::Message + Default + Serialize>(bytes: &[u8]) -> Reading {
    let message = M::decode(bytes)?;
    Ok((message.encode_to_vec(), serde_json::to_value(&message).ok()))
}

/// One line for each sample. `written` is null where prost refuses `bytes`.
pub fn print(schema: &Schema, out: &mut impl Write) -> Result<()> {
    let mut dice = Dice { schema, random: ChaCha8Rng::seed_from_u64(1), extended: false };
    for message in &schema.messages {
        let reader = READERS.iter().find(|(name, _)| *name == message.name);
        let (_, reader) = reader.with_context(|| format!("prost has no {}", message.name))?;
        for _ in 0..ROUNDS {
            for (variety, bytes) in dice.varieties(message) {
                let reading = reader(&bytes);
                // These limits are the server's, and no rules of the encoding.
                let limits = [TooManyTargets.to_string(), TooManySeats.to_string()];
                let is_limit = |error: String| limits.iter().any(|limit| error.contains(limit));
                if reading.as_ref().is_err_and(|error| is_limit(error.to_string())) {
                    continue;
                }
                let (written, json) = reading.ok().unzip();
                let view = if message.name == "View" { View::decode(&*bytes).ok() } else { None };
                let line = json!({
                    "type": type_name(&message.name),
                    "variety": variety,
                    "bytes": hex::encode(&bytes),
                    "written": written.map(hex::encode),
                    "json": if variety == "plain" { json.flatten() } else { None },
                    "view_hash": view.as_ref().map(View::view_hash),
                    "extended_hash": view.as_ref().map(View::extended_hash),
                });
                writeln!(out, "{line}")?;
            }
        }
    }
    Ok(out.flush()?)
}

struct Dice<'a> {
    schema: &'a Schema,
    random: ChaCha8Rng,
    /// Whether to add fields and enum values, as a later version might.
    extended: bool,
}

impl Dice<'_> {
    fn varieties(&mut self, message: &Message) -> [(&'static str, Vec<u8>); 4] {
        self.extended = false;
        let plain = self.message(message);
        self.extended = true;
        let extended = self.message(message);
        let cut = plain[..self.below(plain.len())].to_vec();
        let mut garbled = extended.clone();
        garbled.push(0);
        for _ in 0..=self.below(3) {
            let at = self.below(garbled.len());
            garbled[at] = self.random.next_u32() as u8;
        }
        garbled.pop();
        [("plain", plain), ("extended", extended), ("cut", cut), ("garbled", garbled)]
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound.max(1)
    }

    /// Numbers of every length, with 0 and the highest among them.
    fn number(&mut self) -> u64 {
        match self.below(8) {
            0 => 0,
            1 => u64::MAX,
            _ => self.random.next_u64() >> self.below(64),
        }
    }

    fn message(&mut self, message: &Message) -> Vec<u8> {
        let mut bytes = Vec::new();
        for field in &message.fields {
            let times = match field.shape {
                Shape::Repeated => self.below(4),
                // The last case wins, so each must be rare for the early ones to be seen.
                Shape::Case(_) => usize::from(self.below(message.fields.len()) == 0),
                // A field that comes twice is merged or replaced.
                _ => [0, 1, 1, 1, 1, 2][self.below(6)],
            };
            let packs = !matches!(field.kind, Kind::Text | Kind::Message(_));
            if field.shape == Shape::Repeated && packs && self.below(4) > 0 {
                let items: Vec<u8> = (0..times).flat_map(|_| self.value(&field.kind).1).collect();
                put(&mut bytes, field.number, (WireType::LengthDelimited, items));
            } else {
                (0..times).for_each(|_| put(&mut bytes, field.number, self.value(&field.kind)));
            }
        }
        if self.extended {
            let kind = &[Kind::Int64, Kind::Fixed32, Kind::Fixed64, Kind::Text][self.below(4)];
            put(&mut bytes, 1_000 + self.below(100_000) as u32, self.value(kind));
        }
        bytes
    }

    fn value(&mut self, kind: &Kind) -> (WireType, Vec<u8>) {
        let schema = self.schema;
        let number = match kind {
            Kind::Fixed32 => {
                return (WireType::ThirtyTwoBit, self.number().to_le_bytes()[..4].into());
            }
            Kind::Fixed64 => return (WireType::SixtyFourBit, self.number().to_le_bytes().into()),
            Kind::Text => {
                let letters = ['a', '"', '\0', 'é', '\u{feff}', '火', '🂡'];
                let length = [0, 3, 8, 70][self.below(4)];
                let text: String =
                    (0..length).map(|_| letters[self.below(letters.len())]).collect();
                return (WireType::LengthDelimited, text.into_bytes());
            }
            Kind::Message(name) => {
                let bytes = schema.message(name).map(|message| self.message(message));
                return (WireType::LengthDelimited, bytes.unwrap_or_default());
            }
            Kind::Enum(name) if !self.extended => schema
                .enumeration(name)
                .map_or(0, |item| item.values[self.below(item.values.len())].number as u64),
            _ => self.number(),
        };
        let mut bytes = Vec::new();
        encode_varint(number, &mut bytes);
        (WireType::Varint, bytes)
    }
}

fn put(bytes: &mut Vec<u8>, number: u32, (wire, value): (WireType, Vec<u8>)) {
    encode_key(number, wire, bytes);
    if wire == WireType::LengthDelimited {
        encode_varint(value.len() as u64, bytes);
    }
    bytes.extend(value);
}
