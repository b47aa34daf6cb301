//! A ruleset that has been checked, with the tables that make it quick to read.

use carom_protocol as wire;

use crate::{
    Seat,
    compiled::{self, Compiled, EVENTS, Event},
    nodes::{self, CardId, Node, NodeId},
};

/// One game's rules and cards. A ruleset never changes, so any number of matches may share it.
pub struct Ruleset {
    bytes: Vec<u8>,
    hash: [u8; 32],
    pub(crate) compiled: Compiled,
    nodes: Vec<Node>,
    printed: Vec<Printed>,
    /// For each set of traits, what it listens for: an [`Event::bit`] for each of its triggers, and
    /// [`AURA`] if it has an aura.
    pub(crate) listen_masks: Vec<u64>,
    /// The union of `listen_masks`, so that an event which nothing listens for costs nothing.
    pub(crate) listen_mask: u64,
    /// That union over only the triggers and auras that work from a hand, a deck or the discards.
    pub(crate) off_board_listen_mask: u64,
    /// A bit for each tag that is a keyword.
    pub(crate) keywords: u64,
    /// A bit for each tag that brings traits with it.
    pub(crate) active_tags: u64,
    /// For each event, the number (from 1) of the cue that has the event's name, or 0.
    pub(crate) event_cues: Vec<u32>,
}

/// The bit of a listen mask that stands for having an aura.
pub(crate) const AURA: u64 = 1 << 63;

/// What the referee needs to know of a scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScenarioInfo {
    pub has_clock: bool,
    /// The seat that follows the scenario's script.
    pub bot_seat: Option<Seat>,
}

/// A card's stats and tags before any modifier.
pub(crate) struct Printed {
    /// Every stat, and then the cost in every resource.
    pub stats: Vec<i32>,
    pub tags: u64,
}

impl Ruleset {
    /// Builds the tables. `compiled` is what `bytes` decode to, and has passed validation.
    pub(crate) fn from_validated(bytes: Vec<u8>, mut compiled: Compiled) -> Self {
        let nodes = nodes::decode(&std::mem::take(&mut compiled.nodes));
        let cues = &compiled.catalogue.cues;
        let cue_named = |name| cues.iter().position(|cue| cue.name == name).map_or(0, |at| at + 1);
        let listen_masks = listen_masks_in(&compiled, !0);
        let in_play =
            1 << compiled::Destination::Board as u32 | 1 << compiled::Destination::Secrets as u32;
        Self {
            hash: *blake3::hash(&bytes).as_bytes(),
            bytes,
            nodes,
            printed: compiled
                .catalogue
                .cards
                .iter()
                .map(|card| printed_card(&compiled, card))
                .collect(),
            listen_mask: listen_masks.iter().fold(0, |all, bits| all | bits),
            off_board_listen_mask: listen_masks_in(&compiled, !in_play)
                .iter()
                .fold(0, |all, bits| all | bits),
            listen_masks,
            keywords: tag_bits(&compiled, |tag| tag.keyword),
            active_tags: tag_bits(&compiled, |tag| tag.traits != 0),
            event_cues: EVENTS.iter().map(|event| cue_named(event.name) as u32).collect(),
            compiled,
        }
    }

    /// The bytes that the ruleset was loaded from.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// BLAKE3 of [`Self::bytes`].
    pub fn hash(&self) -> [u8; 32] {
        self.hash
    }

    /// The lowest engine version that reads the ruleset with the same meaning. No match can pin a
    /// lower one.
    pub fn engine_version(&self) -> u32 {
        self.compiled.format
    }

    pub fn name(&self) -> &str {
        &self.catalogue().name
    }

    /// The part of the ruleset that clients are sent.
    pub fn catalogue(&self) -> &wire::Catalogue {
        &self.compiled.catalogue
    }

    /// The stat that damage lowers, as an index into the catalogue's stats.
    pub fn life_stat(&self) -> Option<usize> {
        self.compiled.game.life.map(|stat| stat as usize)
    }

    pub fn scenario(&self, name: &str) -> Option<ScenarioInfo> {
        let scenario = &self.compiled.scenarios[self.scenario_index(name)?];
        Some(ScenarioInfo {
            has_clock: scenario.has_clock,
            bot_seat: scenario.bot_seat.and_then(Seat::new),
        })
    }

    pub(crate) fn scenario_index(&self, name: &str) -> Option<usize> {
        self.catalogue().scenarios.iter().position(|scenario| scenario == name)
    }

    pub(crate) fn card_named(&self, name: &str) -> Option<CardId> {
        let found = self.catalogue().cards.binary_search_by(|card| card.name.as_str().cmp(name));
        found.ok().map(|index| CardId(index as u16))
    }

    pub(crate) fn game(&self) -> &compiled::GameSettings {
        &self.compiled.game
    }

    pub(crate) fn node(&self, index: NodeId) -> &Node {
        &self.nodes[index as usize]
    }

    pub(crate) fn card(&self, card: CardId) -> &compiled::Card {
        &self.compiled.cards[card.index()]
    }

    pub(crate) fn printed(&self, card: CardId) -> &Printed {
        &self.printed[card.index()]
    }

    pub(crate) fn traits(&self, index: u32) -> &compiled::Traits {
        &self.compiled.traits[index as usize]
    }

    pub(crate) fn has_trigger_for(&self, event: Event, before: bool) -> bool {
        self.listen_mask & event.bit(before) != 0
    }
}

impl std::fmt::Debug for Ruleset {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Ruleset({}, {})", self.name(), blake3::Hash::from(self.hash))
    }
}

fn printed_card(compiled: &Compiled, card: &wire::CardInfo) -> Printed {
    let stat_count = compiled.catalogue.stats.len();
    let mut stats = card.stats.clone();
    stats.resize(stat_count, 0);
    stats.extend(&card.cost);
    stats.resize(stat_count + compiled.resources.len(), 0);
    Printed { stats, tags: card.tags.iter().fold(0, |bits, tag| bits | 1 << tag) }
}

/// The listen mask of each set of traits, over its triggers and auras that work in any of `zones`.
fn listen_masks_in(compiled: &Compiled, zones: u32) -> Vec<u64> {
    let bits = |traits: &compiled::Traits| {
        let aura = if traits.auras.iter().any(|aura| aura.zones & zones != 0) { AURA } else { 0 };
        let triggers = traits.triggers.iter().map(|&index| &compiled.triggers[index as usize]);
        triggers
            .filter(|trigger| trigger.zones & zones != 0)
            .fold(aura, |bits, trigger| bits | trigger.event().bit(trigger.before))
    };
    compiled.traits.iter().map(bits).collect()
}

fn tag_bits(compiled: &Compiled, wanted: impl Fn(&compiled::Tag) -> bool) -> u64 {
    compiled.tags.iter().enumerate().fold(0, |bits, (at, tag)| bits | u64::from(wanted(tag)) << at)
}
