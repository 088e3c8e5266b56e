//! The lessons. Each is only a command line with words to go with it, so whatever it shows can be
//! changed, and found again outside it.

use glam::DVec3;

use super::theme::{ACCENT, NOTICE, TEXT};
use crate::scenes::Viewpoint;
use crate::scenes::catalogue::SCENES;
use crate::view::text::Line;

pub struct Lesson {
    pub title: &'static str,
    pub text: &'static str,
    pub exercise: &'static str,
    pub scene: &'static str,
    /// As `--set` spells them, with spaces between.
    settings: &'static str,
    /// The settings that the panel offers. `+` and `-` change the first.
    pub controls: &'static [&'static str],
    pub time: f64,
    pub viewpoint: Viewpoint,
}

const fn from(eye: [f64; 3], target: [f64; 3], fov: f32) -> Viewpoint {
    Viewpoint { eye: Some(DVec3::from_array(eye)), target: Some(DVec3::from_array(target)), fov: Some(fov) }
}

const PYRAMIDS: Viewpoint = from([2.6, 1.7, 4.2], [0.0, 0.0, 0.0], 33.0);
const ONE_TRIANGLE: Viewpoint = from([1.6, 1.2, 4.0], [0.1, -0.1, 1.0], 43.0);

pub const LESSONS: &[Lesson] = &[
    Lesson {
        title: "Why a depth buffer",
        text: "The painter's algorithm sorts the faces and paints them from far to near. But these faces \
               cut through each other, so each is partly in front, and no order is right. The striped \
               pixels show a face that should be hidden.",
        exercise: "Z switches the depth test on, which decides pixel by pixel.",
        scene: "pyramids",
        settings: "order=far-to-near depth-test=off stripes=wrong cull=back \
                   base=star parent-turn=-160 child-turn=80 child-lean=-45",
        controls: &["order", "depth-test", "stripes", "triangles"],
        time: 0.0,
        viewpoint: PYRAMIDS,
    },
    Lesson {
        title: "What the depth buffer holds",
        text: "Beside its colour, each pixel keeps the distance of what it shows. A new fragment, which is \
               one pixel of one triangle, is compared with that number. Only if it is nearer does it \
               replace both.",
        exercise: "Click any pixel to list its fragments and outline their triangles.",
        scene: "pyramids",
        settings: "pixel-scale=42 numbers=on inspect=on cull=back fill=scanline parent-turn=35 \
                   pick-x=0.48 pick-y=0.56",
        controls: &["pixel-scale", "view", "depth-test", "triangles"],
        time: 0.0,
        viewpoint: PYRAMIDS,
    },
    Lesson {
        title: "Near to far saves writes",
        text: "With a depth buffer, any order gives the same picture, but not for the same work. Drawn from \
               far to near, the striped pixels are shaded and then painted over. From near to far, most \
               hidden fragments fail the test before they cost anything more.",
        exercise: "J draws from near to far instead. Watch the writes.",
        scene: "pyramids",
        settings: "order=far-to-near cull=back counts=on stripes=rewritten parent-turn=70 child-turn=80",
        controls: &["order", "stripes", "cull"],
        time: 0.0,
        viewpoint: PYRAMIDS,
    },
    Lesson {
        title: "1/z is straight, and z is not",
        text: "The graph follows the dashed scanline along a flat-sided bar. Perspective squeezes the far \
               end into few pixels, so the distance z (pink) curves, while 1/z (green) is a straight line. \
               That is why a rasterizer steps 1/z from pixel to pixel.",
        exercise: "Click another row, or drag the bar round: 1/z is straight across every face.",
        scene: "cube",
        settings: "speed=0 scale-x=4 scale-y=0.5 scale-z=0.5 texture=perspective colour=ffe0b0 \
                   graph=on pick-y=0.32",
        controls: &["scale-x", "graph"],
        time: 0.0,
        viewpoint: from([-4.6, 0.0, 2.6], [-2.5, -0.7, 0.5], 58.0),
    },
    Lesson {
        title: "Stepping z instead",
        text: "Here z itself is stepped evenly across each face. The depths are right at the corners but \
               too far between them, so the faces cross in the wrong place, where the stripes are. Parallel \
               projection squeezes nothing, so there z is straight and may be used.",
        exercise: "O switches to parallel projection, and the stripes go.",
        scene: "pyramids",
        settings: "interpolate=z stripes=wrong parent-turn=-150 child-turn=110 child-lean=50",
        controls: &["interpolate", "parallel", "stripes", "graph"],
        time: 0.0,
        viewpoint: from([1.2, 1.0, 2.1], [0.0, -0.1, 0.0], 64.0),
    },
    Lesson {
        title: "Affine and perspective texturing",
        text: "Affine texturing steps u and v evenly across the screen, so the checks do not shrink with \
               distance, and they bend where two triangles meet. The cure is the same as for depth: step \
               u/z, v/z and 1/z, and divide at each pixel.",
        exercise: "T switches to perspective-correct texturing, and the lines run straight.",
        scene: "cube",
        settings: "texture=affine colour=ffe0b0 cull=back",
        controls: &["texture", "x-ray"],
        time: 0.0,
        viewpoint: from([1.5, 1.5, 2.7], [0.0, -0.25, 0.0], 62.0),
    },
    Lesson {
        title: "Depth precision",
        text: "A blue decal floats 0.02 above each face, but these depths have only 16 bits. Their steps \
               are even in 1/z, so a very close near plane spends almost all of them just before the eye. \
               Out here decal and face round to the same number, and fight.",
        exercise: "+ moves the near plane out a little, which cures it. Moving the far plane hardly helps.",
        scene: "cube",
        settings: "decal=on depth-bits=16 cull=back",
        controls: &["near", "far", "depth-bits"],
        time: 0.0,
        viewpoint: from([4.8, 3.6, 6.9], [0.0, -0.1, 0.0], 24.0),
    },
    Lesson {
        title: "Clipping at the near plane",
        text: "Projection divides by distance, which fails at the eye and behind it. So triangles are first \
               cut at a near plane, here pushed out until it takes off a corner and shows the inside. What \
               is left of a cut triangle is one triangle, or two.",
        exercise: "+ and - move the plane through the cube.",
        scene: "cube",
        settings: "near=5",
        controls: &["near", "cull"],
        time: 0.0,
        viewpoint: from([3.2, 2.4, 4.6], [0.0, -0.1, 0.0], 36.0),
    },
    Lesson {
        title: "Filling a triangle by scanlines",
        text: "Walk down the edges to find where each row enters and leaves the triangle, and the values at \
               those two ends. Then fill the pixels whose centres lie between, adding the same small step \
               to 1/z at each.",
        exercise: "The . and , keys go forward and back a pixel. Space lets it run.",
        scene: "cube",
        settings: "speed=0 triangles=1 trace=on fill=scanline pixel-scale=28",
        controls: &["fill", "pixel-scale", "triangles"],
        time: 0.95,
        viewpoint: ONE_TRIANGLE,
    },
    Lesson {
        title: "Filling a triangle by its box",
        text: "Ask every pixel of the box around the triangle. Lines from its centre to the corners make \
               three areas, whose shares are the barycentric weights A, B and C. If none is negative the \
               pixel is inside, and they mix its colour.",
        exercise: "Hold the . key, and watch a weight turn negative as the pixel crosses an edge.",
        scene: "cube",
        settings: "speed=0 triangles=1 trace=on pixel-scale=28",
        controls: &["fill", "pixel-scale", "triangles"],
        time: 2.9,
        viewpoint: ONE_TRIANGLE,
    },
    Lesson {
        title: "Back faces",
        text: "Seen from outside, each triangle's corners run counter-clockwise. One that runs clockwise on \
               the screen faces away, and on a closed shape it is always hidden. Culling those, dashed \
               here, skips half the fragments and changes no pixel.",
        exercise: "+ culls the fronts instead, and - culls nothing. Watch the counts.",
        scene: "cube",
        settings: "x-ray=on counts=on cull=back",
        controls: &["cull", "x-ray", "depth-test"],
        time: 0.0,
        viewpoint: from([2.6, 2.0, 5.2], [0.0, -0.1, 0.0], 36.0),
    },
    Lesson {
        title: "Shared points, and cracks",
        text: "Here every face has its own copy of each corner, off by less than a pixel, and the \
               background shows through the cracks. Faces that share their corners have exactly the same \
               edge, and the fill rule gives each pixel on it to just one of them.",
        exercise: "X makes the faces share their corners.",
        scene: "pyramids",
        settings: "unshared=on sides=12 pixel-scale=6 msaa=1 cull=back",
        controls: &["unshared", "sides", "pixel-scale"],
        time: 0.0,
        viewpoint: PYRAMIDS,
    },
    Lesson {
        title: "One ray",
        text: "A raycaster sends one ray for each column. It steps to whichever grid line comes next, until \
               that is a wall, and the wall is drawn as tall as one over its distance. That is measured \
               along the view axis: the ray's own length would bow the walls.",
        exercise: "K follows the ray a step at a time. F leaves out the fisheye correction.",
        scene: "raycaster",
        settings: "map=large ray=12 fov=100 x=6.3 y=10.5 direction=335",
        controls: &["ray", "ray-step", "fisheye"],
        time: 0.0,
        viewpoint: Viewpoint { eye: None, target: None, fov: None },
    },
    Lesson {
        title: "The randomized z-buffer",
        text: "This island has far more triangles than the picture has pixels, so most could never be seen. \
               The near leaves are exact. What is finer than the pixels, pink here, is replaced by random \
               samples of its surface. They go through the same depth test, and their number goes by the pixels.",
        exercise: "T takes off the tint. - thins the samples until you can see them, and S backs away until all is pink.",
        scene: "forest",
        settings: "tint=on counts=on",
        controls: &["density", "tint", "size"],
        time: 0.0,
        viewpoint: from([-16750.0, 187.0, -5500.0], [-16749.4, 186.4, -5490.0], 50.0),
    },
];

impl Lesson {
    /// Its scene's place in [`SCENES`].
    pub fn scene_index(&self) -> usize {
        SCENES.iter().position(|&(name, _)| name == self.scene).expect("a lesson names a scene")
    }

    pub fn settings(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.settings.split_whitespace().filter_map(|setting| setting.split_once('='))
    }
}

/// The heading, the text and the exercise of the lesson at this place.
pub fn caption(index: usize) -> [Line; 3] {
    let Lesson { title, text, exercise, .. } = &LESSONS[index];
    [
        (format!("{} of {}: {title}", index + 1, LESSONS.len()), ACCENT),
        (text.to_string(), TEXT),
        (format!("Try: {exercise}"), NOTICE),
    ]
}
