//! What the window remembers from one start to the next.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::host::Storage;

const KEY: &str = "settings";
/// Of the format. Settings of another version are neither read nor written over.
const VERSION: u64 = 1;
pub const MOST_RECENT: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub is_light: bool,
    pub text_size: f32,
    /// The names of the panels that are open.
    pub open: Vec<String>,
    /// In points, by the name of each divider that has been moved.
    pub sizes: BTreeMap<String, f32>,
    pub is_mirrored: bool,
    pub last_script: Option<PathBuf>,
    /// The user's own scripts, the newest first.
    pub recent: Vec<PathBuf>,
    pub course: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        let (open, sizes, last_script, recent, course) = Default::default();
        Self { is_light: false, text_size: 1.0, open, sizes, is_mirrored: false, last_script, recent, course }
    }
}

fn stored(storage: &dyn Storage) -> Option<Value> {
    serde_json::from_slice(&storage.get(KEY).ok()??).ok()
}

impl Settings {
    /// Nothing at a first start.
    pub fn load(storage: &dyn Storage) -> Option<Self> {
        let object = stored(storage).filter(|object| object["version"] == VERSION)?;
        let texts = |name: &str| object[name].as_array().into_iter().flatten().filter_map(Value::as_str);
        let sizes = object["sizes"].as_object().into_iter().flatten();
        Some(Self {
            is_light: object["light"] == true,
            text_size: object["text_size"].as_f64().map_or(1.0, |size| size.clamp(0.5, 3.0) as f32),
            open: texts("open").map(String::from).collect(),
            sizes: sizes.filter_map(|(name, size)| Some((name.clone(), size.as_f64()? as f32))).collect(),
            is_mirrored: object["mirrored"] == true,
            last_script: object["last_script"].as_str().map(PathBuf::from),
            recent: texts("recent").map(PathBuf::from).take(MOST_RECENT).collect(),
            course: object["course"].as_str().map(PathBuf::from),
        })
    }

    /// A failure costs the user no work, and the recovery of text tells of a data folder that cannot be written.
    pub fn save(&self, storage: &dyn Storage) {
        if stored(storage).is_some_and(|object| object["version"].as_u64() > Some(VERSION)) {
            return;
        }
        let text = |path: &PathBuf| path.to_string_lossy().into_owned();
        let object = json!({
            "version": VERSION,
            "light": self.is_light,
            "text_size": self.text_size,
            "open": self.open,
            "sizes": self.sizes,
            "mirrored": self.is_mirrored,
            "last_script": self.last_script.as_ref().map(text),
            "recent": self.recent.iter().map(text).collect::<Vec<_>>(),
            "course": self.course.as_ref().map(text),
        });
        let _ = storage.set(KEY, object.to_string().as_bytes());
    }
}
