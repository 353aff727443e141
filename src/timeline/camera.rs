//! A point of view, and the way between the world and the picture.

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec2, Vec3};

/// A point of view, with +y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it stands.
    pub position: Vec3,
    /// The point in the middle of the picture.
    pub look_at: Vec3,
    /// The vertical field of view.
    pub fov_degrees: f32,
    /// If given, there is no perspective, and the picture spans so many metres from top to bottom.
    pub orthographic_height: Option<f32>,
}

/// The metres that a `particle_size` of 1 stands for: a pixel of a picture 720 high, at a distance of 1 m.
pub fn particle_size_metres(fov_degrees: f32) -> f32 {
    2.0 * (fov_degrees.to_radians() / 2.0).tan() / 720.0
}

impl Camera {
    /// The distance of the near plane, with perspective.
    pub const NEAR: f32 = 0.05;
    /// How far an orthographic camera sees, before and behind it.
    pub const ORTHOGRAPHIC_DEPTH: f32 = 1000.0;

    /// Its right, up and forward directions. Looking straight down, −z is up.
    pub fn axes(&self) -> [Vec3; 3] {
        let forward = (self.look_at - self.position).normalize_or(Vec3::NEG_Z);
        let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
        [right, right.cross(forward), forward]
    }

    /// Right-handed: it looks along −z.
    pub fn view(&self) -> Mat4 {
        let [_, up, forward] = self.axes();
        view::look_to_mat4(self.position, forward, up)
    }

    /// Depth is reversed: 1 is nearest and 0 is farthest.
    pub fn projection(&self, aspect: f32) -> Mat4 {
        match self.orthographic_height {
            Some(height) => {
                let (x, y, z) = (height * aspect / 2.0, height / 2.0, Self::ORTHOGRAPHIC_DEPTH);
                directx::orthographic(-x, x, -y, y, z, -z)
            }
            None => directx::perspective_infinite_reverse(self.fov_degrees.to_radians(), aspect, Self::NEAR),
        }
    }

    /// The height in metres that the picture spans at a distance.
    pub fn height_at(&self, distance: f32) -> f32 {
        self.orthographic_height.unwrap_or(2.0 * distance * (self.fov_degrees.to_radians() / 2.0).tan())
    }

    /// The pixel of a point, from the top left of a picture of this size. `None` behind the camera.
    pub fn project(&self, point: Vec3, size: Vec2) -> Option<Vec2> {
        let [right, up, depth] = self.axes().map(|axis| axis.dot(point - self.position));
        let pixel = size / 2.0 + Vec2::new(right, -up) * size.y / self.height_at(depth);
        ((self.orthographic_height.is_some() || depth >= Self::NEAR) && pixel.is_finite()).then_some(pixel)
    }

    /// The start and the unit direction of the ray through a pixel.
    pub fn ray(&self, pixel: Vec2, size: Vec2) -> (Vec3, Vec3) {
        let [right, up, forward] = self.axes();
        let offset = (pixel - size / 2.0) / size.y * self.height_at(1.0);
        let aside = right * offset.x - up * offset.y;
        match self.orthographic_height {
            Some(_) => (self.position + aside, forward),
            None => (self.position, (forward + aside).normalize()),
        }
    }
}
