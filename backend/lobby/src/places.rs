//! Where an address is, by the operator's MaxMind-format files.

use std::{net::IpAddr, path::PathBuf};

use carom_matchmaker::Place;
use maxminddb::{PathElement::Key, Reader};
use serde::Deserialize;

pub struct Places(Vec<Reader<Vec<u8>>>);

impl Places {
    /// The error says which file of `geoip_files` cannot be read.
    pub fn open(files: &[PathBuf]) -> Result<Self, String> {
        let open = |file: &PathBuf| {
            Reader::open_readfile(file).map_err(|error| {
                format!("geoip_files has {}, which cannot be read: {error}", file.display())
            })
        };
        files.iter().map(open).collect::<Result<_, _>>().map(Self)
    }

    pub fn of(&self, address: IpAddr) -> Place {
        let code = |keys| self.find::<&str>(address, keys)?.as_bytes().try_into().ok();
        Place {
            network: self.find(address, &[Key("autonomous_system_number")]),
            country: code(&[Key("country"), Key("iso_code")]),
            continent: code(&[Key("continent"), Key("code")]),
        }
    }

    /// A value from the first file that has it, so that networks and countries may come in one file or two.
    fn find<'a, T: Deserialize<'a>>(
        &'a self,
        address: IpAddr,
        keys: &[maxminddb::PathElement<'_>],
    ) -> Option<T> {
        self.0.iter().find_map(|file| file.lookup(address).ok()?.decode_path(keys).ok()?)
    }
}
