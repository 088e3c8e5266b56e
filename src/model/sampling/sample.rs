//! One sample, and the random numbers that choose it.

use glam::{Affine3A, Mat3, Mat4, Vec3, Vec4};

use crate::mesh::{Cluster, Mesh, Topology};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// A triangle as it is.
    Triangle,
    /// A triangle that also stands for some that were passed over.
    Delegate,
    /// A flat piece of a surface that must not leak: the parallelogram on the three corners.
    Patch,
    /// One of many loose things, such as leaves. It is drawn as a square of its area.
    Flake,
    Line,
    Point,
}

/// The primitive that a sample takes its material from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    pub mesh: u32,
    /// Its corners among the mesh's vertices.
    pub vertices: [u32; 3],
    /// Where its middle is now.
    pub middle: Vec3,
    /// What has been done to offsets in the mesh.
    pub turn: Mat3,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub shape: Shape,
    /// Counter-clockwise from the front.
    pub corners: [Vec3; 3],
    /// How much surface it stands for.
    pub area: f32,
    /// The sine of the angle by which that surface curves away toward a patch's edges. It is negative in a hollow.
    pub bulge: f32,
    /// How far a patch may be from that surface, and so by how much it must overlap its neighbours.
    pub slack: f32,
    /// For shading, or zero.
    pub normal: Vec3,
    /// Red, green, blue and alpha, from 0 to 255.
    pub colour: Vec4,
    pub look: u32,
    pub source: Source,
}

impl Sample {
    /// One of a mesh's primitives, measured from `origin`.
    pub fn of(
        (mesh, number, look): (&Mesh, u32, usize),
        cluster: &Cluster,
        primitive: u8,
        origin: Vec3,
    ) -> Self {
        let vertices = mesh.corners(cluster, primitive).map(|vertex| cluster.vertex(vertex));
        let corners @ [a, b, c] = vertices.map(|vertex| mesh.position(vertex) - origin);
        let (shape, count) = match mesh.topology() {
            Topology::Triangles => (Shape::Triangle, 3),
            Topology::Lines => (Shape::Line, 2),
            Topology::Points => (Shape::Point, 1),
        };
        let own = || vertices[..count].iter();
        Self {
            shape,
            corners,
            area: (b - a).as_dvec3().cross((c - a).into()).length() as f32 / 2.0,
            bulge: 0.0,
            slack: 0.0,
            normal: own().map(|&vertex| mesh.normal(vertex)).sum::<Vec3>().normalize_or_zero(),
            colour: own().map(|&vertex| mesh.colour(vertex)).sum::<Vec4>() / count as f32,
            look: look as u32,
            source: Source {
                mesh: number,
                vertices: vertices.map(|vertex| vertex as u32),
                middle: (a + b + c) / 3.0,
                turn: Mat3::IDENTITY,
            },
        }
    }

    pub fn centre(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        if matches!(self.shape, Shape::Patch) { b.midpoint(c) } else { (a + b + c) / 3.0 }
    }

    /// The unit normal of its front, or zero.
    pub fn facing(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).as_dvec3().cross((c - a).into()).normalize_or_zero().as_vec3()
    }

    /// Its area, times each product of its facing's parts and 1. Things whose leanings have the same sum show
    /// about the same area to any eye, and catch about the same light.
    pub fn leaning(&self) -> Mat4 {
        let facing = self.facing().extend(1.0);
        let [x, y, z, w] = facing.to_array().map(|part| facing * (part * self.area));
        Mat4::from_cols(x, y, z, w)
    }

    /// The sides of a square of its area, in its plane.
    pub fn square(&self) -> [Vec3; 2] {
        let along = (self.corners[1] - self.corners[0]).normalize_or_zero() * self.area.sqrt();
        [along, self.facing().cross(along)]
    }

    /// Its corners, drawn in or out until they span its area. A patch's grows by at most `most`, since it may stand for layers.
    pub fn true_to_area(&self, most: f32) -> [Vec3; 3] {
        let ([a, b, c], centre, unit) = (self.corners, self.centre(), self.area.sqrt());
        let spanned = ((b - a) / unit).cross((c - a) / unit).length();
        let scale = if self.shape == Shape::Patch { (1.0 / spanned).min(most) } else { 2.0 / spanned }.sqrt();
        self.corners.map(|corner| centre + (corner - centre) * if scale.is_finite() { scale } else { 1.0 })
    }

    /// Unless it has no extent, or no place.
    pub fn if_sound(self) -> Option<Self> {
        let has_extent = self.area > 0.0 || matches!(self.shape, Shape::Line | Shape::Point);
        (has_extent && self.centre().is_finite()).then(|| Self { area: self.area.min(1e30), ..self })
    }

    /// Its corners, with the fourth of a patch.
    pub fn outline(&self) -> [Vec3; 4] {
        let [a, b, c] = self.corners;
        [a, b, c, if self.shape == Shape::Patch { b + c - a } else { a }]
    }

    /// Its shortest side and its longest.
    pub fn sides(&self) -> (Vec3, Vec3) {
        let [a, b, c] = self.corners;
        let in_order =
            |a: Vec3, b: Vec3| if a.length_squared() < b.length_squared() { (a, b) } else { (b, a) };
        let (short, long) = in_order(b - a, c - a);
        if self.shape == Shape::Patch {
            (short, long)
        } else {
            (in_order(short, c - b).0, in_order(long, c - b).1)
        }
    }

    pub fn length(&self) -> f32 {
        self.sides().1.length()
    }

    /// Where it is filed. For a triangle that is the middle of its longest side, so that a quad's halves stay together.
    pub fn home(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        let [ab, bc, ca] = [b - a, c - b, a - c].map(Vec3::length_squared);
        match self.shape {
            Shape::Triangle if ab >= bc.max(ca) => a.midpoint(b),
            Shape::Triangle if bc >= ca => b.midpoint(c),
            Shape::Triangle => c.midpoint(a),
            _ => self.centre(),
        }
    }

    pub fn shifted(&self, by: Vec3) -> Self {
        let source = Source { middle: self.source.middle + by, ..self.source };
        Self { corners: self.corners.map(|corner| corner + by), source, ..*self }
    }

    pub fn placed(&self, place: &Place) -> Self {
        let mut corners = self.corners.map(|corner| place.points.transform_point3(corner));
        let mut source = Source {
            middle: place.points.transform_point3(self.source.middle),
            turn: Mat3::from(place.points.matrix3) * self.source.turn,
            ..self.source
        };
        if place.is_mirrored && !matches!(self.shape, Shape::Line | Shape::Point) {
            corners.swap(1, 2);
            source.vertices.swap(1, 2);
        }
        let stretch = if place.is_even { 1.0 } else { (place.normals * self.facing()).length() };
        let area = self.area * place.scale * place.scale * stretch;
        let normal = (place.normals * self.normal).normalize_or_zero();
        Self { corners, area, slack: self.slack * place.scale, normal, source, ..*self }
    }
}

/// What a placement does to samples.
pub(super) struct Place {
    points: Affine3A,
    /// The length of the longest axis.
    scale: f32,
    /// Its cofactors once that scale is taken out, which turn normals and stretch areas.
    normals: Mat3,
    is_even: bool,
    is_mirrored: bool,
}

impl Place {
    pub fn new(points: Affine3A) -> Self {
        let [x, y, z] = [points.x_axis, points.y_axis, points.z_axis].map(Vec3::from);
        let scale = x.length().max(y.length()).max(z.length());
        let [x, y, z] = [x, y, z].map(|axis| axis / scale);
        let volume = x.dot(y.cross(z));
        let normals = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * volume.signum();
        Self { points, scale, normals, is_even: volume.abs() > 0.999, is_mirrored: volume < 0.0 }
    }

    /// What becomes of a [leaning](Sample::leaning), but for its scale.
    pub fn turned(&self, leaning: Mat4) -> Mat4 {
        let turn = Mat4::from_mat3(self.normals);
        turn * leaning * turn.transpose()
    }
}

/// Steele, Lea and Flood's SplitMix64.
pub(crate) struct Random(pub u64);

impl Random {
    /// From 0 up to 1.
    pub fn next(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (bits >> 40) as f32 / (1 << 24) as f32
    }
}
