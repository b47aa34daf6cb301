//! Reading JSON as protobuf's mapping asks. The generated readers refuse `null`, which stands for a
//! field's default, and do not say where a bad value is.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeOwned, DeserializeSeed, MapAccess, SeqAccess, Visitor},
};
use serde_json::Value;

pub(crate) fn decode<M: DeserializeOwned>(bytes: &[u8]) -> Result<M, String> {
    let tree: Tree = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
    M::deserialize(&tree).map_err(|fault| fault.to_string())
}

/// Unlike a [`Value`], it keeps a key that is given twice, so that the reader can refuse it.
enum Tree {
    Leaf(Value),
    List(Vec<Tree>),
    Object(Vec<(String, Tree)>),
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(text: D) -> Result<Self, D::Error> {
        text.deserialize_any(Grower)
    }
}

struct Grower;

macro_rules! leaves {
    ($($visit:ident($kind:ty)),+) => {$(
        fn $visit<E>(self, value: $kind) -> Result<Tree, E> {
            Ok(Tree::Leaf(value.into()))
        }
    )+};
}

impl<'de> Visitor<'de> for Grower {
    type Value = Tree;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("JSON")
    }

    leaves!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_unit<E>(self) -> Result<Tree, E> {
        Ok(Tree::Leaf(Value::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Tree, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        items.collect::<Result<_, _>>().map(Tree::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Tree, A::Error> {
        let entries = std::iter::from_fn(|| entries.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Tree::Object)
    }
}

#[derive(Debug, thiserror::Error)]
struct Fault {
    /// Such as `.seats[0].deck`; empty at the top.
    path: String,
    what: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.path.strip_prefix('.') {
            Some(path) => write!(out, "{path}: {}", self.what),
            None => out.write_str(&self.what),
        }
    }
}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(what: T) -> Self {
        Self { path: String::new(), what: what.to_string() }
    }
}

impl Tree {
    /// Reads a part of a larger tree, from which `step` leads to it.
    fn read<'de, S: DeserializeSeed<'de>>(
        &'de self,
        seed: S,
        step: fmt::Arguments,
    ) -> Result<S::Value, Fault> {
        seed.deserialize(self).map_err(|Fault { path, mut what }| {
            // All that pbjson says of a number that does not fit.
            if path.is_empty() && what.contains("untagged enum") {
                let found = match self {
                    Self::Leaf(value) => value.to_string(),
                    Self::List(_) => "a list".into(),
                    Self::Object(_) => "an object".into(),
                };
                what = format!("expected a whole number in this field's range, not {found}");
            }
            Fault { path: format!("{step}{path}"), what }
        })
    }

    fn is_null(&self) -> bool {
        matches!(self, Self::Leaf(Value::Null))
    }
}

impl<'de> Deserializer<'de> for &'de Tree {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_struct("", &[], visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self {
            Tree::Leaf(value) => value.deserialize_any(visitor).map_err(de::Error::custom),
            Tree::List(items) => visitor.visit_seq(Items(items.iter().enumerate())),
            Tree::Object(entries) => {
                visitor.visit_map(Fields { rest: entries.iter(), known, current: None })
            }
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

struct Items<'de>(std::iter::Enumerate<std::slice::Iter<'de, Tree>>);

impl<'de> SeqAccess<'de> for Items<'de> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        self.0.next().map(|(index, item)| item.read(seed, format_args!("[{index}]"))).transpose()
    }
}

struct Fields<'de> {
    rest: std::slice::Iter<'de, (String, Tree)>,
    known: &'static [&'static str],
    current: Option<&'de (String, Tree)>,
}

impl<'de> MapAccess<'de> for Fields<'de> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        // A misspelt key is still passed on, to be refused.
        self.current =
            self.rest.find(|(key, value)| !(value.is_null() && self.known.contains(&key.as_str())));
        let key = self.current.map(|(key, _)| de::value::StrDeserializer::new(key));
        key.map(|key| seed.deserialize(key)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let (key, value) = self.current.expect("a value is asked for after its key");
        value.read(seed, format_args!(".{key}"))
    }
}

#[cfg(test)]
mod tests {
    use super::decode;
    use crate::{NewMatch, NewSeat, new_seat::Occupant};

    #[test]
    fn null_is_a_fields_default_at_any_depth() {
        let text = r#"{"ruleset": null, "allowSpectators": null, "clocks": null, "seats": [
            {"bot": "random", "player_id": null, "deck": {"cards": [{"count": null, "stats": null}]}}
        ]}"#;
        let deck = crate::Deck { cards: vec![Default::default()], ..Default::default() };
        let occupant = Some(Occupant::Bot("random".into()));
        let seats = vec![NewSeat { occupant, deck: Some(deck), metadata: None }];

        assert_eq!(decode(text.as_bytes()), Ok(NewMatch { seats, ..NewMatch::default() }));
    }

    #[test]
    fn a_fault_is_named_with_the_keys_that_lead_to_it() {
        let range = "expected a whole number in this field's range, not";
        for (text, start) in [
            (r#"{"clocks": {"turn_ms": -5}}"#, &format!("clocks.turn_ms: {range} -5")[..]),
            (r#"{"clocks": {"turn_ms": 0.5}}"#, &format!("clocks.turn_ms: {range} 0.5")),
            (r#"{"clocks": {"turn_ms": "-5"}}"#, "clocks.turn_ms: invalid digit"),
            (
                r#"{"seats": [{}, {"deck": {"cards": [{"count": []}]}}]}"#,
                &format!("seats[1].deck.cards[0].count: {range} a list"),
            ),
            (r#"{"ruleset": 7}"#, "ruleset: invalid type: integer `7`"),
            (r#"{"seats": [null]}"#, "seats[0]: invalid type: null"),
            (r#"{"clocks": {"turn": null}}"#, "clocks: unknown field `turn`"),
            (r#"{"ruleset": "a", "ruleset": "b"}"#, "duplicate field `ruleset`"),
            (r#"{"ruleset": "a"} x"#, "trailing characters"),
            ("null", "invalid type: null"),
        ] {
            let fault = decode::<NewMatch>(text.as_bytes()).unwrap_err();
            assert!(fault.starts_with(start), "{text}: {fault}");
        }
    }
}
