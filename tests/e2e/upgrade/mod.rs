//! The database's engine version, and `carom upgrade`. Here release 0.1.0 is a dump of its database
//! and a session like its own; `cluster/upgrade.rs` runs its real binary.

mod command;
mod new_matches;
mod ratings;
mod too_new;

use crate::harness::*;

/// A stack with the database of release 0.1.0, and a queue `duel` that pairs at once.
async fn first_release_stack() -> Stack {
    let stack = Stack::with_settings(&format!("[queues.duel]\n{EAGER_PAIRING}"));
    restore_first_release(stack.postgres.url()).await;
    stack
}

fn upgrade(stack: &Stack) {
    let (code, said) = stack.json(&["upgrade"]);
    assert_eq!((code, said["upgraded"].as_bool()), (0, Some(true)), "{said}");
}
