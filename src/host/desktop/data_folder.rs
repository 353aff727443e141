//! Storage as one file for each key.

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::{env, fs};

use super::StagedFile;
use crate::host::Storage;

/// Storage in a folder, which is made when the first value is set.
pub struct DataFolder(Option<PathBuf>);

impl DataFolder {
    /// `sparkloom` in `XDG_DATA_HOME`, or else in the system's folder for the user's data.
    pub fn of_user() -> Self {
        Self(None)
    }

    /// Storage in this folder.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self(Some(folder.into()))
    }

    fn folder(&self) -> io::Result<PathBuf> {
        if let Some(folder) = &self.0 {
            return Ok(folder.clone());
        }
        // `directories` reads this variable on Linux only.
        let chosen = env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
        let base = chosen.or_else(|| Some(directories::BaseDirs::new()?.data_local_dir().to_owned()));
        let base = base.ok_or_else(|| io::Error::other("the user has no home folder"))?;
        Ok(base.join("sparkloom"))
    }

    fn file(&self, key: &str) -> io::Result<PathBuf> {
        if !is_key(key) {
            return Err(io::Error::new(ErrorKind::InvalidInput, "a key has ASCII letters, digits, `-` and `_`"));
        }
        Ok(self.folder()?.join(key))
    }
}

impl Storage for DataFolder {
    fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        unless_missing(fs::read(self.file(key)?))
    }

    fn set(&self, key: &str, value: &[u8]) -> io::Result<()> {
        let file = self.file(key)?;
        fs::create_dir_all(self.folder()?)?;
        StagedFile::of(&file, value)?.commit()
    }

    fn remove(&self, key: &str) -> io::Result<()> {
        unless_missing(fs::remove_file(self.file(key)?)).map(drop)
    }

    fn keys(&self) -> io::Result<Vec<String>> {
        let entries = unless_missing(fs::read_dir(self.folder()?))?.into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut keys: Vec<String> = names.filter(|name| is_key(name)).collect();
        keys.sort();
        Ok(keys)
    }
}

fn is_key(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
