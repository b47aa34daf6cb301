//! What a bot can measure in an imagined match: how near each seat is to the ruleset's own ends, and
//! what it holds. What any of that is worth is for the bot to judge.

use super::ImaginedMatch;
use crate::{
    Meter, Ruleset, Seat,
    compiled::{Destination, Event},
    evaluator::Evaluator,
    limits::MAX_STATS,
    nodes::{ABSENT, Node, NodeId, NumberNode, Operator},
    state::{Change, EntityId, Modifier, Scope, Zone},
    tags::Tags,
};

/// How many of the alternatives of `win` and `lose` are measured.
const MAX_GOALS: usize = 8;

/// One way in which a seat wins or loses: one alternative of the ruleset's `win` or `lose`.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub wins: bool,
    condition: NodeId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Hero,
    Board,
    Secret,
    /// A hand or the stack.
    Hand,
}

/// A card in play or in a hand.
pub struct Holding {
    pub owner: Option<Seat>,
    pub place: Place,
    /// An index into the catalogue's cards.
    pub card: usize,
    /// Whether it has come to its place since the match was imagined.
    pub is_new: bool,
    /// Its present stats on the board, and zeros elsewhere.
    pub stats: [i32; MAX_STATS],
    tags: Tags,
}

impl Holding {
    /// Its present tags on the board, as indexes into the catalogue's.
    pub fn tags(&self) -> impl Iterator<Item = usize> {
        self.tags.clone().ascending().map(usize::from)
    }
}

impl Ruleset {
    pub fn goals(&self) -> Vec<Goal> {
        let goal = |wins, condition| Goal { wins, condition };
        let mut open = vec![goal(true, self.game().win), goal(false, self.game().lose)];
        let mut goals = Vec::new();
        while let Some(next) = open.pop() {
            match *self.node(next.condition) {
                Node::Number(NumberNode::Or { a, b })
                    if goals.len() + open.len() + 2 <= MAX_GOALS =>
                {
                    open.extend([goal(next.wins, a), goal(next.wins, b)]);
                }
                _ if next.condition == ABSENT => {}
                _ => goals.push(next),
            }
        }
        goals
    }

    pub fn turn_limit(&self) -> u32 {
        self.game().turn_limit
    }

    /// How many scores decide a match at its turn limit.
    pub fn score_count(&self) -> usize {
        self.game().scores.len()
    }

    /// Whether a team's score is the best of its seats' scores, and not their sum.
    pub fn team_scores_best(&self) -> bool {
        self.game().team_scores_best
    }

    /// Whether any text happens at the start of a turn.
    pub fn has_turn_start_triggers(&self) -> bool {
        self.has_trigger_for(Event::TurnStart, false)
    }
}

impl ImaginedMatch<'_> {
    /// By how much numbers would have to change for the goal to hold for the seat. For
    /// `me.hero.health <= 0`, that is the hero's health.
    pub fn distance(&self, seat: Seat, goal: Goal, meter: &Meter) -> i64 {
        let scope = Scope::of_seat(seat);
        let evaluator = &mut Evaluator::new(self.rules, &self.state, &scope, meter);
        distance(self.rules, evaluator, goal.condition, true)
    }

    /// One of the seat's scores, from 0 to [`Ruleset::score_count`].
    pub fn score(&self, seat: Seat, index: usize, meter: &Meter) -> i64 {
        let score = self.rules.game().scores[index];
        Evaluator::new(self.rules, &self.state, &Scope::of_seat(seat), meter).number(score).into()
    }

    pub fn holdings(&self, meter: &Meter) -> impl Iterator<Item = Holding> {
        let (rules, state) = (self.rules, &self.state);
        meter.charge(2 * state.entities_work());
        state.all().filter_map(move |(id, entity)| {
            let place = match entity.zone {
                Zone::Board if state.is_hero(id) => Place::Hero,
                Zone::Board => Place::Board,
                Zone::Secret => Place::Secret,
                Zone::Hand | Zone::Stack => Place::Hand,
                _ => return None,
            };
            let (mut stats, mut tags) = ([0; MAX_STATS], Tags::default());
            if entity.zone == Zone::Board {
                meter.charge(4 * state.lookup_work(id));
                stats.iter_mut().zip(state.stats(rules, id)).for_each(|(held, now)| *held = now);
                tags = state.tags(rules, id);
            }
            let (card, is_new) = (entity.card?.index(), entity.arrival > self.first_arrivals);
            Some(Holding { owner: entity.owner, place, card, is_new, stats, tags })
        })
    }

    /// The cards that the seat's deck is made of, wherever they are now, as indexes into the catalogue.
    pub fn deck_cards(&self, seat: Seat, meter: &Meter) -> impl Iterator<Item = usize> {
        meter.charge(2 * self.state.entities_work());
        let reshuffled = self.rules.game().reshuffle;
        let circulates = move |zone: Zone| {
            matches!(zone, Zone::Deck | Zone::Hand | Zone::Board | Zone::Stack)
                || zone.destination().map(Destination::index) == reshuffled
        };
        let own = self
            .state
            .entities
            .iter()
            .filter(move |it| it.owner == Some(seat) && circulates(it.zone));
        own.filter_map(|it| Some(it.card?.index()))
    }

    /// Adds to a stat of each of the seat's cards on the board, and says how many those are.
    pub fn raise_stat(&mut self, seat: Seat, stat: usize, amount: i32) -> usize {
        let cards: Vec<EntityId> = self.state.zone(seat, Zone::Board);
        for &entity in &cards {
            let change = Change::Add(stat as u8, amount);
            self.state.modifiers.add(Modifier { entity, change, last_turn: 0 });
        }
        cards.len()
    }

    /// Makes every card as it is printed, and every resource and counter as it starts.
    pub fn undo_changes(&mut self) {
        self.state.modifiers = Default::default();
        self.state.entities.iter_mut().for_each(|entity| entity.wounds = 0);
        let starts = self.rules.compiled.resources.iter().map(|resource| resource.start);
        for seat in self.state.seats.values_mut() {
            let starts = starts.clone().chain(std::iter::repeat(0));
            seat.pools.iter_mut().zip(starts).for_each(|(pool, start)| *pool = start);
        }
    }

    /// How often the dice have been rolled.
    pub fn rolls(&self) -> u64 {
        self.state.dice.rolls
    }

    /// The running phase, from 1, or else 0.
    pub fn phase(&self) -> u32 {
        let phase = self.state.phases.as_ref().and_then(|phases| phases.phase);
        phase.map_or(0, |phase| u32::from(phase) + 1)
    }

    /// The card that the seat knows by this id, and whether it is on the board.
    pub fn card_known_as(&self, seat: Seat, id: u32) -> Option<(u32, bool)> {
        let entity = &self.state[self.state.known_as(seat, id)?];
        Some((entity.card?.0.into(), entity.zone == Zone::Board))
    }
}

/// How far the condition is from having the wanted value. It is 0 if it has it.
fn distance(rules: &Ruleset, evaluator: &mut Evaluator, condition: NodeId, wanted: bool) -> i64 {
    let Node::Number(node) = rules.node(condition) else {
        return (evaluator.holds(condition) != wanted).into();
    };
    if !evaluator.meter.charge(1) {
        return 0;
    }
    let mut excess = |a, b| i64::from(evaluator.number(a)) - i64::from(evaluator.number(b));
    match *node {
        NumberNode::Binary { operator: Operator::Less, a, b } if wanted => {
            (excess(a, b) + 1).max(0)
        }
        NumberNode::Binary { operator: Operator::Less, a, b } => excess(b, a).max(0),
        NumberNode::Binary { operator: Operator::Equal, a, b } if wanted => excess(a, b).abs(),
        NumberNode::Any { set } if !wanted => evaluator.set(set).len() as i64,
        NumberNode::Not { a } => distance(rules, evaluator, a, !wanted),
        NumberNode::And { a, b } | NumberNode::Or { a, b } => {
            let [a, b] = [a, b].map(|side| distance(rules, evaluator, side, wanted));
            let needs_both = matches!(node, NumberNode::And { .. }) == wanted;
            if needs_both { a.saturating_add(b) } else { a.min(b) }
        }
        _ => (evaluator.holds(condition) != wanted).into(),
    }
}
