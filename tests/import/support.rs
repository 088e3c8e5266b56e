//! Writing files to load, and looking at what was loaded.

use std::io::Cursor;
use std::path::PathBuf;

use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use zview::frame::DrawMode;
use zview::glam::{Mat4, Vec2, Vec3};
use zview::import::{Error, Loaded, Progress, load_model};
use zview::model::Pose;
use zview::{Camera, Colour, DrawList, Frame, Material, Model, Pass, Renderer, Style, Topology};

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const WHITE: [u8; 4] = [255; 4];

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn load(&self, name: &str) -> Result<Loaded<Model>, Error> {
        load_model(&self.path(name), &Progress::default())
    }
}

pub fn load(name: &str, contents: impl AsRef<[u8]>) -> Loaded<Model> {
    Folder::new().write(name, contents).load(name).unwrap()
}

/// Loads a file that deserves no warning.
#[track_caller]
pub fn load_clean(name: &str, contents: impl AsRef<[u8]>) -> Model {
    clean(load(name, contents))
}

#[track_caller]
pub fn clean(loaded: Loaded<Model>) -> Model {
    assert_eq!(loaded.warnings, [""; 0]);
    loaded.value
}

#[track_caller]
pub fn assert_refused(name: &str, contents: impl AsRef<[u8]>, cause: &str) {
    let error = Folder::new().write(name, contents).load(name).map(drop).unwrap_err().to_string();
    assert!(error.contains(name) && error.contains(cause), "{error}");
}

/// Each warning, in order, contains its piece of text.
#[track_caller]
pub fn assert_warns<T>(loaded: &Loaded<T>, pieces: &[&str]) {
    let all_match = loaded.warnings.iter().zip(pieces).all(|(warning, piece)| warning.contains(piece));
    assert!(all_match && loaded.warnings.len() == pieces.len(), "{:#?}", loaded.warnings);
}

/// The material of the first mesh.
pub fn first_material(model: &Model) -> &Material {
    model.parts().next().unwrap().1
}

/// Every triangle, line or point, where it is drawn.
pub fn primitives(model: &Model, topology: Topology) -> Vec<[Vec3; 3]> {
    posed(&Pose::rest(model), topology)
}

fn posed(pose: &Pose, topology: Topology) -> Vec<[Vec3; 3]> {
    let instances = pose.instances().filter(|&(mesh, _)| pose.mesh(mesh).topology() == topology);
    let placed = instances.flat_map(|(mesh, matrix)| {
        let place = move |corner: Vec3| matrix.transform_point3(corner.into()).as_vec3();
        pose.mesh(mesh).primitives().map(move |corners| corners.map(place))
    });
    placed.collect()
}

pub fn triangles(model: &Model) -> Vec<[Vec3; 3]> {
    primitives(model, Topology::Triangles)
}

/// How many triangles, lines and points there are.
pub fn counts(model: &Model) -> [usize; 3] {
    [Topology::Triangles, Topology::Lines, Topology::Points].map(|topology| primitives(model, topology).len())
}

/// The area that faces +Z, and the area that faces away, as seen along that axis.
pub fn areas(model: &Model) -> [f32; 2] {
    let signed: Vec<f32> = triangles(model).iter().map(|&[a, b, c]| (b - a).cross(c - a).z / 2.0).collect();
    [1.0, -1.0].map(|side| signed.iter().map(|area| (area * side).max(0.0)).sum())
}

/// The middle pixel when looking down on `point` from +Z.
fn look(model: &Model, point: Vec2, mode: DrawMode) -> Colour {
    let camera = Camera { fov: 1.0, ..Camera::new(point.extend(10.0), point.extend(0.0)) };
    let view = camera.view(1.0, model.bounds());
    let mut list = DrawList::new(view);
    list.add(model, Mat4::IDENTITY, &Style { mode, ..Style::default() });
    let mut frame = Frame::new(9, 9);
    let pass = Pass { clear: Some(Colour::TRANSPARENT), ..Pass::default() };
    Renderer::new().render(&mut frame, &pass, &list.draws());
    frame.pixel(4, 4).unwrap().0
}

/// Checks the unlit colour at a point.
#[track_caller]
pub fn assert_colour(model: &Model, point: [f32; 2], expected: [u8; 4]) {
    let mut model = model.clone();
    model.materials_mut().iter_mut().for_each(|material| material.unlit = true);
    let seen = look(&model, point.into(), DrawMode::Shaded).to_rgba8();
    assert!(
        seen.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 3),
        "{seen:?} at {point:?}, not {expected:?}"
    );
}

#[track_caller]
pub fn assert_normal(model: &Model, point: [f32; 2], expected: Vec3) {
    let seen = look(model, point.into(), DrawMode::Normals).rgb() * 2.0 - 1.0;
    assert!(seen.distance(expected.normalize()) < 0.03, "{seen} at {point:?}, not {}", expected.normalize());
}

/// A picture in four flat quarters: top left, top right, bottom left, bottom right.
pub fn quarters(colours: [[u8; 4]; 4], format: ImageFormat) -> Vec<u8> {
    let picture = RgbaImage::from_fn(32, 32, |x, y| Rgba(colours[(y / 16 * 2 + x / 16) as usize]));
    let mut bytes = Cursor::new(Vec::new());
    DynamicImage::from(picture).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn flag() -> Vec<u8> {
    quarters([RED, GREEN, BLUE, WHITE], ImageFormat::Png)
}

/// Checks that the unit square shows [`flag`] the right way up.
#[track_caller]
pub fn assert_flag(model: &Model) {
    for (point, colour) in [([0.25, 0.75], RED), ([0.75, 0.75], GREEN), ([0.25, 0.25], BLUE)] {
        assert_colour(model, point, colour);
    }
}

/// The same text as different programs and systems save it.
pub fn saved_variously(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let mut forms = vec![
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let others = [
        marked,
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace(' ', "\t"),
        text.replace('\n', "  \n\n  "),
        text.trim_end().to_owned(),
        text.replace(" 0", "\u{a0}0"),
        format!("{text}\0\0\x1a"),
    ];
    forms.extend(others.map(String::into_bytes));
    forms
}

pub fn part_names(model: &Model) -> Vec<&str> {
    model.objects.iter().map(|object| &*object.name).collect()
}

/// Checks the corners of the box around the triangles, at a moment of the clips.
#[track_caller]
pub fn assert_reaches(model: &Model, time: f64, expected: [[f32; 3]; 2]) {
    let corners = posed(&Pose::playing(model, &model.rig.clips, time), Topology::Triangles).concat();
    let reach = [Vec3::min, Vec3::max].map(|outer| corners.iter().copied().reduce(outer).unwrap());
    assert!(
        reach.iter().zip(expected).all(|(corner, due)| corner.abs_diff_eq(due.into(), 1e-3)),
        "{reach:?}, not {expected:?}"
    );
}
