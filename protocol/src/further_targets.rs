//! The message `FurtherTargets`, written by hand so that it is `Copy`.

use prost::{
    DecodeError, Message,
    bytes::{Buf, BufMut},
    encoding::{self, DecodeContext, WireType},
};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser::SerializeMap};

/// The field number of `ids`.
const IDS: u32 = 1;

/// The targets of a play besides its first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FurtherTargets {
    ids: [u32; Self::MAX],
    count: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a play has at most {} further targets", FurtherTargets::MAX)]
pub struct TooManyTargets;

impl FurtherTargets {
    pub const MAX: usize = 7;

    pub fn new(ids: &[u32]) -> Result<Self, TooManyTargets> {
        let mut targets = Self { count: ids.len() as u8, ..Self::default() };
        targets.ids.get_mut(..ids.len()).ok_or(TooManyTargets)?.copy_from_slice(ids);
        Ok(targets)
    }

    pub fn ids(&self) -> &[u32] {
        &self.ids[..self.count.into()]
    }
}

impl Message for FurtherTargets {
    fn encode_raw(&self, buffer: &mut impl BufMut) {
        encoding::uint32::encode_packed(IDS, self.ids(), buffer);
    }

    fn merge_field(
        &mut self,
        tag: u32,
        wire_type: WireType,
        buffer: &mut impl Buf,
        context: DecodeContext,
    ) -> Result<(), DecodeError> {
        if tag != IDS {
            return encoding::skip_field(wire_type, tag, buffer, context);
        }
        let mut ids = self.ids().to_vec();
        encoding::uint32::merge_repeated(wire_type, &mut ids, buffer, context)?;
        #[allow(deprecated, reason = "prost has no other way to make an error with a message")]
        let targets = Self::new(&ids).map_err(|cause| DecodeError::new(cause.to_string()))?;
        *self = targets;
        Ok(())
    }

    fn encoded_len(&self) -> usize {
        encoding::uint32::encoded_len_packed(IDS, self.ids())
    }

    fn clear(&mut self) {
        *self = Self::default();
    }
}

impl Serialize for FurtherTargets {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(Some(1))?;
        fields.serialize_entry("ids", self.ids())?;
        fields.end()
    }
}

impl<'de> Deserialize<'de> for FurtherTargets {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Fields {
            #[serde(default)]
            ids: Vec<u32>,
        }
        Self::new(&Fields::deserialize(deserializer)?.ids).map_err(de::Error::custom)
    }
}

#[test]
fn seven_further_targets_cross_both_encodings_and_an_eighth_is_refused() {
    use crate::{Play, TargetList};

    let ids = [9, 300, 7, 6, 5, 4, 70_000, 2];
    let further_targets = FurtherTargets::new(&ids[..7]).ok();
    let play = Play { target: 3, further_targets, ..Play::default() };
    assert_eq!(Play::decode(&play.encode_to_vec()[..]), Ok(play));
    let json = serde_json::to_value(play).unwrap();
    assert_eq!(json["further_targets"], serde_json::json!({ "ids": ids[..7] }));
    assert_eq!(serde_json::from_value::<Play>(json).unwrap(), play);

    let eight = TargetList { ids: ids.into(), optional: false }.encode_to_vec();
    let faults = [
        FurtherTargets::decode(&eight[..]).unwrap_err().to_string(),
        serde_json::from_value::<FurtherTargets>(serde_json::json!({ "ids": ids }))
            .unwrap_err()
            .to_string(),
    ];
    assert!(faults.iter().all(|fault| fault.contains("at most 7")), "{faults:?}");
}
