//! A whole state as text, hidden parts included, for an auditor to read and compare.

use std::fmt::{self, Display};

use super::{Change, EntityId, GrantId, Modifier, State, Zone};
use crate::{Ruleset, Seat, Viewer};

/// Every field of a state, in a fixed order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dump {
    pub lines: Vec<DumpLine>,
}

/// No two lines of a dump have the same entity and field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DumpLine {
    /// `match`, `seat 0`, `seat 1`, or `#` and the id that [`State::view_all`] uses.
    pub entity: String,
    pub field: String,
    pub value: String,
}

impl Dump {
    fn add(&mut self, entity: &str, field: impl Display, value: impl Display) {
        let (entity, field, value) = (entity.to_owned(), field.to_string(), value.to_string());
        self.lines.push(DumpLine { entity, field, value });
    }

    fn add_unless_default<T: Display + Default + PartialEq>(
        &mut self,
        of: &str,
        field: &str,
        value: T,
    ) {
        if value != T::default() {
            self.add(of, field, value);
        }
    }
}

impl Display for Dump {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| {
            writeln!(formatter, "{} {} = {}", line.entity, line.field, line.value)
        })
    }
}

impl State {
    /// Everything but the seed, which only the log's start entry holds. For audit only.
    pub fn dump(&self, rules: &Ruleset) -> Dump {
        let mut dump = Dump::default();
        self.dump_match(&mut dump);
        for seat in self.seats() {
            self.dump_seat(rules, seat, &mut dump);
        }
        for (id, entity) in self.all().filter(|(_, entity)| entity.zone != Zone::Vacant) {
            if entity.zone != Zone::Seat {
                self.dump_entity(rules, id, &mut dump);
            }
        }
        dump
    }

    fn dump_match(&self, dump: &mut Dump) {
        dump.add("match", "engine_version", self.engine.version());
        dump.add("match", "turn", self.turn);
        dump.add("match", "rolls", self.dice.rolls);
        dump.add_unless_default("match", "grants", self.grants);
        if self.engine.hashes_reads() {
            dump.add_unless_default("match", "reads", self.pending.reads);
        }
        let last_ids: Vec<_> =
            self.last_ids.viewers().map(|viewer| self.last_ids[viewer]).collect();
        dump.add("match", "last_ids", format_args!("{last_ids:?}"));
        if let Some(outcome) = self.outcome {
            dump.add(
                "match",
                "winner",
                outcome.winner.map_or("none".into(), |seat| seat.to_string()),
            );
            dump.add("match", "end_reason", outcome.reason().as_str_name());
        }
        for (index, running) in self.pending.stack.iter().enumerate() {
            dump.add(
                "match",
                format_args!("running.{index}"),
                format_args!("#{}", running.scope.this.0),
            );
        }
        for (index, queued) in self.pending.triggers.iter().enumerate() {
            dump.add(
                "match",
                format_args!("trigger.{index}"),
                format_args!("#{}", queued.scope.this.0),
            );
        }
        for (index, action) in self.pending.turn_actions.iter().enumerate() {
            dump.add("match", format_args!("waiting.{index}"), format_args!("{action:?}"));
        }
    }

    fn dump_seat(&self, rules: &Ruleset, seat: Seat, dump: &mut Dump) {
        let (name, held) = (&format!("seat {}", seat.number()), self.seat(seat));
        dump.add(name, "acts", held.acts);
        dump.add(name, "plays", held.plays);
        let pools = rules.catalogue().resources.iter().chain(&rules.compiled.counters);
        for (pool, value) in pools.zip(&held.pools) {
            dump.add(name, format_args!("has.{pool}"), value);
        }
        dump.add_unless_default(name, "choices_asked", held.choices_asked);
        if let Some(choice) = &held.choice {
            let prompt = &rules.catalogue().prompts[choice.prompt as usize];
            dump.add(name, "choice", format_args!("{prompt} among {:?}", choice.candidates));
        }
        self.dump_modifiers(rules, seat.into(), name, dump);
    }

    fn dump_entity(&self, rules: &Ruleset, id: EntityId, dump: &mut Dump) {
        let (name, entity, listed) = (&format!("#{}", id.0), &self[id], rules.catalogue());
        let card = entity.card.map_or("(projectile)", |card| &listed.cards[card.index()].name);
        dump.add(name, "card", card);
        dump.add(name, "owner", entity.owner.number());
        dump.add(name, "zone", format!("{:?}", entity.zone).to_lowercase());
        dump.add(name, "order", entity.arrival);
        dump.add_unless_default(name, "since_turn", entity.arrival_turn);
        dump.add_unless_default(name, "lane", entity.lane);
        if let Some(position) = entity.position {
            dump.add(name, "x", position.x);
            dump.add(name, "y", position.y);
        }
        let body = self.motion.as_ref().and_then(|motion| motion.world.body(entity.arrival));
        if let Some(body) = body.filter(|body| body.velocity != carom_physics::Vec2::ZERO) {
            dump.add(name, "body.x", body.position.x);
            dump.add(name, "body.y", body.position.y);
            dump.add(name, "body.vx", body.velocity.x);
            dump.add(name, "body.vy", body.velocity.y);
        }
        for slot in 0..listed.stats.len() + listed.resources.len() {
            dump.add_unless_default(name, &slot_name(rules, slot), self.stat(rules, id, slot));
        }
        let bits = self.tags(rules, id);
        let tags = listed.tags.iter().enumerate().filter(|(tag, _)| bits >> tag & 1 == 1);
        let tags: Vec<_> = tags.map(|(_, tag)| tag.as_str()).collect();
        dump.add_unless_default(name, "tags", tags.join(" "));
        dump.add_unless_default(name, "wounds", entity.wounds);
        dump.add_unless_default(name, "face_down", entity.face_down);
        dump.add_unless_default(name, "silenced", entity.silenced);
        dump.add_unless_default(name, "doomed", entity.doomed);
        for viewer in entity.ids.viewers() {
            let field = match viewer {
                Viewer::Seat(seat) => format!("id.seat_{}", seat.number()),
                Viewer::Spectator => "id.spectator".to_owned(),
            };
            dump.add_unless_default(name, &field, entity.ids[viewer]);
        }
        self.dump_modifiers(rules, id, name, dump);
    }

    fn dump_modifiers(&self, rules: &Ruleset, id: EntityId, name: &str, dump: &mut Dump) {
        for (field, list) in [("modifier", &self.modifiers), ("aura", &self.aura_modifiers)] {
            for (index, modifier) in list.of(id).iter().enumerate() {
                dump.add(name, format_args!("{field}.{index}"), describe(rules, modifier));
            }
        }
        for used in self.uses.iter().filter(|used| used.key.entity == id) {
            let field = format!("used.{:?}{}", used.key.usable, grant_suffix(used.key.grant));
            let field = field.to_lowercase();
            dump.add(
                name,
                field,
                format_args!("{} this turn, {} counted", used.this_turn, used.in_all),
            );
        }
    }
}

fn slot_name(rules: &Ruleset, slot: usize) -> String {
    let listed = rules.catalogue();
    match listed.stats.get(slot) {
        Some(stat) => format!("stat.{stat}"),
        None => format!("cost.{}", listed.resources[slot - listed.stats.len()]),
    }
}

fn grant_suffix(grant: Option<GrantId>) -> String {
    match grant {
        None => String::new(),
        Some(GrantId::Effect(number)) => format!(".grant({number})"),
        Some(GrantId::Aura(holder)) => format!(".aura(#{})", holder.0),
    }
}

fn describe(rules: &Ruleset, modifier: &Modifier) -> String {
    let stat = |slot: u8| slot_name(rules, slot.into());
    let tag = |tag: u8| &rules.catalogue().tags[usize::from(tag)];
    let change = match modifier.change {
        Change::Base(slot, value) => format!("{} starts at {value}", stat(slot)),
        Change::Add(slot, value) => format!("{} {value:+}", stat(slot)),
        Change::Set(slot, value) => format!("{} set to {value}", stat(slot)),
        Change::Give(given) => format!("gains {}", tag(given)),
        Change::Remove(taken) => format!("loses {}", tag(taken)),
        Change::Grant(traits, grant) => format!("granted traits {traits}{}", grant_suffix(grant)),
    };
    match modifier.last_turn {
        0 => change,
        turn => format!("{change} through turn {turn}"),
    }
}
