//! A problem by its content alone, with each file named by its digest. It tells whether a problem
//! has changed, and is what travels to a worker.
//!
//! The model is taken apart field by field here, with no `..`. A new field that holds a path must
//! go through `each_file`; any other needs only a mention.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::judge::{Error, Fault, Judge, TestResult};
use crate::problem::{Check, Group, JudgeProgram, Member, Problem, Rules, Test, TestSettings};
use crate::program::{Bundle, ExtraFile, Source};
use crate::run::{Data, Digest};

#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest {
    id: String,
    rules: Rules,
    /// Moved out of the rules, which cannot be read back with it.
    ignores_exit_code: bool,
    tests: Vec<Test>,
    scoring: Group,
}

pub(crate) struct PackedProblem {
    /// Encoded.
    pub manifest: Vec<u8>,
    pub files: BTreeMap<Digest, PathBuf>,
    /// Of the checkers and the interactor.
    pub languages: BTreeSet<String>,
    /// Of all that decides verdicts and scores. A copy elsewhere is the same problem.
    pub fingerprint: String,
    /// Of each test with the rules that judge it, but without the limits, which go by language.
    pub(super) tests: Vec<String>,
}

impl PackedProblem {
    pub fn of(problem: &Problem, judge: &Judge) -> Result<Self, Error> {
        let mut manifest = Manifest::of(problem);
        let (mut languages, mut files) = (BTreeSet::new(), BTreeMap::new());
        for program in manifest.programs() {
            if let Source::Path(path) = &program.source {
                program.source = Source::Bundle(judge.builder.gather(path)?);
            }
            if let Source::Bundle(bundle) = &program.source {
                languages.insert(bundle.language.clone());
            }
        }
        for path in manifest.each_file() {
            let digest = judge.runs.digest(Data::File(path));
            let digest = digest.map_err(|error| Error::new(Fault::Input, error))?;
            files.insert(digest, std::mem::replace(path, digest.to_string().into()));
        }
        let encoded = encode(&manifest);
        manifest.programs().for_each(|program| program.name.clear());
        let limits = (
            std::mem::take(&mut manifest.rules.limits),
            std::mem::take(&mut manifest.rules.language_limits),
        );
        let rules = fingerprint(&(&manifest.rules, manifest.ignores_exit_code));
        let tests = Vec::from_iter(manifest.tests.iter().map(|it| fingerprint(&(&rules, it))));
        Ok(Self {
            manifest: encoded,
            fingerprint: fingerprint(&(&tests, limits, &manifest.scoring)),
            files,
            languages,
            tests,
        })
    }
}

/// The start of a value's digest, as the stored results show it.
pub(super) fn fingerprint(value: &impl Serialize) -> String {
    Digest::of_bytes(&encode(value)).to_string()[..32].to_owned()
}

impl Manifest {
    fn of(problem: &Problem) -> Self {
        Self {
            id: problem.id.clone(),
            rules: Rules {
                ignores_exit_code: false,
                ..problem.rules.clone()
            },
            ignores_exit_code: problem.rules.ignores_exit_code,
            tests: problem.tests.clone(),
            scoring: problem.scoring.clone(),
        }
    }

    /// Also returns the files that it names. Refuses one that names anything on this machine.
    pub fn decode(bytes: &[u8]) -> Result<(Self, BTreeSet<Digest>), String> {
        let mut manifest: Self = decode(bytes)?;
        for program in manifest.programs() {
            match &program.source {
                Source::Bundle(bundle) => check_names(bundle)?,
                _ => return Err("its checker is not among its files".into()),
            }
        }
        if !has_only_tests_below(&manifest.scoring, manifest.tests.len()) {
            return Err("a group holds a test that does not exist".into());
        }
        let mut files = BTreeSet::new();
        for path in manifest.each_file() {
            let digest = (path.to_string_lossy().parse::<Digest>())
                .map_err(|_| format!("{path:?} is not the hash of a file"))?;
            *path = digest.to_string().into();
            files.insert(digest);
        }
        Ok((manifest, files))
    }

    /// `folder` holds each file under its hash.
    pub fn into_problem(mut self, folder: &Path) -> Problem {
        for path in self.each_file() {
            *path = folder.join(&*path);
        }
        Problem {
            id: self.id,
            rules: Rules {
                ignores_exit_code: self.ignores_exit_code,
                ..self.rules
            },
            tests: self.tests,
            scoring: self.scoring,
            ..Problem::at(folder, folder)
        }
    }

    fn programs(&mut self) -> impl Iterator<Item = &mut JudgeProgram> {
        let checkers = match &mut self.rules.check {
            Check::Programs(programs) => programs.as_mut_slice(),
            Check::Compare(_) => &mut [],
        };
        checkers.iter_mut().chain(&mut self.rules.interactor)
    }

    fn each_file(&mut self) -> Vec<&mut PathBuf> {
        let Rules {
            extra,
            public_files: _,
            // These two go through `programs`.
            check: _,
            interactor: _,
            limits: _,
            language_limits: _,
            further_passes: _,
            has_binary_tests: _,
            input_file: _,
            output_file: _,
            submission_name: _,
            languages: _,
            prefers_pypy: _,
            source_limit: _,
            format: _,
            flags: _,
            ignores_exit_code: _,
        } = &mut self.rules;
        let mut paths: Vec<&mut PathBuf> = extra.iter_mut().map(path_of).collect();
        for test in &mut self.tests {
            let Test {
                input,
                answer,
                settings,
                name: _,
                is_public: _,
            } = test;
            paths.push(input);
            paths.extend(answer);
            if let Some(TestSettings {
                files,
                comparison: _,
                checker_args: _,
                validator_args: _,
                args: _,
                award: _,
                limits: _,
                lacks_answer: _,
            }) = settings.as_deref_mut()
            {
                paths.extend(files.iter_mut().map(path_of));
            }
        }
        paths
    }
}

fn path_of(file: &mut ExtraFile) -> &mut PathBuf {
    let ExtraFile {
        path,
        name: _,
        applies: _,
    } = file;
    path
}

fn has_only_tests_below(group: &Group, count: usize) -> bool {
    group.members.iter().all(|member| match member {
        Member::Test { index, .. } => *index < count,
        Member::Group(inner) => has_only_tests_below(inner, count),
    })
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data can be encoded")
}

fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, String> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        _ => Err("it is not in this version's format".into()),
    }
}

/// A submission, with the results of tests that need not run again.
pub(crate) fn encode_source(bundle: &Bundle, known: &BTreeMap<usize, TestResult>) -> Vec<u8> {
    encode(&(bundle, known))
}

pub(crate) fn decode_source(bytes: &[u8]) -> Result<(Bundle, BTreeMap<usize, TestResult>), String> {
    let (bundle, known) = decode(bytes)?;
    check_names(&bundle)?;
    Ok((bundle, known))
}

fn check_names(bundle: &Bundle) -> Result<(), String> {
    let is_inside = |name: &&String| {
        let mut parts = Path::new(name).components();
        !name.is_empty() && parts.all(|part| matches!(part, Component::Normal(_)))
    };
    let mut names = (bundle.files.keys().chain(&bundle.units)).chain([&bundle.main]);
    match names.find(|name| !is_inside(name)) {
        Some(name) => Err(format!("{name:?} is not a path inside the program")),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::problem::{Limits, Protocol};
    use crate::program::{Applies, SourcePath};
    use crate::sandbox::Sandbox;

    fn program(source: Source) -> JudgeProgram {
        JudgeProgram {
            name: "checker".into(),
            source,
            protocol: Protocol::Testlib,
            args: Vec::new(),
            limits: Limits::OF_JUDGE_PROGRAMS,
            full_points: None,
        }
    }

    fn packed_in(folder: &Path) -> PackedProblem {
        let file = |name: &str, text: &str| {
            fs::write(folder.join(name), text).unwrap();
            folder.join(name)
        };
        let mut problem = Problem::at(folder, folder);
        problem.id = "sum".into();
        problem.tests = vec![Test {
            name: "1".into(),
            input: file("1.in", "same"),
            answer: Some(file("1.ans", "same")),
            settings: Some(Box::new(TestSettings {
                files: vec![ExtraFile {
                    name: "map.txt".into(),
                    path: file("map.txt", "other"),
                    applies: Applies::Always,
                }],
                ..TestSettings::default()
            })),
            ..Test::default()
        }];
        problem.scoring.members = vec![Member::test(0, f64::INFINITY)];
        let checker = SourcePath::within(file("check.c", "int main() {}"), folder);
        problem.rules.check = Check::Programs(vec![program(checker.into())]);
        PackedProblem::of(&problem, &Judge::with_sandbox(Sandbox::None).unwrap()).unwrap()
    }

    fn packed() -> PackedProblem {
        packed_in(tempfile::tempdir().unwrap().path())
    }

    fn refusal(change: impl FnOnce(&mut Manifest)) -> String {
        let (mut manifest, _) = Manifest::decode(&packed().manifest).unwrap();
        change(&mut manifest);
        Manifest::decode(&encode(&manifest)).err().unwrap()
    }

    #[test]
    fn a_problem_arrives_whole_and_says_nothing_of_where_it_lay() {
        let sent = packed();
        assert_eq!(sent.manifest, packed().manifest);
        assert_eq!(sent.languages, ["c".to_owned()].into());

        let (manifest, files) = Manifest::decode(&sent.manifest).unwrap();
        assert_eq!((files.len(), sent.files.len()), (2, 2));
        let problem = manifest.into_problem(Path::new("/cache"));
        let place =
            |text: &str| Path::new("/cache").join(blake3::hash(text.as_bytes()).to_string());
        let test = &problem.tests[0];
        assert_eq!(test.input, place("same"));
        assert_eq!(
            test.settings.as_ref().unwrap().files[0].path,
            place("other")
        );
        assert_eq!(problem.scoring.members, [Member::test(0, f64::INFINITY)]);
    }

    #[test]
    fn a_manifest_cannot_name_the_workers_own_files() {
        for path in ["/tests/1.in", "../1.in", ""] {
            let reason = refusal(|manifest| manifest.tests[0].input = path.into());
            assert!(reason.contains("is not the hash"), "{reason}");
        }
        let command = Source::Command {
            line: "true".into(),
            readable: Vec::new(),
        };
        for source in [SourcePath::new("check.c").into(), command] {
            let reason = refusal(|manifest| manifest.rules.interactor = Some(program(source)));
            assert!(reason.contains("not among its files"), "{reason}");
        }
    }

    #[test]
    fn groups_must_fit_the_tests_and_the_stack() {
        let reason = refusal(|manifest| manifest.scoring.members.push(Member::test(1, 1.0)));
        assert!(reason.contains("does not exist"), "{reason}");
        let nest = |inner: Group, _| Group {
            members: vec![Member::Group(inner)],
            ..Group::default()
        };
        let reason = refusal(|manifest| manifest.scoring = (0..200).fold(Group::default(), nest));
        assert!(reason.contains("format"), "{reason}");
    }

    #[test]
    fn a_source_stays_in_its_folder() {
        for name in ["../main.c", "/main.c", "a/../../main.c", ""] {
            let bundle = Bundle {
                main: "main.c".into(),
                files: [(name.into(), Vec::new())].into(),
                ..Bundle::default()
            };
            let reason = decode_source(&encode_source(&bundle, &BTreeMap::new())).unwrap_err();
            assert!(reason.contains("not a path inside"), "{name}: {reason}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_damaged_manifest_is_refused_or_stays_in_its_folder(at: usize, byte: u8) {
            static SOUND: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| packed().manifest);
            let mut bytes = SOUND.clone();
            bytes[at % SOUND.len()] = byte;
            if let Ok((mut manifest, _)) = Manifest::decode(&bytes) {
                for path in manifest.each_file() {
                    prop_assert!(path.to_str().unwrap().bytes().all(|byte| byte.is_ascii_hexdigit()));
                }
            }
        }
    }
}
