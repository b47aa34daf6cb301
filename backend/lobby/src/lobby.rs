//! The lobby's state. Each way into a match, and each task, adds its methods in a file of its own.

use std::sync::Arc;

use carom_auth::Auth;
use carom_store::Store;
use uuid::Uuid;

use crate::{
    arrivals::Arrivals, batches::Batches, holds::Holds, rulesets::Rulesets, settings::Queues,
    waiters::Waiters,
};

/// What the lobby asks of the node that it runs on.
pub trait LocalNode: Send + Sync {
    fn id(&self) -> Uuid;
    /// The time that all nodes share, in Unix milliseconds.
    fn now(&self) -> i64;
    /// Whether the node has not begun to stop.
    fn is_serving(&self) -> bool;
    /// Whether the node would run one more match.
    fn has_room(&self) -> bool;
    /// A request for a match was refused for lack of room.
    fn report_full(&self);
    fn report_job(&self, outcome: JobOutcome);
}

/// How one try at the work that follows a match went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobOutcome {
    RatingFailed,
    WebhookDelivered,
    WebhookFailed,
}

pub struct Lobby {
    pub(crate) store: Store,
    pub(crate) auth: Arc<Auth>,
    pub(crate) rulesets: Arc<Rulesets>,
    pub(crate) node: Arc<dyn LocalNode>,
    /// With `None`, each game on offer has a queue of its own name.
    pub(crate) queues: Option<Arc<Queues>>,
    pub(crate) waiters: Waiters,
    pub(crate) arrivals: Arrivals,
    pub(crate) batches: Batches,
    pub(crate) holds: Holds,
}

impl Lobby {
    /// Its batches run on the runtime in which this is called.
    pub fn new(
        store: Store,
        auth: Arc<Auth>,
        rulesets: Arc<Rulesets>,
        node: Arc<dyn LocalNode>,
        queues: Option<Queues>,
    ) -> Self {
        let queues = queues.map(Arc::new);
        let batches = Batches::new(store.clone(), Arc::clone(&rulesets), queues.clone());
        let (waiters, arrivals) = (Waiters::default(), Arrivals::default());
        Self {
            store,
            auth,
            rulesets,
            node,
            queues,
            waiters,
            arrivals,
            batches,
            holds: Holds::default(),
        }
    }
}
