//! What a game sees of the wire, and under which names. All else is internal to the package, so a
//! new message promises nothing until it is named here.

use std::collections::BTreeSet;

use crate::schema::{Enum, EnumValue, Field, Kind, Message, Schema};

/// These, and all that their fields lead to, are public.
const ROOTS: &[&str] = &[
    "Ban",
    "Catalogue",
    "Challenge",
    "Leaderboard",
    "LimitKind",
    "LobbyInfo",
    "MatchPage",
    "MatchReplay",
    "Me",
    "Options",
    "Preview",
    "RulesetInfo",
    "Signal",
    "Status",
];

/// A game makes these itself, so they have public setters.
const BUILT_BY_GAMES: &[&str] = &["Deck", "DeckCard", "Metadata", "StatValue"];

/// Bookkeeping that the SDK does for the game.
const HIDDEN_FIELDS: &[(&str, &str)] = &[
    ("BodyPath", "keyframes"),
    ("Options", "revision"),
    ("Options", "sequence_id"),
    ("Preview", "id"),
    ("Status", "serial"),
    ("StepResult", "commands"),
    ("StepResult", "delta"),
    ("StepResult", "extended_hash"),
];

/// Spans of up to 30 days, which is more than an `int` of milliseconds holds. Each is internal, with
/// `Raw` before its name, and the package offers a `TimeSpan` for it.
const LONG_SPANS: &[(&str, &str)] =
    &[("SeatStatus", "reserve_ms"), ("SlowClocks", "reserve_ms"), ("SlowClocks", "turn_ms")];

/// Names that .NET or Unity already use, or that say too little among a game's own types.
const RENAMED: &[(&str, &str)] = &[
    ("Area", "ArenaArea"),
    ("Attribute", "CardAttribute"),
    ("Ban", "PlayerBan"),
    ("Challenge", "MatchChallenge"),
    ("Entity", "GameEntity"),
    ("Grid", "BoardGrid"),
    ("Instruction", "TranslatedInstruction"),
    ("Leaderboard", "LeaderboardPage"),
    ("Me", "PlayerProfile"),
    ("Memory", "GameMemory"),
    ("Metadata", "StudioMetadata"),
    ("Options", "SeatOptions"),
    ("Outline", "ArenaOutline"),
    ("Play", "PlayAction"),
    ("Point", "ArenaPoint"),
    ("Policy", "WindowPolicy"),
    ("Preview", "PlayPreview"),
    ("Signal", "SeatSignal"),
    ("Status", "MatchStatus"),
    ("Ticket", "QueueTicket"),
    ("View", "MatchView"),
    ("Window", "PlayWindow"),
    ("Zone", "CardZone"),
];

pub struct Surface<'a> {
    public: BTreeSet<&'a str>,
}

impl<'a> Surface<'a> {
    pub fn of(schema: &'a Schema) -> Self {
        let mut surface = Self { public: BTreeSet::new() };
        let mut pending = ROOTS.to_vec();
        while let Some(name) = pending.pop() {
            let unseen = surface.public.insert(name);
            if !unseen {
                continue;
            }
            let Some(message) = schema.message(name) else { continue };
            for field in message.fields.iter().filter(|field| surface.shows(message, field)) {
                if let Kind::Enum(next) | Kind::Message(next) = &field.kind {
                    pending.push(next);
                }
            }
        }
        surface
    }

    pub fn is_public(&self, name: &str) -> bool {
        self.public.contains(name)
    }

    pub fn shows(&self, message: &Message, field: &Field) -> bool {
        let key = (message.name.as_str(), field.name.as_str());
        self.is_public(&message.name) && !HIDDEN_FIELDS.contains(&key) && !LONG_SPANS.contains(&key)
    }

    pub fn is_read_only(&self, message: &Message) -> bool {
        self.is_public(&message.name) && !BUILT_BY_GAMES.contains(&message.name.as_str())
    }
}

pub fn type_name(name: &str) -> &str {
    RENAMED.iter().find(|(wire, _)| *wire == name).map_or(name, |(_, renamed)| renamed)
}

pub fn property_name(message: &Message, field: &Field) -> String {
    let name = pascal_case(&field.name);
    if LONG_SPANS.contains(&(&message.name, &field.name)) {
        return format!("Raw{name}");
    }
    // C# allows no member the name of its class.
    if name == type_name(&message.name) { "Value".into() } else { name }
}

/// `ZONE_HAND` is `Hand`, and `ZONE_UNSPECIFIED` is `None`.
pub fn value_name(item: &Enum, value: &EnumValue) -> String {
    let name = pascal_case(&value.name);
    match name.strip_prefix(&item.name).unwrap_or(&name) {
        "Unspecified" => "None".into(),
        short => short.into(),
    }
}

pub fn pascal_case(name: &str) -> String {
    let word = |word: &str| word[..1].to_uppercase() + &word[1..].to_lowercase();
    name.split('_').filter(|word| !word.is_empty()).map(word).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_name_is_in_the_protocol() {
        let schema = Schema::of_protocol().unwrap();
        let renamed = RENAMED.iter().map(|(name, _)| name);
        for name in ROOTS.iter().chain(BUILT_BY_GAMES).chain(renamed) {
            assert!(schema.message(name).is_some() || schema.enumeration(name).is_some(), "{name}");
        }
        for (message, name) in HIDDEN_FIELDS.iter().chain(LONG_SPANS) {
            let fields = &schema.message(message).unwrap().fields;
            assert!(fields.iter().any(|field| field.name == *name), "{message}.{name}");
        }
    }

    #[test]
    fn a_game_sees_entities_but_no_frames_deltas_or_admin_bodies() {
        let schema = Schema::of_protocol().unwrap();
        let surface = Surface::of(&schema);

        assert!(surface.is_public("Entity") && surface.is_public("Zone"));
        assert!(!surface.is_public("Ping") && !surface.is_public("ViewDelta"));
        assert!(schema.message("NewMatch").is_none() && schema.message("MatchStory").is_none());
    }
}
