//! A file's positions, colours, uvs and normals.

use std::io::{Read, Write};
use std::sync::LazyLock;

use foldhash::HashMap;
use glam::{DVec3, Vec2, Vec3};

use crate::import::shape::extend_optional;
use crate::import::{limits, text};

/// What a face's corner refers to, in the order that it does.
pub(super) const POSITION: usize = 0;
pub(super) const UV: usize = 1;
pub(super) const NORMAL: usize = 2;

/// So many positions keep tobj's tables in the processor's cache.
const BATCH: usize = 1024;

#[inline]
pub(super) fn attribute_of(keyword: &[u8]) -> Option<usize> {
    match keyword {
        b"v" => Some(POSITION),
        b"vt" => Some(UV),
        b"vn" => Some(NORMAL),
        _ => None,
    }
}

/// Each attribute's values, in the file's order.
#[derive(Default)]
pub(super) struct Vertices {
    pub positions: Vec<DVec3>,
    /// None at all, or one for each position, which is NaN where the file gives none.
    pub colours: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    /// Where each position or uv that could not be read stands in the text, by its attribute and number. It is zero.
    pub unusable: HashMap<(usize, usize), usize>,
}

impl Vertices {
    pub fn counts(&self) -> [usize; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()]
    }

    pub fn append(&mut self, other: Self) {
        let before = self.counts();
        let renumber = |((attribute, number), offset)| ((attribute, number + before[attribute]), offset);
        self.unusable.extend(other.unusable.into_iter().map(renumber));
        self.add_positions(&other.positions, &other.colours);
        self.uvs.extend(other.uvs);
        self.normals.extend(other.normals);
    }

    fn add_positions(&mut self, positions: &[DVec3], colours: &[Vec3]) {
        extend_optional(&mut self.colours, colours, [self.positions.len(), positions.len()], Vec3::NAN);
        self.positions.extend(positions);
    }

    /// For the positions that tobj refuses, or would divide by a fourth number. That is a weight, for curves alone.
    fn add_odd_position(&mut self, arguments: &[u8], offset: usize) {
        let [x, y, z, r, g, b] = numbers(arguments);
        if z.is_nan() {
            self.unusable.insert((POSITION, self.positions.len()), offset);
        }
        let colour = (!b.is_nan()).then(|| DVec3::new(r, g, b).as_vec3());
        self.add_positions(&[if z.is_nan() { DVec3::ZERO } else { DVec3::new(x, y, z) }], colour.as_slice());
    }
}

/// Takes one section's statements. Where tobj refuses a batch of positions, each of them is read here instead.
#[derive(Default)]
pub(super) struct Reader {
    vertices: Vertices,
    /// The `v` statements that wait for tobj, one to a line, and where each stands in the file.
    batch: Vec<u8>,
    offsets: Vec<usize>,
}

impl Reader {
    #[inline]
    pub fn add(&mut self, attribute: usize, arguments: &[u8], offset: usize) {
        let Vertices { uvs, normals, unusable, .. } = &mut self.vertices;
        match attribute {
            POSITION => {
                [b"v ", arguments, b"\n"].into_iter().for_each(|part| self.batch.extend(part));
                self.offsets.push(offset);
                if self.offsets.len() == BATCH {
                    self.read_batch();
                }
            }
            UV => {
                let uv = numbers(arguments);
                if uv[0].is_nan() {
                    unusable.insert((UV, uvs.len()), offset);
                }
                uvs.push(uv.map(|part| if part.is_nan() { 0.0 } else { part as f32 }).into());
            }
            // A bad normal is computed instead, and nothing is lost.
            _ => normals.push(DVec3::from(numbers(arguments)).as_vec3()),
        }
    }

    pub fn finish(mut self) -> Vertices {
        self.read_batch();
        self.vertices
    }

    fn read_batch(&mut self) {
        if let Some(mesh) = read_by_tobj(&self.batch, self.offsets.len()) {
            let colours = mesh.vertex_color.as_chunks().0.iter().map(|&colour| DVec3::from(colour).as_vec3());
            self.vertices.add_positions(bytemuck::cast_slice(&mesh.positions), &colours.collect::<Vec<_>>());
        } else {
            for (line, &offset) in text::lines(&self.batch).zip(&self.offsets) {
                self.vertices.add_odd_position(text::split_word(line).1, offset);
            }
        }
        self.batch.clear();
        self.offsets.clear();
    }
}

/// The first few numbers. From one that is absent or past the limit on, all are NaN.
#[inline]
fn numbers<const N: usize>(arguments: &[u8]) -> [f64; N] {
    let mut numbers = [f64::NAN; N];
    let sound = text::numbers(arguments).take_while(|number| number.abs() <= limits::COORDINATE);
    numbers.iter_mut().zip(sound).for_each(|(place, number)| *place = number);
    numbers
}

/// So many `v` statements, if all have three sound numbers or all have six.
fn read_by_tobj(statements: &[u8], count: usize) -> Option<tobj::Mesh> {
    // tobj gives only the positions that are used, so one face uses each in turn.
    fn face(corners: usize) -> Vec<u8> {
        let mut face = b"f".to_vec();
        (1..=corners).for_each(|index| write!(face, " {index}").expect("writing to memory cannot fail"));
        face
    }
    static FULL_FACE: LazyLock<Vec<u8>> = LazyLock::new(|| face(BATCH));
    let face: &[u8] = if count == BATCH { &FULL_FACE } else { &face(count) };
    let no_library = |_: &_| Ok(Default::default());
    let (mut models, _) =
        tobj::load_obj_buf(&mut statements.chain(face), &Default::default(), no_library).ok()?;
    let mesh = models.pop()?.mesh;
    let mut numbers = mesh.positions.iter().chain(&mesh.vertex_color);
    let took_every_word = count_words(statements) == count + mesh.positions.len() + mesh.vertex_color.len();
    (took_every_word && numbers.all(|number| number.abs() <= limits::COORDINATE)).then_some(mesh)
}

/// In whole lines. What is not ASCII parts words, since tobj may take it for a space.
fn count_words(lines: &[u8]) -> usize {
    let is_word = |byte: u8| byte.cast_signed() > b' '.cast_signed();
    // Sums that fit in a byte are taken many at a time.
    let ends = |(bytes, next): (&[u8], &[u8])| {
        let is_end = |(&byte, &next)| u8::from(is_word(byte) & !is_word(next));
        usize::from(bytes.iter().zip(next).map(is_end).sum::<u8>())
    };
    lines.chunks(256).zip(lines.get(1..).unwrap_or_default().chunks(256)).map(ends).sum()
}
