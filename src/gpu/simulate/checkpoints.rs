//! Copies of a simulation group's state, from which a seek can start. They thin out away from the present to stay within a cap.

use super::pool::Pool;
use crate::gpu::commands::Commands;

const MOST: usize = 48;

/// In order of their steps.
#[derive(Default)]
pub struct Checkpoints(Vec<(i64, Vec<Pool>)>);

pub fn copy_all(commands: &mut Commands, pools: &[Pool]) -> Option<Vec<Pool>> {
    pools.iter().map(|pool| pool.copy(commands, pool.shape).ok()).collect()
}

fn bytes(pools: &[Pool]) -> u64 {
    pools.iter().flat_map(|pool| pool.shape.sizes().all()).sum()
}

impl Checkpoints {
    pub fn bytes(&self) -> u64 {
        self.0.iter().map(|(_, pools)| bytes(pools)).sum()
    }

    /// The last one at or before a step.
    pub fn latest(&self, step: i64) -> Option<&(i64, Vec<Pool>)> {
        self.0.iter().rfind(|(kept, _)| *kept <= step)
    }

    pub fn forget_from(&mut self, step: i64) {
        self.0.retain(|(kept, _)| *kept < step);
    }

    pub fn keep(&mut self, commands: &mut Commands, step: i64, pools: &[Pool], cap: u64) {
        if bytes(pools) > cap || self.latest(step).is_some_and(|(kept, _)| *kept == step) {
            return;
        }
        while self.0.len() >= MOST || self.bytes() + bytes(pools) > cap {
            // The one whose loss leaves the smallest gap for its distance from here.
            let need = |index: usize| {
                let before = index.checked_sub(1).map_or(0, |before| self.0[before].0);
                let after = self.0.get(index + 1).map_or(step.max(self.0[index].0), |after| after.0);
                (after - before) as f64 / (1 + self.0[index].0.abs_diff(step)) as f64
            };
            let Some(least) = (0..self.0.len()).min_by(|a, b| need(*a).total_cmp(&need(*b))) else { return };
            self.0.remove(least);
        }
        let place = self.0.partition_point(|(kept, _)| *kept < step);
        if let Some(copies) = copy_all(commands, pools) {
            self.0.insert(place, (step, copies));
        }
    }
}
