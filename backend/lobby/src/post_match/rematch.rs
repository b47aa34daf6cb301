//! A new match for the same seats, once all of their players offer one.

use carom_log::payload::{Occupant, OnLeave};
use carom_protocol::{self as wire, Level, new_seat};
use carom_referee::check_level;
use carom_store::MatchKey;
use uuid::Uuid;

use crate::{creation, error::LobbyError, lobby::Lobby, seating::check_scenario_is_open};

impl Lobby {
    /// Makes the rematch of a match, and gives what to tell each seat. Asking again gives the same
    /// rematch. `level` is the lowest among the seats' clients.
    ///
    /// A rematch has no queue, or two friends could trade rated wins. Nor has it the first match's
    /// metadata, by which the studio's backend might take it for a second round of its tournament.
    pub async fn make_rematch(
        &self,
        match_id: Uuid,
        level: Level,
    ) -> Result<Vec<wire::Paired>, LobbyError> {
        // Only the stored start entry has the decks: a referee drops them from its copy.
        let start = self.stored_start(match_id).await?;
        let ruleset = self.rulesets.named(&start.ruleset).await?;
        check_level(&ruleset, carom_log::payload::Pace::Live, level)?;
        check_scenario_is_open(&ruleset, &start.scenario)?;
        let on_leave = (start.on_leave() == OnLeave::Bot).then(|| "bot".to_owned());
        let seats = start.seats.into_iter().enumerate();
        let asked = wire::NewMatch {
            seats: seats.map(|(at, seat)| same_seat(seat, start.teams.get(at).copied())).collect(),
            on_leave,
            clocks: Some(start.clocks.into()),
            allow_spectators: start.allow_spectators,
            scenario: start.scenario,
            ..wire::NewMatch::default()
        };
        // No header can hold a line break, so this key cannot be one of the studio's.
        let key = MatchKey { key: format!("rematch\n{match_id}"), request_hash: [0; 32] };
        let next_id = self.create(&ruleset, asked, Some(key)).await?;
        let next = self.stored_start(next_id).await?;
        Ok((0..next.seats.len() as u32)
            .map(|seat| creation::paired(next_id, &next, seat))
            .collect())
    }
}

fn same_seat(seat: Occupant, team: Option<u32>) -> wire::NewSeat {
    let occupant = match seat.player() {
        Some(player_id) => new_seat::Occupant::PlayerId(player_id.to_string()),
        None => new_seat::Occupant::Bot(seat.bot),
    };
    let numbers = seat.numbers.into_iter();
    let numbers = numbers.map(|it| wire::CounterValue { name: it.name, value: it.value.into() });
    wire::NewSeat {
        occupant: Some(occupant),
        deck: seat.deck,
        metadata: seat.metadata,
        team,
        numbers: numbers.collect(),
    }
}
