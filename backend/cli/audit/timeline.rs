//! The lines in which `carom audit show` tells what happened, in order of time.

use carom_audit::{Command, CommandFate, Extension, Header, Step, Story, Wait, span};
use carom_log::payload::Pace;

use super::text::{count, date, day_and_time, offset, seats};

pub fn timeline(story: &Story) -> Vec<String> {
    let header = &story.header;
    let has_clock = story.clocks.is_some_and(|clocks| clocks.turn_ms > 0);
    // An incident has no place in the log, and goes before the entries of its millisecond.
    let mut moments: Vec<((i64, i64), Vec<String>)> = Vec::new();
    for it in &story.incidents {
        moments.push(((it.at, 0), vec![format!("seat {} {}", it.seat, it.text)]));
    }
    moments
        .extend(story.commands.iter().map(|it| ((it.arrived, it.seq), command_lines(it, header))));
    moments.extend(story.steps.iter().map(|it| ((it.at, it.seq), step_lines(it))));
    for it in &story.takeovers {
        let line = format!("node {} takes the match over, and the clock starts again", it.node_id);
        moments.push(((it.at, it.seq), vec![line]));
    }
    moments.extend(story.waits.iter().map(|it| ((it.at, it.seq), vec![wait_line(it, has_clock)])));
    moments.extend(
        story.extensions.iter().map(|it| ((it.at, it.seq), extension_lines(it, has_clock))),
    );
    // The sort is stable, so a wait stays after the step that began it.
    moments.sort_by_key(|(place, _)| *place);

    let mut lines = Vec::new();
    for ((at, _), told) in moments {
        let time = match header.pace {
            Pace::Live => format!("{:>9}", offset(header.started_at, at)),
            Pace::Slow => <[String; 2]>::from(day_and_time(at)).join(" "),
        };
        let margin = " ".repeat(if header.pace == Pace::Live { 9 } else { time.len() });
        lines.extend(told.first().map(|line| format!("{time}  {line}")));
        lines.extend(told.iter().skip(1).map(|line| format!("{margin}      {line}")));
    }
    lines
}

fn wait_line(wait: &Wait, has_clock: bool) -> String {
    let (who, deadline) = (seats(&wait.seats), date(wait.deadline));
    if has_clock {
        let length = span(wait.deadline.abs_diff(wait.at));
        format!("the match waits for {who} until {deadline}, which is in {length}")
    } else {
        format!("the match waits for {who}, and is abandoned at {deadline} if nobody moves")
    }
}

fn extension_lines(extension: &Extension, has_clock: bool) -> Vec<String> {
    let [from, until, deadline] = [extension.from, extension.until, extension.deadline].map(date);
    let what = if has_clock { "The deadline" } else { "The abandonment" };
    vec![
        format!("the server was away from {from} to {until} (entry {})", extension.seq),
        format!(
            "{what} is put off by {}, to {deadline}.",
            span(extension.gained_ms.unsigned_abs())
        ),
    ]
}

fn command_lines(command: &Command, header: &Header) -> Vec<String> {
    let Command { seat, text, sequence_id, seq, .. } = command;
    let [stamped, sent, arrived, due] =
        [command.client_timestamp, command.sent, command.arrived, command.predicted].map(|at| {
            match header.pace {
                Pace::Live => offset(header.started_at, at),
                Pace::Slow => day_and_time(at).1,
            }
        });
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
