//! Choosing where to start: over sunlit woods, with water below and mountains beyond.

use std::f32::consts::TAU;

use glam::{FloatExt, IVec2, Vec2, Vec3Swizzles};

use super::flight::Flight;
use super::land::{Land, PLOT};

/// How far above the ground the eye starts.
const HEIGHT: f32 = 130.0;
/// The ways to look, in turns away from the sun, which is then to one side.
const TURNS: [f32; 8] = [0.15, 0.2, 0.26, 0.32, 0.68, 0.74, 0.8, 0.85];

pub(super) fn best(land: &Land) -> Flight {
    let corners = (0..land.side as i32).step_by(land.side / 70 + 1);
    let corners = corners.clone().flat_map(|x| corners.clone().map(move |y| IVec2::new(x, y)));
    let outlooks = corners
        .filter(|&corner| land.height(corner) > 0.0)
        .flat_map(|corner| TURNS.map(|turn| (corner, -Vec2::from_angle(turn * TAU))))
        .map(|(corner, way)| (merit(land, corner, way), corner, way));
    let (_, corner, way) = outlooks.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, IVec2::ZERO, Vec2::Y));
    // The middle of a plot, so that a straight descent meets trees that have their own light.
    let spot = (land.position(corner) + PLOT / 2.0).extend(0.0).xzy().as_dvec3();
    let eye = spot.with_y(land.surface_under(spot).max(land.height(corner).into()) + f64::from(HEIGHT));
    Flight { eye, target: eye + way.extend(-0.03).xzy().as_dvec3() * 40.0 }
}

/// A product, so that an outlook needs some of everything.
fn merit(land: &Land, corner: IVec2, way: Vec2) -> f32 {
    let eye = land.height(corner) + HEIGHT;
    // The mean over fifteen places in view, of a value that goes by the place and the slope up to it.
    let mean = |from: f32, to: f32, value: &dyn Fn(IVec2, f32) -> f32| {
        let at = |step: u8| {
            let (metres, aside) =
                (from + (to - from) * f32::from(step / 3) / 4.0, 0.5 * f32::from(step % 3) - 0.5);
            let place = corner + ((way + way.perp() * aside) * metres / PLOT).round().as_ivec2();
            value(place, (land.height(place).max(0.0) - eye) / metres)
        };
        (0..15).map(at).sum::<f32>() / 15.0
    };
    let woods =
        mean(280.0, 680.0, &|place, slope| f32::from(land.is_wooded(place) && (-0.5..-0.1).contains(&slope)));
    if woods < 0.3 {
        return 1e-3 * woods;
    }
    let colour =
        mean(250.0, 600.0, &|place, _| land.sunlight(place) * (1.0 - 1.8 * (land.autumn(place) - 0.5).abs()));
    let water = mean(1100.0, 3100.0, &|place, _| f32::from(land.height(place) < 0.0));
    let blocked = mean(700.0, 2700.0, &|_, slope| slope.smoothstep(-0.05, 0.08));
    let peaks = mean(4000.0, 11000.0, &|_, slope| slope.smoothstep(-0.02, 0.12));
    let around =
        (0..16).map(|step| corner + (Vec2::from_angle(step as f32 * 2.4) * (3.0 + step as f32)).as_ivec2());
    let hemmed = around.map(|place| (land.height(place) - eye + HEIGHT + 60.0).max(0.0)).sum::<f32>() / 16.0;
    woods.min(0.55) * colour * (0.05 + water.min(0.55)) * (1.05 - blocked) * (0.01 + peaks)
        / (1.0 + hemmed / 20.0)
}
