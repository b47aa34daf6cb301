//! A match's random numbers. They are made from raw ChaCha20 words, because a library's way of
//! sampling a range may change between its versions.

use rand_chacha::{
    ChaCha20Rng,
    rand_core::{Rng, SeedableRng},
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dice {
    pub seed: [u8; 32],
    /// How many 64-bit words have been used.
    pub rolls: u64,
}

impl Dice {
    pub fn new(seed: [u8; 32]) -> Self {
        Self { seed, rolls: 0 }
    }

    /// A number below `sides`, or 0 if `sides` is 0. A roll uses one word whatever `sides` is, so
    /// that later rolls do not reveal how many hidden cards there were to pick from.
    pub fn below(&mut self, sides: usize) -> usize {
        scale(self.take(1).next_u64(), sides)
    }

    /// A function that stands for `count` calls of [`Self::below`], and sets up the stream only
    /// once.
    pub fn series(&mut self, count: u64) -> impl FnMut(usize) -> usize + use<> {
        let mut words = self.take(count);
        move |sides| scale(words.next_u64(), sides)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        let mut below = self.series(items.len() as u64);
        for last in (1..items.len()).rev() {
            items.swap(last, below(last + 1));
        }
    }

    fn take(&mut self, words: u64) -> ChaCha20Rng {
        let mut stream = ChaCha20Rng::from_seed(self.seed);
        stream.set_word_pos(u128::from(self.rolls) * 2);
        self.rolls += words;
        stream
    }
}

fn scale(word: u64, sides: usize) -> usize {
    ((u128::from(word) * sides as u128) >> 64) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zero_seed_rolls_the_keystream_of_rfc_8439() {
        let mut words = Dice::new([0; 32]).take(1);
        assert_eq!(
            words.next_u64().to_le_bytes(),
            [0x76, 0xb8, 0xe0, 0xad, 0xa0, 0xf1, 0x3d, 0x90]
        );
    }

    #[test]
    fn every_order_of_three_cards_is_about_as_likely() {
        let mut dice = Dice::new([7; 32]);
        let mut seen = std::collections::BTreeMap::<_, u32>::new();
        for _ in 0..6_000 {
            let mut cards = [0, 1, 2];
            dice.shuffle(&mut cards);
            *seen.entry(cards).or_default() += 1;
        }
        assert_eq!(seen.len(), 6);
        assert!(seen.values().all(|times| (880..1_120).contains(times)), "{seen:?}");
    }
}
