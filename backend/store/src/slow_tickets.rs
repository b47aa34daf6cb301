//! Players' places in slow queues.
