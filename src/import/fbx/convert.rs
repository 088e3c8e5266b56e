//! From ufbx's numbers to ours.

use glam::{DAffine3, DQuat, DVec3, DVec4};

pub(super) fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> DVec3 {
    DVec3::new(x, y, z)
}

pub(super) fn colour(ufbx::Vec4 { x, y, z, w }: ufbx::Vec4) -> DVec4 {
    DVec4::new(x, y, z, w)
}

pub(super) fn rotation(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> DQuat {
    DQuat::from_xyzw(x, y, z, w)
}

pub(super) fn transform(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[
        m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23,
    ])
}

/// An element's place among those of its type.
pub(super) fn number(element: &ufbx::Element) -> usize {
    element.typed_id as usize
}
