//! Checks a decoded ruleset once, so that the engine may index and recurse without checking.

use carom_protocol as wire;

use super::LoadError;
use crate::{
    Seat, arena,
    compiled::{
        Action, Compiled, Destination, EVENTS, Event, EventName, Fallback, Names, Node, Op, Placed,
        Scenario, Type,
    },
    limits::*,
};

pub(super) type Checked = Result<(), LoadError>;

pub(super) fn ensure(holds: bool, fault: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(LoadError::Invalid(fault)) }
}

pub(super) fn validate(rules: &Compiled) -> Checked {
    let stated = rules.format == rules.lowest_engine().version();
    ensure(stated, "its format is not the engine version that it needs")?;
    rules.check_sizes()?;
    rules.check_nodes()?;
    rules.check_frame()?;
    rules.check_seatings()?;
    rules.check_languages()?;
    rules.check_arena()?;
    rules.check_cards()?;
    rules.check_formats()?;
    rules.check_traits()?;
    rules.check_game_settings()?;
    rules.scenarios.iter().try_for_each(|scenario| rules.check_scenario(scenario))
}

/// The type that a written type is stored as. Several are alike once compiled.
fn stored_as(written: Type) -> Type {
    match written {
        Type::Condition | Type::Decimal | Type::Layers => Type::Number,
        Type::Seats | Type::Cards => Type::Set,
        other => other,
    }
}

fn in_range(number: i32) -> bool {
    (-MAX_NUMBER..=MAX_NUMBER).contains(&number)
}

impl Compiled {
    fn check_sizes(&self) -> Checked {
        let listed = &self.catalogue;
        let sizes = [
            (self.nodes.len(), MAX_NODES),
            (self.cards.len(), MAX_CARDS),
            (self.abilities.len(), MAX_CARDS),
            (self.scenarios.len(), MAX_CARDS),
            (self.counters.len(), MAX_COUNTERS),
            (self.resources.len(), MAX_RESOURCES),
            (self.tags.len(), MAX_TAGS),
            (listed.cues.len(), MAX_CARDS),
            (listed.prompts.len(), MAX_CARDS),
            (listed.starter_decks.len(), MAX_ZONE_CARDS as usize),
            (listed.stats.len(), MAX_STATS),
            (listed.lanes.len(), MAX_LANES),
            (self.game.scores.len(), MAX_STATS),
            (self.modes.len(), MAX_CARDS),
            (self.memories.len(), MAX_OWN_NAMES),
            (listed.events.len(), MAX_OWN_NAMES),
            (listed.answers.len(), MAX_OWN_NAMES),
            (listed.phases.len(), MAX_PHASES),
            (listed.zones.len(), MAX_ZONES),
            (listed.values.len(), MAX_SHOWN_VALUES),
            (listed.plural_forms.len(), MAX_PLURAL_FORMS),
        ];
        ensure(sizes.iter().all(|(size, limit)| size <= limit), "a table is over its limit")?;
        let pairs = [
            (self.cards.len(), listed.cards.len()),
            (self.tags.len(), listed.tags.len()),
            (self.abilities.len(), listed.abilities.len()),
            (self.resources.len(), listed.resources.len()),
            (self.scenarios.len(), listed.scenarios.len()),
            (self.modes.len(), listed.modes.len()),
            (self.memories.len(), listed.memories.len()),
            (self.schedule.as_ref().map_or(0, |it| it.phases.len()), listed.phases.len()),
        ];
        ensure(pairs.iter().all(|(a, b)| a == b), "a table and the catalogue differ in length")?;
        ensure(listed.cues.iter().all(|cue| cue.length_ms <= MAX_CUE_MS), "a cue is too long")
    }

    fn check_nodes(&self) -> Checked {
        ensure(self.nodes.first() == Some(&Node::default()), "the first node is not empty")?;
        let mut depths = Vec::<usize>::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let mut depth = 1;
            for &arg in &node.args {
                let below = depths.get(arg as usize);
                depth = depth.max(1 + below.ok_or(LoadError::Invalid("a node refers forwards"))?);
            }
            ensure(depth <= MAX_DEPTH, "expressions and effects nest too deeply")?;
            ensure(in_range(node.value), "a number is out of range")?;
            depths.push(depth);
            self.check_args(node)?;
        }
        Ok(())
    }

    fn check_args(&self, node: &Node) -> Checked {
        let op = Op::try_from(node.op).map_err(|_| LoadError::Invalid("a word is unknown"))?;
        if op == Op::Sequence {
            return node.args.iter().try_for_each(|&arg| self.expect(arg, Type::Effect));
        }
        if op == Op::Amounts {
            let most = 2 * (MAX_COUNTERS + MAX_RESOURCES);
            let paired = node.args.len().is_multiple_of(2) && node.args.len() <= most;
            return ensure(paired, "amounts are not in pairs");
        }
        let params = op.word().map_or(&[][..], |word| word.params);
        let counts = [params.len(), op.word().map_or(0, |word| word.first_param_count())];
        ensure(counts.contains(&node.args.len()), "a word has the wrong number of arguments")?;
        for (param, &arg) in params.iter().zip(&node.args) {
            if arg != 0 || param.fallback != Fallback::Nothing {
                self.expect(arg, param.takes)?;
            }
        }
        Ok(())
    }

    /// Checks that the node can stand where a `wanted` is read. [`Op::Nothing`] can stand for any
    /// type except a name.
    pub(super) fn expect(&self, index: u32, wanted: Type) -> Checked {
        let node = self.nodes.get(index as usize).ok_or(LoadError::Invalid("a node is missing"))?;
        let fits = match (node.op(), stored_as(wanted)) {
            (op, Type::Name(names)) => {
                op == Op::Name && self.has(names, node.value.cast_unsigned())
            }
            (Op::Amounts, Type::Amounts(names)) => {
                node.args.as_chunks().0.iter().all(|&[name, amount]| {
                    self.expect(name, Type::Name(names)).is_ok()
                        && self.expect(amount, Type::Number).is_ok()
                })
            }
            (Op::Nothing, _) | (Op::Number, Type::Number) | (Op::Sequence, Type::Effect) => true,
            (op, Type::Any) if op != Op::Sequence => {
                op == Op::Number || op.word().is_some_and(|word| word.gives != Type::Effect)
            }
            // A named value that is read as another type than it has is 0, or nothing.
            (Op::Local | Op::Bind, Type::Number | Type::Set | Type::Place) => true,
            (op, wanted) => op.word().is_some_and(|word| stored_as(word.gives) == wanted),
        };
        ensure(fits, "a node is of the wrong type")
    }

    fn has(&self, names: Names, index: u32) -> bool {
        let size = match names {
            Names::Stat => self.catalogue.stats.len() + self.resources.len(),
            Names::Pool => self.resources.len() + self.counters.len(),
            Names::Tag => self.tags.len(),
            Names::Kind => self.kinds.len(),
            Names::Card => self.cards.len(),
            Names::Cue => self.catalogue.cues.len(),
            Names::Prompt => self.catalogue.prompts.len(),
            Names::Destination => return self.has_zone(index),
            Names::Event => match EventName::from_index(index).own() {
                Some(own) => return (own as usize) < self.catalogue.events.len(),
                None => EVENTS.len(),
            },
            Names::Phase => self.catalogue.phases.len(),
            Names::Memory => self.memories.len(),
            Names::Answer => self.catalogue.answers.len(),
            Names::Local => MAX_LOCALS,
            Names::Traits => self.traits.len(),
        };
        (index as usize) < size
    }

    /// Whether an effect may put a card there. A lane and the stack take cards in their own ways.
    fn has_zone(&self, index: u32) -> bool {
        match Destination::from_index(index) {
            Some(Destination::Declared(zone, _)) => usize::from(zone) < self.catalogue.zones.len(),
            Some(Destination::Stack | Destination::Lane) | None => false,
            Some(_) => true,
        }
    }

    pub(super) fn all_exist(
        &self,
        names: Names,
        indexes: impl IntoIterator<Item = u32>,
    ) -> Checked {
        ensure(indexes.into_iter().all(|index| self.has(names, index)), "an index is out of range")
    }

    fn check_arena(&self) -> Checked {
        let Some(layout) = &self.catalogue.arena else {
            return ensure(
                self.cards.iter().all(|card| card.body.is_none()),
                "a body has no arena",
            );
        };
        let few = layout.walls.len() + layout.outlines.len() <= MAX_WALLS
            && layout.areas.len() <= arena::side_count(layout) as usize * MAX_WALLS;
        ensure(few && self.physics.max_ticks <= MAX_TICKS, "the arena is over a limit")?;
        let mut boxes = layout.walls.iter().chain(&layout.areas).chain(&layout.bounds);
        ensure(boxes.all(arena::is_box), "a box is inside out, or too far away")?;
        ensure(layout.bounds.is_some(), "the arena has no bounds")?;
        arena::empty_world(layout, &self.physics).map_err(|cause| match cause {
            arena::ArenaError::Limit(cause) => LoadError::Physics(cause),
            arena::ArenaError::Outline(_) => {
                LoadError::Invalid("a wall is neither a segment nor a convex shape")
            }
        })?;
        for body in self.cards.iter().filter_map(|card| card.body.as_ref()) {
            arena::body(body, 0, wire::Point::default()).check()?;
        }
        Ok(())
    }

    fn check_cards(&self) -> Checked {
        let listed = &self.catalogue;
        for (card, info) in self.cards.iter().zip(&listed.cards) {
            self.all_exist(Names::Kind, [card.kind])?;
            self.all_exist(Names::Traits, [card.traits, card.kind_traits])?;
            self.all_exist(Names::Tag, info.tags.iter().copied())?;
            let sized =
                info.stats.len() <= listed.stats.len() && info.cost.len() <= self.resources.len();
            let small = info.stats.iter().chain(&info.cost).all(|&value| in_range(value));
            ensure(sized && small, "a card's stats or cost do not fit")?;
            ensure(
                card.destination() == Destination::Lane
                    || self.has_zone(card.destination().index()),
                "a card has no zone",
            )?;
        }
        ensure(listed.cards.is_sorted_by(|a, b| a.name < b.name), "cards are not in order of name")
    }

    fn check_action(&self, action: &Action) -> Checked {
        ensure(action.cost.len() <= self.resources.len(), "a cost has too many resources")?;
        action.cost.iter().try_for_each(|&cost| self.expect(cost, Type::Number))?;
        self.expect(action.condition, Type::Condition)?;
        self.expect(action.targets, Type::Set)?;
        self.expect(action.aim_from, Type::Set)?;
        self.expect(action.effect, Type::Effect)?;
        self.expect(action.cells, Type::Set)?;
        action.further_targets.iter().try_for_each(|it| self.expect(it.targets, Type::Set))?;
        action.shown.iter().try_for_each(|it| self.expect(it.node, Type::Number))?;
        let values = self.catalogue.values.len();
        let named = action.shown.iter().all(|it| (it.name as usize) < values);
        ensure(named && action.shown.len() <= values, "a text shows a value that is missing")?;
        if let Some(pay) = action.pay {
            ensure((pay.resource as usize) < self.resources.len(), "a cost has no resource")?;
            [pay.min, pay.max].into_iter().try_for_each(|it| self.expect(it, Type::Number))?;
        }
        let few = action.further_targets.len() < MAX_TARGETS && action.modes.len() <= MAX_MODES;
        let exist = action.modes.iter().all(|&mode| (mode as usize) < self.modes.len());
        ensure(few && exist, "targets or modes are too many, or missing")?;
        let has_stack = self.schedule.as_ref().is_some_and(|it| it.stack.is_some());
        ensure(has_stack || !action.stacks, "a play has no stack to wait on")?;
        let areas = self.catalogue.arena.as_ref().map(|arena| arena.areas.len() as u64);
        let sides = self.catalogue.arena.as_ref().map_or(0, arena::side_count);
        let has_area =
            |area: u32| areas.is_some_and(|areas| u64::from(area) + u64::from(sides) <= areas);
        let aimable = match action.aim() {
            wire::AimKind::Unspecified => true,
            wire::AimKind::Direction => areas.is_some(),
            wire::AimKind::Point => has_area(action.area),
        };
        ensure(aimable && action.place_area.is_none_or(has_area), "an aim has no arena or area")
    }

    fn check_traits(&self) -> Checked {
        self.all_exist(Names::Traits, self.kinds.iter().copied())?;
        self.all_exist(Names::Traits, self.tags.iter().map(|tag| tag.traits))?;
        for traits in &self.traits {
            let most = traits.triggers.len().max(traits.auras.len()).max(traits.abilities.len());
            let exist = traits.triggers.iter().all(|&at| (at as usize) < self.triggers.len())
                && traits.abilities.iter().all(|&at| (at as usize) < self.abilities.len());
            ensure(most <= MAX_TRAITS && exist, "triggers or abilities are too many, or missing")?;
            traits.auras.iter().try_for_each(|aura| self.expect(aura.effect, Type::Effect))?;
        }
        for trigger in &self.triggers {
            ensure(Event::try_from(trigger.event).is_ok(), "an event is unknown")?;
            let own = if trigger.event() == Event::Own { trigger.about } else { None };
            ensure(
                own.is_none_or(|own| (own as usize) < self.catalogue.events.len()),
                "an event is unknown",
            )?;
            self.expect(trigger.condition, Type::Condition)?;
            self.expect(trigger.effect, Type::Effect)?;
        }
        self.actions().try_for_each(|action| self.check_action(action))
    }

    fn check_game_settings(&self) -> Checked {
        let game = &self.game;
        let stats = game.deck_stats.iter().map(|range| range.stat).chain(game.life);
        let exist = stats.max().is_none_or(|stat| (stat as usize) < self.catalogue.stats.len());
        ensure(exist && game.deck_stats.len() <= MAX_STATS, "a stat is missing")?;
        self.all_exist(Names::Traits, [game.rules])?;
        self.all_exist(Names::Prompt, game.mulligan)?;
        self.all_exist(Names::Card, game.default_hero)?;
        [game.rank, game.first_hand, game.draw, game.win, game.lose, game.drawn]
            .into_iter()
            .chain([game.deck_condition])
            .chain(game.scores.iter().copied())
            .chain(self.resources.iter().map(|resource| resource.refill))
            .try_for_each(|node| self.expect(node, Type::Number))?;
        let zones = [game.hand_limit, game.board_limit, game.lane_limit, game.secret_limit];
        let bounded = zones.iter().all(|&limit| limit <= MAX_ZONE_CARDS)
            && game.max_plays <= MAX_PLAYS
            && game.turn_limit <= MAX_TURNS
            && self.catalogue.deck_rules.is_some_and(|deck| deck.max_cards <= MAX_DECK_CARDS)
            && self.resources.iter().all(|pool| (0..=pool.max).contains(&pool.start));
        ensure(bounded, "a limit of the game is out of range")
    }

    fn check_scenario(&self, scenario: &Scenario) -> Checked {
        let sound = scenario.sides.len() <= MAX_SEATS
            && scenario.bot_seat.is_none_or(|seat| Seat::new(seat).is_some())
            && (1..=MAX_TURNS).contains(&scenario.first_turn);
        ensure(sound, "a scenario's seats or turn are out of range")?;
        self.all_exist(Names::Phase, scenario.phase)?;
        self.expect(scenario.on_start, Type::Effect)?;
        let sides = scenario.sides.iter().map(|side| (side, MAX_DECK_CARDS));
        for (side, most) in
            sides.chain(scenario.nobody.iter().map(|it| (it, MAX_DECLARED_ZONE_CARDS)))
        {
            ensure(side.cards.len() <= most as usize, "a scenario has too many cards")?;
            self.all_exist(Names::Pool, side.pools.iter().map(|pool| pool.index))?;
            side.cards.iter().chain(&side.hero).try_for_each(|card| self.check_placed(card))?;
        }
        for play in scenario.turns.iter().flat_map(|turn| &turn.bot) {
            self.expect(play.target, Type::Set)?;
        }
        Ok(())
    }

    pub(super) fn check_placed(&self, placed: &Placed) -> Checked {
        self.all_exist(Names::Card, [placed.card])?;
        self.all_exist(Names::Stat, placed.stats.iter().map(|stat| stat.index))?;
        let sound = Destination::from_stored(placed.zone, placed.declared_zone)
            .is_some_and(|zone| self.has_zone(zone.index()))
            && self.has_cell_or_none(placed.cell)
            && placed.lane as usize <= self.catalogue.lanes.len()
            && placed.stats.len() <= MAX_STATS + MAX_RESOURCES;
        ensure(sound, "a scenario's card is in no zone, lane or cell")
    }
}
