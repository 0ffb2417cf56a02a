//! Changes to the statements of a tree, collected by id and applied at once.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::ops::Range;

use ptx_core::{
    Block, Code, Diagnostic, FreshNames, FreshRegisters, Function, InstructionSet, Module, Name,
    Span, Spanned, Statement, Type, VariableDeclaration,
};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::flow::{FunctionTag, StatementId};

/// Insertions, replacements and removals of statements. It borrows nothing, so it can be filled while analyses hold
/// the tree, and applied once they are gone. Spans play no part, so it works on parsed, cloned and built trees alike.
///
/// ```
/// use ptx_passes::{TreeEdits, flow::Graph};
///
/// let mut module = ptx_instructions::parse(".version 8.0 .target sm_80 .entry k() { pmevent 1; ret; }")?;
/// let (resolution, mut edits) = (module.resolve(), TreeEdits::new(&module));
/// let kernel = module.kernels().next().unwrap();
/// let (first, _) = Graph::new(kernel, &resolution).all_instructions().next().unwrap();
/// edits.body(kernel).remove(first);
/// edits.apply(&mut module)?;
/// assert_eq!(module.instructions().count(), 1);
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct TreeEdits<I> {
    names: FreshNames,
    /// By the name of the function and whether it has a body, since a prototype has the name of its definition.
    bodies: FxHashMap<(Name, bool), Changes<I>>,
}

/// The changes to the body of one function. [`TreeEdits::body`] gives it.
#[derive(Debug)]
pub struct BodyEdits<'e, I> {
    names: &'e mut FreshNames,
    changes: &'e mut Changes<I>,
}

#[derive(Clone, Debug)]
struct Changes<I> {
    /// That of the body whose statements the ids count.
    hash: u64,
    function: FunctionTag,
    /// Whether an id came from the graph of another function.
    has_foreign_id: bool,
    registers: FreshRegisters,
    variables: Vec<Statement<I>>,
    at_start: Vec<Statement<I>>,
    at: BTreeMap<usize, Change<I>>,
}

#[derive(Clone, Debug)]
struct Change<I> {
    before: Vec<Statement<I>>,
    /// More than one is a conflict, unless they are equal.
    replacements: Vec<Vec<Statement<I>>>,
    after: Vec<Statement<I>>,
}

impl<I: InstructionSet> TreeEdits<I> {
    /// No changes yet to this module.
    pub fn new(module: &Module<I>) -> Self {
        Self { names: FreshNames::new(module), bodies: FxHashMap::default() }
    }

    /// The changes to a function, whose [`Graph`](crate::flow::Graph) gives the ids.
    pub fn body(&mut self, function: &Function<I>) -> BodyEdits<'_, I> {
        let key = (function.name.clone(), function.body.is_some());
        let changes = self.bodies.entry(key).or_insert_with(|| Changes {
            hash: FxBuildHasher.hash_one(&function.body),
            function: FunctionTag::of(&function.name),
            has_foreign_id: false,
            registers: FreshRegisters::default(),
            variables: Vec::new(),
            at_start: Vec::new(),
            at: BTreeMap::new(),
        });
        BodyEdits { names: &mut self.names, changes }
    }

    /// Whether it would change nothing.
    pub fn is_empty(&self) -> bool {
        self.bodies
            .values()
            .all(|changes| changes.at.is_empty() && changes.prologue().next().is_none())
    }

    /// Makes all changes, in the module that they were collected for or in a copy of it.
    ///
    /// # Errors
    /// A body is no longer what it was, or an id is from the graph of another function. Or a statement has two
    /// different replacements, or is changed within a block that is itself replaced. Or a new statement declares a name
    /// that [`BodyEdits::register`] gave. Then nothing changes.
    pub fn apply(mut self, module: &mut Module<I>) -> Result<(), Diagnostic> {
        self.bodies
            .retain(|_, changes| !changes.at.is_empty() || changes.prologue().next().is_some());
        let defined = module.functions().filter(|function| function.body.is_some());
        let defined: FxHashMap<_, _> = defined.map(|function| (&function.name, function)).collect();
        for ((name, _), changes) in &self.bodies {
            match defined
                .get(name)
                .filter(|function| FxBuildHasher.hash_one(&function.body) == changes.hash)
            {
                Some(function) => changes.verify(function)?,
                None => {
                    return Err(refusal(
                        Span::default(),
                        format!("the body of {name} is not the one that the edits were made for"),
                    ));
                }
            }
        }
        for function in module.functions_mut().filter(|function| function.body.is_some()) {
            if let (Some(mut changes), Some(body)) =
                (self.bodies.remove(&(function.name.clone(), true)), &mut function.body)
            {
                rewrite(body, &mut changes.at, &mut 0);
                body.statements.splice(..0, changes.prologue());
            }
        }
        Ok(())
    }
}

impl<I: InstructionSet> Changes<I> {
    fn prologue(&self) -> impl Iterator<Item = Statement<I>> {
        let registers = self.registers.declarations().map(Statement::from);
        registers.chain(self.variables.iter().chain(&self.at_start).cloned())
    }

    fn verify(&self, function: &Function<I>) -> Result<(), Diagnostic> {
        let (mut replaced, mut count): (Range<usize>, usize) = (0..0, 0);
        for (position, statement) in function.walk().enumerate() {
            count += 1;
            let Some(change) = self.at.get(&position) else { continue };
            if replaced.contains(&position) {
                return Err(refusal(
                    statement.span(),
                    "this statement is changed, and so is the block around it",
                ));
            }
            if change.replacements.windows(2).any(|pair| pair[0] != pair[1]) {
                return Err(refusal(
                    statement.span(),
                    "this statement has two different replacements",
                ));
            }
            if let (Statement::Block(block), false) = (statement, change.replacements.is_empty()) {
                replaced = position + 1..position + 1 + block.walk().count();
            }
        }
        if self.has_foreign_id || self.at.range(count..).next().is_some() {
            let message = "an edit has the id of a statement in another function";
            return Err(refusal(function.name.span(), message));
        }
        let placed = self.at.values().flat_map(|Change { before, replacements, after }| {
            before.iter().chain(replacements.iter().flatten()).chain(after)
        });
        let mut added = self.variables.iter().chain(&self.at_start).chain(placed);
        added.try_for_each(|statement| self.registers.refuse_capture(statement))
    }
}

/// `next` is the position of the block's first statement, and then that of the one after the block.
fn rewrite<I>(block: &mut Block<I>, changes: &mut BTreeMap<usize, Change<I>>, next: &mut usize) {
    for mut statement in std::mem::take(&mut block.statements) {
        let change = changes.remove(next);
        *next += 1;
        if let Statement::Block(inner) = &mut statement {
            rewrite(inner, changes, next);
        }
        let Some(mut change) = change else {
            block.statements.push(statement);
            continue;
        };
        block.extend(change.before);
        block.extend(change.replacements.pop().unwrap_or_else(|| vec![statement]));
        block.extend(change.after);
    }
}

fn refusal(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::BadEdit, span, message)
}

impl<I> BodyEdits<'_, I> {
    /// A new register, which is declared at the start of the body.
    pub fn register(&mut self, ty: Type) -> Name {
        self.changes.registers.next(ty, self.names)
    }

    /// A name that clashes with nothing in the module, for a label, a variable or a parameter.
    ///
    /// # Errors
    /// `hint` is no identifier.
    pub fn name(&mut self, hint: &str) -> Result<Name, Diagnostic> {
        self.names.name(hint)
    }

    /// A new name for a label. Insert a [`Label`](ptx_core::Label) to place it.
    pub fn label(&mut self) -> Name {
        self.name("$L").expect("the hint is a name")
    }

    /// Declares variables at the start of the body.
    pub fn declare(&mut self, declaration: VariableDeclaration) {
        self.changes.variables.push(declaration.into());
    }

    /// Inserts statements that run once, before all others and before any label.
    pub fn insert_at_start(&mut self, statements: impl IntoIterator<Item = Statement<I>>) {
        self.changes.at_start.extend(statements);
    }

    /// Inserts statements before one, and after those that were inserted there already.
    pub fn insert_before(
        &mut self,
        at: StatementId,
        statements: impl IntoIterator<Item = Statement<I>>,
    ) {
        self.change(at).before.extend(statements);
    }

    /// Inserts statements after one, and after those that were inserted there already.
    pub fn insert_after(
        &mut self,
        at: StatementId,
        statements: impl IntoIterator<Item = Statement<I>>,
    ) {
        self.change(at).after.extend(statements);
    }

    /// Puts statements in the place of one, its guard included. What is inserted beside it stays.
    pub fn replace(&mut self, at: StatementId, statements: impl IntoIterator<Item = Statement<I>>) {
        self.change(at).replacements.push(statements.into_iter().collect());
    }

    /// Removes a statement.
    pub fn remove(&mut self, at: StatementId) {
        self.replace(at, []);
    }

    fn change(&mut self, at: StatementId) -> &mut Change<I> {
        let empty = || Change { before: Vec::new(), replacements: Vec::new(), after: Vec::new() };
        self.changes.has_foreign_id |= at.function != self.changes.function;
        self.changes.at.entry(at.index()).or_insert_with(empty)
    }
}
