//! A bot's random numbers, which all follow from its seed.

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

#[derive(Clone, Debug)]
pub(crate) struct BotRng(Box<ChaCha8Rng>);

/// Fills 32 bytes with the seed and then with `purpose`, so that one seed gives several streams.
pub(crate) fn expand_seed(seed: u64, purpose: u8) -> [u8; 32] {
    let mut wide = [purpose; 32];
    wide[..8].copy_from_slice(&seed.to_le_bytes());
    wide
}

impl BotRng {
    pub fn new(seed: u64) -> Self {
        Self(Box::new(ChaCha8Rng::from_seed(expand_seed(seed, 0))))
    }

    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// From `least` to `most`, both included.
    pub fn between(&mut self, least: i32, most: i32) -> i32 {
        let sides = u128::from(most.abs_diff(least)) + 1;
        least.min(most).wrapping_add_unsigned(((u128::from(self.next_u64()) * sides) >> 64) as u32)
    }

    /// A number under `count`, or 0.
    pub fn below(&mut self, count: usize) -> usize {
        self.between(0, count.saturating_sub(1) as i32) as usize
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.between(0, last as i32) as usize);
        }
    }
}
