//! Whole matches on a virtual clock, a file for each thing that a referee decides.

mod clocks;
mod commits;
mod edges;
mod failover;
mod formats;
mod jobs;
mod leaving;
mod order;
mod replays;
mod secrets;
mod sequence;
mod slow;
mod sockets;
mod standing_passes;
mod styles;
mod table;
mod turn_flow;
mod versions;
mod windows;
