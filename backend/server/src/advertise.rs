//! The URL at which other nodes reach this one.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

/// The setting `advertise` as a URL with no path, or `None` if it is not one.
///
/// An IPv6 address may lack its brackets if it has a port, since Kubernetes fills in
/// `http://$(POD_IP):7700` in the same way for both kinds of address.
pub(crate) fn parse(text: &str) -> Option<String> {
    let bare_v6 = || {
        let (ip, port) = text.strip_prefix("http://")?.trim_end_matches('/').rsplit_once(':')?;
        Some(SocketAddr::from((ip.parse::<Ipv6Addr>().ok()?, port.parse().ok()?)))
    };
    if let Some(address) = bare_v6() {
        return Some(format!("http://{address}"));
    }
    let url = url::Url::parse(text).ok()?;
    (url.scheme() == "http" && url.path() == "/").then(|| url.origin().ascii_serialization())
}

/// What a node that listens on `address` advertises if the setting is absent.
pub(crate) fn default_for(mut address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        tracing::warn!(
            "nodes on other hosts cannot reach this one; set --advertise if there are any"
        );
        address.set_ip(match address {
            SocketAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            SocketAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
        });
    }
    format!("http://{address}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ipv6_address_gets_its_brackets() {
        for (text, url) in [
            ("http://fd00:10::5:7701", "http://[fd00:10::5]:7701"),
            ("http://[fd00:10::5]:7701/", "http://[fd00:10::5]:7701"),
            ("http://10.0.0.5:7701/", "http://10.0.0.5:7701"),
            ("HTTP://node-1", "http://node-1"),
        ] {
            assert_eq!(parse(text).as_deref(), Some(url));
        }
        assert_eq!(default_for("[::]:7701".parse().unwrap()), "http://[::1]:7701");
    }

    #[test]
    fn anything_but_a_host_and_a_port_in_plain_http_is_refused() {
        for text in ["node-1:7700", "https://node-1", "http://node-1/carom", "http://fd00::5"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
