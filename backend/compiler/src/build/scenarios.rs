//! Scenarios: a set board, stacked decks, narrowed options and a scripted bot.

use carom_rules::{
    compiled::{
        Amount, Destination, Names, Placed, Scenario, ScriptedPlay, ScriptedTurn, Side, Type,
    },
    limits::{MAX_CARDS, MAX_DECK_CARDS, MAX_NUMBER, MAX_TURNS},
};

use super::{Builder, Context, arena::COORDINATE};
use crate::{document::Value, keys};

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
            let scenario = Scenario {
                has_clock: self.flag(fields.get("clock")).unwrap_or(false),
                bot_seat: self.count(fields.get("bot"), 0..=1),
                first_turn: self.count(fields.get("turn"), 1..=MAX_TURNS).unwrap_or(1),
                sides: ["seat_0", "seat_1"].map(|seat| self.side(fields.get(seat))).into(),
                turns: fields.items("turns").map(|turn| self.scripted_turn(turn)).collect(),
            };
            self.out.scenarios.push(scenario);
            self.out.catalogue.scenarios.push(name.to_owned());
        }
    }

    pub(super) fn side(&mut self, value: Option<&Value>) -> Side {
        let fields = self.section(value, &keys::SIDE);
        let usual_hero = self.out.game.default_hero;
        let hero = match fields.get("hero") {
            Some(hero) => {
                let card =
                    self.hero(hero.get("card").or(hero.as_text().map(|_| hero))).or(usual_hero);
                self.placed(hero, card, Destination::Board)
            }
            None => usual_hero.map(|card| Placed { card, ..Placed::default() }),
        };
        let mut side = Side { hero, ..Side::default() };
        let mut cards: Vec<_> = ZONES
            .iter()
            .flat_map(|&(key, zone)| fields.items(key).map(move |card| (card, zone)))
            .collect();
        self.limit(&mut cards, MAX_DECK_CARDS as usize, "cards for a seat", |(card, _)| card.at);
        for (value, zone) in cards {
            let name =
                if value.as_text().is_some() { Some(value) } else { self.required(value, "card") };
            let card = self.named(name, Names::Card);
            let placed =
                self.placed(value, card, zone).filter(|placed| self.has_its_place(value, placed));
            side.cards.extend(placed);
        }
        for (name, value) in self.entries(fields.get("has")) {
            let index = self.resolve(value.key_at, name, Names::Pool);
            side.pools.extend(self.amount(index, value));
        }
        side
    }

    fn amount(&mut self, index: Option<u32>, value: &Value) -> Option<Amount> {
        let value = self.whole(Some(value), -MAX_NUMBER..=MAX_NUMBER)?;
        Some(Amount { index: index?, value })
    }

    fn placed(&mut self, value: &Value, card: Option<u32>, zone: Destination) -> Option<Placed> {
        let fields = self.section(value.as_text().is_none().then_some(value), &keys::PLACED);
        let names = self.out.catalogue.stats.clone();
        let stats = (0..)
            .zip(&names)
            .filter_map(|(index, stat)| self.amount(Some(index), fields.get(stat)?))
            .collect();
        let (lane, at) = (self.lane(fields.get("lane")), self.point(fields.get("at"), COORDINATE));
        Some(Placed { card: card?, zone: zone.into(), lane, at, stats })
    }

    fn has_its_place(&mut self, value: &Value, placed: &Placed) -> bool {
        let needs = [
            ("at", self.out.cards[placed.card as usize].body.is_some()),
            ("lane", !self.out.catalogue.lanes.is_empty()),
        ];
        let on_board = placed.zone() == Destination::Board;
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

    pub(super) fn lane(&mut self, value: Option<&Value>) -> u32 {
        let lanes = self.out.catalogue.lanes.clone();
        match value.and_then(Value::as_text) {
            Some(_) => self.one_of(value, "lane", &lanes).map_or(0, |index| index + 1),
            None => self.count(value, 1..=lanes.len() as u32).unwrap_or(0),
        }
    }

    fn abilities_named(&self, name: &str) -> Vec<u32> {
        let abilities = (0..).zip(&self.out.catalogue.abilities);
        abilities.filter(|(_, ability)| ability.name == name).map(|(index, _)| index).collect()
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
        Some(ScriptedPlay { card: card?, ability, target, lane, aim })
    }
}
