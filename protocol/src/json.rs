//! Reading JSON as protobuf's mapping asks. The deserializers that pbjson generates refuse `null`,
//! which stands for a field's default, and do not say where a bad value is. So the text is parsed
//! into a [`Tree`] first, and they read from that.
//!
//! prost-reflect's reader is no substitute: it accepts a key that is given twice. Nor is
//! serde_path_to_error, which adds the path but leaves `null` refused.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeOwned, DeserializeSeed, MapAccess, SeqAccess, Visitor},
};
use serde_json::Value;

pub(crate) fn decode<M: DeserializeOwned>(bytes: &[u8]) -> Result<M, String> {
    let tree: Tree = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
    M::deserialize(&tree).map_err(|error| error.to_string())
}

/// Parsed JSON. Unlike a [`Value`], it keeps a key that is given twice, so that the message's
/// deserializer can refuse it.
enum Tree {
    Leaf(Value),
    List(Vec<Tree>),
    Object(Vec<(String, Tree)>),
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(text: D) -> Result<Self, D::Error> {
        text.deserialize_any(TreeVisitor)
    }
}

struct TreeVisitor;

macro_rules! leaves {
    ($($visit:ident($kind:ty)),+) => {$(
        fn $visit<E>(self, value: $kind) -> Result<Tree, E> {
            Ok(Tree::Leaf(value.into()))
        }
    )+};
}

impl<'de> Visitor<'de> for TreeVisitor {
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
struct JsonError {
    /// The way to the bad value, such as `.seats[0].deck`; empty at the top.
    path: String,
    what: String,
    /// Whether the error arose while a visitor was reading the value, and not afterwards.
    while_visiting: bool,
}

impl fmt::Display for JsonError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.path.strip_prefix('.') {
            Some(path) => write!(out, "{path}: {}", self.what),
            None => out.write_str(&self.what),
        }
    }
}

impl de::Error for JsonError {
    fn custom<T: fmt::Display>(what: T) -> Self {
        Self { path: String::new(), what: what.to_string(), while_visiting: false }
    }
}

impl Tree {
    /// Reads a part of a larger tree, from which `segment` leads to it.
    fn read<'de, S: DeserializeSeed<'de>>(
        &'de self,
        seed: S,
        segment: fmt::Arguments,
    ) -> Result<S::Value, JsonError> {
        seed.deserialize(self).map_err(|error| JsonError {
            path: format!("{segment}{}", error.path),
            what: self.number_complaint(&error).unwrap_or(error.what),
            while_visiting: true,
        })
    }

    /// A better message for a value that does not fit a number field. Only pbjson's numbers take
    /// any value from the visitor and judge it afterwards, since a number may be written as a
    /// string. Its message for a bad string is clear, but for any other value it says nothing useful.
    fn number_complaint(&self, error: &JsonError) -> Option<String> {
        if error.while_visiting {
            return None;
        }
        let found = match self {
            Self::Leaf(Value::String(_)) => return None,
            Self::Leaf(value) => value.to_string(),
            Self::List(_) => "a list".into(),
            Self::Object(_) => "an object".into(),
        };
        Some(format!("expected a whole number in this field's range, not {found}"))
    }

    fn is_null(&self) -> bool {
        matches!(self, Self::Leaf(Value::Null))
    }
}

impl<'de> Deserializer<'de> for &'de Tree {
    type Error = JsonError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, JsonError> {
        self.deserialize_struct("", &[], visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, JsonError> {
        let visited = match self {
            Tree::Leaf(value) => value.deserialize_any(visitor).map_err(de::Error::custom),
            Tree::List(items) => visitor.visit_seq(Items(items.iter().enumerate())),
            Tree::Object(entries) => {
                visitor.visit_map(Fields { rest: entries.iter(), known, current: None })
            }
        };
        visited.map_err(|error| JsonError { while_visiting: true, ..error })
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, JsonError> {
        if self.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

struct Items<'de>(std::iter::Enumerate<std::slice::Iter<'de, Tree>>);

impl<'de> SeqAccess<'de> for Items<'de> {
    type Error = JsonError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, JsonError> {
        self.0.next().map(|(index, item)| item.read(seed, format_args!("[{index}]"))).transpose()
    }
}

struct Fields<'de> {
    rest: std::slice::Iter<'de, (String, Tree)>,
    known: &'static [&'static str],
    current: Option<&'de (String, Tree)>,
}

impl<'de> MapAccess<'de> for Fields<'de> {
    type Error = JsonError;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, JsonError> {
        // A known key whose value is `null` is skipped. An unknown key is passed on whatever its
        // value, so that it is refused.
        self.current =
            self.rest.find(|(key, value)| !(value.is_null() && self.known.contains(&key.as_str())));
        let key = self.current.map(|(key, _)| de::value::StrDeserializer::new(key));
        key.map(|key| seed.deserialize(key)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, JsonError> {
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
        let seats = vec![NewSeat { occupant, deck: Some(deck), ..NewSeat::default() }];

        assert_eq!(decode(text.as_bytes()), Ok(NewMatch { seats, ..NewMatch::default() }));
    }

    #[test]
    fn an_error_is_named_with_the_keys_that_lead_to_it() {
        let range = "expected a whole number in this field's range, not";
        for (text, start) in [
            (r#"{"clocks": {"turn_ms": -5}}"#, &format!("clocks.turn_ms: {range} -5")[..]),
            (r#"{"clocks": {"turn_ms": 0.5}}"#, &format!("clocks.turn_ms: {range} 0.5")),
            (r#"{"clocks": {"turn_ms": "-5"}}"#, "clocks.turn_ms: invalid digit"),
            (
                r#"{"seats": [{}, {"deck": {"cards": [{"count": []}]}}]}"#,
                &format!("seats[1].deck.cards[0].count: {range} a list"),
            ),
            (r#"{"clocks": {"turn_ms": true}}"#, &format!("clocks.turn_ms: {range} true")),
            (r#"{"clocks": {"turn_ms": {"a": 1}}}"#, &format!("clocks.turn_ms: {range} an object")),
            (r#"{"clocks": 7}"#, "clocks: invalid type: integer `7`"),
            (r#"{"ruleset": 7}"#, "ruleset: invalid type: integer `7`"),
            (r#"{"seats": [null]}"#, "seats[0]: invalid type: null"),
            (r#"{"clocks": {"turn": null}}"#, "clocks: unknown field `turn`"),
            (r#"{"ruleset": "a", "ruleset": "b"}"#, "duplicate field `ruleset`"),
            (r#"{"ruleset": "a"} x"#, "trailing characters"),
            ("null", "invalid type: null"),
        ] {
            let error = decode::<NewMatch>(text.as_bytes()).unwrap_err();
            assert!(error.starts_with(start), "{text}: {error}");
        }
    }

    #[test]
    fn a_bad_enum_or_list_item_is_told_apart_from_a_bad_number() {
        for (text, start) in [
            (r#"{"zone": 99}"#, "zone: invalid value: integer `99`"),
            (r#"{"zone": "untagged enum"}"#, "zone: unknown variant `untagged enum`"),
            (r#"{"stats": 1}"#, "stats: invalid type: integer `1`"),
            (r#"{"stats": [1, null]}"#, "stats[1]: expected a whole number"),
            (r#"{"card": -1}"#, "card: expected a whole number"),
        ] {
            let error = decode::<crate::Entity>(text.as_bytes()).unwrap_err();
            assert!(error.starts_with(start), "{text}: {error}");
        }
    }
}
