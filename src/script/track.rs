//! Closures of time.

use std::sync::{Mutex, PoisonError};

use glam::DVec4;

use super::closure::Closure;
use super::random::{self, Sequence};
use super::{since, values};
use crate::diagnostic::Diagnostic;
use crate::effect::grammar::Wanted;
use crate::effect::{Since, Track};
use crate::limits;

#[derive(Debug)]
pub struct ScriptTrack {
    closure: Closure,
    wanted: Wanted<'static>,
    /// The events that its last call asked about.
    heard: Mutex<Vec<String>>,
}

impl ScriptTrack {
    pub fn new(closure: Closure, wanted: Wanted) -> Self {
        let wanted = Wanted { name: wanted.prop.map_or("", |prop| prop.row().name), ..wanted };
        Self { closure, wanted, heard: Mutex::default() }
    }

    /// It may run on another thread, which cannot ask the timeline. So it is given answers, and is called again if it
    /// has asked for more.
    fn call(&self, seconds: f64, since: &Since) -> Result<DVec4, Diagnostic> {
        let sequence = Sequence::Wide(random::mix(self.closure.salt, seconds.to_bits()));
        let heard = &mut *self.heard.lock().unwrap_or_else(PoisonError::into_inner);
        let mut answers: since::Answers = heard.iter().map(|name| (name.clone(), since(name))).collect();
        loop {
            let components = self.closure.with(&["t"], limits::SCRIPT_SECONDS, |call| {
                let (value, asked) = since::answering(&answers, || call(&[seconds.into()], sequence));
                *heard = asked;
                Ok(values::components(&value?, &self.wanted))
            });
            let known = answers.len();
            for name in heard.iter() {
                answers.entry(name.clone()).or_insert_with(|| since(name));
            }
            if answers.len() == known {
                return components?;
            } else if answers.len() > since::MOST_EVENTS {
                return Err(since::too_many());
            }
        }
    }
}

impl Track for ScriptTrack {
    fn at(&self, seconds: f64, since: &Since) -> Result<DVec4, Diagnostic> {
        let components = self.call(seconds, since).map_err(|error| error.at(&self.closure.span))?;
        if !components.is_finite() {
            return Err(Diagnostic::error(format!("this track gives a value that is not finite, at {seconds:.3} s"))
                .at(&self.closure.span)
                .hint("look for a division by 0, or the root or logarithm of a negative number"));
        }
        Ok(self.wanted.clamp(components))
    }

    fn fingerprint(&self) -> u64 {
        self.closure.fingerprint()
    }
}
