//! Kernels and functions: their parameters and directives.

use ptx_macros::node;

use crate::isa::{Space, Type};
use crate::text::Span;
use crate::tree::{
    Attribute, Block, Dimension, Linkage, Name, Storage, StringLiteral, VendorDirective,
};

/// A kernel (`.entry`) or a function (`.func`): a definition, or without a body a prototype.
#[node]
pub struct Function<I> {
    /// `.visible`, `.extern` or `.weak`.
    pub linkage: Option<Linkage>,
    /// `.entry` or `.func`.
    pub kind: FunctionKind,
    /// What `.attribute(...)` lists.
    #[cfg_attr(feature = "serde", serde(default))]
    pub attributes: Vec<Attribute>,
    /// The list before the name, if one is written. See also [`Function::returns()`].
    pub returns: Option<Vec<Parameter>>,
    /// The name.
    pub name: Name,
    /// The list after the name, if one is written. See also [`Function::params()`].
    pub params: Option<Vec<Parameter>>,
    /// What stands between the parameters and the body.
    #[cfg_attr(feature = "serde", serde(default))]
    pub directives: Vec<FunctionDirective>,
    /// The body. A prototype has none.
    pub body: Option<Block<I>>,
    pub span: Span,
}

/// Whether a [`Function`] is launched or called.
#[node(Copy)]
pub enum FunctionKind {
    /// `.entry`, a kernel.
    Entry,
    /// `.func`.
    Func,
}

impl<I> Function<I> {
    /// `.visible .entry name() {}`.
    pub fn kernel(name: Name) -> Self {
        Self { linkage: Some(Linkage::Visible), kind: FunctionKind::Entry, ..Self::func(name) }
    }

    /// `.func name() {}`.
    pub fn func(name: Name) -> Self {
        Self {
            linkage: None,
            kind: FunctionKind::Func,
            attributes: Vec::new(),
            returns: None,
            name,
            params: Some(Vec::new()),
            directives: Vec::new(),
            body: Some(Block::default()),
            span: Span::default(),
        }
    }

    /// The same function with one more parameter.
    #[must_use]
    pub fn with_param(mut self, param: Parameter) -> Self {
        self.params.get_or_insert_default().push(param);
        self
    }

    /// The same function with one more return parameter.
    #[must_use]
    pub fn with_return(mut self, param: Parameter) -> Self {
        self.returns.get_or_insert_default().push(param);
        self
    }

    /// The same function with this body.
    #[must_use]
    pub fn with_body(self, body: Block<I>) -> Self {
        Self { body: Some(body), ..self }
    }

    /// Whether it is an `.entry`.
    pub fn is_kernel(&self) -> bool {
        self.kind == FunctionKind::Entry
    }

    /// The parameters, whether or not a list is written.
    pub fn params(&self) -> &[Parameter] {
        self.params.as_deref().unwrap_or_default()
    }

    /// The return parameters, whether or not a list is written.
    pub fn returns(&self) -> &[Parameter] {
        self.returns.as_deref().unwrap_or_default()
    }
}

/// `.param .u64 .ptr .global .align 16 name`.
#[node]
pub struct Parameter {
    /// Whether `.hidden` stands first, as on the kernel parameters that the driver fills in.
    #[cfg_attr(feature = "serde", serde(default))]
    pub hidden: bool,
    /// The state space, alignment and type.
    pub storage: Storage,
    /// `.ptr`, with the state space after it.
    pub pointer: Option<Pointer>,
    /// The `.align` after the type. It describes what a pointer points to, not the parameter.
    pub pointee_align: Option<u32>,
    /// The name. `None` is the `_` of a call prototype.
    pub name: Option<Name>,
    /// The brackets of an array.
    pub dimension: Option<Dimension>,
    pub span: Span,
}

impl Parameter {
    /// `.param .ty name`.
    pub fn new(ty: Type, name: Name) -> Self {
        Self {
            hidden: false,
            storage: Storage::new(Space::Param, ty),
            pointer: None,
            pointee_align: None,
            name: Some(name),
            dimension: None,
            span: Span::default(),
        }
    }
}

/// `.ptr` or `.ptr .global`.
#[node(Default)]
pub struct Pointer {
    /// The state space pointed to. Without one, the pointer is generic.
    pub space: Option<Space>,
    /// The bank of `.const[2]`.
    pub bank: Option<u32>,
    /// `.texref`, `.samplerref` or `.surfref`, in place of a state space.
    pub opaque: Option<Type>,
    pub span: Span,
}

/// A directive after the parameters of a kernel, a function or a call prototype.
#[node]
pub struct FunctionDirective {
    /// Which one it is, with its values.
    pub kind: DirectiveKind,
    pub span: Span,
}

impl From<DirectiveKind> for FunctionDirective {
    fn from(kind: DirectiveKind) -> Self {
        Self { kind, span: Span::default() }
    }
}

/// What a [`FunctionDirective`] says.
#[node]
pub enum DirectiveKind {
    /// `.maxnreg 32`.
    MaxNReg(u32),
    /// `.local_maxnreg 32`.
    LocalMaxNReg(u32),
    /// `.maxntid 16, 16`, with one to three values.
    MaxNTid(Vec<u32>),
    /// `.reqntid 16, 16`, with one to three values.
    ReqNTid(Vec<u32>),
    /// `.minnctapersm 2`.
    MinNCtaPerSm(u32),
    /// `.maxnctapersm 2`.
    MaxNCtaPerSm(u32),
    /// `.reqnctapercluster 2, 2`, with one to three values.
    ReqNCtaPerCluster(Vec<u32>),
    /// `.explicitcluster`.
    ExplicitCluster,
    /// `.maxclusterrank 8`.
    MaxClusterRank(u32),
    /// `.blocksareclusters`.
    BlocksAreClusters,
    /// `.minperctamemory 1024`.
    MinPerCtaMemory(u32),
    /// `.noreturn`.
    NoReturn,
    /// `.abi_preserve 8`.
    AbiPreserve(u32),
    /// `.abi_preserve_control 4`.
    AbiPreserveControl(u32),
    /// `.language 3, "ptx"`.
    Language(Vec<Language>),
    /// `.pragma "nounroll";`.
    Pragma(Vec<StringLiteral>),
    /// One that a vendor's set declares.
    Vendor(Box<VendorDirective>),
}

impl DirectiveKind {
    /// The directive's word, such as `.maxntid`.
    pub fn word(&self) -> &str {
        match self {
            Self::MaxNReg(_) => ".maxnreg",
            Self::LocalMaxNReg(_) => ".local_maxnreg",
            Self::MaxNTid(_) => ".maxntid",
            Self::ReqNTid(_) => ".reqntid",
            Self::MinNCtaPerSm(_) => ".minnctapersm",
            Self::MaxNCtaPerSm(_) => ".maxnctapersm",
            Self::ReqNCtaPerCluster(_) => ".reqnctapercluster",
            Self::ExplicitCluster => ".explicitcluster",
            Self::MaxClusterRank(_) => ".maxclusterrank",
            Self::BlocksAreClusters => ".blocksareclusters",
            Self::MinPerCtaMemory(_) => ".minperctamemory",
            Self::NoReturn => ".noreturn",
            Self::AbiPreserve(_) => ".abi_preserve",
            Self::AbiPreserveControl(_) => ".abi_preserve_control",
            Self::Language(_) => ".language",
            Self::Pragma(_) => ".pragma",
            Self::Vendor(directive) => &directive.word,
        }
    }
}

/// A source language in `.language`.
#[node]
pub enum Language {
    /// By its number.
    Number(u32),
    /// By its name, such as `"cuda c++"`.
    Name(StringLiteral),
}

/// `.alias alias, aliasee;`.
#[node]
pub struct Alias {
    /// The function that is declared without a body.
    pub alias: Name,
    /// The function that it stands for.
    pub aliasee: Name,
    pub span: Span,
}
