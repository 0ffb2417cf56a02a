//! What an instruction does beyond reading and writing its operands.

use super::facts::Facts;
use crate::declaration::table::{EffectItem, Fields, Word};
use crate::declaration::{Access, AsyncKind, Divergence, Flow, Memory, State, Threads};
use crate::isa::special::SpecialRegister;
use crate::isa::{Modifier, Scope, Sem, Space, special};

/// What an instruction does beyond reading and writing its operands, and the memory that they name.
///
/// Where its declaration says nothing, each answer is the most that an instruction could do.
///
/// ```
/// use ptx_instructions::semantics::{State, Threads};
/// use ptx_instructions::{Instruction, InstructionSet};
///
/// let alone = "add.cc.u32 %r1, %r2, 1;".parse::<Instruction>()?.effects();
/// assert!(alone.writes(State::Carry) && alone.is_removable());
/// let together = "bar.warp.sync -1;".parse::<Instruction>()?.effects();
/// assert_eq!((together.synchronizes(), together.is_removable()), (Some(Threads::Warp), false));
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Effects {
    stated: bool,
    /// A bit for each [`State`].
    reads: u8,
    writes: u8,
    ordering: Option<(Sem, Scope)>,
    synchronizes: Option<Threads>,
    convergence: Option<Threads>,
    /// The kind of operation, and the kind of wait that frees its sources.
    starts: Option<(&'static str, &'static str)>,
    commits: Option<&'static str>,
    waits_for: Option<&'static str>,
    waits_for_reads: Option<&'static str>,
    volatile: bool,
    /// Whether it reads where the thread runs, which is volatile too.
    reads_place: bool,
    divergence: Divergence,
    unnamed: Option<(Access, Memory)>,
    /// Whether it writes memory, goes anywhere but to the next statement, may be awaited by threads that are
    /// elsewhere, or is convergent under a guard.
    acts: bool,
}

const fn bit(state: State) -> u8 {
    1 << state as u8
}

impl Effects {
    const NONE: Self = Self {
        stated: true,
        reads: 0,
        writes: 0,
        ordering: None,
        synchronizes: None,
        convergence: None,
        starts: None,
        commits: None,
        waits_for: None,
        waits_for_reads: None,
        volatile: false,
        reads_place: false,
        divergence: Divergence::Inherited,
        unnamed: None,
        acts: false,
    };

    pub(super) const UNKNOWN: Self = Self {
        stated: false,
        reads: u8::MAX,
        writes: u8::MAX,
        ordering: Some((Sem::Sc, Scope::Sys)),
        synchronizes: Some(Threads::Sys),
        convergence: Some(Threads::Sys),
        starts: Some(("unknown", "unknown")),
        // A wait frees what was held, so the safe answer is that there is none.
        commits: None,
        waits_for: None,
        waits_for_reads: None,
        volatile: true,
        reads_place: false,
        divergence: Divergence::Divergent,
        unnamed: Some((Access::Unknown, Memory::Unknown)),
        acts: true,
    };

    /// Whether a declaration states them. If not, the instruction may have each effect, but need not.
    pub fn is_stated(&self) -> bool {
        self.stated
    }

    /// Whether it may be removed if its results are unused.
    ///
    /// The results are the names that it writes **and the carry flag**, if it [`writes`](Self::writes) that.
    pub fn is_removable(&self) -> bool {
        !self.acts
            && !self.is_volatile()
            && self.writes & !bit(State::Carry) == 0
            && self.ordering.is_none()
            && self.starts.is_none()
    }

    /// Whether it depends on this state.
    pub fn reads(&self, state: State) -> bool {
        self.reads & bit(state) != 0
    }

    /// Whether it changes this state.
    pub fn writes(&self, state: State) -> bool {
        self.writes & bit(state) != 0
    }

    /// How it orders other accesses to memory, and for which threads. The semantics is `.acquire`,
    /// `.release`, `.acq_rel` or `.sc`: a relaxed access orders nothing.
    pub fn ordering(&self) -> Option<(Sem, Scope)> {
        self.ordering
    }

    /// The threads that it waits for, or that may be waiting for it.
    pub fn synchronizes(&self) -> Option<Threads> {
        self.synchronizes
    }

    /// The threads that must run it together, so that it cannot move to where they have gone apart.
    pub fn convergence(&self) -> Option<Threads> {
        self.convergence
    }

    /// If it finishes later, the kind of operation that it starts, such as `"wgmma"`. Until a wait for that
    /// kind, it holds all the memory that it accesses and the registers that are
    /// [`held`](crate::InstructionSet::held).
    pub fn starts(&self) -> Option<AsyncKind> {
        self.starts.map(|(kind, _)| AsyncKind::named(kind))
    }

    /// If it finishes later, the kind of [wait for reads](Self::waits_for_reads) that frees the memory which it
    /// reads. As a rule that is the kind that it [`starts`](Self::starts).
    pub fn starts_reads(&self) -> Option<AsyncKind> {
        self.starts.map(|(_, reads)| AsyncKind::named(reads))
    }

    /// The kind of operation whose pending ones it gathers into a group, for a later wait.
    pub fn commits(&self) -> Option<AsyncKind> {
        self.commits.map(AsyncKind::named)
    }

    /// The kind of operation whose end it waits for. Its operands tell which of those.
    pub fn waits_for(&self) -> Option<AsyncKind> {
        self.waits_for.map(AsyncKind::named)
    }

    /// The kind of operation for which it waits only until they have read their sources. What they write is
    /// still held afterwards.
    pub fn waits_for_reads(&self) -> Option<AsyncKind> {
        self.waits_for_reads.map(AsyncKind::named)
    }

    /// Whether each run counts: it may give another value though this thread has changed nothing, or another
    /// thread may see each of its stores.
    pub fn is_volatile(&self) -> bool {
        self.volatile || self.reads_place
    }

    /// Whether it is volatile only for reading where the thread runs, as from `%smid`. Such a value can be out of
    /// date as soon as it is read, so no program can depend on when that happens.
    pub fn is_volatile_only_by_place(&self) -> bool {
        self.reads_place && !self.volatile
    }

    /// Whether its results can differ between the threads of a warp.
    pub fn divergence(&self) -> Divergence {
        self.divergence
    }

    /// What it does to memory that no address names, such as that behind a matrix descriptor.
    pub fn unnamed_memory(&self) -> Option<(Access, Memory)> {
        self.unnamed
    }

    pub(super) fn new(fields: &Fields<'_>, operands: &[Facts]) -> Self {
        let declaration = fields.declaration;
        if declaration.effects.is_empty() {
            return Self::UNKNOWN;
        }
        let mut effects = Self::NONE;
        for fact in
            declaration.effects.iter().filter(|fact| fields.holds(&fact.when) != Some(false))
        {
            fact.items.iter().for_each(|item| effects.apply(fields, item));
        }
        effects.acts |= declaration.flow != Flow::Next;
        for (access, memory) in
            operands.iter().filter_map(|facts| facts.access).chain(effects.unnamed)
        {
            effects.acts |= access.writes();
            // Each thread has its own local memory, and the threads of an atomic take turns.
            let private = matches!(
                memory,
                Memory::Generic | Memory::Space(Space::Local) | Memory::Unknown | Memory::Vendor(_)
            );
            if access.reads() && (private || access.writes()) {
                effects.diverge();
            }
        }
        effects
    }

    pub(super) fn guard(&mut self, flow: Flow) {
        // ptxas can keep code for a guarded `mma` or `ldmatrix` whose results are unused.
        self.acts |= self.convergence.is_some();
        // `bra.uni` promises that the threads agree on the guard, but `ldu` promises only one address.
        if self.divergence == Divergence::Uniform && flow == Flow::Next {
            self.divergence = Divergence::Inherited;
        }
    }

    fn apply(&mut self, fields: &Fields<'_>, item: &EffectItem) {
        let first = |words: &[Word]| words.iter().find_map(|word| fields.resolve(*word));
        match *item {
            EffectItem::Reads(state) => self.reads |= bit(state),
            EffectItem::Writes(state) => self.writes |= bit(state),
            EffectItem::Orders(sem, scope) => {
                // A word of the vendor's own counts as the strongest.
                let sem = first(sem).map(|word| Sem::from_word(word).unwrap_or(Sem::Sc));
                let scope = first(scope).and_then(Scope::from_word).unwrap_or(Scope::Sys);
                let orders = |sem: &Sem| !matches!(sem, Sem::Weak | Sem::Volatile | Sem::Relaxed);
                self.ordering = sem.filter(orders).map(|sem| (sem, scope));
            }
            EffectItem::Synchronizes(threads) => {
                self.synchronizes = self.synchronizes.max(Some(threads));
                self.acts = true;
            }
            EffectItem::Convergent(threads) => self.convergence = Some(threads),
            EffectItem::Aligned(threads) => {
                self.convergence = Some(threads);
                self.synchronizes = self.synchronizes.max(Some(Threads::Warp));
            }
            // The groups of pending operations are hidden state, which keeps starts, commits and waits in order.
            EffectItem::Starts(kind, reads) => {
                self.starts = Some((kind, reads));
                self.reads |= bit(State::Other);
            }
            EffectItem::Commits(kind) => {
                self.commits = Some(kind);
                self.regroup();
            }
            EffectItem::Waits(kind) => {
                self.waits_for = Some(kind);
                self.regroup();
            }
            EffectItem::WaitsForReads(kind) => {
                self.waits_for_reads = Some(kind);
                self.regroup();
            }
            EffectItem::Volatile => self.volatile = true,
            EffectItem::Divergence(divergence) => self.divergence = divergence,
            EffectItem::Touches(access, memory) => {
                self.unnamed = Some(self.unnamed.map_or((access, memory), |known| {
                    let access = if known.0 == access { access } else { Access::Unknown };
                    (access, if known.1 == memory { memory } else { Memory::Unknown })
                }));
            }
        }
    }

    /// Adds what comes of reading this name, if it is spelled like a special register.
    pub(super) fn read(&mut self, name: &str, vendor: &[&SpecialRegister]) {
        let own = vendor.iter().copied().find(|register| register.is_named(name));
        if let Some(register) = own.or_else(|| special::find(name)) {
            self.volatile |= register.volatile && !register.tells_place;
            self.reads_place |= register.tells_place;
            if register.divergent {
                self.diverge();
            }
        }
    }

    fn regroup(&mut self) {
        self.reads |= bit(State::Other);
        self.writes |= bit(State::Other);
    }

    fn diverge(&mut self) {
        if self.divergence == Divergence::Inherited {
            self.divergence = Divergence::Divergent;
        }
    }
}
