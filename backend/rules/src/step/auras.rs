//! Auras: modifiers that are worked out afresh after every change.

use carom_protocol::EventKind;

use super::{Resolver, modify::add_changes};
use crate::{
    Limit, Ruleset,
    evaluator::Evaluator,
    limits::{MAX_MODIFIERS, MAX_READS},
    nodes::{EffectNode, Node, NodeId, Operation},
    ruleset::AURA,
    state::{Change, EntityId, EntityIds, GrantId, Modifier, Modifiers, Scope},
    trace::Note,
    work,
};

impl Resolver<'_> {
    /// Whether an aura could come out differently after an event of this kind.
    pub(super) fn may_change_auras(&self, kind: EventKind) -> bool {
        use EventKind::*;
        match kind {
            Activated | Attacked | Triggered | TurnEnded => {
                !self.state.engine.rereads_auras_only_after_changes()
            }
            Damaged | Healed | ResourceChanged => !self.state.auras_ignore_amounts,
            _ => true,
        }
    }

    /// Recomputes the auras if the state has changed since they were last worked out.
    pub(super) fn refresh_auras(&mut self) {
        // Once the budget is used up, only deaths and movement go on, and auras wait until those
        // end.
        if self.auras_stale && !self.is_over_budget() {
            self.recompute_auras();
        }
    }

    /// Works out every aura's modifiers. Each is evaluated with no aura in force, so that one aura
    /// cannot depend on another.
    pub fn recompute_auras(&mut self) {
        self.auras_stale = false;
        self.state.auras_ignore_amounts = self.state.engine.rereads_auras_only_after_changes();
        if self.rules.listen_mask & AURA != 0 {
            self.state.aura_modifiers = Modifiers::default();
            self.swap_contested_play();
            let aura_modifiers = self.read_auras();
            self.swap_contested_play();
            self.state.aura_modifiers = aura_modifiers.into();
            self.trace_alone(|| Note::AurasDone);
        }
        self.meter.charge(self.state.entities_work() + self.state.modifiers_work());
        let board = EntityIds::from_slice(self.state.board(self.rules));
        self.meter.charge(work::each(board.len(), work::LOOKUP));
        for &id in &board {
            self.forgive_lost_life(id);
        }
    }

    /// Exchanges a card whose play may still be cancelled with that card as it was in hand. Auras
    /// are read with the latter, so that a cancelled play leaves no trace of one.
    fn swap_contested_play(&mut self) {
        if let Some((id, other)) = &mut self.contested_play {
            std::mem::swap(&mut self.state[*id], other);
        }
    }

    fn read_auras(&mut self) -> Vec<Modifier> {
        let (rules, state) = (self.rules, &*self.state);
        let (mut aura_modifiers, mut reads) = (Vec::new(), 0);
        let (mut reached, mut reads_amounts) = (None, false);
        for &holder in &self.holders(AURA) {
            if !self.meter.charge(2 * state.lookup_work(holder)) {
                break;
            }
            let scope = Scope::of(state, holder);
            let mut evaluator = Evaluator::new(rules, state, &scope, self.meter);
            evaluator.reads = reads;
            for (traits, grant) in state.traits_by_grant(rules, holder) {
                // What a granted aura grants in turn is told apart by that first grant.
                let grant =
                    grant.or(state.engine.tells_grants_apart().then_some(GrantId::Aura(holder)));
                let auras = rules.traits(traits).auras.iter();
                self.meter.charge(work::pass(auras.len()));
                let zone = state[holder].zone.bit();
                for (position, aura) in auras.enumerate().filter(|(_, it)| it.zones & zone != 0) {
                    let earlier = aura_modifiers.len();
                    reads_amounts |= rules.reads_amounts[aura.effect as usize];
                    collect(rules, &mut evaluator, aura.effect, grant, &mut aura_modifiers);
                    self.trace_aura(&scope, (traits, position), &aura_modifiers, earlier);
                }
            }
            reads = evaluator.reads;
            if reads > MAX_READS {
                reached.get_or_insert((Limit::Reads, holder));
            } else if aura_modifiers.len() >= MAX_MODIFIERS {
                reached.get_or_insert((Limit::Modifiers, holder));
            }
        }
        if let Some((limit, holder)) = reached {
            self.note_limit_of(limit, Some(holder));
        }
        self.state.auras_ignore_amounts &= !reads_amounts;
        let total = &mut self.state.pending.reads;
        *total = total.saturating_add(reads);
        self.meter.charge(work::each(aura_modifiers.len(), work::AURA_CHANGE));
        aura_modifiers.truncate(MAX_MODIFIERS);
        aura_modifiers.sort_by_key(|&(entity, _)| entity);
        aura_modifiers
            .into_iter()
            .map(|(entity, change)| Modifier { entity, change, last_turn: 0 })
            .collect()
    }
}

fn collect(
    rules: &Ruleset,
    evaluator: &mut Evaluator,
    effect: NodeId,
    grant: Option<GrantId>,
    aura_modifiers: &mut Vec<(EntityId, Change)>,
) {
    evaluator.reads = evaluator.reads.saturating_add(1);
    if !evaluator.meter.charge(1)
        || evaluator.reads > MAX_READS
        || aura_modifiers.len() >= MAX_MODIFIERS
    {
        return;
    }
    let Node::Effect(effect) = rules.node(effect) else { return };
    match *effect {
        EffectNode::Sequence { ref effects } => {
            for &effect in effects {
                if evaluator.meter.is_exhausted() {
                    return;
                }
                collect(rules, evaluator, effect, grant, aura_modifiers);
            }
        }
        EffectNode::If { condition, then, otherwise } => {
            let branch = if evaluator.holds(condition) { then } else { otherwise };
            collect(rules, evaluator, branch, grant, aura_modifiers);
        }
        EffectNode::Operation(Operation::Modify(ref modify)) => {
            let earlier = aura_modifiers.len();
            add_changes(evaluator, modify, aura_modifiers);
            for (_, change) in &mut aura_modifiers[earlier..] {
                *change = change.granted_as(grant);
            }
        }
        _ => {}
    }
}
