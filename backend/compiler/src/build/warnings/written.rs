//! Where each part of the compiled ruleset was written. The compiled form itself keeps no spans.

use std::collections::BTreeMap;

use crate::errors::Span;

/// Who has some text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::build) enum Owner {
    Rules,
    Keyword(u32),
    Kind(u32),
    Card(u32),
}

/// Where an effect's table was written.
#[derive(Clone, Copy)]
pub(in crate::build) struct Site {
    /// The effect's own key.
    pub key: Span,
    /// What the effect acts on: its `to` if it has one, and else its own key.
    pub subject: Span,
}

/// The sites of one owner's effects, by node. Equal effects share a node.
pub(super) type Sites = BTreeMap<u32, Vec<Site>>;

#[derive(Default)]
pub(in crate::build) struct Written {
    /// The effects that no owner has claimed. In the end they are those of phases and scenarios.
    pub(super) unclaimed: Sites,
    pub(super) owners: Vec<(Owner, Sites)>,
    /// One for each of the compiled triggers.
    pub triggers: Vec<Span>,
    /// By the index of the traits, one for each of their auras.
    pub auras: BTreeMap<u32, Vec<Span>>,
    pub abilities: BTreeMap<u32, Span>,
}

impl Written {
    pub fn note_effect(&mut self, node: u32, site: Site) {
        self.unclaimed.entry(node).or_default().push(site);
    }

    /// Gives the owner every effect that was built since the last claim.
    pub fn claim(&mut self, owner: Owner) {
        self.owners.push((owner, std::mem::take(&mut self.unclaimed)));
    }
}
