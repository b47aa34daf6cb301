//! Runs `protocol/conversations`, whose format is in docs/protocol.md.

use std::{fs, path::Path};

use carom_protocol::{ClientFrame, Hello};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{Event, Fate, QueueEvent, sans_io::*};

/// What differs between the two sockets.
trait Speaker: Core {
    fn obey(&mut self, now_ms: u64, call: &str, argument: &Value);
    fn describe(event: Self::Event) -> Value;
}

impl Speaker for MatchCore {
    fn obey(&mut self, now_ms: u64, call: &str, argument: &Value) {
        match call {
            "ready" => self.ready(now_ms),
            "submit" => {
                let window = argument.get("window").map_or(0, read);
                self.submit(now_ms, read(&argument["turn"]), window, read(&argument["action"]));
            }
            "signal" => _ = self.signal(read(argument)),
            "preview" => _ = self.preview(read(argument)),
            _ => panic!("a match has no input called {call}"),
        }
    }

    fn describe(event: Event) -> Value {
        let words = match event {
            Event::Config(_) => "config".to_owned(),
            Event::View { revision, view, .. } => format!("view {revision} turn {}", view.turn),
            Event::Result { result, view } => {
                format!("result {} turn {}", result.revision, view.turn)
            }
            Event::Rewound { from, to } => format!("rewound {from} to {to}"),
            Event::Options(options) => {
                format!("options {} {}", options.revision, options.sequence_id)
            }
            Event::Status(status) => format!("status {}", status.serial),
            Event::Joined { .. } => "joined".to_owned(),
            Event::Disconnected => "disconnected".to_owned(),
            Event::Acked { command, .. } => format!("acked {}", command.0),
            Event::Planned { command } => format!("planned {}", command.0),
            Event::Settled { command, fate } => format!("settled {} {}", command.0, name(fate)),
            Event::Mismatch { revision } => format!("mismatch {revision}"),
            Event::Signal(signal) => format!("signal {}", signal.text),
            Event::Preview(preview) => format!("preview {}", preview.id),
            Event::Refused(refused) => format!("refused {}", refused.code().as_str_name()),
            Event::Ended(outcome) => format!("ended {}", outcome.reason().as_str_name()),
            Event::Paired(paired) => format!("paired {}", paired.match_id),
            Event::Closed(bye) => format!("closed {}", bye.reason().as_str_name()),
        };
        words.into()
    }
}

impl Speaker for QueueCore {
    fn obey(&mut self, now_ms: u64, call: &str, _: &Value) {
        assert_eq!(call, "leave", "a queue has no such input");
        self.leave(now_ms);
    }

    fn describe(event: QueueEvent) -> Value {
        match event {
            QueueEvent::Waiting(waiting) => format!("waiting {}", waiting.waited_ms).into(),
            QueueEvent::Paired(paired) => MatchCore::describe(Event::Paired(paired)),
            QueueEvent::Closed(bye) => MatchCore::describe(Event::Closed(bye)),
        }
    }
}

fn name(fate: Fate) -> String {
    match fate {
        Fate::Ran { revision } => format!("ran {revision}"),
        Fate::Fizzled { revision } => format!("fizzled {revision}"),
        Fate::Rejected { code, .. } => format!("rejected {}", code.as_str_name()),
        Fate::Cancelled => "cancelled".to_owned(),
        Fate::TookBack => "took_back".to_owned(),
        Fate::Applied => "applied".to_owned(),
        Fate::Failed(code) => format!("failed {}", code.as_str_name()),
        Fate::Unknown => "unknown".to_owned(),
    }
}

fn read<T: DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap_or_else(|error| panic!("{value}: {error}"))
}

fn request(value: &Value) -> Request {
    let (kind, argument) = value.as_object().unwrap().iter().next().unwrap();
    match kind.as_str() {
        "connect" => Request::Connect { attempt: read(argument) },
        "close" => Request::Close { attempt: read(argument) },
        "renew_token" => Request::RenewToken,
        "send" => Request::Send(read::<ClientFrame>(argument)),
        _ => panic!("there is no request called {kind}"),
    }
}

fn converse<S: Speaker>(mut core: S, steps: &[Value]) -> Result<(), String> {
    for (index, step) in steps.iter().enumerate() {
        let now_ms = read(&step["at"]);
        let (call, argument) = step["input"].as_object().unwrap().iter().next().unwrap();
        let input = match call.as_str() {
            "tick" => Some(Input::Tick),
            "opened" => Some(Input::Opened { attempt: read(argument) }),
            "closed" => Some(Input::Closed { attempt: read(argument) }),
            "frame" => Some(Input::Frame { attempt: read(&step["socket"]), frame: read(argument) }),
            "renewed" => Some(Input::Renewed { token: read(argument) }),
            "renewal_refused" => Some(Input::RenewalRefused { message: read(argument) }),
            _ => None,
        };
        let promised_ms = core.wake_at_ms();
        match input {
            Some(input) => core.handle(now_ms, input),
            None => core.obey(now_ms, call, argument),
        }

        let listed = |key: &str| step[key].as_array().cloned().unwrap_or_default();
        let wanted = (listed("requests").iter().map(request).collect(), listed("events"));
        let got: (Vec<_>, Vec<_>) = (
            std::iter::from_fn(|| core.poll_request()).collect(),
            std::iter::from_fn(|| core.poll_event()).map(S::describe).collect(),
        );
        let place = format!("step {} at {now_ms}", index + 1);
        if got != wanted {
            return Err(format!("{place}:\n  wanted {wanted:?}\n  got    {got:?}"));
        }
        // A driver sleeps until it is told to wake, so work must never fall due before that.
        if call == "tick" && !got.0.is_empty() && promised_ms.is_none_or(|at_ms| at_ms > now_ms) {
            return Err(format!("{place}: it had asked to sleep until {promised_ms:?}"));
        }
        if core.wake_at_ms().is_some_and(|at_ms| at_ms <= now_ms) {
            return Err(format!("{place}: it would spin"));
        }
    }
    Ok(())
}

fn run(conversation: &Value) -> Result<(), String> {
    let hello: Hello = read(&conversation["hello"]);
    let steps = conversation["steps"].as_array().unwrap();
    match conversation["socket"].as_str() {
        Some("match") => converse(MatchCore::new(hello), steps),
        Some("queue") => converse(QueueCore::new(hello), steps),
        other => Err(format!("there is no socket called {other:?}")),
    }
}

#[test]
fn every_shared_conversation_goes_as_written() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../protocol/conversations");
    let paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    let failures: Vec<_> = paths
        .iter()
        .filter_map(|path| {
            let conversation = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
            Some(format!("{:?}, {}", path.file_name()?, run(&conversation).err()?))
        })
        .collect();
    assert!(!paths.is_empty() && failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_conversation_that_goes_otherwise_fails() {
    let steps = json!([{"at": 0, "input": {"tick": {}}, "requests": [{"connect": 2}]}]);
    let error = run(&json!({"socket": "match", "hello": {}, "steps": steps})).unwrap_err();
    assert!(error.starts_with("step 1 at 0"), "{error}");
}
