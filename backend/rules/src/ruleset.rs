//! A ruleset that has been checked, with the tables that make it quick to read.

use std::collections::{BTreeMap, BTreeSet};

use carom_protocol as wire;

use crate::{
    compiled::{self, Compiled, Destination, EVENTS, Event, EventName, Op, SeenBy, ZoneRules},
    format::FormatTable,
    grid::{Cell, Grid},
    limits::MAX_MODES,
    nodes::{
        self, ABSENT, CardId, EffectNode, Make, Modification, Modify, Move, Node, NodeId, Operation,
    },
    tags::{Tag, Tags},
};

/// One game's rules and cards. A ruleset never changes, so any number of matches may share it.
pub struct Ruleset {
    bytes: Vec<u8>,
    hash: [u8; 32],
    pub(crate) compiled: Compiled,
    nodes: Vec<Node>,
    /// For each node, whether it or anything in it reads a stat, wounds, a resource or a counter.
    pub(crate) reads_amounts: Vec<bool>,
    printed: Vec<Printed>,
    /// For each set of traits, what it listens for: an [`Event::bit`] for each of its triggers, and
    /// [`AURA`] if it has an aura.
    pub(crate) listen_masks: Vec<u64>,
    /// The union of `listen_masks`, so that an event which nothing listens for costs nothing.
    pub(crate) listen_mask: u64,
    /// That union over only the triggers and auras that work from a zone that is out of play.
    pub(crate) off_board_listen_mask: u64,
    /// The union of every card's [`Printed::aura_zones`].
    pub(crate) aura_zones: u32,
    /// All that a keyword or a `grant` could make an entity listen for.
    pub(crate) givable_listen_mask: u64,
    /// The events of triggers with an empty `while_in`. No listen mask has those, but such a trigger
    /// still fires for its own card.
    pub(crate) zoneless_mask: u64,
    /// The tags that are no keywords, and that silence therefore leaves.
    pub(crate) labels: Tags,
    /// The tags that bring traits with them.
    pub(crate) active_tags: Tags,
    /// What it adds to the work of finding an entity's tags, that cards have many past the 64th.
    pub(crate) many_tags: usize,
    pub(crate) grid: Grid,
    pub(crate) formats: FormatTable,
    pub(crate) has_lane_entities: bool,
    /// Whether an effect puts a card `beside` another, so that the dead must keep their place in the row.
    pub(crate) places_beside: bool,
    /// Whether an expression reads a seat's `team`, and so may give each team a role by its number.
    pub(crate) reads_team_numbers: bool,
    /// The [`Destination::bit`] of each zone in which some ability can be used.
    pub(crate) ability_zones: u32,
    /// No entity has more options than this.
    pub(crate) options_per_entity: usize,
    /// For a set of traits and an event that `copy_triggers` names, the set with just those triggers.
    trigger_copies: BTreeMap<(u32, EventName), u32>,
    /// For each event, the number (from 1) of the cue that has the event's name, or 0.
    pub(crate) event_cues: Vec<u32>,
}

/// The bit of a listen mask that stands for having an aura.
pub(crate) const AURA: u64 = 1 << 63;

/// A card's stats and tags before any modifier.
pub(crate) struct Printed {
    /// Every stat, and then the cost in every resource.
    pub stats: Vec<i32>,
    pub tags: Tags,
    /// The traits of its kind, its own, and those of its keywords.
    pub traits: Vec<u32>,
    /// The union of the listen masks of those.
    pub listen_mask: u64,
    /// The [`Destination::bit`] of each zone in which one of their auras works.
    pub aura_zones: u32,
    /// Their abilities, ascending and each once.
    pub abilities: Vec<u32>,
}

impl Ruleset {
    /// Builds the tables. `compiled` is what `bytes` decode to, and has passed validation.
    pub(crate) fn from_validated(bytes: Vec<u8>, mut compiled: Compiled) -> Self {
        let has_lane_entities = compiled.has_lane_entities();
        let reads_team_numbers = compiled.nodes.iter().any(|node| node.op() == Op::Team);
        let mut reads_amounts = Vec::with_capacity(compiled.nodes.len());
        for node in &compiled.nodes {
            let is_amount = matches!(node.op(), Op::Stat | Op::Wounds | Op::Pool);
            reads_amounts
                .push(is_amount || node.args.iter().any(|&arg| reads_amounts[arg as usize]));
        }
        let nodes = nodes::decode(&std::mem::take(&mut compiled.nodes));
        let trigger_copies = add_trigger_copies(&mut compiled, &nodes);
        let awaited = nodes.iter().fold(0, |bits, node| match node {
            Node::Effect(EffectNode::Operation(Operation::AtNext(wait))) => {
                bits | wait.event.event().bit(false)
            }
            _ => bits,
        });
        let places_beside = nodes.iter().any(|node| match node {
            Node::Effect(EffectNode::Operation(
                Operation::Make(Make { whereabouts, .. })
                | Operation::Move(Move { whereabouts, .. }),
            )) => whereabouts.beside != ABSENT,
            _ => false,
        });
        let ability_zones = compiled.abilities.iter().fold(0, |bits, ability| bits | ability.zones);
        let modes = if compiled.modes.is_empty() { 1 } else { MAX_MODES };
        let options_per_entity =
            modes * (compiled.abilities.len() + usize::from(ability_zones != 0)).max(1);
        let listen_masks = listen_masks_in(&compiled, !0);
        let printed: Vec<_> = (0..compiled.cards.len())
            .map(|index| printed_card(&compiled, &listen_masks, index))
            .collect();
        let cues = &compiled.catalogue.cues;
        let cue_named = |name| cues.iter().position(|cue| cue.name == name).map_or(0, |at| at + 1);
        let granted = nodes.iter().filter_map(|node| match node {
            Node::Effect(EffectNode::Operation(Operation::Modify(Modify {
                modification: Modification::Grant { traits },
                ..
            }))) => Some(*traits),
            _ => None,
        });
        let givable = granted.chain(trigger_copies.values().copied());
        let givable = givable.chain(compiled.tags.iter().map(|tag| tag.traits));
        let givable_listen_mask = givable.fold(0, |bits, at| bits | listen_masks[at as usize]);
        let in_play = Destination::Board.bit() | Destination::Secrets.bit();
        Self {
            hash: *blake3::hash(&bytes).as_bytes(),
            bytes,
            nodes,
            reads_amounts,
            many_tags: printed.iter().map(|card| card.tags.high_count()).max().unwrap_or(0),
            aura_zones: printed.iter().fold(0, |bits, card| bits | card.aura_zones),
            printed,
            listen_mask: listen_masks.iter().fold(awaited, |all, bits| all | bits),
            off_board_listen_mask: listen_masks_in(&compiled, !in_play)
                .iter()
                .fold(0, |all, bits| all | bits),
            givable_listen_mask,
            zoneless_mask: (compiled.triggers.iter().filter(|trigger| trigger.zones == 0))
                .fold(0, |bits, trigger| bits | trigger.event().bit(trigger.before)),
            listen_masks,
            labels: tags_where(&compiled, |tag| !tag.keyword),
            active_tags: tags_where(&compiled, |tag| tag.traits != 0),
            grid: compiled.catalogue.grid.as_ref().map(Grid::new).unwrap_or_default(),
            formats: FormatTable::new(&compiled.catalogue),
            has_lane_entities,
            places_beside,
            reads_team_numbers,
            ability_zones,
            options_per_entity,
            trigger_copies,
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

    /// How many plays a seat may make in one turn.
    pub fn max_plays(&self) -> u32 {
        self.compiled.game.max_plays
    }

    pub(crate) fn card_named(&self, name: &str) -> Option<CardId> {
        let found = self.catalogue().cards.binary_search_by(|card| card.name.as_str().cmp(name));
        found.ok().map(|index| CardId(index as u16))
    }

    pub(crate) fn game(&self) -> &compiled::GameSettings {
        &self.compiled.game
    }

    pub(crate) fn nodes(&self) -> &[Node] {
        &self.nodes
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

    /// The traits that hold just the triggers which `traits` has for the event, if it has any.
    pub(crate) fn trigger_copy(&self, traits: u32, event: EventName) -> Option<u32> {
        self.trigger_copies.get(&(traits, event)).copied()
    }

    pub(crate) fn terrain(&self, cell: Cell) -> Option<CardId> {
        let terrain = self.catalogue().grid.as_ref()?.terrain.get(usize::from(cell) - 1)?;
        Some(CardId(terrain.checked_sub(1)? as u16))
    }

    pub(crate) fn zone_rules(&self, zone: Destination) -> ZoneRules {
        let index = match zone {
            Destination::Deck | Destination::DeckTop | Destination::DeckBottom => 0,
            Destination::Hand => 1,
            Destination::Discards => 2,
            Destination::Declared(zone, _) => ZoneRules::USUAL.len() + usize::from(zone),
            Destination::Secrets if self.game().team_sees_secrets => {
                return ZoneRules::usual(SeenBy::Team);
            }
            Destination::Secrets => return ZoneRules::usual(SeenBy::Owner),
            Destination::Board | Destination::Stack | Destination::Lane => {
                return ZoneRules::usual(SeenBy::All);
            }
        };
        self.compiled.zones.get(index).copied().unwrap_or_else(|| ZoneRules::USUAL[index])
    }

    /// Whether there is one such zone, whose cards belong to no seat.
    pub(crate) fn is_shared_zone(&self, zone: Destination) -> bool {
        matches!(zone, Destination::Declared(zone, _) if self.catalogue().zones[usize::from(zone)].shared)
    }

    pub(crate) fn is_team_pool(&self, pool: usize) -> bool {
        self.game().team_pools.contains(&(pool as u32))
    }

    pub(crate) fn is_shared_pool(&self, pool: usize) -> bool {
        self.game().shared_pools.contains(&(pool as u32))
    }

    /// Whether a trigger, or an `at_next`, may listen for the event.
    pub(crate) fn has_trigger_for(&self, event: Event, before: bool) -> bool {
        self.listen_mask & event.bit(before) != 0
    }
}

impl std::fmt::Debug for Ruleset {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Ruleset({}, {})", self.name(), blake3::Hash::from(self.hash))
    }
}

fn printed_card(compiled: &Compiled, listen_masks: &[u64], index: usize) -> Printed {
    let (card, text) = (&compiled.catalogue.cards[index], &compiled.cards[index]);
    let stat_count = compiled.catalogue.stats.len();
    let mut stats = card.stats.clone();
    stats.resize(stat_count, 0);
    stats.extend(&card.cost);
    stats.resize(stat_count + compiled.resources.len(), 0);
    let tags: Tags = card.tags.iter().map(|&tag| tag as Tag).collect();
    let of_tags = tags.clone().ascending().map(|tag| compiled.tags[usize::from(tag)].traits);
    let traits = [compiled.kind_traits(text), text.traits].into_iter().chain(of_tags);
    let traits: Vec<_> = traits.filter(|&traits| traits != 0).collect();
    let listen_mask = traits.iter().fold(0, |bits, &at| bits | listen_masks[at as usize]);
    let auras = traits.iter().flat_map(|&at| &compiled.traits[at as usize].auras);
    let aura_zones = auras.fold(0, |bits, aura| bits | aura.zones);
    let abilities = traits.iter().flat_map(|&at| &compiled.traits[at as usize].abilities);
    let abilities = BTreeSet::from_iter(abilities.copied()).into_iter().collect();
    Printed { stats, tags, traits, listen_mask, aura_zones, abilities }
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

fn tags_where(compiled: &Compiled, wanted: impl Fn(&compiled::Tag) -> bool) -> Tags {
    (0..).zip(&compiled.tags).filter(|(_, tag)| wanted(tag)).map(|(index, _)| index).collect()
}

/// Adds the sets of traits that `copy_triggers` can grant. The state hash covers their indexes, so
/// the order in which they are added never changes.
fn add_trigger_copies(compiled: &mut Compiled, nodes: &[Node]) -> BTreeMap<(u32, EventName), u32> {
    let copied_event = |node: &Node| match node {
        Node::Effect(EffectNode::Operation(Operation::CopyTriggers(copy))) => Some(copy.event),
        _ => None,
    };
    let copied: BTreeSet<_> = nodes.iter().filter_map(copied_event).collect();
    let mut groups = BTreeMap::<_, Vec<u32>>::new();
    for (index, traits) in (0..).zip(&compiled.traits) {
        for &trigger in &traits.triggers {
            let event = compiled.triggers[trigger as usize].event_name();
            if copied.contains(&event) {
                groups.entry((index, event)).or_default().push(trigger);
            }
        }
    }
    let mut copies = BTreeMap::new();
    for ((original, event), triggers) in groups {
        let copy = compiled.traits.len() as u32;
        compiled.traits.push(compiled::Traits { triggers, ..Default::default() });
        copies.extend([((original, event), copy), ((copy, event), copy)]);
    }
    copies
}
