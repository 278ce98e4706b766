//! A program while its files are being found.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::access::Access;
use super::reader::{Reader, SourceFile};
use crate::program::Language;

/// A file's place is where it lies, or for an extra file, where it is laid.
pub(super) struct Draft<'a> {
    pub reader: &'a Reader<'a>,
    pub access: &'a Access<'a>,
    pub language: &'a Language,
    /// The files of the program's folder.
    pub listed: &'a [PathBuf],
    /// By their names in lower case.
    pub listed_by_name: HashMap<OsString, Vec<&'a PathBuf>>,
    /// The folder of the author's main file.
    pub folder: PathBuf,
    /// The author's main file.
    pub submitted: PathBuf,
    /// The same, or the problem's driver.
    pub main: PathBuf,
    pub files: BTreeMap<PathBuf, Rc<SourceFile>>,
    /// The real paths of the author's files that are in use.
    pub used: BTreeSet<PathBuf>,
    /// The places of the extra files, with their names.
    pub extra: BTreeMap<PathBuf, &'a str>,
    pub units: Vec<PathBuf>,
    pub spare_units: Vec<PathBuf>,
    /// The files whose references are still to be followed.
    pub unread: Vec<PathBuf>,
    /// The files that another always includes or imports.
    pub included: BTreeSet<PathBuf>,
    /// Headers that the compiler must find through `-I.`, by the names that sources give them.
    pub searched_headers: BTreeMap<String, PathBuf>,
    /// Data files, by the paths at which a run opens them.
    pub data: BTreeMap<PathBuf, PathBuf>,
    /// Data files that the program names, and does not get.
    pub withheld: BTreeSet<PathBuf>,
    pub not_utf8: Vec<String>,
}

impl<'a> Draft<'a> {
    pub fn new(
        reader: &'a Reader<'a>,
        access: &'a Access<'a>,
        language: &'a Language,
        listed: &'a [PathBuf],
        main: PathBuf,
    ) -> Self {
        let mut listed_by_name = HashMap::<_, Vec<_>>::new();
        for path in listed {
            let name = path.file_name().unwrap_or_default().to_ascii_lowercase();
            listed_by_name.entry(name).or_default().push(path);
        }
        Self {
            reader,
            access,
            language,
            listed,
            listed_by_name,
            folder: main.parent().unwrap_or(&main).to_owned(),
            submitted: main.clone(),
            units: vec![main.clone()],
            spare_units: Vec::new(),
            main,
            files: BTreeMap::new(),
            used: BTreeSet::new(),
            extra: BTreeMap::new(),
            unread: Vec::new(),
            included: BTreeSet::new(),
            searched_headers: BTreeMap::new(),
            data: BTreeMap::new(),
            withheld: BTreeSet::new(),
            not_utf8: Vec::new(),
        }
    }

    /// Adds one of the author's files.
    pub fn add(&mut self, place: &Path, file: Rc<SourceFile>) {
        if self.used.insert(place.to_owned()) && file.is_not_utf8 {
            let name = place.file_name().unwrap_or_default();
            self.not_utf8.push(name.display().to_string());
        }
        self.unread.push(place.to_owned());
        self.files.insert(place.to_owned(), file);
    }

    /// Gives a source another name in its folder, unless that name is taken.
    pub fn rename(&mut self, from: &Path, name: &str) -> bool {
        let to = from.with_file_name(name);
        if self.files.contains_key(&to) {
            return to == from;
        }
        if self.included.remove(from) {
            self.included.insert(to.clone());
        }
        if let Some(file) = self.files.remove(from) {
            self.files.insert(to.clone(), file);
        }
        let places = (self.units.iter_mut().chain(&mut self.unread))
            .chain([&mut self.main, &mut self.submitted]);
        for place in places.filter(|place| *place == from) {
            place.clone_from(&to);
        }
        true
    }
}

/// How many folders lie between two files.
pub(super) fn distance(from: &Path, to: &Path) -> usize {
    let shared = from
        .iter()
        .zip(to)
        .take_while(|(left, right)| left == right);
    from.iter().count() + to.iter().count() - 2 * shared.count()
}
