//! A state that is reconstructed from one seat's view, for previews and bots. It cannot leak a
//! secret, because the view holds none.

use carom_protocol as wire;

use crate::{
    Engine, Meter, Ruleset, Seat, SeatSet, State, Viewer,
    compiled::SeenBy,
    limits::{
        MAX_DECK_CARDS, MAX_DECLARED_ZONE_CARDS, MAX_SEATS, MAX_STACK, MAX_TURNS, MAX_WINDOWS,
    },
    nodes::CardId,
    state::{
        Change, EntityId, Item, Modifier, NextUp, Remembered, Scope, StackedPlay, Window, Zone,
        bounded,
    },
    step::Resolver,
    work,
};

impl State {
    /// A state in which `seat` has this view, under the same ids. Unseen cards are blanks, and
    /// what a view leaves out (counters, granted triggers, delayed effects, when a modifier ends) is
    /// missing. A play in it skips the stack, and only a pass closes its window.
    pub fn from_view(rules: &Ruleset, seat: Seat, view: &wire::View, seed: [u8; 32]) -> Self {
        Self::from_view_under(Engine::LATEST, rules, seat, view, seed)
    }

    /// As [`Self::from_view`], for a match of this engine version.
    pub fn from_view_under(
        engine: Engine,
        rules: &Ruleset,
        seat: Seat,
        view: &wire::View,
        seed: [u8; 32],
    ) -> Self {
        Self::from_view_metered(engine, rules, seat, view, seed, &Meter::unlimited())
    }

    /// As [`Self::from_view_under`], and charges its work to `meter`.
    pub fn from_view_metered(
        engine: Engine,
        rules: &Ruleset,
        seat: Seat,
        view: &wire::View,
        seed: [u8; 32],
        meter: &Meter,
    ) -> Self {
        // A view that is not this seat's own still gives a state that has the seat.
        let count = view.seats.len().clamp(seat.index() + 1, MAX_SEATS);
        let team = |index: usize| view.seats.get(index).map_or(0, |shown| shown.team);
        let teams: Vec<_> = (0..count).map(team).collect();
        let format = rules.format_numbered(view.format);
        let mut state = Self { engine, format, ..Self::empty(rules, &teams, seed) };
        for shown in view.entities.iter().filter(|shown| shown.zone() == wire::Zone::Seat) {
            if let Some(owner) = state.seats().get(shown.owner) {
                state.know_as(seat, owner.into(), shown.id);
            }
        }
        state.list_seats(rules);
        state.start_in_turn(rules, view.turn.clamp(1, MAX_TURNS));
        let mut listed: Vec<_> = view.entities.iter().collect();
        listed.sort_by_key(|shown| shown.slot);
        let made: Vec<_> = listed
            .into_iter()
            .filter_map(|shown| Some((state.add_shown_entity(rules, seat, shown)?, shown)))
            .collect();
        for (owner, shown) in state.seats().into_iter().zip(&view.seats) {
            state.fill_in_seat(rules, owner, shown);
            state.seat_mut(owner).eliminated = (shown.eliminated && owner != seat).into();
            state.set_shown_memories(rules, seat, owner.into(), &shown.memories);
        }
        state.fill_in_declared_zones(rules, None, &view.zone_counts);
        made.iter()
            .for_each(|&(id, shown)| state.set_shown_memories(rules, seat, id, &shown.memories));
        state.set_shown_window(rules, view);
        made.iter().rev().for_each(|&(id, shown)| state.add_shown_play(rules, seat, id, shown));
        meter.charge(work::each(state.lasting_size(), state.entities_work()));
        // Tags are set before stats, because tags bring auras and the view's stats already include
        // those.
        made.iter().for_each(|&(id, shown)| state.set_shown_tags(rules, id, shown));
        meter.charge(work::each(state.entities.len(), state.entities_work() / 2));
        Resolver::new(rules, &mut state, meter).recompute_auras();
        made.iter().for_each(|&(id, shown)| state.set_shown_stats(rules, id, shown));
        state
    }

    /// Sets the costs of the cards in hand to those that the options give. A view has no costs.
    pub fn set_costs_from_options(&mut self, rules: &Ruleset, seat: Seat, options: &wire::Options) {
        let first_cost = rules.catalogue().stats.len();
        for option in options.plays.iter().filter(|option| option.ability == 0 && option.mode == 0)
        {
            let Some(id) = self.known_as(seat, option.entity) else { continue };
            for resource in 0..rules.compiled.resources.len() {
                let cost = option.cost.get(resource).copied().unwrap_or(0);
                self.set_shown_stat(rules, id, first_cost + resource, cost);
            }
        }
    }

    fn add_shown_entity(
        &mut self,
        rules: &Ruleset,
        seat: Seat,
        shown: &wire::Entity,
    ) -> Option<EntityId> {
        let zone =
            Zone::all(rules).find(|zone| zone.on_wire() == (shown.zone(), shown.declared_zone))?;
        let card = shown_card(rules, shown);
        let owner = if shown.neutral { None } else { Some(self.seats().get(shown.owner)?) };
        let is_ability = shown.stacked.as_ref().is_some_and(|play| play.ability != 0);
        let id = self.add(if is_ability { None } else { card }, owner, zone)?;
        self[id].face_down = card.is_none() && (zone != Zone::Lane || shown.face_down);
        self[id].closed = shown.closed;
        self.set_cell(rules, id, shown.cell);
        self[id].lane = shown.lane.min(rules.catalogue().lanes.len() as u32) as u8;
        if let Some(position) = shown.position {
            self.set_position(rules, id, position);
        }
        self.know_as(seat, id, shown.id);
        // A card that is listed although its zone is not must be that zone's top.
        let zone_rules = zone.rules(rules);
        let is_listed = match zone_rules.seen_by() {
            SeenBy::All => true,
            SeenBy::Team => owner.is_some_and(|owner| self.team_of(owner).contains(seat)),
            SeenBy::Owner => owner == Some(seat),
            SeenBy::AllOnArrival | SeenBy::Nobody => false,
        };
        let more = if is_listed { SeenBy::Nobody } else { zone_rules.top_seen_by() };
        self.show_to(rules, id, zone_rules.seen_by().max(more));
        if let Some(owner) = owner
            && zone == Zone::Board
            && card.is_some_and(|card| rules.card(card).hero)
        {
            self.seat_mut(owner).hero.get_or_insert(id);
        }
        Some(id)
    }

    fn know_as(&mut self, seat: Seat, id: EntityId, known: u32) {
        let (viewer, known) = (Viewer::Seat(seat), known.min(u32::MAX / 2));
        *self.id_mut(viewer, id) = known;
        self.last_ids[viewer] = self.last_ids[viewer].max(known);
    }

    fn fill_in_seat(&mut self, rules: &Ruleset, seat: Seat, shown: &wire::SeatView) {
        for index in 0..rules.compiled.resources.len() {
            self.seat_mut(seat).pools[index] = shown.resources.get(index).copied().unwrap_or(0);
        }
        let counts = [
            (Zone::Deck, shown.deck_count),
            (Zone::Hand, shown.hand_count),
            (Zone::Secret, shown.secret_count),
            (Zone::Discard, shown.discard_count),
        ];
        for (zone, count) in counts {
            self.fill_up(rules, Some(seat), zone, count.min(MAX_DECK_CARDS));
        }
        self.fill_in_declared_zones(rules, Some(seat), &shown.zone_counts);
    }

    fn fill_in_declared_zones(&mut self, rules: &Ruleset, owner: Option<Seat>, counts: &[u32]) {
        for (zone, &count) in (0..rules.catalogue().zones.len() as u8).zip(counts) {
            self.fill_up(
                rules,
                self.holder(rules, owner, Zone::Declared(zone)),
                Zone::Declared(zone),
                count.min(MAX_DECLARED_ZONE_CARDS),
            );
        }
    }

    /// Adds blanks, for which no viewer has an id.
    fn fill_up(&mut self, rules: &Ruleset, owner: Option<Seat>, zone: Zone, count: u32) {
        let listed = self.zone(owner, zone);
        for _ in listed.len()..count as usize {
            let Some(id) = self.add(None, owner, zone) else { return };
            self[id].seen_by = zone.rules(rules).seen_by();
        }
        // The top of the discards is their newest card.
        if zone == Zone::Discard {
            listed.into_iter().for_each(|id| self[id].arrival = self.next_arrival());
        }
    }

    fn set_shown_memories(
        &mut self,
        rules: &Ruleset,
        seat: Seat,
        entity: EntityId,
        memories: &[wire::Memory],
    ) {
        for shown in memories {
            let Some(memory) = rules.compiled.memories.get(shown.name as usize) else { continue };
            let entities =
                shown.entities.iter().filter_map(|&id| self.known_as(seat, id)).map(Item::Entity);
            let cards =
                shown.cards.iter().filter(|&&card| (card as usize) < rules.compiled.cards.len());
            let cells = shown.cells.iter().filter_map(|&cell| rules.grid.cell(cell));
            let answers =
                shown.answers.iter().filter_map(|answer| u8::try_from(answer.checked_sub(1)?).ok());
            let members = entities
                .chain(cards.map(|&it| Item::Card(CardId(it as u16))))
                .chain(cells.map(Item::Cell))
                .chain(answers.map(Item::Answer))
                .collect();
            let (name, number) = (shown.name as u8, bounded(shown.number.into()));
            let (kept, last_ids) = (memory.kept, self.last_ids);
            self.remember(Remembered { entity, name, number, members, kept, last_ids });
        }
    }

    fn set_shown_window(&mut self, rules: &Ruleset, view: &wire::View) {
        let seats = self.seats();
        let (Some(phases), Some(schedule)) = (&mut self.phases, &rules.compiled.schedule) else {
            return;
        };
        let shown = view.window.unwrap_or_default();
        let seats_where = |test: fn(&wire::SeatView) -> bool| -> SeatSet {
            seats
                .into_iter()
                .zip(&view.seats)
                .filter(|(_, shown)| test(shown))
                .map(|(seat, _)| seat)
                .collect()
        };
        let phase =
            shown.phase.checked_sub(1).filter(|&phase| (phase as usize) < schedule.phases.len());
        phases.resume(schedule, phase.map(|phase| phase as u8));
        (phases.window_id, phases.round) = (shown.id.min(MAX_WINDOWS), shown.round.min(MAX_TURNS));
        phases.active = seats.get(shown.active_seat).unwrap_or_default();
        phases.order.last = phases.active;
        phases.is_imagined = true;
        let (acting, passed) = (seats_where(|it| it.acts), seats_where(|it| it.passed));
        let is_response = shown.response && schedule.stack.is_some();
        phases.window = Some(Window { seats: acting, is_response, ..Window::default() });
        if is_response {
            phases.stack.passed = passed;
        } else {
            phases.passed = passed;
        }
        if phase.is_some() && !is_response {
            let goes_round = shown.policy() == wire::Policy::Rotation;
            (phases.who, phases.next_up) =
                (if goes_round { seats } else { acting }, NextUp::Window);
        }
        self.set_turn(rules, self.turn);
    }

    /// Puts a play on top of the stack, if the entity is one.
    fn add_shown_play(
        &mut self,
        rules: &Ruleset,
        seat: Seat,
        entity: EntityId,
        shown: &wire::Entity,
    ) {
        if self[entity].zone != Zone::Stack || self.stacked_plays().len() == MAX_STACK {
            return;
        }
        let play = shown.stacked.clone().unwrap_or_default();
        let index =
            |number: u32, count: usize| number.checked_sub(1).filter(|&it| (it as usize) < count);
        let mut targets = play.targets.iter().map(|&id| self.known_as(seat, id));
        let scope = Scope {
            this: self.known_as(seat, play.holder).unwrap_or(entity),
            target: targets.next().flatten(),
            further_targets: targets.collect(),
            mode: index(play.mode, rules.compiled.modes.len()),
            paid: bounded(play.paid.into()),
            lane: play.lane.min(rules.catalogue().lanes.len() as u32) as u8,
            cell: rules.grid.cell(play.cell).unwrap_or(0),
            ..Scope::of(self, entity)
        };
        let ability = index(play.ability, rules.compiled.abilities.len());
        let card = shown_card(rules, shown);
        if let Some(phases) = &mut self.phases {
            phases.stack.plays.push(StackedPlay {
                entity,
                ability,
                card,
                scope,
                had_targets: !play.targets.is_empty(),
            });
        }
    }

    fn set_shown_tags(&mut self, rules: &Ruleset, entity: EntityId, shown: &wire::Entity) {
        let printed = self.tags(rules, entity);
        for tag in 0..rules.compiled.tags.len() as u16 {
            let change = match (printed.contains(tag), shown.tags.contains(&tag.into())) {
                (false, true) => Change::Give(tag),
                (true, false) => Change::Remove(tag),
                _ => continue,
            };
            self.modifiers.add(Modifier { entity, change, last_turn: 0 });
        }
    }

    fn set_shown_stats(&mut self, rules: &Ruleset, id: EntityId, shown: &wire::Entity) {
        for slot in 0..rules.catalogue().stats.len() {
            self.set_shown_stat(rules, id, slot, shown.stats.get(slot).copied().unwrap_or(0));
        }
    }

    fn set_shown_stat(&mut self, rules: &Ruleset, entity: EntityId, slot: usize, shown: i32) {
        let missing = bounded(i64::from(shown) - i64::from(self.stat(rules, entity, slot)));
        if missing < 0 && Some(slot) == rules.life_stat() {
            self[entity].wounds = -missing;
        } else if missing != 0 {
            let change = Change::Add(slot as u8, missing);
            self.modifiers.add(Modifier { entity, change, last_turn: 0 });
        }
    }
}

fn shown_card(rules: &Ruleset, shown: &wire::Entity) -> Option<CardId> {
    let card = shown.card.filter(|&card| (card as usize) < rules.compiled.cards.len())?;
    Some(CardId(card as u16))
}
