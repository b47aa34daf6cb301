//! Describes the position at which a case failed.

use carom_protocol::{self as wire, Zone};
use carom_rules::{Ruleset, State};

use super::explain::{card_name, cell_name};
use crate::{keys::SEAT_KEYS, number::written};

/// The turn and its window, each seat's resources and zones, and then what belongs to no seat.
pub(super) fn lines(rules: &Ruleset, state: &State) -> Vec<String> {
    let view = &state.view_all(rules);
    let position = Position { rules, view };
    let mut lines = vec![position.heading()];
    for (seat, totals) in (0..).zip(&view.seats) {
        let mut facts = amounts(&rules.catalogue().resources, &totals.resources);
        facts.push(format!("{} in deck, {} in discards", totals.deck_count, totals.discard_count));
        facts.extend(totals.memories.iter().map(|memory| position.memory(memory)));
        facts.extend((view.window.is_some() && totals.acts).then(|| "acts".to_owned()));
        facts.extend(totals.passed.then(|| "has passed".to_owned()));
        facts.extend((totals.team != 0).then(|| format!("team {}", totals.team)));
        facts.extend(totals.eliminated.then(|| "is out".to_owned()));
        lines.push(format!("seat {seat}: {}", facts.join(", ")));
        lines.extend(position.zones(Some(seat), &totals.zone_counts));
    }
    let neutral = position.zones(None, &view.zone_counts);
    if !neutral.is_empty() {
        lines.push("nobody:".to_owned());
        lines.extend(neutral);
    }
    lines.extend(position.listed("lanes", |entity| entity.zone() == Zone::Lane));
    lines.extend(position.listed("stack, top first", |entity| entity.zone() == Zone::Stack));
    lines
}

fn amounts(names: &[String], values: &[i32]) -> Vec<String> {
    let amounts = names.iter().zip(values).filter(|(_, value)| **value != 0);
    amounts.map(|(name, value)| format!("{name} {value}")).collect()
}

struct Position<'a> {
    rules: &'a Ruleset,
    view: &'a wire::View,
}

impl Position<'_> {
    fn heading(&self) -> String {
        let mut facts = vec![format!("turn {}", self.view.turn)];
        if let Some(window) = self.view.window {
            facts.push(format!("round {}, seat {} active", window.round, window.active_seat));
            let phase =
                window.phase.checked_sub(1).map(|it| &self.rules.catalogue().phases[it as usize]);
            facts.extend(phase.map(|phase| format!("phase {}", phase.name)));
            facts.extend(window.response.then(|| "responses".to_owned()));
        }
        facts.join(", ")
    }

    /// A line for each zone in which the seat, or nobody, has cards.
    fn zones(&self, seat: Option<u32>, counts: &[u32]) -> Vec<String> {
        let is_owned = |entity: &wire::Entity| (!entity.neutral).then_some(entity.owner) == seat;
        let mut lines = Vec::new();
        for (name, zone) in
            [("board", Zone::Board), ("hand", Zone::Hand), ("secrets", Zone::Secret)]
        {
            lines.extend(self.listed(name, |it| is_owned(it) && it.zone() == zone));
        }
        for ((number, zone), &count) in (1..).zip(&self.rules.catalogue().zones).zip(counts) {
            if zone.of_team && seat.is_some_and(|seat| !self.is_first_of_team(seat)) {
                continue;
            }
            let listed = self.listed(&zone.name, |it| is_owned(it) && it.declared_zone == number);
            lines.extend(listed.or((count > 0).then(|| format!("{}: {count} unseen", zone.name))));
        }
        lines.iter().map(|line| format!("  {line}")).collect()
    }

    /// A team's zones are listed once, under this seat.
    fn is_first_of_team(&self, seat: u32) -> bool {
        let (earlier, rest) = self.view.seats.split_at(seat as usize);
        earlier.iter().all(|it| it.team != rest[0].team)
    }

    fn listed(&self, name: &str, fits: impl Fn(&wire::Entity) -> bool) -> Option<String> {
        let mut inside: Vec<_> = self.view.entities.iter().filter(|it| fits(it)).collect();
        inside.sort_by_key(|it| {
            if matches!(it.zone(), Zone::Stack | Zone::Declared) { it.slot } else { 0 }
        });
        let inside: Vec<_> = inside.into_iter().map(|entity| self.entity(entity)).collect();
        (!inside.is_empty()).then(|| format!("{name}: {}", inside.join(", ")))
    }

    fn entity(&self, entity: &wire::Entity) -> String {
        let catalogue = self.rules.catalogue();
        let mut facts = amounts(&catalogue.stats, &entity.stats);
        facts.extend(entity.tags.iter().map(|&tag| catalogue.tags[tag as usize].clone()));
        facts.extend((entity.lane != 0).then(|| format!("lane {}", entity.lane)));
        facts.extend((entity.cell != 0).then(|| cell_name(self.rules, entity.cell)));
        facts
            .extend(entity.position.map(|at| format!("at [{}, {}]", written(at.x), written(at.y))));
        facts.extend(entity.closed.then(|| "closed".to_owned()));
        facts.extend(entity.memories.iter().map(|memory| self.memory(memory)));
        if let Some(play) = &entity.stacked {
            facts.push(format!("of seat {}", entity.owner));
            facts.extend(
                play.ability
                    .checked_sub(1)
                    .map(|it| format!("ability {}", catalogue.abilities[it as usize].name)),
            );
            facts.extend(
                play.mode
                    .checked_sub(1)
                    .map(|it| format!("mode {}", catalogue.modes[it as usize].name)),
            );
            facts.extend(play.targets.iter().map(|&id| format!("on {}", self.name_of(id))));
        }
        let is_bare_lane = entity.zone() == Zone::Lane && entity.card.is_none();
        let name = if is_bare_lane {
            &catalogue.lanes[entity.lane as usize - 1]
        } else {
            card_name(self.rules, entity.card)
        };
        if facts.is_empty() { name.to_owned() } else { format!("{name} ({})", facts.join(", ")) }
    }

    fn name_of(&self, id: u32) -> &str {
        match self.view.entities.iter().find(|it| it.id == id) {
            Some(seat) if seat.zone() == Zone::Seat => SEAT_KEYS[seat.owner as usize],
            entity => card_name(self.rules, entity.and_then(|it| it.card)),
        }
    }

    fn memory(&self, memory: &wire::Memory) -> String {
        let catalogue = self.rules.catalogue();
        let mut members: Vec<_> =
            memory.entities.iter().map(|&id| self.name_of(id).to_owned()).collect();
        members
            .extend(memory.cards.iter().map(|&card| card_name(self.rules, Some(card)).to_owned()));
        members.extend(memory.cells.iter().map(|&cell| cell_name(self.rules, cell)));
        members.extend(memory.answers.iter().map(|&it| catalogue.answers[it as usize - 1].clone()));
        let name = &catalogue.memories[memory.name as usize];
        if members.is_empty() {
            format!("{name} {}", memory.number)
        } else {
            format!("{name} [{}]", members.join(", "))
        }
    }
}
