//! Files and places as the protocol names them: by URIs, lines, and UTF-16 units.

use std::path::{Path, PathBuf};

use lsp_types::{Position, Range, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');

/// A text that has never been saved gets a script's name.
pub fn path(uri: &Uri) -> PathBuf {
    let text = percent_decode_str(uri.as_str()).decode_utf8_lossy();
    match text.strip_prefix("file://") {
        Some(rest) if cfg!(windows) => rest.strip_prefix('/').map_or(format!("//{rest}"), String::from).into(),
        Some(rest) => rest.into(),
        None => format!("{}.rhai", text.replace([':', '/'], "-")).into(),
    }
}

pub fn uri(path: &Path) -> Option<Uri> {
    let path = std::path::absolute(path).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)).parse().ok()
}

pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let ends = text.match_indices(['\r', '\n']).map(|(at, _)| at).filter(|at| !text[*at..].starts_with("\r\n"));
        Self { text, starts: [0].into_iter().chain(ends.map(|at| at + 1)).collect() }
    }

    /// A place past the end of its line is at that end.
    pub fn byte(&self, Position { line, character }: Position) -> usize {
        let Some(&start) = self.starts.get(line as usize) else { return self.text.len() };
        let mut units = 0;
        let is_past = |letter: char| {
            units += letter.len_utf16();
            units > character as usize || ['\r', '\n'].contains(&letter)
        };
        self.text[start..].find(is_past).map_or(self.text.len(), |length| start + length)
    }

    pub fn range(&self, bytes: &std::ops::Range<usize>) -> Range {
        let [start, end] = [bytes.start, bytes.end].map(|at| {
            let line = self.starts.partition_point(|start| *start <= at) - 1;
            Position::new(line as u32, self.text[self.starts[line]..at].encode_utf16().count() as u32)
        });
        Range { start, end }
    }
}
