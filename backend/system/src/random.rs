//! Secrets and ids, from the operating system's generator.

use uuid::Uuid;

use crate::clock::shared_ms;

pub fn bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system has a random generator");
    bytes
}

/// A version 7 UUID. Those sort by time, so new rows share the last pages of an index.
pub fn id() -> Uuid {
    uuid::Builder::from_unix_timestamp_millis(shared_ms().unsigned_abs(), &bytes()).into_uuid()
}
