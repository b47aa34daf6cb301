//! Queues that fill tables and teams.
