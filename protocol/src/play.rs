//! Picking the different targets that a play needs.

use crate::{Play, PlayOption};

impl Play {
    /// Every target that the play names, the first one first.
    pub fn targets(&self) -> impl Iterator<Item = u32> {
        let further = self.further_targets.iter().flat_map(|further| further.ids());
        (self.target != 0).then_some(self.target).into_iter().chain(further.copied())
    }
}

impl PlayOption {
    /// Different targets, one from `targets` and one from each further list that is not optional.
    /// Earlier ids are preferred. `None` if the lists hold too few, as those of no open option do.
    pub fn needed_targets(&self) -> Option<Vec<u32>> {
        let further = self.further_targets.iter().take_while(|list| !list.optional);
        let first = (!self.targets.is_empty()).then_some(&self.targets[..]);
        let lists: Vec<_> = first.into_iter().chain(further.map(|list| &list.ids[..])).collect();
        let mut picks = vec![0; lists.len()];
        (0..lists.len()).all(|list| assign(&lists, list, &mut picks, &mut vec![])).then_some(picks)
    }
}

/// Gives a list an id that no other has, if need be by moving other lists on to other ids.
fn assign(lists: &[&[u32]], list: usize, picks: &mut [u32], tried: &mut Vec<u32>) -> bool {
    if let Some(&free) = lists[list].iter().find(|id| !picks.contains(id)) {
        picks[list] = free;
        return true;
    }
    for &id in lists[list] {
        let Some(holder) = picks.iter().position(|&pick| pick == id) else { continue };
        if holder != list && !tried.contains(&id) {
            tried.push(id);
            if assign(lists, holder, picks, tried) {
                picks[list] = id;
                return true;
            }
        }
    }
    false
}

#[test]
fn an_earlier_list_gives_way_to_one_that_has_no_other_target() {
    let option = |lists: &[(&[u32], bool)]| PlayOption {
        targets: vec![4, 5],
        further_targets: (lists.iter())
            .map(|&(ids, optional)| crate::TargetList { ids: ids.into(), optional })
            .collect(),
        ..PlayOption::default()
    };
    assert_eq!(option(&[(&[4, 5], false), (&[6], true)]).needed_targets(), Some(vec![4, 5]));
    assert_eq!(option(&[(&[5, 6], false), (&[4], false)]).needed_targets(), Some(vec![5, 6, 4]));
    assert_eq!(option(&[(&[4, 5], false), (&[5], false)]).needed_targets(), None);
}
