//! Which shared variables each kernel can reach.

use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::InstructionSet;
use crate::isa::Space;
use crate::resolve::{Names, Reference, Resolution, Symbol, SymbolKind, Usage};
use crate::tree::{Extent, Name};

/// What may bring something else in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part<'r> {
    /// A function, a `.calltargets` list or a shared variable.
    Named(Symbol<'r>),
    /// A call through a register, which may reach any function whose address is taken.
    IndirectCall,
}

/// Which parts bring in each part.
pub(super) struct SharedUsers<'r> {
    module: Names<'r>,
    numbers: FxHashMap<Part<'r>, usize>,
    users: Vec<Vec<usize>>,
    /// For the shared variables in bodies, their functions.
    owners: FxHashMap<Symbol<'r>, Symbol<'r>>,
    /// The shared variables that instructions name.
    named: FxHashSet<Symbol<'r>>,
    /// ptxas starts dynamic shared memory at one alignment in all kernels, to suit every array that the module
    /// declares there, used or not.
    pub(super) dynamic_align: u32,
}

pub(super) type Variable<'r> = (Symbol<'r>, Extent);
type Reach = (usize, u64);

impl<'r> SharedUsers<'r> {
    pub(super) fn new<I: InstructionSet>(resolution: &'r Resolution<'_, I>) -> Self {
        let shared = resolution.symbols().filter(|symbol| is_shared(*symbol));
        let dynamic = shared.filter_map(Symbol::extent).filter(|extent| extent.is_unsized());
        let mut users = Self {
            dynamic_align: dynamic.map(|extent| extent.align.max(16)).max().unwrap_or(1),
            module: resolution.module_scope(),
            numbers: FxHashMap::default(),
            users: Vec::new(),
            owners: FxHashMap::default(),
            named: FxHashSet::default(),
        };
        resolution.references().iter().for_each(|reference| users.note(reference));
        users
    }

    fn note(&mut self, Reference { user, used, usage }: Reference<'r>) {
        let Some(user) = user else { return };
        let (from, to) = (Part::Named(user), Part::Named(used));
        let is_shared = is_shared(used);
        match (used.kind(), usage) {
            // ptxas allocates a function's own shared variables even if nothing uses them.
            (_, Usage::Declared) if is_shared && used.range().is_none() => {
                self.owners.insert(used, user);
                self.add(from, to);
            }
            (_, Usage::Declared) => {}
            (SymbolKind::Function, Usage::Used) => self.add(Part::IndirectCall, to),
            (SymbolKind::Function | SymbolKind::CallTargets, _) => self.add(from, to),
            _ if is_shared && user.kind() != SymbolKind::Variable => {
                self.named.insert(used);
                self.add(from, to);
            }
            (SymbolKind::CallPrototype, _) => self.add(from, Part::IndirectCall),
            // A table of functions.
            (SymbolKind::Variable, Usage::Called) if used.space() != Some(Space::Param) => {
                self.add(from, Part::IndirectCall)
            }
            _ => {}
        }
    }

    fn number(&mut self, part: Part<'r>) -> usize {
        *self.numbers.entry(part).or_insert_with(|| {
            self.users.push(Vec::new());
            self.users.len() - 1
        })
    }

    fn add(&mut self, user: Part<'r>, used: Part<'r>) {
        let (user, used) = (self.number(user), self.number(used));
        if self.users[used].last() != Some(&user) {
            self.users[used].push(user);
        }
    }

    /// The shared variables, in the order in which ptxas lays them out.
    fn shared_variables(&self) -> Vec<Variable<'r>> {
        let mut variables = Vec::new();
        for part in self.numbers.keys() {
            if let Part::Named(symbol) = *part {
                variables.extend(symbol.extent().map(|extent| (symbol, extent)));
            }
        }
        // What other modules see and then the rest, each with module scope before bodies, then
        // what nothing names, and the dynamic. Functions count from their first declarations.
        variables.sort_unstable_by_key(|(symbol, extent)| {
            let owner = self.owners.get(symbol).unwrap_or(symbol);
            (
                extent.is_unsized(),
                !self.named.contains(symbol),
                owner.linkage().is_none(),
                !symbol.is_module_scope(),
                owner.id(),
                symbol.id(),
            )
        });
        variables
    }

    /// Visits the variables in batches, each with the kernels that reach it: the position of one in `kernels`, and a
    /// bit for each variable that it reaches.
    pub(super) fn each_batch(
        &self,
        kernels: &[&Name],
        visit: &mut dyn FnMut(&[Variable<'r>], &[Reach]),
    ) {
        let mut positions = vec![None; self.users.len()];
        for (position, name) in kernels.iter().enumerate() {
            let kernel = self.module.lookup(name).map(Part::Named);
            if let Some(number) = kernel.and_then(|kernel| self.numbers.get(&kernel)) {
                positions[*number] = Some(position);
            }
        }

        // One walk serves 64 variables, and visits only what reaches one of them.
        let (ranks, mut reaches) = (self.ranks(), vec![0; self.users.len()]);
        for batch in self.shared_variables().chunks(u64::BITS as usize) {
            let starts = batch.iter().map(|(symbol, _)| self.numbers[&Part::Named(*symbol)]);
            let reached =
                self.spread(starts, &ranks, &mut reaches).into_iter().filter_map(|part| {
                    let bits = std::mem::take(&mut reaches[part]);
                    Some((positions[part]?, bits))
                });
            visit(batch, &reached.collect::<Vec<_>>());
        }
    }

    /// Sets a bit for each of `starts` in all parts that bring it in, and gives those parts. The highest rank goes
    /// first, so that the bits travel together.
    fn spread(
        &self,
        starts: impl Iterator<Item = usize>,
        ranks: &[usize],
        reaches: &mut [u64],
    ) -> Vec<usize> {
        let mut touched: Vec<_> = starts.collect();
        touched.iter().enumerate().for_each(|(bit, start)| reaches[*start] = 1 << bit);
        let mut pending =
            touched.iter().map(|start| (ranks[*start], *start)).collect::<BinaryHeap<_>>();
        while let Some(next @ (_, used)) = pending.pop() {
            if pending.peek() == Some(&next) {
                continue;
            }
            for &user in &self.users[used] {
                if reaches[user] == 0 {
                    touched.push(user);
                }
                if reaches[used] & !reaches[user] != 0 {
                    reaches[user] |= reaches[used];
                    if !self.users[user].is_empty() {
                        pending.push((ranks[user], user));
                    }
                }
            }
        }
        touched
    }

    /// A number for each part that is above those of its users, except around a cycle.
    fn ranks(&self) -> Vec<usize> {
        let count = self.users.len();
        let (mut ranks, mut is_seen, mut finished) = (vec![0; count], vec![false; count], 0);
        let mut stack: Vec<_> = (0..count).map(|part| (part, false)).collect();
        while let Some((part, has_users_ranked)) = stack.pop() {
            if has_users_ranked {
                ranks[part] = finished;
                finished += 1;
            } else if !std::mem::replace(&mut is_seen[part], true) {
                stack.push((part, true));
                stack.extend(self.users[part].iter().map(|user| (*user, false)));
            }
        }
        ranks
    }
}

fn is_shared(symbol: Symbol<'_>) -> bool {
    symbol.space() == Some(Space::Shared)
}
