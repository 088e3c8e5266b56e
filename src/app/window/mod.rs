//! The window: read events, move the session on, draw, present, and wait for the next frame.

mod band;
mod damage;
mod dialog;
mod events;
mod interface;
mod opening;
mod painter;
mod panel;
mod router;
mod sidebar;
mod widgets;
#[cfg(all(unix, not(target_os = "macos")))]
mod x11;

use std::time::{Duration, Instant};

use minifb::{ScaleMode, Window, WindowOptions};

use self::events::{Clicks, Event, Events};
use self::interface::Interface;
use super::failure::{Failure, Result};
use super::session::{Note, Pointer, Session};
use crate::frame::{Colour, MAX_SIDE};

const FRAME: Duration = Duration::from_micros(16_667);
/// minifb does not say when the window has been uncovered, so a still picture is sent again this often.
const REFRESH: Duration = Duration::from_millis(500);

pub fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || std::env::var_os("DISPLAY").is_some_and(|name| !name.is_empty())
}

/// minifb crashes if `XMODIFIERS` names an input method that is not running. Changing this process's
/// environment is unsound once it has threads, so it starts afresh instead.
pub fn leave_input_method() -> Result {
    #[cfg(all(unix, not(target_os = "macos")))]
    if std::env::var_os("XMODIFIERS")
        .is_some_and(|modifiers| !modifiers.is_empty() && modifiers != "@im=none")
    {
        use std::os::unix::process::CommandExt;
        let mut command = std::process::Command::new(std::env::current_exe().map_err(Failure::fault)?);
        let error = command.args(std::env::args_os().skip(1)).env("XMODIFIERS", "@im=none").exec();
        return Err(Failure::fault(format!("cannot restart ({error}); run with XMODIFIERS=@im=none")));
    }
    Ok(())
}

pub struct Opened {
    window: Window,
    /// Whether the display heeds each pixel's alpha.
    has_alpha: bool,
    clicks: Option<Clicks>,
}

pub fn open(session: &Session, (width, height): (usize, usize)) -> Result<Opened> {
    let create = |has_alpha| {
        let options = WindowOptions {
            resize: true,
            scale_mode: ScaleMode::UpperLeft,
            transparency: has_alpha,
            // minifb gives alpha only to a window without a border.
            borderless: has_alpha,
            ..WindowOptions::default()
        };
        let window = Window::new(&session.title(), width, height, options);
        window.map(|window| Opened { window, has_alpha, clicks: None }).map_err(|error| error.to_string())
    };
    let opened = cfg_select! {
        all(unix, not(target_os = "macos")) => x11::Display::open().and_then(|display| {
            let mut opened = create(display.needs_alpha()?)?;
            display.introduce(&mut opened.window);
            opened.clicks = Some(Box::new(move || display.clicks()));
            Ok(opened)
        }),
        _ => create(false),
    };
    opened.map_err(|cause| {
        Failure::fault(format!(
            "no window could be opened ({cause}); to draw to a file, use: zview render WHAT -o picture.png"
        ))
    })
}

pub fn run(mut session: Session, Opened { mut window, has_alpha, clicks }: Opened) -> Result {
    let mut title = session.title();
    // Its own limiter sleeps after reading input, which adds a frame of lag.
    window.set_target_fps(0);
    let (mut events, mut interface) = (Events::new(&mut window, clicks), Interface::new());
    let (mut presented, mut opaque) = (Instant::now(), Vec::new());

    while window.is_open() && !session.is_over {
        let start = Instant::now();
        window.update();
        events.collect(&window);
        events.take().into_iter().for_each(|event| interface.handle(event, &mut session));
        let is_stale = session.update()?;

        let (width, height) = window.get_size();
        let size = (width.clamp(1, MAX_SIDE), height.clamp(1, MAX_SIDE));
        let has_changed = interface.draw(&mut session, size, is_stale);
        if title != session.title() {
            title = session.title();
            window.set_title(&title);
        }
        if has_changed || presented.elapsed() > REFRESH {
            let mut pixels = interface.screen().colours();
            if has_alpha {
                opaque.clear();
                opaque.extend(pixels.iter().map(|pixel| pixel | Colour::BLACK.0));
                pixels = &opaque;
            }
            window.update_with_buffer(pixels, size.0, size.1).map_err(Failure::fault)?;
            events.collect(&window);
            presented = start;
        }
        session.notes.take().into_iter().for_each(Note::print);
        std::thread::sleep(FRAME.saturating_sub(start.elapsed()));
    }
    Ok(())
}

/// Makes the window's frames, with the help open and the pointer going down the panel, but opens no window.
pub fn rehearsal(session: &mut Session, size: (usize, usize)) -> impl FnMut(&mut Session) + use<> {
    let (mut interface, mut position) = (Interface::new(), glam::vec2(150.0, 0.0));
    session.shows_help = true;
    move |session| {
        position.y = (position.y + 11.0) % size.1 as f32;
        interface.handle(Event::Pointer(Pointer { position, ..Pointer::default() }), session);
        interface.draw(session, size, true);
    }
}
