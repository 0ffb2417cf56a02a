//! Making the replacement of a guarded instruction run only under that guard.

use crate::declaration::{Flow, Memory};
use crate::diagnostic::{Code, Diagnostic};
use crate::isa::Space;
use crate::parse::parse_whole;
use crate::print::Unparse;
use crate::query::{InstructionSet, MemoryAccess};
use crate::text::Span;
use crate::tree::{Block, Guard, Guarded, Label, Name, Statement};

/// `block` holds one statement, and so does the result. `is_uniform` says that all threads agree on the guard.
pub(crate) fn under_guard<J: InstructionSet>(
    mut block: Block<J>,
    guard: &Guard,
    is_uniform: bool,
    span: Span,
) -> Result<Block<J>, Diagnostic> {
    let fault = guard_fault(&block, guard, is_uniform);
    let has_label = block.walk().any(|statement| matches!(statement, Statement::Label(_)));
    if fault.is_some() || has_label {
        let past = unused_label(&format!("{} {guard}", block.to_text()));
        if let Some(branch) = branch_to::<J>(&past) {
            let unless = Guard { negated: !guard.negated, ..guard.clone() };
            block.statements.insert(0, Guarded::new(branch).with_guard(unless).into());
            block.push(Label::new(past));
            return Ok(Block::from_iter([Statement::Block(block)]));
        }
    }
    if let Some(fault) = fault {
        let message = format!("the replacement cannot run under `{guard}`: it {fault}");
        let error = Diagnostic::error(Code::BadLowering, span, message);
        return Err(error
            .with_help("declare a branch in the new set, and it is put around the replacement"));
    }
    block.instructions_mut().for_each(|each| each.guard = Some(Box::new(guard.clone())));
    Ok(block)
}

/// Why a copy of the guard on each instruction would change what the block does.
fn guard_fault<J: InstructionSet>(
    block: &Block<J>,
    guard: &Guard,
    is_uniform: bool,
) -> Option<&'static str> {
    let predicate = &guard.predicate;
    let mut written = false;
    let is_in_param = |access: MemoryAccess| matches!(access.memory, Memory::Space(space) if space.base() == Space::Param);
    block.walk().find_map(|statement| match statement {
        Statement::Instruction(instruction) if instruction.guard.is_some() => {
            Some("has a guard of its own")
        }
        Statement::Instruction(instruction) if instruction.memory_accesses().any(is_in_param) => {
            Some("accesses a .param, which takes no guard if a call passes it")
        }
        Statement::Instruction(instruction) if !is_uniform && promises_uniformity(instruction) => {
            Some("has .uni, and the threads may differ in the predicate")
        }
        Statement::Instruction(_) if written => {
            Some("writes the predicate before its last instruction")
        }
        Statement::Instruction(instruction) => {
            written = instruction.writes().any(|name| name == *predicate);
            None
        }
        _ => declares(statement, predicate).then_some("declares the name of the predicate"),
    })
}

/// Whether it says that all threads of a warp agree on its guard and its target.
pub(crate) fn promises_uniformity<I: InstructionSet>(instruction: &Guarded<I>) -> bool {
    instruction.flow() != Flow::Next && instruction.modifiers().any(|word| word == ".uni")
}

pub(crate) fn declares<J>(statement: &Statement<J>, name: &Name) -> bool {
    match statement {
        Statement::Variables(declaration) => {
            declaration.variables.iter().any(|each| each.declares(name))
        }
        Statement::Label(label) => label.name == *name,
        _ => false,
    }
}

/// The label is in a block of its own, so it can hide only what that block names.
fn unused_label(text: &str) -> Name {
    let mut label = String::from("$L__past");
    while text.contains(&label) {
        label.push('_');
    }
    Name::lexed(&label, Span::default())
}

/// The set's first branch that needs only its name and a label.
fn branch_to<J: InstructionSet>(label: &Name) -> Option<J> {
    let branches = J::syntax().filter(|syntax| syntax.0.flow == Flow::Branch);
    let mut names = branches.flat_map(|syntax| syntax.mnemonics());
    names.find_map(|name| parse_whole::<J>(&format!("{name} {label};")).ok())
}
