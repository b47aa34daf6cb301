//! Choices, for whose answer the match waits: a `choose` within an effect, and the mulligan.

use carom_protocol::{EventKind, Level};

use super::{FullEvent, Resolver, zones::Placement};
use crate::{
    Limit, Seat,
    compiled::{Destination, SeenBy},
    limits::{MAX_CANDIDATES, MAX_LISTED},
    nodes::Choose,
    state::{Choice, Entity, Item, Scope, Zone},
    work,
};

impl Choice {
    fn picked(&self, picks: &[u32]) -> Vec<Item> {
        picks.iter().map(|&pick| self.candidates[pick as usize]).collect()
    }
}

impl Resolver<'_> {
    pub(super) fn ask(&mut self, scope: &mut Scope, choose: &Choose) {
        let (candidates, seats, most, least, ordered) = self.read(scope, |it| {
            (
                it.set(choose.candidates),
                it.seats(choose.seats),
                it.number(choose.picks),
                it.optional_number(choose.at_least),
                it.optional_number(choose.ordered).is_some_and(|holds| holds != 0),
            )
        });
        self.meter.charge(work::each(candidates.len(), work::SORTED));
        scope.chosen = self.candidates_to_show(candidates);
        let preferred = self.read(scope, |evaluator| evaluator.set(choose.default));
        let candidates = std::mem::take(&mut scope.chosen);
        self.meter.charge(work::pass(candidates.len() * preferred.len()));
        let max_picks = most.clamp(0, candidates.len() as i32) as u32;
        let min_picks = least.unwrap_or(most).clamp(0, max_picks as i32) as u32;

        let (mut default, others): (Vec<_>, Vec<_>) = (0..candidates.len() as u32)
            .partition(|&at| preferred.contains(&candidates[at as usize]));
        let count = (default.len() as u32).clamp(min_picks, max_picks);
        default.extend(others);
        default.truncate(count as usize);

        let prompt = choose.prompt;
        let choice =
            Choice { prompt, candidates, min_picks, max_picks, default, mulligan: false, ordered };
        // A `before` trigger takes the default at once, because the event that it interrupts is
        // half done and cannot be saved in the state. So does a seat that is out.
        match seats.first() {
            Some(&seat)
                if max_picks > 0
                    && self.proposals.is_empty()
                    && !self.state.is_eliminated(seat) =>
            {
                self.open(scope.cause, seat, choice)
            }
            _ => scope.chosen = choice.picked(&choice.default),
        }
    }

    /// The candidates as a player is shown them. Cards from a deck or a hidden zone are sorted by the
    /// catalogue, so that their order reveals nothing of that zone's.
    fn candidates_to_show(&mut self, mut candidates: Vec<Item>) -> Vec<Item> {
        let entity = |item: &Item| item.entity().map(|id| &self.state[id]);
        let offers_seats = Level::needed_for(self.rules.catalogue()) > Level::FIRST;
        let is_offered = |zone: Zone| zone.holds_cards() || (zone == Zone::Seat && offers_seats);
        candidates.retain(|item| {
            *item != Item::Nobody && entity(item).is_none_or(|it| is_offered(it.zone))
        });
        let is_in_hidden_order = |it: &&Entity| match it.zone {
            Zone::Declared(_) => it.seen_by != SeenBy::All && !it.face_down,
            zone => zone == Zone::Deck,
        };
        candidates.sort_by_key(|item| entity(item).filter(is_in_hidden_order).map(|it| it.card));
        let is_small =
            |item: &Item| matches!(item, Item::Cell(_) | Item::Number(_) | Item::Answer(_));
        let most = if candidates.iter().all(is_small) { MAX_LISTED } else { MAX_CANDIDATES };
        if candidates.len() > most {
            self.note_limit(Limit::Candidates);
            candidates.truncate(most);
        }
        candidates
    }

    pub(super) fn offer_mulligan(&mut self, seat: Seat) {
        let hand = self.state.zone(seat, Zone::Hand);
        if let Some(prompt) = self.rules.game().mulligan
            && !hand.is_empty()
        {
            let choice = Choice {
                prompt,
                min_picks: 0,
                max_picks: hand.len() as u32,
                candidates: hand.into_iter().map(Item::Entity).collect(),
                default: Vec::new(),
                mulligan: true,
                ordered: false,
            };
            self.open(0, seat, choice);
        }
    }

    fn open(&mut self, cause: u32, seat: Seat, choice: Choice) {
        self.emit(
            cause,
            FullEvent { name: choice.prompt, ..FullEvent::new(EventKind::ChoiceOpened, seat) },
        );
        let seat = self.state.seat_mut(seat);
        seat.choices_asked += 1;
        seat.choice = Some(Box::new(choice));
    }

    /// Answers the seat's open choice with picks that have been checked, or else with its default.
    pub(super) fn answer(&mut self, seat: Seat, picks: Option<&[u32]>) {
        let Some(choice) = self.state.seat_mut(seat).choice.take() else { return };
        let chosen = choice.picked(picks.unwrap_or(&choice.default));
        let event_number = self.emit(
            0,
            FullEvent { name: choice.prompt, ..FullEvent::new(EventKind::ChoiceMade, seat) },
        );
        if choice.mulligan {
            self.redraw(event_number, seat, &chosen);
        } else if let Some(running) = self.state.pending.stack.last_mut() {
            (running.scope.chosen, running.scope.cause) = (chosen, event_number);
        }
    }

    /// Carries out a mulligan. The returned cards go under the deck first, so that none of them is
    /// drawn again while other cards are left.
    fn redraw(&mut self, cause: u32, seat: Seat, returned: &[Item]) {
        for id in returned.iter().filter_map(|item| item.entity()) {
            self.put_and_emit(
                cause,
                EventKind::Moved,
                id,
                Placement::new(seat, Destination::DeckBottom),
            );
        }
        for _ in returned {
            if let Some(top) = self.top_card(seat) {
                self.put_and_emit(
                    cause,
                    EventKind::Drew,
                    top,
                    Placement::new(seat, Destination::Hand),
                );
            }
        }
        if !returned.is_empty() {
            self.shuffle_deck(seat);
        }
        self.zone_changes.clear();
    }
}
