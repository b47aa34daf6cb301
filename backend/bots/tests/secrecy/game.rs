//! The games under test, and who must not see what in them.

use carom_compiler::{Sources, compile, shipped};
use carom_rules::{Ruleset, Seat, Viewer};

/// A game, with what this test knows of it. The engine is never asked what is hidden.
pub struct Game {
    pub rules: Ruleset,
    /// The rules of the second match, which may have other neutral cards where nobody sees them.
    pub other_rules: Ruleset,
    /// The zones whose cards another seat does not see, as a dump names them.
    pub hidden_zones: &'static [&'static str],
    /// The hidden zone whose oldest card all see.
    pub visible_top: Option<&'static str>,
    /// Kinds whose cards are played unseen, and are all alike until they are shown.
    pub alike_kinds: &'static [&'static str],
    /// A kind that some card looks for in a hand, and so gives away on purpose.
    pub sought_kind: Option<&'static str>,
    pub most_commands: usize,
    pub seats: usize,
    pub matches: usize,
    /// The seat that concedes early, counted round the table from the keeper.
    pub leaver: Option<usize>,
    pub audience: Audience,
}

/// Those from whom the keeper's cards are to be hidden.
#[derive(Clone, Copy)]
pub enum Audience {
    /// Every other seat, and a spectator.
    All,
    /// Every seat of another team, and a spectator.
    Outsiders,
    Teammates,
    Leaver,
}

impl Game {
    pub fn new(sources: &Sources) -> Self {
        let compiled = || compile(sources).unwrap_or_else(|errors| panic!("{errors}"));
        Self {
            rules: compiled(),
            other_rules: compiled(),
            hidden_zones: &["deck", "hand"],
            visible_top: None,
            alike_kinds: &[],
            sought_kind: None,
            most_commands: usize::MAX,
            seats: 2,
            matches: 24,
            leaver: None,
            audience: Audience::All,
        }
    }

    pub fn seat(&self, number: usize) -> Seat {
        Seat::new((number % self.seats) as u32).unwrap()
    }

    pub fn leaver(&self, keeper: Seat) -> Option<Seat> {
        self.leaver.map(|places| self.seat(keeper.index() + places))
    }

    pub fn viewers(&self, keeper: Seat) -> Vec<Viewer> {
        let teams = self.rules.teams_for(self.seats, &[]).unwrap();
        let is_teammate = |seat: Seat| teams[seat.index()] == teams[keeper.index()];
        let others = (1..self.seats).map(|places| self.seat(keeper.index() + places));
        let seats = others.filter(|&seat| match self.audience {
            Audience::All => true,
            Audience::Outsiders => !is_teammate(seat),
            Audience::Teammates => is_teammate(seat),
            Audience::Leaver => Some(seat) == self.leaver(keeper),
        });
        let has_spectator = matches!(self.audience, Audience::All | Audience::Outsiders);
        let viewers: Vec<_> =
            seats.map(Viewer::Seat).chain(has_spectator.then_some(Viewer::Spectator)).collect();
        assert!(!viewers.is_empty());
        viewers
    }

    pub fn kind_of(&self, card: &str) -> &str {
        &self.rules.catalogue().cards.iter().find(|it| it.name == card).unwrap().kind
    }
}

pub fn shipped_sources(game: &str) -> Sources {
    shipped().find(|(name, _)| *name == game).unwrap().1
}

pub fn edited(mut sources: Sources, edits: &[(&str, &str)]) -> Sources {
    let mut text = String::from_utf8(sources.get("ruleset.toml").unwrap().to_vec()).unwrap();
    for (old, new) in edits {
        assert!(text.contains(old), "the ruleset has no {old}");
        text = text.replacen(old, new, 1);
    }
    sources.insert("ruleset.toml", text);
    sources
}

pub fn masks(edits: &[(&str, &str)]) -> Game {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", include_str!("../games/masks.toml"));
    sources.insert("prying.toml", include_str!("../games/prying.toml"));
    let sources = edited(sources, edits);
    let other = edited(sources.clone(), &[(r#""parry", "fox"]"#, r#""pit", "charm"]"#)]);
    Game {
        other_rules: compile(&other).unwrap(),
        hidden_zones: &["deck", "hand", "secret", "vault", "crypt", "queue"],
        visible_top: Some("queue"),
        alike_kinds: &["mask", "trap"],
        ..Game::new(&sources)
    }
}

/// The shipped decks are alike, and are seen whole in two turns, so it is given large mixed ones. The
/// matches stop before the end, whose score counts hidden cards.
pub fn bazaar() -> Game {
    let deck = "penny = 7\nwatchdog = 9\ninformer = 9\nusurer = 9\ntax_farmer = 9\nappraiser = 9\nsmelter = 9";
    let edits = [
        ("size = 10\nallow = \"starter\"", "size = 61\ncopies = 61\nallow = \"not patron\""),
        ("penny = 7\nkeepsake = 3", deck),
    ];
    let game = Game::new(&edited(shipped_sources("bazaar"), &edits));
    Game { sought_kind: Some("money"), most_commands: 70, ..game }
}
