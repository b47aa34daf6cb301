//! Seeded random choices.

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

pub(crate) struct Dice(ChaCha8Rng);

impl Dice {
    /// The streams of one seed are independent, so drawing from one never changes what another
    /// gives.
    pub(crate) fn new(seed: u64, stream: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(stream);
        Self(random)
    }

    pub(crate) fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub(crate) fn happens(&mut self, chance: f64) -> bool {
        f64::from(self.0.next_u32()) < chance * (f64::from(u32::MAX) + 1.0)
    }

    /// From 0 to `highest`, both included.
    pub(crate) fn up_to(&mut self, highest: u64) -> u64 {
        self.word() % (highest + 1)
    }
}
