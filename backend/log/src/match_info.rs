//! Who plays a match and how it ended, as the message that routes, webhooks and `carom audit` give.

use carom_protocol as wire;
use prost::Message;
use uuid::Uuid;

use crate::{
    MatchListing,
    payload::{Clocks, Start},
};

/// Who a [`wire::MatchInfo`] is for. A player is shown no private metadata but their own seat's.
#[derive(Clone, Copy, Debug)]
pub enum InfoAudience {
    Studio,
    Player(Uuid),
}

impl MatchListing {
    /// A damaged start entry leaves the seats without occupants, so that the match can still be found.
    pub fn into_info(self, audience: InfoAudience) -> wire::MatchInfo {
        let Self { summary, start, names, wait } = self;
        let mut start = Start::decode(&start[..]).unwrap_or_default();
        start.seats.resize_with(names.len(), Default::default);
        let pace = start.pace();
        let shown = |metadata: Option<wire::Metadata>, owner: Option<Uuid>| match audience {
            InfoAudience::Player(player_id) if owner != Some(player_id) => {
                metadata.map(|texts| wire::Metadata { private_text: String::new(), ..texts })
            }
            _ => metadata,
        };
        let seats = start.seats.into_iter().zip(names).zip(0..).map(|((seat, name), number)| {
            let player = seat.player();
            let player_id = player.map(|id| id.to_string()).unwrap_or_default();
            wire::SeatInfo {
                player_id,
                name,
                bot: seat.bot,
                metadata: shown(seat.metadata, player),
                team: start.teams.get(number as usize).copied().unwrap_or(number + 1),
                placing: summary.outcome.and_then(|outcome| outcome.placing(number)),
                awaited: wait.as_ref().is_some_and(|wait| wait.awaited.contains(&number)),
            }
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
            scenario: start.scenario,
            pace: pace.name().into(),
            deadline: wait.map_or(0, |wait| wait.deadline),
            format: start.card_format,
        }
    }
}

/// The clocks that a match was made with, as they would be asked for.
impl From<Clocks> for wire::Clocks {
    fn from(logged: Clocks) -> Self {
        Self {
            turn_ms: Some(logged.turn_ms),
            reserve_ms: Some(logged.reserve_ms),
            ready_ms: Some(logged.ready_ms),
            grace_ms: Some(logged.grace_ms),
        }
    }
}
