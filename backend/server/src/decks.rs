//! What a player may bring to a match: a deck of their own word, or a loadout that the studio signed.

use carom_protocol::{self as wire, new_seat::Occupant};
use carom_rules::Ruleset;
use jsonwebtoken::Algorithm;
use serde::{Deserialize, Deserializer, de::DeserializeOwned};
use uuid::Uuid;

use crate::{Settings, creation::check_metadata, http::Problem, identity};

/// The claims of a loadout, besides `sub` and `exp`.
#[derive(Deserialize)]
struct Loadout {
    ruleset: String,
    #[serde(deserialize_with = "message")]
    deck: wire::Deck,
    /// For the seat.
    #[serde(default, deserialize_with = "message")]
    metadata: wire::Metadata,
}

/// Reads a claim as a request's body is read.
fn message<'de, D, M>(claim: D) -> Result<M, D::Error>
where
    D: Deserializer<'de>,
    M: prost::Message + Default + DeserializeOwned,
{
    let Some(json) = Option::<serde_json::Value>::deserialize(claim)? else {
        return Ok(M::default());
    };
    wire::Encoding::Json.decode(json.to_string().as_bytes()).map_err(serde::de::Error::custom)
}

/// The player's seat, with a deck that the ruleset allows. An empty `loadout` is none.
pub(crate) fn seat_for(
    settings: &Settings,
    ruleset: &Ruleset,
    player_id: Uuid,
    deck: Option<wire::Deck>,
    loadout: &str,
) -> Result<wire::NewSeat, Problem> {
    let (deck, metadata) = if loadout.is_empty() {
        (check_unsigned(deck.unwrap_or_default())?, None)
    } else {
        let refused = |why: String| Problem::bad_deck(format!("The loadout is refused: {why}."));
        let loadout = read_loadout(settings, ruleset, player_id, loadout).map_err(refused)?;
        let texts = Some(loadout.metadata).filter(|texts| *texts != wire::Metadata::default());
        let metadata = check_metadata("The loadout", texts);
        (loadout.deck, metadata.map_err(|problem| Problem::bad_deck(problem.to_string()))?)
    };
    ruleset
        .check_deck(&deck)
        .map_err(|error| Problem::bad_deck(format!("The deck is not allowed: {error}.")))?;
    let occupant = Some(Occupant::PlayerId(player_id.to_string()));
    Ok(wire::NewSeat { occupant, deck: Some(deck), metadata })
}

/// A bot's seat, with the first starter deck.
pub(crate) fn bot_seat(bot: &str) -> wire::NewSeat {
    wire::NewSeat { occupant: Some(Occupant::Bot(bot.to_owned())), ..wire::NewSeat::default() }
}

/// Tells a client that is too old for a ruleset to update.
pub(crate) fn check_build(ruleset: &Ruleset, build: u32) -> Result<(), wire::Bye> {
    let lowest = ruleset.catalogue().lowest_build;
    if build >= lowest {
        return Ok(());
    }
    let message = format!("This game needs build {lowest} or later, not {build}.");
    Err(wire::Bye { figure: lowest, ..wire::Bye::new(wire::ByeReason::UpdateRequired, message) })
}

/// Otherwise any player could give themself the highest level and the rarest skin.
fn check_unsigned(deck: wire::Deck) -> Result<wire::Deck, Problem> {
    let has_text = |texts: &wire::Metadata| *texts != wire::Metadata::default();
    let is_dressed = |line: &wire::DeckCard| {
        !line.stats.is_empty() || line.metadata.as_ref().is_some_and(has_text)
    };
    if deck.cards.iter().any(is_dressed) {
        return Err(Problem::bad_deck(
            "Only a loadout that the studio has signed may set a card's stats or metadata.",
        ));
    }
    Ok(deck)
}

fn read_loadout(
    settings: &Settings,
    ruleset: &Ruleset,
    player_id: Uuid,
    jwt: &str,
) -> Result<Loadout, String> {
    if settings.loadout_secrets.is_empty() {
        return Err("this server has no loadout_secrets".into());
    }
    let mut validation = identity::strict(Algorithm::HS256);
    validation.set_required_spec_claims(&["exp", "sub"]);
    validation.sub = Some(player_id.to_string());
    let keys = identity::secret_keys(&settings.loadout_secrets);
    let loadout: Loadout = identity::verify(jwt, &keys, &validation)?;
    if loadout.ruleset != ruleset.name() {
        return Err(format!("it is for {:?}, not {:?}", loadout.ruleset, ruleset.name()));
    }
    Ok(loadout)
}
