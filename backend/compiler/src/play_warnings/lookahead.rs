//! What misleads the bot `lookahead`, which judges a position by the stats on the board.

use carom_rules::{
    Ruleset,
    compiled::{Compiled, Node, Op},
};
use prost::Message;

use crate::{Error, Sources, build::has_node, errors::Report};

/// A warning for each stat that no card is printed with, and by which its holder takes damage. This
/// is no mistake in the ruleset, so it is only for a tool that lets `lookahead` play.
pub fn lookahead_warnings(sources: &Sources, rules: &Ruleset) -> Vec<Error> {
    let mut report = Report::default();
    let (Ok(out), Ok(root)) = (Compiled::decode(rules.bytes()), crate::read(sources, &mut report))
    else {
        return Vec::new();
    };
    let stats = root.get("stats").map_or(&[][..], |stats| stats.items());
    for (index, (name, written)) in out.catalogue.stats.iter().zip(stats).enumerate() {
        let mut printed = out.catalogue.cards.iter().filter_map(|card| card.stats.get(index));
        if printed.all(|&value| value == 0) && out.nodes.iter().any(|it| hurts_by(&out, it, index))
        {
            let message = format!(
                "`{name}` hurts whoever has it. `lookahead` can only guess at that, and under engine \
                 version 1 it counts every stat as good; check its results against `search`"
            );
            report.warn(written.at, message);
        }
    }
    report.warnings()
}

/// Whether the node deals damage by its victim's own value of the stat.
fn hurts_by(out: &Compiled, effect: &Node, stat: usize) -> bool {
    let reads_victim = |node: &Node| {
        node.op() == Op::Stat
            && out.nodes[node.args[1] as usize].value == stat as i32
            && (node.args[0] == effect.args[1] || out.nodes[node.args[0] as usize].op() == Op::It)
    };
    effect.op() == Op::Damage && has_node(out, effect.args[0], reads_victim)
}
