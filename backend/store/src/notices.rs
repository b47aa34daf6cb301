//! The notices that wait to be delivered.
