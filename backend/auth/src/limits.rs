//! Every bound on signing in, and on what the studio signs.

use std::{ops::RangeInclusive, time::Duration};

pub const MAX_NAME_CHARS: usize = 64;
pub const MAX_BAN_REASON_CHARS: usize = 500;
pub const DEVICE_SECRET_CHARS: RangeInclusive<usize> = 32..=256;
/// A session that is not renewed for this long ends.
pub const SESSION_LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The `sub` of the studio's JWT.
pub const MAX_ACCOUNT_BYTES: usize = 255;
pub const MIN_JWT_SECRET_BYTES: usize = 32;
/// How far the clock of whoever signs a JWT or a loadout may be from ours.
pub const JWT_LEEWAY_S: u64 = 5;
pub const MAX_KEY_SET_BYTES: usize = 256 * 1024;
/// A key set is fetched again after this long, which is when a withdrawn key stops working.
pub const KEY_SET_FRESH: Duration = Duration::from_secs(10 * 60);
/// The least time between two fetches of a key set.
pub const KEY_SET_RETRY: Duration = Duration::from_secs(5);
/// How long the last keys serve while the provider is away.
pub const KEY_SET_USABLE: Duration = Duration::from_secs(24 * 60 * 60);

/// How often a node reads which sessions were revoked.
pub const REVOCATIONS_EVERY: Duration = Duration::from_secs(1);
/// How far each read of revocations goes back over the last. No commit may take this long.
pub const REVOCATION_OVERLAP_MS: i64 = 15_000;
/// How often a node forgets the revocations whose tokens have expired.
pub const REVOCATIONS_PRUNED_MS: i64 = 60_000;
/// Revoked sessions whose tokens have yet to expire.
pub const MAX_REVOCATIONS: usize = 1_000_000;

/// Sign-ins, or renewals, that one statement stores.
pub const SIGN_INS_PER_BATCH: usize = 256;
/// Sign-ins and renewals that may wait for a batch or be in one.
pub const MAX_WAITING_SIGN_INS: usize = 2_048;
/// While one of them has waited this long, further ones are refused.
pub const SIGN_IN_STALL: Duration = Duration::from_millis(650);
