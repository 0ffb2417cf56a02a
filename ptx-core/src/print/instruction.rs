//! Instructions, from their declarations.

use super::printer::{Printer, Unparse};
use crate::declaration::operand_type::{Held, Stored};
use crate::declaration::table::{Holds, Shape};
use crate::declaration::{Declared, Member, Node, Punctuation, Unknown};
use crate::matcher::Form;
use crate::matcher::Place;
use crate::tree::{Guard, Guarded, Integer};

/// Appends an instruction and its `;`. The generated `Unparse` impls call this.
pub fn print_instruction(instruction: &impl Member, out: &mut Printer) {
    instruction.__node().unparse(out);
}

impl Unparse for Node<'_> {
    fn unparse(&self, out: &mut Printer) {
        match *self {
            Self::Declared(node) => {
                let mut cache = std::mem::take(&mut out.forms);
                match cache.forms(node, |form| form.head().into()).first() {
                    Some((form, head)) => {
                        out.push(head);
                        out.operands(form, node);
                    }
                    None => out.without_form(node),
                }
                out.forms = cache;
            }
            Self::Unknown(unknown) => out.unknown(unknown),
        }
        out.push(";");
    }
}

impl Printer {
    fn operands(&mut self, form: &Form, node: &dyn Declared) {
        for place in &form.places {
            let (index, count) = place.position.element.unwrap_or((0, 1));
            let braced = place.position.element.is_some();
            if index > 0 {
                self.push(", ");
            } else {
                self.before_arg(place.position.arg == 0, place.punctuation);
                if braced {
                    self.push("{");
                }
            }
            match place.piece.holds {
                Holds::Field(field) => {
                    node.operand(field).into_iter().for_each(|stored| self.field(stored, place))
                }
                Holds::Sink => self.push("_"),
                Holds::Integer(value) => Integer::from(value).unparse(self),
            }
            if index + 1 == count {
                if braced {
                    self.push("}");
                }
                self.after_arg(place.punctuation);
            }
        }
    }

    fn field(&mut self, stored: &dyn Stored, place: &Place) {
        if place.has_own_syntax()
            && let Some(text) = stored.text()
        {
            return self.push(text);
        }
        match if place.piece.shape == Shape::Address { stored.held() } else { Held::Made } {
            // As an operand, it would be cloned into a box.
            Held::Address(address) => address.unparse(self),
            _ => stored.get().unparse(self),
        }
    }

    fn before_arg(&mut self, first: bool, punctuation: Punctuation) {
        match punctuation {
            _ if first => self.push(" "),
            Punctuation::Pipe => self.push("|"),
            _ => self.push(", "),
        }
        if punctuation == Punctuation::OpenBracket {
            self.push("[");
        }
    }

    fn after_arg(&mut self, punctuation: Punctuation) {
        if punctuation == Punctuation::CloseBracket {
            self.push("]");
        }
    }

    /// For fields that were changed in code so that no line has them: every field, so that nothing is
    /// lost and `validate` can say what is wrong.
    #[cold]
    fn without_form(&mut self, node: &dyn Declared) {
        let declaration = node.declaration();
        let (values, _) = node.key();
        declaration.spell_without_line(&values).into_iter().for_each(|word| self.push(word));
        let operands = (0..declaration.operands.len() as u8).filter_map(|field| node.get(field));
        for (index, operand) in operands.enumerate() {
            self.before_arg(index == 0, Punctuation::Comma);
            operand.unparse(self);
        }
    }

    fn unknown(&mut self, unknown: &Unknown) {
        self.push(unknown.head());
        for (index, arg) in unknown.args.iter().enumerate() {
            self.before_arg(index == 0, arg.punctuation);
            arg.operand.unparse(self);
            self.after_arg(arg.punctuation);
        }
    }
}

impl Unparse for Guard {
    fn unparse(&self, out: &mut Printer) {
        out.push(if self.negated { "@!" } else { "@" });
        out.push(&self.predicate);
    }
}

impl<I: Unparse> Unparse for Guarded<I> {
    fn unparse(&self, out: &mut Printer) {
        if let Some(guard) = &self.guard {
            guard.unparse(out);
            out.push(" ");
        }
        self.instruction.unparse(out);
    }
}

impl Unparse for Unknown {
    fn unparse(&self, out: &mut Printer) {
        print_instruction(self, out);
    }
}
