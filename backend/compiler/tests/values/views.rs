use carom_bots::Table;
use carom_protocol::{self as wire, TextSpan};
use carom_rules::{ENGINE_VERSION, Meter, Ruleset, Seat, Setup, Viewer, first_play};

use crate::{compiled, game_with};

const NORTH: Viewer = Viewer::Seat(Seat::PAIR[0]);
const SOUTH: Viewer = Viewer::Seat(Seat::PAIR[1]);

fn with_scenario(keys: &str) -> Ruleset {
    compiled(&game_with("more.toml", &format!("[scenarios.start]\n{keys}")))
}

struct Match<'r> {
    rules: &'r Ruleset,
    table: Table<'r>,
}

impl<'r> Match<'r> {
    fn new(rules: &'r Ruleset) -> Self {
        let setup = Setup {
            engine_version: ENGINE_VERSION,
            decks: vec![wire::Deck::default(); 2],
            scenario: Some("start".to_owned()),
            ..Setup::default()
        };
        Self { rules, table: Table::new(rules, &setup).unwrap() }
    }

    fn view(&self, viewer: Viewer) -> wire::View {
        self.table.state().live_view(self.rules, viewer, &Meter::unlimited())
    }

    fn all(&self, viewer: Viewer, name: &str) -> Vec<wire::Entity> {
        let cards = &self.rules.catalogue().cards;
        let is_named =
            |it: &wire::Entity| it.card.is_some_and(|it| cards[it as usize].name == name);
        self.view(viewer).entities.into_iter().filter(is_named).collect()
    }

    fn texts(&self, viewer: Viewer, name: &str) -> Vec<String> {
        let text = |entity| self.rules.catalogue().entity_text(entity).unwrap();
        self.all(viewer, name).iter().map(text).collect()
    }

    /// Seat 0's options with the first card of that name.
    fn options(&self, name: &str) -> Vec<wire::PlayOption> {
        let id = self.all(NORTH, name)[0].id;
        self.table.options(Seat::PAIR[0]).plays.into_iter().filter(|it| it.entity == id).collect()
    }

    fn ability_texts(&self, name: &str) -> Vec<String> {
        let holder = &self.all(NORTH, name)[0];
        let text = |it: &wire::PlayOption| self.rules.catalogue().ability_text(it.ability, holder);
        self.options(name).iter().filter_map(text).collect()
    }

    /// Makes the card's first play, and checks that a delta carries what that changes.
    fn play(&mut self, name: &str) {
        let mut view = self.view(NORTH);
        let play = first_play(self.rules.catalogue(), &self.options(name)[0]);
        self.table.command(Seat::PAIR[0], &play.into()).unwrap();
        view.apply(&view.delta_to(&self.view(NORTH))).unwrap();
        assert_eq!(view, self.view(NORTH));
    }
}

#[test]
fn a_view_has_a_value_only_while_it_differs_from_the_printed_one() {
    let rules = with_scenario("seat_0.hand = ['surge', 'mole', 'purge']");
    let mut game = Match::new(&rules);
    assert_eq!(game.all(NORTH, "surge")[0].values, []);
    game.play("mole");
    let (surge, card) = (&game.all(NORTH, "surge")[0], crate::card(&rules, "surge"));
    assert_eq!(
        rules.catalogue().text_spans(&card.text, &card.live_text, surge),
        [
            TextSpan::Words("Deal "),
            TextSpan::Number { present: 7, printed: 6 },
            TextSpan::Words(".")
        ]
    );
    game.play("purge");
    assert_eq!(game.all(NORTH, "surge")[0].values, []);
    assert_eq!(game.texts(NORTH, "surge"), ["Deal 6."]);
}

#[test]
fn stats_costs_and_values_are_live_in_abilities_modes_and_zones() {
    let rules = with_scenario(
        "seat_0 = { hand = ['whet', 'fork', 'restock'], board = ['mole', 'cannon'] }\n\
         seat_1.board = ['mole']",
    );
    let mut game = Match::new(&rules);
    assert_eq!(game.ability_texts("mole"), ["Go a step."]);
    game.play("whet");
    game.play("restock");
    assert_eq!(game.ability_texts("mole"), ["Go 4 steps."]);
    assert_eq!(game.ability_texts("cannon"), ["Deal 9."]);
    assert_eq!(game.texts(NORTH, "fork"), ["Costs 2."]);
    let wide = rules.catalogue().mode_text(1, &game.all(NORTH, "fork")[0]);
    assert_eq!(wide.unwrap(), "Draw a card.");
    // A neutral card is read for the seat whose turn it is.
    assert_eq!(game.texts(SOUTH, "surge"), ["Deal 7."]);

    game.play("cannon");
    let stacked = game.all(SOUTH, "cannon").into_iter().find(|it| it.stacked.is_some()).unwrap();
    let ability = stacked.stacked.as_ref().unwrap().ability;
    assert_eq!(rules.catalogue().ability_text(ability, &stacked).unwrap(), "Deal 9.");
}

#[test]
fn a_granted_ability_shows_its_own_value_beside_its_holders_of_the_same_name() {
    let rules = with_scenario(
        "seat_0 = { hand = ['drill'], board = ['cannon'] }\n\
         [cards.drill]\nkind = 'spell'\nvalues.power = '10 * attack'\n\
         on.play = { to = 'friends', grant.abilities.smite = { text = '{power}', do = 'hurt' } }",
    );
    let mut game = Match::new(&rules);
    game.play("drill");
    assert_eq!(game.ability_texts("cannon"), ["Deal 6.", "20"]);
    // The other seat is not told of a grant.
    assert_eq!(game.all(SOUTH, "cannon")[0].values, []);
}

#[test]
fn a_value_is_read_with_only_what_its_viewer_sees() {
    let rules = with_scenario("seat_0 = { hand = ['cannon', 'mole'], board = ['seer'] }");
    let game = Match::new(&rules);
    let texts = [NORTH, SOUTH, Viewer::Spectator].map(|viewer| game.texts(viewer, "seer").concat());
    assert_eq!(texts, ["3 in hand.", "0 in hand.", "0 in hand."]);
    let all = game.table.state().live_view_all(&rules).entities;
    assert_eq!(all.iter().flat_map(|it| &it.values).map(|it| it.number).collect::<Vec<_>>(), [3]);
}

#[test]
fn values_change_no_hash_and_nothing_else_in_a_view() {
    let rules = with_scenario("seat_0 = { hand = ['cannon'], board = ['seer'] }");
    let game = Match::new(&rules);
    let (plain, mut live) = (game.table.state().view(&rules, NORTH), game.view(NORTH));
    assert_ne!(live, plain);
    assert_eq!(
        (live.view_hash(), live.extended_hash()),
        (plain.view_hash(), plain.extended_hash())
    );
    live.entities.iter_mut().for_each(|entity| entity.values.clear());
    assert_eq!(live, plain);
}

#[test]
fn past_a_views_reads_the_rest_is_shown_as_printed() {
    let rules = with_scenario(
        "seat_0.board = ['sage', 'sage', 'sage', 'sage']\n\
         [cards.sage]\nkind = 'unit'\ntext = '{power}'\n\
         values.power = 'sum(numbers(1, 256), count(numbers(1, 256)[true]))'",
    );
    let (game, meter) = (Match::new(&rules), Meter::unlimited());
    assert_eq!(game.texts(NORTH, "sage"), ["65536", "65536", "0", "0"]);
    game.table.state().live_view(&rules, NORTH, &meter);
    assert!((200_000..400_000).contains(&meter.spent()), "{}", meter.spent());
}

#[test]
fn a_game_without_live_numbers_is_charged_nothing() {
    let rules = carom_compiler::shipped_ruleset("lanes").unwrap();
    let decks = vec![wire::Deck::default(); 2];
    let setup = Setup { engine_version: ENGINE_VERSION, decks, ..Setup::default() };
    let meter = Meter::unlimited();
    Table::new(&rules, &setup).unwrap().state().live_view(&rules, NORTH, &meter);
    assert_eq!(meter.spent(), 0);
}
