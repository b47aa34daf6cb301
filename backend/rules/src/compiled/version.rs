//! Which engine version a compiled ruleset needs, and which protocol level its clients need.

use prost::Message;

use super::{Action, Compiled, Destination, EventName, Names, Node, Op, Placed, Type};
use crate::{engine::Engine, limits::MAX_DEPTH};

/// The limits of engine version 1 that have since been raised.
const FIRST_MAX_PLAYS: u32 = 32;
const FIRST_MAX_TAGS: usize = 64;
const FIRST_MAX_RULESET_BYTES: usize = 8 << 20;

/// The words that turn seats into their cards.
const ZONE_WORDS: [Op; 6] = [Op::Hero, Op::Hand, Op::Deck, Op::Board, Op::Secrets, Op::Discards];

impl Compiled {
    /// The lowest version that reads this ruleset with the same meaning, which is what its `format`
    /// must state. An older release would skip a field that it does not know, so `format` is what
    /// makes it refuse the ruleset.
    pub fn lowest_engine(&self) -> Engine {
        Engine::all().find(|&engine| self.is_understood_by(engine)).unwrap_or(Engine::LATEST)
    }

    /// What `catalogue.lowest_level` must state: 2 if a client of release 0.1.0 could not show the
    /// game or make its plays, and otherwise 0.
    pub fn lowest_level(&self) -> u32 {
        let (listed, game) = (&self.catalogue, &self.game);
        let asks_more = |action: &Action| {
            !action.further_targets.is_empty()
                || action.pay.is_some()
                || action.takes_slot
                || action.cells != 0
                || action.place_area.is_some()
                || action.zones != 0
        };
        let shows_more = |node: &Node| match node.op() {
            Op::Nobody | Op::Numbers | Op::Answer => true,
            Op::Choose => self.has_later_arguments(node) || self.draws_on_seats(node),
            _ => false,
        };
        let needs_second = self.schedule.is_some()
            || !listed.seatings.is_empty()
            || !self.zones.is_empty()
            || !self.modes.is_empty()
            || !game.neutral_cards.is_empty()
            || listed.grid.is_some()
            || listed.arena.as_ref().is_some_and(|arena| !arena.outlines.is_empty())
            || self.has_lane_entities()
            || self.scenarios.iter().any(|scenario| scenario.nobody.is_some())
            || self.actions().any(asks_more)
            || self.nodes.iter().any(shows_more);
        if needs_second { 2 } else { 0 }
    }

    /// Whether the node's first argument, or that one's first and so on, is a later word for seats.
    fn draws_on_seats(&self, node: &Node) -> bool {
        let first_argument = |node: &&Node| self.nodes.get(*node.args.first()? as usize);
        let gives_seats =
            |op: Op| op.is_later() && op.word().is_some_and(|word| word.gives == Type::Seats);
        let mut arguments = std::iter::successors(Some(node), first_argument).take(MAX_DEPTH);
        arguments
            .find(|node| gives_seats(node.op()) || ZONE_WORDS.contains(&node.op()))
            .is_some_and(|node| gives_seats(node.op()))
    }

    /// Whether each lane is an entity. A game that never treats a lane as one does without them.
    pub(crate) fn has_lane_entities(&self) -> bool {
        !self.game.locations.is_empty()
            || self.nodes.iter().any(|node| matches!(node.op(), Op::Lanes | Op::Close | Op::Open))
    }

    pub(crate) fn actions(&self) -> impl Iterator<Item = &Action> {
        self.cards.iter().map(|card| &card.play).chain(&self.abilities).chain(&self.modes)
    }

    /// Every word, key or value that a later version adds to rulesets has a condition here.
    fn is_understood_by(&self, engine: Engine) -> bool {
        (engine.has_bots_only_heroes() || self.cards.iter().all(|card| !card.bots_only))
            && (engine.has_languages() || !self.has_languages())
            && (engine.has_formats() || !self.has_sets_or_formats())
            && (engine.has_seatings() || !self.has_encounters())
            && (engine.has_declared_frames() || !self.goes_beyond_the_first_language())
    }

    fn has_sets_or_formats(&self) -> bool {
        !self.catalogue.formats.is_empty()
            || self.catalogue.cards.iter().any(|card| !card.set.is_empty())
    }

    fn has_encounters(&self) -> bool {
        let mut turns = self.scenarios.iter().flat_map(|scenario| &scenario.turns);
        !self.catalogue.scenario_infos.is_empty()
            || self.catalogue.cards.iter().any(|card| card.backend_only)
            || turns.any(|turn| !turn.instruction.is_empty())
    }

    fn goes_beyond_the_first_language(&self) -> bool {
        let (listed, game) = (&self.catalogue, &self.game);
        let sides = self.scenarios.iter().flat_map(|scenario| &scenario.sides);
        let mut placed = sides.flat_map(|side| side.cards.iter().chain(&side.hero));
        let mut scripted = self.scenarios.iter().flat_map(|it| &it.turns).flat_map(|it| &it.bot);
        self.lowest_level() != 0
            || game.max_plays > FIRST_MAX_PLAYS
            || self.tags.len() > FIRST_MAX_TAGS
            || self.stored_len() > FIRST_MAX_RULESET_BYTES
            || !(listed.answers.is_empty() && listed.events.is_empty() && self.memories.is_empty())
            || !(game.shared_pools.is_empty() && game.seat_cards.is_empty())
            || game.reshuffle.is_some()
            || !listed.values.is_empty()
            || self.cards.iter().any(|card| card.kind_traits != 0)
            || self.cards.iter().any(|card| card.destination() == Destination::Lane)
            || self.actions().any(|action| action.is_free)
            || self.triggers.iter().any(|trigger| trigger.event().is_later())
            || self.nodes.iter().any(|node| self.is_later_node(node))
            || placed.any(|placed: &Placed| placed.cell != 0)
            || scripted.any(|play| !play.mode.is_empty() || play.cell != 0 || play.place.is_some())
    }

    /// Its size once `format` is set, which it is not while the compiler asks what it must be.
    fn stored_len(&self) -> usize {
        const FORMAT_BYTES: usize = 2;
        self.encoded_len() + if self.format == 0 { FORMAT_BYTES } else { 0 }
    }

    fn is_later_node(&self, node: &Node) -> bool {
        let params = node.op().word().map_or(&[][..], |word| word.params);
        let names_later_event = params.iter().zip(&node.args).any(|(param, &arg)| {
            let name = self.nodes.get(arg as usize).map_or(0, |name| name.value.cast_unsigned());
            param.takes == Type::Name(Names::Event)
                && EventName::from_index(name).event().is_later()
        });
        node.op().is_later() || names_later_event || self.has_later_arguments(node)
    }

    fn has_later_arguments(&self, node: &Node) -> bool {
        node.op().word().is_some_and(|word| node.args.len() > word.first_param_count())
    }
}
