//! Which column holds what: by their names, or failing those by their numbers.

use glam::DVec3;

use crate::import::text;

type Triple = [usize; 3];

const X: &[&str] = &["x", "easting", "east", "points0"];
const Y: &[&str] = &["y", "northing", "north", "points1"];
const Z: &[&str] = &["z", "elevation", "elev", "height", "altitude", "alt", "points2"];
const LONGITUDE: &[&str] = &["longitude", "lon", "long", "lng"];
const LATITUDE: &[&str] = &["latitude", "lat"];
/// Words that may stand before or after an axis's name.
const FILLERS: [&str; 8] = ["position", "pos", "point", "coordinate", "coord", "scalar", "color", "colour"];

#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub position: Triple,
    pub is_in_degrees: bool,
    pub colour: Option<Triple>,
    pub normal: Option<Triple>,
    pub intensity: Option<usize>,
}

impl Columns {
    pub fn named<'a>(names: impl Iterator<Item = &'a [u8]>) -> Option<Self> {
        let names: Vec<String> = names.map(plain_name).collect();
        let find = |spellings: &[&str]| {
            spellings.iter().find_map(|spelling| names.iter().position(|name| name == spelling))
        };
        let triple = |[a, b, c]: [&[&str]; 3]| Some([find(a)?, find(b)?, find(c)?]);
        Some(Self {
            position: triple([X, Y, Z]).or(triple([LONGITUDE, LATITUDE, Z]))?,
            is_in_degrees: triple([X, Y, Z]).is_none(),
            colour: triple([&["red", "r", "rf"], &["green", "g", "gf"], &["blue", "b", "bf"]]),
            normal: triple([
                &["nx", "normalx", "normals0"],
                &["ny", "normaly", "normals1"],
                &["nz", "normalz", "normals2"],
            ]),
            intensity: find(&["intensity", "i", "reflectance", "reflectivity", "amplitude"]),
        })
    }

    /// The first three columns of numbers are the position. PTS puts intensity straight after it.
    pub fn guessed(rows: &[Vec<f64>], is_pts: bool) -> Option<Self> {
        let is_numeric = |&column: &usize| {
            2 * rows.iter().filter(|row| row.get(column).is_some_and(|number| !number.is_nan())).count()
                >= rows.len()
        };
        let mut free: Vec<usize> = (0..rows.iter().map(Vec::len).max()?).filter(is_numeric).collect();
        let position = *free.first_chunk()?;
        free.drain(..3);
        let stated = (is_pts && free.len() % 3 == 1).then(|| free.remove(0));
        let values = |triple: Triple| {
            rows.iter()
                .map(move |row| DVec3::from(triple.map(|at| row.get(at).copied().unwrap_or(f64::NAN))))
                .filter(|value| !value.is_nan())
        };
        let mut take = |fits: &dyn Fn(Triple) -> bool| {
            // A colour's channels are more alike than one of them and an intensity are.
            let spread = |&triple: &Triple| {
                values(triple).map(|value| value.max_element() - value.min_element()).sum::<f64>()
            };
            let fitting = free.array_windows().copied().filter(|&triple| fits(triple));
            let best = fitting.min_by(|a, b| spread(a).total_cmp(&spread(b)))?;
            free.retain(|column| !best.contains(column));
            Some(best)
        };
        let is_unit = |value: DVec3| (value.length() - 1.0).abs() < 0.02;
        let normal = take(&|triple| {
            values(triple).any(is_unit) && values(triple).all(|value| is_unit(value) || value == DVec3::ZERO)
        });
        let within = |triple, most| {
            values(triple).all(|value| value.min_element() >= 0.0 && value.max_element() <= most)
        };
        let is_whole = |triple| values(triple).all(|value| value == value.round());
        let colour = take(&|triple| within(triple, 1.0) || within(triple, 65535.0) && is_whole(triple));
        Some(Self {
            position,
            is_in_degrees: false,
            colour,
            normal,
            intensity: stated.or(free.first().copied()),
        })
    }
}

/// `//X`, `Position X [m]` and `x_coord` all become `x`.
fn plain_name(name: &[u8]) -> String {
    let name = text::to_string(name).to_lowercase();
    let words = name.split(['(', '[']).next().unwrap_or_default().split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !FILLERS.contains(word) && !matches!(*word, "m" | "mm" | "ft")).collect()
}
