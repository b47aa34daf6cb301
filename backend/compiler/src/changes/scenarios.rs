//! The outlines of scenarios, and of the cards that a match starts with.

use std::collections::BTreeMap;

use carom_protocol as wire;
use carom_rules::compiled::{
    Destination, Names, Placed, Scenario, ScriptedPlay, ScriptedTurn, Side,
};

use super::{
    Part,
    frame::point,
    game::range,
    outline::{Keys, Outline, list, sorted},
    phrases::Writer,
};

impl Writer<'_> {
    pub(super) fn scenarios(&self, outline: &mut Outline) {
        let listed = &self.rules.catalogue;
        let infos: BTreeMap<_, _> = listed.scenario_infos.iter().map(|it| (&it.name, it)).collect();
        for (name, scenario) in listed.scenarios.iter().zip(&self.rules.scenarios) {
            let mut keys = self.scenario(scenario);
            if let Some(info) = infos.get(name) {
                listing(&mut keys, info);
            }
            outline.insert((Part::Scenario, name.clone()), keys);
        }
    }

    fn scenario(&self, scenario: &Scenario) -> Keys {
        let Scenario { has_clock, bot_seat, first_turn, sides, turns, nobody, phase, on_start } =
            scenario;
        let mut keys = Keys::default();
        keys.flag("clock", *has_clock);
        keys.word("bot", bot_seat.map(|seat| seat.to_string()).unwrap_or_default());
        keys.number("turn", first_turn);
        keys.word("phase", phase.map(|at| self.name(Names::Phase, at)).unwrap_or_default());
        keys.word("on.start", self.phrase(*on_start));
        for (seat, side) in sides.iter().enumerate() {
            keys.table(format!("seat_{seat}"), self.side(side));
        }
        keys.flag("nobody", nobody.is_some());
        keys.table("nobody", nobody.as_ref().map(|side| self.side(side)).unwrap_or_default());
        for (number, turn) in (*first_turn..).zip(turns) {
            keys.table(format!("turns[{number}]"), self.scripted_turn(turn));
        }
        keys
    }

    fn side(&self, Side { hero, cards, pools, has_own_deck }: &Side) -> Keys {
        let mut keys = Keys::default();
        keys.word("hero", hero.as_ref().map(|hero| self.placed(hero)).unwrap_or_default());
        keys.flag("own_deck", *has_own_deck);
        self.placed_cards(&mut keys, cards.iter(), |zone| self.zone(zone));
        for pool in pools {
            keys.word(self.name(Names::Pool, pool.index), pool.value);
        }
        keys
    }

    /// Gives each zone a list, in which a run of equal cards is counted.
    pub(super) fn placed_cards<'p>(
        &self,
        keys: &mut Keys,
        cards: impl Iterator<Item = &'p Placed>,
        key_of: impl Fn(Destination) -> String,
    ) {
        let mut zones = BTreeMap::<_, Vec<_>>::new();
        for card in cards {
            zones.entry(key_of(card.destination())).or_default().push(self.placed(card));
        }
        for (key, cards) in zones {
            let counted = |run: &[String]| match run.len() {
                1 => run[0].clone(),
                count => format!("{count} {}", run[0]),
            };
            keys.word(key, list(cards.chunk_by(PartialEq::eq).map(counted)));
        }
    }

    fn placed(&self, placed: &Placed) -> String {
        let (mut keys, name) = (Keys::default(), self.name(Names::Card, placed.card));
        keys.number("lane", placed.lane);
        keys.word("cell", self.cell(placed.cell));
        keys.word("at", placed.at.as_ref().map(point).unwrap_or_default());
        for stat in &placed.stats {
            keys.word(self.name(Names::Stat, stat.index), stat.value);
        }
        if keys.keys().next().is_none() { name } else { format!("{name} {}", keys.inline()) }
    }

    fn scripted_turn(&self, turn: &ScriptedTurn) -> Keys {
        let (mut keys, listed) = (Keys::default(), &self.rules.catalogue.abilities);
        let abilities = turn.abilities.iter().filter_map(|&at| listed.get(at as usize));
        let abilities: std::collections::BTreeSet<_> =
            abilities.map(|it| it.name.clone()).collect();
        let cards = turn.cards.iter().map(|&card| self.name(Names::Card, card));
        if turn.narrowed {
            let allowed = sorted(cards.chain(abilities));
            keys.word("allow", if allowed.is_empty() { "[]" } else { &allowed });
        }
        keys.word("bot", list(turn.bot.iter().map(|play| self.scripted_play(play))));
        keys.text("instruction", &turn.instruction);
        keys
    }

    fn scripted_play(&self, play: &ScriptedPlay) -> String {
        let ScriptedPlay { card, ability, target, lane, aim, mode, cell, place } = play;
        let mut keys = Keys::default();
        keys.word("play", self.name(Names::Card, *card));
        keys.word("ability", ability);
        keys.word("mode", mode);
        keys.word("target", self.phrase(*target));
        keys.number("lane", lane);
        keys.word("cell", self.cell(*cell));
        keys.word("aim", aim.as_ref().map(point).unwrap_or_default());
        keys.word("place", place.as_ref().map(point).unwrap_or_default());
        keys.inline()
    }
}

fn listing(keys: &mut Keys, info: &wire::ScenarioInfo) {
    keys.flag("deal", info.deals);
    keys.flag("backend_only", info.backend_only);
    keys.word("teams", list(&info.teams));
    for bot in &info.bots {
        keys.word(format!("seat_{}.bot", bot.seat), &bot.name);
    }
    for number in &info.takes {
        keys.word(format!("takes.{}", number.name), range(number.min, number.max));
    }
}
