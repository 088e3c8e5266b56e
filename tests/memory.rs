//! What meshes, instances and frames allocate. The allocator counts for the whole program, so this is one test.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use zview::glam::{DAffine3, DVec3, Mat4};
use zview::{
    Camera, DrawList, Frame, Geometry, Material, Mesh, Model, Pass, Renderer, Style, Topology, shapes,
};

/// Counts allocations, the bytes that they took, and the bytes that were given back.
struct Counting([AtomicUsize; 3]);

// SAFETY: every call is passed on to the system's allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.0[0].fetch_add(1, Relaxed);
        self.0[1].fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        self.0[2].fetch_add(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting([const { AtomicUsize::new(0) }; 3]);

fn measured<T>(work: impl FnOnce() -> T) -> (T, [usize; 3]) {
    ALLOCATOR.0.iter().for_each(|count| count.store(0, Relaxed));
    (work(), ALLOCATOR.0.each_ref().map(|count| count.load(Relaxed)))
}

fn kept([_, taken, given_back]: [usize; 3]) -> usize {
    taken - given_back
}

#[test]
fn triangles_and_instances_are_small_and_a_frame_allocates_nothing_for_each() {
    let geometry = shapes::torus(1.0, 0.4, 200);
    let (mesh, stats) = measured(|| Mesh::new(&geometry));
    let for_triangle = kept(stats) / mesh.primitive_count();

    let positions: Vec<_> =
        (0..1_000_000).map(|n| glam::ivec3(n % 1000, n % 7, n / 1000).as_vec3()).collect();
    let (colours, intensities) = (vec![[9; 4]; positions.len()], vec![9; positions.len()]);
    let cloud =
        Geometry { topology: Topology::Points, positions, colours, intensities, ..Geometry::default() };
    let for_point = kept(measured(|| Mesh::new(&cloud)).1) as f32 / 1e6;

    let mut model = Model::default();
    let material = model.add_material(Material::default());
    let pebble =
        model.add_mesh(Mesh::new(&shapes::pyramid(glam::Vec3::Y, &shapes::polygon(3, 0.5))), material);
    let place = |n: u32| DAffine3::from_translation(DVec3::new((n % 1000).into(), 0.0, (n / 1000).into()));
    let for_instance =
        kept(measured(|| model.add_node((0..1_000_000).map(|n| pebble.at(place(n))))).1) / 1_000_000;

    let (mut renderer, mut frame, outline) =
        (Renderer::new(), Frame::new(640, 480), model.outline(Mat4::IDENTITY));
    let ((), [calls, bytes, _]) = measured(|| {
        let mut list = DrawList::new(Camera::framing(&outline, 40.0, 1.3).view(1.3, outline.bounds));
        list.add(&model, Mat4::IDENTITY, &Style::default());
        renderer.render(&mut frame, &Pass::default(), &list.draws());
    });
    let threads = rayon::current_num_threads();
    println!(
        "{for_triangle} bytes a triangle, {for_point:.1} a point, {for_instance} an instance, {calls} allocations"
    );
    assert!(frame.depths().iter().filter(|&&nearness| nearness > 0.0).count() > 10_000);
    assert!(for_triangle < 100 && for_point < 18.0 && for_instance < 200);
    assert!(calls < 500 * threads && bytes < 4_000_000 * threads, "{bytes} bytes");
}
