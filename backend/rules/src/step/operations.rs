//! Carries out an operation: evaluates its parameters, and calls the code that makes the change.

use carom_protocol::EventKind;

use super::{FullEvent, Resolver, zones::Placement};
use crate::{
    Seat,
    nodes::{Make, Move, NodeId, Operation},
    state::{Aim, EntityId, Item, Scope, bounded},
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
            Operation::Draw { count, seats } => self.draw_all(scope, count, seats),
            Operation::Modify(ref modify) => self.modify(scope, modify),
            Operation::Shoot(ref shoot) => self.shoot(scope, shoot),
            Operation::Push(ref push) => self.push(scope, push),
            Operation::Blast(ref blast) => self.blast(scope, blast),
            // The rest act on no entity, and leave `last` as it is.
            Operation::Choose(ref choose) => return self.ask(scope, choose),
            Operation::Gain { amounts, seats } => return self.gain(scope, amounts, seats),
            Operation::Amend(amendment) => return self.amend(scope, amendment),
            Operation::Shuffle { seats } => return self.for_seats(scope, seats, Self::shuffle),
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

    fn draw_all(&mut self, scope: &Scope, count: NodeId, seats: NodeId) -> EffectResult {
        let count = self.read(scope, |evaluator| evaluator.number(count));
        let mut drawn = Vec::new();
        self.for_seats(scope, seats, |resolver, seat| {
            drawn.extend(resolver.draw(scope.cause, seat, count))
        });
        drawn.into()
    }

    fn gain(&mut self, scope: &Scope, amounts: NodeId, seats: NodeId) {
        let amounts = self.read(scope, |evaluator| evaluator.amounts(amounts));
        self.for_seats(scope, seats, |resolver, seat| {
            for &(pool, amount) in &amounts {
                let before = resolver.state.seat(seat).pools[pool];
                let after =
                    resolver.set_pool(seat, pool, bounded(i64::from(before) + i64::from(amount)));
                if after != before && pool < resolver.rules.compiled.resources.len() {
                    let full_event = FullEvent::new(EventKind::ResourceChanged, seat);
                    resolver.emit(
                        scope.cause,
                        FullEvent { name: pool as u32, amount: after - before, ..full_event },
                    );
                }
            }
        });
    }

    /// Sets a resource, within its limits, or a counter. Returns the value that it now has.
    pub(super) fn set_pool(&mut self, seat: Seat, pool: usize, value: i32) -> i32 {
        let resource = self.rules.compiled.resources.get(pool);
        let value = resource.map_or(value, |resource| value.clamp(0, resource.max));
        self.state.seat_mut(seat).pools[pool] = value;
        self.auras_stale = true;
        value
    }

    fn make_all(&mut self, scope: &Scope, make: &Make) -> EffectResult {
        let (models, seats, lane, at) = self.read(scope, |it| {
            (
                it.set(make.models),
                it.seats(make.seats),
                it.optional_number(make.lane),
                it.place(make.at),
            )
        });
        let maker = &self.state[scope.this];
        let own_lane = [maker.lane, scope.lane].into_iter().find(|&lane| lane != 0);
        let aimed = if let Aim::Point(place) = scope.aim { Some(place) } else { None };
        let (lane, at) = (lane.or(own_lane.map(i32::from)), at.or(aimed).or(maker.position));
        let mut made = Vec::new();
        for seat in seats {
            for &model in &models {
                if self.spend_effect() {
                    let placement = Placement { lane, at, ..Placement::new(seat, make.into) };
                    made.extend(self.make(scope.cause, model, make.is_copy, placement));
                }
            }
        }
        made.into()
    }

    fn move_all(&mut self, scope: &Scope, movement: &Move) -> EffectResult {
        let (side, lane, at) = self.read(scope, |it| {
            (
                it.seats(movement.side).first().copied(),
                it.optional_number(movement.lane),
                it.place(movement.at),
            )
        });
        self.each(scope, movement.targets, |resolver, id| {
            let entity = &resolver.state[id];
            let Some(into) = movement.into.or(entity.zone.destination()) else { return false };
            let placement =
                Placement { lane, at, ..Placement::new(side.unwrap_or(entity.owner), into) };
            resolver.transfer(scope.cause, id, placement)
        })
    }
}
