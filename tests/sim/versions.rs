//! Nodes of two releases side by side. An old node knows engine version 1 alone.

use carom_hosting::LoadError;
use carom_rules::ENGINE_VERSION;
use uuid::Uuid;

use crate::{
    promises::TOO_NEW_IS_LEFT,
    world::{Happening, World},
};

impl World {
    /// The version of a node that starts now, or of a match.
    pub fn draw_engine_version(&mut self) -> u32 {
        if self.trouble.mixes_versions && self.dice.percent(50) { 1 } else { ENGINE_VERSION }
    }

    /// What an old node finds once it has claimed a match whose ruleset is too new for it.
    pub fn check_ruleset(&self, node: usize, match_id: Uuid) -> Result<(), LoadError> {
        if self.nodes[node].engine_version < ENGINE_VERSION && self.is_too_new_for_old(match_id) {
            return Err(LoadError::TooNew("planted".into()));
        }
        Ok(())
    }

    /// As a node starts a match.
    pub fn check_version(&mut self, node: usize, match_id: Uuid) {
        if self.check_ruleset(node, match_id).is_err() {
            self.fail(format!("{TOO_NEW_IS_LEFT}: node {node} runs one"));
        }
    }

    /// Replaces every old node, as the end of a deploy does.
    pub fn finish_deploy(&mut self) {
        self.trouble.mixes_versions = false;
        for node in 0..self.nodes.len() {
            if self.nodes[node].engine_version < ENGINE_VERSION {
                self.after(0, Happening::Stop(self.nodes[node].id));
            }
        }
    }

    fn is_too_new_for_old(&self, match_id: Uuid) -> bool {
        self.database.matches[&match_id].engine_version > 1
            || self.matches_with_new_rulesets.contains(&match_id)
    }
}
