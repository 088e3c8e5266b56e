//! What minifb leaves undone on X11. This goes through Xlib as minifb does, so both reach the same display.

use std::ffi::c_int;
use std::ptr;

use x11_dl::xlib::{self, Xlib};

use super::events::Click;
use crate::frame::MAX_SIDE;

/// Launchers find their windows by this: see `StartupWMClass` in `zview.desktop`.
const CLASS: &[u8; 6] = b"zview\0";

pub struct Display {
    xlib: Xlib,
    connection: *mut xlib::Display,
}

impl Display {
    pub fn open() -> Result<Self, String> {
        let xlib = Xlib::open().map_err(|error| format!("cannot load Xlib: {error}"))?;
        // SAFETY: a null name stands for `DISPLAY`.
        let connection = unsafe {
            (xlib.XInitThreads)();
            (xlib.XOpenDisplay)(ptr::null())
        };
        if connection.is_null() {
            return Err("the display does not answer".into());
        }
        Ok(Self { xlib, connection })
    }

    /// minifb writes 8 bits a channel whatever the display has: it crashes on 16 bits and garbles 30.
    /// A window with alpha has those 8 bits on any display, and the server converts them.
    pub fn needs_alpha(&self) -> Result<bool, String> {
        // SAFETY: the connection is open, and it owns its default visual.
        let (screen, depth, usual) = unsafe {
            let screen = (self.xlib.XDefaultScreen)(self.connection);
            let usual = *(self.xlib.XDefaultVisual)(self.connection, screen);
            (screen, (self.xlib.XDefaultDepth)(self.connection, screen), usual)
        };
        if depth == 24 && self.takes_our_pixels(depth, &usual) {
            Ok(false)
        } else if self.visual_with_alpha(screen).is_some_and(|visual| self.takes_our_pixels(32, &visual)) {
            Ok(true)
        } else {
            Err(format!("the display has {depth}-bit colour, and zview needs 24"))
        }
    }

    /// Tells the window manager the window's class, takes back any request for no border, and starts
    /// listening for [`clicks`](Self::clicks).
    pub fn introduce(&self, window: &mut minifb::Window) {
        // This waits for the server, so that minifb's requests come before ours.
        window.update();
        let (window, mut class) = (window.get_window_handle() as xlib::Window, *CLASS);
        let name = class.as_mut_ptr().cast();
        // SAFETY: on X11 the handle is the window's number, and the names outlive the calls.
        unsafe {
            (self.xlib.XSetClassHint)(
                self.connection,
                window,
                &mut xlib::XClassHint { res_name: name, res_class: name },
            );
            let hints = (self.xlib.XInternAtom)(self.connection, c"_MOTIF_WM_HINTS".as_ptr(), xlib::False);
            (self.xlib.XDeleteProperty)(self.connection, window, hints);
        }
        // Only one connection may hear a window's buttons, and minifb's does. So an unseen child covers it.
        // SAFETY: all zeros is a valid `XSetWindowAttributes`, and a null visual stands for the parent's.
        unsafe {
            let (event_mask, side) = (xlib::ButtonPressMask | xlib::ButtonReleaseMask, MAX_SIDE as u32);
            let mut wishes = xlib::XSetWindowAttributes { event_mask, ..std::mem::zeroed() };
            let (class, visual) = (xlib::InputOnly as u32, ptr::null_mut());
            let (create, connection, mask) = (self.xlib.XCreateWindow, self.connection, xlib::CWEventMask);
            let child = create(connection, window, 0, 0, side, side, 0, 0, class, visual, mask, &mut wishes);
            (self.xlib.XMapWindow)(connection, child);
            (self.xlib.XSync)(connection, xlib::False);
        }
    }

    /// The presses and releases since the last call, in order.
    pub fn clicks(&self) -> Vec<Click> {
        // SAFETY: the connection is open, all zeros is a valid `XEvent`, and the mask admits only buttons.
        let next = || unsafe {
            let (mut event, mask) =
                (std::mem::zeroed::<xlib::XEvent>(), xlib::ButtonPressMask | xlib::ButtonReleaseMask);
            ((self.xlib.XCheckMaskEvent)(self.connection, mask, &mut event) != 0).then_some(event.button)
        };
        let click = |event: xlib::XButtonEvent| Click {
            button: event.button,
            is_down: event.type_ == xlib::ButtonPress,
            position: glam::vec2(event.x as f32, event.y as f32),
        };
        std::iter::from_fn(next).map(click).collect()
    }

    /// The one that minifb would choose.
    fn visual_with_alpha(&self, screen: c_int) -> Option<xlib::Visual> {
        // SAFETY: all zeros is a valid `XVisualInfo`, and a match points it at a visual of the connection.
        unsafe {
            let mut found = std::mem::zeroed();
            ((self.xlib.XMatchVisualInfo)(self.connection, screen, 32, xlib::TrueColor, &mut found) != 0)
                .then(|| *found.visual)
        }
    }

    fn takes_our_pixels(&self, depth: c_int, visual: &xlib::Visual) -> bool {
        // SAFETY: Xlib gives a list of `count` formats, or null, for us to free.
        let has_whole_words = unsafe {
            let mut count = 0;
            let formats = (self.xlib.XListPixmapFormats)(self.connection, &mut count);
            let mut listed =
                (0..if formats.is_null() { 0 } else { count as usize }).map(|index| *formats.add(index));
            let is_listed = listed.any(|format| (format.depth, format.bits_per_pixel) == (depth, 32));
            (self.xlib.XFree)(formats.cast());
            is_listed
        };
        has_whole_words && [visual.red_mask, visual.green_mask, visual.blue_mask] == [0xff_0000, 0xff00, 0xff]
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        // SAFETY: the connection is open, and is not used again.
        unsafe { (self.xlib.XCloseDisplay)(self.connection) };
    }
}
