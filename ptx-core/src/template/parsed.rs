//! A template that parsed, made ready for the checker.

use rustc_hash::FxHashSet;

use super::filled::Filled;
use super::fragment::Shape;
use super::holes::{Hole, Holes, Opening, Setting};
use super::placeholder::Placeholder;
use crate::InstructionSet;
use crate::declaration::Node;
use crate::declaration::table::{self, Declaration, FactItem, Holds, Keyword, Line};
use crate::diagnostic::{Code, Diagnostic};
use crate::isa::Space;
use crate::text::{Span, Spanned, words};
use crate::tree::{Item, Module, Name, Statement, VariableDeclaration};

/// What a macro must be given for a hole.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Filling {
    Operand,
    /// An operand other than an address.
    Value,
    Name,
    Constant,
    Modifier,
    Guard,
    Parameter,
    String,
    Version,
    Instruction,
    Statements,
    Items,
    /// Any node, in a text that only a vendor's set can read.
    Node,
}

pub(super) struct ParsedTemplate<'t, I> {
    pub(super) filled: &'t Filled<'t>,
    pub(super) module: Module<I>,
    openings: Vec<Opening>,
    /// The spans of the instructions, and of the other statements, the items and the signatures. Each is in order.
    instructions: Vec<Span>,
    directives: Vec<Span>,
}

impl<'t, I: InstructionSet> ParsedTemplate<'t, I> {
    pub(super) fn new(filled: &'t Filled<'t>, mut module: Module<I>) -> Self {
        let (mut instructions, mut directives) = (Vec::new(), Vec::new());
        for item in &module.items {
            let Item::Function(function) = item else {
                directives.push(item.span());
                continue;
            };
            let end = function
                .body
                .as_ref()
                .map_or(function.span.range().end, |body| body.span.range().start);
            directives.push(Span::new(function.span.range().start..end));
            for statement in
                function.walk().filter(|statement| !matches!(statement, Statement::Block(_)))
            {
                if statement.as_instruction().is_some() {
                    &mut instructions
                } else {
                    &mut directives
                }
                .push(statement.span());
            }
        }
        let (mut openings, mut declared, mut registers) =
            (Vec::new(), FxHashSet::default(), Vec::new());
        for (index, (piece, (_, stand_in))) in filled.pieces.iter().zip(&filled.placed).enumerate()
        {
            let (Some(hole), span) = (piece.hole, filled.span_of(index)) else { continue };
            openings.push(Opening {
                hole,
                span,
                is_name: *stand_in == Some(Placeholder::Name) && hole != Hole::List,
            });
            if let Hole::Register(Some(ty)) | Hole::Input(Some(ty)) = hole
                && declared.insert(&piece.text)
            {
                let name = Name::lexed(&filled.text[span.range()], Span::default());
                registers.push(Item::from(VariableDeclaration::new(Space::Reg, ty, &name)));
            }
        }
        let header = module
            .items
            .iter()
            .take_while(|item| {
                matches!(item, Item::Version(_) | Item::Target(_) | Item::AddressSize(_))
            })
            .count();
        module.items.splice(header..header, registers);
        Self { filled, module, openings, instructions, directives }
    }

    pub(super) fn holes<'a>(&'a self, shape: Shape, setting: &'a Setting) -> Holes<'a> {
        let mut outside =
            self.openings.iter().filter(|each| around(&self.instructions, each.span).is_none());
        Holes {
            text: &self.filled.text,
            openings: &self.openings,
            has_fixed_declarations: outside.clone().all(|each| each.is_name),
            is_closed: shape == Shape::Module && outside.next().is_none(),
            setting,
        }
    }

    /// The checker judges a directive by its stand-ins, so what it says of one with a hole does not count.
    pub(super) fn counts(&self, holes: &Holes<'_>, fault: &Diagnostic) -> bool {
        let is_elsewhere = !holes.is_closed
            && (fault.kind() == Code::Undeclared || fault.kind() == Code::Undefined);
        let varies = |directive| {
            holes
                .within(directive)
                .iter()
                .any(|each| !each.is_name || fault.kind() == Code::UnknownTarget)
        };
        !is_elsewhere
            && !fault.span().is_empty()
            && !around(&self.directives, fault.span()).is_some_and(varies)
    }

    /// The operands that an address could replace, as far as the opcode and their position tell.
    fn places_for_addresses(&self) -> FxHashSet<Span> {
        let (index, mut places) = (I::__set().index(), FxHashSet::default());
        for instruction in self.module.instructions() {
            let Node::Unknown(draft) = instruction.instruction.__node() else { continue };
            let opcode = words(draft.head()).next().unwrap_or_default();
            let lines: Vec<_> = index.lines(opcode).collect();
            let first = self
                .openings
                .partition_point(|each| each.span.range().start < draft.span.range().start);
            let mut own = self.openings[first..]
                .iter()
                .take_while(|each| each.span.range().start < draft.span.range().end);
            let is_unsure = lines.is_empty() || own.any(|each| each.hole == Hole::List);
            for (position, arg) in draft.args.iter().enumerate() {
                if is_unsure
                    || lines
                        .iter()
                        .any(|(entry, _, line)| takes_address(entry.declaration, line, position))
                {
                    places.insert(arg.operand.span());
                }
            }
        }
        places
    }

    /// What each hole takes, in order.
    pub(super) fn fillings(&self, shape: Shape) -> Vec<Filling> {
        let stand_ins = self.filled.placed.iter().filter_map(|(_, stand_in)| *stand_in);
        let bodies = Vec::from_iter(
            self.module.functions().filter_map(|function| Some(function.body.as_ref()?.span)),
        );
        let addresses = self.places_for_addresses();
        let filling = |(stand_in, &Opening { span, .. }): (Placeholder, &Opening)| {
            let directive = around(&self.directives, span)
                .map_or("", |whole| &self.filled.text[whole.range().start..span.range().start]);
            match stand_in {
                Placeholder::Name if addresses.contains(&span) || directive.contains('=') => {
                    Filling::Operand
                }
                Placeholder::Name if around(&self.instructions, span).is_some() => Filling::Value,
                Placeholder::Instruction => Filling::Instruction,
                Placeholder::Name => Filling::Name,
                Placeholder::Number(_) if directive.starts_with(".version") => Filling::Version,
                Placeholder::Number(_) => Filling::Constant,
                Placeholder::Modifier | Placeholder::Word(_) => Filling::Modifier,
                Placeholder::Guard => Filling::Guard,
                Placeholder::Parameter => Filling::Parameter,
                Placeholder::String => Filling::String,
                Placeholder::Nothing
                    if shape == Shape::Statements || around(&bodies, span).is_some() =>
                {
                    Filling::Statements
                }
                Placeholder::Nothing => Filling::Items,
            }
        };
        stand_ins.zip(&self.openings).map(filling).collect()
    }
}

fn takes_address(declaration: &Declaration, line: &Line, position: usize) -> bool {
    line.pieces.iter().enumerate().any(|(at, piece)| {
        let Holds::Field(field) = piece.holds else { return false };
        // `array[1]` is an `Address` too.
        let mut items = declaration
            .facts
            .iter()
            .filter(|fact| fact.operands >> field & 1 != 0)
            .flat_map(|fact| fact.items);
        let is_symbol = items.any(|item| matches!(item, FactItem::Keyword(Keyword::Symbol)));
        let is_own = declaration.operands[usize::from(field)]
            .filter
            .as_ref()
            .is_some_and(|filter| filter.own_syntax);
        let fewest_before =
            line.pieces[..at].iter().filter(|each| each.groups == 0 && each.brace == 0).count();
        (piece.shape == table::Shape::Address || piece.bracket != 0 || is_symbol || is_own)
            && (fewest_before..=at).contains(&position)
    })
}

/// The one of these ordered spans in which `inner` starts.
fn around(spans: &[Span], inner: Span) -> Option<Span> {
    let start = inner.range().start;
    spans[..spans.partition_point(|each| each.range().start <= start)]
        .last()
        .copied()
        .filter(|last| start < last.range().end)
}
