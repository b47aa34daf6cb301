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
    /// `match`, a seat such as `seat 0`, or `#` and the id that [`State::view_all`] uses.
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
        dump.add_unless_default("match", "format", rules.format_name(self.format));
        self.dump_phases(rules, &mut dump);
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
            Viewer::all(self.seats()).map(|viewer| self.last_ids[viewer]).collect();
        dump.add("match", "last_ids", format_args!("{last_ids:?}"));
        if let Some(outcome) = self.outcome {
            dump.add(
                "match",
                "winner",
                outcome.winner.map_or("none".into(), |seat| seat.to_string()),
            );
            dump.add("match", "end_reason", outcome.reason().as_str_name());
            for (seat, placing) in outcome.placings.unwrap_or_default().seats().iter().enumerate() {
                let value = format_args!("{} {}", placing.rank, placing.result().as_str_name());
                dump.add("match", format_args!("placing.seat_{seat}"), value);
            }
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

    fn dump_phases(&self, rules: &Ruleset, dump: &mut Dump) {
        for (index, delayed) in self.delayed.iter().enumerate() {
            let (holder, event, turn) = (delayed.scope.this.0, delayed.event, delayed.last_turn);
            let awaited = event.map_or("the end of the turn".into(), |event| format!("{event:?}"));
            let value = format_args!("#{holder} at {awaited}, last turn {turn}");
            dump.add("match", format_args!("delayed.{index}"), value);
        }
        let Some(phases) = &self.phases else { return };
        let name = |phase: u8| rules.catalogue().phases[usize::from(phase)].name.as_str();
        dump.add("match", "round", phases.round);
        dump.add("match", "active_seat", phases.active.number());
        dump.add("match", "phase", phases.phase.map_or("none", name));
        dump.add("match", "window", phases.window_id);
        let window = phases.window.unwrap_or_default();
        dump.add("match", "window.seats", format_args!("{:?}", window.seats));
        dump.add_unless_default("match", "window.response", window.is_response);
        dump.add("match", "passed", format_args!("{:?}", phases.passed));
        let owed: Vec<_> =
            phases.order.extra.iter().map(|seat| seat.number().to_string()).collect();
        dump.add_unless_default("match", "extra_turns", owed.join(" "));
        for (seat, turns) in self.seats().iter().zip(phases.order.to_miss) {
            dump.add_unless_default(
                "match",
                &format!("turns_to_miss.seat_{}", seat.number()),
                turns,
            );
        }
        for (index, play) in phases.stack.plays.iter().rev().enumerate() {
            let targets: Vec<_> = play.scope.targets().flatten().map(|id| id.0).collect();
            let value = format_args!("#{} of #{} on {targets:?}", play.entity.0, play.scope.this.0);
            dump.add("match", format_args!("stack.{index}"), value);
        }
    }

    fn dump_seat(&self, rules: &Ruleset, seat: Seat, dump: &mut Dump) {
        let (name, held) = (&format!("seat {}", seat.number()), self.seat(seat));
        dump.add(name, "acts", held.acts);
        dump.add(name, "plays", held.plays);
        dump.add_unless_default(name, "team", held.team);
        dump.add_unless_default(name, "eliminated", held.eliminated);
        dump.add_unless_default(name, "has_left", held.has_left);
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
        let cardless = match entity.zone {
            Zone::Lane => "(lane)",
            Zone::Stack => "(ability)",
            _ => "(projectile)",
        };
        let card = entity.card.map_or(cardless, |card| &listed.cards[card.index()].name);
        dump.add(name, "card", card);
        dump.add(name, "owner", entity.owner.map_or("nobody".into(), |it| it.number().to_string()));
        match entity.zone {
            Zone::Declared(zone) => dump.add(name, "zone", &listed.zones[usize::from(zone)].name),
            zone => dump.add(name, "zone", format!("{zone:?}").to_lowercase()),
        }
        dump.add(name, "order", entity.arrival);
        dump.add_unless_default(name, "since_turn", entity.arrival_turn);
        dump.add_unless_default(name, "lane", entity.lane);
        dump.add_unless_default(name, "row_order", entity.row_key);
        dump.add_unless_default(name, "cell", entity.cell);
        dump.add_unless_default(name, "closed", entity.closed);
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
        let tags = self.tags(rules, id).ascending();
        let tags: Vec<_> = tags.map(|tag| listed.tags[usize::from(tag)].as_str()).collect();
        dump.add_unless_default(name, "tags", tags.join(" "));
        dump.add_unless_default(name, "wounds", entity.wounds);
        dump.add_unless_default(name, "face_down", entity.face_down);
        dump.add_unless_default(name, "silenced", entity.silenced);
        dump.add_unless_default(name, "doomed", entity.doomed);
        for viewer in Viewer::all(self.seats()) {
            let field = match viewer {
                Viewer::Seat(seat) => format!("id.seat_{}", seat.number()),
                Viewer::Spectator => "id.spectator".to_owned(),
            };
            dump.add_unless_default(name, &field, self.id_for(viewer.into(), id));
        }
        self.dump_modifiers(rules, id, name, dump);
    }

    fn dump_modifiers(&self, rules: &Ruleset, id: EntityId, name: &str, dump: &mut Dump) {
        for (field, list) in [("modifier", &self.modifiers), ("aura", &self.aura_modifiers)] {
            for (index, modifier) in list.of(id).iter().enumerate() {
                dump.add(name, format_args!("{field}.{index}"), describe(rules, modifier));
            }
        }
        for memory in self.memories_of(id) {
            let field =
                format_args!("memory.{}", rules.catalogue().memories[usize::from(memory.name)]);
            if memory.members.is_empty() {
                dump.add(name, field, memory.number);
            } else {
                dump.add(name, field, format_args!("{:?}", memory.members));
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
    let tag = |tag: u16| &rules.catalogue().tags[usize::from(tag)];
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
