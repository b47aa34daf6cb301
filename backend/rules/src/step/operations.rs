//! Carries out an operation: evaluates its parameters, and calls the code that makes the change.

use carom_protocol::EventKind;

use super::{FullEvent, Resolver};
use crate::{
    Seat, SeatSet,
    compiled::{Event, EventName},
    nodes::{ABSENT, NodeId, Operation},
    state::{EntityId, EventFacts, Item, Scope, bounded},
};

/// What an effect did, which the next one reads as `last.targets` and `last.amount`.
#[derive(Default)]
pub(super) struct EffectResult {
    pub targets: Vec<EntityId>,
    /// The total damage or healing. With none, `last.amount` is the number of targets.
    pub amount: Option<i32>,
}

impl EffectResult {
    pub fn add(&mut self, target: EntityId, amount: i32) {
        if amount > 0 {
            self.targets.push(target);
            self.amount = Some(bounded(i64::from(self.amount.unwrap_or(0)) + i64::from(amount)));
        }
    }
}

impl From<Vec<EntityId>> for EffectResult {
    fn from(targets: Vec<EntityId>) -> Self {
        Self { targets, amount: None }
    }
}

impl Resolver<'_> {
    pub(super) fn apply(&mut self, scope: &mut Scope, operation: &Operation) {
        let cause = scope.cause;
        let result = match *operation {
            Operation::Damage { amount, targets, source } => {
                self.damage_all(scope, amount, targets, source)
            }
            Operation::Heal { amount, targets } => self.heal_all(scope, amount, targets),
            Operation::Attack(ref attack) => self.attack_all(scope, attack),
            Operation::Destroy { targets } => self.each(scope, targets, Self::destroy),
            Operation::Discard { targets } => {
                self.each(scope, targets, |resolver, id| resolver.discard(cause, id))
            }
            Operation::Reveal { targets } => {
                self.each(scope, targets, |resolver, id| resolver.reveal(cause, id))
            }
            Operation::Silence { targets } => {
                self.each(scope, targets, |resolver, id| resolver.silence(cause, id))
            }
            Operation::Transform { card, targets } => self.transform_all(scope, card, targets),
            Operation::Make(ref make) => self.make_all(scope, make),
            Operation::Move(ref movement) => self.move_all(scope, movement),
            Operation::Draw { count, seats, from } => self.draw_all(scope, count, seats, from),
            Operation::Raise { event, targets, amount } => {
                self.raise(scope, event, targets, amount)
            }
            Operation::CopyTriggers(ref copy) => self.copy_triggers(scope, copy),
            Operation::Counter { plays, into } => {
                self.each(scope, plays, |resolver, id| resolver.counter(scope, id, into))
            }
            Operation::Swap { pair } => self.swap(scope, pair),
            Operation::SetClosed { lanes, closed } => {
                self.each(scope, lanes, |resolver, id| resolver.set_closed(cause, id, closed))
            }
            Operation::Modify(ref modify) => self.modify(scope, modify),
            Operation::Shoot(ref shoot) => self.shoot(scope, shoot),
            Operation::Push(ref push) => self.push(scope, push),
            Operation::Blast(ref blast) => self.blast(scope, blast),
            // The rest leave `last` as it is.
            Operation::Remember { memory, value, targets } => {
                return self.remember(scope, memory, value, targets);
            }
            Operation::After { turns, body } => return self.delay_by_turns(scope, turns, body),
            Operation::AtNext(ref wait) => return self.delay_until_event(scope, wait),
            Operation::Steer(steering) => return self.steer(scope, steering),
            Operation::Eliminate { seats } => {
                let seats = self.read(scope, |evaluator| evaluator.seats(seats));
                return self.eliminate_by_effect(seats.into_iter().collect());
            }
            Operation::EndMatch { condition } => {
                self.state.pending.ends_match |= self.read(scope, |it| it.holds(condition));
                return;
            }
            Operation::Choose(ref choose) => return self.ask(scope, choose),
            Operation::Gain { amounts, seats } => return self.gain(scope, amounts, seats),
            Operation::Amend(amendment) => return self.amend(scope, amendment),
            Operation::Shuffle { seats, zone } => {
                let owners = self.read(scope, |evaluator| evaluator.owners(seats));
                return self.shuffle_all(cause, owners, zone);
            }
            Operation::Win { seats } => {
                return self.for_seats(scope, seats, |resolver, seat| {
                    resolver.state.seat_mut(seat).won = true
                });
            }
        };
        scope.last_amount = result.amount.unwrap_or(result.targets.len() as i32);
        scope.last = result.targets.into_iter().map(Item::Entity).collect();
    }

    /// Calls `act` on each entity of a set, and collects those for which it returned true.
    pub(super) fn each(
        &mut self,
        scope: &Scope,
        set: NodeId,
        mut act: impl FnMut(&mut Self, EntityId) -> bool,
    ) -> EffectResult {
        let mut targets = self.read(scope, |evaluator| evaluator.entities(set));
        targets.retain(|&id| self.spend_effect() && act(self, id));
        targets.into()
    }

    fn for_seats(&mut self, scope: &Scope, set: NodeId, mut act: impl FnMut(&mut Self, Seat)) {
        self.read(scope, |evaluator| evaluator.seats(set))
            .into_iter()
            .for_each(|seat| act(self, seat));
    }

    fn transform_all(&mut self, scope: &Scope, card: NodeId, targets: NodeId) -> EffectResult {
        let model =
            self.read(scope, |it| it.first(card).and_then(|model| Some((model, it.card(model)?))));
        let Some((model, card)) = model else { return EffectResult::default() };
        let hidden = self.must_hide_likeness_of(model);
        self.each(scope, targets, |resolver, id| resolver.transform(scope.cause, id, card, hidden))
    }

    fn draw_all(
        &mut self,
        scope: &Scope,
        count: NodeId,
        seats: NodeId,
        from: NodeId,
    ) -> EffectResult {
        let (count, from) =
            self.read(scope, |it| (it.number(count), (from != ABSENT).then(|| it.entities(from))));
        let mut drawn = Vec::new();
        self.for_seats(scope, seats, |resolver, seat| {
            drawn.extend(match &from {
                Some(cards) => resolver.draw_from(scope.cause, seat, count, cards),
                None => resolver.draw(scope.cause, seat, count),
            })
        });
        drawn.into()
    }

    fn raise(
        &mut self,
        scope: &Scope,
        name: EventName,
        targets: NodeId,
        amount: NodeId,
    ) -> EffectResult {
        let Some(about) = name.own() else { return EffectResult::default() };
        let mut raised = self.amounts_for(scope, amount, targets);
        raised.retain(|_| self.spend_effect());
        for &(amount, target) in &raised {
            // Only those who see both cards are told, since the event's name may say what either is.
            let audience = self.state[scope.this]
                .face_visible_to()
                .intersection(self.state[target].face_visible_to());
            let (source, told) =
                (self.snapshot(scope.this), self.event_about(EventKind::Raised, target));
            let cause =
                self.emit(scope.cause, FullEvent { source, name: about, amount, audience, ..told });
            let facts =
                EventFacts { source: Some(scope.this), amount, about, ..EventFacts::about(target) };
            self.queue_triggers(cause, Event::Own, facts);
        }
        raised.into_iter().map(|(_, target)| target).collect::<Vec<_>>().into()
    }

    /// A resource or a counter that seats share gains once, however many of them are named.
    fn gain(&mut self, scope: &Scope, amounts: NodeId, seats: NodeId) {
        let amounts = self.read(scope, |evaluator| evaluator.amounts(amounts));
        let owners = self.read(scope, |evaluator| evaluator.owners(seats));
        for (index, &owner) in owners.iter().enumerate() {
            for &(pool, amount) in &amounts {
                let is_first_of = |holders: SeatSet| {
                    !owners[..index].iter().flatten().any(|&it| holders.contains(it))
                };
                let gains = if self.rules.is_shared_pool(pool) {
                    index == 0
                } else {
                    owner.is_some_and(|seat| {
                        is_first_of(self.state.pool_holders(self.rules, seat, pool))
                    })
                };
                if gains {
                    self.add_to_pool(scope.cause, owner.unwrap_or(scope.seat), pool, amount);
                }
            }
        }
    }

    fn add_to_pool(&mut self, cause: u32, seat: Seat, pool: usize, amount: i32) {
        let before = self.state.seat(seat).pools[pool];
        let after = self.set_pool(seat, pool, bounded(i64::from(before) + i64::from(amount)));
        if after != before && pool < self.rules.compiled.resources.len() {
            let full_event = FullEvent::new(EventKind::ResourceChanged, seat);
            self.emit(cause, FullEvent { name: pool as u32, amount: after - before, ..full_event });
        }
    }

    /// Sets a resource, within its limits, or a counter. Returns the value that it now has.
    pub(super) fn set_pool(&mut self, seat: Seat, pool: usize, value: i32) -> i32 {
        let resource = self.rules.compiled.resources.get(pool);
        let value = resource.map_or(value, |resource| value.clamp(0, resource.max));
        self.state.store_pool(self.rules, seat, pool, value);
        self.auras_stale |= !self.state.auras_ignore_amounts;
        value
    }
}
