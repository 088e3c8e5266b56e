//! A private X server with zview's window on it, and a hand to work it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use image::RgbaImage;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    self, AtomEnum, ConfigureWindowAux, ConnectionExt as _, ImageFormat, InputFocus, MapState,
};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;

use crate::support::*;

pub const ESCAPE: char = '\u{ff1b}';
pub const TAB: char = '\u{ff09}';
pub const ENTER: char = '\u{ff0d}';
/// Left, up, right and down.
pub const ARROWS: [char; 4] = ['\u{ff51}', '\u{ff52}', '\u{ff53}', '\u{ff54}'];

/// Starts an X server with these options, and gives its name.
pub fn start_server(options: &str) -> (Process, String) {
    let mut command = Command::new("Xvfb");
    command.args("-displayfd 1 -nolisten tcp -noreset".split(' ').chain(options.split(' ')));
    let mut server = Process(command.stdout(Stdio::piped()).spawn().expect("Xvfb is installed"));
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (server, format!(":{number}"))
}

pub struct Desktop {
    pub program: Process,
    connection: RustConnection,
    window: u32,
    _server: Process,
}

impl Desktop {
    pub fn open(folder: &Folder, arguments: &str) -> Self {
        Self::open_with_depth(folder, arguments, 24)
    }

    pub fn open_with_depth(folder: &Folder, arguments: &str, depth: u8) -> Self {
        let (server, display) = start_server(&format!("-screen 0 1400x900x{depth}"));
        let mut command = folder.command(arguments);
        command.env("DISPLAY", &display).env("XMODIFIERS", "@im=absent").stdout(Stdio::null());
        let (program, connection) =
            (Process(command.spawn().unwrap()), x11rb::connect(Some(&display)).unwrap().0);
        let mut window = None;
        eventually("the window opened", || {
            let windows =
                connection.query_tree(connection.setup().roots[0].root).unwrap().reply().unwrap().children;
            let is_shown = |&id: &u32| {
                connection
                    .get_window_attributes(id)
                    .unwrap()
                    .reply()
                    .is_ok_and(|it| it.map_state == MapState::VIEWABLE)
            };
            window = windows.into_iter().find(is_shown);
            window.is_some()
        });
        let desktop = Self { program, connection, window: window.unwrap(), _server: server };
        desktop.connection.configure_window(desktop.window, &ConfigureWindowAux::new().x(0).y(0)).unwrap();
        desktop.connection.set_input_focus(InputFocus::NONE, desktop.window, 0u32).unwrap();
        eventually("the first picture came", || desktop.picture()[(0, 0)][2] > 0);
        desktop
    }

    pub fn title(&self) -> String {
        String::from_utf8(self.property("WM_NAME")).unwrap()
    }

    pub fn property(&self, name: &str) -> Vec<u8> {
        let name = self.connection.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        self.connection
            .get_property(false, self.window, name, AtomEnum::ANY, 0, 256)
            .unwrap()
            .reply()
            .unwrap()
            .value
    }

    /// The colour that the screen shows at a point, whatever its depth.
    pub fn shown_at(&self, x: i16, y: i16) -> [u8; 3] {
        let screen = &self.connection.setup().roots[0];
        let image = self.connection.get_image(ImageFormat::Z_PIXMAP, screen.root, x, y, 1, 1, u32::MAX);
        let pixel = u32::from_le_bytes(image.unwrap().reply().unwrap().data.try_into().unwrap());
        let pixel = pixel & u32::MAX >> (32 - screen.root_depth);
        let colour =
            self.connection.query_colors(screen.default_colormap, &[pixel]).unwrap().reply().unwrap().colors
                [0];
        [colour.red, colour.green, colour.blue].map(|part| (part >> 8) as u8)
    }

    /// What is right of the panel and above the status line, at the default size.
    pub fn scene(&self) -> RgbaImage {
        image::imageops::crop_imm(&self.picture(), 280, 0, 1000, 700).to_image()
    }

    pub fn picture(&self) -> RgbaImage {
        let size = self.connection.get_geometry(self.window).unwrap().reply().unwrap();
        let (width, height) = (size.width, size.height);
        let image = self.connection.get_image(ImageFormat::Z_PIXMAP, self.window, 0, 0, width, height, !0);
        let bytes = image.unwrap().reply().unwrap().data;
        let pixels = bytes.as_chunks().0.iter().flat_map(|&[b, g, r, _]| [r, g, b, 255]);
        RgbaImage::from_raw(width.into(), height.into(), pixels.collect()).unwrap()
    }

    pub fn resize(&self, width: u32, height: u32) {
        self.connection
            .configure_window(self.window, &ConfigureWindowAux::new().width(width).height(height))
            .unwrap()
            .check()
            .unwrap();
    }

    /// Presses or releases the key whose X keysym is this character's code.
    pub fn hold(&self, key: char, is_down: bool) {
        let (first, last) = (self.connection.setup().min_keycode, self.connection.setup().max_keycode);
        let map = self.connection.get_keyboard_mapping(first, last - first + 1).unwrap().reply().unwrap();
        let place = map
            .keysyms
            .chunks(map.keysyms_per_keycode.into())
            .position(|symbols| symbols[0] == u32::from(key));
        self.fake(
            if is_down { xproto::KEY_PRESS_EVENT } else { xproto::KEY_RELEASE_EVENT },
            first + place.unwrap() as u8,
            (0, 0),
        );
    }

    pub fn tap(&self, key: char) {
        self.hold(key, true);
        self.hold(key, false);
    }

    pub fn move_to(&self, point: (i16, i16)) {
        self.fake(xproto::MOTION_NOTIFY_EVENT, 0, point);
    }

    pub fn button(&self, button: u8, is_down: bool) {
        self.fake(
            if is_down { xproto::BUTTON_PRESS_EVENT } else { xproto::BUTTON_RELEASE_EVENT },
            button,
            (0, 0),
        );
    }

    /// With no time at all between the press and the release.
    pub fn click(&self, point: (i16, i16)) {
        self.move_to(point);
        self.button(1, true);
        self.button(1, false);
    }

    /// At a person's pace, since the program sees the mouse only once a frame.
    pub fn drag(&self, from: (i16, i16), to: (i16, i16)) {
        let steps: [&dyn Fn(); 4] =
            [&|| self.move_to(from), &|| self.button(1, true), &|| self.move_to(to), &|| {
                self.button(1, false)
            }];
        for step in steps {
            step();
            std::thread::sleep(Duration::from_millis(150));
        }
    }

    /// Does something, and waits for more than `share` of the scene to change.
    #[track_caller]
    pub fn assert_changes(&self, what: &str, share: f64, act: impl FnOnce()) {
        std::thread::sleep(Duration::from_millis(200));
        let before = self.scene();
        act();
        eventually(&format!("{what} changed the scene"), || difference(&before, &self.scene()) > share);
    }

    fn fake(&self, kind: u8, detail: u8, (x, y): (i16, i16)) {
        self.connection
            .xtest_fake_input(kind, detail, 0, self.connection.setup().roots[0].root, x, y, 0)
            .unwrap()
            .check()
            .unwrap();
    }
}
