//! Slow queues.
