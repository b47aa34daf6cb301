//! Selectors.

use std::cmp::Reverse;

use super::{Item, ROLL_READS, Reader};
use crate::{
    arena,
    compiled::Op,
    state::{CardId, Entity, EntityId, Zone},
};

impl Reader<'_> {
    /// The first member, without making a list where the word has only one.
    pub fn first(&mut self, index: u32) -> Option<Item> {
        let (node, state, scope) = (self.rules.node(index), self.state, self.scope);
        if !self.afford(1) {
            return None;
        }
        let entity = match node.op {
            Op::It => return self.it,
            Op::Each => return scope.each,
            Op::Card => return Some(Item::Card(CardId(self.rules.name_at(node.args[0]) as u16))),
            Op::Nothing => None,
            Op::This => Some(scope.this),
            Op::Target => scope.target,
            Op::Origin => scope
                .origin
                .or(state[scope.this].position.map(|_| scope.this))
                .or(state.seat(scope.seat).hero),
            Op::Me => Some(scope.seat.into()),
            Op::Opponent => Some(scope.seat.other().into()),
            Op::Owner => Some(state[self.entity(node.args[0])?].owner.into()),
            Op::Hero => state.seat(state[self.entity(node.args[0])?].owner).hero,
            Op::EventSource => scope.event.source,
            Op::EventTarget => scope.event.target,
            _ => return self.many(index)?.first().copied(),
        };
        entity.map(Item::Entity)
    }

    pub fn set(&mut self, node: u32) -> Vec<Item> {
        self.many(node).unwrap_or_else(|| self.first(node).into_iter().collect())
    }

    /// Each member with its value.
    pub fn valued(&mut self, set: u32, value: u32) -> Vec<(i32, Item)> {
        let members = self.set(set).into_iter();
        members.map(|item| (self.with(item, |reader| reader.number(value)), item)).collect()
    }

    /// None for the words that never have more than one member.
    fn many(&mut self, index: u32) -> Option<Vec<Item>> {
        let (rules, scope) = (self.rules, self.scope);
        let node = rules.node(index);
        let args = &*node.args;
        if !self.afford(1) {
            return Some(Vec::new());
        }
        let members = match node.op {
            Op::LastTargets => scope.last.clone(),
            Op::Chosen | Op::Offered => scope.chosen.clone(),
            Op::Hand => self.zones(args[0], Zone::Hand),
            Op::Deck => self.zones(args[0], Zone::Deck),
            Op::Board => self.zones(args[0], Zone::Board),
            Op::Secrets => self.zones(args[0], Zone::Secret),
            Op::Discards => self.zones(args[0], Zone::Discard),
            Op::Friends => self.scan(|it| it.zone == Zone::Board && it.owner == scope.seat),
            Op::Foes => self.scan(|it| it.zone == Zone::Board && it.owner != scope.seat),
            Op::Everyone => self.scan(|it| it.zone == Zone::Board),
            Op::Cards => {
                self.afford(rules.compiled.cards.len() / 8);
                let cards =
                    (0..).zip(&rules.catalogue().cards).filter(|(_, card)| card.collectible);
                cards.map(|(index, _)| Item::Card(CardId(index))).collect()
            }
            Op::Filter => {
                self.keep(args[0], |reader, item| reader.with(item, |it| it.holds(args[1])))
            }
            Op::Union | Op::Without => self.merge(node.op, args),
            Op::OrElse => Some(self.set(args[0]))
                .filter(|members| !members.is_empty())
                .unwrap_or_else(|| self.set(args[1])),
            Op::Random => self.random(args),
            Op::Highest | Op::Lowest => {
                let mut members = self.valued(args[0], args[1]);
                let sign = if node.op == Op::Highest { 1 } else { -1 };
                members.sort_by_key(|&(value, _)| Reverse(value * sign));
                self.take(members.into_iter().map(|(_, item)| item), args[2])
            }
            Op::First => {
                let members = self.set(args[0]);
                self.take(members, args[1])
            }
            Op::Newest => {
                let members = self.set(args[0]);
                self.take(members.into_iter().rev(), args[1])
            }
            Op::Neighbours => self.entity(args[0]).map_or(Vec::new(), |id| self.neighbours(id)),
            Op::Here => {
                let lane = Some(self.state[scope.this].lane).filter(|&lane| lane != 0);
                let lane = lane.unwrap_or(scope.lane);
                self.keep(args[0], |reader, item| {
                    reader.look(item).is_some_and(|it| it.lane == lane)
                })
            }
            Op::Within => self.within(args),
            Op::Nearest => self.nearest(args),
            _ => return None,
        };
        self.afford(members.len() / 4);
        Some(members)
    }

    fn scan(&mut self, fits: impl Fn(&Entity) -> bool) -> Vec<Item> {
        self.afford(self.state.entities.len() / 8);
        self.state.oldest_first(fits).into_iter().map(Item::Entity).collect()
    }

    fn zones(&mut self, seats: u32, zone: Zone) -> Vec<Item> {
        let seats = self.seats(seats);
        self.scan(|entity| entity.zone == zone && seats.contains(&entity.owner))
    }

    fn keep(&mut self, set: u32, mut fits: impl FnMut(&mut Self, Item) -> bool) -> Vec<Item> {
        let mut members = self.set(set);
        members.retain(|&item| fits(self, item));
        members
    }

    fn take(&mut self, members: impl IntoIterator<Item = Item>, count: u32) -> Vec<Item> {
        members.into_iter().take(self.number(count).max(0) as usize).collect()
    }

    fn merge(&mut self, op: Op, args: &[u32]) -> Vec<Item> {
        let (mut a, mut b) = (self.set(args[0]), self.set(args[1]));
        if !self.afford(a.len() * b.len() / 16) {
            return Vec::new();
        }
        if op == Op::Union {
            b.retain(|item| !a.contains(item));
            a.append(&mut b);
        } else {
            a.retain(|item| !b.contains(item));
        }
        a
    }

    fn random(&mut self, args: &[u32]) -> Vec<Item> {
        let (mut members, mut picks) = (self.set(args[0]), Vec::new());
        // It rolls for picks that it cannot make too, or later rolls would tell how many fitted.
        let count = self.number(args[1]).clamp(0, crate::limits::MAX_DECK_CARDS as i32) as usize;
        self.afford(ROLL_READS * count);
        let mut below = self.dice.as_mut().map(|dice| dice.series(count as u64));
        for _ in 0..count {
            let at = below.as_mut().map_or(0, |below| below(members.len()));
            if at < members.len() {
                picks.push(members.remove(at));
            }
        }
        picks
    }

    fn neighbours(&mut self, id: EntityId) -> Vec<Item> {
        let state = self.state;
        self.afford(state.entities.len() / 4);
        let arrival = |other: &EntityId| state[*other].arrival;
        let left = state.row_mates(id).filter(|it| arrival(it) < arrival(&id)).max_by_key(arrival);
        let right = state.row_mates(id).filter(|it| arrival(it) > arrival(&id)).min_by_key(arrival);
        left.into_iter().chain(right).map(Item::Entity).collect()
    }

    fn within(&mut self, args: &[u32]) -> Vec<Item> {
        let radius = self.number(args[1]);
        let Some(centre) = self.place(args[2]) else { return Vec::new() };
        self.keep(args[0], |reader, item| {
            item.entity().is_some_and(|id| reader.state.reaches(reader.rules, id, centre, radius))
        })
    }

    fn nearest(&mut self, args: &[u32]) -> Vec<Item> {
        let Some(centre) = self.place(args[1]) else { return Vec::new() };
        let mut members = self.keep(args[0], |reader, item| reader.position(item).is_some());
        members
            .sort_by_cached_key(|&item| self.position(item).map(|at| arena::distance(at, centre)));
        self.take(members, args[2])
    }
}
