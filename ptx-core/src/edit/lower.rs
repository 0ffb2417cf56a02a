//! Turning a module of one instruction set into a module of another.

use crate::diagnostic::{Code, Diagnostic};
use crate::query::InstructionSet;
use crate::span::Span;
use crate::tree::{Block, Function, Guard, Guarded, Item, Module, Statement};

impl<I> Module<I> {
    /// The same module in the instruction set `J`, with what `lower` gives in the place of each instruction.
    ///
    /// For several instructions, give a block: it also holds their temporary registers. The guard of the
    /// original goes on each of them.
    ///
    /// ```
    /// use ptx_core::{Module, ptx};
    ///
    /// #[ptx("acme.twice;")]
    /// pub struct Twice;
    ///
    /// #[ptx("acme.once;")]
    /// pub struct Once;
    ///
    /// let module: Module<Twice> = ".version 8.0 .target sm_80 .func f(.reg .pred p) { @p acme.twice; }".parse()?;
    /// let lowered: Module<Once> = module.lower(|_| "{ acme.once; acme.once; }".parse())?;
    /// assert_eq!(lowered.to_string().matches("@p acme.once;").count(), 2);
    /// # Ok::<(), ptx_core::Diagnostic>(())
    /// ```
    ///
    /// # Errors
    /// The first error of `lower`. Or a guard cannot be copied, because its replacement has guards of its
    /// own, declares the predicate's name, or writes the predicate before its last instruction. Branch
    /// around such an instruction first, with [`replace_statements`](Self::replace_statements).
    pub fn lower<J, E>(
        self,
        mut lower: impl FnMut(I) -> Result<Statement<J>, E>,
    ) -> Result<Module<J>, E>
    where
        J: InstructionSet,
        E: From<Diagnostic>,
    {
        let mut lower = |Guarded { guard, instruction, span }| {
            let mut statement = lower(instruction)?;
            if let Some(guard) = guard {
                statement = under_guard(statement, &guard, span)?;
            }
            if let Statement::Instruction(instruction) = &mut statement {
                instruction.span = span;
            }
            Ok(statement)
        };
        let items = self.items.into_iter().map(|each| item(each, &mut lower));
        Ok(Module { items: items.collect::<Result<_, E>>()?, span: self.span })
    }
}

type Lower<'a, I, J, E> = &'a mut dyn FnMut(Guarded<I>) -> Result<Statement<J>, E>;

fn item<I, J, E>(item: Item<I>, lower: Lower<'_, I, J, E>) -> Result<Item<J>, E> {
    Ok(match item {
        Item::Function(each) => Item::Function(Box::new(function(*each, lower)?)),
        Item::Version(same) => Item::Version(same),
        Item::Target(same) => Item::Target(same),
        Item::AddressSize(same) => Item::AddressSize(same),
        Item::Variables(same) => Item::Variables(same),
        Item::Alias(same) => Item::Alias(same),
        Item::Pragma(same) => Item::Pragma(same),
        Item::File(same) => Item::File(same),
        Item::Section(same) => Item::Section(same),
        Item::Dwarf(same) => Item::Dwarf(same),
        Item::IntermediateSource(same) => Item::IntermediateSource(same),
        Item::Metadata(same) => Item::Metadata(same),
        Item::LineMarker(same) => Item::LineMarker(same),
    })
}

fn function<I, J, E>(function: Function<I>, lower: Lower<'_, I, J, E>) -> Result<Function<J>, E> {
    let Function { linkage, kind, attributes, returns, name, params, directives, body, span } =
        function;
    let body = body.map(|body| block(body, lower)).transpose()?;
    Ok(Function { linkage, kind, attributes, returns, name, params, directives, body, span })
}

fn block<I, J, E>(block: Block<I>, lower: Lower<'_, I, J, E>) -> Result<Block<J>, E> {
    let mut statements = Vec::with_capacity(block.statements.len());
    for each in block.statements {
        statements.push(statement(each, lower)?);
    }
    Ok(Block { statements, span: block.span })
}

fn statement<I, J, E>(
    statement: Statement<I>,
    lower: Lower<'_, I, J, E>,
) -> Result<Statement<J>, E> {
    Ok(match statement {
        Statement::Instruction(instruction) => lower(instruction)?,
        Statement::Block(inner) => Statement::Block(block(inner, lower)?),
        Statement::Prototype(each) => Statement::Prototype(Box::new(function(*each, lower)?)),
        Statement::Label(same) => Statement::Label(same),
        Statement::Variables(same) => Statement::Variables(same),
        Statement::Loc(same) => Statement::Loc(same),
        Statement::LocIntermediate(same) => Statement::LocIntermediate(same),
        Statement::Pragma(same) => Statement::Pragma(same),
        Statement::BranchTargets(same) => Statement::BranchTargets(same),
        Statement::CallTargets(same) => Statement::CallTargets(same),
        Statement::CallPrototype(same) => Statement::CallPrototype(same),
        Statement::Alias(same) => Statement::Alias(same),
        Statement::Target(same) => Statement::Target(same),
        Statement::LineMarker(same) => Statement::LineMarker(same),
    })
}

fn under_guard<J: InstructionSet>(
    statement: Statement<J>,
    guard: &Guard,
    span: Span,
) -> Result<Statement<J>, Diagnostic> {
    let mut block = Block::from_iter([statement]);
    if let Some(fault) = guard_fault(&block, guard) {
        let message = format!("the replacement cannot run under `{guard}`: it {fault}");
        let error = Diagnostic::error(Code::BadLowering, span, message);
        return Err(error.with_help("branch around the instruction before lowering it"));
    }
    block
        .instructions_mut()
        .for_each(|instruction| instruction.guard = Some(Box::new(guard.clone())));
    Ok(block.statements.swap_remove(0))
}

fn guard_fault<J: InstructionSet>(block: &Block<J>, guard: &Guard) -> Option<&'static str> {
    let predicate = &guard.predicate;
    let mut written = false;
    block.walk().find_map(|statement| match statement {
        Statement::Instruction(instruction) if instruction.guard.is_some() => {
            Some("has a guard of its own")
        }
        Statement::Instruction(_) if written => {
            Some("writes the predicate before its last instruction")
        }
        Statement::Instruction(instruction) => {
            written = instruction.writes().any(|name| name == *predicate);
            None
        }
        Statement::Variables(declaration) => {
            let hides = declaration.variables.iter().any(|variable| variable.declares(predicate));
            hides.then_some("declares the name of the predicate")
        }
        _ => None,
    })
}
