//! Modules, and what stands at their top level.

use ptx_macros::node;

use crate::isa::{TargetOption, Type, Version};
use crate::text::{Span, Spanned};
use crate::tree::{
    Alias, Dwarf, File, Function, IntermediateSource, LineMarker, Name, Pragma, Section,
    StringLiteral, Variable, VariableDeclaration, VendorDirective,
};

/// One PTX file, whose instructions are of the set `I`.
#[node]
pub struct Module<I> {
    /// Everything in source order, the header included.
    pub items: Vec<Item<I>>,
    /// From the first item to the last.
    pub span: Span,
}

/// What stands at the top level of a module.
#[node(Spanned)]
pub enum Item<I> {
    /// `.version 9.0`.
    Version(VersionDirective),
    /// `.target sm_90`.
    Target(TargetDirective),
    /// `.address_size 64`.
    AddressSize(AddressSize),
    /// `.global .u32 a, b;`.
    Variables(Box<VariableDeclaration>),
    /// A kernel or a function, with or without a body.
    Function(Box<Function<I>>),
    /// `.alias other, f;`.
    Alias(Box<Alias>),
    /// `.pragma "nounroll";`.
    Pragma(Pragma),
    /// `.file 1 "a.cu"`.
    File(Box<File>),
    /// `.section .debug_info { ... }`.
    Section(Box<Section>),
    /// `@@DWARF .byte 1`.
    Dwarf(Box<Dwarf>),
    /// `.nv_intermediate_source_section { ... }`.
    IntermediateSource(IntermediateSource),
    /// `.metadata_section { ... }`.
    Metadata(MetadataSection),
    /// `# 7 "a.cu"`.
    LineMarker(Box<LineMarker>),
    /// A directive that a vendor's set declares.
    Vendor(Box<VendorDirective>),
}

impl<I> Module<I> {
    /// A module with only a header, for 64-bit addresses.
    pub fn new(version: Version, target: Name) -> Self {
        let span = Span::default();
        let items = vec![
            Item::Version(VersionDirective { version, span }),
            Item::Target(TargetDirective { names: vec![target], span }),
            Item::AddressSize(AddressSize { bits: 64, span }),
        ];
        Self { items, span }
    }

    /// Appends an item.
    pub fn push(&mut self, item: impl Into<Item<I>>) {
        self.items.push(item.into());
    }

    /// The ISA version. A module that parsed without errors has one.
    pub fn version(&self) -> Option<Version> {
        self.header().find_map(|item| match item {
            Item::Version(directive) => Some(directive.version),
            _ => None,
        })
    }

    /// The first `.target`. A module that parsed without errors has one.
    pub fn target(&self) -> Option<&TargetDirective> {
        self.targets().next()
    }

    /// Every `.target` of the header.
    pub fn targets(&self) -> impl Iterator<Item = &TargetDirective> {
        self.header().filter_map(|item| match item {
            Item::Target(directive) => Some(directive),
            _ => None,
        })
    }

    /// The width of an address in bits, if the module states it.
    pub fn address_size(&self) -> Option<u32> {
        self.header().find_map(|item| match item {
            Item::AddressSize(directive) => Some(directive.bits),
            _ => None,
        })
    }

    fn header(&self) -> impl Iterator<Item = &Item<I>> {
        self.items.iter().take_while(|item| {
            matches!(
                item,
                Item::Version(_) | Item::Target(_) | Item::AddressSize(_) | Item::LineMarker(_)
            )
        })
    }

    /// The kernels and functions, prototypes included.
    pub fn functions(&self) -> impl Iterator<Item = &Function<I>> {
        self.items.iter().filter_map(|item| match item {
            Item::Function(function) => Some(&**function),
            _ => None,
        })
    }

    /// The kernels and functions, to change them.
    pub fn functions_mut(&mut self) -> impl Iterator<Item = &mut Function<I>> {
        self.items.iter_mut().filter_map(|item| match item {
            Item::Function(function) => Some(&mut **function),
            _ => None,
        })
    }

    /// The kernels that have a body.
    pub fn kernels(&self) -> impl Iterator<Item = &Function<I>> {
        self.functions().filter(|function| function.is_kernel() && function.body.is_some())
    }

    /// The debug sections.
    pub fn sections(&self) -> impl Iterator<Item = &Section> {
        self.items.iter().filter_map(|item| match item {
            Item::Section(section) => Some(&**section),
            _ => None,
        })
    }

    /// The variables of module scope, each with the declaration that gives its state space and type.
    pub fn variables(&self) -> impl Iterator<Item = (&VariableDeclaration, &Variable)> {
        let declarations = self.items.iter().filter_map(|item| match item {
            Item::Variables(declaration) => Some(&**declaration),
            _ => None,
        });
        declarations.flat_map(|declaration| {
            declaration.variables.iter().map(move |each| (declaration, each))
        })
    }
}

impl<I: Spanned> FromIterator<Item<I>> for Module<I> {
    fn from_iter<T: IntoIterator<Item = Item<I>>>(items: T) -> Self {
        let items: Vec<_> = items.into_iter().collect();
        Self { span: items.span(), items }
    }
}

/// `.version 9.0`.
#[node]
pub struct VersionDirective {
    /// The version of the ISA that the module is written in.
    pub version: Version,
    pub span: Span,
}

/// `.target sm_90, debug`.
#[node]
pub struct TargetDirective {
    /// Architectures and options, as written. A module's first name is an architecture.
    #[visit(AcceptWord)]
    pub names: Vec<Name>,
    pub span: Span,
}

impl TargetDirective {
    /// The names that are not options: as a rule just one, such as `sm_90`.
    pub fn architectures(&self) -> impl Iterator<Item = &Name> {
        self.names.iter().filter(|name| TargetOption::from_word(name).is_none())
    }

    /// The name of this option, if the directive has it.
    pub fn option(&self, option: TargetOption) -> Option<&Name> {
        self.names.iter().find(|name| *name == option.word())
    }
}

/// `.address_size 64`.
#[node]
pub struct AddressSize {
    /// The width of an address: 32 or 64.
    pub bits: u32,
    pub span: Span,
}

/// `.metadata_section { .metadata_domain 1 ... }`.
#[node]
pub struct MetadataSection {
    /// The number after `.metadata_domain`.
    pub domain: Option<u32>,
    /// The elements.
    pub elements: Vec<Metadata>,
    pub span: Span,
}

/// `.metadata 1 { "name", .b32 0 }`.
#[node]
pub struct Metadata {
    /// The number by which instructions and other elements refer to it.
    pub index: u32,
    /// The first string.
    pub name: StringLiteral,
    /// The values after it: at least one.
    pub values: Vec<MetadataValue>,
    pub span: Span,
}

/// One value of a [`Metadata`] element.
#[node]
pub enum MetadataValue {
    /// `"text"`.
    String(StringLiteral),
    /// `.b32 4`.
    Integer(Type, u32),
    /// `.metadata_index 1`.
    Index(u32),
    /// `.metadata_label "name"`.
    Label(StringLiteral),
}
