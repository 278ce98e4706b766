//! `gen/cases.gen` of task-maker, which may have several generators and validators.

use std::collections::BTreeMap;

use super::plan::{Call, INPUT_PATH, Input, Plan};

/// What the lines so far have declared.
#[derive(Default)]
pub(super) struct CasesFile {
    generators: Declared,
    validators: Declared,
    /// The generator that was chosen in this subtask.
    chosen: Option<String>,
    pub has_constraints: bool,
}

#[derive(Default)]
struct Declared {
    /// A program's path and the names of its arguments, by its name.
    programs: BTreeMap<String, (String, Vec<String>)>,
    /// The one called `default`, or else the first.
    usual: Option<String>,
}

impl Declared {
    fn add(&mut self, name: &str, path: &str, args: &[&str]) -> Result<(), String> {
        if self.usual.is_none() || name == "default" {
            self.usual = Some(name.into());
        }
        let args = args.iter().map(|it| it.trim_start_matches('$').into());
        match (self.programs).insert(name.into(), (path.into(), args.collect())) {
            Some(_) => Err(format!("`{name}` is declared twice")),
            None => Ok(()),
        }
    }

    fn named(&self, name: &str) -> Result<&(String, Vec<String>), String> {
        (self.programs.get(name)).ok_or_else(|| format!("`{name}` is not declared above"))
    }
}

impl CasesFile {
    pub fn take_line(&mut self, plan: &mut Plan, line: &str) -> Result<(), String> {
        let line = line.split('#').next().unwrap_or_default().trim();
        let Some(command) = line.strip_prefix(':') else {
            let name = self.chosen.as_ref().or(self.generators.usual.as_ref());
            return match name {
                _ if line.is_empty() => Ok(()),
                Some(name) => self.run(plan, name, line),
                None => Err("no generator is declared above; add `:GEN default PATH`".into()),
            };
        };
        let (verb, rest) = first_word(command);
        match (verb, &Vec::from_iter(rest.split_whitespace())[..]) {
            ("GEN", [name]) => {
                self.generators.named(name)?;
                self.chosen = Some((*name).into());
            }
            ("GEN", [name, path, args @ ..]) => self.generators.add(name, path, args)?,
            ("VAL", [name]) => self.choose_validator(plan, name)?,
            ("VAL", [name, path, args @ ..]) => self.validators.add(name, path, args)?,
            ("SUBTASK", [points, name @ ..]) => {
                let subtask = plan.open_subtask(points)?;
                if !name.is_empty() {
                    subtask.name = name.concat();
                }
                self.chosen = None;
                if let Some(name) = &self.validators.usual {
                    self.choose_validator(plan, name)?;
                }
            }
            ("STDEP", names) => {
                (plan.subtask()?.includes).extend(names.iter().map(|&it| it.into()))
            }
            ("COPY", [_, ..]) => plan.add(Input::Copy(rest.into()))?,
            ("RUN", [name, ..]) => self.run(plan, name, first_word(rest).1)?,
            ("CONSTRAINT", _) => self.has_constraints = true,
            _ => {
                return Err(format!(
                    "`:{verb}` is incomplete or not known; there are GEN, VAL, SUBTASK, STDEP, \
                     COPY, RUN and CONSTRAINT"
                ));
            }
        }
        Ok(())
    }

    fn run(&self, plan: &mut Plan, generator: &str, args: &str) -> Result<(), String> {
        plan.add(Input::Run(Call {
            program: Some(self.generators.named(generator)?.0.clone()),
            args: shlex::split(args).ok_or("a quote is not closed")?,
        }))
    }

    fn choose_validator(&self, plan: &mut Plan, name: &str) -> Result<(), String> {
        let (path, variables) = self.validators.named(name)?;
        // Unlike in GEN, subtasks count from 0.
        let number = plan.subtasks.len().saturating_sub(1);
        let subtask = plan.subtask()?;
        let value = |variable: &str| match variable {
            "INPUT" => Ok(INPUT_PATH.to_owned()),
            "ST_NUM" => Ok(number.to_string()),
            "ST_NAME" => Ok(subtask.name.clone()),
            other => Err(format!(
                "the validator takes ${other}; there are $INPUT, $ST_NUM and $ST_NAME"
            )),
        };
        let args = match &variables[..] {
            [] => vec![value("INPUT")?, value("ST_NUM")?],
            own => own.iter().map(|it| value(it)).collect::<Result<_, _>>()?,
        };
        subtask.validator = Some(Call {
            program: Some(path.clone()),
            args,
        });
        Ok(())
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim())
}
