//! What a case starts from: a set board, or the deal.

use carom_protocol as wire;
use carom_rules::{SeatSet, limits::MAX_NUMBER};

use super::{Builder, fields::Fields};
use crate::{
    compiled_case::CaseStart,
    document::{Data, Table, Value},
    keys,
};

/// The keys of `[defaults]` that a case keeps if it deals and they do not. The rest describe a set board.
const KEPT_FOR_A_DEAL: [&str; 3] = ["seed", "teams", "format"];

fn table_of(value: &mut Value) -> Option<&mut Table> {
    if let Data::Table(table) = &mut value.data { Some(table) } else { None }
}

impl Builder<'_> {
    /// Adds the scenario that sets the case up.
    pub(super) fn case_start(
        &mut self,
        name: &str,
        own: &Value,
        defaults: Option<&Value>,
    ) -> (CaseStart, SeatSet) {
        let dealt_by_default = self.flag(defaults.and_then(|it| it.get("deal"))).unwrap_or(false);
        let deals = self.flag(own.get("deal")).unwrap_or(dealt_by_default);
        let (mut own, mut defaults) = (own.clone(), defaults.cloned());
        if let Some(table) = defaults.as_mut().and_then(table_of)
            && deals != dealt_by_default
        {
            table.retain(|key, _| KEPT_FOR_A_DEAL.contains(&key.as_str()));
        }
        let table = self.table(Fields { own: Some(&own), inherited: defaults.as_ref() }, false);
        let dealt_seats = &keys::SEAT_KEYS[..if deals { table.most } else { 0 }];
        let decks = dealt_seats.iter().map(|seat| self.take_deck(seat, &mut own, &mut defaults));
        let decks = decks.collect();

        let fields = Fields { own: Some(&own), inherited: defaults.as_ref() };
        let start = self.start(fields, &table, deals, &keys::SIDE);
        // The space keeps this name apart from those of the ruleset's own scenarios, which have none.
        let scenario = format!("case {name}");
        let seats = SeatSet::of_match(table.most).unwrap_or_default();
        let listing = wire::ScenarioInfo { teams: table.teams, deals, ..Default::default() };
        self.add_scenario(&scenario, start, listing);

        let formats: Vec<_> = self.out.catalogue.formats.iter().map(|it| it.name.clone()).collect();
        let format = self.one_of(fields.get("format"), "format", &formats);
        let format = format.map(|index| formats[index as usize].clone());
        let seed = self.count(fields.get("seed"), 0..=MAX_NUMBER as u32).unwrap_or(0);
        (CaseStart { scenario, seed, decks, format }, seats)
    }

    /// The deck that a seat brings to the deal. Unless the seat lists its cards, its `deck` and its
    /// `hero` are taken out of the tables, so that the scenario does not place them.
    fn take_deck(
        &mut self,
        seat: &str,
        own: &mut Value,
        defaults: &mut Option<Value>,
    ) -> wire::Deck {
        let side =
            Fields { own: own.get(seat), inherited: defaults.as_ref().and_then(|it| it.get(seat)) };
        if side.get("deck").is_some_and(|deck| deck.as_text().is_none()) {
            return wire::Deck::default();
        }
        let starters = self.out.catalogue.starter_decks.iter();
        let starters: Vec<_> = starters.map(|deck| deck.name.clone()).collect();
        let name = self.one_of(side.get("deck"), "starter deck", &starters);
        let name = name.map(|index| starters[index as usize].clone()).unwrap_or_default();
        let hero = self.hero(side.get("hero"));
        let hero = hero.map(|card| self.out.catalogue.cards[card as usize].name.clone());
        for table in [Some(own), defaults.as_mut()].into_iter().flatten() {
            if let Some(side) = table_of(table).and_then(|it| table_of(it.get_mut(seat)?)) {
                side.retain(|key, _| !matches!(key.as_str(), "deck" | "hero"));
            }
        }
        wire::Deck { name, hero: hero.unwrap_or_default(), ..wire::Deck::default() }
    }
}
