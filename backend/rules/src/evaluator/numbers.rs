//! Values and conditions.

use super::{Item, Reader};
use crate::{
    Seat, arena,
    compiled::Op,
    state::{Zone, bounded},
};

impl Reader<'_> {
    pub fn number(&mut self, node: u32) -> i32 {
        if self.afford(1) { bounded(self.compute(node)) } else { 0 }
    }

    fn compute(&mut self, index: u32) -> i64 {
        let (rules, scope, turn) = (self.rules, self.scope, self.state.turn);
        let node = rules.node(index);
        let args = &*node.args;
        match node.op {
            Op::Number => node.value.into(),
            Op::Add => self.combine(args, |a, b| a + b),
            Op::Subtract => self.combine(args, |a, b| a - b),
            Op::Multiply => self.combine(args, |a, b| a * b),
            Op::Divide => self.combine(args, |a, b| a.checked_div(b).unwrap_or(0)),
            Op::Remainder => self.combine(args, |a, b| a.checked_rem(b).unwrap_or(0)),
            Op::Equal => self.combine(args, |a, b| (a == b).into()),
            Op::Less => self.combine(args, |a, b| (a < b).into()),
            Op::Min => self.combine(args, i64::min),
            Op::Max => self.combine(args, i64::max),
            Op::Abs => self.number(args[0]).abs().into(),
            Op::Not => (!self.holds(args[0])).into(),
            Op::And => (self.holds(args[0]) && self.holds(args[1])).into(),
            Op::Or => (self.holds(args[0]) || self.holds(args[1])).into(),
            Op::Either => {
                let branch = if self.holds(args[0]) { args[1] } else { args[2] };
                self.number(branch).into()
            }
            Op::Same => {
                let (a, b) = (self.first(args[0]), self.first(args[1]));
                (a.is_some() && a == b).into()
            }
            Op::Count => self.set(args[0]).len() as i64,
            Op::Any => self.first(args[0]).is_some().into(),
            Op::Sum => {
                self.valued(args[0], args[1]).iter().map(|&(value, _)| i64::from(value)).sum()
            }
            Op::Turn => turn.into(),
            Op::Round if rules.catalogue().alternate_turns => turn.div_ceil(2).into(),
            Op::Round => turn.into(),
            Op::ChosenLane => scope.lane.into(),
            Op::EventAmount => scope.event.amount.into(),
            Op::LastAmount => scope.last_amount.into(),
            Op::Roll => {
                let sides = self.number(args[0]).max(0) as usize;
                (self.roll(sides) + 1).min(sides) as i64
            }
            Op::Distance => match (self.place(args[0]), self.place(args[1])) {
                (Some(a), Some(b)) => arena::distance(a, b).into(),
                _ => 0,
            },
            op => {
                let item = args.first().and_then(|&set| self.first(set));
                item.and_then(|item| self.property(op, item, args)).unwrap_or(0).into()
            }
        }
    }

    fn combine(&mut self, args: &[u32], operator: impl Fn(i64, i64) -> i64) -> i64 {
        let a = self.number(args[0]);
        operator(a.into(), self.number(args[1]).into())
    }

    /// What a word says of the first member of its set.
    fn property(&mut self, op: Op, item: Item, args: &[u32]) -> Option<i32> {
        let (rules, state) = (self.rules, self.state);
        let name = || rules.name_at(args[1]);
        Some(match (op, item) {
            (Op::Stat, Item::Card(card)) => rules.printed(card).stats[name()],
            (Op::Stat, _) => state.stat(rules, self.legible(item)?, name()),
            (Op::Tagged, Item::Card(card)) => (rules.printed(card).tags >> name() & 1) as i32,
            (Op::Tagged, _) => (state.tags(rules, self.legible(item)?) >> name() & 1) as i32,
            (Op::OfKind, _) => (rules.card(self.card(item)?).kind as usize == name()).into(),
            (Op::In, _) => self.set(args[1]).contains(&item).into(),
            (Op::Is, _) => {
                let card = self.card(item)?;
                self.set(args[1]).into_iter().any(|other| self.card(other) == Some(card)).into()
            }
            (Op::Pool, _) => self.pool(self.look(item)?.owner, name()),
            (Op::SeatNumber, _) => self.look(item)?.owner.number() as i32,
            (Op::Acts, _) => state.acts(self.look(item)?.owner).into(),
            (Op::LanesLed, _) => self.lanes_led(self.look(item)?.owner, args[1]),
            (Op::Lane, _) => self.look(item)?.lane.into(),
            (Op::Wounds, _) => state[self.legible(item)?].wounds,
            (Op::Fresh, _) => (u32::from(self.noticed(item)?.arrival_turn) == state.turn).into(),
            (Op::Mine, _) => (self.look(item)?.owner == self.scope.seat).into(),
            (Op::FaceDown, _) => self.look(item)?.face_down.into(),
            (Op::Advance, _) => arena::facing(self.look(item)?.owner, self.position(item)?).y,
            _ => 0,
        })
    }

    fn noticed(&self, item: Item) -> Option<&crate::state::Entity> {
        let entity = self.look(item)?;
        self.blind.is_none_or(|seat| entity.noticed_by().has(seat.into())).then_some(entity)
    }

    fn pool(&self, seat: Seat, index: usize) -> i32 {
        let is_counter = index >= self.rules.compiled.resources.len();
        let hidden = is_counter && self.blind == Some(seat.other());
        if hidden { 0 } else { self.state.seat(seat).pools[index] }
    }

    fn lanes_led(&mut self, seat: Seat, value: u32) -> i32 {
        let state = self.state;
        self.afford(state.entities.len() / 8);
        let mut leads = vec![0_i64; self.rules.catalogue().lanes.len() + 1];
        for id in state.oldest_first(|entity| entity.zone == Zone::Board) {
            let worth = i64::from(self.with(Item::Entity(id), |reader| reader.number(value)));
            leads[usize::from(state[id].lane)] +=
                if state[id].owner == seat { worth } else { -worth };
        }
        leads[1..].iter().filter(|&&lead| lead > 0).count() as i32
    }
}
