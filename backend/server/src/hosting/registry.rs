//! The matches that are in memory, by id.

use std::{collections::HashMap, sync::Arc};

use parking_lot::RwLock;
use uuid::Uuid;

use super::HostedMatch;

#[derive(Default)]
pub(super) struct Registry(RwLock<HashMap<Uuid, Arc<HostedMatch>>>);

impl Registry {
    pub fn get(&self, match_id: Uuid) -> Option<Arc<HostedMatch>> {
        self.0.read().get(&match_id).cloned()
    }

    pub fn all(&self) -> Vec<Arc<HostedMatch>> {
        self.0.read().values().cloned().collect()
    }

    pub fn insert(&self, hosted: Arc<HostedMatch>) {
        self.0.write().insert(hosted.id, hosted);
    }

    /// Whether this very copy of the match is the one in use.
    pub fn holds(&self, hosted: &HostedMatch) -> bool {
        self.get(hosted.id).is_some_and(|held| std::ptr::eq(&*held, hosted))
    }

    /// If the same match has been loaded again meanwhile, the newer copy stays.
    pub fn remove(&self, hosted: &HostedMatch) {
        let mut all = self.0.write();
        if all.get(&hosted.id).is_some_and(|held| std::ptr::eq(&**held, hosted)) {
            all.remove(&hosted.id);
        }
    }
}
