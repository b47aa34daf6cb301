//! Replays the golden matches, and exits with the number of files whose hashes differ.
//!
//! Each file of `matches` holds its own compiled ruleset and commands, so only a change to the
//! engine can move a hash. Such a change would break stored matches too: once there is a release,
//! it needs a switch in `backend/rules/src/engine.rs`, and these files stay as they are.
//!
//! `CAROM_GOLDEN=record cargo test -p carom-golden` records anew those of the newest engine
//! version, which is right only until that version is released.

#[cfg(test)]
mod record;
mod recording;

use std::{env::consts::ARCH, process::ExitCode};

/// Each file, with its game and its engine version. They are embedded because wasm32 has no files.
const FILES: [(&str, u32, &[u8]); 17] = [
    ("classic", 1, include_bytes!("../matches/classic.binpb")),
    ("corrections", 1, include_bytes!("../matches/version_1/corrections.binpb")),
    ("duel", 1, include_bytes!("../matches/duel.binpb")),
    ("duel_with_gravity", 1, include_bytes!("../matches/duel_with_gravity.binpb")),
    ("lanes", 1, include_bytes!("../matches/lanes.binpb")),
    ("bazaar", 2, include_bytes!("../matches/version_2/bazaar.binpb")),
    ("carrom", 2, include_bytes!("../matches/version_2/carrom.binpb")),
    ("classic", 2, include_bytes!("../matches/version_2/classic.binpb")),
    ("corrections", 2, include_bytes!("../matches/version_2/corrections.binpb")),
    ("delve", 2, include_bytes!("../matches/version_2/delve.binpb")),
    ("duel", 2, include_bytes!("../matches/version_2/duel.binpb")),
    ("duel_with_gravity", 2, include_bytes!("../matches/version_2/duel_with_gravity.binpb")),
    ("lanes", 2, include_bytes!("../matches/version_2/lanes.binpb")),
    ("melee", 2, include_bytes!("../matches/version_2/melee.binpb")),
    ("riposte", 2, include_bytes!("../matches/version_2/riposte.binpb")),
    ("tactics", 2, include_bytes!("../matches/version_2/tactics.binpb")),
    ("walls", 2, include_bytes!("../matches/version_2/walls.binpb")),
];

fn main() -> ExitCode {
    let mut failed = 0;
    for (game, version, bytes) in FILES {
        let name = format!("{game}, version {version}");
        match recording::replay(bytes) {
            Ok(commands) => println!("{ARCH}: {name}: the same hashes after {commands} commands"),
            Err(fault) => {
                println!("{ARCH}: {name}: {fault}");
                failed += 1;
            }
        }
    }
    ExitCode::from(failed)
}

#[cfg(test)]
mod tests {
    use prost::Message;

    use super::{
        recording::{Recording, replay},
        *,
    };

    #[test]
    fn the_golden_matches_replay_to_their_hashes() {
        assert_eq!(main(), ExitCode::SUCCESS);
    }

    #[test]
    fn a_changed_hash_or_count_of_work_a_cut_match_and_an_empty_file_are_noticed() {
        let fault = |plant: fn(&mut Recording)| {
            let mut recording = Recording::decode(FILES[2].2).unwrap();
            plant(&mut recording);
            replay(&recording.encode_to_vec()).unwrap_err()
        };

        let changed = fault(|it| it.matches[1].commands[4].hash ^= 1);
        assert!(changed.starts_with("match 2: command 5 "), "{changed}");
        assert_eq!(fault(|it| it.matches[0].commands.truncate(3)), "match 1: it did not end");
        let work = fault(|it| it.matches[0].work = Some(7));
        assert!(work.starts_with("match 1: its work should be 7, and was "), "{work}");
        assert_eq!(fault(|it| it.matches.clear()), "there are no matches");
    }
}
