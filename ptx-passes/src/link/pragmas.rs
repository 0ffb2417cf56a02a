//! Keeping a module's pragmas away from the functions of the others.

use ptx_core::{
    DirectiveKind, InstructionSet, Item, Module, Pragma, Spanned, Statement, StringLiteral,
};

use super::header::has_code;
use super::run::LinkError;
use crate::flow::{Dominators, Graph, Loops};

/// Takes the pragmas of module scope out of all modules. It gives those that all code has, and moves the others to
/// the functions of their own modules.
pub(super) fn settle<I: InstructionSet>(
    modules: &mut [Module<I>],
) -> Result<Vec<Item<I>>, LinkError> {
    let own: Vec<_> = modules.iter_mut().map(take_strings).collect();
    let with_code: Vec<_> = (0..modules.len()).filter(|input| has_code(&modules[*input])).collect();
    let mut common = with_code.first().map(|input| own[*input].clone()).unwrap_or_default();
    common.retain(|string| with_code.iter().all(|input| own[*input].contains(string)));
    for input in with_code {
        for string in own[input].iter().filter(|string| !common.contains(string)) {
            if string.as_str() != "nounroll" {
                let message = "this pragma would hold for the other modules too";
                return Err(LinkError::at((input, string.span()), message));
            }
            forbid_unrolling(&mut modules[input], string);
        }
    }
    Ok(common.into_iter().map(|string| Pragma::new(string).into()).collect())
}

fn take_strings<I>(module: &mut Module<I>) -> Vec<StringLiteral> {
    let mut strings = Vec::new();
    module.items.retain(|item| {
        let Item::Pragma(pragma) = item else { return true };
        strings.extend(pragma.strings.iter().cloned());
        false
    });
    strings.sort_by(|a, b| a.as_str().cmp(b.as_str()));
    strings.dedup();
    strings
}

/// A kernel takes the pragma after its parameters. A `.func` cannot, so each of its loops gets one.
fn forbid_unrolling<I: InstructionSet>(module: &mut Module<I>, nounroll: &StringLiteral) {
    let (resolution, mut starts_loop) = (module.resolve(), Vec::new());
    for function in module.functions() {
        let graph = Graph::new(function, &resolution);
        let loops = Loops::new(&graph, &Dominators::new(&graph));
        for block in graph.blocks() {
            let is_header = loops.innermost(block).is_some_and(|id| loops.header(id) == block);
            let statements = graph.statements(block).map(|at| graph.statement(at));
            let labels = statements.filter(|each| matches!(each, Statement::Label(_)));
            starts_loop.extend(labels.map(|_| is_header && !function.is_kernel()));
        }
    }
    drop(resolution);

    let mut starts_loop = starts_loop.into_iter();
    module.replace_statements(|statement| {
        let is_header = matches!(statement, Statement::Label(_)) && starts_loop.next()?;
        is_header.then(|| [statement.clone(), Pragma::new(nounroll.clone()).into()])
    });
    for kernel in module.functions_mut().filter(|each| each.is_kernel() && each.body.is_some()) {
        kernel.directives.push(DirectiveKind::Pragma(vec![nounroll.clone()]).into());
    }
}
