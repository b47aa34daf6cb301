//! `carom demo`: the whole product in one go.

mod arena;
mod story;

use std::{
    io::{self, IsTerminal},
    net::{Ipv4Addr, SocketAddr},
    sync::Mutex,
};

use anyhow::{Context, bail};
use carom_devtools::bots::{self, BotEvent, Forget, Plan, Report};
use carom_server::{Node, Settings};
use carom_store::Store;

use self::story::{PLAYERS, Story};
use crate::{
    data_folder,
    interrupt::Interrupt,
    logging::{self, LogFormat},
    output::{Output, Verdict, program},
    ruleset::folder,
};

/// The seat from whose view the match is narrated. The other seat's bot is the one that forgets
/// everything and rejoins.
const NARRATING_SEAT: u32 = 0;
const FORGETS_IN_TURN: u32 = 3;
/// Slows the match to a pace that can be followed, when somebody is watching.
const THINK_MS: u32 = 200;

/// See a whole match played, dropped, rejoined, and replayed from Postgres
///
/// It runs a server and a Postgres of its own in a temporary folder, and leaves nothing behind.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  carom demo\n  carom demo --ruleset riposte")]
pub struct Args {
    /// The shipped game to play
    #[arg(long, value_name = "NAME", default_value = "duel")]
    ruleset: String,
}

#[tokio::main]
pub async fn run(Args { ruleset }: Args, output: Output) -> anyhow::Result<Verdict> {
    // A wrong name is reported before Postgres is started.
    folder::shipped(&ruleset)?;
    logging::start(LogFormat::Text, "warn")?;
    let mut interrupt = Interrupt::listen()?;
    let data = tempfile::Builder::new().prefix("carom-demo-").tempdir();
    let data = data.context("cannot make a temporary folder; set TMPDIR to a place for one")?;
    let (_postgres, settings) = data_folder::open(data.path(), output)?;
    let listen = SocketAddr::from((Ipv4Addr::LOCALHOST, 0));
    let settings = Settings { listen, shipped_games: Some(vec![ruleset.clone()]), ..settings };
    let node = Node::start(settings.clone()).await?;

    let url = format!("http://{}", node.address());
    let played = tokio::select! {
        report = play(&url, &settings.admin_token, ruleset, output) => Some(report),
        () = interrupt.received() => None,
    };
    node.stop().await;
    let Some(report) = played.transpose()? else { bail!("the demo was interrupted") };
    let Some(played) = report.matches.first() else {
        bail!("no match was made: {}", report.stopped.unwrap_or_default());
    };

    if let Some(why) = &played.failure {
        output.note(format_args!("The match failed: {why}"));
    }
    let summary = &report.summary;
    output.say(format_args!(
        "\nThe clients checked their views against the server's hash after every result, and found \
         {} wrong.\nThe server is now stopped. Replaying match {} from Postgres alone:\n",
        summary.view_mismatches, played.match_id,
    ));
    let verified = verify(&settings, &played.match_id, output).await?;
    output.object(&serde_json::json!({
        "match_id": played.match_id,
        "turns": summary.turns,
        "commands": summary.commands,
        "reconnects": summary.reconnects,
        "view_mismatches": summary.view_mismatches,
        "verified": verified,
    }));
    say_what_next(output);
    Ok(Verdict::passed_if(verified && summary.failed == 0 && summary.view_mismatches == 0))
}

async fn play(
    url: &str,
    admin_token: &str,
    ruleset: String,
    output: Output,
) -> anyhow::Result<Report> {
    let [teller, other] = PLAYERS;
    let (planning, sides) = match ruleset.as_str() {
        "duel" => (
            " Both plan in\nsecret, and the turn then plays out in the order in which they acted.",
            " Her side is on the left, in capitals.",
        ),
        _ => ("", ""),
    };
    output.say(format_args!(
        "\nCarom is serving at {url}. {teller} and {other} are bots on WebSockets.\n\
         They hold no rules: each picks among the options that the server offers.{planning}\n\n\
         This is the match as {teller} sees it.{sides}",
    ));
    let plan = Plan {
        ruleset,
        think_ms: if io::stdout().is_terminal() { THINK_MS } else { 0 },
        forget: Forget::Once { seat: 1 - NARRATING_SEAT, turn: FORGETS_IN_TURN },
        ..Plan::new(url, admin_token)
    };
    let story = Mutex::new(Story::default());
    let tell = move |bot_event: BotEvent<'_>| {
        let words = match bot_event {
            BotEvent::Received { catalogue, scene, event, .. }
                if scene.seat == Some(NARRATING_SEAT) =>
            {
                story.lock().ok().and_then(|mut story| story.handle_event(catalogue, scene, event))
            }
            BotEvent::Forgot { .. } => Some(format!(
                "\n  >> {other}'s app is killed. It loses its socket, its view and the match's id:\n  \
                 >> everything but its token."
            )),
            BotEvent::Returned { scene, bytes } => Some(story::comeback(scene, bytes)),
            BotEvent::Received { .. } | BotEvent::MatchDone => None,
        };
        if let Some(words) = words {
            output.say(words);
        }
    };
    Ok(bots::run(plan, tell).await?)
}

async fn verify(settings: &Settings, match_id: &str, output: Output) -> anyhow::Result<bool> {
    let store = Store::connect(&settings.database_url).await?;
    let verdict =
        crate::audit::verify_match(&store, &settings.keyring()?, match_id.parse()?).await?;
    match &verdict {
        Ok(log) => output.say(format_args!(
            "  ✓ {} log entries form an unbroken hash chain\n  \
             ✓ {} commands, run again in {} steps, give the same state hash at each\n  \
             {}",
            log.entries,
            log.commands,
            log.steps,
            if log.signed {
                "✓ the end carries the server's signature"
            } else {
                "✗ it has no end"
            },
        )),
        Err(failure) => output.say(format_args!("  ✗ {failure}")),
    }
    Ok(verdict.is_ok_and(|log| log.signed))
}

fn say_what_next(output: Output) {
    let carom = program();
    output.say("\nWhat to try next\n");
    for (command, what) in [
        ("dev", "run a server to build your game against"),
        ("ruleset new my-game", "start a game of your own"),
        ("bots --help", "put a server under load"),
        ("chaos --help", "put a bad network before it"),
    ] {
        output.say(format_args!("  {carom} {command:<22}{what}"));
    }
    output.say("\n  docs/unity.md has a whole match in Unity, and docs/protocol.md the wire.");
}
