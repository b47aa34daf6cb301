//! Engine versions. A match pins one, and must replay under it in every later release.
//!
//! A change that would alter a released replay raises [`ENGINE_VERSION`] and gets a named switch
//! here: a method on [`Engine`] that says from which version it holds.

/// The version that new matches pin.
pub const ENGINE_VERSION: u32 = 1;

/// Whether this build can play and replay matches that pinned `version`.
pub fn knows_engine(version: u32) -> bool {
    (1..=ENGINE_VERSION).contains(&version)
}

/// The engine version that one match has pinned.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Engine(u32);

impl Engine {
    pub const LATEST: Self = Self(ENGINE_VERSION);

    pub fn new(version: u32) -> Option<Self> {
        knows_engine(version).then_some(Self(version))
    }

    /// A version that this build does not have.
    #[cfg(test)]
    pub fn unreleased() -> Self {
        Self(ENGINE_VERSION + 1)
    }

    pub fn version(self) -> u32 {
        self.0
    }
}
