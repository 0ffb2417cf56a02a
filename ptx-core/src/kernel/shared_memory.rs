//! The layout of a kernel's shared memory, from the shared variables that it can reach.

use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::InstructionSet;
use crate::isa::Space;
use crate::resolve::{Found, Names, Reference, Resolution, Symbol, SymbolKind, Usage};
use crate::tree::{Extent, Function, Name, align_up};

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
    dynamic_align: u32,
}

/// A kernel's static bytes, and whether it has dynamic shared memory.
pub(super) type SharedMemory = (u64, bool);
type Variable<'r> = (Symbol<'r>, Extent);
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
    fn each_batch(&self, kernels: &[&Name], visit: &mut dyn FnMut(&[Variable<'r>], &[Reach])) {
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

    /// The shared memory of each of these kernels.
    pub(super) fn shared_memory(&self, kernels: &[&Name]) -> Vec<SharedMemory> {
        let mut memory = vec![SharedMemory::default(); kernels.len()];
        self.each_batch(kernels, &mut |batch, reached| {
            // Kernels that reach the same variables, and are aligned alike before them, grow alike.
            let period = batch.iter().map(|(_, extent)| self.align(*extent)).fold(1, u32::max);
            let mut growth = FxHashMap::default();
            for &(kernel, bits) in reached {
                let (end, has_dynamic) = &mut memory[kernel];
                let start = *end % u64::from(period);
                let (bytes, is_dynamic) = *growth.entry((bits, start)).or_insert_with(|| {
                    let is_dynamic = chosen(batch, bits).any(|(_, extent)| extent.is_unsized());
                    let end = chosen(batch, bits)
                        .fold(start, |end, (_, extent)| self.place(end, extent).end);
                    (if end == u64::MAX { end } else { end - start }, is_dynamic)
                });
                *end = end.saturating_add(bytes);
                *has_dynamic |= is_dynamic;
            }
        });
        memory.iter_mut().for_each(|(end, _)| *end = align_up(*end, self.dynamic_align));
        memory
    }

    fn align(&self, extent: Extent) -> u32 {
        if extent.is_unsized() { self.dynamic_align } else { extent.align }
    }

    /// The bytes of a variable that follows `end`.
    fn place(&self, end: u64, extent: Extent) -> Range<u64> {
        let offset = align_up(end, self.align(extent));
        offset..offset.saturating_add(extent.size())
    }
}

fn is_shared(symbol: Symbol<'_>) -> bool {
    symbol.space() == Some(Space::Shared)
}

impl<I: InstructionSet> Resolution<'_, I> {
    /// The shared variables of a kernel with their offsets, as ptxas lays them out for a whole program. Those of the
    /// functions that it can reach are among them, and dynamic arrays come last. From sm_90 on, ptxas puts 1 KiB of
    /// its own before offset 0.
    pub fn shared_offsets(&self, kernel: &Function<I>) -> Vec<(Symbol<'_>, u64)> {
        let offsets = self.shared.get_or_init(|| self.all_shared_offsets()).get(&kernel.name);
        offsets
            .into_iter()
            .flatten()
            .map(|(variable, offset)| (self.symbol_at(*variable), *offset))
            .collect()
    }

    fn all_shared_offsets(&self) -> FxHashMap<Name, Vec<(Found, u64)>> {
        let kernels: Vec<_> = self.module.kernels().map(|kernel| &kernel.name).collect();
        let mut offsets = vec![Vec::new(); kernels.len()];
        let mut ends = vec![0; kernels.len()];
        let users = SharedUsers::new(self);
        users.each_batch(&kernels, &mut |batch, reached| {
            for &(kernel, bits) in reached {
                for (variable, extent) in chosen(batch, bits) {
                    let bytes = users.place(ends[kernel], extent);
                    offsets[kernel].push((self.tables.index_of(variable), bytes.start));
                    ends[kernel] = bytes.end;
                }
            }
        });
        kernels.into_iter().cloned().zip(offsets).collect()
    }
}

/// The variables whose bits are set.
fn chosen<'r>(batch: &[Variable<'r>], bits: u64) -> impl Iterator<Item = Variable<'r>> {
    batch.iter().enumerate().filter(move |(bit, _)| bits >> bit & 1 != 0).map(|(_, each)| *each)
}
