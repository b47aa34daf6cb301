//! `carom bots` at tables of one to eight.
