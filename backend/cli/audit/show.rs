//! `carom audit show`: a match in plain words, or its state at one moment.

use std::path::PathBuf;

use carom_audit::reports;
use carom_audit::{MomentError, Stored, Story, span, state_at};
use carom_log::payload::Pace;
use uuid::Uuid;

use super::{
    source::{SourceArgs, connect, fetch, parse_file, read_file},
    text::{date, occupant, outcome, say},
    timeline::timeline,
};
use crate::output::{Output, Verdict};

/// Tell a match in plain words, or dump its state at any revision or tick
///
/// Each command comes with its times and why it ran where it did; joins, drops and refusals stand
/// between them. Times count from the match's start, or are in UTC in a slow match. It shows every
/// hand, and checks no signature.
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("what").required(true),
    after_help = "Example:
  carom audit show MATCH_ID --turn 4
  carom audit show MATCH_ID --revision 4 --tick 31 > shot.txt"
)]
pub struct Args {
    /// A match in the database
    #[arg(group = "what", value_name = "ID")]
    match_id: Option<Uuid>,
    /// A replay file, which has no names, joins or drops
    #[arg(long, group = "what", value_name = "FILE")]
    file: Option<PathBuf>,
    /// Tell only what happened during this turn, or was meant for it
    #[arg(long, value_name = "N", conflicts_with = "revision")]
    turn: Option<u32>,
    /// Dump the state after this many steps
    #[arg(long, value_name = "N")]
    revision: Option<u32>,
    /// Dump it at this tick of the step that leads to --revision
    #[arg(long, value_name = "N", requires = "revision")]
    tick: Option<u32>,
    #[command(flatten)]
    source: SourceArgs,
}

pub async fn run(args: Args, output: Output) -> anyhow::Result<Verdict> {
    let (stored, names, incidents) = match args.file {
        Some(path) => (parse_file(&path, &read_file(&path)?)?, Vec::new(), Vec::new()),
        None => {
            let (store, id) =
                (connect(&args.source.load()?).await?, args.match_id.unwrap_or_default());
            let names = store.match_listings(&[id]).await?.pop().map(|listing| listing.names);
            (fetch(&store, id).await?, names.unwrap_or_default(), store.incidents(id).await?)
        }
    };
    if args.revision.is_some() {
        return dump(&stored, args.revision, args.tick, output);
    }
    let mut story = Story::tell(&stored.record, &stored.pinned(), &names, &incidents);
    if let Some(turn) = args.turn {
        let last = story.turns;
        anyhow::ensure!(
            (1..=last).contains(&turn),
            "there is no turn {turn}: the match got to turn {last}"
        );
        keep_turn(&mut story, turn);
    }
    tell(&story).into_iter().for_each(|line| say(output, line));
    let verdict = Verdict::passed_if(story.damage.is_none());
    output.object(&reports::story(&stored.record, story));
    Ok(verdict)
}

fn dump(
    stored: &Stored,
    revision: Option<u32>,
    tick: Option<u32>,
    output: Output,
) -> anyhow::Result<Verdict> {
    match state_at(&stored.record, &stored.pinned(), revision, tick) {
        Ok(moment) => {
            moment.to_string().lines().for_each(|line| say(output, line));
            output.object(&reports::dump(moment));
            Ok(Verdict::Passed)
        }
        Err(MomentError::Damaged(damage)) => {
            say(output, format_args!("FAILED {damage}"));
            output.object(&serde_json::json!({ "damage": reports::damage(&damage) }));
            Ok(Verdict::Failed)
        }
        Err(error) => Err(error.into()),
    }
}

fn keep_turn(story: &mut Story, turn: u32) {
    let opening = story.steps.iter().rev().find(|step| step.turn < turn);
    let closing = if turn < story.turns {
        story.steps.iter().rev().find(|step| step.turn == turn)
    } else {
        None
    };
    let seqs = opening.map_or(0, |step| step.seq)..closing.map_or(i64::MAX, |step| step.seq);
    let times = opening.map_or(i64::MIN, |step| step.at)..=closing.map_or(i64::MAX, |step| step.at);
    story.commands.retain(|command| command.turn == turn || seqs.contains(&command.seq));
    story.steps.retain(|step| step.turn == turn);
    story.takeovers.retain(|takeover| seqs.contains(&takeover.seq));
    story.waits.retain(|wait| seqs.contains(&wait.seq));
    story.extensions.retain(|extension| seqs.contains(&extension.seq));
    story.incidents.retain(|incident| times.contains(&incident.at));
}

fn tell(story: &Story) -> Vec<String> {
    let (header, start) = (&story.header, story.header.started_at);
    let queue =
        header.queue.as_ref().map(|name| format!(", from the queue {name}")).unwrap_or_default();
    let format =
        header.format.as_ref().map(|name| format!(", in the format {name}")).unwrap_or_default();
    let mut lines = vec![format!(
        "Match {} of {}{format}{queue}, started {}",
        header.match_id,
        header.ruleset,
        date(start)
    )];
    for (number, seat) in header.seats.iter().enumerate() {
        let id =
            if seat.name.is_empty() { None } else { seat.player_id.map(|id| format!(" ({id})")) };
        let mut line = format!("Seat {number}: {}{}", occupant(seat), id.unwrap_or_default());
        // A game with no seatings has no teams, and its outcome says all that ranks would.
        if let Some(team) = seat.team {
            line += &format!(", team {team}");
            line.extend(seat.placing.map(|placing| format!(", rank {}", placing.rank)));
        }
        lines.push(line);
    }
    lines.extend(story.clocks.map(|clocks| match clocks.turn_ms {
        0 => "No clock".into(),
        turn_ms => {
            let [turn, reserve] = [turn_ms, clocks.reserve_ms].map(|ms| span(ms.into()));
            format!("Clock: {turn} a turn, and {reserve} in reserve")
        }
    }));
    if header.pace == Pace::Slow {
        lines.push(
            "Pace: slow, so the match goes on while nobody is connected. Times are in UTC.".into(),
        );
    }
    lines.extend([format!("Outcome: {}, in turn {}", outcome(header), story.turns), String::new()]);

    lines.extend(timeline(story));
    lines
        .extend(story.damage.iter().map(|damage| format!("FAILED {damage}; the story stops here")));
    lines
}
