//! Which declaration of each shared name counts.

use ptx_core::{
    InstructionSet, Item, Linkage, Module, Name, Parameter, Resolution, Space, Spanned, Symbol,
    SymbolKind, Type,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::error::{LinkError, Location};

/// The declaration of a shared name that stays.
pub(super) struct Winner {
    pub(super) input: usize,
    /// For a variable, the largest alignment that any module expects.
    pub(super) align: u32,
}

/// How firmly a module claims a name. The greater wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Declared,
    Weak,
    Common,
    Strong,
}

#[derive(Clone, Copy)]
struct Shared<'r> {
    input: usize,
    symbol: Symbol<'r>,
    claim: Claim,
    /// For a function: its results and its parameters, and whether it is `.noreturn`.
    signature: Option<([&'r [Parameter]; 2], bool)>,
}

/// The winner of every name that has a linkage.
pub(super) fn winners<I: InstructionSet>(
    modules: &[Module<I>],
) -> Result<FxHashMap<Name, Winner>, LinkError> {
    let resolutions = Vec::from_iter(modules.iter().map(Module::resolve));
    let mut all: Vec<(&Name, Vec<Shared<'_>>)> = Vec::new();
    let mut numbers = FxHashMap::default();
    for (input, (module, resolution)) in modules.iter().zip(&resolutions).enumerate() {
        for (name, shared) in shared_names(input, module, resolution) {
            let number = *numbers.entry(name).or_insert(all.len());
            if number == all.len() {
                all.push((name, Vec::new()));
            }
            all[number].1.push(shared);
        }
    }
    all.into_iter().map(|(name, rivals)| Ok((name.clone(), settle(&rivals)?))).collect()
}

fn shared_names<'r, I: InstructionSet>(
    input: usize,
    module: &'r Module<I>,
    resolution: &'r Resolution<'_, I>,
) -> Vec<(&'r Name, Shared<'r>)> {
    let (mut defined, mut signatures) = (FxHashSet::default(), FxHashMap::default());
    for item in &module.items {
        match item {
            Item::Function(function) => {
                let never_returns = function
                    .directives
                    .iter()
                    .any(|each| each.kind == ptx_core::DirectiveKind::NoReturn);
                signatures.insert(
                    &function.name,
                    ([function.returns(), function.params()], never_returns),
                );
                defined.extend(function.body.as_ref().map(|_| &function.name));
            }
            Item::Alias(alias) => _ = defined.insert(&alias.alias),
            _ => {}
        }
    }
    let shared = resolution.symbols().filter_map(|symbol| {
        let (name, linkage) = symbol.declaration().zip(symbol.linkage())?;
        let signature = signatures.get(name).copied();
        let claim = match linkage {
            _ if signature.is_some() && !defined.contains(name) => Claim::Declared,
            Linkage::Extern => Claim::Declared,
            Linkage::Weak => Claim::Weak,
            Linkage::Common => Claim::Common,
            _ => Claim::Strong,
        };
        Some((name, Shared { input, symbol, claim, signature }))
    });
    shared.collect()
}

/// Of equal claims the first wins, except that the largest `.common` does, and an initialised one.
fn settle(rivals: &[Shared<'_>]) -> Result<Winner, LinkError> {
    let weight = |each: &&Shared<'_>| match each.claim {
        Claim::Common | Claim::Declared => (each.claim, each.symbol.size(), each.is_initialised()),
        claim => (claim, None, false),
    };
    let winner = rivals.iter().rev().max_by_key(weight).expect("a name has a declaration");
    for rival in rivals.iter().filter(|rival| rival.input != winner.input) {
        let name = rival.symbol;
        let (message, note) = match (rival.claim, winner.claim) {
            (Claim::Strong, _) => {
                (format!("{name} is defined twice"), "the other definition is here")
            }
            (Claim::Common, Claim::Common) if rival.is_initialised() => (
                format!("only the largest .common {name} may have an initial value, and only once"),
                "the other is here",
            ),
            _ => match rival.difference(winner) {
                Some(what) => (
                    format!("the declarations of {name} differ in {what}"),
                    "the other declaration is here",
                ),
                None => continue,
            },
        };
        return Err(LinkError::conflict(rival.location(), message, winner.location(), note));
    }
    Ok(Winner {
        input: winner.input,
        align: rivals.iter().filter_map(|each| each.symbol.align()).max().unwrap_or(1),
    })
}

impl Shared<'_> {
    fn location(&self) -> Location {
        (self.input, self.symbol.span())
    }

    fn is_initialised(&self) -> bool {
        self.symbol.variable().is_some_and(|(_, variable)| variable.initializer.is_some())
    }

    fn difference(&self, winner: &Self) -> Option<&'static str> {
        let (ours, theirs) = (self.symbol, winner.symbol);
        if let Some(((a, a_ends), (b, b_ends))) =
            self.signature.zip(winner.signature).filter(|_| ours.kind() == theirs.kind())
        {
            let same = |side: usize| {
                a[side].len() == b[side].len()
                    && a[side].iter().zip(b[side]).all(|(a, b)| passes_alike(a, b))
            };
            let parts = [
                (same(0), "their results"),
                (same(1), "their parameters"),
                (a_ends == b_ends, ".noreturn"),
            ];
            return parts.into_iter().find(|(is_same, _)| !is_same).map(|(_, what)| what);
        }
        if ours.kind() != theirs.kind() || ours.kind() != SymbolKind::Variable {
            return Some("what they declare");
        }
        let (size, room) = (ours.size()?, theirs.size()?);
        let is_dynamic = ours.space() == Some(Space::Shared) && size == 0;
        match () {
            () if ours.storage()?.space_word() != theirs.storage()?.space_word() => {
                Some("their state space")
            }
            () if ours.variable()?.1.count != theirs.variable()?.1.count => Some("their number"),
            () if self.claim == Claim::Common => (size > room).then_some("their size"),
            () if size != room && size != 0 => Some("their size"),
            // Compilers declare a structure, and whatever they know nothing about, as an array of bytes.
            () if is_dynamic || [ours, theirs].iter().any(|each| each.ty() == Some(Type::B8)) => {
                None
            }
            () => (!holds_alike(ours.ty()?, theirs.ty()?)).then_some("their type"),
        }
    }
}

/// Whether two types have one width, and are not a float and an integer.
fn holds_alike(a: Type, b: Type) -> bool {
    a.bits() == b.bits() && !(a.is_float() && b.is_integer()) && !(a.is_integer() && b.is_float())
}

fn passes_alike(a: &Parameter, b: &Parameter) -> bool {
    let shape = |each: &Parameter| {
        let storage = &each.storage;
        let align = storage.align().unwrap_or(1).max(storage.ty.bits() / 8);
        (storage.space, storage.vector, each.dimension.map(|dimension| dimension.length()), align)
    };
    shape(a) == shape(b) && holds_alike(a.storage.ty, b.storage.ty)
}
