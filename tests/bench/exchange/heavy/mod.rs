//! Matches that make a node do as much work as the limits allow, and the clients that keep them at it.

use std::time::Duration;

use anyhow::{Context, bail};
use carom_protocol::{new_seat::Occupant, *};
use carom_sdk::{Client, Event, Match};
use futures_util::future::try_join_all;
use tokio::sync::oneshot;

use crate::served::{ADMIN_TOKEN, WORKERS};

pub struct Heavy {
    pub name: &'static str,
    game: &'static str,
    habit: Habit,
}

#[derive(Clone, Copy, PartialEq)]
enum Habit {
    /// Both seats make every play that they can, and end their turns.
    PlayAll,
    /// Both plan all plays but one, and drag the aim of the last for ever.
    Drag,
    /// One seat only ends its turns, and `lookahead` has the other.
    FaceBot,
}

pub static KINDS: [Heavy; 6] = [
    Heavy { name: "bodies", game: "bodies", habit: Habit::PlayAll },
    Heavy { name: "paths", game: "balls", habit: Habit::PlayAll },
    Heavy { name: "effects", game: "effects", habit: Habit::PlayAll },
    Heavy { name: "options", game: "options", habit: Habit::PlayAll },
    Heavy { name: "previews", game: "bodies", habit: Habit::Drag },
    Heavy { name: "bots", game: "balls", habit: Habit::FaceBot },
];

pub const RULESETS: [&str; 4] = [
    include_str!("balls.toml"),
    include_str!("bodies.toml"),
    include_str!("effects.toml"),
    include_str!("options.toml"),
];

/// Just under the limit on previews.
const DRAG_GAP: Duration = Duration::from_millis(52);

/// The heavy matches' clients, on a thread of their own, since they take long to read their results.
pub struct Playing {
    stop: oneshot::Sender<()>,
    stopped: oneshot::Receiver<anyhow::Result<()>>,
}

/// Starts as many matches of each kind as the node has workers.
pub async fn play(url: &str, kinds: &'static [Heavy]) -> anyhow::Result<Playing> {
    let ((stop, told_to_stop), (done, stopped)) = (oneshot::channel(), oneshot::channel());
    let (runtime, url) =
        (tokio::runtime::Builder::new_current_thread().enable_all().build()?, url.to_owned());
    std::thread::spawn(move || done.send(runtime.block_on(play_until(&url, kinds, told_to_stop))));
    Ok(Playing { stop, stopped })
}

impl Playing {
    pub async fn stop(self) -> anyhow::Result<()> {
        let _ = self.stop.send(());
        self.stopped.await?
    }
}

/// A match whose players have left stands still, and so does no more work.
async fn play_until(url: &str, kinds: &[Heavy], stop: oneshot::Receiver<()>) -> anyhow::Result<()> {
    let client = Client::new(url)?;
    let tables =
        kinds.iter().flat_map(|kind| [kind; WORKERS]).map(|kind| play_match(&client, kind));
    tokio::select! {
        _ = stop => Ok(()),
        ended = try_join_all(tables) => ended.map(drop),
    }
}

/// Plays one match after another.
async fn play_match(client: &Client, kind: &Heavy) -> anyhow::Result<()> {
    let admin = client.admin(ADMIN_TOKEN);
    loop {
        let mut players = vec![admin.create_player("").await?];
        if kind.habit != Habit::FaceBot {
            players.push(admin.create_player("").await?);
        }
        let occupants = players.iter().map(|player| Occupant::PlayerId(player.player_id.clone()));
        let occupants = occupants.chain([Occupant::Bot("lookahead".into())]).take(2);
        let new = NewMatch {
            ruleset: kind.game.into(),
            seats: occupants
                .map(|it| NewSeat { occupant: Some(it), ..NewSeat::default() })
                .collect(),
            clocks: Some(Clocks { turn_ms: Some(0), ..Clocks::default() }),
            ..NewMatch::default()
        };
        let id = admin.create_match(&new, &players[0].player_id).await?.match_id;
        let seats = players.into_iter().map(|session| client.resume(session).join(&id));
        try_join_all(seats.map(|game| play_seat(game, kind.habit))).await?;
    }
}

async fn play_seat(mut game: Match, habit: Habit) -> anyhow::Result<()> {
    let (mut drag, mut aims) = (tokio::time::interval(DRAG_GAP), (0..).map(aim));
    let (mut answered, mut dragged) = (None, None);
    game.ready();
    loop {
        let event = tokio::select! {
            event = game.next() => event.context("a heavy match's client stopped")?,
            _ = drag.tick(), if dragged.is_some() => {
                game.preview(Play { aim: aims.next(), ..dragged.unwrap_or_default() });
                continue;
            }
        };
        match event {
            Event::Ended(_) => return Ok(()),
            Event::Closed(bye) => bail!("a heavy match was closed: {bye:?}"),
            // Options that do not yet know of the last command would have it sent again.
            Event::Options(options)
                if options.can_end_turn && Some(options.sequence_id) > answered =>
            {
                let is_last_play =
                    options.plan.len() + 1 == carom_rules::limits::MAX_PLAYS as usize;
                match first_play(&options, aims.next()).filter(|_| habit != Habit::FaceBot) {
                    Some(play) if habit == Habit::Drag && is_last_play => dragged = Some(play),
                    Some(play) => drop(game.submit(play)),
                    None => drop(game.submit(EndTurn {})),
                }
                answered = Some(options.sequence_id);
            }
            _ => {}
        }
    }
}

fn first_play(options: &Options, aim: Option<Point>) -> Option<Play> {
    let option = options.plays.iter().find(|option| option.why_not == 0)?;
    let target = option.targets.first().copied().unwrap_or(0);
    Some(Play { entity: option.entity, ability: option.ability, target, aim, ..Play::default() })
}

fn aim(number: i32) -> Point {
    Point { x: 600 - 37 * (number % 32), y: 800 }
}
