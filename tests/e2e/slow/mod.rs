//! Matches that wait.

mod audit;
mod challenges;
mod making;
mod notices;
mod outages;
mod parking;
mod plans;
mod queues;
mod rust_sdk;
mod store;
