//! Telling senders apart, in bounded memory, and a rate for each.

use std::{
    hash::{BuildHasher, RandomState},
    net::IpAddr,
    num::NonZeroU32,
};

use actix_web::HttpRequest;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::{http::client_address, limits::RATE_BURST_SECONDS};

/// A hash of an address. There are so few slots that no table of them needs clearing, and so many
/// that two busy addresses seldom share one.
pub(super) type Slot = u16;

/// Gives each address its slot. The hash's key is secret, so that nobody can pick an address that shares a victim's slot.
#[derive(Default)]
pub(super) struct Slots(RandomState);

impl Slots {
    pub fn of(&self, request: &HttpRequest) -> Slot {
        self.0.hash_one(client_address(request).map(subscriber)) as Slot
    }
}

/// Whoever has one IPv6 address has its whole /64.
fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => IpAddr::V6((address.to_bits() >> 64 << 64).into()),
        address => address,
    }
}

pub(super) struct Rate {
    pub per_second: u32,
    limiter: Option<DefaultKeyedRateLimiter<Slot>>,
}

impl Rate {
    /// A rate of 0 admits everything.
    pub fn new(per_second: u32) -> Self {
        let limiter = NonZeroU32::new(per_second).map(|rate| {
            let burst = rate.saturating_mul(RATE_BURST_SECONDS);
            RateLimiter::keyed(Quota::per_second(rate).allow_burst(burst))
        });
        Self { per_second, limiter }
    }

    pub fn admit(&self, slot: Slot) -> bool {
        self.limiter.as_ref().is_none_or(|limiter| limiter.check_key(&slot).is_ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_ipv6_network_is_one_sender_and_so_are_both_forms_of_an_ipv4_address() {
        let of = |text: &str| subscriber(text.parse().unwrap());

        assert_eq!(of("2001:db8:0:1::1"), of("2001:db8:0:1:ffff::2"));
        assert_ne!(of("2001:db8:0:1::1"), of("2001:db8:0:2::1"));
        assert_eq!(of("::ffff:192.0.2.1"), of("192.0.2.1"));
        assert_ne!(of("::ffff:192.0.2.1"), of("::ffff:192.0.2.2"));
    }

    #[test]
    fn an_address_that_spends_its_burst_leaves_others_theirs() {
        let rate = Rate::new(1);

        assert!((0..RATE_BURST_SECONDS.get()).all(|_| rate.admit(1)));
        assert!((0..1_000).any(|_| !rate.admit(1)));
        assert!(rate.admit(2));
    }
}
