//! The donut's random tumbling, as a function of time and seed.

use glam::{DVec2, Vec2};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const TICKS_A_SECOND: f64 = 50.0;
/// How many ticks a pair of rates lasts.
const TICKS_A_LEG: f64 = 10.0;

/// Remembers how far it has got, so that a running animation never starts again from zero.
pub(super) struct Tumble {
    seed: u64,
    random: Xoshiro256PlusPlus,
    leg: u64,
    /// Tilt and spin in radians at the start of this leg, and their change each tick.
    start: DVec2,
    rates: DVec2,
}

impl Tumble {
    pub fn new(seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self { seed, rates: draw_rates(&mut random), random, leg: 0, start: DVec2::ZERO }
    }

    /// The tilt and spin gained by `time`, in radians.
    pub fn at(&mut self, time: f64) -> Vec2 {
        let ticks = time * TICKS_A_SECOND;
        let leg = (ticks / TICKS_A_LEG) as u64;
        if leg < self.leg {
            *self = Self::new(self.seed);
        }
        while self.leg < leg {
            self.start += self.rates * TICKS_A_LEG;
            self.rates = draw_rates(&mut self.random);
            self.leg += 1;
        }
        ((self.start + self.rates * (ticks - leg as f64 * TICKS_A_LEG)) % std::f64::consts::TAU).as_vec2()
    }
}

fn draw_rates(random: &mut Xoshiro256PlusPlus) -> DVec2 {
    DVec2::new(random.random_range(0.03..=0.13), random.random_range(-0.05..=0.05))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_moves_from_the_first_tick_at_rates_within_their_ranges() {
        let first = Tumble::new(1).at(1.0 / TICKS_A_SECOND);
        assert!((0.03..=0.13).contains(&first.x) && first.y.abs() <= 0.05, "{first}");
    }

    #[test]
    fn a_moment_is_the_same_however_it_was_reached() {
        let mut wandering = Tumble::new(7);
        let reached = [9.0, 1.5, 3.3].map(|time| wandering.at(time));
        assert_eq!(reached[2], Tumble::new(7).at(3.3));
        assert_ne!(reached[2], Tumble::new(8).at(3.3));
    }
}
