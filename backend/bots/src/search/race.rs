//! Picks one of the screened moves by sequential halving.
//!
//! Every move that is still in the race is played out in the same imagined matches, with the same dice,
//! so that luck does not tell them apart.

use super::{
    Search,
    moves::Move,
    policy::{Intentions, Player, Policy},
    screening::{Screened, Tried},
    tree::{Horizon, Tree},
};
use crate::rng::{BotRng, expand_seed};

/// How many playouts every move has before one is dropped for being clearly no better than the leader.
const FEWEST_TO_DROP: usize = 4;
const STANDARD_ERRORS_TO_DROP: f64 = 2.5;
/// How many playouts a move's screening weighs as. It sees less far, and has less luck in it.
const SCREENING_COUNTS_AS: f64 = 2.0;
/// A move gets a place in the race only if the work that is left would screen it this often.
const TRIALS_FOR_A_PLACE: u64 = 12;
/// The race has one place at this effort, and twice as many at four times the effort.
const WORK_OF_ONE_PLACE: u64 = 6_400;

struct Runner<'t> {
    tried: &'t Tried,
    tree: Tree,
    /// The seat's prospects in each imagined match so far.
    results: Vec<f64>,
}

impl Runner<'_> {
    /// The mean result, with the screening counted as some playouts.
    fn estimate(&self) -> f64 {
        let total = SCREENING_COUNTS_AS * self.tried.prospects + self.results.iter().sum::<f64>();
        total / (SCREENING_COUNTS_AS + self.results.len() as f64)
    }

    /// Whether its results are the leader's, or worse by more than luck explains.
    fn is_beaten_by(&self, leader: &Self) -> bool {
        let gaps = || leader.results.iter().zip(&self.results).map(|(best, own)| best - own);
        let count = self.results.len() as f64;
        let mean = gaps().sum::<f64>() / count;
        let squares: f64 = gaps().map(|gap| (gap - mean) * (gap - mean)).sum();
        mean + 1e-12 >= STANDARD_ERRORS_TO_DROP * (squares / (count * (count - 1.0))).sqrt()
    }
}

impl Search<'_> {
    /// `None` if no move could be screened.
    pub(super) fn race<'t>(
        &self,
        screened: &'t Screened,
        policy: &mut Policy,
        rng: &mut BotRng,
    ) -> Option<&'t Move> {
        let is_choice = self.sample.state().choice(self.seat).is_some();
        let work = if is_choice { 2 * self.effort.usual } else { self.effort.usual };
        let work = work.min(self.effort.most / 4 * 3);
        let left = work.saturating_sub(self.meter.spent());
        let places = left / (TRIALS_FOR_A_PLACE * screened.trial_work.max(1));
        // More work goes partly to more moves, and partly to more playouts of each.
        let places = places.min((self.effort.usual / WORK_OF_ONE_PLACE).isqrt());
        let mut runners = runners(&screened.all, places as usize);
        let horizon = Horizon::new(&self.sample, is_choice);

        while runners.len() > 1 && !self.has_spent(work) {
            let rounds = u64::from(runners.len().next_power_of_two().ilog2());
            let round_end = self.meter.spent() + (work - self.meter.spent()) / rounds;
            let survivors = runners.len().div_ceil(2);
            while runners.len() > survivors && !self.has_spent(round_end) {
                self.play_out_each(&mut runners, horizon, policy, rng);
                runners.sort_by(|a, b| b.estimate().total_cmp(&a.estimate()));
                if runners[0].results.len() >= FEWEST_TO_DROP {
                    let mut others = runners.split_off(1);
                    others.retain(|runner| !runner.is_beaten_by(&runners[0]));
                    runners.append(&mut others);
                }
            }
            runners.truncate(survivors);
        }
        runners.first().map(|runner| &runner.tried.step)
    }

    /// Plays every runner out in one more imagined match. It counts for none if the work runs out.
    fn play_out_each(
        &self,
        runners: &mut [Runner],
        horizon: Horizon,
        policy: &mut Policy,
        rng: &mut BotRng,
    ) {
        let (seed, meter) = (rng.next_u64(), self.meter);
        let imagined = self.imagination.imagine(expand_seed(seed, 1), meter);
        let mut results = Vec::new();
        for runner in runners.iter_mut() {
            let mut game = imagined.copy(meter);
            runner.tried.step.make(&mut game, self.seat, meter);
            let (rng, intentions) = (BotRng::new(seed), Intentions::default());
            let mut player = Player { policy, weights: &self.weights, meter, rng, intentions };
            results.push(
                runner.tree.play_out(game, self.seat, horizon, &mut player)[self.seat.index()],
            );
        }
        if !meter.is_exhausted() {
            runners
                .iter_mut()
                .zip(results)
                .for_each(|(runner, result)| runner.results.push(result));
        }
    }
}

/// The best of the screened moves, the best first. An option's best way gets a place before another's
/// second best, and the pass gets one if there are more than two.
fn runners(all: &[Tried], places: usize) -> Vec<Runner<'_>> {
    let mut ahead = std::collections::BTreeMap::new();
    let mut ranked = Vec::new();
    for (rank, tried) in all.iter().enumerate() {
        let of_group: &mut usize = ahead.entry(tried.group).or_default();
        let is_sure = rank == 0 || (tried.step == Move::Pass && places > 2);
        ranked.push((!is_sure, *of_group, rank));
        *of_group += 1;
    }
    ranked.sort_unstable();
    ranked.truncate(places.max(1));
    ranked.sort_unstable_by_key(|&(.., rank)| rank);
    let runner = |(.., rank): (bool, usize, usize)| Runner {
        tried: &all[rank],
        tree: Tree::default(),
        results: Vec::new(),
    };
    ranked.into_iter().map(runner).collect()
}
