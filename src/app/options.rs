//! Applying the command line to a scene.

use std::path::Path;

use super::cli::Common;
use super::failure::{Failure, Result};
use super::lessons::Lesson;
use super::studio::{Controls, ViewKind};
use crate::scenes::{Scene, Setting, Value, Viewer, Viewpoint, catalogue, named};

pub const DEFAULT_SIZE: (usize, usize) = (1280, 720);

/// What a word on the command line stands for.
pub enum What {
    /// A scene, by its place in the names that were offered.
    Scene(usize),
    File,
}

/// The built-in scenes' names, and then that of the program's own.
pub fn scene_names(own_scene: Option<&dyn Scene>) -> Vec<&'static str> {
    catalogue::SCENES.iter().map(|&(name, _)| name).chain(own_scene.map(Scene::name)).collect()
}

pub fn identify(word: &Path, names: &[&str]) -> Result<What> {
    if let Some(index) = names.iter().position(|name| word.as_os_str().eq_ignore_ascii_case(name)) {
        return Ok(What::Scene(index));
    }
    if catalogue::scene_for(word).is_some() {
        return Ok(What::File);
    }
    let (name, kinds) = (word.display(), catalogue::file_kinds());
    Err(match word.metadata() {
        Ok(found) if found.is_dir() => Failure::fault(format!("{name} is a folder; name {kinds} in it")),
        Ok(_) => Failure::fault(format!("cannot show {name}: it must be {kinds}")),
        Err(_) => Failure::usage(format!(
            "there is no scene or file called {name}; name {}, {kinds}",
            names.join(", ")
        )),
    })
}

/// Starts rayon's pool, with this thread in it so that a small frame waits for no other to wake.
pub fn start_threads(common: &Common) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(common.threads.map_or(0, usize::from));
    // A program that calls `main_with` may have started a pool of its own, which serves as well.
    pool.use_current_thread().build_global().ok();
}

/// Every setting in force: the scene's, and then those that all scenes share.
pub fn all_settings<'a>(scene: &'a mut dyn Scene, controls: &'a mut Controls) -> Vec<Setting<'a>> {
    let mut settings = scene.settings();
    settings.extend(controls.settings());
    settings
}

pub fn apply_lesson(lesson: &Lesson, scene: &mut dyn Scene, controls: &mut Controls) {
    for (name, value) in lesson.settings() {
        set(scene, controls, name, value).expect("a lesson's settings are sound");
    }
    aim(lesson.viewpoint, scene).expect("a lesson's camera is sound");
    controls.shot.time = lesson.time;
}

pub fn apply(common: &Common, scene: &mut dyn Scene, controls: &mut Controls) -> Result {
    if scene.opens_in_ascii() {
        controls.view = ViewKind::Ascii;
    }
    if common.up.is_some() && scene.up().is_none() {
        return Err(Failure::usage("--up is for a model; name a model file"));
    }
    stand_up(common, scene);
    set_all(common, scene, controls, &[])?;
    hide(common, scene)?;
    aim(Viewpoint { eye: common.eye, target: common.target, fov: common.fov.map(|fov| fov as f32) }, scene)
}

/// Obeys `--set` and its shorthands, except for the settings that are `left_out`.
fn set_all(common: &Common, scene: &mut dyn Scene, controls: &mut Controls, left_out: &[&str]) -> Result {
    for (name, value) in common.shorthands().into_iter().filter_map(|(name, value)| Some((name, value?))) {
        set(scene, controls, name, value)
            .map_err(|cause| Failure::usage(format!("--{name} {value}: {cause}")))?;
    }
    for (name, value) in common.set.iter().filter(|(name, _)| !left_out.contains(&name.as_str())) {
        set(scene, controls, name, value)
            .map_err(|cause| Failure::usage(format!("--set {name}={value}: {cause}")))?;
    }
    Ok(())
}

/// Obeys the settings whose values are the same for every model, to find the bad ones before any is read.
pub fn try_on_any_model(common: &Common) -> Result<Controls> {
    let (mut viewer, mut controls) = (Viewer::default(), Controls::default());
    let lists = viewer.settings().into_iter().filter(|setting| matches!(setting.value, Value::List(_)));
    let names: Vec<_> = lists.map(|setting| setting.name).collect();
    set_all(common, &mut viewer, &mut controls, &names).map(|()| controls)
}

/// Whether `--set` moves one of the camera's settings off its default.
pub fn moves_camera(common: &Common, name: &str) -> bool {
    let last = common.set.iter().rfind(|(given, _)| given == name);
    last.is_some_and(|(_, value)| named::moves_camera(name, value))
}

/// Obeys `--only` and `--hide`.
fn hide(common: &Common, scene: &mut dyn Scene) -> Result {
    if common.only.is_empty() && common.hide.is_empty() {
        return Ok(());
    }
    let parts = Viewer::of(scene)
        .ok_or(Failure::usage("--hide and --only are for a model; name a model file"))?
        .parts();
    let find = |name: &String| {
        let absent = || {
            Failure::usage(format!(
                "the model has no part or material called {name}; `zview info` lists them"
            ))
        };
        Some(parts.find(name)).filter(|places| !places.is_empty()).ok_or_else(absent)
    };
    let [only, hidden] =
        [&common.only, &common.hide].map(|names| names.iter().map(find).collect::<Result<Vec<_>>>());
    parts.isolate(&only?.concat());
    hidden?.concat().into_iter().for_each(|place| parts.set_hidden(place, true));
    Ok(())
}

/// What a model loses to the simple light, unless that was asked for.
pub fn loss(common: &Common, scene: &mut dyn Scene) -> Option<&'static str> {
    let is_chosen = common.set.iter().any(|(name, _)| name == named::SHADING);
    Viewer::of(scene).filter(|_| !is_chosen)?.losses(common.environment.is_some())
}

/// Obeys `--up`, if the scene shows a model.
pub fn stand_up(common: &Common, scene: &mut dyn Scene) {
    if let Some((wanted, up)) = common.up.zip(scene.up()) {
        *up = wanted;
        scene.settings_changed();
    }
}

pub fn set(
    scene: &mut dyn Scene,
    controls: &mut Controls,
    name: &str,
    value: &str,
) -> std::result::Result<(), String> {
    let scene_name = scene.name();
    let mut settings = all_settings(scene, controls);
    let Some(setting) = settings.iter_mut().find(|setting| setting.name == name) else {
        let names: Vec<_> = settings.iter().map(|setting| setting.name).collect();
        return Err(format!("{scene_name} has no such setting; it has {}", names.join(", ")));
    };
    setting.value.parse(value).ok_or_else(|| format!("{name} must be {}", setting.value.allowed()))?;
    drop(settings);
    scene.settings_changed();
    Ok(())
}

fn aim(viewpoint: Viewpoint, scene: &mut dyn Scene) -> Result {
    if viewpoint == Viewpoint::default() {
        return Ok(());
    }
    let Some(orbit) = scene.orbit() else {
        let names = scene.settings().iter().map(|setting| setting.name).collect::<Vec<_>>().join(", ");
        return Err(Failure::usage(format!(
            "--eye, --target and --fov do not apply to {}; use --set with {names}",
            scene.name()
        )));
    };
    let Viewpoint { eye, target, fov } = orbit.viewpoint;
    orbit.viewpoint = Viewpoint {
        eye: viewpoint.eye.or(eye),
        target: viewpoint.target.or(target),
        fov: viewpoint.fov.or(fov),
    };
    if orbit.camera().eye == orbit.camera().target {
        return Err(Failure::usage("--eye is at the target, so it looks nowhere; move --eye or --target"));
    }
    Ok(())
}

/// Refuses options that do not go with what is named.
pub fn check(common: &Common, what: &[impl AsRef<Path>]) -> Result {
    if let Some(Lesson { scene, .. }) = common.lesson()
        && what.iter().any(|word| !word.as_ref().as_os_str().eq_ignore_ascii_case(scene))
    {
        return Err(Failure::usage(format!("that lesson is in the scene {scene}; name that, or nothing")));
    }
    let sets = |name| moves_camera(common, name);
    if sets(named::CAMERA)
        && (common.eye.or(common.target).is_some()
            || common.fov.is_some()
            || sets(named::SIDE)
            || sets(named::PARALLEL))
    {
        return Err(Failure::usage(
            "a file's camera has its own place and lens; leave out --eye, --target, --fov, from and parallel",
        ));
    }
    if common.texture.is_some() && !what.iter().any(|word| crate::import::Format::of(word.as_ref()).is_some())
    {
        return Err(Failure::usage("--texture is for a model; name a model file as well"));
    }
    Ok(())
}
