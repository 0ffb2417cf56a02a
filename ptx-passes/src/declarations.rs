//! Removing declarations, and what a pass gives back.

use ptx_core::{
    Diagnostic, Function, Item, Module, Name, Names, Space, Statement, Symbol, SymbolKind,
};

/// A module that a pass has made, with what the pass had to give up.
#[derive(Debug)]
#[non_exhaustive]
pub struct Rewritten<I> {
    /// The new module. Its nodes keep the spans that they had in their inputs.
    pub module: Module<I>,
    /// The warnings. They are about a module as a whole, and have no spans.
    pub warnings: Vec<Diagnostic>,
}

/// What becomes of the `.global` and `.const` variables of module scope that no code reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HostVariables {
    /// They stay, with all that they point to, since the host can find them by name.
    #[default]
    Keep,
    /// They go. Choose this if the host asks for none of them.
    Drop,
}

impl HostVariables {
    /// Whether a symbol stays even if no code reaches it.
    pub(crate) fn keeps(self, symbol: Symbol<'_>) -> bool {
        // With one of these, used or not, ptxas compiles every function without its calling convention.
        let is_per_thread = matches!(like_space(symbol), Some(Space::Reg | Space::Local));
        (symbol.is_module_scope() && is_per_thread)
            || (self == Self::Keep && is_host_variable(symbol))
    }
}

/// The state space, or the stand-in of a vendor's.
pub(crate) fn like_space(symbol: Symbol<'_>) -> Option<Space> {
    symbol.storage().map(|storage| storage.space.like())
}

/// Whether it is a variable that the host can find by its name.
pub(crate) fn is_host_variable(symbol: Symbol<'_>) -> bool {
    symbol.is_module_scope()
        && symbol.kind() == SymbolKind::Variable
        && matches!(like_space(symbol), Some(Space::Global | Space::Const | Space::Tex))
}

/// A prototype or an alias in a body as an item of module scope, where its name belongs.
pub(crate) fn as_item<I: Clone>(statement: &Statement<I>) -> Option<Item<I>> {
    match statement {
        Statement::Prototype(prototype) => Some(Item::Function(prototype.clone())),
        Statement::Alias(alias) => Some(Item::Alias(alias.clone())),
        _ => None,
    }
}

/// A `.target` in the body that names another architecture than the header. It holds for later functions too.
pub(crate) fn changed_target<'f, I>(
    module: &Module<I>,
    function: &'f Function<I>,
) -> Option<&'f Name> {
    let header = module.targets().flat_map(|directive| directive.architectures()).last();
    function.walk().find_map(|statement| match statement {
        Statement::Target(directive) => {
            directive.architectures().find(|name| Some(*name) != header)
        }
        _ => None,
    })
}

/// What becomes of one item.
pub(crate) enum Fate<I> {
    Stays,
    /// Which variables of a declaration stay.
    Variables(Vec<bool>),
    /// It goes, and leaves these: what its body declares for the rest of the module.
    Leaves(Vec<Item<I>>),
}

/// The fate of each item, if only the symbols that `keeps` takes stay.
pub(crate) fn fates<'r, I: Clone>(
    module: &Module<I>,
    globals: Names<'r>,
    keeps: &dyn Fn(Symbol<'r>) -> bool,
) -> Vec<Fate<I>> {
    let named = |name: &Name| globals.lookup(name).is_none_or(keeps);
    let stays = |item: &Item<I>| match item {
        Item::Function(function) => named(&function.name),
        Item::Alias(alias) => named(&alias.alias),
        Item::Vendor(directive) => directive.names().all(|name| named(&name)),
        _ => true,
    };
    let fate = |item: &Item<I>| match item {
        Item::Variables(declaration) => {
            let symbols = declaration.variables.iter().map(|each| globals.declared(each));
            Fate::Variables(symbols.map(|symbol| symbol.is_none_or(keeps)).collect())
        }
        _ if stays(item) => Fate::Stays,
        Item::Function(function) => {
            Fate::Leaves(function.walk().filter_map(as_item).filter(stays).collect())
        }
        _ => Fate::Leaves(Vec::new()),
    };
    module.items.iter().map(fate).collect()
}

/// Carries out what [`fates`] gave.
pub(crate) fn retain<I>(module: &mut Module<I>, fates: Vec<Fate<I>>) {
    for (item, fate) in std::mem::take(&mut module.items).into_iter().zip(fates) {
        match (item, fate) {
            (_, Fate::Leaves(items)) => module.items.extend(items),
            (Item::Variables(mut declaration), Fate::Variables(stays)) => {
                let mut stays = stays.into_iter();
                declaration.variables.retain(|_| stays.next() == Some(true));
                if !declaration.variables.is_empty() {
                    module.items.push(Item::Variables(declaration));
                }
            }
            (item, _) => module.items.push(item),
        }
    }
}
