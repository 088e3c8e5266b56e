//! FBX, from one tree of records that is written both as text and as binary.

use base64::Engine;
use zview::glam::Vec3;
use zview::model::{Slot, Workflow};
use zview::{Material, Model};

use crate::support::*;

const SECOND: i64 = 46_186_158_000;

#[derive(Clone)]
enum Field {
    Whole(i64),
    Real(f64),
    Text(String),
    /// A kind of object, and its name.
    Name(&'static str, &'static str),
    Bytes(Vec<u8>),
    Wholes(Vec<i64>),
    Reals(Vec<f64>),
}
use Field::*;

#[derive(Clone)]
struct Record(&'static str, Vec<Field>, Vec<Record>);

fn leaf(name: &'static str, field: Field) -> Record {
    Record(name, vec![field], Vec::new())
}

fn text(words: &str) -> Field {
    Text(words.into())
}

fn properties(list: &[(&str, &[f64])]) -> Record {
    let property = |&(name, values): &(&str, &[f64])| {
        let value =
            |&value: &f64| if name.starts_with("Local") { Whole(value as i64 * SECOND) } else { Real(value) };
        Record(
            "P",
            [name, "", "", "A"].map(text).into_iter().chain(values.iter().map(value)).collect(),
            Vec::new(),
        )
    };
    Record("Properties70", Vec::new(), list.iter().map(property).collect())
}

impl Record {
    fn text(&self) -> String {
        let list = |numbers: Vec<String>| format!("*{} {{\na: {}\n}}", numbers.len(), numbers.join(","));
        let fields = self.1.iter().map(|field| match field {
            Whole(number) => number.to_string(),
            Real(number) => number.to_string(),
            Text(words) => format!("\"{words}\""),
            Name(kind, name) => format!("\"{kind}::{name}\""),
            Bytes(bytes) => format!(", \"{}\"", base64::engine::general_purpose::STANDARD.encode(bytes)),
            Wholes(numbers) => list(numbers.iter().map(i64::to_string).collect()),
            Reals(numbers) => list(numbers.iter().map(f64::to_string).collect()),
        });
        let children: String = self.2.iter().map(Self::text).collect();
        let body = if children.is_empty() { children } else { format!(" {{\n{children}}}") };
        format!("{}: {}{body}\n", self.0, fields.collect::<Vec<_>>().join(", "))
    }

    fn write(&self, out: &mut Vec<u8>) {
        let word = |number: usize| (number as u32).to_le_bytes();
        let run = |mark: &[u8], bytes: &[u8]| [mark, &word(bytes.len()), bytes].concat();
        let array =
            |mark: &[u8], bytes: &[u8]| run(&[mark, &word(bytes.len() / 8), &word(0)].concat(), bytes);
        let fields = self.1.iter().flat_map(|field| match field {
            Whole(number) => [&b"L"[..], &number.to_le_bytes()].concat(),
            Real(number) => [&b"D"[..], &number.to_le_bytes()].concat(),
            Text(words) => run(b"S", words.as_bytes()),
            Name(kind, name) => run(b"S", format!("{name}\0\x01{kind}").as_bytes()),
            Bytes(bytes) => run(b"R", bytes),
            Wholes(numbers) => array(b"l", bytemuck::cast_slice(numbers)),
            Reals(numbers) => array(b"d", bytemuck::cast_slice(numbers)),
        });
        let (start, fields) = (out.len(), fields.collect::<Vec<u8>>());
        out.extend([[0; 4], word(self.1.len()), word(fields.len())].concat());
        out.extend([&[self.0.len() as u8], self.0.as_bytes(), &fields].concat());
        self.2.iter().for_each(|child| child.write(out));
        out.resize(out.len() + if self.2.is_empty() { 0 } else { 13 }, 0);
        let end = word(out.len());
        out[start..start + 4].copy_from_slice(&end);
    }
}

/// A file in the making, which starts as a unit square (1) on a node (2) with a material (3).
pub struct Scene {
    settings: Record,
    objects: Vec<Record>,
    links: Vec<Record>,
}

impl Scene {
    fn square(node: &[(&str, &[f64])], material: &[(&str, &[f64])]) -> Self {
        let layer = |name, mapping, values| {
            let head = [
                leaf("MappingInformationType", text(mapping)),
                leaf("ReferenceInformationType", text("Direct")),
            ];
            Record(name, vec![Whole(0)], head.into_iter().chain([values]).collect())
        };
        let mesh = vec![
            leaf("Vertices", Reals(vec![0., 0., 0., 1., 0., 0., 1., 1., 0., 0., 1., 0.])),
            leaf("PolygonVertexIndex", Wholes(vec![0, 1, 2, !3])),
            layer(
                "LayerElementUV",
                "ByPolygonVertex",
                leaf("UV", Reals(vec![0., 0., 1., 0., 1., 1., 0., 1.])),
            ),
            layer("LayerElementMaterial", "AllSame", leaf("Materials", Wholes(vec![0]))),
        ];
        Self { settings: properties(&[]), objects: Vec::new(), links: Vec::new() }
            .add(1, ["Geometry", "square", "Mesh"], (2, ""), mesh)
            .add(2, ["Model", "Tile", "Mesh"], (0, ""), vec![properties(node)])
            .add(
                3,
                ["Material", "paint", ""],
                (2, ""),
                vec![leaf("ShadingModel", text("phong")), properties(material)],
            )
    }

    fn add(
        mut self,
        id: i64,
        [kind, name, class]: [&'static str; 3],
        parent: (i64, &str),
        body: Vec<Record>,
    ) -> Self {
        self.objects.push(Record(kind, vec![Whole(id), Name(kind, name), text(class)], body));
        self.link(id, parent)
    }

    fn link(mut self, id: i64, (parent, property): (i64, &str)) -> Self {
        let mut fields = vec![text(if property.is_empty() { "OO" } else { "OP" }), Whole(id), Whole(parent)];
        fields.extend((!property.is_empty()).then(|| text(property)));
        self.links.push(Record("C", fields, Vec::new()));
        self
    }

    fn textured(self, property: &str, content: Option<Vec<u8>>) -> Self {
        let name = leaf("RelativeFilename", text("maps\\flag.png"));
        let video =
            [name.clone()].into_iter().chain(content.map(|bytes| leaf("Content", Bytes(bytes)))).collect();
        self.add(4, ["Texture", "flag", ""], (3, property), vec![name]).add(
            5,
            ["Video", "flag", "Clip"],
            (4, ""),
            video,
        )
    }

    /// A take from second 1 to second 3, with a straight curve that starts a second early.
    fn animated(self, target: (i64, &str), part: &str, values: [f64; 2]) -> Self {
        let curve = vec![
            leaf("KeyTime", Wholes(vec![0, 4 * SECOND])),
            leaf("KeyValueFloat", Reals(values.into())),
            leaf("KeyAttrFlags", Wholes(vec![4])),
            leaf("KeyAttrDataFloat", Reals(vec![0.0; 4])),
            leaf("KeyAttrRefCount", Wholes(vec![2])),
        ];
        self.add(
            20,
            ["AnimationStack", "Slide", ""],
            (0, ""),
            vec![properties(&[("LocalStart", &[1.]), ("LocalStop", &[3.])])],
        )
        .add(21, ["AnimationLayer", "base", ""], (20, ""), Vec::new())
        .add(22, ["AnimationCurveNode", "", ""], (21, ""), vec![properties(&[(part, &[0.])])])
        .link(22, target)
        .add(23, ["AnimationCurve", "", ""], (22, part), curve)
    }

    /// A bone (10), bound where it rests at x = 1, holds the square's right side.
    fn skinned(self) -> Self {
        self.skinned_to(&[("Lcl Translation", &[1., 0., 0.])])
    }

    fn skinned_to(self, bone: &[(&str, &[f64])]) -> Self {
        let at =
            |x: f64| Reals(zview::glam::DMat4::from_translation([x, 0.0, 0.0].into()).to_cols_array().into());
        let cluster = vec![
            leaf("Indexes", Wholes(vec![1, 2])),
            leaf("Weights", Reals(vec![1.0; 2])),
            leaf("Transform", at(-1.0)),
            leaf("TransformLink", at(1.0)),
        ];
        self.add(10, ["Model", "Bone", "LimbNode"], (0, ""), vec![properties(bone)])
            .add(11, ["Deformer", "skin", "Skin"], (1, ""), Vec::new())
            .add(12, ["Deformer", "cluster", "Cluster"], (11, ""), cluster)
            .link(10, (12, ""))
    }

    /// A channel (14) that lifts a corner by 1 when half on, and by 5 when fully on.
    fn morphed(self) -> Self {
        let shape =
            |lift| vec![leaf("Indexes", Wholes(vec![2])), leaf("Vertices", Reals(vec![0., lift, 0.]))];
        let channel =
            vec![properties(&[("DeformPercent", &[0.])]), leaf("FullWeights", Reals(vec![50., 100.]))];
        self.add(13, ["Deformer", "morph", "BlendShape"], (1, ""), Vec::new())
            .add(14, ["Deformer", "lift", "BlendShapeChannel"], (13, ""), channel)
            .add(15, ["Geometry", "half", "Shape"], (14, ""), shape(1.0))
            .add(16, ["Geometry", "full", "Shape"], (14, ""), shape(5.0))
    }

    pub fn varied() -> Self {
        let scene =
            Self::square(&[("Lcl Rotation", &[0., 0., 30.])], &[("Opacity", &[0.5])]).skinned().morphed();
        scene.textured("DiffuseColor", Some(flag())).animated((10, "Lcl Translation"), "d|X", [0.0, 4.0])
    }

    /// The text file and the binary one.
    pub fn files(&self) -> [Vec<u8>; 2] {
        let records = [
            ("FBXHeaderExtension", vec![leaf("FBXVersion", Whole(7400))]),
            ("GlobalSettings", vec![self.settings.clone()]),
            ("Objects", self.objects.clone()),
            ("Connections", self.links.clone()),
        ]
        .map(|(name, children)| Record(name, Vec::new(), children));
        let mut binary = [&b"Kaydara FBX Binary  \0\x1a\0"[..], &7400u32.to_le_bytes()].concat();
        records.iter().for_each(|record| record.write(&mut binary));
        binary.extend([0; 32]);
        [format!("; FBX 7.4.0 project file\n{}", records.map(|record| record.text()).concat()).into(), binary]
    }

    fn models(&self) -> [Model; 2] {
        self.files().map(|file| load_clean("a.fbx", file))
    }

    fn material(&self) -> Material {
        first_material(&self.models()[1]).clone()
    }
}

#[test]
fn nodes_place_and_name_their_meshes() {
    let node = [("Lcl Translation", &[5., 0., 0.][..]), ("GeometricScaling", &[2., 1., 1.])];
    let scene = Scene::square(&node, &[]).add(
        6,
        ["Model", "Twin", "Mesh"],
        (2, ""),
        vec![properties(&[("Lcl Translation", &[0., 3., 0.])])],
    );
    let scene =
        scene.add(7, ["Model", "Hidden", "Mesh"], (0, ""), vec![properties(&[("Visibility", &[0.])])]);
    for model in scene.link(1, (6, "")).link(3, (6, "")).link(1, (7, "")).models() {
        assert_eq!(
            (part_names(&model), areas(&model), model.bounds().max),
            (vec!["Tile"], [3.0, 0.0], Vec3::new(7.0, 4.0, 0.0))
        );
    }
}

#[test]
fn a_scene_is_stood_upright_and_keeps_its_unit() {
    let mut scene = Scene::square(&[], &[]);
    scene.settings = properties(&[
        ("CoordAxis", &[0.]),
        ("UpAxis", &[2.]),
        ("FrontAxis", &[1.]),
        ("FrontAxisSign", &[-1.]),
        ("UnitScaleFactor", &[2.54]),
    ]);
    for model in scene.models() {
        assert!(
            model.bounds().min.abs_diff_eq(Vec3::NEG_Z, 1e-6) && model.unit == Some("in"),
            "{:?}",
            model.bounds()
        );
    }
}

#[test]
fn textures_are_embedded_or_beside_the_file() {
    let plain = || Scene::square(&[], &[("DiffuseColor", &[0., 0., 0.])]);
    plain().textured("DiffuseColor", Some(flag())).models().iter().for_each(assert_flag);
    let folder = Folder::new();
    folder.write("a.fbx", &plain().textured("DiffuseColor", None).files()[1]);
    assert_eq!(folder.load("a.fbx").unwrap().missing, ["maps\\flag.png"]);
    assert_flag(&clean(folder.write("flag.png", flag()).load("a.fbx").unwrap()));
    assert_eq!(plain().textured("Bump", Some(flag())).material().maps[0].slot, Slot::Normal);
}

#[test]
fn materials_are_plain_or_physical() {
    let material = |values: &[(&str, &[f64])]| Scene::square(&[], values).material();
    let plain = material(&[
        ("DiffuseColor", &[1., 0.5, 0.]),
        ("DiffuseFactor", &[0.5]),
        ("TransparentColor", &[1., 1., 1.]),
        ("TransparencyFactor", &[0.25]),
    ]);
    assert_eq!(
        (plain.colour.to_array(), plain.physical.workflow),
        ([0.5, 0.25, 0.0, 0.75], Workflow::Highlight)
    );
    let mut scene = Scene::square(
        &[],
        &[
            ("3dsMax|ClassIDa", &[1_030_429_932.]),
            ("3dsMax|ClassIDb", &[-559_038_463.]),
            ("3dsMax|Parameters|metalness", &[0.75]),
            ("3dsMax|Parameters|roughness", &[0.25]),
        ],
    );
    scene.objects[2].2.remove(0);
    let physical = scene.material().physical;
    assert_eq!(
        (physical.workflow, physical.metallic, physical.roughness),
        (Workflow::MetallicRoughness, 0.75, 0.25)
    );
}

#[test]
fn a_take_moves_nodes_bones_and_blend_shapes_over_its_own_span() {
    let square = || Scene::square(&[], &[]);
    for (scene, least, most) in [
        (square().animated((2, "Lcl Translation"), "d|X", [0.0, 8.0]), [5., 0., 0.], [6., 1., 0.]),
        (square().animated((2, "Lcl Rotation"), "d|Z", [0.0, 144.0]), [-1., 0., 0.], [0., 1., 0.]),
        (square().skinned().animated((10, "Lcl Translation"), "d|X", [0.0, 8.0]), [0.; 3], [5., 1., 0.]),
        (
            square().morphed().animated((14, "DeformPercent"), "d|DeformPercent", [0.0, 100.0]),
            [0.; 3],
            [1., 3., 0.],
        ),
    ] {
        for model in scene.models() {
            let clips = &model.rig.clips;
            assert_eq!((&*clips[0].name, clips[0].duration(), areas(&model)), ("Slide", 2.0, [1.0, 0.0]));
            assert_reaches(&model, 1.5, [least, most]);
        }
    }
}

#[test]
fn a_skin_that_its_bones_mirror_keeps_its_front() {
    let mirror = ("Lcl Scaling", &[-1., 1., 1.][..]);
    let scene = Scene::square(&[mirror], &[]).skinned_to(&[mirror, ("Lcl Translation", &[-1., 0., 0.])]);
    for model in scene.models() {
        assert_reaches(&model, 0.0, [[-1., 0., 0.], [0., 1., 0.]]);
        assert_eq!(areas(&model), [1.0, 0.0]);
        assert_normal(&model, [-0.4, 0.6], Vec3::Z);
    }
}

#[test]
fn text_may_be_saved_in_any_way() {
    let text = String::from_utf8(Scene::square(&[], &[]).files()[0].clone()).unwrap();
    for saved in saved_variously(&text) {
        assert_eq!(areas(&load_clean("a.fbx", saved)), [1.0, 0.0]);
    }
}

#[test]
fn what_cannot_be_shown_is_refused_by_its_cause() {
    let [_, binary] = Scene::varied().files();
    assert_refused("a.fbx", &binary[..binary.len() / 2], "cut short");
    assert_refused("a.fbx", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "not an FBX file");
}
