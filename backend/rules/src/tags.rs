//! A set of tags. It takes no memory of its own unless it holds a tag past the 64th.

/// An index into the catalogue's tags.
pub(crate) type Tag = u16;

const LOW_TAGS: Tag = u64::BITS as Tag;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tags {
    /// A bit for each of the first tags.
    low: u64,
    /// The others, ascending.
    high: Vec<Tag>,
}

impl Tags {
    #[inline]
    pub fn contains(&self, tag: Tag) -> bool {
        if tag < LOW_TAGS {
            self.low >> tag & 1 == 1
        } else {
            self.high.binary_search(&tag).is_ok()
        }
    }

    #[inline]
    pub fn set(&mut self, tag: Tag, is_held: bool) {
        if tag < LOW_TAGS {
            self.low = self.low & !(1 << tag) | u64::from(is_held) << tag;
            return;
        }
        match (self.high.binary_search(&tag), is_held) {
            (Err(at), true) => self.high.insert(at, tag),
            (Ok(at), false) => _ = self.high.remove(at),
            _ => {}
        }
    }

    /// Keeps only the tags that `other` has too.
    #[inline]
    pub fn keep(&mut self, other: &Self) {
        self.low &= other.low;
        self.high.retain(|&tag| other.contains(tag));
    }

    /// How many tags past the 64th it holds.
    pub fn high_count(&self) -> usize {
        self.high.len()
    }

    #[inline]
    pub fn ascending(self) -> impl Iterator<Item = Tag> {
        let mut low = self.low;
        let lowest = move || {
            let tag = (low != 0).then(|| low.trailing_zeros() as Tag)?;
            low &= low - 1;
            Some(tag)
        };
        std::iter::from_fn(lowest).chain(self.high)
    }
}

impl FromIterator<Tag> for Tags {
    fn from_iter<I: IntoIterator<Item = Tag>>(tags: I) -> Self {
        let mut all = Self::default();
        tags.into_iter().for_each(|tag| all.set(tag, true));
        all
    }
}

#[test]
fn tags_on_both_sides_of_the_64th_are_kept_in_order() {
    let mut tags: Tags = [999, 63, 64, 0, 500, 64].into_iter().collect();
    tags.set(500, false);
    assert_eq!(tags.clone().ascending().collect::<Vec<_>>(), [0, 63, 64, 999]);
    tags.keep(&[1, 63, 999].into_iter().collect());
    assert_eq!(tags.ascending().collect::<Vec<_>>(), [63, 999]);
}
