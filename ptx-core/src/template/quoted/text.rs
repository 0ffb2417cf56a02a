//! The text of a template as it is being filled, and the node that it then gives.

use std::marker::PhantomData;

use super::fills::Fills;
use super::rounds::MOST_ROUNDS;
use crate::diagnostic::{Code, Diagnostic};
use crate::parse::{Parse, parse_whole};
use crate::print::Printer;
use crate::query::InstructionSet;
use crate::template::filled::Headless;
use crate::template::{Shape, Template};
use crate::text::{Span, Spanned};
use crate::tree::{Function, Guarded, Item, Module, Statements};
use crate::visit::{Node, respan};

#[derive(Default)]
pub struct Quoted {
    out: Printer,
    fault: Option<Diagnostic>,
}

impl Quoted {
    pub fn text(&mut self, text: &str) {
        self.out.push(text);
    }

    pub fn hole<K, H, V>(
        &mut self,
        _: PhantomData<(K, H)>,
        variable: &str,
        value: &impl Fills<K, H, V>,
    ) {
        value.fill(variable, &mut self.out);
    }

    pub fn list<K, H, V>(
        &mut self,
        _: PhantomData<(K, H)>,
        variable: &str,
        values: impl Iterator<Item: Fills<K, H, V>>,
        separator: &str,
    ) {
        for (index, value) in values.enumerate() {
            self.out.push(if index > 0 { separator } else { "" });
            value.fill(variable, &mut self.out);
        }
    }

    /// How often a repetition runs, given the length of each of its variables that is a list.
    pub fn rounds(&mut self, lengths: &[(&str, Option<usize>)]) -> usize {
        let mut lists =
            lengths.iter().filter_map(|(variable, length)| Some((variable, (*length)?)));
        let Some((first, count)) = lists.next() else { return 0 };
        if count > MOST_ROUNDS {
            let message = format!(
                "`#{first}` has more than {MOST_ROUNDS} elements; give the iterator an end"
            );
            self.fault.get_or_insert(Diagnostic::error(Code::Limit, Span::default(), message));
            return 0;
        }
        let Some((other, length)) = lists.find(|(_, length)| *length != count) else {
            return count;
        };
        let message = format!(
            "`#{first}` has {count} elements and `#{other}` has {length}, but they repeat together"
        );
        self.fault.get_or_insert(Diagnostic::error(Code::BadValue, Span::default(), message));
        0
    }

    pub fn instruction<I: InstructionSet>(self) -> Result<I, Diagnostic> {
        let mut whole = Guarded::new(self.read::<I, I>(Shape::Instruction)?);
        respan::<I>(&mut whole, Span::default());
        Ok(whole.instruction)
    }

    pub fn guarded<I: InstructionSet>(self) -> Result<Guarded<I>, Diagnostic> {
        self.read::<I, _>(Shape::Instruction).map(without_spans::<I, _>)
    }

    pub fn statements<I: InstructionSet>(self) -> Result<Statements<I>, Diagnostic> {
        self.read::<I, _>(Shape::Statements).map(without_spans::<I, _>)
    }

    pub fn function<I: InstructionSet>(self) -> Result<Function<I>, Diagnostic> {
        self.read::<I, _>(Shape::Function).map(without_spans::<I, _>)
    }

    pub fn items<I: InstructionSet>(self) -> Result<Vec<Item<I>>, Diagnostic> {
        self.read::<I, _>(Shape::Items).map(|Headless(module)| without_spans::<I, _>(module).items)
    }

    pub fn module<I: InstructionSet>(self) -> Result<Module<I>, Diagnostic> {
        self.read::<I, _>(Shape::Module).map(without_spans::<I, _>)
    }

    /// Checks the text again, now that it has no holes, and reads it.
    fn read<I: InstructionSet, T: Parse>(self, shape: Shape) -> Result<T, Diagnostic> {
        self.fault.map_or(Ok(()), Err)?;
        let text = self.out.finish();
        let faults = Template::new(shape).text(&text, Span::new(0..text.len())).check::<I>();
        let verdict =
            faults.into_iter().find(Diagnostic::is_error).map_or_else(|| parse_whole(&text), Err);
        verdict.map_err(|mut error| {
            let before = text.get(..error.span().range().start).unwrap_or_default();
            let line = before.rfind('\n').map_or(0, |at| at + 1);
            // The fixed text has passed, so the instruction came through a hole.
            if error.kind() == Code::UnknownOpcode {
                error = error.with_help(
                    "for a vendor's instruction, write `set = YourSet,` before the text",
                );
            }
            error
                .moved_to(Span::default())
                .quoting(text[line..].lines().next().unwrap_or_default().trim())
        })
    }
}

/// Its text is gone, and a span into that would point at some other text.
fn without_spans<I: InstructionSet, T: Node<I>>(mut node: T) -> T {
    respan(&mut node, Span::default());
    node
}
