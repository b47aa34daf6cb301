//! What viewers may be told: the match as far as it is stored. The ledger runs ahead of this, and
//! nothing reaches a socket from there without passing through here.

use std::{borrow::Cow, collections::VecDeque};

use carom_protocol as wire;
use carom_rules::{Seat, Viewer};
use prost::Message;

use crate::{Frame, Ledger, Stepped, limits::ROLLBACK_WINDOW};

pub(crate) fn seat_of(viewer: Viewer) -> Option<Seat> {
    match viewer {
        Viewer::Seat(seat) => Some(seat),
        _ => None,
    }
}

/// The seats, then spectators if the match has any, in the order of [`Shown::channels`].
fn viewers(with_spectators: bool) -> impl Iterator<Item = Viewer> {
    Seat::ALL.into_iter().map(Viewer::Seat).chain(with_spectators.then_some(Viewer::Spectator))
}

fn channel_of(viewer: Viewer) -> usize {
    seat_of(viewer).map_or(Seat::ALL.len(), Seat::index)
}

/// One viewer's share of a step, and the view that it leads to from `before`. Every result that
/// anyone gets is made here, straight after its step.
pub(crate) fn tell(
    ledger: &Ledger,
    stepped: &Stepped,
    viewer: Viewer,
    before: &wire::View,
) -> (wire::StepResult, wire::View) {
    let view = ledger.state().view(ledger.ruleset(), viewer);
    let (events, paths) = stepped.step.told(viewer);
    let result = wire::StepResult {
        revision: ledger.revision(),
        commands: seat_of(viewer)
            .map(|seat| stepped.resolved[seat.index()].clone())
            .unwrap_or_default(),
        events,
        paths,
        delta: Some(before.delta_to(&view)),
        view_hash: view.view_hash(),
        playback_ms: stepped.step.playback_ms(),
        outcome: ledger.state().outcome(),
    };
    (result, view)
}

/// One viewer's result, while it waits for its commit.
pub(crate) struct Told {
    encoded: Box<[u8]>,
    delta: wire::ViewDelta,
    outcome: Option<wire::Outcome>,
    pub playback_ms: u32,
}

impl Told {
    fn new(result: wire::StepResult) -> Self {
        Self {
            encoded: result.encode_to_vec().into(),
            delta: result.delta.unwrap_or_default(),
            outcome: result.outcome,
            playback_ms: result.playback_ms,
        }
    }

    /// Moves a view on as a client does.
    ///
    /// # Panics
    /// If the result was made for another view.
    fn follow(&self, view: &mut wire::View) {
        let delta = &self.delta;
        // Doubling would leave every match with room that it never uses.
        view.entities.reserve_exact(delta.entities.len().saturating_sub(delta.removed.len()));
        view.apply(delta).expect("results are shown in the order in which they were made");
    }
}

/// Where a seat stands after a command or a step.
pub(crate) struct Standing {
    /// Encoded, since they are sent far more often than they are read.
    options: Box<[u8]>,
    pub turn_ended: bool,
    pub reserve_ms: u32,
}

impl Standing {
    pub fn new(ledger: &Ledger, seat: Seat) -> Self {
        let book = ledger.book(seat);
        Self {
            options: ledger.options(seat).encode_to_vec().into(),
            turn_ended: book.turn_ended,
            reserve_ms: book.reserve_ms,
        }
    }

    pub fn options(&self) -> wire::Options {
        Message::decode(&self.options[..]).expect("they were encoded here")
    }
}

struct Channel {
    view: wire::View,
    /// The last results, encoded, which takes a fifth of the memory.
    recent: VecDeque<Box<[u8]>>,
}

pub(crate) struct Shown {
    pub revision: u32,
    pub outcome: Option<wire::Outcome>,
    pub standings: [Standing; 2],
    /// How many of each seat's commands are stored.
    pub stored: [u32; 2],
    channels: Vec<Channel>,
}

impl Shown {
    /// Shows all that `ledger` holds, so all of that must be stored.
    pub fn new(ledger: &Ledger, with_spectators: bool) -> Self {
        let channel = |viewer| Channel {
            view: ledger.state().view(ledger.ruleset(), viewer),
            recent: VecDeque::new(),
        };
        Self {
            revision: ledger.revision(),
            outcome: ledger.state().outcome(),
            standings: Seat::ALL.map(|seat| Standing::new(ledger, seat)),
            stored: Seat::ALL.map(|seat| ledger.book(seat).count()),
            channels: viewers(with_spectators).map(channel).collect(),
        }
    }

    /// Takes the seats' standings from a ledger whose steps have all been shown.
    pub fn catch_up(&mut self, ledger: &Ledger) {
        self.standings = Seat::ALL.map(|seat| Standing::new(ledger, seat));
        self.stored = Seat::ALL.map(|seat| ledger.book(seat).count());
    }

    /// A step's result for each channel. `unshown` has those of the earlier steps that still wait.
    pub fn results<'a>(
        &self,
        ledger: &Ledger,
        stepped: &Stepped,
        unshown: impl Iterator<Item = &'a [Told]> + Clone,
    ) -> Vec<Told> {
        let result = |viewer| {
            let mut before = Cow::Borrowed(self.view(viewer));
            unshown.clone().for_each(|results| results[channel_of(viewer)].follow(before.to_mut()));
            Told::new(tell(ledger, stepped, viewer, &before).0)
        };
        viewers(self.channels.len() > Seat::ALL.len()).map(result).collect()
    }

    /// Shows a stored step.
    pub fn show(&mut self, results: Vec<Told>) {
        self.revision += 1;
        for (channel, result) in self.channels.iter_mut().zip(results) {
            result.follow(&mut channel.view);
            if channel.recent.len() == ROLLBACK_WINDOW as usize {
                channel.recent.pop_front();
            }
            channel.recent.push_back(result.encoded);
            self.outcome = result.outcome;
        }
    }

    /// The frame that tells of the step which was shown last.
    pub fn update(&self, viewer: Viewer, status: &wire::Status) -> Frame {
        let result = self.channels[channel_of(viewer)].recent.back().expect("a step was shown");
        Frame::update(result, self.standing(viewer).map(|it| &it.options[..]), status)
    }

    pub fn view(&self, viewer: Viewer) -> &wire::View {
        &self.channels[channel_of(viewer)].view
    }

    fn standing(&self, viewer: Viewer) -> Option<&Standing> {
        seat_of(viewer).map(|seat| &self.standings[seat.index()])
    }

    /// The part of a snapshot that follows from the log.
    pub fn snapshot(&self, viewer: Viewer, since: Option<u32>) -> wire::Snapshot {
        let channel = &self.channels[channel_of(viewer)];
        let missed = since.and_then(|since| self.revision.checked_sub(since));
        let skipped = missed.and_then(|missed| channel.recent.len().checked_sub(missed as usize));
        let results: Option<Vec<wire::StepResult>> = skipped.and_then(|skipped| {
            channel
                .recent
                .iter()
                .skip(skipped)
                .map(|bytes| Message::decode(&bytes[..]).ok())
                .collect()
        });
        wire::Snapshot {
            seat: seat_of(viewer).map(Seat::number),
            revision: self.revision,
            view: results.is_none().then(|| channel.view.clone()),
            results: results.unwrap_or_default(),
            view_hash: channel.view.view_hash(),
            options: self.standing(viewer).map(Standing::options),
            outcome: self.outcome,
            ..wire::Snapshot::default()
        }
    }
}
