//! Turns the keys of `[[groups]]` that speak of inputs into each group's rules.

use super::keys::GroupSpec;
use super::reader::Reader;
use crate::problem::{GroupRules, LoadError, Pattern};
use crate::shape::Shape;

impl Reader<'_> {
    /// `usual` is the problem's own description.
    pub(super) fn group_rules(
        &self,
        spec: &GroupSpec,
        usual: Option<&Shape>,
    ) -> Result<GroupRules, LoadError> {
        let name = spec.name.get_ref().clone();
        let tests = match &spec.tests[..] {
            [] => vec![Pattern::Folder(name.clone())],
            texts => (texts.iter().map(|it| self.pattern(it))).collect::<Result<_, _>>()?,
        };
        let mut shape = (spec.format.as_ref())
            .map(|text| self.parsed(text, Shape::parse))
            .transpose()?;
        if let Some(text) = &spec.bounds {
            let wide = shape.or_else(|| usual.cloned()).ok_or_else(|| {
                self.error(text, "this needs a `format` under [input], or in the group")
            })?;
            let bounds = self.parsed(text, |text| wide.bounds(text))?;
            shape = Some(wide.within(&bounds));
        }
        Ok(GroupRules {
            name,
            tests,
            shape,
            has_own_format: spec.format.is_some(),
            bounds: spec.bounds.as_ref().map(|text| text.get_ref().clone()),
            validators: self.validators(&spec.validators)?,
            settings: None,
        })
    }
}
