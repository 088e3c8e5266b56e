//! A model's parts and materials, each of which can be hidden.

use std::collections::{HashMap, VecDeque};

use crate::model::{Change, Child, Model, Pose};

/// A part or a material.
pub struct Entry {
    pub name: String,
    pub is_material: bool,
    /// Among its kind, from 1.
    number: usize,
    pub is_hidden: bool,
}

impl Entry {
    fn new(name: &str, is_material: bool, number: usize) -> Self {
        let entry = Self { name: name.into(), is_material, number, is_hidden: false };
        if name.is_empty() { Self { name: entry.label(), ..entry } } else { entry }
    }

    /// A name that no other has, such as `part 3`.
    pub fn label(&self) -> String {
        format!("{} {}", self.kind(), self.number)
    }

    /// Its kind, and its name if it has one of its own: `part lid`, or else `part 3`.
    pub(super) fn title(&self) -> String {
        if self.name == self.label() { self.label() } else { format!("{} {}", self.kind(), self.name) }
    }

    fn kind(&self) -> &'static str {
        if self.is_material { "material" } else { "part" }
    }
}

#[derive(Default)]
pub struct Parts {
    /// The parts in the order of the model's objects, and then the materials.
    entries: Vec<Entry>,
    /// Each mesh's part and material, as places in `entries`.
    owners: Vec<[usize; 2]>,
    /// Counts the changes to what is hidden.
    version: u64,
}

impl Parts {
    pub fn new(model: &Model) -> Self {
        let mut entries: Vec<_> = (1..)
            .zip(&model.objects)
            .map(|(number, object)| Entry::new(&object.name, false, number))
            .collect();
        let (mut owners, mut known) = (vec![[0; 2]; model.parts().len()], HashMap::new());
        for (part, object) in model.objects.iter().enumerate() {
            for mesh in object.meshes.clone() {
                // A reader may make several materials of one, which then share its name.
                let material = model.material_of(mesh);
                let name = crate::import::printable(&model.materials()[material].name);
                let place =
                    *known.entry((name.is_empty().then_some(material), name.clone())).or_insert_with(|| {
                        entries.push(Entry::new(&name, true, entries.len() + 1 - model.objects.len()));
                        entries.len() - 1
                    });
                owners[mesh] = [part, place];
            }
        }
        Self { entries, owners, version: 0 }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// A mesh's part and material.
    pub fn of_mesh(&self, mesh: usize) -> [&Entry; 2] {
        self.owners[mesh].map(|place| &self.entries[place])
    }

    pub(super) fn version(&self) -> u64 {
        self.version
    }

    /// The places of the entries that go by this name or label. A number is a part's.
    pub fn find(&self, name: &str) -> Vec<usize> {
        let places = |is_it: &dyn Fn(&Entry) -> bool| -> Vec<usize> {
            (0..self.entries.len()).filter(|&place| is_it(&self.entries[place])).collect()
        };
        let labelled = places(&|entry| entry.label() == name);
        let named = places(&|entry| entry.name == name && !entry.is_material);
        let materials = places(&|entry| entry.name == name);
        let numbered = places(&|entry| !entry.is_material && name.parse() == Ok(entry.number));
        [labelled, named, materials, numbered].into_iter().find(|found| !found.is_empty()).unwrap_or_default()
    }

    pub fn set_hidden(&mut self, place: usize, is_hidden: bool) {
        self.entries[place].is_hidden = is_hidden;
        self.version += 1;
    }

    /// Hides the others of these entries' kinds, and nothing else. So with none, everything shows.
    pub fn isolate(&mut self, places: &[usize]) {
        let has_kind =
            [false, true].map(|kind| places.iter().any(|&place| self.entries[place].is_material == kind));
        self.entries.iter_mut().for_each(|entry| entry.is_hidden = has_kind[usize::from(entry.is_material)]);
        places.iter().for_each(|&place| self.entries[place].is_hidden = false);
        self.version += 1;
    }

    /// Lists a new version of the model, and hides again what was hidden.
    pub(super) fn relist(&mut self, model: &Model) {
        let earlier = std::mem::replace(self, Self { version: self.version + 1, ..Self::new(model) });
        // Namesakes are told apart by their order.
        let mut namesakes = HashMap::<_, VecDeque<_>>::new();
        for entry in earlier.entries {
            namesakes.entry((entry.name, entry.is_material)).or_default().push_back(entry.is_hidden);
        }
        for entry in &mut self.entries {
            let were_hidden = namesakes.get_mut(&(entry.name.clone(), entry.is_material));
            entry.is_hidden = were_hidden.and_then(VecDeque::pop_front).unwrap_or(false);
        }
    }

    pub fn hidden(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.is_hidden)
    }

    /// The pose without what is hidden.
    pub(super) fn leave_out<'a>(&self, pose: Pose<'a>) -> Pose<'a> {
        let (Child::Node(root), Some(_)) = (pose.model().root(), self.hidden().next()) else { return pose };
        let mut changes = Vec::new();
        for node in 0..=root {
            for (index, placement) in pose.node(node).placements.iter().enumerate() {
                if let Child::Mesh(mesh) = placement.child
                    && self.of_mesh(mesh as usize).iter().any(|entry| entry.is_hidden)
                {
                    changes.push((Child::Node(node), index, Change::Hide));
                }
            }
        }
        pose.with(changes)
    }
}

/// Gives each part materials of its own, so that a pixel's material tells its part. Says which part,
/// from 1, each material then belongs to.
pub(super) fn separate(model: &mut Model) -> Vec<u32> {
    let mut owners = vec![0; model.materials().len()];
    for (part, meshes) in
        (1..).zip(model.objects.iter().map(|object| object.meshes.clone()).collect::<Vec<_>>())
    {
        for mesh in meshes {
            let material = model.material_of(mesh);
            if owners[material] == 0 || owners[material] == part {
                owners[material] = part;
            } else {
                let copy = model.add_material(model.materials()[material].clone());
                model.set_material(mesh, copy);
                owners.push(part);
            }
        }
    }
    owners
}
