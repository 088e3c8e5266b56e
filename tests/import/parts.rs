//! The names of OBJ's and STL's parts.

use zview::glam::Vec3;

use crate::stl;
use crate::support::*;

const ROOF: &str = "v 0 0 0\nv 1 0 0.2\nv 1 1 0.2\nv 0 1 0\nv 2 0 0\nv 2 1 0\n";

#[test]
fn an_obj_s_parts_are_its_objects_or_else_its_groups() {
    for ([first, second], names) in [
        (["o Left side\ng a", "o Right\ng b"], &["Left side", "Right"][..]),
        (["g a", "g b"], &["a", "b"]),
        (["o Roof\ng a", "g b"], &["a", "b"]),
        (["o Roof\ng a", "g a"], &["Roof"]),
    ] {
        let model = load_clean("a.obj", format!("{ROOF}{first}\nf 1 2 3 4\n{second}\nf 2 5 6 3\n"));
        assert_eq!(part_names(&model), names);
        assert_normal(&model, [0.99, 0.5], Vec3::Z);
    }
}

#[test]
fn a_part_goes_on_through_a_long_file() {
    let model = load_clean(
        "a.obj",
        format!("{ROOF}o a\nf 1 2 3\no b\n{}", "f 2 5 6 # a long remark\n".repeat(50_000)),
    );
    let sizes: Vec<usize> = model.parts().map(|part| part.0.primitive_count()).collect();
    assert_eq!(sizes, [1, 50_000]);
}

#[test]
fn very_many_parts_are_one() {
    let parts = |count: usize| {
        let obj: String = (0..count).map(|part| format!("g {part}\nf 1 2 3\n")).collect();
        [load_clean("a.obj", ROOF.to_owned() + &obj), load_clean("a.stl", stl::TEXT.repeat(count))]
            .map(|model| model.objects.len())
    };
    assert_eq!([parts(1000), parts(1001)], [[1000; 2], [1; 2]]);
}

#[test]
fn an_stl_s_parts_are_its_solids() {
    let facet =
        "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n";
    let model = load_clean(
        "a.stl",
        format!("solid Top Lid\n{facet}endsolid Top Lid\nsolid Base\n{facet}{facet}endsolid\n"),
    );
    let sizes: Vec<usize> = model.parts().map(|part| part.0.primitive_count()).collect();
    assert_eq!((part_names(&model), sizes), (vec!["Top Lid", "Base"], vec![1, 2]));
}

#[test]
fn a_solid_keeps_its_name_and_its_facets_in_any_letter_case_and_at_any_length() {
    let facet = &stl::TEXT[10..stl::TEXT.find("endsolid").unwrap()];
    let text = format!("Solid Lid\n{}EndSolid\nSolid Base\n{facet}EndSolid", facet.repeat(20_000));
    let model = load_clean("a.stl", text);
    let sizes: Vec<usize> = model.parts().map(|part| part.0.primitive_count()).collect();
    assert_eq!((part_names(&model), sizes), (vec!["Lid", "Base"], vec![20_000, 1]));
}
