//! Reads the values of options: times, sizes and events.

use glam::Vec3;

use crate::limits;

/// Late enough that most effects are in full swing.
pub const DEFAULT_SECONDS: f64 = 2.0;

#[derive(Clone, Copy)]
pub enum Times {
    At(f64),
    Range(f64, f64),
}

/// One `--send`.
#[derive(Clone)]
pub struct Sending {
    pub name: String,
    pub seconds: f64,
    pub position: Option<Vec3>,
}

pub fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.trim().parse().ok().filter(|seconds| (0.0..=limits::TIME).contains(seconds));
    seconds.ok_or_else(|| format!("write seconds from 0 to {}, such as 2.5", limits::TIME))
}

pub fn times(text: &str) -> Result<Times, String> {
    let Some((start, end)) = text.split_once("..") else { return seconds(text).map(Times::At) };
    match (seconds(start)?, seconds(end)?) {
        (start, end) if start < end => Ok(Times::Range(start, end)),
        _ => Err("a range must end after it starts, such as 2..5".into()),
    }
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=limits::PICTURE_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| format!("write two whole numbers from 1 to {} with an x between them", limits::PICTURE_SIDE))
}

pub fn fps(text: &str) -> Result<f64, String> {
    let fps = text.parse().ok().filter(|fps| (0.1..=1000.0).contains(fps));
    fps.ok_or_else(|| "write a number from 0.1 to 1000".into())
}

pub fn sending(text: &str) -> Result<Sending, String> {
    let wrong = || "write an event and a time, such as launch@1.5, or with a place, launch@1.5:0,2,0".to_owned();
    let (name, rest) = text.rsplit_once('@').filter(|(name, _)| !name.is_empty()).ok_or_else(wrong)?;
    let place = |text: &str| {
        let components: Option<Vec<f32>> = text.split(',').map(|component| component.trim().parse().ok()).collect();
        <[f32; 3]>::try_from(components?).ok().map(Vec3::from).filter(|place| place.is_finite())
    };
    let (time, position) = match rest.split_once(':') {
        Some((time, position)) => (time, Some(place(position).ok_or_else(wrong)?)),
        None => (rest, None),
    };
    Ok(Sending { name: name.into(), seconds: seconds(time)?, position })
}
