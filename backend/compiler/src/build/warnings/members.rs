//! What can be told of a set's members without playing: where they may be, and which cards they may
//! be. Whatever cannot be told is taken to be anything, so that no warning rests on a guess.

use std::collections::BTreeSet;

use carom_rules::compiled::{Compiled, Destination, Op, Type};

use super::{name_in, places::Places};

/// The most groups that a set is told by. With more, it may be any card.
const MAX_GROUPS: usize = 32;

/// Some of the ruleset's cards.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Group {
    Card(u32),
    Kind(u32),
    Tag(u32),
    /// Those that can ever be in the zone with this [`Destination::bit`].
    In(u32),
}

#[derive(Clone)]
pub(super) struct Members {
    pub places: Places,
    /// Each member is in one of these groups. With `None` it may be any card.
    pub groups: Option<BTreeSet<Group>>,
}

impl Members {
    pub const ANY: Self = Self::at(Places::ANY);
    pub const NONE: Self = Self { places: Places::NONE, groups: Some(BTreeSet::new()) };

    pub const fn at(places: Places) -> Self {
        Self { places, groups: None }
    }

    pub fn of(places: Places, group: Group) -> Self {
        Self { places, groups: Some([group].into()) }
    }

    pub fn or(self, other: Self) -> Self {
        Self { places: self.places.or(other.places), groups: either(self.groups, other.groups) }
    }
}

fn either(a: Option<BTreeSet<Group>>, b: Option<BTreeSet<Group>>) -> Option<BTreeSet<Group>> {
    let all = &a? | &b?;
    (all.len() <= MAX_GROUPS).then_some(all)
}

/// What the words that refer to a running effect's surroundings stand for.
#[derive(Clone)]
pub(super) struct Surroundings {
    pub this: Members,
    pub target: Members,
    pub event_target: Members,
    pub each: Members,
    pub chosen: Members,
    pub locals: Vec<Members>,
}

impl Surroundings {
    pub const UNKNOWN: Self = Self {
        this: Members::ANY,
        target: Members::ANY,
        event_target: Members::ANY,
        each: Members::ANY,
        chosen: Members::ANY,
        locals: Vec::new(),
    };

    pub fn all(&mut self) -> impl Iterator<Item = &mut Members> {
        let Self { this, target, event_target, each, chosen, locals } = self;
        [this, target, event_target, each, chosen].into_iter().chain(locals)
    }

    /// Entities may have changed zone since they were named.
    pub fn forget_places(&mut self) {
        for members in self.all() {
            members.places = members.places.after_a_move();
        }
    }

    pub fn name(&mut self, local: u32, members: Members) {
        self.locals.resize(local as usize, Members::ANY);
        self.locals.push(members);
    }

    pub fn members(&self, out: &Compiled, node: u32) -> Members {
        use Op::*;
        let written = &out.nodes[node as usize];
        let arg = |index: usize| self.members(out, written.args[index]);
        let zone = |zone: Destination| {
            let places = Places::of_seats_zone(zone, is_of_opponents(out, written.args[0]));
            Members::of(places, Group::In(zone.bit()))
        };
        match written.op() {
            Nothing => Members::NONE,
            This => self.this.clone(),
            Target | Targets | NthTarget => self.target.clone(),
            EventTarget => self.event_target.clone(),
            Each => self.each.clone(),
            Chosen => self.chosen.clone(),
            Local => {
                let local = self.locals.get(name_in(out, written, 0) as usize);
                local.cloned().unwrap_or(Members::ANY)
            }
            Bind => {
                let mut inner = self.clone();
                inner.name(name_in(out, written, 0), arg(1));
                inner.members(out, written.args[2])
            }
            Hero | Board | Friends | Foes | Everyone | Occupants => {
                Members::of(Places::BOARD, Group::In(Destination::Board.bit()))
            }
            Hand => zone(Destination::Hand),
            Deck => zone(Destination::Deck),
            Secrets => zone(Destination::Secrets),
            Discards => zone(Destination::Discards),
            Zone => Destination::from_index(name_in(out, written, 1)).map_or(Members::ANY, zone),
            Stack => Members::at(Places::STACK),
            Lanes => Members::at(Places::LANE),
            Cards => Members::at(Places::PRINTED),
            Card => Members::of(Places::PRINTED, Group::Card(name_in(out, written, 0))),
            Printed => Members { places: Places::PRINTED, ..arg(0) },
            Numbers | Answer | Cells | Cell | CellAt | ChosenCell | Adjacent | Reachable | Path
            | Between => Members::at(Places::VALUE),
            Filter => {
                let set = arg(0);
                Members { groups: self.passing(out, written.args[1]).or(set.groups), ..set }
            }
            Union | OrElse => arg(0).or(arg(1)),
            Without | Random | Highest | Lowest | First | Newest | Here | Within | Nearest
            | InRange => arg(0),
            other if other.word().is_some_and(|word| word.gives == Type::Seats) => {
                Members::at(Places::SEAT)
            }
            _ => Members::ANY,
        }
    }

    /// The groups of which a member must be in one to pass a filter's condition.
    fn passing(&self, out: &Compiled, condition: u32) -> Option<BTreeSet<Group>> {
        let written = &out.nodes[condition as usize];
        let side = |index: usize| self.passing(out, written.args[index]);
        let is_of_member =
            written.args.first().is_some_and(|&arg| out.nodes[arg as usize].op() == Op::It);
        match written.op() {
            Op::And => side(0).or_else(|| side(1)),
            Op::Or => either(side(0), side(1)),
            Op::OfKind if is_of_member => Some([Group::Kind(name_in(out, written, 1))].into()),
            Op::Tagged if is_of_member => Some([Group::Tag(name_in(out, written, 1))].into()),
            Op::Is | Op::In if is_of_member => self.members(out, written.args[1]).groups,
            _ => None,
        }
    }
}

/// Whether the node is `opponent`, or the `opponents` of `me`.
fn is_of_opponents(out: &Compiled, seats: u32) -> bool {
    let seats = &out.nodes[seats as usize];
    seats.op() == Op::Opponent
        || (seats.op() == Op::Opponents && out.nodes[seats.args[0] as usize].op() == Op::Me)
}
