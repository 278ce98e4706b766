//! The descriptions and validators of a problem and of its groups, as Kattis input validators.
//!
//! The format runs every validator on every test. So a group's folder has a flag, and a script
//! around each validator turns that into the group's name, or passes an input of another group.

use super::draft::{Draft, legal};
use super::plan::Plan;
use super::programs::{Commands, commands, words, write_bundle, write_scripts};
use crate::problem::{GROUP, GROUP_OPTION, GroupRules, LoadError, Validator};
use crate::program::Bundle;

/// All groups if any validator needs to know them, or else none.
pub(super) fn told_groups<'a>(plan: &Plan<'a>) -> &'a [GroupRules] {
    let asks = |it: &Validator| {
        let sources = plan.builder.gather(&it.source);
        it.has_place_for_group() || sources.is_ok_and(|sources| it.takes_group_option(&sources))
    };
    let groups = &plan.authoring.groups[..];
    let has_rules = |it: &GroupRules| it.shape.is_some() || !it.validators.is_empty();
    // A package's tests have flags of their own.
    let is_needed = groups.iter().any(|it| it.settings.is_none())
        && (groups.iter().any(has_rules) || plan.authoring.validators.iter().any(asks));
    if is_needed { groups } else { &[] }
}

/// A group's name may hold a space, which flags cannot.
pub(super) fn flag(place: usize) -> String {
    format!("group={}", place + 1)
}

pub(super) fn write(draft: &mut Draft<'_>, plan: &Plan<'_>) -> Result<(), LoadError> {
    let groups = told_groups(plan);
    if let Some(shape) = plan.problem.shape() {
        draft.write("input_validators/format.py", shape.to_validator_source())?;
    }
    let case = |(place, group): (usize, &GroupRules)| {
        let name = words([&group.name]);
        format!("{}) group={} && shift ;;\n", flag(place), name.trim_start())
    };
    let mut for_all = "group=\n".to_owned();
    if !groups.is_empty() {
        let cases = String::from_iter(groups.iter().enumerate().map(case));
        for_all += &format!("case $1 in\n{cases}esac\n");
    }
    let mut validators = Vec::from_iter(
        plan.authoring
            .validators
            .iter()
            .map(|it| (it, for_all.clone(), false)),
    );
    for (place, group) in groups.iter().enumerate() {
        let for_one = format!("case $1 in\n{}*) exit 42 ;;\nesac\n", case((place, group)));
        validators.extend(
            group
                .validators
                .iter()
                .map(|it| (it, for_one.clone(), true)),
        );
        if let Some(shape) = &group.shape {
            let folder = format!("input_validators/group{}-{}", place + 1, legal(&group.name));
            draft.write(
                &format!("{folder}/source/format.py"),
                shape.to_validator_source(),
            )?;
            let run = script(&for_one, "python3 \"$here\"/source/format.py");
            write_scripts(draft, &folder, "", &run)?;
        }
    }
    for (number, (validator, start, is_of_group)) in (1..).zip(validators) {
        let bundle = (plan.builder.gather(&validator.source))
            .map_err(|error| LoadError::at(&plan.problem.path, error))?;
        let stem = validator.name.split('.').next().unwrap_or_default();
        let folder = format!("input_validators/{number}-{}", legal(stem));
        if bundle.language == "checktestdata" && !is_of_group {
            draft.write(&format!("{folder}.ctd"), bundle.main_text())?;
            continue;
        }
        let Some(Commands { build, run }) = commands(&bundle, "source") else {
            let name = &validator.name;
            let notice = format!("{name} is left out: it is not in C, C++, Python or shell");
            draft.notices.push(notice);
            continue;
        };
        let run = script(&start, &(run + &arguments(validator, &bundle)));
        write_bundle(draft, &format!("{folder}/source"), &bundle)?;
        write_scripts(draft, &folder, &build.unwrap_or_default(), &run)?;
    }
    if !draft.has("input_validators") {
        let notice = "the format asks for an input validator; give [input] a `format` to get one";
        draft.notices.push(notice.into());
    }
    if !plan.authoring.validation_tests.is_empty() {
        let notice = "invalid_input, invalid_output and valid_output are left out: problemtools refuses those folders";
        draft.notices.push(notice.into());
    }
    Ok(())
}

/// `start` sets `$group`, or exits.
fn script(start: &str, command: &str) -> String {
    format!(
        "#!/bin/sh\nhere=$(dirname \"$0\")\n{start}{command} \"$@\"\n\
         case $? in 0 | 42) exit 42 ;; *) exit 43 ;; esac\n"
    )
}

/// As a shell reads them, each after a space.
fn arguments(validator: &Validator, sources: &Bundle) -> String {
    let quoted = |part: &str| shlex::try_quote(part).unwrap_or_default().into_owned();
    let word = |arg: &String| Vec::from_iter(arg.split(GROUP).map(quoted)).join("\"$group\"");
    let mut text = String::from_iter(validator.args.iter().map(|arg| format!(" {}", word(arg))));
    if validator.takes_group_option(sources) {
        text += &format!(" ${{group:+{GROUP_OPTION} \"$group\"}}");
    }
    text
}
