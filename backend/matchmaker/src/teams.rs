//! Putting whole groups into teams of given sizes. A match has at most eight seats, so every way is tried.

use crate::parties::Group;

/// The sizes of the teams of a match.
#[derive(Clone, Copy)]
pub(crate) struct Teams<'a>(pub &'a [usize]);

impl Teams<'_> {
    pub fn seats(self) -> usize {
        self.0.iter().sum()
    }

    pub fn largest(self) -> usize {
        self.0.iter().copied().max().unwrap_or(0)
    }

    /// Whether there is room for groups of these sizes, with none split.
    pub fn have_room_for(self, sizes: &[usize]) -> bool {
        let mut found = false;
        self.each_split(sizes, &mut Vec::new(), &mut |_| found = true);
        found
    }

    /// Every list of groups' sizes, largest first, that fills the teams exactly. There are at most 22.
    pub fn fillings(self) -> Vec<Vec<usize>> {
        let (mut whole, mut begun) = (Vec::new(), vec![Vec::new()]);
        while let Some(sizes) = begun.pop() {
            let free = self.seats() - sizes.iter().sum::<usize>();
            let most = sizes.last().copied().unwrap_or(self.largest()).min(free);
            begun.extend((1..=most).map(|size| [&sizes[..], &[size]].concat()));
            if free == 0 && self.have_room_for(&sizes) {
                whole.push(sizes);
            }
        }
        whole
    }

    /// The members of each team, such that empty seats are spread as evenly as they can be, and then
    /// the teams' mean ratings are closest. There must be room for the groups.
    pub fn balanced(self, groups: &[&Group]) -> Vec<Vec<usize>> {
        let sizes: Vec<usize> = groups.iter().map(|group| group.members.len()).collect();
        let mut best: Option<([f64; 2], Vec<usize>)> = None;
        self.each_split(&sizes, &mut Vec::new(), &mut |split| {
            let mut totals = vec![(0.0, 0.0); self.0.len()];
            for (group, &team) in groups.iter().zip(split) {
                let players = group.members.len() as f64;
                totals[team].0 += players;
                totals[team].1 += players * group.ticket.history.rating;
            }
            let empty_seats = totals.iter().zip(self.0).map(|(it, &size)| size as f64 - it.0);
            let means = totals.iter().filter(|it| it.0 > 0.0).map(|(players, sum)| sum / players);
            let unevenness = [spread(empty_seats), spread(means)];
            if best.as_ref().is_none_or(|(least, _)| unevenness < *least) {
                best = Some((unevenness, split.to_vec()));
            }
        });
        let mut teams = vec![Vec::new(); self.0.len()];
        for (group, team) in groups.iter().zip(best.expect("there is room for the groups").1) {
            teams[team].extend(&group.members);
        }
        teams
    }

    /// Visits each way to give the remaining groups a team. `split` has the teams of the first ones.
    fn each_split(self, sizes: &[usize], split: &mut Vec<usize>, visit: &mut impl FnMut(&[usize])) {
        let Some(&size) = sizes.get(split.len()) else { return visit(split) };
        for (team, &seats) in self.0.iter().enumerate() {
            let taken = |team| -> usize {
                split.iter().zip(sizes).filter(|(it, _)| **it == team).map(|(_, size)| size).sum()
            };
            // Two empty teams of one size are alike, so only the first is tried.
            let has_twin = || (0..team).any(|other| self.0[other] == seats && taken(other) == 0);
            if taken(team) + size <= seats && !has_twin() {
                split.push(team);
                self.each_split(sizes, split, visit);
                split.pop();
            }
        }
    }
}

/// The highest value less the lowest.
fn spread(values: impl Iterator<Item = f64> + Clone) -> f64 {
    values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
}

#[test]
fn three_pairs_do_not_fill_two_teams_of_three() {
    let mut fillings = Teams(&[3, 3]).fillings();
    fillings.sort();
    let expected: [&[usize]; _] =
        [&[1; 6], &[2, 1, 1, 1, 1], &[2, 2, 1, 1], &[3, 1, 1, 1], &[3, 2, 1], &[3, 3]];
    assert_eq!(fillings, expected);
    assert_eq!(Teams(&[8]).fillings().len(), 22);
}
