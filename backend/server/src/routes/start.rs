//! A player starts a match with no queue: against a bot, from a scenario, or with a friend.

use std::sync::Arc;

use carom_protocol::{self as wire, start_match::Opponent};
use carom_rules::Ruleset;
use carom_store::Invitation;
use prost::Message;
use uuid::Uuid;

use crate::{
    context::Context,
    creation, decks,
    http::{Body, Player, Problem, Reply, Shared},
    limits::{CODE_CHARS, CODE_DRAWS, CODE_LIFETIME_MS},
    random,
};

/// Crockford's base 32, which has no letters that look like digits.
const CODE_ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

pub(super) async fn start(
    context: Shared,
    Player(bearer): Player,
    Body(mut asked): Body<wire::StartMatch>,
) -> Result<Reply<wire::MatchStarted>, Problem> {
    let player_id = bearer.player_id;
    let (bot, scenario) = match asked.opponent.take() {
        Some(Opponent::Bot(bot)) => (bot, String::new()),
        Some(Opponent::Scenario(name)) if !name.is_empty() => ("scripted".into(), name),
        Some(Opponent::Invite(true)) => return invite(&context, player_id, asked).await.map(Reply),
        Some(Opponent::Invite(false)) => {
            context.store.withdraw_invitation(player_id).await?;
            return Ok(Reply(wire::MatchStarted::default()));
        }
        Some(Opponent::Code(code)) => {
            return join(&context, player_id, asked, &code).await.map(Reply);
        }
        _ => return Err(Problem::bad_request("Give a bot, a scenario, a code, or invite: true.")),
    };
    let (ruleset, own) = own_seat(&context, player_id, asked).await?;
    let seats = vec![own, decks::bot_seat(&bot)];
    make(&context, &ruleset, wire::NewMatch { seats, scenario, ..Default::default() })
        .await
        .map(Reply)
}

async fn invite(
    context: &Context,
    host: Uuid,
    asked: wire::StartMatch,
) -> Result<wire::MatchStarted, Problem> {
    let (ruleset, seat) = own_seat(context, host, asked).await?;
    if let Some(busy) = creation::check_player(context, host).await? {
        return Err(busy);
    }
    let invitation =
        Invitation { host, ruleset: ruleset.name().into(), seat: seat.encode_to_vec() };
    for _ in 0..CODE_DRAWS {
        let letter = |byte: u8| char::from(CODE_ALPHABET[usize::from(byte) % CODE_ALPHABET.len()]);
        let code = String::from_iter(random::bytes::<CODE_CHARS>().map(letter));
        if let Some(code_expires_at) =
            context.store.invite(&code, &invitation, CODE_LIFETIME_MS).await?
        {
            return Ok(wire::MatchStarted { code, code_expires_at, ..Default::default() });
        }
    }
    Err(Problem::unavailable("No free code was found; try again."))
}

async fn join(
    context: &Context,
    player_id: Uuid,
    asked: wire::StartMatch,
    typed: &str,
) -> Result<wire::MatchStarted, Problem> {
    let unknown = || Problem::not_found("That code is mistyped, used or expired.");
    let code = read_code(typed).ok_or_else(unknown)?;
    let invitation = context.store.invitation(&code).await?.ok_or_else(unknown)?;
    if invitation.host == player_id {
        return Err(Problem::bad_request("That is the player's own code; it is for their friend."));
    }
    if !asked.ruleset.is_empty() && asked.ruleset != invitation.ruleset {
        return Err(Problem::bad_request(format!(
            "That code is for the game {:?}.",
            invitation.ruleset
        )));
    }
    let asked = wire::StartMatch { ruleset: invitation.ruleset, ..asked };
    let (ruleset, own) = own_seat(context, player_id, asked).await?;
    let mut seats = vec![wire::NewSeat::decode(&invitation.seat[..]).map_err(|_| unknown())?, own];
    creation::draw_for_seats(&mut seats);
    make(context, &ruleset, wire::NewMatch { seats, ..Default::default() }).await
}

async fn own_seat(
    context: &Context,
    player_id: Uuid,
    asked: wire::StartMatch,
) -> Result<(Arc<Ruleset>, wire::NewSeat), Problem> {
    let ruleset = context.rulesets.named(&context.settings, &asked.ruleset).await?;
    decks::check_build(&ruleset, asked.build).map_err(Problem::update_required)?;
    let seat = decks::seat_for(&context.settings, &ruleset, player_id, asked.deck, &asked.loadout)?;
    Ok((ruleset, seat))
}

async fn make(
    context: &Context,
    ruleset: &Ruleset,
    asked: wire::NewMatch,
) -> Result<wire::MatchStarted, Problem> {
    let match_id =
        creation::store(context, creation::prepare(context, ruleset, asked)?, None).await?;
    Ok(wire::MatchStarted { match_id: match_id.to_string(), ..Default::default() })
}

/// Forgives what a person does to a code that they heard or read.
fn read_code(typed: &str) -> Option<String> {
    let letters = typed.bytes().filter(|byte| !b" -".contains(byte));
    let code: Vec<u8> = letters
        .map(|byte| match byte.to_ascii_uppercase() {
            b'O' => b'0',
            b'I' | b'L' => b'1',
            other => other,
        })
        .collect();
    let is_code = code.len() == CODE_CHARS && code.iter().all(|byte| CODE_ALPHABET.contains(byte));
    String::from_utf8(code).ok().filter(|_| is_code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_survives_case_spaces_and_lookalike_letters() {
        assert_eq!(read_code(" k7o-Il9 ").as_deref(), Some("K70119"));
        for typed in ["", "K7011", "K701199", "K7011\0", "K701é"] {
            assert_eq!(read_code(typed), None, "{typed:?}");
        }
    }
}
