//! Getting bots into a match: by the admin routes, or through a queue.

use std::time::Duration;

use carom_protocol::{ByeReason, Deck, JoinQueue, NewMatch, NewSeat, Paired, new_seat::Occupant};
use carom_sdk::{Player, QueueEvent};
use futures_util::future::try_join_all;
use tokio::time::{sleep, timeout};

use super::{Bot, BotsError, Calls, Plan, Queueing, Run, calls::retrying_call};
use crate::{
    dice::Dice,
    limits::{BOT_PATIENCE, BOT_TICKET_PAUSE},
};

/// Fails if the queue's matches are not those of the plan. A queue that does not exist turns the
/// first bot away.
pub(super) async fn check_queue(plan: &Plan, calls: &Calls, name: &str) -> Result<(), BotsError> {
    let Some(queue) = calls.queues().await?.into_iter().find(|queue| queue.name == name) else {
        return Ok(());
    };
    let seats: u32 = queue.seating.iter().flat_map(|seating| &seating.team_sizes).sum();
    if seats > 0 && seats != plan.seats {
        return Err(BotsError::WrongSeats { planned: plan.seats, actual: seats });
    }
    // Release 0.1.0 names no pace.
    let actual = if queue.pace.is_empty() { "live".to_owned() } else { queue.pace };
    if actual != plan.pace() {
        return Err(BotsError::WrongPace { planned: plan.pace(), actual });
    }
    Ok(())
}

/// The bots of one job: every seat of a new match, or one that a queue has paired.
pub(super) async fn seat(run: &Run, job: u32) -> Result<Vec<Bot<'_>>, BotsError> {
    let Run { plan, calls, .. } = run;
    if let Some(queueing) = &plan.queue {
        let player = calls.new_player(job).await?;
        let pairing = async {
            if plan.is_slow {
                return wait_with_ticket(&player, &queueing.name).await;
            }
            let dice = Dice::new(plan.seed, u64::MAX - u64::from(job));
            let Paired { match_id, seat, config } = wait(run, &player, queueing, dice).await?;
            Ok((match_id, seat, config.unwrap_or_default().ruleset_hash))
        };
        let (match_id, seat, ruleset_hash) =
            timeout(BOT_PATIENCE, pairing).await.map_err(|_| BotsError::NeverPaired)??;
        let catalogue = calls.catalogue(&ruleset_hash).await?;
        return Ok(vec![Bot::new(run, job, player, &match_id, seat, catalogue)]);
    }

    let first = plan.seats * job;
    let players = try_join_all((0..plan.seats).map(|seat| calls.new_player(first + seat))).await?;
    let seats = players.iter().map(|player| NewSeat {
        occupant: Some(Occupant::PlayerId(player.session().player_id)),
        ..NewSeat::default()
    });
    let new = NewMatch {
        ruleset: plan.ruleset.clone(),
        seats: seats.collect(),
        clocks: plan.clocks,
        pace: plan.is_slow.then(|| plan.pace().to_owned()),
        ..NewMatch::default()
    };
    let info = calls.new_match(job, &new).await?;
    let catalogue = calls.catalogue(&info.ruleset_hash).await?;
    let bot = |(seat, player)| {
        Bot::new(run, first + seat, player, &info.match_id, seat, catalogue.clone())
    };
    Ok((0..).zip(players).map(bot).collect())
}

/// Waits in a slow queue. Gives the match's id, the player's seat and the ruleset's hash.
async fn wait_with_ticket(
    player: &Player,
    queue: &str,
) -> Result<(String, u32, String), BotsError> {
    let join = || async {
        // A try whose answer was lost may have been paired, and another would start a second match.
        if player.open_matches().await?.is_empty() {
            player.join_queue(queue, JoinQueue::default()).await?;
        }
        Ok(())
    };
    retrying_call("join the queue", join).await?;
    let player_id = player.session().player_id;
    loop {
        sleep(BOT_TICKET_PAUSE).await;
        if let Some(info) =
            retrying_call("list open matches", || player.open_matches()).await?.pop()
            && let Some(seat) = info.seats.iter().position(|seat| seat.player_id == player_id)
        {
            return Ok((info.match_id, seat as u32, info.ruleset_hash));
        }
    }
}

async fn wait(
    run: &Run,
    player: &Player,
    queueing: &Queueing,
    mut dice: Dice,
) -> Result<Paired, BotsError> {
    loop {
        let mut queue = player.queue(&queueing.name, Deck::default());
        let (mut cancels, drops) = (dice.happens(queueing.cancel), dice.happens(queueing.drop));
        let whim = sleep(Duration::from_millis(dice.up_to(1_000)));
        tokio::pin!(whim);
        loop {
            let event = tokio::select! {
                event = queue.next() => event,
                () = &mut whim, if cancels || drops => {
                    if drops {
                        break;
                    }
                    cancels = false;
                    queue.leave();
                    continue;
                }
            };
            match event {
                Some(QueueEvent::Paired(paired)) => return Ok(paired),
                Some(QueueEvent::Closed(bye)) if bye.reason() != ByeReason::LeftQueue => {
                    return Err(BotsError::TurnedAway(bye.message));
                }
                Some(QueueEvent::Closed(_)) | None => break,
                Some(_) => {
                    // Too few bots may be left to fill a table, so this one would wait in vain.
                    if let Some(error @ BotsError::WrongSeats { .. }) = run.stopped.get() {
                        return Err(error.clone());
                    }
                }
            }
        }
    }
}
