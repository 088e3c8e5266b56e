//! 3MF.

use std::io::Write;

use image::ImageFormat;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use zview::glam::Vec3;

use crate::support::*;

pub const ROOT: &str = "3D/3dmodel.model";

pub fn zip(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for &(name, bytes) in parts {
        let (mut entry, config) =
            archive.new_file(name).compression_method(CompressionMethod::DEFLATE).start().unwrap();
        let mut writer =
            config.wrap(flate2::write::DeflateEncoder::new(&mut entry, flate2::Compression::fast()));
        writer.write_all(bytes).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

/// A unit square as an object with these attributes, and these on its lower right and its upper left triangle.
pub fn square(object: &str, [lower, upper]: [&str; 2]) -> String {
    let vertices =
        [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| format!("<vertex x='{x}' y='{y}' z='0'/>\n")).concat();
    format!(
        "<object {object}><mesh><vertices>{vertices}</vertices><triangles><triangle v1='0' v2='1' v3='2' {lower}/>\
         <triangle v1='0' v2='2' v3='3' {upper}/></triangles></mesh></object>"
    )
}

pub fn model(resources: &str, built: usize) -> String {
    format!(
        "<model unit='inch'><resources>{resources}</resources><build><item objectid='{built}'/></build></model>"
    )
}

fn packed(resources: &str, built: usize) -> Vec<u8> {
    zip(&[(ROOT, model(resources, built).as_bytes())])
}

/// Each level holds ten of the one below.
fn nested(levels: usize) -> Vec<u8> {
    let level = |id: usize| {
        let places = (0..10)
            .map(|z| format!("<component objectid='{}' transform='1 0 0 0 1 0 0 0 1 0 0 {z}'/>", id - 1));
        format!("<object id='{id}'><components>{}</components></object>", places.collect::<String>())
    };
    packed(&(square("id='1'", ["", ""]) + &(2..=levels + 1).map(level).collect::<String>()), levels + 1)
}

pub const PROPERTIES: &str = "<basematerials id='5'><base name='red' displaycolor='#FF000000'/>\
    <base name='blue' displaycolor='#0000ff'/></basematerials>\
    <m:colorgroup id='6'><m:color color='#00FF00'/><m:color color='#0000FF80'/></m:colorgroup>\
    <m:texture2d id='7' path='/3D/My%20Flag.png'/><m:texture2dgroup id='8' texid='7'><m:tex2coord u='0' v='0'/>\
    <m:tex2coord u='1' v='0'/><m:tex2coord u='1' v='1'/><m:tex2coord u='0' v='1'/></m:texture2dgroup>\
    <m:compositematerials id='9' matid='5' matindices='0 1'><m:composite values='0.3 0.1'/></m:compositematerials>\
    <m:multiproperties id='10' pids='5 6'><m:multi pindices='0 1'/></m:multiproperties>\
    <m:multiproperties id='11' pids='6 8'><m:multi pindices='0 0'/></m:multiproperties>";

fn painted(picture: &[u8], triangles: [&str; 2]) -> zview::Model {
    let xml = model(&(PROPERTIES.to_owned() + &square("id='1' pid='5' pindex='0'", triangles)), 1);
    load_clean("a.3mf", zip(&[(ROOT, xml.as_bytes()), ("3D/my flag.png", picture)]))
}

#[test]
fn triangles_take_their_own_properties_or_their_object_s() {
    for (own, colour) in [
        ("", RED),
        ("p1='1'", BLUE),
        ("pid='6' p1='0'", GREEN),
        ("pid='6' p1='1'", BLUE),
        ("pid='9' p1='0'", [191, 0, 64, 255]),
        ("pid='10' p1='0'", [127, 0, 128, 255]),
    ] {
        let model = painted(&flag(), [own, ""]);
        assert_colour(&model, [0.7, 0.2], colour);
        assert_colour(&model, [0.2, 0.7], RED);
    }
    assert_colour(&painted(&flag(), ["", "p1='1'"]), [0.2, 0.7], BLUE);
}

#[test]
fn textures_are_upright_and_show_the_layer_beneath() {
    assert_flag(&painted(&flag(), ["pid='8' p1='0' p2='1' p3='2'", "pid='8' p1='0' p2='2' p3='3'"]));
    let clear = quarters([[255, 0, 0, 0]; 4], ImageFormat::Png);
    assert_colour(&painted(&clear, ["pid='11' p1='0'", ""]), [0.7, 0.2], GREEN);
}

#[test]
fn components_are_placed_from_other_parts_and_stay_instances() {
    let assembly = "<object id='1'><components><component p:path='/3D/Objects/a.model' objectid='1'/>\
        <component p:path='/3D/Objects/a.model' objectid='1' transform='0 2 0 -1 0 0 0 0 1 5 0 3'/></components></object>";
    let other = format!(
        "<model><resources>{}</resources><build/></model>",
        square("id='1' name='A &amp; B'", ["", ""])
    );
    let links = b"<Relationships><Relationship Target='/top.model' Type='http://x/3dmodel'/></Relationships>";
    let file = zip(&[
        ("_rels/.rels", links),
        ("top.model", model(assembly, 1).as_bytes()),
        ("3D/Objects/a.model", other.as_bytes()),
    ]);
    let model = load_clean("a.3mf", file);
    assert_eq!((model.parts().len(), model.area(), model.bounds().max), (1, 3.0, Vec3::new(5.0, 2.0, 3.0)));
    assert_eq!((part_names(&model), model.unit), (vec!["A & B"], Some("in")));
}

#[test]
fn a_lost_part_costs_only_its_own_objects() {
    let assembly = "<object id='2'><components><component p:path='/lost.model' objectid='1'/>\
        <component objectid='1'/></components></object>";
    let file = packed(&(square("id='1'", ["", ""]) + assembly), 2);
    let loaded = zview::import::parse_model("a.3mf", &file).unwrap();
    assert_eq!(loaded.value.counts().triangles, 2);
    assert_warns(&loaded, &["lacks lost.model", "object 1"]);
}

#[test]
fn only_what_is_stored_costs_anything() {
    assert_eq!(load_clean("a.3mf", nested(16)).counts().triangles, 2 * 10u64.pow(16));
    assert_refused("a.3mf", nested(30), "limit");
}

#[test]
fn what_cannot_be_shown_is_refused_by_its_cause() {
    let holds = |id, inner| {
        format!("<object id='{id}'><components><component objectid='{inner}'/></components></object>")
    };
    assert_refused("a.3mf", packed(&(holds(1, 2) + &holds(2, 1)), 1), "component of itself");
    assert_refused("a.3mf", packed("", 1), "object 1, which does not exist");
    assert_refused("a.3mf", zip(&[("a.txt", b"a")]), "no 3D model");
    assert_refused("a.3mf", zip(&[(ROOT, b"<model>\n<a></b></model>")]), "line 2");
    assert_refused("a.3mf", "solid a", "not a 3MF file");
    let mut file = nested(1);
    assert_refused("a.3mf", &file[..file.len() / 2], "cut short");
    let listing = file.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    file[listing + 24..][..4].copy_from_slice(&(1u32 << 30).to_le_bytes());
    assert_refused("a.3mf", file, "bytes once unpacked");
}

#[test]
fn damage_costs_only_what_is_damaged() {
    let loaded =
        load("a.3mf", packed(&square("id='1'", ["pid='4' p1='0'", ""]).replace("v3='3'", "v3='9'"), 1));
    assert_warns(&loaded, &["group 4", "skipped a face"]);
    assert_eq!(counts(&loaded.value), [1, 0, 0]);
}

#[test]
fn the_model_may_be_saved_in_any_way() {
    for xml in saved_variously(&model(&square("id='1'", ["", ""]), 1)) {
        assert_eq!(areas(&load_clean("a.3mf", zip(&[("folder/3D/3DModel.model", &xml)]))), [1.0, 0.0]);
    }
}

pub const PRUSA_NOTES: &str = "<config><object id='1'><metadata key='name' value='Clip'/><metadata key='extruder' value='2'/>\
    <volume firstid='0' lastid='0'><metadata key='volume_type' value='ModelPart'/></volume>\
    <volume firstid='1' lastid='1'><metadata key='volume_type' value='NegativeVolume'/></volume></object></config>";

#[test]
fn a_prusa_project_has_its_names_and_filaments_and_no_modifiers() {
    let project = |notes: &str| {
        let xml = model(&square("id='1'", ["", "slic3rpe:mmu_segmentation='0C'"]), 1);
        let settings = b"; extruder_colour = ;\"\";#0000FF\n; filament_colour = #FF0000;#00FF00;#FFFFFF\n";
        let notes = ("Metadata/Slic3r_PE_model.config", notes.as_bytes());
        load("a.3mf", zip(&[(ROOT, xml.as_bytes()), notes, ("Metadata/Slic3r_PE.config", settings)]))
    };
    let loaded = project(PRUSA_NOTES);
    assert_warns(&loaded, &["not printed"]);
    assert_eq!((counts(&loaded.value), part_names(&loaded.value)), ([1, 0, 0], vec!["Clip"]));
    assert_colour(&loaded.value, [0.7, 0.2], [204, 204, 204, 255]);
    let model = clean(project(&PRUSA_NOTES.replace("NegativeVolume", "ModelPart")));
    assert_colour(&model, [0.7, 0.2], GREEN);
    assert_colour(&model, [0.2, 0.7], BLUE);
}

#[test]
fn a_bambu_project_has_its_names_and_filaments_and_no_modifiers() {
    let assembly =
        "<object id='3'><components><component objectid='1'/><component objectid='2'/></components></object>";
    // Split in four, of which three have the first filament.
    let objects = square("id='1'", ["", "paint_color='84443'"]) + &square("id='2'", ["", ""]) + assembly;
    let notes =
        b"<config><object id='3'><metadata key='extruder' value='2'/><part id='1' subtype='normal_part'>\
        <metadata key='name' value='Lid'/></part><part id='2' subtype='modifier_part'/></object>\
        <plate><metadata key='name' value='Plate'/></plate></config>";
    let settings =
        ("Metadata/project_settings.config", &br##"{"filament_colour": ["#FF0000", "#00FF00"]}"##[..]);
    let loaded = load(
        "a.3mf",
        zip(&[(ROOT, model(&objects, 3).as_bytes()), ("Metadata/model_settings.config", notes), settings]),
    );
    assert_warns(&loaded, &["not printed"]);
    assert_eq!((counts(&loaded.value), part_names(&loaded.value)), ([2, 0, 0], vec!["Lid"]));
    assert_colour(&loaded.value, [0.7, 0.2], GREEN);
    assert_colour(&loaded.value, [0.2, 0.7], RED);
}

#[test]
fn a_long_list_reads_like_a_short_one() {
    let spare = |count| "<triangle v1='0' v2='0' v3='0'/>\n".repeat(count);
    // The comment is long enough for a section to end within it.
    for filler in [spare(60_000), format!("{0}<!-- {0} -->{0}", spare(30_000))] {
        let object = square("id='1' pid='5' pindex='0'", ["p1='1'", ""])
            .replace("<triangles>", &format!("<triangles>{filler}"))
            .replace("</vertices>", &("<vertex x='0' y='0' z='0'/>".repeat(40_000) + "</vertices>"));
        let model = load_clean("a.3mf", packed(&(PROPERTIES.to_owned() + &object), 1));
        assert_eq!((model.counts().triangles, model.area()), (60_002, 1.0));
        assert_colour(&model, [0.7, 0.2], BLUE);
        assert_colour(&model, [0.2, 0.7], RED);
        let line = format!("line {}", object.lines().count());
        assert_refused("a.3mf", packed(&object.replace("</mesh>", "</mush>"), 1), &line);
    }
}
