//! What a legal statement does, instruction by instruction.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Range;

use ptx_instructions::semantics::Effects;
use ptx_instructions::template::Hole;
use ptx_instructions::vendor::Erased;
use ptx_instructions::{
    Access, Flow, Function, Guard, Guarded, InstructionSet, Item, Memory, Module, Name, Role,
    Space, Statement as Node, Statements, Unknown, parse_whole,
};

use super::blocks::Braces;
use crate::commands::asm::statement::{Direction, Statement};

/// The values that are tried for the integers of an instruction. Its effects do not depend on which it takes.
const INTEGERS: [&str; 5] = ["1", "0", "16", "64", "128"];

pub struct Outline {
    /// The statement as the body of a function, whose instructions are not looked at.
    pub module: Module<Unknown>,
    /// Where the statement's own text lies in what that was parsed from.
    pub own: Range<usize>,
    pub steps: Vec<Step>,
}

pub struct Step {
    /// Its bytes in the statement's text.
    pub bytes: Range<usize>,
    pub condition: Condition,
    /// The operands that it names, and their bytes.
    pub operands: Vec<(usize, Range<usize>)>,
    /// `None` if that depends on a value that is not known.
    pub meaning: Option<Meaning>,
}

/// When a step runs. By default it always does.
#[derive(Default, PartialEq)]
pub struct Condition {
    pub guard: Option<Guard>,
    /// If a branch may pass over it: the guard of the last that has one, and how many labels come before the step.
    pub branch: Option<(Guard, usize)>,
}

impl Condition {
    pub fn predicate(&self) -> Option<&str> {
        let guard = self.guard.as_ref().or(self.branch.as_ref().map(|(guard, _)| guard));
        guard.map(|guard| guard.predicate.as_str())
    }
}

pub struct Meaning {
    pub mnemonic: String,
    pub effects: Effects,
    pub flow: Flow,
    /// The names in its operands as they are written, and what it does with each.
    names: Vec<(String, Role)>,
    pub accesses: Vec<(Access, Memory)>,
}

/// Reads one instruction.
fn meaning(text: &str) -> Option<Meaning> {
    let instruction = parse_whole::<Guarded<Erased>>(text).ok()?.instruction;
    let (mut names, effects) = (Vec::new(), instruction.effects());
    for argument in instruction.operands() {
        names.extend(argument.names().map(|name| (name.to_string(), argument.role())));
    }
    let accesses = instruction.memory_accesses().map(|access| (access.kind, access.memory));
    let accesses = accesses.chain(effects.unnamed_memory()).collect();
    Some(Meaning {
        mnemonic: instruction.mnemonic(),
        effects,
        flow: instruction.flow(),
        names,
        accesses,
    })
}

impl Meaning {
    pub fn reads(&self) -> impl Iterator<Item = &str> {
        self.names.iter().filter(|(_, role)| role.reads()).map(|(name, _)| name.as_str())
    }

    /// Whether all that it accesses are the parameters of a call.
    pub fn passes_arguments(&self) -> bool {
        !self.accesses.is_empty()
            && self.accesses.iter().all(|(_, memory)| *memory == Memory::Space(Space::Param))
    }
}

impl Step {
    /// Each use of an operand, with its role. One that is not known may be any.
    pub fn uses(&self, statement: &Statement) -> Vec<(usize, Range<usize>, Role)> {
        let mut roles: HashMap<&str, VecDeque<Role>> = HashMap::new();
        for (name, role) in self.meaning.iter().flat_map(|meaning| &meaning.names) {
            roles.entry(name).or_default().push_back(*role);
        }
        let uses = self.operands.iter().map(|(number, bytes)| {
            let role = roles.get_mut(&statement.text[bytes.clone()]).and_then(VecDeque::pop_front);
            let is_input = statement.operands[*number].direction == Direction::In;
            let is_guard = self.meaning.is_some() && role.is_none();
            (
                *number,
                bytes.clone(),
                role.unwrap_or(if is_input || is_guard { Role::Read } else { Role::Modify }),
            )
        });
        uses.collect()
    }
}

impl Outline {
    pub fn of(statement: &Statement, braces: Braces) -> Option<Self> {
        let text = ["{".repeat(braces.before), statement.text.clone(), "\n}".repeat(braces.after)]
            .concat();
        let body = parse_whole::<Statements<Unknown>>(&text).ok()?;
        let function = Function::func(Name::new("__asm_body").ok()?).with_body(body.into());
        let own = braces.before..braces.before + statement.text.len();
        // The labels that a branch so far goes to and that are still to come, and those that have come.
        let (mut steps, mut ahead, mut behind) = (Vec::new(), HashSet::new(), HashSet::new());
        let mut last_guard: Option<&Guard> = None;
        for node in function.walk() {
            match node {
                Node::Label(label) => {
                    ahead.remove(label.name.as_str());
                    behind.insert(label.name.as_str());
                }
                Node::Instruction(guarded) => {
                    let bytes = guarded.span.range().start - own.start
                        ..guarded.span.range().end - own.start;
                    let guard = guarded.guard.as_deref().cloned();
                    let branch = last_guard
                        .filter(|_| !ahead.is_empty())
                        .map(|guard| (guard.clone(), behind.len()));
                    let step = step(statement, bytes, Condition { guard, branch });
                    if step.meaning.as_ref().is_some_and(|meaning| meaning.flow == Flow::Branch) {
                        let names = guarded
                            .instruction
                            .operands()
                            .filter_map(|each| each.as_name().map(Name::to_string));
                        last_guard = guarded.guard.as_deref().or(last_guard);
                        ahead.extend(names.filter(|name| !behind.contains(name.as_str())));
                    }
                    steps.push(step);
                }
                _ => {}
            }
        }
        Some(Self { module: Module::from_iter([Item::from(function)]), own, steps })
    }

    /// The steps whose meaning is known.
    pub fn meanings(&self) -> impl Iterator<Item = (&Step, &Meaning)> {
        self.steps.iter().filter_map(|step| Some((step, step.meaning.as_ref()?)))
    }
}

fn step(statement: &Statement, bytes: Range<usize>, condition: Condition) -> Step {
    let pieces = statement.pieces_in(bytes.clone());
    let is_integer = |hole| hole == Some(Hole::Integer);
    let with = |integer: &str| {
        let parts = pieces.iter().map(|piece| match is_integer(piece.hole) {
            true => integer,
            false => &statement.text[piece.at.start.max(bytes.start)..piece.at.end.min(bytes.end)],
        });
        meaning(&String::from_iter(parts))
    };
    let tries = if pieces.iter().any(|piece| is_integer(piece.hole)) { INTEGERS.len() } else { 1 };
    let meaning = INTEGERS.into_iter().take(tries).find_map(with);
    let operands =
        pieces.iter().filter_map(|piece| Some((piece.operand?, piece.at.clone()))).collect();
    Step { bytes, condition, operands, meaning }
}
