//! Kinds of input that tests should have: the extremes, and random mixtures of them.
//!
//! A profile settles each variable for a whole file. That gives files with many ties, one letter
//! or only values at the bounds, which independent uniform draws almost never do.

use super::overrides::{FORMS, Form, Order, Overrides, Pin, Wish};
use super::random::Random;
use super::settings::{Settings, Size};
use super::spread::Spread;
use crate::shape::model::{Kind, Shape, Slot, Variable};

/// Where the largest counts give no input, these thousandths of them are tried in turn.
const SMALLER_COUNTS: [i128; 4] = [500, 100, 10, 1];

/// How far above their least the counts of a small case go.
const SMALL_COUNTS: i128 = 6;

#[derive(Clone, Debug)]
pub(crate) struct Profile {
    /// Fit for the name of a test. Empty for a random profile.
    pub name: String,
    pub is_large: bool,
    overrides: Overrides,
}

/// What all the values of a file are like.
#[derive(Clone, Copy)]
enum Values {
    Uniform,
    Spread(Spread),
    /// Three neighbouring numbers, or two letters.
    Few,
    Ordered(Order),
    Graph(Form),
    /// Each `l <= r` spans all that it may.
    WideRanges,
}

const LARGE: [(&str, Values); 11] = [
    ("", Values::Uniform),
    ("-max-values", Values::Spread(Spread::top(0))),
    ("-few-values", Values::Few),
    ("-path", Values::Graph(Form::Path)),
    ("-star", Values::Graph(Form::Star)),
    ("-wide-ranges", Values::WideRanges),
    ("-ascending", Values::Ordered(Order::Ascending)),
    ("-all-equal", Values::Ordered(Order::Equal)),
    ("-near-bounds", Values::Spread(Spread::Ends(2))),
    ("-descending", Values::Ordered(Order::Descending)),
    ("-min-values", Values::Spread(Spread::bottom(0))),
];

const MANY_CASES: [(&str, Values); 3] = [
    ("small-values", Values::Spread(Spread::NearZero(5))),
    ("near-bounds", Values::Spread(Spread::Ends(2))),
    ("all-magnitudes", Values::Spread(Spread::Magnitudes)),
];

fn spread(spread: Spread) -> Option<Pin> {
    Some(Pin::Spread(spread))
}

fn is_value(variable: &Variable) -> bool {
    matches!(variable.kind, Kind::Number { .. }) && !variable.is_count
}

impl Shape {
    /// The extremes that this description allows, the most telling first.
    pub(crate) fn profiles(&self) -> Vec<Profile> {
        let few = || spread(Spread::bottom(SMALL_COUNTS));
        let least = Values::Spread(Spread::bottom(0));
        let mut all = vec![self.profile("smallest", Some(Pin::Min), Pin::Min, least)];
        if self.has_cases() {
            all.extend(MANY_CASES.map(|(name, values)| {
                self.profile(&format!("most-cases-{name}"), few(), Pin::Max, values)
            }));
            all.push(self.profile(
                "most-cases-largest",
                Some(Pin::Max),
                Pin::Max,
                Values::Uniform,
            ));
        }
        let slots = 0..self.variables.len();
        for (name, values) in LARGE {
            if name.is_empty() || slots.clone().any(|slot| self.wish(slot, values).is_some()) {
                all.push(self.profile(&format!("largest{name}"), Some(Pin::Max), Pin::Min, values));
            }
        }
        for (slot, variable) in slots.zip(&self.variables) {
            if !variable.is_count && !is_value(variable) || Some(slot) == self.case_count() {
                continue;
            }
            for (end, pin) in [("max", Spread::top(0)), ("min", Spread::bottom(0))] {
                let name = format!("{}-{end}", variable.name);
                let mut profile = self.profile(&name, few(), Pin::Min, Values::Uniform);
                profile.is_large = variable.is_count && end == "max";
                profile.overrides.wishes[slot].value = spread(pin);
                all.push(profile);
            }
        }
        all
    }

    fn profile(&self, name: &str, counts: Option<Pin>, cases: Pin, values: Values) -> Profile {
        let wish = |(slot, variable): (Slot, &Variable)| {
            let mut wish = self.wish(slot, values).unwrap_or_default();
            if Some(slot) == self.case_count() {
                wish.value = Some(cases.clone());
            } else if variable.is_count {
                wish.value.clone_from(&counts);
            }
            wish
        };
        Profile {
            name: name.to_owned(),
            is_large: matches!(counts, Some(Pin::Max)),
            overrides: Overrides {
                wishes: self.variables.iter().enumerate().map(wish).collect(),
            },
        }
    }

    /// `None` where such values mean nothing for this variable.
    fn wish(&self, slot: Slot, values: Values) -> Option<Wish> {
        let variable = &self.variables[slot];
        let mut wish = Wish::default();
        let is_free_array = variable.length.is_some() && !variable.sorted;
        let has_letters = variable.totals.is_empty() && !variable.distinct;
        match (values, &variable.kind) {
            (Values::Graph(form), Kind::Vertex) => wish.form = Some(form),
            (Values::Few | Values::Ordered(Order::Equal), Kind::Word(letters)) if has_letters => {
                let visible = letters.alphabet.iter().filter(|it| it.is_ascii_graphic());
                let count = if matches!(values, Values::Few) { 2 } else { 1 };
                let few = Vec::from_iter(visible.copied().take(count));
                wish.alphabet = Some(Some(few).filter(|few| !few.is_empty())?);
            }
            (Values::Ordered(Order::Equal), _) if variable.distinct => return None,
            (Values::Ordered(order), Kind::Number { .. } | Kind::Permutation) if is_free_array => {
                wish.order = Some(order);
            }
            _ if !is_value(variable) => return None,
            (Values::Spread(own), _) => wish.value = spread(own),
            (Values::Few, _) => wish.value = spread(Spread::NearZero(2)),
            (Values::Ordered(_), _) if variable.sorted || !self.repeats_lines() => return None,
            (Values::Ordered(Order::Ascending), _) => wish.value = spread(Spread::Rising),
            (Values::Ordered(Order::Descending), _) => wish.value = spread(Spread::Falling),
            (Values::Ordered(Order::Equal), _) => {
                wish.value = spread(Spread::Around {
                    thousandths: 600,
                    reach: 0,
                });
            }
            (Values::WideRanges, _) => {
                let starts_at = |end: &Variable, start: Slot| {
                    is_value(end)
                        && is_value(&self.variables[start])
                        && end.low.expr.slots().contains(&start)
                };
                wish.value = if (0..slot).any(|start| starts_at(variable, start)) {
                    spread(Spread::top(9))
                } else if self.variables.iter().any(|end| starts_at(end, slot)) {
                    spread(Spread::bottom(9))
                } else {
                    return None;
                };
            }
            _ => return None,
        }
        Some(wish)
    }

    /// Whether some count but that of the cases makes the file grow.
    fn repeats_lines(&self) -> bool {
        let mut variables = self.variables.iter().enumerate();
        variables.any(|(slot, it)| it.is_count && Some(slot) != self.case_count())
    }

    /// Half of the variables share one kind of values, and each of the others has its own.
    pub(crate) fn random_profile(&self, seed: u64, is_large: bool) -> Profile {
        let mut random = Random::new(!seed);
        let common = random_values(&mut random);
        let size = random.pick(&[2, 3, 4, 5, 6, 8, 8, 12, 12, 20, 20, 40, 100]);
        let is_of_one_kind = random.below(2) == 0;
        let mut wish = |(slot, variable): (Slot, &Variable)| {
            let own =
                [common, random_values(&mut random)][random.below(2 - usize::from(is_of_one_kind))];
            let mut wish = self.wish(slot, own).unwrap_or_default();
            if variable.kind == Kind::Vertex && random.below(2) == 0 {
                wish.form = Some(random.pick(&FORMS).1);
            }
            if Some(slot) == self.case_count() {
                wish.value = spread(Spread::bottom(random.pick(&[0, 0, 0, 20])));
            } else if variable.is_count && is_large {
                wish.value = match random.below(4) {
                    0 => spread(Spread::Magnitudes),
                    _ => Some(Pin::Max),
                };
            } else if variable.is_count {
                wish.value = spread(Spread::bottom(size * random.pick(&[1, 1, 2])));
            }
            wish
        };
        Profile {
            name: String::new(),
            is_large,
            overrides: Overrides {
                wishes: self.variables.iter().enumerate().map(&mut wish).collect(),
            },
        }
    }

    /// An input of this profile. With each further `step`, its largest counts are smaller.
    /// `None` where the description allows no such input, or no smaller counts are left to try.
    pub(crate) fn draw(&self, profile: &Profile, step: usize, seed: u64) -> Option<Vec<u8>> {
        let mut overrides = profile.overrides.clone();
        if let Some(step) = step.checked_sub(1) {
            let thousandths = *SMALLER_COUNTS.get(step)?;
            for wish in &mut overrides.wishes {
                if matches!(wish.value, Some(Pin::Max)) {
                    wish.value = spread(Spread::Around {
                        thousandths,
                        reach: 0,
                    });
                }
            }
        }
        let settings = Settings {
            seed,
            size: Size::Full,
            overrides,
        };
        self.generate(&settings).ok()
    }
}

impl Profile {
    /// How many steps [`Shape::draw`] knows.
    pub const STEPS: usize = SMALLER_COUNTS.len() + 1;
}

fn random_values(random: &mut Random) -> Values {
    let reach = random.pick(&[1, 2, 3, 3, 5, 5, 10, 10, 30, 100, 1000]);
    match random.below(16) {
        0..=2 => Values::Uniform,
        3..=7 => Values::Spread(Spread::NearZero(reach)),
        8 => Values::Spread(Spread::top(reach)),
        9 => Values::Spread(Spread::Ends(reach.min(3))),
        10 => Values::Spread(Spread::Around {
            thousandths: random.between(0, 1000),
            reach,
        }),
        11 | 12 => Values::Spread(Spread::Magnitudes),
        13 => Values::Few,
        14 => Values::Ordered(random.pick(&[Order::Ascending, Order::Descending, Order::Equal])),
        _ => Values::WideRanges,
    }
}

#[cfg(test)]
mod tests {
    use crate::shape::Shape;

    fn drawn(description: &str, name: &str) -> String {
        let shape = Shape::parse(description).unwrap();
        let profiles = shape.profiles();
        let profile = profiles.iter().find(|it| it.name == name).expect(name);
        String::from_utf8(shape.draw(profile, 0, 1).unwrap()).unwrap()
    }

    #[test]
    fn each_extreme_is_what_its_name_says() {
        let array = "n = int(1, 4)\na = int(-7, 9)[n]";
        assert_eq!(drawn(array, "smallest"), "1\n-7\n");
        assert_eq!(drawn(array, "largest-max-values"), "4\n9 9 9 9\n");
        let lines = "n = int(1, 4)\nrepeat n { a = int(0, 9) }";
        assert_eq!(drawn(lines, "largest-ascending"), "4\n0\n3\n6\n9\n");
        assert_eq!(drawn(lines, "largest-descending"), "4\n9\n6\n3\n0\n");
        assert_eq!(
            drawn("s = word(\"a-z\", 1, 5)", "largest-all-equal"),
            "aaaaa\n"
        );
        let star = drawn("n = int(2, 9)\nedges = tree(n)", "largest-star");
        assert_eq!(star.matches('1').count(), 8);
    }

    #[test]
    fn counts_fall_where_the_largest_do_not_fit_together() {
        let shape = Shape::parse("n = int(1, 1000), m = int(1, 1000) where n * m <= 10000\nrepeat n { a = int(0, 1)[m] }").unwrap();
        let profiles = shape.profiles();
        let largest = profiles.iter().find(|it| it.name == "largest").unwrap();
        let mut inputs = (0..super::Profile::STEPS).filter_map(|step| shape.draw(largest, step, 1));
        assert!(inputs.any(|input| input.starts_with(b"100 100\n")));
    }
}
