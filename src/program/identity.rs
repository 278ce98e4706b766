//! Says which program this is, for the key of a run and for a log.

use serde::Serialize;

use super::session::Program;

impl Program {
    /// All that decides what it does under this memory limit. `None` for a command, which may read
    /// any file.
    pub fn identity(&self, memory: u64) -> Option<impl Serialize + '_> {
        // The folder is named for the sources, the language's settings and the toolchain.
        let folder = self.folder()?.as_os_str();
        let invocation = &self.invocation;
        let templates = invocation.words.iter().chain(invocation.env.values());
        let words = Vec::from_iter(templates.flat_map(|word| invocation.values.fill(word)));
        // The placeholders that are left are those that the memory limit fills.
        let memory = words
            .iter()
            .any(|word| word.contains('{'))
            .then_some(memory);
        let search = Vec::from_iter(invocation.search.iter().map(|it| it.as_os_str()));
        Some((folder, words, &invocation.env, memory, search))
    }

    pub fn name(&self) -> &str {
        match self.bundle.main.as_str() {
            "" => "the command",
            main => main,
        }
    }

    /// Whether its source has Windows's format for 64-bit integers.
    pub fn uses_i64d(&self) -> bool {
        let language = self.language.as_ref();
        self.bundle.mentions("%I64") && language.is_some_and(|it| it.id != "executable")
    }
}
