//! What `simulate` and `compare` share: the flags that choose their matches, and the threads that play them.

use anyhow::{Context, ensure};
use carom_bots::{Bot, simulation::Schedule};
use carom_rules::{PerSeat, Ruleset, SeatSet};
use clap::value_parser;
use rayon::prelude::*;
use serde_json::{Map, Value};

use super::engine::EngineArgs;
use crate::{line_up::line_up, output::Output};

pub const MAX_MATCHES: i64 = 100_000_000;
/// Matches whose results are held at once, before they are counted in order.
const BATCH: u32 = 1_024;
const USUAL_BOT: &str = "random";

#[derive(clap::Args)]
pub struct MatchArgs {
    /// How many seats a match has [default: those of the game's first seating]
    #[arg(long, value_name = "N")]
    seats: Option<u32>,
    /// Play in this format, with the starter decks that it allows [default: the game's `default_format`]
    #[arg(long, value_name = "NAME")]
    format: Option<String>,
    /// Decides every shuffle, and every choice of the bots
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// How many matches to play at a time [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1_024))]
    threads: Option<u16>,
    /// Who plays every seat
    #[arg(long, value_name = "BOT", default_value = USUAL_BOT, value_parser = Bot::NAMES)]
    bot: String,
    /// Who plays seat 0, in place of --bot
    #[arg(long, value_name = "BOT", value_parser = Bot::NAMES, hide_possible_values = true)]
    bot_0: Option<String>,
    /// Who plays seat 1 and every later seat, in place of --bot
    #[arg(long, value_name = "BOT", value_parser = Bot::NAMES, hide_possible_values = true)]
    bot_1: Option<String>,
    /// The only starter deck of seat 0
    #[arg(long, value_name = "NAME")]
    deck_0: Option<String>,
    /// The only starter deck of seat 1, and of every later seat
    #[arg(long, value_name = "NAME")]
    deck_1: Option<String>,
    #[command(flatten)]
    engine: EngineArgs,
}

impl MatchArgs {
    pub fn seats(&self, rules: &Ruleset) -> anyhow::Result<SeatSet> {
        let seats = Schedule::seats(rules, self.seats)?;
        let names_seat_1 =
            self.bot_1.as_ref().is_some_and(|bot| bot != USUAL_BOT) || self.deck_1.is_some();
        ensure!(
            seats.len() > 1 || !names_seat_1,
            "a match of 1 seat has no seat 1: use --bot-0 and --deck-0"
        );
        Ok(seats)
    }

    pub fn schedule<'a>(
        &'a self,
        rules: &'a Ruleset,
        seats: SeatSet,
    ) -> anyhow::Result<Schedule<'a>> {
        let (bots, decks) = ([&self.bot_0, &self.bot_1], [&self.deck_0, &self.deck_1]);
        let bots = PerSeat::from_fn(seats, |seat| {
            bots[seat.index().min(1)].as_deref().unwrap_or(&self.bot)
        });
        let decks = PerSeat::from_fn(seats, |seat| decks[seat.index().min(1)].as_deref());
        let (format, engine) =
            (self.format.as_deref().unwrap_or(""), self.engine.for_ruleset(rules)?);
        Ok(Schedule::in_format(rules, format, engine, self.seed, bots, decks)?)
    }

    pub fn has_bot(&self, name: &str) -> bool {
        [&self.bot_0, &self.bot_1].iter().any(|bot| bot.as_ref().unwrap_or(&self.bot) == name)
    }

    /// Plays on all the threads, with progress shown, and counts the results in order of index.
    pub fn play<T: Send>(
        &self,
        matches: u32,
        output: Output,
        play: impl Fn(u32) -> T + Sync,
        mut count: impl FnMut(u32, T),
    ) -> anyhow::Result<()> {
        let threads = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into());
        let threads = threads.build().context("cannot start the threads")?;
        let progress = output.progress(matches.into(), "matches");
        for first in (0..matches).step_by(BATCH as usize) {
            let batch = first..matches.min(first + BATCH);
            // One match at a time, so that no thread is left with a long run of slow ones.
            let playing = batch.clone().into_par_iter().with_max_len(1).map(&play);
            let results: Vec<_> =
                threads.install(|| playing.inspect(|_| progress.advance(1)).collect());
            batch.zip(results).for_each(|(index, played)| count(index, played));
        }
        Ok(())
    }
}

/// The game and its format, such as "riposte in the format academy".
pub fn game(rules: &Ruleset, schedule: &Schedule) -> String {
    let format = schedule.format_name().map(|name| format!(" in the format {name}"));
    format!("{}{}", rules.name(), format.unwrap_or_default())
}

/// Such as "random against lookahead".
pub fn bots(schedule: &Schedule) -> String {
    let bots = schedule.bots().values().map(|&bot| bot.to_owned());
    line_up(schedule.teams().values().copied().zip(bots))
}

/// Says whose play the figures are of, since another bot would give others.
pub fn caveat(schedule: &Schedule) -> String {
    let mut bots: Vec<_> = schedule.bots().values().copied().collect();
    bots.dedup();
    match bots[..] {
        [USUAL_BOT] => {
            "These figures are for the bot random, which plays a bad card as readily as a \
                        good one. The bot search judges better."
                .to_owned()
        }
        [bot] => format!("These figures are for the bot {bot}, and people may play otherwise."),
        _ => format!(
            "These figures mix the bots {}, so they also show which bot is better.",
            bots.join(" and ")
        ),
    }
}

/// The first of many names, and how many more there are.
pub fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 30;
    match names.split_at_checked(SHOWN) {
        Some((first, rest)) if !rest.is_empty() => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}

/// One object with the keys of all of these.
pub fn merged(objects: impl IntoIterator<Item = Value>) -> Map<String, Value> {
    let keys = |object| if let Value::Object(keys) = object { keys } else { Map::new() };
    objects.into_iter().flat_map(keys).collect()
}
