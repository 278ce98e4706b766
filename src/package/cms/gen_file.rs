//! `gen/GEN`: a line of arguments for each test, and commands in comments.

use super::plan::{Call, INPUT_PATH, Input, Plan};

/// The call of the task's one validator. `number` counts subtasks from 1.
pub(super) fn usual_validator(number: usize) -> Call {
    Call {
        program: None,
        args: vec![INPUT_PATH.into(), number.to_string()],
    }
}

pub(super) fn take_line(plan: &mut Plan, line: &str) -> Result<(), String> {
    let mut parts = line.split('#').map(str::trim);
    let (args, comment) = (parts.next().unwrap_or_default(), parts.next());
    if !args.is_empty() {
        return plan.add(Input::Run(Call {
            program: None,
            args: args.split_whitespace().map(Into::into).collect(),
        }));
    }
    let Some((command, value)) = comment.and_then(|it| it.split_once(':')) else {
        return Ok(());
    };
    let value = value.trim();
    match command {
        "ST" => {
            let validator = usual_validator(plan.subtasks.len() + 1);
            plan.open_subtask(value)?.validator = Some(validator);
        }
        "STNAME" if value.is_empty() => return Err("write the subtask's name".into()),
        "STNAME" => plan.subtask()?.name = value.into(),
        "STDEP" => (plan.subtask()?.includes).extend(value.split_whitespace().map(Into::into)),
        "COPY" => plan.add(Input::Copy(value.into()))?,
        _ => {}
    }
    Ok(())
}
