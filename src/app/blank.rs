//! Works out why a valid script shows nothing.

use crate::effect::{Effect, Emitter, ON_PLAY, Prop, Role};
use crate::stage::Stage;

/// How long the picture must be empty before the window says so.
const PATIENCE_SECONDS: f64 = 1.5;
/// Births that are due within this time are worth waiting for.
const SOON_SECONDS: f64 = 5.0;

#[derive(Default)]
pub struct Blank {
    revision: u64,
    counts: u64,
    /// Whether this version of the script has shown anything. A pause between its bursts is then no news.
    has_shown: bool,
    /// The reason, and the real time since which there has been one.
    reason: Option<(String, f64)>,
}

impl Blank {
    /// The reason, once it has held for a while.
    pub fn reason(&mut self, context: &egui::Context, stage: &mut Stage) -> Option<&str> {
        let now = context.time();
        if std::mem::replace(&mut self.revision, stage.revision) != stage.revision {
            self.has_shown = false;
        }
        if std::mem::replace(&mut self.counts, stage.player.statistics_arrivals()) != stage.player.statistics_arrivals()
        {
            let since = self.reason.as_ref().map_or(now, |(_, since)| *since);
            self.reason = self.find(stage).map(|reason| (reason, since));
        }
        let (reason, since) = self.reason.as_ref()?;
        let wait = since + PATIENCE_SECONDS - now;
        if wait > 0.0 {
            context.request_repaint_after_secs(wait as f32);
        }
        (wait <= 0.0).then_some(reason)
    }

    fn find(&mut self, stage: &mut Stage) -> Option<String> {
        let effect = stage.effect();
        let is_drawn = |emitter: &Emitter| emitter.outputs.iter().any(|output| output.props.flag(Prop::Visible));
        // A floor or a label is not what a script with emitters is about.
        let is_subject = |emitter: &Emitter| matches!(emitter.role, Role::Emitter | Role::Ribbon);
        let has_subject = effect.emitters.iter().any(is_subject);
        let watched = |index: &usize| is_subject(&effect.emitters[*index]) || !has_subject;
        let mut watched: Vec<_> = (0..effect.emitters.len()).filter(watched).collect();
        if effect.emitters.iter().all(|emitter| emitter.role == Role::Spawner) {
            return Some("The script has no emitters. Try `emitter(\"sparks\").radial_velocity(2);`".into());
        }
        watched.retain(|&index| is_drawn(&effect.emitters[index]));
        if watched.is_empty() {
            return Some("Everything has `visible(false)`.".into());
        }
        let statistics: Vec<_> = watched.iter().filter_map(|&index| stage.player.statistics().get(index)).collect();
        if statistics.len() < watched.len() {
            return None;
        }
        if statistics.iter().any(|statistics| statistics.any_visible && statistics.any_in_view) {
            self.has_shown = true;
            return None;
        }
        if statistics.iter().any(|statistics| statistics.any_visible) {
            let is_news = !self.has_shown || stage.orbit != Default::default();
            return is_news
                .then(|| "All particles are out of view. Press C to reset the view, or move the `camera()`.".into());
        }
        if self.has_shown {
            return None;
        }
        if statistics.iter().any(|statistics| statistics.living > 0) {
            return Some(
                "Particles are alive, but their `opacity` or `size` is 0, or a snippet gives no finite number.".into(),
            );
        }
        no_particles(&effect, &watched, stage)
    }
}

fn no_particles(effect: &Effect, watched: &[usize], stage: &mut Stage) -> Option<String> {
    let now = stage.clock.seconds;
    let mut any_births =
        |after, until| watched.iter().any(|&index| stage.player.timeline.count(index, after, until) > 0);
    if watched.iter().all(|&index| effect.emitters[index].life_seconds() < 1e-3) {
        return Some("Particles end as they are born. Give them a longer `life_time`.".into());
    }
    if any_births(now - PATIENCE_SECONDS, now + SOON_SECONDS) {
        return None;
    }
    if any_births(f64::NEG_INFINITY, now) {
        return Some("No particle is alive, and none is due soon. Press R to restart.".into());
    }
    let awaited = effect.emitters.iter().flat_map(|emitter| emitter.spawn_on.iter().chain(&emitter.start_on));
    let mut awaited = awaited.filter(|event| event.name != ON_PLAY);
    let sender = effect.sends.iter().find(|sender| sender.on_click || !sender.keys.is_empty());
    Some(match (sender, awaited.next()) {
        (Some(sender), Some(_)) if sender.on_click => format!("Click the picture to send `{}`.", sender.event.name),
        (Some(sender), Some(_)) => format!("Press {} to send `{}`.", sender.keys[0], sender.event.name),
        (None, Some(event)) => format!("Nothing is born until the event `{}` is sent.", event.name),
        (_, None) => "Nothing is born. Look at `spawn_rate`, `burst`, `delay`, `duration` and `enable`.".into(),
    })
}
