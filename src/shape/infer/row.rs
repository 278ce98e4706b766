//! Divides a line of a layout into values, given all the lines that it stands for.

use super::instance::{Instance, STRIDE, Setting, Variant, Width};
use super::kinds::kinds;
use super::sample::HEAD;
use super::size::Var;
use super::widths::{TEXT_COST, counted, counts_among, uncounted};

#[derive(Clone, Debug)]
pub(super) struct Row {
    /// None for a blank line.
    pub variants: Vec<Variant>,
    /// A blank line that the last round may lack.
    pub is_optional: bool,
    /// The width, if it is small and the same in all lines. Any of the words may then count.
    pub fixed_width: Option<usize>,
    /// The words that later lines may use as counts.
    pub vars: Vec<Var>,
    pub cost: u32,
}

impl Row {
    pub fn of(instances: &[Instance], setting: &Setting) -> Option<Self> {
        if instances.iter().all(|instance| instance.is_past_end) {
            return None;
        }
        let mut row = Self {
            variants: Vec::new(),
            is_optional: false,
            fixed_width: None,
            vars: Vec::new(),
            cost: 2,
        };
        if instances.iter().all(|instance| instance.line.width == 0) {
            row.is_optional = instances.iter().any(|instance| instance.is_past_end);
            return Some(row);
        }
        let all: Vec<_> = instances.iter().collect();
        let plain = counted(&all, 0, setting);
        let kinds = kinds(&all, setting, plain.is_some());
        let free = plain
            .as_ref()
            .is_none_or(|plain| plain.0 > TEXT_COST)
            .then(|| uncounted(&all, setting));
        let plain = plain
            .into_iter()
            .chain(free.flatten())
            .min_by_key(|priced| priced.0);
        match (plain, kinds) {
            (Some((cost, widths)), Some((own, variants, is_telling)))
                if own < cost || is_telling || is_tag_as_count(&widths, &variants, all.len()) =>
            {
                (row.cost, row.variants) = (row.cost + own.min(cost), variants);
            }
            (None, Some((cost, variants, _))) => {
                (row.cost, row.variants) = (row.cost + cost, variants)
            }
            (plain, _) => {
                let (cost, widths) = plain?;
                let has_one_width = all
                    .iter()
                    .all(|own| own.line.width == all[0].line.width && !own.line.is_free);
                row.fixed_width =
                    Some(all[0].line.width).filter(|&width| has_one_width && width <= HEAD);
                let singles = widths
                    .iter()
                    .take_while(|&&width| width == Width::One)
                    .count();
                row.vars = counts_among(&all, 0..row.fixed_width.unwrap_or(singles), setting.row);
                row.cost += cost;
                row.variants = vec![Variant { tag: None, widths }];
            }
        }
        Some(row)
    }

    pub fn uses(&self) -> impl Iterator<Item = Var> {
        let widths = self.variants.iter().flat_map(|variant| &variant.widths);
        widths
            .filter_map(|width| {
                if let Width::Array(size) = width {
                    Some(size.form.vars())
                } else {
                    None
                }
            })
            .flatten()
    }

    /// An array of one length turns out to be single values if a later line is counted by one of them.
    pub fn expose(&mut self, used: Var) {
        if let (Some(width), true) = (self.fixed_width, self.vars.contains(&used)) {
            let singles = self.variants[0]
                .widths
                .iter()
                .take_while(|&&width| width == Width::One)
                .count();
            if singles <= used % STRIDE {
                self.variants[0].widths = vec![Width::One; width];
            }
        }
    }
}

/// In queries such as `1 x` and `2 l r`, the kind only happens to give the length of the line.
fn is_tag_as_count(widths: &[Width], variants: &[Variant], lines: usize) -> bool {
    let is_numbered = |variant: &Variant| matches!(variant.tag.as_deref(), Some("1" | "2" | "3"));
    match widths {
        [Width::One, Width::Array(size), ..] if variants.iter().all(is_numbered) => {
            size.offset != 0 || widths.len() > 2 || lines >= 2 * variants.len()
        }
        _ => false,
    }
}
