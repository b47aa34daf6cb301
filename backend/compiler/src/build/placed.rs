//! Cards that are in place from the start: in zones, on the board and as the lanes.

use carom_rules::{
    compiled::{Amount, Destination, End, Names, Placed, ZoneRules},
    limits::{MAX_DECK_CARDS, MAX_DECLARED_ZONE_CARDS, MAX_NEUTRAL_ON_BOARD, MAX_NUMBER},
};

use super::{Builder, arena::COORDINATE};
use crate::{
    document::{Data, Value},
    keys,
};

impl Builder<'_> {
    pub(super) fn starting_cards(&mut self) {
        let board = self.root.get("board");
        if let Some(list) = board.and_then(|board| board.get("cards")) {
            let written = list.items().iter().map(|card| (card, Destination::Board)).collect();
            let mut taken_cells = self.out.game.hero_cells.clone();
            let cards = self.listed_cards(written, true, &mut taken_cells);
            self.start_with(list, cards, true);
        }
        let own = [("deck", Destination::Deck), ("hand", Destination::Hand)];
        let own = own.map(|(name, zone)| (name.to_owned(), zone, false));
        let declared = (0..).zip(self.out.catalogue.zones.clone());
        let declared = declared
            .map(|(index, it)| (it.name, Destination::Declared(index, End::Usual), it.shared));
        for (name, zone, is_neutral) in own.into_iter().chain(declared) {
            if let Some(list) =
                self.root.get("zones").and_then(|zones| zones.get(&name)?.get("cards"))
            {
                let cards = self.cards_of_zone(list, zone);
                self.start_with(list, cards, is_neutral);
            }
        }
        if let Some(board) = board {
            self.locations(board);
        }
    }

    /// Adds to the neutral cards, or to those of each seat.
    fn start_with(&mut self, list: &Value, cards: Vec<Placed>, is_neutral: bool) {
        let game = &mut self.out.game;
        let (all, most, whose) = if is_neutral {
            (&mut game.neutral_cards, MAX_DECLARED_ZONE_CARDS, "neutral cards")
        } else {
            (&mut game.seat_cards, MAX_DECK_CARDS, "cards for each seat, besides its deck")
        };
        all.extend(cards);
        if all.len() > most as usize {
            self.report
                .error(list.key_at, format!("a match may start with {most} {whose} at most"));
        }
    }

    /// How many cards of one owner fit in a zone that may start with some.
    pub(super) fn zone_room(&self, zone: Destination) -> usize {
        let room = match zone {
            Destination::Declared(index, _) => {
                self.out.zones[ZoneRules::USUAL.len() + usize::from(index)].limit
            }
            Destination::Hand => self.out.game.hand_limit,
            _ => MAX_DECK_CARDS,
        };
        room as usize
    }

    /// A zone's `cards`: names in order, or how many of each.
    fn cards_of_zone(&mut self, list: &Value, zone: Destination) -> Vec<Placed> {
        let mut counted = Vec::new();
        if let Data::Table(_) = list.data {
            for (name, count) in self.entries(list) {
                let card = self.resolve(count.key_at, name, Names::Card);
                counted.extend(card.zip(self.count(Some(count), 1..=MAX_DECLARED_ZONE_CARDS)));
            }
        } else {
            counted.extend(
                list.items().iter().filter_map(|it| Some((self.named(Some(it), Names::Card)?, 1))),
            );
        }
        let total: usize = counted.iter().map(|&(_, count)| count as usize).sum();
        let room = self.zone_room(zone);
        if total > room {
            self.report
                .error(list.key_at, format!("these are {total} cards, and the zone holds {room}"));
            return Vec::new();
        }
        let cards =
            counted.into_iter().flat_map(|(card, count)| std::iter::repeat_n(card, count as usize));
        let (zone, declared_zone) = zone.stored();
        cards.map(|card| Placed { card, zone, declared_zone, ..Placed::default() }).collect()
    }

    fn locations(&mut self, board: &Value) {
        let shuffles = self.flag(board.get("shuffle_locations")).unwrap_or(false);
        let mut written: Vec<_> =
            board.get("locations").into_iter().flat_map(Value::items).collect();
        if let Some(key) = board.get("shuffle_locations")
            && shuffles
            && written.is_empty()
        {
            self.report.error(key.key_at, "there are no `locations` to shuffle");
        }
        self.limit(&mut written, MAX_DECLARED_ZONE_CARDS as usize, "locations", |it| it.at);
        let lanes = self.out.catalogue.lanes.len();
        if let Some(extra) = written.get(lanes)
            && (!shuffles || lanes == 0)
        {
            let advice = "to deal from a longer list, write `shuffle_locations = true`";
            self.report.error(
                extra.at,
                format!("there are more locations than the {lanes} `lanes`; {advice}"),
            );
        }
        for value in written {
            let Some(card) = self.named(Some(value), Names::Card) else { continue };
            if self.out.cards[card as usize].destination() != Destination::Lane {
                self.report.error(value.at, "this card is no location: its `zone` is not \"lane\"");
            }
            self.out.game.locations.push(card);
        }
        self.out.game.shuffles_locations = shuffles;
    }

    /// Builds cards that are listed with their zones. `taken_cells` has a cell once for each entity
    /// on it, and gains those of these cards.
    pub(super) fn listed_cards(
        &mut self,
        written: Vec<(&Value, Destination)>,
        is_neutral: bool,
        taken_cells: &mut Vec<u32>,
    ) -> Vec<Placed> {
        if is_neutral {
            let mut on_board: Vec<_> =
                written.iter().filter(|(_, zone)| *zone == Destination::Board).collect();
            let most = MAX_NEUTRAL_ON_BOARD as usize;
            self.limit(&mut on_board, most, "neutral cards on the board", |(card, _)| card.at);
        }
        let mut cards = Vec::new();
        for (value, zone) in written {
            let Some(placed) = self.listed_card(value, zone) else { continue };
            self.take_cell(value, placed.cell, taken_cells);
            cards.push(placed);
        }
        cards
    }

    pub(super) fn take_cell(&mut self, card: &Value, cell: u32, taken_cells: &mut Vec<u32>) {
        let (Some(written), 1..) = (card.get("cell"), cell) else { return };
        let most = self.out.game.cell_limit;
        if taken_cells.iter().filter(|&&taken| taken == cell).count() >= most as usize {
            self.report
                .error(written.at, format!("this cell is full, since `cell_limit` is {most}"));
        } else {
            taken_cells.push(cell);
        }
    }

    /// An item of a list of cards: a name, or a table with `card`.
    fn listed_card(&mut self, value: &Value, zone: Destination) -> Option<Placed> {
        let name =
            if value.as_text().is_some() { Some(value) } else { self.required(value, "card") };
        let card = self.named(name, Names::Card);
        self.placed(value, card, zone).filter(|placed| self.has_its_place(value, placed))
    }

    pub(super) fn amount(&mut self, index: Option<u32>, value: &Value) -> Option<Amount> {
        let value = self.whole(Some(value), -MAX_NUMBER..=MAX_NUMBER)?;
        Some(Amount { index: index?, value })
    }

    pub(super) fn placed(
        &mut self,
        value: &Value,
        card: Option<u32>,
        zone: Destination,
    ) -> Option<Placed> {
        let fields = self.section(value.as_text().is_none().then_some(value), &keys::PLACED);
        let names = self.out.catalogue.stats.clone();
        let stats = (0..)
            .zip(&names)
            .filter_map(|(index, stat)| self.amount(Some(index), fields.get(stat)?))
            .collect();
        let (lane, at) = (self.lane(fields.get("lane")), self.point(fields.get("at"), COORDINATE));
        let written_cell =
            if names.iter().any(|stat| stat == "cell") { None } else { fields.get("cell") };
        if let Some(cell) = written_cell
            && zone != Destination::Board
        {
            self.report.error(cell.key_at, "only a card on the board has a cell");
        }
        let cell = self.existing_cell(written_cell).unwrap_or(0);
        let (zone, declared_zone) = zone.stored();
        Some(Placed { card: card?, zone, declared_zone, lane, at, stats, cell })
    }

    fn has_its_place(&mut self, value: &Value, placed: &Placed) -> bool {
        let needs = [
            ("at", self.out.cards[placed.card as usize].body.is_some()),
            ("lane", !self.out.catalogue.lanes.is_empty()),
        ];
        let on_board = placed.destination() == Destination::Board;
        let missing =
            needs.into_iter().find(|&(key, needed)| on_board && needed && value.get(key).is_none());
        if let Some((key, _)) = missing {
            self.report.error(
                value.at,
                format!("on the board, this needs a table with `card` and `{key}`"),
            );
        }
        missing.is_none()
    }
}
