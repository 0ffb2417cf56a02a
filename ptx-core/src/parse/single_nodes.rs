//! `Parse` and `FromStr` for the nodes that a user reads on their own.

use super::cursor::Parser;
use super::parse_trait::{Parse, parse_whole};
use crate::InstructionSet;
use crate::declaration::Unknown;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::isa::Version;
use crate::print::Token;
use crate::text::{Kind, Spanned};
use crate::tree::{
    Address, AddressSize, Alias, Attribute, Block, CallPrototype, Component, Data, DebugAddress,
    Dwarf, Expr, File, Float, Function, FunctionDirective, Guard, Guarded, Initializer, Integer,
    IntermediateSource, Item, Label, LineMarker, List, Loc, MetadataSection, Module, Name, Offset,
    Operand, Parameter, Pragma, Section, Statement, Statements, Storage, StringLiteral,
    TargetDirective, Variable, VariableDeclaration, Vector, VersionDirective,
};

/// Each node with how it is read, and with the word that it starts with, if the reader takes that for granted.
macro_rules! parse {
    ($($node:ty $(, after $word:literal)? => |$parser:ident| $read:expr;)*) => {$(
        impl Parse for $node {
            fn parse($parser: &mut Parser<'_>) -> Result<Self> {
                $(if $parser.text() != $word {
                    return Err($parser.unexpected(concat!("`", $word, "`")));
                })?
                let node: Result<Self> = $read;
                node.map(|node| $parser.with_places(node))
            }
        }
    )*};
}

parse! {
    AddressSize, after ".address_size" => |parser| parser.address_size();
    Alias, after ".alias" => |parser| parser.alias().map(|alias| *alias);
    Attribute => |parser| parser.attribute();
    CallPrototype => |parser| parser.labelled_prototype();
    Data => |parser| parser.data();
    DebugAddress => |parser| parser.debug_address("a label");
    Dwarf, after "@@DWARF" => |parser| parser.dwarf().map(|line| *line);
    Expr => |parser| parser.expr();
    File, after ".file" => |parser| parser.file().map(|file| *file);
    Float => |parser| parser.signed_float();
    Guard => |parser| parser.guard()?.map(|guard| *guard).ok_or_else(|| parser.unexpected("`@`"));
    Integer => |parser| parser.signed_integer();
    IntermediateSource, after ".nv_intermediate_source_section" => |parser| parser.intermediate_source();
    Label => |parser| parser.label();
    LineMarker => |parser| parser.leading_marker()?.map(|marker| *marker).ok_or_else(|| parser.unexpected("`#`"));
    Loc, after ".loc" => |parser| parser.loc(true);
    MetadataSection, after ".metadata_section" => |parser| parser.metadata_section();
    Name => |parser| parser.name_before_word().map_or_else(|| parser.name("a name"), Ok);
    Operand => |parser| parser.operand();
    Pragma, after ".pragma" => |parser| parser.pragma();
    Section, after ".section" => |parser| parser.section().map(|section| *section);
    Storage => |parser| parser.storage("a state space such as `.global`");
    StringLiteral => |parser| parser.string("a string");
    TargetDirective, after ".target" => |parser| parser.target();
    Variable => |parser| parser.variable();
    VersionDirective, after ".version" => |parser| parser.version();
}

impl Parse for Token {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        parser.token()
    }
}

impl Parse for Version {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        let version =
            parser.text().parse().map_err(|_| parser.unexpected("a version such as 9.0"))?;
        parser.bump();
        Ok(version)
    }
}

macro_rules! integers {
    ($($ty:ty),*) => {$(
        impl Parse for $ty {
            fn parse(parser: &mut Parser<'_>) -> Result<Self> {
                parser.integer_within()
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, u8, u16, u32, u64);

/// The shapes of an operand.
macro_rules! shapes {
    ($($node:ident $expected:literal;)*) => {$(
        impl Parse for $node {
            fn parse(parser: &mut Parser<'_>) -> Result<Self> {
                match if parser.kind == Kind::OpenParen { parser.list()? } else { parser.operand()? } {
                    Operand::$node(node) => Ok(parser.with_places(Self::clone(&node))),
                    other => Err(Diagnostic::error(Code::Syntax, other.span(), concat!("expected ", $expected))),
                }
            }
        }
    )*};
}

shapes! {
    Address "an address in brackets";
    Component "a component such as `%tid.x`";
    List "a list in parentheses";
    Offset "a name plus a constant";
    Vector "a vector in braces";
}

impl<I: InstructionSet> Parse for Guarded<I> {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        let start = parser.span;
        let guard = parser.guard()?;
        let head = parser.head()?;
        let instruction = parser.instruction(head)?;
        Ok(Self { guard, instruction, span: parser.since(start) })
    }
}

impl Parser<'_> {
    fn label(&mut self) -> Result<Label> {
        let name = self.name("a label")?;
        Ok(Label { span: name.span().to(self.expect(Kind::Colon, "`:` after the label")?), name })
    }

    fn labelled_prototype(&mut self) -> Result<CallPrototype> {
        let label = self.label()?;
        match self.text() {
            ".callprototype" => self.call_prototype(label.name).map(|prototype| *prototype),
            _ => Err(self.unexpected("`.callprototype`")),
        }
    }

    fn signed_float(&mut self) -> Result<Float> {
        let (start, negative) =
            (self.span, self.kind == Kind::Minus && self.next_kind() == Kind::Decimal);
        if negative {
            self.bump();
        } else if !matches!(self.kind, Kind::Decimal | Kind::Single | Kind::Double) {
            return Err(self.unexpected("a float"));
        }
        let float = self.float()?;
        Ok(Float { bits: float.bits ^ u64::from(negative) << 63, span: self.since(start), ..float })
    }

    fn integer_within<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let integer = self.signed_integer()?;
        let sign = if integer.is_negative() { -1 } else { 1 };
        T::try_from(sign * i128::from(integer.magnitude())).map_err(|_| {
            let message = format!("{integer} does not fit in {}", std::any::type_name::<T>());
            Diagnostic::error(Code::BadNumber, integer.span(), message)
        })
    }
}

impl Parse for Unknown {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        crate::parse::parse_instruction(parser)
    }
}

/// Implements `FromStr` through [`Parse`].
macro_rules! from_str {
    ($($node:ident $(<$set:ident>)?),*) => {$(
        impl$(<$set: InstructionSet>)? std::str::FromStr for $node$(<$set>)? {
            type Err = Diagnostic;

            fn from_str(source: &str) -> Result<Self> {
                parse_whole(source)
            }
        }
    )*};
}

from_str!(Address, Component, Expr, Float, Guard, Integer, List, Offset, Operand, Vector);
from_str!(Attribute, Initializer, Parameter, Storage, Variable, VariableDeclaration);
from_str!(AddressSize, Alias, CallPrototype, FunctionDirective, Label, Pragma, TargetDirective);
from_str!(Data, DebugAddress, Dwarf, File, IntermediateSource, LineMarker, Loc, MetadataSection);
from_str!(Section, Unknown, VersionDirective);
from_str!(Block<I>, Function<I>, Guarded<I>, Item<I>, Module<I>, Statement<I>, Statements<I>);
