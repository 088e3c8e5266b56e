//! The same scenes through OpenGL, on Mesa's software renderer.
//!
//! Every OpenGL call is `unsafe`. They are sound here because a context is current on this thread for
//! as long as a [`Mesa`] lives, and because every index lies within its vertex buffer.

use glow::HasContext;
use khronos_egl as egl;
use zview::glam::{Mat3, Mat4, Vec4};
use zview::{Cull, Samples, View};

use crate::Contestant;
use crate::scenes::{Scene, Surface, TEXTURE_SIDE};

const VERTEX: &str = "
    uniform mat4 clip_from_world;
    uniform mat3 view_from_world;
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 normal;
    layout(location = 2) in vec2 uv;
    out vec3 facing;
    out vec2 place;
    void main() {
        gl_Position = clip_from_world * vec4(position, 1);
        facing = view_from_world * normal;
        place = TEXTURED ? vec2(uv.x, 1 - uv.y) : vec2(0);
    }";

const PIXEL: &str = "
    uniform vec3 base;
    uniform vec2 highlight;
    uniform sampler2D picture;
    in vec3 facing;
    in vec2 place;
    out vec4 colour;
    void main() {
        const vec3 light = vec3(-1, 2, 2) / 3, halfway = normalize(light + vec3(0, 0, 1));
        vec3 n = normalize(gl_FrontFacing ? facing : -facing);
        vec3 paint = TEXTURED ? base * texture(picture, place).rgb : base;
        float diffuse = 0.06 + 0.64 * max(dot(n, light), 0) + 0.3 * abs(n.z);
        colour = vec4(sqrt(paint * paint * diffuse + highlight.x * pow(max(dot(n, halfway), 0), highlight.y)), 1);
    }";

pub struct Mesa {
    gl: glow::Context,
    /// Without a texture, and with one.
    programs: [glow::Program; 2],
    _library: egl::DynamicInstance<egl::EGL1_5>,
}

impl Mesa {
    pub fn open() -> Result<Self, Box<dyn std::error::Error>> {
        const SURFACELESS: egl::Enum = 0x31dd;
        // SAFETY: libEGL is the system's, and the surfaceless platform takes no native display.
        let (library, display) = unsafe {
            let library = egl::DynamicInstance::<egl::EGL1_5>::load_required()?;
            let display =
                library.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])?;
            (library, display)
        };
        library.initialize(display)?;
        library.bind_api(egl::OPENGL_API)?;
        let config =
            library.choose_first_config(display, &[egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::NONE])?;
        let version = [egl::CONTEXT_MAJOR_VERSION, 3, egl::CONTEXT_MINOR_VERSION, 3, egl::NONE];
        let context =
            library.create_context(display, config.ok_or("EGL has no configuration")?, None, &version)?;
        library.make_current(display, None, None, Some(context))?;
        // SAFETY: see the top of the file.
        unsafe {
            let gl = glow::Context::from_loader_function(|name| {
                library.get_proc_address(name).map_or(std::ptr::null(), |f| f as _)
            });
            let renderer = gl.get_parameter_string(glow::RENDERER);
            if !renderer.contains("llvmpipe") {
                return Err(format!("EGL chose {renderer}; set LIBGL_ALWAYS_SOFTWARE=1").into());
            }
            println!("{renderer}: {}", gl.get_parameter_string(glow::VERSION));
            let programs = [false, true].map(|textured| {
                let program = gl.create_program().unwrap();
                for (stage, source) in [(glow::VERTEX_SHADER, VERTEX), (glow::FRAGMENT_SHADER, PIXEL)] {
                    let shader = gl.create_shader(stage).unwrap();
                    gl.shader_source(shader, &format!("#version 330\n#define TEXTURED {textured}\n{source}"));
                    gl.compile_shader(shader);
                    gl.attach_shader(program, shader);
                }
                gl.link_program(program);
                assert!(gl.get_program_link_status(program), "{}", gl.get_program_info_log(program));
                program
            });
            Ok(Self { gl, programs, _library: library })
        }
    }

    pub fn load<'a>(&'a self, scene: &'a Scene) -> Llvmpipe<'a> {
        let drawn = self.framebuffer(scene, if scene.samples == Samples::Four { 4 } else { 0 });
        let resolved = if scene.samples == Samples::Four { self.framebuffer(scene, 0) } else { drawn };
        Llvmpipe {
            mesa: self,
            scene,
            parts: scene.parts.iter().map(|part| self.upload(part)).collect(),
            drawn,
            resolved,
        }
    }

    fn framebuffer(&self, scene: &Scene, samples: i32) -> glow::Framebuffer {
        let (gl, (width, height)) = (&self.gl, scene.size);
        // SAFETY: see the top of the file.
        unsafe {
            let framebuffer = gl.create_framebuffer().unwrap();
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
            for (format, place) in
                [(glow::RGBA8, glow::COLOR_ATTACHMENT0), (glow::DEPTH_COMPONENT24, glow::DEPTH_ATTACHMENT)]
            {
                let buffer = gl.create_renderbuffer().ok();
                gl.bind_renderbuffer(glow::RENDERBUFFER, buffer);
                gl.renderbuffer_storage_multisample(
                    glow::RENDERBUFFER,
                    samples,
                    format,
                    width as i32,
                    height as i32,
                );
                gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, place, glow::RENDERBUFFER, buffer);
            }
            framebuffer
        }
    }

    fn upload(
        &self,
        Surface { geometry, texels, .. }: &Surface,
    ) -> (glow::VertexArray, Option<glow::Texture>) {
        let gl = &self.gl;
        let attributes: [(&[u8], i32); 3] = [
            (bytemuck::cast_slice(&geometry.positions), 3),
            (bytemuck::cast_slice(&geometry.normals), 3),
            (bytemuck::cast_slice(&geometry.uvs), 2),
        ];
        // SAFETY: see the top of the file.
        unsafe {
            let array = gl.create_vertex_array().unwrap();
            gl.bind_vertex_array(Some(array));
            for (location, (bytes, floats)) in (0..).zip(attributes) {
                gl.bind_buffer(glow::ARRAY_BUFFER, gl.create_buffer().ok());
                gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytes, glow::STATIC_DRAW);
                gl.vertex_attrib_pointer_f32(location, floats, glow::FLOAT, false, 0, 0);
                gl.enable_vertex_attrib_array(location);
            }
            gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, gl.create_buffer().ok());
            gl.buffer_data_u8_slice(
                glow::ELEMENT_ARRAY_BUFFER,
                bytemuck::cast_slice(&geometry.indices),
                glow::STATIC_DRAW,
            );
            let texture = (!texels.is_empty()).then(|| {
                let (texture, side) = (gl.create_texture().unwrap(), TEXTURE_SIDE as i32);
                let pixels = glow::PixelUnpackData::Slice(Some(bytemuck::cast_slice(texels)));
                gl.bind_texture(glow::TEXTURE_2D, Some(texture));
                gl.tex_image_2d(
                    glow::TEXTURE_2D,
                    0,
                    glow::RGBA8 as i32,
                    side,
                    side,
                    0,
                    glow::BGRA,
                    glow::UNSIGNED_BYTE,
                    pixels,
                );
                gl.generate_mipmap(glow::TEXTURE_2D);
                gl.tex_parameter_i32(
                    glow::TEXTURE_2D,
                    glow::TEXTURE_MIN_FILTER,
                    glow::LINEAR_MIPMAP_LINEAR as i32,
                );
                texture
            });
            (array, texture)
        }
    }
}

pub struct Llvmpipe<'a> {
    mesa: &'a Mesa,
    scene: &'a Scene,
    parts: Vec<(glow::VertexArray, Option<glow::Texture>)>,
    drawn: glow::Framebuffer,
    resolved: glow::Framebuffer,
}

impl Contestant for Llvmpipe<'_> {
    fn draw(&mut self, view: &View) {
        let (gl, width, height) = (&self.mesa.gl, self.scene.size.0 as i32, self.scene.size.1 as i32);
        // OpenGL's first row is the bottom, and its near plane is at -w.
        let convention = Mat4::from_cols(Vec4::X, Vec4::NEG_Y, Vec4::Z * 2.0, Vec4::W - Vec4::Z);
        let (clip_from_world, view_from_world) =
            (convention * view.clip_from_world(), Mat3::from_mat4(view.view_from_world));
        // SAFETY: see the top of the file.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.drawn));
            gl.viewport(0, 0, width, height);
            gl.front_face(glow::CW);
            gl.enable(glow::DEPTH_TEST);
            if self.scene.cull == Cull::Back {
                gl.enable(glow::CULL_FACE)
            } else {
                gl.disable(glow::CULL_FACE)
            }
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            let uniforms = self.mesa.programs.map(|program| {
                let uniform = |name| gl.get_uniform_location(program, name);
                gl.use_program(Some(program));
                gl.uniform_matrix_4_f32_slice(
                    uniform("clip_from_world").as_ref(),
                    false,
                    &clip_from_world.to_cols_array(),
                );
                gl.uniform_matrix_3_f32_slice(
                    uniform("view_from_world").as_ref(),
                    false,
                    &view_from_world.to_cols_array(),
                );
                (uniform("base"), uniform("highlight"))
            });
            for (&(array, texture), Surface { geometry, material, .. }) in
                self.parts.iter().zip(&self.scene.parts)
            {
                let (base, highlight) = &uniforms[usize::from(texture.is_some())];
                gl.use_program(Some(self.mesa.programs[usize::from(texture.is_some())]));
                gl.uniform_3_f32_slice(base.as_ref(), &material.colour.truncate().to_array());
                gl.uniform_2_f32(highlight.as_ref(), material.specular.x.powi(2), material.shininess);
                gl.bind_texture(glow::TEXTURE_2D, texture);
                gl.bind_vertex_array(Some(array));
                gl.draw_elements(glow::TRIANGLES, geometry.indices.len() as i32, glow::UNSIGNED_INT, 0);
            }
            if self.resolved != self.drawn {
                gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(self.resolved));
                gl.blit_framebuffer(
                    0,
                    0,
                    width,
                    height,
                    0,
                    0,
                    width,
                    height,
                    glow::COLOR_BUFFER_BIT,
                    glow::NEAREST,
                );
            }
            gl.finish();
        }
    }

    fn picture(&mut self) -> Vec<u32> {
        let (gl, (width, height)) = (&self.mesa.gl, self.scene.size);
        let mut pixels = vec![0; width * height];
        // SAFETY: see the top of the file. The buffer holds exactly the rectangle that is read.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.resolved));
            let into = glow::PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut pixels)));
            gl.read_pixels(0, 0, width as i32, height as i32, glow::BGRA, glow::UNSIGNED_BYTE, into);
        }
        pixels
    }
}
