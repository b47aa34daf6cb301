//! The task that plays the bots of one match.

use std::sync::Arc;

use carom_bots::{Bot, SeatKnowledge};
use carom_lobby::LocalNode;
use carom_log::payload::Start;
use carom_referee::Referee;
use carom_rules::{Engine, Seat};
use carom_system::{ComputeKind, random};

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

/// A bot thinks on the compute pool. If that takes too long, the referee moves for it.
async fn play_one_move(driver: &HostingDriver, hosted: &HostedMatch, seat: Seat, bot: &mut Bot) {
    let asked =
        hosted.read(|referee| Some((referee.bot_prompt(seat)?, Arc::clone(referee.ruleset()))));
    let Some((prompt, ruleset)) = asked else { return };
    let (known, rules, before) = (prompt.known.clone(), Arc::clone(&ruleset), bot.clone());
    let think = move |allowance| {
        let options = known.options();
        let known = SeatKnowledge { seat: seat.number(), view: &known.view, options: &options };
        before.try_acting(&rules, &known, allowance)
    };
    let Ok(thought) = driver.compute.run(ComputeKind::Bot, ruleset.name(), think).await else {
        return hosted.close_as_broken(driver, "its bot panicked");
    };
    let (thinker, action) = thought.value;
    *bot = thinker;
    if let Some(action) = action {
        hosted.drive(driver, |referee, now| referee.handle_bot_action(&prompt, action, now));
    }
}
