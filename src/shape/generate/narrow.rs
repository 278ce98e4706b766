//! A subtask's tighter bounds. They are written as overrides, and give a description of their own.

use super::overrides::{Overrides, Pin};
use crate::shape::ShapeError;
use crate::shape::expr::{Expr, Operator};
use crate::shape::model::{Bound, Kind, Letters, Shape};

impl Shape {
    /// As [`Self::overrides`], for those that a file can be held to.
    pub(crate) fn bounds(&self, text: &str) -> Result<Overrides, ShapeError> {
        let bounds: Overrides = self.overrides(text)?;
        let is_uncheckable =
            |slot: &usize| bounds.of(*slot).order.is_some() || bounds.of(*slot).form.is_some();
        match (0..self.variables.len()).find(is_uncheckable) {
            None => Ok(bounds),
            Some(slot) => Err(ShapeError {
                span: 0..text.len(),
                message: format!(
                    "an order or a form of `{}` is no bound; check it with a validator program",
                    self.variables[slot].name
                ),
            }),
        }
    }

    /// What this describes and is also within `bounds`.
    pub(crate) fn within(mut self, bounds: &Overrides) -> Self {
        for (slot, variable) in self.variables.iter_mut().enumerate() {
            let wish = bounds.of(slot);
            if let (Kind::Word(Letters { alphabet, .. }), Some(letters)) =
                (&mut variable.kind, &wish.alphabet)
            {
                // Two groups with no letter in common must not leave the generator none to draw.
                if letters.iter().any(|letter| alphabet.contains(letter)) {
                    alphabet.retain(|letter| letters.contains(letter));
                }
            }
            match &wish.value {
                None | Some(Pin::Spread(_)) => {}
                Some(Pin::Min) => variable.high = variable.low.clone(),
                Some(Pin::Max) => variable.low = variable.high.clone(),
                Some(Pin::Between(low, high)) => {
                    variable.low = tighter(Operator::Max, &variable.low, low);
                    variable.high = tighter(Operator::Min, &variable.high, high);
                }
            }
        }
        self
    }
}

fn tighter(choose: Operator, old: &Bound, new: &Bound) -> Bound {
    let expr = Expr::binary(choose, old.expr.clone(), new.expr.clone());
    let name: &str = if choose == Operator::Min {
        "min"
    } else {
        "max"
    };
    let same: Option<&Bound> = [new, old].into_iter().find(|bound| bound.expr == expr);
    same.cloned().unwrap_or_else(|| Bound {
        text: format!("{name}({}, {})", old.text, new.text),
        expr,
    })
}
