//! What a Shipping build compiles out.

use super::{Expr, File};
use crate::engine;
use crate::facts::Key;
use crate::source::Span;

const MAX_EXPANSIONS: u32 = 6;

impl Expr<'_> {
    /// Whether a Shipping build keeps it; `None` where that depends on a macro that we cannot see.
    pub fn is_in_shipping(self) -> Option<bool> {
        let file = self.function.file;
        let mut earlier_exits = self.function.returns().filter(|exit| exit.is_before(self) && !exit.is_conditional());
        if earlier_exits.any(|exit| file.compiles_in_shipping(exit.span(), MAX_EXPANSIONS) == Some(true)) {
            return Some(false);
        }
        let is_off_at_run_time = self.knows(&|atom, truth| {
            atom.identifier().is_some() && !atom.is_call() && file.macro_value(atom.name(), 2) == Some(!truth)
        });
        if is_off_at_run_time { Some(false) } else { file.compiles_in_shipping(self.span(), MAX_EXPANSIONS) }
    }
}

impl<'p> File<'p> {
    /// The body of the nearest `#define` of that name; empty for a long one.
    pub fn macro_text(self, name: &str) -> Option<&'p str> {
        let defines =
            self.project.files_near(Key::Global(name), self.id).into_iter().flat_map(|file| &file.declared().defines);
        defines.into_iter().find(|define| define.name == name).map(|define| define.value.as_str())
    }

    /// Whether `span` is inside any `#if` other than an include guard.
    pub fn is_conditionally_compiled(self, span: Span) -> bool {
        self.declared()
            .regions
            .iter()
            .any(|region| region.span.contains(span) && !region.condition.starts_with("(!defined("))
    }

    fn compiles_in_shipping(self, span: Span, expansions: u32) -> Option<bool> {
        let regions = self.declared().regions.iter().filter(|region| region.span.contains(span));
        regions.map(|region| self.evaluate(&region.condition, expansions)).fold(Some(true), and)
    }

    fn macro_value(self, name: &str, expansions: u32) -> Option<bool> {
        if let Some((_, value)) = engine::SHIPPING_MACROS.iter().find(|(known, _)| *known == name) {
            return Some(*value);
        }
        let expansions = expansions.checked_sub(1)?;
        let is_named = |file: &File<'_>| file.declared().defines.iter().any(|define| define.name == name);
        let file = self.project.files_near(Key::Global(name), self.id).into_iter().find(is_named)?;
        let live =
            file.declared().defines.iter().filter(|define| {
                define.name == name && file.compiles_in_shipping(define.span, expansions) != Some(false)
            });
        let values: Vec<_> = live.map(|define| file.evaluate(&define.value, expansions)).collect();
        // A macro that is defined only outside Shipping counts as 0 there.
        values.first().map_or(Some(false), |&first| first.filter(|_| values.iter().all(|&value| value == first)))
    }

    /// Three-valued: `None` is unknown.
    fn evaluate(self, condition: &str, expansions: u32) -> Option<bool> {
        let condition = condition.trim();
        if condition.len() > 2000 {
            return None;
        }
        if let Some((left, right)) = split_outside_brackets(condition, "||") {
            return and(self.evaluate(left, expansions).map(|it| !it), self.evaluate(right, expansions).map(|it| !it))
                .map(|it| !it);
        }
        if let Some((left, right)) = split_outside_brackets(condition, "&&") {
            return and(self.evaluate(left, expansions), self.evaluate(right, expansions));
        }
        for (operator, is_equal) in [("==", true), ("!=", false)] {
            if let Some((left, right)) = split_outside_brackets(condition, operator) {
                return Some((self.evaluate(left, expansions)? == self.evaluate(right, expansions)?) == is_equal)
                    .filter(|_| matches!(right.trim(), "0" | "1"));
            }
        }
        if let Some(inner) = condition.strip_prefix('!') {
            return self.evaluate(inner, expansions).map(|it| !it);
        }
        if let Some(inner) = condition.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            return self.evaluate(inner, expansions);
        }
        match condition {
            "true" => Some(true),
            "false" => Some(false),
            _ => condition
                .parse::<u64>()
                .map(|number| number != 0)
                .ok()
                .or_else(|| self.macro_value(condition, expansions)),
        }
    }
}

fn and(left: Option<bool>, right: Option<bool>) -> Option<bool> {
    if left == Some(false) || right == Some(false) { Some(false) } else { left.and(right) }
}

fn split_outside_brackets<'a>(text: &'a str, operator: &str) -> Option<(&'a str, &'a str)> {
    let mut depth = 0;
    text.char_indices().find_map(|(at, letter)| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        (depth == 0).then(|| Some((&text[..at], text[at..].strip_prefix(operator)?))).flatten()
    })
}
