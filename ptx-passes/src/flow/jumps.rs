//! Where the instructions of a function go, other than to the next statement.

use ptx_core::{Flow, InstructionSet, ListedTarget, Names, Statement, Symbol, SymbolKind};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    /// The label at this position.
    Label(usize),
    AnyLabel,
    Exit,
}

pub(super) struct Jumps {
    /// The position of an instruction and one of its targets, in source order.
    pub(super) all: Vec<(usize, Target)>,
    /// For each statement, whether a jump may go there.
    pub(super) is_target: Vec<bool>,
}

impl Jumps {
    pub(super) fn new<I: InstructionSet>(statements: &[(&Statement<I>, Names<'_>)]) -> Self {
        let labels =
            statements.iter().enumerate().filter_map(|(at, (statement, names))| match statement {
                Statement::Label(label) => Some((names.lookup(&label.name)?, at)),
                _ => None,
            });
        // Many branches may share one long list, which would make the edges quadratic.
        let listed_left = 16 * statements.len() + 4096;
        let mut finder = Finder { labels: labels.collect(), listed_left, all: Vec::new() };
        for (at, (statement, names)) in statements.iter().enumerate() {
            let Some(instruction) = statement.as_instruction() else { continue };
            match instruction.flow() {
                Flow::Next | Flow::Call => {}
                Flow::Return | Flow::Exit => finder.all.push((at, Target::Exit)),
                flow => {
                    let targets = instruction.targets().filter_map(|name| names.lookup(&name));
                    let known = targets.filter(|target| finder.add(at, *target, *names)).count();
                    if known == 0 && flow == Flow::Branch {
                        finder.all.push((at, Target::AnyLabel));
                    }
                }
            }
        }

        let mut is_target = vec![false; statements.len()];
        if finder.all.iter().any(|(_, target)| *target == Target::AnyLabel) {
            finder.labels.values().for_each(|at| is_target[*at] = true);
        }
        for (_, target) in &finder.all {
            if let Target::Label(at) = target {
                is_target[*at] = true;
            }
        }
        Self { all: finder.all, is_target }
    }
}

struct Finder<'r> {
    labels: FxHashMap<Symbol<'r>, usize>,
    /// How many more labels of lists get an edge of their own.
    listed_left: usize,
    all: Vec<(usize, Target)>,
}

impl<'r> Finder<'r> {
    /// Whether the symbol is a label or a list of them.
    fn add(&mut self, from: usize, target: Symbol<'r>, names: Names<'r>) -> bool {
        if let Some(to) = self.labels.get(&target) {
            self.all.push((from, Target::Label(*to)));
            return true;
        }
        let list = target.targets().filter(|_| target.kind() == SymbolKind::BranchTargets);
        let Some(list) = list else { return false };
        let names = names.at_declaration_of(target);
        for name in list.targets.iter().flat_map(ListedTarget::names) {
            let label = names.lookup(&name).and_then(|label| self.labels.get(&label));
            let Some(to) = label.filter(|_| self.listed_left > 0) else {
                self.all.push((from, Target::AnyLabel));
                break;
            };
            self.listed_left -= 1;
            self.all.push((from, Target::Label(*to)));
        }
        true
    }
}
