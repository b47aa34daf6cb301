//! Replay files and dumps, away from the database that they came from.

use std::{fs, path::Path};

use carom_log::{ReplayFile, payload::Command};
use carom_protocol::command_action::Kind;
use prost::Message;

use super::*;

/// `carom audit ARGS` in a folder, with no settings at all.
fn alone(dir: &Path, args: &[&str]) -> (i32, String) {
    told(carom().current_dir(dir).arg("audit").args(args))
}

#[tokio::test]
async fn an_export_verifies_in_an_empty_folder_and_a_bad_file_says_what_is_wrong() {
    let (stack, empty) = (Stack::start(), tempfile::tempdir().unwrap());
    let (node, dir) = (stack.node(), empty.path());
    let id = &bots_play(&stack, &node, 1).await[0];
    let (live, _) = node.duel().await;
    let export = |id: &str, name: &str| {
        stack.json(&["audit", "export", id, "--out", dir.join(name).to_str().unwrap()])
    };
    let key = export(id, "match.carom").1["key"].as_str().unwrap().to_owned();
    assert_eq!(
        [
            export(id, "match.carom").0,
            export(&live, "match.carom").0,
            export(&live, "live.carom").0
        ],
        [0, 2, 0]
    );
    drop((node, stack));

    let verify = |name: &str| alone(dir, &["verify", "--file", name, "--key", &key]);
    let (code, text) = verify("match.carom");
    assert!(code == 0 && text.starts_with("Verified 1 match"), "{text}");
    let by_secret = |secret| {
        told(
            carom()
                .current_dir(dir)
                .args(["audit", "verify", "--file", "match.carom"])
                .env("CAROM_SECRET", secret),
        )
        .0
    };
    assert_eq!([by_secret(SECRET), by_secret("another secret")], [0, 1]);
    let stranger = carom_log::Signer::from_secret("another secret").public_key().to_string();
    let by_key = ["audit", "verify", "--file", "match.carom", "--key", &stranger];
    assert_eq!(told(carom().current_dir(dir).args(by_key).env("CAROM_SECRET", SECRET)).0, 1);
    assert!(alone(dir, &["show", "--file", "match.carom"]).1.contains("REVISION 1"));

    let whole = fs::read(dir.join("match.carom")).unwrap();
    let changed =
        |at: usize, bits: u8| [&whole[..at], &[whole[at] ^ bits], &whole[at + 1..]].concat();
    let too_large = format!("it is over {} MiB", ReplayFile::MAX_BYTES >> 20);
    for (bytes, words) in [
        (whole[..whole.len() / 2].to_vec(), "it is cut off"),
        (Vec::new(), "it is cut off"),
        ([whole.clone(), vec![0; ReplayFile::MAX_BYTES]].concat(), too_large.as_str()),
        (changed(8, 2), "it has format 3, and this release reads formats up to 2; upgrade Carom"),
        (b"hello".to_vec(), "it is not a Carom replay file"),
        (changed(whole.len() - 1, 1), "the chain does not match"),
        (fs::read(dir.join("live.carom")).unwrap(), "has no signed end"),
    ] {
        fs::write(dir.join("bad.carom"), bytes).unwrap();
        let (code, text) = verify("bad.carom");
        assert!(code == 1 && text.contains(words), "{words}: {text}");
    }
    assert_eq!(verify("missing.carom").0, 2);
}

#[tokio::test]
async fn diff_names_one_planted_bit_and_the_first_effect_of_a_balance_change() {
    let stack = Stack::start();
    let (node, dir) = (stack.node(), stack.dir.path());
    let id = &bots_play(&stack, &node, 1).await[0];
    stack.json(&["audit", "export", id, "--out", "honest.carom"]);
    assert_eq!(stack.json(&["audit", "diff", id, "honest.carom"]).0, 0);

    let mut file = ReplayFile::parse(&fs::read(dir.join("honest.carom")).unwrap()).unwrap();
    let seq =
        file.record.entries.iter_mut().filter(|entry| entry.seat.is_some()).find_map(|entry| {
            let mut command = Command::decode(&entry.payload[..]).unwrap();
            let Some(Kind::Play(play)) = &mut command.action.kind else { return None };
            play.aim.as_mut()?.x ^= 1;
            entry.payload = command.encode_to_vec();
            Some(entry.seq)
        });
    fs::write(dir.join("planted.carom"), file.encode().unwrap()).unwrap();
    let (code, found) = stack.json(&["audit", "diff", id, "planted.carom"]);
    assert_eq!((code, &found["log"]["field"]), (1, &"action.play.aim.x".into()), "{found}");
    assert_eq!(found["log"]["entity"], format!("entry {}", seq.unwrap()));

    let (_, dump) = told(&mut stack.command(&["audit", "show", id, "--revision", "2"]));
    let line = dump.lines().find(|line| line.contains("stat.health")).unwrap();
    let mut bytes = dump.clone().into_bytes();
    bytes[dump.find(line).unwrap() + line.len() - 1] ^= 1;
    fs::write(dir.join("planted.txt"), bytes).unwrap();
    fs::write(dir.join("honest.txt"), &dump).unwrap();
    assert_eq!(alone(dir, &["diff", "honest.txt", "honest.carom"]), (0, "No difference.\n".into()));
    for honest in ["honest.txt", id] {
        let (code, Value::Object(found)) = stack.json(&["audit", "diff", honest, "planted.txt"])
        else {
            panic!()
        };
        let [entity, field, value] =
            ["entity", "field", "a"].map(|key| found["state"][key].as_str().unwrap());
        assert_eq!((code, format!("{entity} {field} = {value}").as_str()), (1, line));
    }

    let (_, duel) = carom_compiler::shipped().find(|(name, _)| *name == "duel").unwrap();
    // From turn 3 on, each seat gets more mana than it did.
    for (folder, refill) in
        [("same", "\nrefill = \""), ("richer", "\nrefill = \"max(turn - 2, 0) + ")]
    {
        fs::create_dir(dir.join(folder)).unwrap();
        for (name, bytes) in duel.iter().filter(|(name, _)| !name.contains('/')) {
            let text = String::from_utf8_lossy(bytes).replace("\nrefill = \"", refill);
            fs::write(dir.join(folder).join(name), text).unwrap();
        }
    }
    assert_eq!(stack.json(&["audit", "diff", id, "--ruleset", "same"]).0, 0);
    assert_eq!(stack.json(&["audit", "diff", id, "--ruleset", "duel"]).0, 0);
    let (code, found) = stack.json(&["audit", "diff", id, "--ruleset", "richer"]);
    let parted = &found["state"];
    assert!(code == 1 && parted["revision"].as_u64() >= Some(2), "{found}");
    assert!(found.to_string().contains("has.mana"), "{found}");
}
