//! The present values of the numbers that texts show. They are added to a finished view, so a bot,
//! which reads no text, does without them.

use std::collections::BTreeMap;

use carom_protocol as wire;

use crate::{
    Meter, Ruleset, State, Viewer,
    compiled::Action,
    evaluator::Evaluator,
    limits::MAX_VIEW_READS,
    state::{EntityId, GrantId, Scope, Zone},
    viewer::Observer,
};

impl State {
    /// [`Self::view`] with each entity's `values`, which is what a client is sent. The values are
    /// charged to `meter`, and are not to be used once that is exhausted.
    pub fn live_view(&self, rules: &Ruleset, viewer: Viewer, meter: &Meter) -> wire::View {
        self.with_values(rules, viewer.into(), self.view(rules, viewer), meter)
    }

    /// Likewise for [`Self::view_all`].
    pub fn live_view_all(&self, rules: &Ruleset) -> wire::View {
        self.with_values(rules, Observer::Audit, self.view_all(rules), &Meter::unlimited())
    }

    fn with_values(
        &self,
        rules: &Ruleset,
        observer: Observer,
        mut view: wire::View,
        meter: &Meter,
    ) -> wire::View {
        if rules.catalogue().values.is_empty() {
            return view;
        }
        meter.charge(2 * self.entities_work());
        // Where the reads run out must not depend on anything hidden. So entities are taken in the
        // viewer's own order, and vacant slots, which a hidden effect may leave, are not counted.
        let seen = self.all().filter(|(_, it)| it.is_listed() && it.visible_to().has(observer));
        let mut ids: Vec<_> = seen.map(|(id, _)| (self.id_for(observer, id), id)).collect();
        ids.sort_unstable();
        let entity_count = self.entities.iter().filter(|it| it.zone != Zone::Vacant).count();
        let mut reader = Reader { rules, state: self, observer, meter, entity_count, reads: 0 };
        for (shown, (_, id)) in view.entities.iter_mut().zip(ids) {
            if reader.is_spent() {
                break;
            }
            if let Some(card) = shown.card {
                shown.values = reader.changed_values(id, card as usize);
            }
        }
        view
    }
}

struct Reader<'a> {
    rules: &'a Ruleset,
    state: &'a State,
    observer: Observer,
    meter: &'a Meter,
    entity_count: usize,
    reads: u32,
}

/// The node of each value, by its name.
type Nodes = BTreeMap<u32, u32>;

impl Reader<'_> {
    fn is_spent(&self) -> bool {
        self.reads > MAX_VIEW_READS || self.meter.is_exhausted()
    }

    /// The values that differ from those printed on `card`, as which the entity is shown.
    fn changed_values(&mut self, id: EntityId, card: usize) -> Vec<wire::NamedValue> {
        let (mut nodes, mut changed) = (Nodes::new(), Vec::new());
        let holder = self.add_nodes(id, card, &mut nodes);
        let Some(scope) = holder.filter(|_| !nodes.is_empty()) else { return changed };
        let printed = &self.rules.catalogue().cards[card].values;
        let mut evaluator =
            Evaluator::seen_by(self.observer, self.rules, self.state, &scope, self.meter);
        (evaluator.reads, evaluator.max_reads) = (self.reads, MAX_VIEW_READS);
        evaluator.entity_count = self.entity_count;
        for (name, node) in nodes {
            let number = evaluator.number(node);
            self.reads = evaluator.reads;
            let at = printed.binary_search_by_key(&name, |value| value.name);
            if !self.is_spent() && number != at.map_or(0, |at| printed[at].number) {
                changed.push(wire::NamedValue { name, number });
            }
        }
        changed
    }

    /// Adds what the entity's texts show, and gives the scope in which that is read.
    fn add_nodes(&mut self, id: EntityId, card: usize, nodes: &mut Nodes) -> Option<Scope> {
        let (rules, state) = (self.rules, self.state);
        if state[id].zone == Zone::Stack
            && let Some(play) = state.stacked_play(id)
            && let Some(ability) = play.ability
        {
            self.add_action(&rules.compiled.abilities[ability as usize], nodes);
            let Scope { this, seat, .. } = play.scope;
            let is_seen = state[this].face_visible_to().has(self.observer);
            return is_seen.then(|| Scope { this, seat, ..Scope::default() });
        }
        self.add_action(&rules.compiled.cards[card].play, nodes);
        self.meter.charge(2 * state.lookup_work(id) + rules.many_tags as u64);
        // What is printed is read even when it is silenced, which may have happened unseen.
        let printed = &rules.printed(state[id].card?).traits;
        for (traits, grant) in printed
            .iter()
            .map(|&it| (it, None))
            .chain(state.traits_by_grant(rules, id).filter(|(traits, _)| !printed.contains(traits)))
        {
            if grant.is_none_or(|grant| self.knows_of(grant, id)) {
                for &ability in &rules.traits(traits).abilities {
                    self.add_action(&rules.compiled.abilities[ability as usize], nodes);
                }
            }
        }
        Some(Scope::of(state, id))
    }

    /// No view shows a grant, and a hidden card may have made it. Only a seat that may use a granted
    /// ability finds it among its options.
    fn knows_of(&self, grant: GrantId, holder: EntityId) -> bool {
        let may_use = match self.observer {
            Observer::Viewer(Viewer::Seat(seat)) => {
                self.state[holder].owner.is_none_or(|owner| owner == seat)
            }
            Observer::Viewer(Viewer::Spectator) => false,
            Observer::Audit => true,
        };
        may_use
            && match grant {
                GrantId::Aura(source) => self.state[source].face_visible_to().has(self.observer),
                GrantId::Effect(_) => true,
            }
    }

    fn add_action(&mut self, action: &Action, nodes: &mut Nodes) {
        if self.is_spent() {
            return;
        }
        let mut reads = 1 + action.modes.len() as u32;
        for value in self.rules.compiled.shown_by(action) {
            nodes.insert(value.name, value.node);
            reads += 1;
        }
        self.reads = self.reads.saturating_add(reads);
        self.meter.charge(reads.into());
    }
}
