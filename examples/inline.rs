//! Prints a module with its direct calls inlined: `cargo run --example inline FILE`

use std::{collections::HashMap, error::Error};

use ptx_instructions::{resolved::*, semantics::State, visit::for_each_name, *};
use ptx_passes::{BodyEdits, CallGraph, TreeEdits, flow::Graph};
use ptx_quote::statements;

type Result<T, E = Diagnostic> = std::result::Result<T, E>;
type Step = Guarded<Instruction>;
/// The `.local` variable or the register that takes the place of each parameter.
struct Homes<'e, 'r>(HashMap<Symbol<'r>, Name>, BodyEdits<'e, Instruction>);

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: inline FILE")?;
    print!("{}", inlined(parse(&std::fs::read_to_string(path)?)?)?);
    Ok(())
}

pub fn inlined(mut module: Module<Instruction>) -> Result<Module<Instruction>> {
    // A copy brings the calls of its callee along, and the next round inlines those.
    loop {
        let edits = one_round(&module)?;
        if edits.is_empty() {
            return Ok(module);
        }
        edits.apply(&mut module)?;
    }
}

fn one_round(module: &Module<Instruction>) -> Result<TreeEdits<Instruction>> {
    let (resolution, mut edits) = (module.resolve(), TreeEdits::new(module));
    let (calls, outer) = (CallGraph::new(&resolution), resolution.module_scope());
    for caller in module.functions().map(|function| Graph::new(function, &resolution)) {
        let mut homes = Homes(HashMap::new(), edits.body(caller.function()));
        let (sites, mut uses) = (caller.calls()?, HashMap::new());
        for variable in sites.iter().flat_map(|it| it.2.bindings().flat_map(Binding::variable)) {
            *uses.entry(variable).or_insert(0) += 1;
        }
        for (at, step, call) in &sites {
            let it = resolution.alias_target(call.callee).unwrap_or(call.callee);
            let Some(callee) = resolution.function(it) else { continue };
            // Another module may replace a weak function. Its outer names must mean the same here.
            let mut fits = !calls.is_recursive(it) && it.linkage() != Some(Linkage::Weak);
            let sees = |name: &Name, it| caller.names(*at).lookup(name) == Some(it);
            for_each_name(callee, |n| fits &= outer.lookup(n).is_none_or(|it| sees(n, it)));
            fits &= call.bindings().flat_map(Binding::variable).all(|it| uses[&it] == 1);
            if fits && can_copy(callee, call) {
                let block = homes.copy(&Graph::new(callee, &resolution), call, step)?;
                homes.1.replace(*at, [block.into()]);
            }
        }
        for (at, step) in caller.all_instructions().filter(|(_, it)| it.flow() != Flow::Call) {
            let moved = homes.moved(step, caller.names(at))?;
            (moved != *step).then(|| homes.1.replace(at, [moved.into()]));
        }
    }
    Ok(edits)
}

/// A copy would have static variables of its own, and would not free what `alloca` took.
fn can_copy(callee: &Function<Instruction>, call: &Call<'_>) -> bool {
    let is_private = |space| matches!(space, Space::Reg | Space::Local | Space::Param);
    let is_plain = |statement: &Statement<Instruction>| match statement {
        Statement::Variables(it) => is_private(it.storage.space.like()),
        Statement::Instruction(it) => !it.effects().writes(State::Stack) || it.flow() == Flow::Call,
        _ => true,
    };
    let suits = |it: &Binding<'_>| {
        let (bits, space) = (it.formal.storage.ty.like().bits(), &it.formal.storage.space);
        match it.variable() {
            // The two share a home, so an index must count the same elements in both.
            Some(variable) => *space != Space::Reg && variable.ty().map(Type::bits) == Some(bits),
            // There is no `mov` of 8 bits.
            None => *space != Space::Reg || bits != 8,
        }
    };
    let is_bound = callee.params().len() == call.arguments.len() && call.bindings().all(suits);
    is_bound && callee.body.as_ref().is_some_and(|body| body.walk().all(is_plain))
}

/// `mov`, `ld` and `st` take half floats only as bits.
fn movable(ty: Type) -> Type {
    match ty {
        Type::F16 => Type::B16,
        Type::F16x2 => Type::B32,
        _ => ty,
    }
}

impl<'r> Homes<'_, 'r> {
    fn copy(
        &mut self,
        callee: &Graph<'r, Instruction>,
        call: &Call<'r>,
        step: &Step,
    ) -> Result<Block<Instruction>> {
        let (end, mut block, mut after) = (self.1.label(), Block::default(), Vec::new());
        if let Some(skip) = step.guard.clone().map(|guard| !*guard) {
            block.extend(statements!("@#skip bra #end;")?);
        }
        for (position, it) in call.bindings().enumerate() {
            let Some(formal) = it.parameter else { continue };
            let ty = movable(it.formal.storage.ty.like());
            let (home, value, sized) =
                (self.1.name("inlined")?, &it.operand, it.variable().unwrap_or(formal));
            let (size, align, vec) =
                (sized.size().unwrap_or(1), sized.align().unwrap_or(1), formal.vector());
            let length = size.div_ceil(ty.bits().div_ceil(8).max(1).into());
            self.1.insert_at_start(match formal.is_register() {
                true => statements!(".reg .#vec .#ty #home;")?,
                false => statements!(".local .align #align .#ty #home[#length];")?,
            });
            match (&it.actual, formal.is_register(), position < call.arguments.len()) {
                (Resolved::Variable(_) | Resolved::Sink, ..) => {}
                (_, true, true) => block.extend(statements!("mov.#vec.#ty #home, #value;")?),
                (_, true, _) => after.extend(statements!("mov.#vec.#ty #value, #home;")?),
                (_, _, true) => block.extend(statements!("st.local.#vec.#ty [#home], #value;")?),
                _ => after.extend(statements!("ld.local.#vec.#ty #value, [#home];")?),
            }
            self.0.extend([(formal, home.clone()), (sized, home)]);
        }
        let (mut body, done) = (callee.function().body.clone().unwrap_or_default(), self.1.label());
        for (step, (at, _)) in body.instructions_mut().zip(callee.all_instructions()) {
            *step = self.moved(step, callee.names(at))?;
            if step.flow() == Flow::Return {
                step.instruction = isa::Bra::new(&done).into();
            }
        }
        block.extend(statements!("#body #done: #(#after)* #end:")?);
        Ok(block)
    }

    fn moved(&self, step: &Step, names: Names<'r>) -> Result<Step> {
        let (mut step, mut is_in_memory) = (step.clone(), false);
        step.rename(|name| {
            let symbol = names.lookup(name)?;
            self.0.get(&symbol).cloned().inspect(|_| is_in_memory |= !symbol.is_register())
        })?;
        match &mut step.instruction {
            Instruction::Ld(ld) if is_in_memory => ld.space = Some(Space::Local),
            Instruction::St(st) if is_in_memory => st.space = Some(Space::Local),
            _ => {}
        }
        Ok(step)
    }
}
