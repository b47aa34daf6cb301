//! Who plays a match, and how it ended.

use carom_log::payload::Start;
use carom_protocol as wire;
use carom_store::{Found, MatchCard};
use prost::Message;
use uuid::Uuid;

use crate::{context::Context, http::Problem};

/// Whose eyes a [`wire::MatchInfo`] is for.
#[derive(Clone, Copy)]
pub(crate) enum Reader {
    Studio,
    Player(Uuid),
}

pub(crate) async fn card_of(context: &Context, match_id: Uuid) -> Result<MatchCard, Problem> {
    let card = context.store.match_cards(&[match_id]).await?.pop();
    card.ok_or_else(|| Problem::no_such_match(match_id))
}

/// A damaged start entry leaves the seats without occupants, so that the match can still be found.
pub(crate) fn match_info(card: MatchCard, reader: Reader) -> wire::MatchInfo {
    let MatchCard { summary, start, names } = card;
    let mut start = Start::decode(&start[..]).unwrap_or_default();
    start.seats.resize_with(names.len(), Default::default);
    let shown = |metadata: Option<wire::Metadata>, owner: Option<Uuid>| match reader {
        Reader::Player(player_id) if owner != Some(player_id) => {
            metadata.map(|texts| wire::Metadata { private_text: String::new(), ..texts })
        }
        _ => metadata,
    };
    let seats = start.seats.into_iter().zip(names).map(|(seat, name)| {
        let player = seat.player();
        let player_id = player.map(|id| id.to_string()).unwrap_or_default();
        wire::SeatInfo { player_id, name, bot: seat.bot, metadata: shown(seat.metadata, player) }
    });
    wire::MatchInfo {
        match_id: summary.match_id.to_string(),
        ruleset: summary.ruleset,
        ruleset_hash: hex::encode(summary.ruleset_hash),
        queue: summary.queue.unwrap_or_default(),
        seats: seats.collect(),
        metadata: shown(start.metadata, None),
        started_at: summary.started_at,
        ended_at: summary.ended_at.unwrap_or(0),
        outcome: summary.outcome,
    }
}

/// What a search found, for the studio's eyes.
pub fn match_page(Found { cards, next_cursor }: Found) -> wire::MatchPage {
    wire::MatchPage {
        matches: cards.into_iter().map(|card| match_info(card, Reader::Studio)).collect(),
        next_cursor: next_cursor.map(|id| id.to_string()).unwrap_or_default(),
    }
}
