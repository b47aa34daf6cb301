//! What members may do to a lobby, and how it is shown to them. Nothing here asks the database.

use carom_protocol::{self as wire, change_lobby::Change};
use carom_store::{LobbyMember, StoredLobby};
use uuid::Uuid;

use crate::{bots, clocks::Timing, error::LobbyError};

/// Gives a newcomer the first empty seat. A member keeps theirs, with the new deck.
pub(super) fn join(lobby: &mut StoredLobby, newcomer: LobbyMember) -> Result<(), LobbyError> {
    if let Ok(member) = member(lobby, newcomer.player_id) {
        *member = LobbyMember { seat: member.seat, ..newcomer };
        return Ok(());
    }
    let full = || LobbyError::NoSeat(format!("All {} seats are taken.", lobby.teams.len()));
    let seat = (0..lobby.teams.len()).find(|&seat| is_empty(lobby, seat)).ok_or_else(full)?;
    lobby.members.push(LobbyMember { seat: seat as i16, ..newcomer });
    Ok(())
}

/// `kept` are the seats that the scenario keeps for its bots.
pub(super) fn apply(
    lobby: &mut StoredLobby,
    player_id: Uuid,
    change: &Change,
    kept: &[usize],
) -> Result<(), LobbyError> {
    let own_seat = member(lobby, player_id)?.seat as usize;
    if matches!(change, Change::AddBot(_) | Change::ClearSeat(_)) && player_id != lobby.host {
        return Err(LobbyError::NotHost);
    }
    match change {
        Change::Ready(ready) => member(lobby, player_id)?.ready = *ready,
        Change::MoveTo(seat) if *seat as usize == own_seat => {}
        Change::MoveTo(seat) => member(lobby, player_id)?.seat = empty_seat(lobby, *seat)? as i16,
        Change::AddBot(bot) => {
            bots::check_name(&bot.name, None)?;
            let seat = empty_seat(lobby, bot.seat)?;
            lobby.bots[seat].clone_from(&bot.name);
        }
        Change::ClearSeat(seat) => {
            let seat = existing_seat(lobby, *seat)?;
            if seat == own_seat || kept.contains(&seat) {
                let whose =
                    if seat == own_seat { "the host's own" } else { "the scenario's bot's" };
                return Err(LobbyError::BadField(format!("Seat {seat} is {whose}, and stays so.")));
            }
            lobby.bots[seat].clear();
            lobby.members.retain(|member| member.seat as usize != seat);
        }
    }
    Ok(())
}

/// Whether every seat is taken, and every player is ready.
pub(super) fn can_start(lobby: &StoredLobby) -> bool {
    (0..lobby.teams.len()).all(|seat| is_ready(lobby, seat))
}

pub(super) fn info(lobby: &StoredLobby) -> wire::LobbyInfo {
    let seat = |seat: usize| wire::LobbySeat {
        team: lobby.teams[seat].cast_unsigned(),
        player_id: member_in(lobby, seat).map(|it| it.player_id.to_string()).unwrap_or_default(),
        name: member_in(lobby, seat).map(|it| it.name.clone()).unwrap_or_default(),
        bot: lobby.bots[seat].clone(),
        ready: is_ready(lobby, seat),
    };
    wire::LobbyInfo {
        code: lobby.code.clone(),
        revision: lobby.revision.cast_unsigned(),
        ruleset: lobby.ruleset.clone(),
        scenario: lobby.scenario.clone(),
        on_leave: lobby.on_leave.clone(),
        host: lobby.host.to_string(),
        seats: (0..lobby.teams.len()).map(seat).collect(),
        expires_at: lobby.expires_at,
        match_id: lobby.match_id.map(|id| id.to_string()).unwrap_or_default(),
        pace: timing(lobby).pace().name().into(),
        clocks: timing(lobby).slow_clocks(),
        format: lobby.format.clone(),
    }
}

pub(super) fn timing(lobby: &StoredLobby) -> Timing {
    match lobby.slow_turn_ms.zip(lobby.slow_reserve_ms) {
        Some((turn_ms, reserve_ms)) => {
            Timing::Slow { turn_ms: turn_ms as u32, reserve_ms: reserve_ms as u32 }
        }
        None => Timing::Live,
    }
}

fn member_in(lobby: &StoredLobby, seat: usize) -> Option<&LobbyMember> {
    lobby.members.iter().find(|member| member.seat as usize == seat)
}

fn member(lobby: &mut StoredLobby, player_id: Uuid) -> Result<&mut LobbyMember, LobbyError> {
    lobby.members.iter_mut().find(|it| it.player_id == player_id).ok_or(LobbyError::NotAMember)
}

fn is_ready(lobby: &StoredLobby, seat: usize) -> bool {
    !lobby.bots[seat].is_empty() || member_in(lobby, seat).is_some_and(|member| member.ready)
}

fn is_empty(lobby: &StoredLobby, seat: usize) -> bool {
    lobby.bots[seat].is_empty() && member_in(lobby, seat).is_none()
}

fn existing_seat(lobby: &StoredLobby, seat: u32) -> Result<usize, LobbyError> {
    let last = lobby.teams.len() - 1;
    if seat as usize > last {
        return Err(LobbyError::BadField(format!("The lobby has seats 0 to {last}, not {seat}.")));
    }
    Ok(seat as usize)
}

fn empty_seat(lobby: &StoredLobby, seat: u32) -> Result<usize, LobbyError> {
    let seat = existing_seat(lobby, seat)?;
    if !is_empty(lobby, seat) {
        return Err(LobbyError::NoSeat(format!("Seat {seat} is taken.")));
    }
    Ok(seat)
}
