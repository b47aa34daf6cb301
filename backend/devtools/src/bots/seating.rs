//! Getting bots into a match: by the admin routes, or through a queue.

use std::time::Duration;

use carom_protocol::{ByeReason, Deck, NewMatch, NewSeat, Paired, new_seat::Occupant};
use carom_sdk::{Player, QueueEvent};
use futures_util::future::try_join_all;
use tokio::time::{sleep, timeout};

use super::{Bot, BotsError, Queueing, Run};
use crate::{dice::Dice, limits::BOT_PATIENCE};

/// The bots of one job: every seat of a new match, or one that a queue has paired.
pub(super) async fn seat(run: &Run, job: u32) -> Result<Vec<Bot<'_>>, BotsError> {
    let Run { plan, calls, .. } = run;
    if let Some(queueing) = &plan.queue {
        let player = calls.new_player(job).await?;
        let dice = Dice::new(plan.seed, u64::MAX - u64::from(job));
        let Paired { match_id, seat, config } =
            timeout(BOT_PATIENCE, wait(run, &player, queueing, dice))
                .await
                .map_err(|_| BotsError::NeverPaired)??;
        let catalogue = calls.catalogue(&config.unwrap_or_default().ruleset_hash).await?;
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
        ..NewMatch::default()
    };
    let info = calls.new_match(job, &new).await?;
    let catalogue = calls.catalogue(&info.ruleset_hash).await?;
    let bot = |(seat, player)| {
        Bot::new(run, first + seat, player, &info.match_id, seat, catalogue.clone())
    };
    Ok((0..).zip(players).map(bot).collect())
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
