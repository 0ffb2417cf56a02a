//! Taking a vendor's directives out of a module.

use crate::declaration::directives::table::Directive;
use crate::tree::{DirectiveKind, Item, Module, Statement, VendorDirective};

impl<I> Module<I> {
    /// Removes each directive that `D` declares, wherever it stands, and gives them in source order.
    pub fn take_directives<D: Directive>(&mut self) -> Vec<D> {
        let mut taken = Vec::new();
        let mut take =
            |directive: &VendorDirective| directive.get().map(|each| taken.push(each)).is_some();
        self.items.retain_mut(|item| match item {
            Item::Vendor(directive) => !take(directive),
            Item::Function(function) => {
                function.directives.retain(
                    |each| !matches!(&each.kind, DirectiveKind::Vendor(each) if take(each)),
                );
                function.replace_statements(|each| {
                    matches!(each, Statement::Vendor(each) if take(each)).then_some([])
                });
                true
            }
            _ => true,
        });
        taken
    }
}
