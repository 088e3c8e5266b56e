//! Holding the frame rate while the view moves, by drawing more roughly until it stops.

use std::time::{Duration, Instant};

use glam::{DAffine3, Vec2};

use crate::raster::{Samples, Sampling, Tally};

/// What drawing may take of a frame, at 30 a second.
const ALLOWED: Duration = Duration::from_millis(27);
/// A hand rests for a frame or two while it drags. This long, and it has stopped.
const SETTLING: Duration = Duration::from_millis(200);
/// The time for making samples, in a frame of a view that moves and of one that does not.
const PATIENCE: [Duration; 2] = [Duration::from_millis(8), Duration::from_millis(80)];
/// With fewer primitives, a slow frame is slow for its pixels, and samples would not help.
const LEAST_PRIMITIVES: u64 = 100_000;
const ROUGHEST: u32 = 6;

/// All that moves a picture: where the model is, the frame's size, and the moment of its animation.
pub(super) type Sight = (DAffine3, Vec2, f64);

#[derive(Default)]
pub(super) struct Pace {
    /// Whether a person is watching. If not, every picture is the finished one.
    pub is_live: bool,
    /// What was last seen, and since when.
    seen: Option<(Sight, Instant)>,
    /// How roughly to draw while the view moves, and for how many frames that has held.
    roughness: u32,
    frames: u32,
    /// How many frames in a row were too slow, or if negative had time to spare.
    streak: i32,
    current: Option<Stride>,
    is_refining: bool,
}

/// How one frame is to be drawn.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    /// 0 is the finished picture. Each step should take about two thirds of the time.
    pub roughness: u32,
    patience: Option<Duration>,
    start: Instant,
}

impl Stride {
    /// How to draw this frame, from how the finished picture is drawn. The first step of roughness only samples.
    /// Step `single_from` gives up multisampling, and each of the others halves the number of samples.
    pub fn roughen(&self, finished: (Sampling, Samples), single_from: u32) -> (Sampling, Samples) {
        let ((sampling, samples), is_single) = (finished, self.roughness >= single_from);
        let halvings = self.roughness.saturating_sub(1 + u32::from(is_single));
        let grain = sampling.grain * (halvings as f32 / 2.0).exp2();
        (
            Sampling { grain, patience: self.patience, ..sampling },
            if is_single { Samples::One } else { samples },
        )
    }
}

impl Pace {
    /// Begins a frame. What is `heavy` starts out rough, before any frame has been timed.
    pub fn begin(&mut self, sight: Sight, is_heavy: bool) -> Stride {
        self.begin_at(Instant::now(), sight, is_heavy)
    }

    /// Counts a change of something else, such as a slider, as a movement.
    pub fn stir(&mut self) {
        self.seen = self.seen.map(|(sight, _)| (sight, Instant::now()));
    }

    /// Ends the frame, and learns from its time.
    pub fn end(&mut self, tally: &Tally) {
        self.end_at(Instant::now(), tally);
    }

    /// Whether the last picture was not the finished one, so that another is due.
    pub fn is_refining(&self) -> bool {
        self.is_refining
    }

    fn begin_at(&mut self, now: Instant, sight: Sight, is_heavy: bool) -> Stride {
        if self.seen.is_none() {
            self.roughness = is_heavy.into();
        }
        let (_, since) =
            *self.seen.insert(self.seen.filter(|(seen, _)| *seen == sight).unwrap_or((sight, now)));
        let is_moving = self.is_live && now - since < SETTLING;
        *self.current.insert(Stride {
            roughness: if is_moving { self.roughness } else { 0 },
            patience: self.is_live.then_some(PATIENCE[usize::from(!is_moving)]),
            start: now,
        })
    }

    fn end_at(&mut self, now: Instant, tally: &Tally) {
        let Some(Stride { roughness, start, .. }) = self.current.take() else { return };
        self.is_refining = roughness > 0 || tally.is_rough;
        // Samples are made only once, and a change of roughness would need more.
        let time = (now - start).saturating_sub(tally.making / rayon::current_num_threads() as u32);
        if roughness == 0 {
            let is_heavy = time > ALLOWED && tally.primitives + tally.samples > LEAST_PRIMITIVES;
            self.roughness = if is_heavy { self.roughness.max(1) } else { 0 };
            return;
        }
        self.frames += 1;
        self.streak = match time {
            _ if time > ALLOWED => self.streak.max(0) + 1,
            _ if time < ALLOWED / 2 => self.streak.min(0) - 1,
            _ => 0,
        };
        let has_taken_effect = !tally.is_rough || self.frames > 10;
        let change = i32::from(self.streak >= 2) - i32::from(self.streak <= -15);
        if change != 0 && has_taken_effect {
            self.roughness = roughness.saturating_add_signed(change).clamp(1, ROUGHEST);
            (self.frames, self.streak) = (0, 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays frames that take `exact` milliseconds when finished, and gives the roughness of each.
    fn play(pace: &mut Pace, clock: &mut Instant, exact: f32, places: impl Iterator<Item = u32>) -> Vec<u32> {
        let tally = Tally { primitives: 1_000_000, ..Tally::default() };
        let frame = |place: u32| {
            let roughness =
                pace.begin_at(*clock, (DAffine3::IDENTITY, Vec2::ONE, place.into()), false).roughness;
            *clock += Duration::from_secs_f32(exact / 1e3 * 0.66f32.powi(roughness as i32));
            pace.end_at(*clock, &tally);
            roughness
        };
        places.map(frame).collect()
    }

    #[test]
    fn a_heavy_view_is_as_rough_as_it_must_be_while_it_moves_and_finished_once_it_stops() {
        let (mut pace, mut clock) = (Pace { is_live: true, ..Pace::default() }, Instant::now());
        assert_eq!(play(&mut pace, &mut clock, 80.0, 0..30)[6..], [3; 24]);
        assert!(pace.is_refining());
        assert_eq!(play(&mut pace, &mut clock, 80.0, [30; 12].into_iter()).last(), Some(&0));
        assert!(!pace.is_refining());
        assert_eq!(play(&mut pace, &mut clock, 20.0, 31..80).last(), Some(&1), "it grows finer when it can");
    }

    #[test]
    fn each_step_of_roughness_gives_up_one_thing() {
        let steps = [0, 1, 2, 3, 4].map(|roughness| {
            let stride = Stride { roughness, patience: None, start: Instant::now() };
            let (Sampling { grain, .. }, samples) = stride.roughen((Sampling::default(), Samples::Four), 3);
            ((grain * grain).round(), samples == Samples::Four)
        });
        assert_eq!(steps, [(4.0, true), (4.0, true), (8.0, true), (8.0, false), (16.0, false)]);
    }

    #[test]
    fn a_light_view_and_a_file_are_never_rough() {
        for (is_live, exact) in [(true, 20.0), (false, 500.0)] {
            let mut pace = Pace { is_live, ..Pace::default() };
            assert_eq!(play(&mut pace, &mut Instant::now(), exact, 0..20), [0; 20]);
            assert!(!pace.is_refining());
        }
    }
}
