//! What the panels know of the web page around them, and what they ask of it.

use std::path::PathBuf;

#[derive(Default)]
pub struct Page {
    /// The user's own files.
    pub files: Vec<PathBuf>,
    /// The other work that this browser keeps, the newest first.
    pub earlier: Vec<EarlierWork>,
    /// Whether the browser can watch a file on the disk.
    pub can_watch: bool,
    pub requests: Vec<Request>,
}

pub struct EarlierWork {
    pub id: String,
    pub name: String,
    pub date: String,
}

pub enum Request {
    /// Copy a link to the open script.
    Link,
    SavePage,
    Download(PathBuf),
    PickFiles,
    PickFolder,
    /// Each names an [`EarlierWork`].
    OpenWork(String),
    DeleteWork(String),
}
