//! Rebuilds an open choice, with the effect that waits behind it.
//!
//! A view does not say which effect asked. The choice's prompt narrows that down to some of the
//! ruleset's `choose` effects, and what follows each of those in its card's text is what the answer
//! leads to. The effect's own card, target and named values are guessed.

use carom_protocol as wire;

use crate::{
    Meter, Ruleset, Seat, State,
    compiled::Action,
    evaluator::Evaluator,
    nodes::{ABSENT, CardId, Choose, EffectNode, Node, NodeId, Operation},
    state::{
        Choice, Continuation, EntityId, Item, NextUp, RunningEffect, Scope, TurnAction, Value, Zone,
    },
    work,
};

/// How many `choose` effects with the right prompt are kept.
const MAX_ASKERS: usize = 64;

pub(super) struct OpenChoice<'a> {
    shown: &'a wire::Choice,
    askers: Vec<Asker<'a>>,
}

/// A `choose` that may have asked.
struct Asker<'a> {
    choose: &'a Choose,
    origin: Origin<'a>,
    /// The effects that contain it, outermost first, each with the number of its part that does.
    path: Vec<(NodeId, u32)>,
}

/// The text that an effect is part of.
#[derive(Clone, Copy)]
enum Origin<'a> {
    Trigger(u32),
    Ability(u32, &'a Action),
    Mode(&'a Action),
    Phase,
}

impl<'a> OpenChoice<'a> {
    pub fn new(rules: &'a Ruleset, shown: &'a wire::Choice, meter: &Meter) -> Self {
        let compiled = &rules.compiled;
        let triggers =
            (0..).zip(&compiled.triggers).map(|(at, it)| (Origin::Trigger(at), it.effect));
        let abilities =
            (0..).zip(&compiled.abilities).map(|(at, it)| (Origin::Ability(at, it), it.effect));
        let modes = compiled.modes.iter().map(|it| (Origin::Mode(it), it.effect));
        let phases = compiled.schedule.iter().flat_map(|schedule| &schedule.phases);
        let of_phases =
            phases.flat_map(|it| [it.on_start, it.on_end].map(|it| (Origin::Phase, it)));
        let mut choice = Self { shown, askers: Vec::new() };
        for (origin, effect) in triggers.chain(abilities).chain(modes).chain(of_phases) {
            choice.find_askers(rules, origin, effect, &mut Vec::new(), meter);
        }
        choice
    }

    /// Loading has limited how deep effects lie in each other.
    fn find_askers(
        &mut self,
        rules: &'a Ruleset,
        origin: Origin<'a>,
        node: NodeId,
        path: &mut Vec<(NodeId, u32)>,
        meter: &Meter,
    ) {
        let Node::Effect(effect) = rules.node(node) else { return };
        if self.askers.len() == MAX_ASKERS || !meter.charge(1) {
            return;
        }
        let parts: &[NodeId] = match effect {
            EffectNode::Sequence { effects } => effects,
            EffectNode::If { then, otherwise, .. } => &[*then, *otherwise],
            EffectNode::ForEach { body, .. }
            | EffectNode::Repeat { body, .. }
            | EffectNode::Cue { body, .. }
            | EffectNode::Let { body, .. } => &[*body],
            EffectNode::Operation(Operation::After { body, .. }) => &[*body],
            EffectNode::Operation(Operation::AtNext(wait)) => &[wait.body],
            EffectNode::Operation(Operation::Choose(choose))
                if choose.prompt == self.shown.prompt =>
            {
                return self.askers.push(Asker { choose, origin, path: path.clone() });
            }
            _ => &[],
        };
        // A delayed effect runs without what followed it.
        let is_delayed = matches!(effect, EffectNode::Operation(_));
        let path = if is_delayed { &mut Vec::new() } else { path };
        for (part, &inner) in (0..).zip(parts) {
            path.push((node, part));
            self.find_askers(rules, origin, inner, path, meter);
            path.pop();
        }
    }

    /// Opens the choice for the seat, in a state whose hidden cards have been dealt.
    pub fn open(&self, rules: &Ruleset, state: &mut State, seat: Seat, meter: &Meter) {
        let shown = self.shown;
        let mulligan = rules.game().mulligan == Some(shown.prompt) && state.turn == 1;
        let asker = if mulligan { None } else { self.likely_asker(rules, state, meter) };
        let mut scope = asker.map(|(asker, holder)| asker.scope(rules, state, seat, holder, meter));
        let offered = match asker.zip(scope.as_ref()) {
            Some(((asker, _), scope)) => {
                Evaluator::new(rules, state, scope, meter).entities(asker.choose.candidates)
            }
            None => Vec::new(),
        };
        let candidates = self.candidates(rules, state, seat, offered, meter);
        if let Some(((asker, _), mut scope)) = asker.zip(scope.take()) {
            if let Node::Local { local } = *rules.node(asker.choose.candidates) {
                scope.set_local(local, Value::Set(candidates.as_slice().into()));
            }
            let continuations = asker.continuations(rules);
            state.pending.stack.push(RunningEffect { scope, continuations });
        }
        queue_what_follows(rules, state, mulligan);
        let max_picks = shown.max_picks.min(candidates.len() as u32);
        let min_picks = shown.min_picks.min(max_picks);
        state.seat_mut(seat).choices_asked = shown.id;
        state.seat_mut(seat).choice = Some(Box::new(Choice {
            prompt: shown.prompt,
            candidates,
            min_picks,
            max_picks,
            default: (0..min_picks).collect(),
            mulligan,
            ordered: shown.ordered,
        }));
    }

    /// An asker at random, with the entity that has its text. Those whose entity is in sight come first.
    fn likely_asker(
        &self,
        rules: &Ruleset,
        state: &mut State,
        meter: &Meter,
    ) -> Option<(&Asker<'a>, Option<EntityId>)> {
        meter.charge(work::each(self.askers.len() * state.entities.len(), work::LOOKUP));
        let mut askers: Vec<_> =
            self.askers.iter().map(|asker| (asker, asker.holder(rules, state))).collect();
        state.dice.shuffle(&mut askers);
        askers.into_iter().max_by_key(|&(_, holder)| holder.map(|id| state[id].is_listed()))
    }

    /// A candidate that shows a card and no entity is one of `offered`, which becomes that card, or else
    /// a card as printed.
    fn candidates(
        &self,
        rules: &Ruleset,
        state: &mut State,
        seat: Seat,
        mut offered: Vec<EntityId>,
        meter: &Meter,
    ) -> Vec<Item> {
        offered.retain(|&id| state.listed_id(seat, id) == 0 && state[id].zone.holds_cards());
        offered.reverse();
        meter.charge(work::each(self.shown.candidates.len(), state.entities_work()));
        let item = |shown: &wire::Candidate| {
            let card = shown.card.filter(|&card| (card as usize) < rules.compiled.cards.len());
            let card = card.map(|card| CardId(card as u16));
            if let Some(id) = state.known_as(seat, shown.entity) {
                Item::Entity(id)
            } else if let Some(number) = shown.number {
                Item::Number(number)
            } else if let Some(seat) = shown.seat.and_then(|seat| state.seats().get(seat)) {
                Item::Entity(seat.into())
            } else if let Some(cell) = rules.grid.cell(shown.cell) {
                Item::Cell(cell)
            } else if let Some(answer) = shown.answer.checked_sub(1) {
                Item::Answer(answer as u8)
            } else if let Some(id) = offered.pop() {
                state[id].card = card.or(state[id].card);
                Item::Entity(id)
            } else {
                card.map_or(Item::Nobody, Item::Card)
            }
        };
        self.shown.candidates.iter().map(item).collect()
    }
}

impl Asker<'_> {
    /// The entity whose text this is: one in sight if there is any, and of those the newest.
    fn holder(&self, rules: &Ruleset, state: &State) -> Option<EntityId> {
        let has_text = |&id: &EntityId| {
            state.traits(rules, id).any(|traits| match self.origin {
                Origin::Trigger(index) => rules.traits(traits).triggers.contains(&index),
                Origin::Ability(index, _) => rules.traits(traits).abilities.contains(&index),
                Origin::Mode(_) | Origin::Phase => false,
            })
        };
        let is_in_play = |id: EntityId| matches!(state[id].zone, Zone::Board | Zone::Seat);
        let holders = state.all().map(|(id, _)| id).filter(has_text);
        holders.max_by_key(|&id| (is_in_play(id), state[id].arrival))
    }

    fn scope(
        &self,
        rules: &Ruleset,
        state: &State,
        chooser: Seat,
        holder: Option<EntityId>,
        meter: &Meter,
    ) -> Scope {
        let effects = || self.path.iter().map(|&(node, _)| rules.node(node));
        let loops = effects().any(|it| matches!(it, Node::Effect(EffectNode::ForEach { .. })));
        let scope_of = |seat: Seat| Scope {
            this: holder.filter(|&id| state[id].zone != Zone::Seat).unwrap_or(seat.into()),
            each: loops.then_some(Item::Entity(chooser.into())),
            ..Scope::of_seat(seat)
        };
        let asks_chooser = |scope: &Scope| {
            let asked = Evaluator::new(rules, state, scope, meter).seats(self.choose.seats);
            asked.first() == Some(&chooser)
        };
        let mut scopes = state.seats().round_from(state.active_seat()).map(scope_of);
        let mut scope = scopes.find(asks_chooser).unwrap_or_else(|| scope_of(chooser));

        let targets = match self.origin {
            Origin::Ability(_, action) | Origin::Mode(action) => action.targets,
            _ => state[scope.this].card.map_or(ABSENT, |card| rules.card(card).play.targets),
        };
        scope.target = Evaluator::new(rules, state, &scope, meter).entity(targets);
        for effect in effects() {
            if let Node::Effect(EffectNode::Let { local, value, .. }) = *effect {
                let value = Evaluator::new(rules, state, &scope, meter).value(value);
                scope.set_local(local, value);
            }
        }
        scope
    }

    /// The rest of each sequence that the choice is in. A loop is taken to be in its last round.
    fn continuations(&self, rules: &Ruleset) -> Vec<Continuation> {
        let is_sequence =
            |node| matches!(rules.node(node), Node::Effect(EffectNode::Sequence { .. }));
        let sequences = self.path.iter().filter(|&&(node, _)| is_sequence(node));
        sequences.map(|&(node, part)| Continuation::Sequence { node, next: part + 1 }).collect()
    }
}

/// Queues what the match does once the choice and its effect are done.
fn queue_what_follows(rules: &Ruleset, state: &mut State, is_mulligan: bool) {
    let (window, is_secret) = (state.window_or_turn(), state.plans_in_secret(rules));
    let actions = &mut state.pending.turn_actions;
    match &mut state.phases {
        Some(phases) if is_mulligan => {
            (phases.window, phases.next_up) = (None, NextUp::Round);
            actions.push_back(TurnAction::StartMatch);
        }
        None if is_mulligan => actions.extend([TurnAction::StartMatch, TurnAction::StartTurn]),
        Some(phases) if phases.window.is_none_or(|window| window.seats.is_empty()) => {
            phases.window = None;
            phases.next_up = if phases.phase.is_some() { NextUp::Seats } else { NextUp::Phase };
        }
        // Plans that were made in secret run only once every seat has ended its turn.
        _ if is_secret => actions.push_back(TurnAction::EndTurn { window }),
        Some(_) => actions.push_back(TurnAction::ReviewWindow),
        None => {}
    }
}
