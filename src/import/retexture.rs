//! Giving a model a texture that its file does not name.

use std::path::Path;
use std::sync::Arc;

use super::{Error, Loaded, load_texture, printable};
use crate::{Material, Model};

impl Loaded<Model> {
    /// Puts a picture on the meshes that have texture coordinates: on those that lack a texture, or if
    /// none does, on all. `MATERIAL=FILE` puts it on one material's, unless a file has that whole name.
    pub fn retexture(&mut self, choice: &Path) -> Result<(), Error> {
        let named = choice.to_str().filter(|_| !choice.exists()).and_then(|choice| choice.split_once('='));
        let (name, path) = named.map_or((None, choice), |(name, file)| (Some(name), Path::new(file)));
        let texture = Arc::new(load_texture(path)?);
        self.files.push(path.into());

        let model = &mut self.value;
        let mapped = || model.parts().enumerate().filter(|(_, (mesh, _))| mesh.has_uvs());
        let has_bare = mapped().any(|(_, (_, material))| material.texture.is_none());
        let is_chosen = |material: &Material| match name {
            Some(name) => material.name == name,
            None => !has_bare || material.texture.is_none(),
        };
        let chosen: Vec<_> = (mapped().filter(|(_, (_, material))| is_chosen(material)))
            .map(|(mesh, _)| (mesh, model.material_of(mesh)))
            .collect();
        if chosen.is_empty() {
            let whose = name.map_or("of the model".into(), |name| format!("with a material called {name}"));
            let warning = format!("{} is not used: no part {whose} has texture coordinates", path.display());
            self.warnings.push(printable(&warning));
        }
        // A material may also be on meshes with no coordinates, which keep it as it is.
        let mut copies = vec![None; model.materials().len()];
        for (mesh, old) in chosen {
            let new = *copies[old].get_or_insert_with(|| {
                let Material { colour, blend, texture, .. } = Material::textured(texture.clone());
                model.add_material(Material { colour, blend, texture, ..model.materials()[old].clone() })
            });
            model.set_material(mesh, new);
        }
        Ok(())
    }
}
