//! Wishes for one generated test, such as `n = max, a = 1..3`.

use super::spread::Spread;
use crate::shape::expr::Expr;
use crate::shape::model::{Bound, Kind, Letters, Rounds, Shape, Slot, Variable};
use crate::shape::parse::{self, Parsed, Parser, ShapeError, unknown};

/// The default overrides nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overrides {
    pub(super) wishes: Vec<Wish>,
}

/// All that is asked of one variable.
#[derive(Clone, Debug, Default)]
pub(super) struct Wish {
    pub value: Option<Pin>,
    pub alphabet: Option<Vec<u8>>,
    pub order: Option<Order>,
    pub form: Option<Form>,
}

#[derive(Clone, Debug)]
pub(super) enum Pin {
    Min,
    Max,
    Between(Bound, Bound),
    /// No override has a word for this. Profiles use it.
    Spread(Spread),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Order {
    Ascending,
    Descending,
    Equal,
}

/// The form of a tree, or of the tree that a graph is built around.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Random,
    Path,
    Star,
    Binary,
    Caterpillar,
}

const ORDERS: [(&str, Order); 3] = [
    ("ascending", Order::Ascending),
    ("descending", Order::Descending),
    ("equal", Order::Equal),
];

pub(super) const FORMS: [(&str, Form); 5] = [
    ("random", Form::Random),
    ("path", Form::Path),
    ("star", Form::Star),
    ("binary", Form::Binary),
    ("caterpillar", Form::Caterpillar),
];

impl Overrides {
    pub(super) fn of(&self, slot: Slot) -> &Wish {
        static NONE: Wish = Wish {
            value: None,
            alphabet: None,
            order: None,
            form: None,
        };
        self.wishes.get(slot).unwrap_or(&NONE)
    }
}

impl Shape {
    /// Parses `name = value` pairs, separated by commas or line breaks.
    pub(crate) fn overrides(&self, text: &str) -> Result<Overrides, ShapeError> {
        let mut parser = Parser::new(text, self.variables.clone())?;
        parser.constants.clone_from(&self.constants);
        let mut wishes: Vec<Wish> = vec![Wish::default(); self.variables.len()];
        loop {
            while parser.accept(",") || parser.accept("\n") {}
            if parser.at_end() {
                return Ok(Overrides { wishes });
            }
            let name: &str = parser.name("an override such as `n = max`")?;
            let slots: Vec<Slot> = self.named(name).map_err(|message| parser.error(message))?;
            parser.expect("=")?;
            let value: usize = parser.position;
            // Branches may each have a variable of this name.
            for slot in slots {
                parser.position = value;
                parser.scope = (0..slot).collect();
                wish(&mut parser, &self.variables[slot], &mut wishes[slot])?;
            }
            if !matches!(parser.text_ahead(0), "," | "\n" | "") {
                return Err(parser.expected("a comma"));
            }
        }
    }

    /// Overrides for the largest inputs: the largest cases, then the most cases as well.
    pub(crate) fn extremes(&self) -> Vec<Overrides> {
        let wish = |variable: &Variable| Wish {
            value: variable.is_count.then_some(Pin::Max),
            ..Wish::default()
        };
        let mut extremes: Vec<Overrides> = vec![Overrides {
            wishes: self.variables.iter().map(wish).collect(),
        }];
        if let Some(count) = self.case_count() {
            let mut fewest: Overrides = extremes[0].clone();
            fewest.wishes[count].value = Some(Pin::Min);
            extremes.insert(0, fewest);
        }
        extremes
    }

    /// The variable that is the number of cases.
    pub(in crate::shape) fn case_count(&self) -> Option<Slot> {
        match &self.cases()?.rounds {
            Rounds::Until { slot, .. } => Some(*slot),
            Rounds::Exactly(count) => match count.expr {
                Expr::Variable(slot) => Some(slot),
                _ => None,
            },
        }
    }

    fn named(&self, name: &str) -> Result<Vec<Slot>, String> {
        let names: Vec<&str> = self
            .variables
            .iter()
            .map(|variable| {
                if variable.kind == Kind::Index {
                    ""
                } else {
                    &*variable.name
                }
            })
            .collect();
        let mut slots: Vec<Slot> = (0..names.len())
            .filter(|&slot| names[slot] == name)
            .collect();
        if slots.is_empty() && name == "cases" {
            slots.extend(self.case_count());
        }
        if slots.is_empty() {
            let can_be_typed = |name: &&str| !name.is_empty() && !name.contains('(');
            let known: Vec<&str> = names.into_iter().filter(can_be_typed).collect();
            return Err(unknown("variable", name, &known));
        }
        Ok(slots)
    }
}

fn wish(parser: &mut Parser, variable: &Variable, wish: &mut Wish) -> Parsed<()> {
    if variable.kind == Kind::Vertex {
        wish.form = Some(keyword(parser, "form", &FORMS)?);
    } else if variable.kind == Kind::Permutation {
        wish.order = Some(keyword(parser, "order", &ORDERS[..2])?);
    } else if variable.length.is_some()
        && ORDERS.iter().any(|order| order.0 == parser.text_ahead(0))
    {
        let order: Order = keyword(parser, "order", &ORDERS)?;
        if (order == Order::Equal && variable.distinct)
            || (order == Order::Descending && variable.sorted && !variable.descending)
            || (order == Order::Ascending && variable.descending)
        {
            return Err(parser.error(format!(
                "the description of `{}` forbids this",
                variable.name
            )));
        }
        wish.order = Some(order);
    } else if let Kind::Choice(words) = &variable.kind {
        let word: String = parser
            .quoted()
            .ok_or_else(|| parser.expected("a choice in quotes"))?;
        let index = Bound::constant(parser.choice_index(words, &word)? as i128);
        wish.value = Some(Pin::Between(index.clone(), index));
    } else if let Kind::Word(Letters { alphabet, .. }) = &variable.kind
        && let Some(letters) = parser.quoted()
    {
        let letters: Vec<u8> =
            parse::alphabet(&letters).map_err(|message| parser.error(message))?;
        if let Some(&stray) = letters.iter().find(|letter| !alphabet.contains(letter)) {
            let (stray, name) = (char::from(stray), &variable.name);
            return Err(parser.error(format!("`{stray}` is not in the alphabet of `{name}`")));
        }
        wish.alphabet = Some(letters);
    } else {
        wish.value = Some(pin(parser, variable)?);
    }
    Ok(())
}

fn keyword<T: Copy>(parser: &mut Parser, what: &str, known: &[(&str, T)]) -> Parsed<T> {
    let names: Vec<&str> = known.iter().map(|&(name, _)| name).collect();
    let word: &str = parser.name(&format!("`{}`", names.join("` or `")))?;
    let found: Option<&(&str, T)> = known.iter().find(|&&(name, _)| name == word);
    found
        .map(|&(_, value)| value)
        .ok_or_else(|| parser.error(unknown(what, word, &names)))
}

fn pin(parser: &mut Parser, variable: &Variable) -> Parsed<Pin> {
    let from: usize = parser.position;
    if parser.text_ahead(1) != "(" {
        if parser.accept("min") {
            return Ok(Pin::Min);
        }
        if parser.accept("max") {
            return Ok(Pin::Max);
        }
    }
    let low: Bound = parser.bound(variable.places()).map_err(|mut error| {
        error.message += "; an override is `min`, `max`, a number or a range such as `1..3`";
        error
    })?;
    let high: Bound = if parser.accept("..") {
        parser.bound(variable.places())?
    } else {
        low.clone()
    };
    parser.check_order(from, &low, &high)?;
    let ordered = |low: &Bound, high: &Bound| parser.check_order(from, low, high).is_ok();
    if !ordered(&variable.low, &low) || !ordered(&high, &variable.high) {
        let Variable {
            name, low, high, ..
        } = variable;
        let message = format!("`{name}` must be from {} to {}", low.text, high.text);
        return Err(parser.error_since(from, message));
    }
    Ok(Pin::Between(low, high))
}
