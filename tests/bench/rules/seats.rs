//! What a step costs with eight seats, against one of the same game with two.

use std::hint::black_box;

use carom_compiler::{Sources, compile};

use crate::{
    ROUNDS,
    commands::{MATCHES, Recording, microseconds_a_command, record},
    cpu_time, median,
};

pub struct Ratios {
    pub step: f64,
    /// Of a command, with every seat's events, view and options.
    pub served: f64,
}

pub fn measure() -> Ratios {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", include_str!("../../../backend/bots/tests/games/melee.toml"));
    let rules = &compile(&sources).unwrap();
    let [two, eight] =
        [2, 8].map(|seats| Vec::from_iter((0..MATCHES).map(|seed| record(rules, seats, seed))));
    let ratio = |cost: &dyn Fn(&[Recording]) -> f64| {
        median([(); ROUNDS].map(|()| cost(&eight) / cost(&two)))
    };
    Ratios { step: ratio(&seconds_a_step), served: ratio(&|it| microseconds_a_command(rules, it)) }
}

/// Admits each command and runs the steps, and works out nothing for viewers.
fn seconds_a_step(matches: &[Recording]) -> f64 {
    let (mut tables, mut steps) = (Vec::from_iter(matches.iter().map(|it| it.start.clone())), 0);
    let time = cpu_time(|| {
        for (table, recording) in tables.iter_mut().zip(matches) {
            for (sender, action) in &recording.commands {
                steps += u32::from(black_box(table.command(*sender, action).unwrap()).is_some());
            }
        }
    });
    time.as_secs_f64() / f64::from(steps)
}
