//! The tokens of the studio's own people and programs.

use crate::settings::AuthSettings;

/// Somebody of the studio.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StaffRole {
    Admin,
    /// May read, and may change nothing.
    Support,
}

impl StaffRole {
    /// A live match's log holds both hands and the seed, so support may not read it.
    pub fn may_read_live_matches(self) -> bool {
        self == Self::Admin
    }
}

/// The tokens are kept as hashes, since those compare in constant time.
pub(crate) struct StaffTokens(Vec<(blake3::Hash, StaffRole)>);

impl StaffTokens {
    pub fn new(settings: &AuthSettings) -> Self {
        let tokens = [
            (settings.admin_token, StaffRole::Admin),
            (settings.support_token, StaffRole::Support),
        ];
        let set = tokens.into_iter().filter(|(token, _)| !token.is_empty());
        Self(set.map(|(token, staff)| (blake3::hash(token.as_bytes()), staff)).collect())
    }

    pub fn check(&self, token: &str) -> Option<StaffRole> {
        let given = blake3::hash(token.as_bytes());
        self.0.iter().find(|(hash, _)| *hash == given).map(|&(_, staff)| staff)
    }
}
