//! Which declaration of each shared name counts.

use ptx_core::tree::Attribute;
use ptx_core::{
    DirectiveKind, Function, InstructionSet, Item, Linkage, Module, Name, Parameter, Resolution,
    Space, Spanned, Storage, Symbol, SymbolKind, Type,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::run::{LinkError, Location};
use crate::debug;
use crate::declarations::{fates, retain};

/// The declaration of a shared name that stays.
pub(super) struct Winner {
    pub(super) input: usize,
    /// For a variable, the largest alignment that any module expects.
    pub(super) align: u32,
    /// For an array, the bytes of one step of an index.
    pub(super) stride: Option<u32>,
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
    stride: Option<u32>,
    signature: Option<Signature<'r>>,
}

/// What a caller must know of a function.
#[derive(Clone, Copy)]
struct Signature<'r> {
    returns: &'r [Parameter],
    params: &'r [Parameter],
    attributes: &'r [Attribute],
    /// The values of `.abi_preserve` and `.abi_preserve_control`.
    preserved: [Option<u32>; 2],
    may_return: bool,
}

impl<'r> Signature<'r> {
    fn of<I>(function: &'r Function<I>) -> Self {
        let (mut preserved, mut may_return) = ([None; 2], true);
        for directive in &function.directives {
            match directive.kind {
                DirectiveKind::AbiPreserve(count) => preserved[0] = Some(count),
                DirectiveKind::AbiPreserveControl(count) => preserved[1] = Some(count),
                DirectiveKind::NoReturn => may_return = false,
                _ => {}
            }
        }
        let (returns, params) = (function.returns(), function.params());
        Self { returns, params, attributes: &function.attributes, preserved, may_return }
    }
}

/// Removes the `.extern` prototypes that nothing uses, where another module has the name too. They are not in the
/// module's cubin, so they need not agree with anything.
pub(super) fn drop_unused_prototypes<I: InstructionSet>(modules: &mut [Module<I>]) {
    let mut modules_with: FxHashMap<Name, usize> = FxHashMap::default();
    for module in &*modules {
        let functions = module.functions().map(|function| &function.name);
        let names: FxHashSet<_> =
            functions.chain(module.variables().map(|(_, each)| &each.name)).collect();
        names.into_iter().for_each(|name| *modules_with.entry(name.clone()).or_default() += 1);
    }
    let is_contested = |name: &Name| modules_with.get(name) > Some(&1);
    let may_go = |function: &Function<I>| {
        function.linkage == Some(Linkage::Extern) && is_contested(&function.name)
    };
    for module in modules.iter_mut().filter(|module| module.functions().any(may_go)) {
        let resolution = module.resolve();
        let (references, described) = (resolution.references(), debug::names(module));
        // An alias counts as used too.
        let used: FxHashSet<_> =
            references.iter().flat_map(|each| [each.user, Some(each.used)]).collect();
        let stays = |symbol: Symbol<'_>| {
            let Some(name) = symbol.declaration() else { return true };
            symbol.kind() == SymbolKind::Variable
                || symbol.linkage() != Some(Linkage::Extern)
                || !is_contested(name)
                || described.contains(name.as_str())
                || used.contains(&Some(symbol))
        };
        let fates = fates(module, resolution.module_scope(), &stays);
        drop(resolution);
        retain(module, fates);
    }
}

/// The winner of every name that has a linkage.
pub(super) fn winners<I: InstructionSet>(
    modules: &[Module<I>],
) -> Result<FxHashMap<Name, Winner>, LinkError> {
    let resolutions: Vec<_> = modules.iter().map(Module::resolve).collect();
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
                signatures.insert(&function.name, Signature::of(function));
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
        // The declaration that stays is the symbol's own, even if another one gives the array a size.
        let stride = resolution.module_scope().stride(symbol);
        let stride = stride.map(|stride| if symbol.size() == Some(0) { 1 } else { stride });
        Some((name, Shared { input, symbol, claim, stride, signature }))
    });
    shared.collect()
}

/// Of equal claims the first wins, except that the largest `.common` does, and an initialised one. Of
/// prototypes, one without `.noreturn` does, since its callers expect to go on.
fn settle(rivals: &[Shared<'_>]) -> Result<Winner, LinkError> {
    let weight = |each: &&Shared<'_>| match each.claim {
        Claim::Common => (each.claim, each.symbol.size(), each.is_initialised()),
        Claim::Declared => {
            (each.claim, each.symbol.size(), each.signature.is_some_and(|own| own.may_return))
        }
        claim => (claim, None, false),
    };
    let winner = rivals.iter().rev().max_by_key(weight).expect("a name has a declaration");
    // An `.extern` declaration may have the size of any `.common` one.
    let common =
        rivals.iter().filter(|each| each.claim == Claim::Common && winner.claim == Claim::Common);
    let sizes: FxHashSet<_> = common.chain([winner]).map(|each| each.symbol.size()).collect();
    for rival in rivals.iter().filter(|rival| rival.input != winner.input) {
        let name = rival.symbol;
        let is_defined = rival.claim == Claim::Common && rival.is_initialised();
        let is_twice =
            rival.claim == Claim::Strong || (is_defined && winner.claim == Claim::Strong);
        let (message, other) = if is_twice {
            (format!("{name} is defined twice"), "the other definition")
        } else if is_defined {
            let rule = "may have an initial value, and only once";
            (format!("only the largest .common {name} {rule}"), "the other")
        } else if let Some(what) = rival.difference(winner, &sizes) {
            (format!("the declarations of {name} differ in {what}"), "the other declaration")
        } else {
            continue;
        };
        let error = LinkError::at(rival.location(), message);
        return Err(error.noting(winner.location(), format!("{other} is here")));
    }
    let align = rivals.iter().filter_map(|each| each.symbol.align()).max().unwrap_or(1);
    Ok(Winner { input: winner.input, align, stride: winner.stride })
}

impl Shared<'_> {
    fn location(&self) -> Location {
        (self.input, self.symbol.span())
    }

    fn is_initialised(&self) -> bool {
        self.symbol.variable().is_some_and(|(_, variable)| variable.initializer.is_some())
    }

    /// `sizes` are those that a variable may have.
    fn difference(&self, winner: &Self, sizes: &FxHashSet<Option<u64>>) -> Option<&'static str> {
        let (ours, theirs) = (self.symbol, winner.symbol);
        if ours.kind() != theirs.kind() {
            return Some("what they declare");
        }
        // `.noreturn` need not agree, since nvcc adds it to a definition that it finds to have no way back.
        let checks = match self.signature.zip(winner.signature) {
            Some((a, b)) => vec![
                (pass_alike(a.returns, b.returns), "their results"),
                (pass_alike(a.params, b.params), "their parameters"),
                (a.preserved == b.preserved, "the registers that a call preserves"),
                (a.attributes == b.attributes, "their attributes"),
            ],
            None => {
                let (a, b) = (ours.storage()?, theirs.storage()?);
                let attributes = |storage: &Storage| {
                    storage.attributes().map(|each| each.kind).collect::<FxHashSet<_>>()
                };
                // Without a definition, a shared array of no size is dynamic memory, which one with a size is not.
                let is_dynamic = a.space == Space::Shared && winner.claim == Claim::Declared;
                let is_open = ours.size() == Some(0) && !is_dynamic;
                vec![
                    (a.space.word() == b.space.word() && a.bank == b.bank, "their state space"),
                    (opaque(a.ty.like()) == opaque(b.ty.like()), "what they declare"),
                    (attributes(a) == attributes(b), "their attributes"),
                    (ours.variable()?.1.count == theirs.variable()?.1.count, "their number"),
                    (is_open || sizes.contains(&ours.size()), "their size"),
                ]
            }
        };
        checks.into_iter().find(|(is_same, _)| !is_same).map(|(_, what)| what)
    }
}

fn opaque(ty: Type) -> Option<Type> {
    matches!(ty, Type::Texref | Type::Samplerref | Type::Surfref).then_some(ty)
}

/// As for nvlink, `.f32` and `.f64` travel apart from other types of their width. It ignores the alignment and the
/// width of a vector, but those decide where the values lie.
fn pass_alike(a: &[Parameter], b: &[Parameter]) -> bool {
    let shape = |each: &Parameter| {
        let (ty, vector) = (each.storage.ty.like(), each.storage.vector);
        let align = each.storage.align().unwrap_or(1).max(ty.bits() / 8);
        let length = each.dimension.map(|dimension| dimension.length());
        (ty.bits(), matches!(ty, Type::F32 | Type::F64), vector, length, align)
    };
    a.iter().map(shape).eq(b.iter().map(shape))
}
