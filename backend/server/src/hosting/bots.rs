//! The task that plays the bots of one match.

use std::sync::Arc;

use carom_bots::{Bot, SeatKnowledge};
use carom_lobby::LocalNode;
use carom_log::payload::Start;
use carom_referee::Referee;
use carom_rules::{Engine, Seat};
use carom_system::random;

use super::{HostedMatch, HostingDriver};

/// The match's bots, each with its seat.
pub(super) fn bots_of(start: &Start) -> Vec<(Seat, Bot)> {
    let scenario = Some(start.scenario.as_str()).filter(|name| !name.is_empty());
    let bot = |seat: Seat| {
        let seed = u64::from_le_bytes(random::bytes());
        Some((
            seat,
            Bot::named(&start.seats[seat.index()].bot, seed, scenario)?
                .under(Engine::new(start.engine_version)?),
        ))
    };
    Seat::ALL.into_iter().filter_map(bot).collect()
}

pub(super) async fn play(
    driver: Arc<HostingDriver>,
    hosted: Arc<HostedMatch>,
    mut bots: Vec<(Seat, Bot)>,
) {
    while driver.is_serving() && !hosted.read(Referee::is_closed) {
        for (seat, bot) in &mut bots {
            play_one_move(&driver, &hosted, *seat, bot).await;
        }
        hosted.bot_may_move.notified().await;
    }
}

/// A bot thinks on a thread of its own, since the match's worker serves many other matches.
async fn play_one_move(driver: &HostingDriver, hosted: &HostedMatch, seat: Seat, bot: &mut Bot) {
    let prompt = hosted.read(|referee| {
        let (view, options) = referee.bot_prompt(seat)?;
        Some((Arc::clone(referee.ruleset()), view.clone(), options))
    });
    let Some((ruleset, view, options)) = prompt else { return };
    let (revision, mut thinker) = (options.revision, bot.clone());
    let thinking = tokio::task::spawn_blocking(move || {
        let action = thinker
            .act(&ruleset, &SeatKnowledge { seat: seat.number(), view: &view, options: &options });
        (thinker, action)
    });
    let Ok((thinker, action)) = thinking.await else {
        let why = "its bot panicked";
        let bye = driver.with_hosting(|hosting, now| hosting.handle_panic(hosted.id, why, now));
        return hosted.close(driver, &bye);
    };
    *bot = thinker;
    let Some(action) = action else { return };
    hosted.drive(driver, |referee, now| {
        // If a result came while the bot thought, the move is dropped and the bot is asked again.
        if referee.bot_prompt(seat).is_some_and(|(_, options)| options.revision == revision) {
            referee.handle_bot_action(seat, action, now);
        }
    });
}
