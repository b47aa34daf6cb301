//! Scenarios: a set board or a deal, narrowed options, and a scripted bot.

use carom_protocol as wire;
use carom_rules::{
    compiled::{Destination, End, Names, Placed, Scenario, ScriptedPlay, ScriptedTurn, Side, Type},
    limits::{MAX_CARDS, MAX_DECK_CARDS, MAX_DECLARED_ZONE_CARDS, MAX_NUMBER, MAX_TURNS},
};

use super::{Builder, Context, arena::COORDINATE, fields::Fields, scenario_seats::Table};
use crate::{
    document::Value,
    keys::{self, Section},
};

const ZONES: [(&str, Destination); 5] = [
    ("board", Destination::Board),
    ("hand", Destination::Hand),
    ("deck", Destination::Deck),
    ("secrets", Destination::Secrets),
    ("discards", Destination::Discards),
];

impl Builder<'_> {
    pub(super) fn scenarios(&mut self) {
        for (name, value) in self.keyed(self.root.get("scenarios"), MAX_CARDS, "scenarios") {
            let fields = self.section(value, &keys::SCENARIO);
            let deals = self.flag(fields.get("deal")).unwrap_or(false);
            let table = self.table(fields, deals);
            let start = self.start(fields, &table, deals, &keys::SCENARIO_SIDE);
            let bots = self.bots(fields, &table);
            let scenario = Scenario {
                has_clock: self.flag(fields.get("clock")).unwrap_or(false),
                bot_seat: bots.iter().find(|bot| bot.name == keys::SCRIPT).map(|bot| bot.seat),
                on_start: self.on_start(fields, deals),
                turns: fields.items("turns").map(|turn| self.scripted_turn(turn)).collect(),
                ..start
            };
            let mut listing = wire::ScenarioInfo {
                deals,
                teams: table.teams,
                backend_only: self.flag(fields.get("backend_only")).unwrap_or(false),
                takes: self.given_numbers(fields.get("takes")),
                ..wire::ScenarioInfo::default()
            };
            // A scenario of release 0.1.0 has no listing, even if it has a `bot`.
            let has_seat_bot =
                keys::SEAT_KEYS.iter().any(|key| fields.inner(key).get("bot").is_some());
            if has_seat_bot || listing != wire::ScenarioInfo::default() {
                listing.bots = bots;
            }
            self.add_scenario(name, scenario, listing);
        }
    }

    /// `listing` has no name yet. One that says nothing is left out of the catalogue.
    pub(super) fn add_scenario(
        &mut self,
        name: &str,
        scenario: Scenario,
        listing: wire::ScenarioInfo,
    ) {
        self.out.scenarios.push(scenario);
        self.out.catalogue.scenarios.push(name.to_owned());
        if listing != wire::ScenarioInfo::default() {
            self.out
                .catalogue
                .scenario_infos
                .push(wire::ScenarioInfo { name: name.to_owned(), ..listing });
        }
    }

    fn on_start(&mut self, fields: Fields, deals: bool) -> u32 {
        let Some(effect) = self.section(fields.get("on"), &keys::SCENARIO_ON).get("start") else {
            return 0;
        };
        if !deals {
            let message =
                "`on.start` needs `deal = true`; without it, a scenario starts in mid-turn";
            self.report.error(effect.key_at, message);
        }
        self.effect(effect, Context { of_seat: true, running: true, ..Context::default() })
            .unwrap_or(0)
    }

    fn given_numbers(&mut self, takes: Option<&Value>) -> Vec<wire::GivenNumber> {
        let mut numbers = Vec::new();
        for (name, range) in self.entries(takes) {
            let Some(pool) = self.resolve(range.key_at, name, Names::Pool) else { continue };
            let resource = self.out.resources.get(pool as usize);
            let allowed = resource.map_or(-MAX_NUMBER..=MAX_NUMBER, |resource| 0..=resource.max);
            if let Some((min, max)) = self.bounds(Some(range), allowed) {
                numbers.push(wire::GivenNumber { name: name.to_owned(), min, max });
            }
        }
        numbers
    }

    /// The board that a scenario or a case starts from.
    pub(super) fn start(
        &mut self,
        fields: Fields,
        table: &Table,
        deals: bool,
        side_keys: &Section,
    ) -> Scenario {
        for key in ["turn", "phase"] {
            if deals && let Some(value) = fields.get(key) {
                let message =
                    format!("a scenario that deals starts at the beginning; leave out `{key}`");
                self.report.error(value.key_at, message);
            }
        }
        let seats = &keys::SEAT_KEYS[..table.most];
        let named =
            seats.iter().rposition(|key| fields.get(key).is_some()).map_or(0, |last| last + 1);
        let seats = if deals { &seats[..named] } else { seats };
        let taken_cells = &mut Vec::new();
        Scenario {
            first_turn: self.count(fields.get("turn"), 1..=MAX_TURNS).unwrap_or(1),
            phase: self.named(fields.get("phase"), Names::Phase),
            sides: seats
                .iter()
                .map(|seat| {
                    let side = fields.inner(seat).overlaid();
                    let side = self.section(side.as_ref(), side_keys);
                    self.side(side, deals, taken_cells)
                })
                .collect(),
            nobody: fields.inner("nobody").overlaid().map(|side| {
                let fields = self.section(&side, &keys::NEUTRAL_SIDE);
                Side {
                    cards: self.side_cards(fields, &ZONES[..1], true, taken_cells),
                    ..Side::default()
                }
            }),
            ..Scenario::default()
        }
    }

    /// The cards of a side, in these zones of the language and in its declared zones.
    fn side_cards(
        &mut self,
        fields: Fields,
        zones: &[(&str, Destination)],
        is_neutral: bool,
        taken_cells: &mut Vec<u32>,
    ) -> Vec<Placed> {
        let mut cards = Vec::new();
        for &(key, zone) in zones {
            cards.extend(fields.items(key).map(|card| (card, zone)));
        }
        for (index, info) in (0..).zip(self.out.catalogue.zones.clone()) {
            let Some(list) = fields.get(&info.name) else { continue };
            if info.shared != is_neutral {
                let (owner, table) = if info.shared {
                    ("nobody", "`nobody`")
                } else {
                    ("a seat", "`seat_0` or `seat_1`")
                };
                self.report.error(
                    list.key_at,
                    format!("this zone belongs to {owner}; put it under {table}"),
                );
            }
            let zone = Destination::Declared(index, End::Usual);
            let mut inside: Vec<_> = list.items().iter().map(|card| (card, zone)).collect();
            self.limit(&mut inside, self.zone_room(zone), "cards in this zone", |(card, _)| {
                card.at
            });
            cards.extend(inside);
        }
        let (most, what) = if is_neutral {
            (MAX_DECLARED_ZONE_CARDS, "neutral cards")
        } else {
            (MAX_DECK_CARDS, "cards for a seat")
        };
        self.limit(&mut cards, most as usize, what, |(card, _)| card.at);
        self.listed_cards(cards, is_neutral, taken_cells)
    }

    fn side(&mut self, fields: Fields, deals: bool, taken_cells: &mut Vec<u32>) -> Side {
        let has_own_deck = deals && fields.get("hero").or(fields.get("deck")).is_some();
        let usual_hero = self.out.game.default_hero;
        let hero = match fields.get("hero") {
            Some(hero) => {
                let card =
                    self.hero(hero.get("card").or(hero.as_text().map(|_| hero))).or(usual_hero);
                self.placed(hero, card, Destination::Board)
            }
            None if deals && !has_own_deck => None,
            None => usual_hero.map(|card| Placed { card, ..Placed::default() }),
        };
        if let Some((written, placed)) = fields.get("hero").zip(hero.as_ref()) {
            self.take_cell(written, placed.cell, taken_cells);
        }
        let cards = self.side_cards(fields, &ZONES, false, taken_cells);
        let mut side = Side { hero, cards, has_own_deck, ..Side::default() };
        for (name, value) in self.entries(fields.get("has")) {
            let index = self.resolve(value.key_at, name, Names::Pool);
            side.pools.extend(self.amount(index, value));
        }
        side
    }

    pub(super) fn lane(&mut self, value: Option<&Value>) -> u32 {
        let lanes = self.out.catalogue.lanes.clone();
        match value.and_then(Value::as_text) {
            Some(_) => self.one_of(value, "lane", &lanes).map_or(0, |index| index + 1),
            None => self.count(value, 1..=lanes.len() as u32).unwrap_or(0),
        }
    }

    fn scripted_turn(&mut self, value: &Value) -> ScriptedTurn {
        let fields = self.section(value, &keys::SCRIPTED_TURN);
        let mut turn =
            ScriptedTurn { narrowed: fields.get("allow").is_some(), ..ScriptedTurn::default() };
        for allowed in fields.items("allow") {
            let name = allowed.as_text().unwrap_or_default();
            let abilities = self.abilities_named(name);
            turn.cards.extend(if abilities.is_empty() {
                self.named(Some(allowed), Names::Card)
            } else {
                self.card_index(name)
            });
            turn.abilities.extend(abilities);
        }
        turn.instruction = self.text(fields.get("instruction")).unwrap_or_default();
        turn.bot = fields.items("bot").filter_map(|play| self.scripted_play(play)).collect();
        turn
    }

    fn scripted_play(&mut self, value: &Value) -> Option<ScriptedPlay> {
        let fields = self.section(value, &keys::SCRIPTED_PLAY);
        let card = self.required(value, "play");
        let card = self.named(card, Names::Card);
        let ability = self.ability_name(fields.get("ability"));
        let target = self.optional(fields.get("target"), Type::Set, Context::default());
        let (lane, aim) =
            (self.lane(fields.get("lane")), self.point(fields.get("aim"), COORDINATE));
        let mode = self.mode_name(fields.get("mode"));
        let cell = self.existing_cell(fields.get("cell")).unwrap_or(0);
        let place = self.point(fields.get("place"), COORDINATE);
        Some(ScriptedPlay { card: card?, ability, target, lane, aim, mode, cell, place })
    }
}
