//! What a player may bring to a match: a deck of their own choosing, or a loadout that the studio signed.

use carom_auth::{Auth, Loadout};
use carom_log::payload::Pace;
use carom_protocol::{self as wire, Level, new_seat::Occupant};
use carom_referee::check_level;
use carom_rules::{DeckError, Ruleset};
use uuid::Uuid;

use crate::{error::LobbyError, game::Game, lobby::Lobby, new_match::check_metadata};

/// A player's client, and the deck or loadout in its request.
pub(crate) struct Brought {
    pub level: Level,
    pub build: u32,
    pub deck: Option<wire::Deck>,
    pub loadout: String,
}

impl Brought {
    /// The player's seat, if the game allows all of this.
    pub async fn seat(
        self,
        lobby: &Lobby,
        game: &Game,
        pace: Pace,
        player_id: Uuid,
    ) -> Result<wire::NewSeat, LobbyError> {
        check_client(&game.ruleset, pace, self.level, self.build)?;
        player_seat(lobby, game, player_id, self.deck, &self.loadout).await
    }
}

/// The player's seat, with a deck that the game allows. An empty `loadout` means that there is none.
pub(crate) async fn player_seat(
    lobby: &Lobby,
    game: &Game,
    player_id: Uuid,
    deck: Option<wire::Deck>,
    loadout: &str,
) -> Result<wire::NewSeat, LobbyError> {
    let ruleset = &game.ruleset;
    let (deck, metadata) = if loadout.is_empty() {
        (check_unsigned(deck.unwrap_or_default())?, None)
    } else {
        let refused = |why: String| LobbyError::BadDeck(format!("The loadout is refused: {why}."));
        let loadout = read_loadout(&lobby.auth, ruleset, player_id, loadout).map_err(refused)?;
        let texts = Some(loadout.metadata).filter(|texts| *texts != wire::Metadata::default());
        let metadata = check_metadata("The loadout", texts);
        (loadout.deck, metadata.map_err(|error| LobbyError::BadDeck(error.to_string()))?)
    };
    let listed = lobby.rulesets.check_player_deck(game, &deck).await.map_err(not_allowed)?;
    if loadout.is_empty() {
        ruleset.check_hero_is_open(&listed).map_err(not_allowed)?;
    }
    let occupant = Some(Occupant::PlayerId(player_id.to_string()));
    Ok(wire::NewSeat { occupant, deck: Some(deck), metadata, ..wire::NewSeat::default() })
}

pub(crate) fn not_allowed(error: DeckError) -> LobbyError {
    LobbyError::BadDeck(format!("The deck is not allowed: {error}."))
}

/// A bot's seat, with the default starter deck of its match's format.
pub(crate) fn bot_seat(bot: &str) -> wire::NewSeat {
    wire::NewSeat { occupant: Some(Occupant::Bot(bot.to_owned())), ..wire::NewSeat::default() }
}

/// Refuses a client that is too old for a ruleset or a pace.
pub(crate) fn check_client(
    ruleset: &Ruleset,
    pace: Pace,
    level: Level,
    build: u32,
) -> Result<(), LobbyError> {
    check_level(ruleset, pace, level)?;
    let lowest = ruleset.catalogue().lowest_build;
    if build < lowest { Err(LobbyError::UpdateRequired { lowest, build }) } else { Ok(()) }
}

/// Refuses a deck that sets a card's stats or metadata. With those, any player could give themself
/// the highest level and the rarest skin.
fn check_unsigned(deck: wire::Deck) -> Result<wire::Deck, LobbyError> {
    let has_text = |texts: &wire::Metadata| *texts != wire::Metadata::default();
    let is_customised = |line: &wire::DeckCard| {
        !line.stats.is_empty() || line.metadata.as_ref().is_some_and(has_text)
    };
    if deck.cards.iter().any(is_customised) {
        return Err(LobbyError::BadDeck(
            "Only a loadout that the studio has signed may set a card's stats or metadata.".into(),
        ));
    }
    Ok(deck)
}

fn read_loadout(
    auth: &Auth,
    ruleset: &Ruleset,
    player_id: Uuid,
    jwt: &str,
) -> Result<Loadout, String> {
    let loadout = auth.check_loadout(jwt, player_id)?;
    if loadout.ruleset != ruleset.name() {
        return Err(format!("it is for {:?}, not {:?}", loadout.ruleset, ruleset.name()));
    }
    Ok(loadout)
}
