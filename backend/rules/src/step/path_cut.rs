//! Cutting a step's paths to the size that a result may have.
//!
//! All paths stop at one tick, which is the same for every viewer. That tick bounds the result's
//! playback time, which an audit checks clocks against, so it must never come later than it does here.

use carom_protocol::{BodyPath, Keyframe};
use prost::encoding::encoded_len_varint;

use crate::limits::MAX_SENT_PATH_BYTES;

/// The most that a path takes besides its keyframes, with the one that a cut adds.
const PATH_OVERHEAD_BYTES: usize = 32;
/// The most that one of a keyframe's three numbers takes.
const NUMBER_BYTES: usize = 5;

/// The tick at which the paths of a step of `ticks` ticks must stop, if they are too large.
pub(super) fn last_tick_that_fits<'a>(
    paths: impl Iterator<Item = &'a BodyPath> + Clone,
    ticks: u32,
) -> Option<u32> {
    let at_most = |path: &BodyPath| PATH_OVERHEAD_BYTES + NUMBER_BYTES * path.keyframes.len();
    if paths.clone().map(at_most).sum::<usize>() <= MAX_SENT_PATH_BYTES {
        return None;
    }
    let mut bytes_at_tick = vec![0; ticks as usize + 1];
    for path in paths {
        let (mut tick, mut overhead) = (0, PATH_OVERHEAD_BYTES);
        for keyframe in path.keyframes.as_chunks::<3>().0 {
            tick += keyframe[0] as usize;
            let bytes: usize = keyframe.iter().map(|&number| encoded_bytes(number)).sum();
            bytes_at_tick[tick] += bytes + std::mem::take(&mut overhead);
        }
    }
    let mut total = 0;
    let first_too_many = bytes_at_tick.iter().position(|bytes| {
        total += bytes;
        total > MAX_SENT_PATH_BYTES
    })?;
    Some(first_too_many.saturating_sub(1) as u32)
}

/// The size of a `sint32` in protobuf.
fn encoded_bytes(number: i32) -> usize {
    encoded_len_varint(((number << 1) ^ (number >> 31)).cast_unsigned().into())
}

/// The path up to a tick, where it ends on the line that it was following. `None` if it begins later.
pub(super) fn path_until(path: &BodyPath, tick: u32) -> Option<BodyPath> {
    let tick = tick as i32;
    let mut kept: Vec<_> = path.unpack().take_while(|keyframe| keyframe.tick < tick).collect();
    let from = *kept.last()?;
    if let Some(to) = path.unpack().nth(kept.len()) {
        let (done, whole) = (i64::from(tick - from.tick), i64::from(to.tick - from.tick));
        let between = |from: i32, to: i32| from + (i64::from(to - from) * done / whole) as i32;
        kept.push(Keyframe { tick, x: between(from.x, to.x), y: between(from.y, to.y) });
    }
    Some(BodyPath::pack(path.entity, path.radius, kept))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(keyframes: &[(i32, i32, i32)]) -> BodyPath {
        BodyPath::pack(7, 200, keyframes.iter().map(|&(tick, x, y)| Keyframe { tick, x, y }))
    }

    #[test]
    fn a_cut_path_ends_where_its_body_was_at_that_tick() {
        let whole = path(&[(10, 0, 0), (20, 500, 0), (60, 100, -800)]);

        assert_eq!(path_until(&whole, 10), None);
        assert_eq!(path_until(&whole, 20), Some(path(&[(10, 0, 0), (20, 500, 0)])));
        let cut = path(&[(10, 0, 0), (20, 500, 0), (30, 400, -200)]);
        assert_eq!(path_until(&whole, 30), Some(cut));
        assert_eq!(path_until(&whole, 61).as_ref(), Some(&whole));
    }
}
