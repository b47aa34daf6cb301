//! The address that a request came from, seen through the proxies that the operator trusts.

use std::net::{IpAddr, SocketAddr};

use ipnet::IpNet;
use serde::Deserialize;

/// An address, or a range such as `10.0.0.0/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct AddressRange(IpNet);

impl std::str::FromStr for AddressRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let range = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
        range
            .map(Self)
            .map_err(|_| format!("{text:?} is not an address, or a range such as 10.0.0.0/8"))
    }
}

impl TryFrom<String> for AddressRange {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// The proxies whose `X-Forwarded-For` is believed.
pub(crate) struct TrustedProxies(pub Vec<AddressRange>);

impl TrustedProxies {
    /// The client's address, from the connection's `peer` and the `lines` of `X-Forwarded-For`. Each
    /// proxy adds its own peer on the right, so nothing to the left of the first stranger is believed.
    pub fn trace_back<'a>(
        &self,
        peer: IpAddr,
        lines: impl DoubleEndedIterator<Item = &'a [u8]>,
    ) -> IpAddr {
        let mut hops = lines.rev().flat_map(|line| line.rsplit(|&byte| byte == b','));
        let mut address = peer.to_canonical();
        while self.0.iter().any(|range| range.0.contains(&address))
            && let Some(earlier) = hops.next().and_then(parse_hop)
        {
            address = earlier.to_canonical();
        }
        address
    }
}

/// Some proxies add the port.
fn parse_hop(hop: &[u8]) -> Option<IpAddr> {
    let text = str::from_utf8(hop).ok()?.trim();
    text.parse().or_else(|_| text.parse::<SocketAddr>().map(|address| address.ip())).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn client(peer: &str, lines: &[&str]) -> String {
        let trusted = ["10.0.0.0/8", "192.0.2.1"].map(|range| range.parse().unwrap());
        TrustedProxies(trusted.into())
            .trace_back(peer.parse().unwrap(), lines.iter().map(|line| line.as_bytes()))
            .to_string()
    }

    #[test]
    fn a_strangers_header_is_ignored() {
        assert_eq!(client("203.0.113.9", &["198.51.100.1"]), "203.0.113.9");
    }

    #[test]
    fn what_a_client_wrote_before_the_proxies_is_ignored() {
        assert_eq!(client("10.1.1.1", &["10.9.9.9, é, 203.0.113.9,192.0.2.1"]), "203.0.113.9");
        assert_eq!(client("10.1.1.1", &["198.51.100.1", "203.0.113.9"]), "203.0.113.9");
    }

    #[test]
    fn ports_and_mapped_addresses_are_understood() {
        assert_eq!(client("::ffff:10.1.1.1", &["203.0.113.9:4711"]), "203.0.113.9");
        assert_eq!(client("10.1.1.1", &["[2001:db8::1]:4711"]), "2001:db8::1");
    }

    #[test]
    fn an_unreadable_hop_leaves_the_proxy_as_the_client() {
        assert_eq!(client("10.1.1.1", &["203.0.113.9, unknown"]), "10.1.1.1");
        assert_eq!(client("10.1.1.1", &[]), "10.1.1.1");
    }
}
