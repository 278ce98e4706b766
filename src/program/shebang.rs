//! A script's `#!` line.

pub(super) struct Shebang(String);

impl Shebang {
    pub fn of(text: &[u8]) -> Option<Self> {
        let line = text
            .strip_prefix(b"#!")?
            .split(|byte| *byte == b'\n')
            .next();
        Some(Self(String::from_utf8_lossy(line?).into_owned()))
    }

    /// Whether it names this interpreter, in any folder and version: `python3` is `python3.12` too.
    pub fn names(&self, interpreter: &str) -> bool {
        let mut names = (self.0.split_whitespace()).filter_map(|word| word.rsplit('/').next());
        names.any(|name| name.split('.').next() == Some(interpreter))
    }

    /// The program that `env` is asked to find.
    pub fn program_on_path(&self) -> Option<&str> {
        let mut words = self.0.split_whitespace();
        words.next().filter(|word| word.ends_with("/env"))?;
        let name = words.find(|word| !word.starts_with('-') && !word.contains('='));
        name.filter(|name| !name.contains('/'))
    }
}
