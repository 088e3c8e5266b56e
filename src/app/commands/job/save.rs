//! Handing a job's picture, camera and maps to their outputs.

use super::Job;
use crate::app::commands::cameras::{self, Camera};
use crate::app::failure::{Failure, Result};
use crate::app::output::{self, Format, Gif, Series};
use crate::stock::Diagnostic;
use crate::view::text;

impl Job<'_> {
    /// Saves what was last drawn, as frame `index` of an animation at `fps`.
    pub fn save(&mut self, index: u32, fps: f64, is_last: bool) -> Result {
        let camera = self.outputs.cameras.is_some().then(|| self.camera_used()).transpose()?;
        self.save_picture(index, fps, is_last)?;
        camera.map_or(Ok(()), |camera| self.save_camera(camera, index, is_last))?;
        self.save_maps(index)?;
        self.outputs.all_mut().for_each(|series| series.end_frame(is_last, self.press));
        self.press.end_frame(self.size.0 * self.size.1)?;
        // Text has no encoding to share among threads, and someone may be watching it.
        if self.outputs.format == Format::Text { self.press.flush() } else { Ok(()) }
    }

    fn save_picture(&mut self, index: u32, fps: f64, is_last: bool) -> Result {
        let Some(series) = wanted(&mut self.outputs.picture) else { return Ok(()) };
        let picture = self.page.as_ref().map_or(self.studio.picture(), |page| &page.frame);
        let ends_file = is_last || !series.is_joined();
        match self.outputs.format {
            Format::Text => {
                let words = [self.studio.readout(self.scene.as_ref()), self.caption.clone()].concat();
                let mut text = self.cells.text();
                text.extend(text::wrap(words, self.size.0).into_iter().map(|(line, _)| line + "\n"));
                series.write(index, true, self.press, output::text(text))
            }
            Format::Gif => series.destination(index, false, self.press)?.write(|out| {
                self.gif.get_or_insert_with(|| Gif::new(self.size)).push(picture, index, fps, out)?;
                self.gif.take_if(|_| ends_file).map_or(Ok(()), |gif| gif.finish(out))
            }),
            format => series.write(index, false, self.press, output::picture(picture, format)),
        }
    }

    fn camera_used(&mut self) -> Result<Camera> {
        let mount =
            self.scene.orbit().and_then(|orbit| orbit.last_used()).filter(|mount| !mount.lens.parallel);
        let mount = mount
            .ok_or(Failure::usage("--save-cameras is for a model or a mesh scene, seen in perspective"))?;
        let frame = self.studio.scene_frame();
        Ok(Camera { mount, size: (frame.width(), frame.height()) })
    }

    fn save_camera(&mut self, camera: Camera, index: u32, is_last: bool) -> Result {
        let Some(series) = wanted(&mut self.outputs.cameras) else { return Ok(()) };
        // The picture's path is measured from there.
        series.make_folder()?;
        let file = self.outputs.picture.as_ref().filter(|picture| !picture.is_stream());
        let picture = file.map(|picture| picture.name_of(index));
        self.cameras_used.push(camera.to_json(picture.as_deref(), series.name()));
        if is_last || !series.is_joined() {
            let document = cameras::document(std::mem::take(&mut self.cameras_used));
            series.write(index, true, self.press, output::text(format!("{document:#}\n")))?;
        }
        Ok(())
    }

    /// None of four samples lies at the pixel's centre, so maps have passes of their own.
    fn save_maps(&mut self, index: u32) -> Result {
        let (studio, scene, press) = (&mut *self.studio, self.scene.as_mut(), &mut *self.press);
        let [mut depth, normals, ids] =
            [&mut self.outputs.depth, &mut self.outputs.normals, &mut self.outputs.ids].map(wanted);
        if let Some(normals) = normals {
            let rough = studio.draw_data(scene, Diagnostic::Normals).colours().to_vec();
            let frame = studio.draw_data(scene, Diagnostic::FineNormals);
            depth.take().map_or(Ok(()), |depth| depth.write(index, false, press, output::depth(frame)))?;
            normals.write(index, false, press, output::normals(rough, frame))?;
        }
        if depth.is_some() || ids.is_some() {
            let frame = studio.draw_data(scene, Diagnostic::Materials);
            depth.map_or(Ok(()), |depth| depth.write(index, false, press, output::depth(frame)))?;
            ids.map_or(Ok(()), |ids| ids.write(index, false, press, output::ids(frame, &self.owners)))?;
        }
        Ok(())
    }
}

fn wanted(series: &mut Option<Series>) -> Option<&mut Series> {
    series.as_mut().filter(|series| !series.is_abandoned())
}
