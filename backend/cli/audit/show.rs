//! `carom audit show`: a match in plain words, or its state at one moment.

use std::path::PathBuf;

use carom_audit::reports;
use carom_audit::{Command, CommandFate, MomentError, Step, Stored, Story, state_at};
use uuid::Uuid;

use super::{
    source::{SourceArgs, connect, fetch, parse_file, read_file},
    text::{count, date, occupant, offset, outcome, say},
};
use crate::output::{Output, Verdict};

/// Tell a match in plain words, or dump its state at any revision or tick
///
/// Each command comes with its times and why it ran where it did; joins, drops and refusals stand
/// between them. Times count from the match's start. It shows both hands, and checks no signature.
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
    story.incidents.retain(|incident| times.contains(&incident.at));
}

fn tell(story: &Story) -> Vec<String> {
    let (header, start) = (&story.header, story.header.started_at);
    let queue =
        header.queue.as_ref().map(|name| format!(", from the queue {name}")).unwrap_or_default();
    let mut lines = vec![format!(
        "Match {} of {}{queue}, started {}",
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
        turn_ms => format!("Clock: {turn_ms} ms a turn, and {} ms in reserve", clocks.reserve_ms),
    }));
    lines.extend([format!("Outcome: {}, in turn {}", outcome(header), story.turns), String::new()]);

    // An incident has no place in the log, and goes before the entries of its millisecond.
    let mut moments: Vec<((i64, i64), Vec<String>)> = Vec::new();
    moments.extend(
        story
            .incidents
            .iter()
            .map(|it| ((it.at, 0), vec![format!("seat {} {}", it.seat, it.text)])),
    );
    moments
        .extend(story.commands.iter().map(|it| ((it.arrived, it.seq), command_lines(it, start))));
    moments.extend(story.steps.iter().map(|it| ((it.at, it.seq), step_lines(it))));
    moments.extend(story.takeovers.iter().map(|it| {
        (
            (it.at, it.seq),
            vec![format!("node {} takes the match over, and the clock starts again", it.node_id)],
        )
    }));
    moments.sort_by_key(|(place, _)| *place);
    for ((at, _), told) in moments {
        for (index, line) in told.into_iter().enumerate() {
            let (time, indent) =
                if index == 0 { (offset(start, at), "") } else { (String::new(), "    ") };
            lines.push(format!("{time:>9}  {indent}{line}"));
        }
    }
    lines
        .extend(story.damage.iter().map(|damage| format!("FAILED {damage}; the story stops here")));
    lines
}

fn command_lines(command: &Command, start: i64) -> Vec<String> {
    let Command { seat, text, sequence_id, seq, .. } = command;
    let [stamped, sent, arrived, due] =
        [command.client_timestamp, command.sent, command.arrived, command.predicted]
            .map(|at| offset(start, at));
    let fate = match (command.fate, command.revision) {
        (CommandFate::Fizzled, Some(revision)) => format!("fizzled in revision {revision}"),
        (_, Some(revision)) => format!("ran in revision {revision}"),
        (CommandFate::Rejected, _) => "REJECTED".into(),
        (CommandFate::Cancelled, _) => "taken back".into(),
        (CommandFate::Waiting, _) => "has not run".into(),
        (CommandFate::Ran | CommandFate::Fizzled, None) => "done".into(),
    };
    let mut lines = vec![
        format!("seat {seat} {text} (command {sequence_id}, entry {seq}): {fate}"),
        format!("stamped {stamped}, sent {sent}, arrived {arrived}, due {due}"),
    ];
    lines.extend(command.why.iter().cloned());
    lines
}

fn step_lines(step: &Step) -> Vec<String> {
    let ticks = count(step.ticks.into(), "tick", "ticks");
    let events = step.events.iter().map(|event| match step.ticks {
        0 => event.text.clone(),
        _ => format!("tick {:>3}  {}", event.tick, event.text),
    });
    let heading =
        format!("REVISION {} (entry {}, {ticks}): {}", step.revision, step.seq, step.text);
    [heading].into_iter().chain(events).collect()
}
