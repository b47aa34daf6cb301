//! Finding the entities that have an aura, or a trigger for some event.

use super::Resolver;
use crate::{
    ruleset::AURA,
    state::{Change, EntityId, EntityIds, Zone},
    work,
};

impl Resolver<'_> {
    /// The face-up entities whose listen mask has this bit: seats first, and then oldest first. It may
    /// leave out one whose auras do not work where it is.
    pub(super) fn holders(&self, bit: u64) -> EntityIds {
        let (rules, state) = (self.rules, &*self.state);
        self.meter.charge(state.entities_work() + 2 * state.modifiers_work());
        let is_given = self.given_listen_mask() & bit != 0;
        let may_listen =
            |id: &EntityId| is_given || state[*id].printed_listen_mask(rules) & bit != 0;
        let is_heard_far = rules.off_board_listen_mask & bit != 0;
        let mut holders: EntityIds = if is_heard_far && (bit != AURA || is_given) {
            let face_up = state.oldest_first(|entity| {
                !entity.face_down
                    && (entity.zone.is_in_play() || entity.zone.holds_cards())
                    && (is_given || entity.printed_listen_mask(rules) & bit != 0)
            });
            self.meter.charge(2 * state.entities_work());
            face_up.into()
        } else {
            let roster = state.entities.roster(rules);
            self.meter.charge(roster.working.len() as u64 / 2);
            if !is_given && roster.listen_mask & bit == 0 {
                return EntityIds::new();
            }
            let mut working = EntityIds::new();
            for id in &roster.working {
                if may_listen(id) && (is_heard_far || state[*id].zone.is_in_play()) {
                    working.push(*id);
                }
            }
            working
        };
        if !state.eliminated_seats().is_empty() {
            holders.retain(|id| !self.has_stopped_with_its_seat(*id));
        }
        self.meter.charge(work::each(holders.len(), 2 * work::LOOKUP + rules.many_tags as u64));
        holders.retain(|&mut id| {
            (!is_given && state.is_as_printed(id)) || self.any_listens(state.traits(rules, id), bit)
        });
        holders
    }

    /// Whether no entity has a trigger with this bit, whatever the auras come to.
    pub(super) fn is_surely_unheard(&self, bit: u64, subject: Option<EntityId>) -> bool {
        let (rules, state) = (self.rules, &*self.state);
        self.meter.charge(state.entities_work());
        (rules.givable_listen_mask | rules.off_board_listen_mask) & bit == 0
            && !subject.is_some_and(|id| self.may_hear_of_itself(id, bit))
            && state.entities.roster(rules).listen_mask & bit == 0
    }

    /// False only if the entity has no trigger with this bit.
    pub(super) fn may_hear_of_itself(&self, id: EntityId, bit: u64) -> bool {
        let (rules, state) = (self.rules, &*self.state);
        !state.is_as_printed(id)
            || (state[id].printed_listen_mask(rules) | rules.zoneless_mask) & bit != 0
    }

    /// All that the keywords and grants of any modifier listen for.
    fn given_listen_mask(&self) -> u64 {
        let (rules, state) = (self.rules, &*self.state);
        let modifiers = state.modifiers.iter().chain(state.aura_modifiers.iter());
        modifiers.fold(0, |bits, held| match held.change {
            Change::Give(tag) => {
                bits | rules.listen_masks[rules.compiled.tags[usize::from(tag)].traits as usize]
            }
            Change::Grant(traits, _) => bits | rules.listen_masks[traits as usize],
            _ => bits,
        })
    }

    fn any_listens(&self, traits: impl Iterator<Item = u32>, bit: u64) -> bool {
        let mut traits = traits.take_while(|_| self.meter.charge(1));
        traits.any(|at| self.rules.listen_masks[at as usize] & bit != 0)
    }

    /// Only what is in play outlasts its seat, and that only if the ruleset keeps it. A team's zone
    /// works for as long as the team is in.
    pub(super) fn has_stopped_with_its_seat(&self, id: EntityId) -> bool {
        let (state, zone) = (&*self.state, self.state[id].zone);
        match state[id].owner {
            None => false,
            Some(_) if matches!(zone, Zone::Board | Zone::Secret) => false,
            Some(owner) if zone.is_of_team(self.rules) => !state.is_team_in(state.team_of(owner)),
            Some(owner) => state.is_eliminated(owner),
        }
    }
}
