//! Models made of cubes, whose measures are known.

use serde_json::{Value, json};
use zview::glam::{Vec3, vec3};

use crate::support::*;

pub type Triangle = [Vec3; 3];

/// A cube of this side about a centre, wound outward.
pub fn cube(centre: Vec3, side: f32) -> Vec<Triangle> {
    let corner = |bits: u8| {
        centre + (vec3((bits >> 2).into(), (bits >> 1 & 1).into(), (bits & 1).into()) - 0.5) * side
    };
    let quads = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).map(|face| face.map(corner)).collect()
}

pub fn reversed(triangles: &[Triangle]) -> Vec<Triangle> {
    triangles.iter().map(|&[a, b, c]| [a, c, b]).collect()
}

/// No two triangles share a vertex, as in STL.
pub fn obj(triangles: &[Triangle]) -> String {
    let face = |corners: &Triangle| {
        corners.map(|Vec3 { x, y, z }| format!("v {x} {y} {z}\n")).concat() + "f -3 -2 -1\n"
    };
    triangles.iter().map(face).collect()
}

pub fn stl(triangles: &[Triangle], normal: impl Fn(&Triangle) -> Vec3) -> String {
    let facet = |corners: &Triangle| {
        let (Vec3 { x, y, z }, corners) =
            (normal(corners), corners.map(|Vec3 { x, y, z }| format!("vertex {x} {y} {z}\n")));
        format!("facet normal {x} {y} {z}\nouter loop\n{}endloop\nendfacet\n", corners.concat())
    };
    format!("solid\n{}endsolid\n", triangles.iter().map(facet).collect::<String>())
}

impl Folder {
    /// A triangle in `PATH.obj`, whose material in `PATH.mtl` has this texture.
    pub fn write_textured(&self, path: &str, texture: &str) {
        let (name, faces) =
            (path.rsplit('/').next().unwrap(), TRIANGLE.replace("f 1 2 3", "vt 0 0\nf 1/1 2/1 3/1"));
        self.write(&format!("{path}.mtl"), &format!("newmtl m\nmap_Kd {texture}\n"));
        self.write(&format!("{path}.obj"), &format!("mtllib {name}.mtl\nusemtl m\n{faces}"));
    }

    /// A glTF whose scene is its last node. Meshes 0 and 1 are cubes of side 2 in `steel`, and 2 is one in `glass`.
    pub fn write_gltf(&self, name: &str, nodes: Value) {
        let floats = cube(Vec3::ZERO, 2.0).into_iter().flatten().flat_map(|corner| corner.to_array());
        std::fs::write(
            self.path(name).with_file_name("cube.bin"),
            floats.flat_map(f32::to_le_bytes).collect::<Vec<_>>(),
        )
        .unwrap();
        let mesh = |material| json!({ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": material }] });
        let accessor = |kind| json!({ "bufferView": 0, "count": 36, "componentType": 5126, "type": kind });
        let document = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [nodes.as_array().unwrap().len() - 1] }],
            "nodes": nodes,
            "meshes": [mesh(0), mesh(0), mesh(1)],
            "materials": [
                { "name": "steel", "pbrMetallicRoughness": { "roughnessFactor": 0.2 } },
                { "name": "glass", "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": [1, 1, 1, 0.3] } },
            ],
            "accessors": [accessor("VEC3"), accessor("VEC2")],
            "bufferViews": [{ "buffer": 0, "byteLength": 432, "byteStride": 12 }],
            "buffers": [{ "uri": "cube.bin", "byteLength": 432 }],
        });
        self.write(name, &document.to_string());
    }

    /// Three cubes along X: `lid` and `body` of steel, and `pane` of glass.
    pub fn write_crate(&self, name: &str) {
        let part = |name, mesh, x| json!({ "name": name, "mesh": mesh, "translation": [x, 0, 0] });
        let root = json!({ "name": "crate", "children": [0, 1, 2] });
        self.write_gltf(name, json!([part("lid", 0, -3), part("body", 1, 0), part("pane", 2, 3), root]));
    }

    /// 10^12 cubes, 3 apart, in a block that starts at zero.
    pub fn write_multitude(&self, name: &str) {
        let mut nodes = vec![json!({ "name": "brick", "mesh": 0 })];
        for level in 0..12 {
            let (below, step) =
                (nodes.len() - 1, Vec3::AXES[level % 3] * -3.0 * 10f32.powi(level as i32 / 3));
            nodes.extend((0..10u8).map(
                |copy| json!({ "children": [below], "translation": (step * f32::from(copy)).to_array() }),
            ));
            nodes.push(json!({ "children": (below + 1..below + 11).collect::<Vec<_>>() }));
        }
        self.write_gltf(name, nodes.into());
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_slice(&self.run(arguments)).unwrap()
    }

    /// The values of a colour PFM, row by row from the top left.
    pub fn normals(&self, name: &str) -> Vec<Vec3> {
        let (width, values) = self.floats(name);
        values.rchunks(3 * width).flat_map(|row| row.chunks(3).map(Vec3::from_slice)).collect()
    }

    pub fn ids(&self, name: &str) -> image::ImageBuffer<image::Luma<u16>, Vec<u16>> {
        image::open(self.path(name)).unwrap().as_luma16().expect("it has 16 bits").clone()
    }
}
