//! The user's turn, shift and zoom, laid on top of the script's camera.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec2, Vec3};

use crate::timeline::Camera;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Orbit {
    yaw: f32,
    pitch: f32,
    /// The logarithm of the factor on the distance.
    zoom: f32,
    shift: Vec3,
}

/// Short of straight up or down, where the picture would flip.
const STEEPEST: f32 = FRAC_PI_2 - 0.002;

fn elevation(camera: &Camera) -> f32 {
    -camera.axes()[2].y.clamp(-1.0, 1.0).asin()
}

/// How far the camera moves for the picture to move by a fraction of its height.
pub fn slide(camera: &Camera, heights: Vec2) -> Vec3 {
    let [right, up, _] = camera.axes();
    (up * heights.y - right * heights.x) * camera.height_at(camera.position.distance(camera.look_at))
}

/// A camera that stands farther from what it looks at, by a factor.
pub fn backed(camera: Camera, factor: f32) -> Camera {
    Camera {
        position: camera.position + (camera.position - camera.look_at) * (factor - 1.0),
        orthographic_height: camera.orthographic_height.map(|height| height * factor),
        ..camera
    }
}

impl Orbit {
    pub fn apply(&self, camera: Camera) -> Camera {
        if *self == Self::default() {
            return camera;
        }
        let rise = (elevation(&camera) + self.pitch).clamp(-STEEPEST, STEEPEST) - elevation(&camera);
        let turn = Quat::from_rotation_y(self.yaw) * Quat::from_axis_angle(camera.axes()[0], -rise);
        let look_at = camera.look_at + self.shift;
        let position = look_at + turn * (camera.position - camera.look_at);
        backed(Camera { position, look_at, ..camera }, self.zoom.exp())
    }

    /// Drags are in heights of the picture. `scripted` is the camera that this is applied to.
    pub fn turn(&mut self, scripted: &Camera, drag: Vec2) {
        self.yaw -= drag.x * 4.0;
        self.pitch = (self.pitch + drag.y * 4.0).clamp(-STEEPEST - elevation(scripted), STEEPEST - elevation(scripted));
    }

    pub fn pan(&mut self, scripted: &Camera, drag: Vec2) {
        self.shift += slide(&self.apply(*scripted), drag);
    }

    pub fn zoom_in(&mut self, amount: f32) {
        self.zoom = (self.zoom - amount).clamp(-6.0, 6.0);
    }
}
