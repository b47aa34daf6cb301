//! The types of notice, and which of them a node stores.

/// A webhook that is sent only if a setting lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoticeType {
    MatchStarted,
    SeatAwaited,
    DeadlineNear,
    ChallengeReceived,
}

impl NoticeType {
    pub const ALL: [Self; 4] =
        [Self::MatchStarted, Self::SeatAwaited, Self::DeadlineNear, Self::ChallengeReceived];

    /// As in the setting, the table and the webhook's body.
    pub fn name(self) -> &'static str {
        match self {
            Self::MatchStarted => "match.started",
            Self::SeatAwaited => "seat.awaited",
            Self::DeadlineNear => "seat.deadline_near",
            Self::ChallengeReceived => "challenge.received",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.name() == name)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WantedNotices([bool; NoticeType::ALL.len()]);

impl WantedNotices {
    pub fn new(types: &[NoticeType]) -> Self {
        Self(NoticeType::ALL.map(|it| types.contains(&it)))
    }

    pub fn has(self, notice_type: NoticeType) -> bool {
        self.0[notice_type as usize]
    }
}
