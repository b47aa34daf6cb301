//! The task that plays the bots of one match.

use std::{collections::BTreeMap, sync::Arc};

use carom_bots::{Bot, SeatKnowledge};
use carom_lobby::LocalNode;
use carom_log::payload::{OnLeave, Start};
use carom_referee::Referee;
use carom_rules::{Engine, Seat};
use carom_system::{ComputeKind, random};

use super::{HostedMatch, HostingDriver};

/// Whether the match has a bot, or may come to have one.
pub(super) fn may_have_bots(start: &Start) -> bool {
    start.on_leave() == OnLeave::Bot || start.seats.iter().any(|seat| seat.player().is_none())
}

fn bot_for(start: &Start, seat: Seat) -> Option<Bot> {
    let scenario = Some(start.scenario.as_str()).filter(|name| !name.is_empty());
    let seed = u64::from_le_bytes(random::bytes());
    let bot = Bot::named(&start.seats[seat.index()].bot, seed, scenario)?;
    Some(bot.under(Engine::new(start.engine_version)?))
}

/// A seat's bot is made when it is first awaited, since a bot may take a seat in mid-play.
pub(super) async fn play(driver: Arc<HostingDriver>, hosted: Arc<HostedMatch>) {
    let mut bots = BTreeMap::new();
    while driver.is_serving() && !hosted.read(Referee::is_closed) {
        for seat in hosted.read(Referee::bots_to_move) {
            let make = || hosted.read(|referee| bot_for(referee.start_entry(), seat));
            if let Some(bot) = bots.entry(seat).or_insert_with(make) {
                play_one_move(&driver, &hosted, seat, bot).await;
            }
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
