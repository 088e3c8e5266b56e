//! One use of a node or a mesh, placed relative to the camera.

use glam::{DAffine3, Mat4, Vec4};

use super::detail::{self, Scope};
use crate::mesh::{Branch, Mesh, Tree};
use crate::model::Child;
use crate::model::sampling::{Request, Slot};
use crate::raster::draw::{Cull, Posed, Sampling, Subject};
use crate::raster::plan::{Brush, Plan};
use crate::raster::shader::{Placed, Side};

#[derive(Clone, Copy)]
pub(crate) struct Instance {
    pub step: u32,
    /// In a draw of one mesh, the number means nothing.
    pub child: Child,
    /// The samples that it shows in place of a part of the child, and which of their meshes.
    stand_in: Option<(Slot, u32)>,
    /// Whether it may be left out where it could only show through chinks.
    pub is_loose: bool,
    /// For a mesh that bends, how often its primitives are halved.
    coarseness: u8,
    brush: u32,
    /// How many instances of its draw come before it, and how many primitives of its pass.
    pub number: u64,
    first_primitive: u64,
    /// Far-off offsets cancel in `f64`, so only what is left of them is narrowed.
    view_from_local: DAffine3,
    /// A shader that promises no matrix has none.
    pub clip_from_local: Option<Mat4>,
    mirrored: bool,
    /// If a side is culled, a face at `p` with normal `n` is culled where `n . (p w + xyz)` is positive.
    pub culled_toward: Option<Vec4>,
}

/// A cluster of an instance, with all that is needed to draw it.
#[derive(Clone, Copy)]
pub(crate) struct Shown<'a> {
    pub placed: Placed<'a>,
    pub instance: &'a Instance,
    pub brush: &'a Brush<'a>,
    /// How many of its primitives to draw.
    pub primitives: usize,
}

impl Shown<'_> {
    pub fn side(&self) -> Side {
        Side { topology: self.brush.topology, mirrored: self.instance.mirrored }
    }

    /// Instances share a key if their pixels can be shaded together.
    pub fn shading_key(&self) -> (u32, bool) {
        (self.instance.brush, self.instance.mirrored)
    }
}

impl Instance {
    /// All that one of the plan's steps draws.
    pub fn root(plan: &Plan, number: u32) -> Self {
        let step = &plan.steps[number as usize];
        let root = Self {
            step: number,
            child: Child::Mesh(0),
            stand_in: None,
            is_loose: step.draw.state.sampling.is_some_and(|sampling| sampling.is_foliage),
            coarseness: 0,
            brush: step.first_brush,
            number: 0,
            first_primitive: step.first_primitive,
            view_from_local: DAffine3::IDENTITY,
            clip_from_local: None,
            mirrored: step.draw.state.mirrored,
            culled_toward: None,
        };
        match &step.draw.subject {
            Subject::Mesh(_, program) => {
                Self { clip_from_local: program.promised_matrix(), ..root }.with_culling(plan)
            }
            Subject::Model(posed) => Self {
                child: posed.pose.model().root(),
                view_from_local: posed.view_from_model,
                clip_from_local: Some(posed.clip_from(&posed.view_from_model)),
                ..root
            },
        }
    }

    /// What one of this node's placements places. A mesh has none.
    #[inline(always)]
    pub fn placement(&self, plan: &Plan, index: u32) -> Option<Self> {
        let step = &plan.steps[self.step as usize];
        let (Subject::Model(posed), Child::Node(node), None) =
            (&step.draw.subject, self.child, self.stand_in)
        else {
            return None;
        };
        let node = posed.pose.node(node);
        let (placement, before) = (&node.placements[index as usize], node.before[index as usize]);
        let view_from_local = self.view_from_local * placement.parent_from_child;
        let clip_from_local = posed.clip_from(&view_from_local);
        let mut below = Self {
            child: placement.child,
            number: self.number.saturating_add(before.instances),
            first_primitive: self.first_primitive.saturating_add(before.primitives),
            view_from_local,
            clip_from_local: Some(clip_from_local),
            ..*self
        };
        let Child::Mesh(mesh) = placement.child else { return Some(below) };
        if let Some(sampling) = &step.draw.state.sampling
            && let Some(bent) = posed.pose.bent(mesh)
        {
            let wanted = detail::coarseness(bent, &clip_from_local, &plan.viewport, sampling.grain);
            below.coarseness = plan.store.coarseness(bent, wanted, sampling.patience);
        }
        Some(below.with_look(plan, posed, posed.pose.model().mesh(mesh).1))
    }

    /// The samples that take the place of a branch, or else of the root, if it is fine enough.
    pub fn stand_ins(
        self,
        plan: &Plan,
        branch: Option<Branch>,
        (sampling, scope): (&Sampling, Scope),
    ) -> Option<impl Iterator<Item = Self>> {
        let (Subject::Model(posed), None) = (&plan.steps[self.step as usize].draw.subject, self.stand_in)
        else {
            return None;
        };
        let (pose, child) = (posed.pose, self.child);
        let branch = pose.can_sample(child).then(|| branch.or(pose.tree(child).root()))??;
        let bulk = pose.tree(child).bulk(branch);
        let grain = detail::grain(sampling, self.number, branch, bulk);
        let level = detail::level(bulk, &self.clip_from_local?, &plan.viewport, grain, scope)?;
        let slot = plan.store.stand_in(
            pose,
            Request { child, branch, level, layers: sampling.layers.max(1), is_foliage: sampling.is_foliage },
            sampling.patience,
        );
        let view_from_local = self.view_from_local * DAffine3::from_translation(bulk.centre.into());
        let placed =
            Self { view_from_local, clip_from_local: Some(posed.clip_from(&view_from_local)), ..self };
        Some((0..).zip(plan.store.meshes(slot)).map(move |(part, (mesh, look))| {
            Self { stand_in: Some((slot, part)), is_loose: self.is_loose || mesh.role.is_loose(), ..placed }
                .with_look(plan, posed, *look)
        }))
    }

    #[inline(always)]
    fn with_look(self, plan: &Plan, posed: &Posed, look: usize) -> Self {
        let step = &plan.steps[self.step as usize];
        let mirrored = step.draw.state.mirrored
            ^ posed.is_view_mirrored
            ^ (self.view_from_local.matrix3.determinant() < 0.0);
        Self { brush: step.first_brush + look as u32, mirrored, culled_toward: None, ..self }
            .with_culling(plan)
    }

    /// A triangle's area on the screen has the sign of the determinant of its corners' `(x, y, w)`.
    #[inline(always)]
    fn with_culling(self, plan: &Plan) -> Self {
        let sign = match (plan.brushes[self.brush as usize].state.cull, self.mirrored) {
            _ if !plan.pass.skip_hidden => return self,
            (Cull::Auto | Cull::None, _) => return self,
            (Cull::Back, false) | (Cull::Front, true) => -1.0,
            (Cull::Back, true) | (Cull::Front, false) => 1.0,
        };
        let Some(matrix) = self.clip_from_local else { return self };
        let [x, y, w] = [0, 1, 3].map(|row| matrix.row(row).as_dvec4());
        let (a, b, c) = (x.truncate(), y.truncate(), w.truncate());
        let toward = (b.cross(c) * x.w + c.cross(a) * y.w + a.cross(b) * w.w).extend(a.dot(b.cross(c)));
        Self { culled_toward: Some((toward * (sign / toward.abs().max_element())).as_vec4()), ..self }
    }

    /// Whether the pass's limit leaves anything of it.
    #[inline(always)]
    pub fn is_within_limit(&self, plan: &Plan) -> bool {
        self.first_primitive < plan.pass.limit as u64
    }

    /// The mesh, or else the node's tree.
    #[inline(always)]
    pub fn contents<'a>(&self, plan: &Plan<'a>) -> Result<&'a Mesh, &'a Tree> {
        if let Some((slot, part)) = self.stand_in {
            return Ok(&plan.store.meshes(slot)[part as usize].0);
        }
        match (&plan.steps[self.step as usize].draw.subject, self.child) {
            (Subject::Mesh(mesh, _), _) => Ok(mesh),
            (Subject::Model(posed), Child::Mesh(mesh)) => Ok(posed.pose.coarse_mesh(mesh, self.coarseness)),
            (Subject::Model(posed), Child::Node(node)) => Err(&posed.pose.node(node).tree),
        }
    }

    /// One of this mesh's clusters. A node has none.
    #[inline(always)]
    pub fn cluster<'a>(&'a self, plan: &'a Plan<'a>, index: u32) -> Option<Shown<'a>> {
        let mesh = self.contents(plan).ok()?;
        let cluster = &mesh.clusters[index as usize];
        let allowed = (plan.pass.limit as u64)
            .saturating_sub(self.first_primitive.saturating_add(cluster.first_primitive.into()));
        Some(Shown {
            placed: Placed {
                mesh,
                cluster,
                view_from_mesh: &self.view_from_local,
                clip_from_mesh: self.clip_from_local.as_ref(),
            },
            instance: self,
            brush: &plan.brushes[self.brush as usize],
            primitives: allowed.min(cluster.primitives.into()) as usize,
        })
    }
}
