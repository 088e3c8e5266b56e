//! A scene of your own in the window, with a slider. The terminal, `render` and every view work too.

use zview::glam::Mat4;
use zview::scenes::{Canvas, Orbit, Scene, Setting, Shot};
use zview::{Colour, DrawList, Material, Mesh, Model, Part, shapes};

struct Ring {
    thickness: f32,
    orbit: Orbit,
}

fn ring(thickness: f32) -> Model {
    let material = Material { colour: Colour::hex(0xf0c040).rgba(), ..Material::default() };
    Model::new(vec![Part { mesh: Mesh::new(&shapes::torus(1.0, thickness, 32)), material }])
}

impl Scene for Ring {
    fn name(&self) -> &'static str {
        "ring"
    }

    fn settings(&mut self) -> Vec<Setting<'_>> {
        vec![Setting::number("thickness", &mut self.thickness, 0.05..=0.9, "The tube's radius")]
    }

    fn orbit(&mut self) -> Option<&mut Orbit> {
        Some(&mut self.orbit)
    }

    fn draw(&mut self, canvas: &mut Canvas, shot: &Shot) {
        let (model, view) = (ring(self.thickness), self.orbit.view(&canvas.frame, shot));
        let mut list = DrawList::new(view);
        list.add(&model, Mat4::from_rotation_z(0.4 * shot.time.sin() as f32), &shot.style());
        canvas.render(&shot.pass(view.depth), &list.draws());
    }
}

fn main() -> std::process::ExitCode {
    zview::app::main_with(Ring { thickness: 0.3, orbit: Orbit::new(ring(0.9).outline(Mat4::IDENTITY)) })
}
