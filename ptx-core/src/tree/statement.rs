//! What stands in the body of a function.

use ptx_macros::node;

use crate::text::{Span, Spanned};
use crate::tree::{
    Alias, Expr, Function, FunctionDirective, LineMarker, Loc, Name, Parameter, StringLiteral,
    TargetDirective, VariableDeclaration, Word,
};

/// Statements in braces, which are a scope for the names declared there.
#[node]
pub struct Block<I> {
    /// The statements.
    pub statements: Vec<Statement<I>>,
    /// From `{` to `}`.
    pub span: Span,
}

impl<I> Block<I> {
    /// Appends a statement.
    pub fn push(&mut self, statement: impl Into<Statement<I>>) {
        self.statements.push(statement.into());
    }
}

impl<I> Default for Block<I> {
    fn default() -> Self {
        Self { statements: Vec::new(), span: Span::default() }
    }
}

impl<I> FromIterator<Statement<I>> for Block<I> {
    fn from_iter<T: IntoIterator<Item = Statement<I>>>(statements: T) -> Self {
        Self { statements: statements.into_iter().collect(), span: Span::default() }
    }
}

impl<I> Extend<Statement<I>> for Block<I> {
    fn extend<T: IntoIterator<Item = Statement<I>>>(&mut self, statements: T) {
        self.statements.extend(statements);
    }
}

/// A run of statements without braces around them, such as the body of an inline `asm`. It is what
/// such text parses to, and prints a statement a line.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Spanned)]
pub struct Statements<I>(pub Vec<Statement<I>>);

impl<I> IntoIterator for Statements<I> {
    type Item = Statement<I>;
    type IntoIter = std::vec::IntoIter<Statement<I>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<I> From<Statements<I>> for Block<I> {
    fn from(Statements(statements): Statements<I>) -> Self {
        Self { statements, span: Span::default() }
    }
}

/// One statement of a body.
#[node(Spanned)]
pub enum Statement<I> {
    /// `@%p1 add.s32 %r1, %r2, 1;`.
    Instruction(Guarded<I>),
    /// `name:`.
    Label(Label),
    /// `{ ... }`.
    Block(Block<I>),
    /// `.reg .b32 a, %r<4>;`.
    Variables(Box<VariableDeclaration>),
    /// `.loc 1 2 3`.
    Loc(Loc),
    /// `.loc_intermediate 2 36 4`, a position in embedded intermediate source. It is never inlined.
    LocIntermediate(Loc),
    /// `.pragma "nounroll";`.
    Pragma(Pragma),
    /// `name: .branchtargets a, b;`.
    BranchTargets(Box<TargetList>),
    /// `name: .calltargets f, g;`.
    CallTargets(Box<TargetList>),
    /// `name: .callprototype _ (.param .b32 _);`.
    CallPrototype(Box<CallPrototype>),
    /// `.extern .func f();`. It has no body.
    Prototype(Box<Function<I>>),
    /// `.alias other, f;`.
    Alias(Box<Alias>),
    /// `.target sm_90`.
    Target(TargetDirective),
    /// `# 7 "a.cu"`. One in the middle of a statement comes just after that statement.
    LineMarker(Box<LineMarker>),
    /// A directive that a vendor's set declares.
    Vendor(Box<VendorDirective>),
}

/// `.pragma "a", "b";`.
#[node]
pub struct Pragma {
    /// The strings: at least one.
    pub strings: Vec<StringLiteral>,
    pub span: Span,
}

impl Pragma {
    /// `.pragma "string";`.
    pub fn new(string: StringLiteral) -> Self {
        Self { strings: vec![string], span: Span::default() }
    }
}

/// The labels that an indirect branch, or the functions that an indirect call, may reach.
#[node]
pub struct TargetList {
    /// The label that names the list.
    pub label: Name,
    /// The targets: at least one.
    pub targets: Vec<ListedTarget>,
    pub span: Span,
}

impl TargetList {
    /// The list of these targets, named `label`.
    pub fn new(label: Name, targets: impl IntoIterator<Item = Name>) -> Self {
        let targets = targets.into_iter().map(ListedTarget::new).collect();
        Self { label, targets, span: Span::default() }
    }
}

/// `name`, or `name<2>` for `name0` and `name1`.
#[node]
pub struct ListedTarget {
    /// The label or function, or the prefix of a range.
    pub name: Name,
    /// The length of the range.
    pub count: Option<u32>,
    pub span: Span,
}

impl ListedTarget {
    /// Its name, or the names of its range.
    pub fn names(&self) -> impl Iterator<Item = Name> {
        (0..self.count.unwrap_or(1)).map(|number| match self.count {
            Some(_) => Name::lexed(&format!("{}{number}", self.name), self.span),
            None => self.name.clone(),
        })
    }
}

/// `label: .callprototype (.param .b32 _) _ (.param .b64 _);`.
#[node]
pub struct CallPrototype {
    /// The label that names the prototype.
    pub label: Name,
    /// The list before the `_`, if one is written.
    pub returns: Option<Vec<Parameter>>,
    /// The list after the `_`, if one is written.
    pub params: Option<Vec<Parameter>>,
    /// `.noreturn`, `.abi_preserve` and `.abi_preserve_control`.
    #[cfg_attr(feature = "serde", serde(default))]
    pub directives: Vec<FunctionDirective>,
    pub span: Span,
}

// With an instruction of two words, as every set of boxed variants has.
const _: () = assert!(size_of::<Statement<[usize; 2]>>() <= 40);

/// An instruction of the set `I`, with the guard before it.
#[node]
pub struct Guarded<I> {
    /// The predicate that the instruction runs under.
    pub guard: Option<Box<Guard>>,
    /// The instruction.
    #[visit(AcceptInstruction)]
    pub instruction: I,
    /// From the guard to the semicolon.
    pub span: Span,
}

impl<I> Guarded<I> {
    /// The instruction without a guard.
    pub fn new(instruction: impl Into<I>) -> Self {
        Self { guard: None, instruction: instruction.into(), span: Span::default() }
    }

    /// The same instruction under this guard.
    #[must_use]
    pub fn with_guard(self, guard: Guard) -> Self {
        Self { guard: Some(Box::new(guard)), ..self }
    }
}

/// `@p` or `@!p`.
#[node]
pub struct Guard {
    /// The predicate register.
    pub predicate: Name,
    /// Whether the instruction runs when the predicate is false.
    pub negated: bool,
    pub span: Span,
}

impl Guard {
    /// `@predicate`.
    pub fn when(predicate: Name) -> Self {
        Self { predicate, negated: false, span: Span::default() }
    }

    /// `@!predicate`.
    pub fn unless(predicate: Name) -> Self {
        Self { negated: true, ..Self::when(predicate) }
    }
}

/// `name:`.
#[node]
pub struct Label {
    /// The name.
    pub name: Name,
    /// The name and the colon.
    pub span: Span,
}

/// `.acme_bank "name", 2`: a directive that a vendor's set declares. [`get`](Self::get) gives its fields.
#[node]
pub struct VendorDirective {
    /// Which one it is.
    pub word: Word,
    /// What follows the word, with commas between.
    pub values: Vec<DirectiveValue>,
    pub span: Span,
}

/// One value of a [`VendorDirective`].
#[node(Spanned)]
pub enum DirectiveValue {
    /// `2`, `1 << 4`.
    Constant(Expr),
    /// `"name"`.
    String(StringLiteral),
    /// A variable, a function or a label.
    Name(Name),
    /// `.fast`.
    Word(Word),
    /// `key = 2`, in a directive that has a syntax of its own.
    Tokens(Box<crate::tree::Tokens>),
}

/// The guard that holds when this one does not.
impl std::ops::Not for Guard {
    type Output = Self;

    fn not(self) -> Self {
        Self { negated: !self.negated, ..self }
    }
}
