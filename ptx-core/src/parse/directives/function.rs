//! Kernels, functions and call prototypes: everything before the body.

use super::keyword::Home;
use crate::InstructionSet;
use crate::declaration::directives::table::Standing;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::isa::{Space, Type};
use crate::parse::cursor::Parser;
use crate::parse::parse_trait::Parse;
use crate::text::{Kind, Span, Spanned};
use crate::tree::{
    AttributeKind, CallPrototype, DirectiveKind, Function, FunctionDirective, FunctionKind,
    Language, Linkage, Name, Parameter, Pointer,
};

/// Whose parameters and directives are being read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Kernel,
    Func,
    CallPrototype,
}

/// The names that `.language` takes.
const LANGUAGES: [&str; 9] = [
    "unknown",
    "ptx",
    "nvvm",
    "cuda c++",
    "cuda c++ tile",
    "tile ir",
    "python-cutile",
    "fortran",
    "optix",
];

impl<I: InstructionSet> Parse for Function<I> {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        parser.set = Some(I::__set().index());
        parser.function()
    }
}

impl Parse for FunctionDirective {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        let start = parser.span;
        if parser.text() != ".pragma" && parser.home(parser.text()) != Some(Home::Signature) {
            return Err(parser.unexpected("a directive such as `.maxntid`"));
        }
        Ok(Self { kind: parser.directive_kind()?, span: parser.since(start) })
    }
}

impl Parse for Parameter {
    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        parser.parameter(None)
    }
}

impl Parser<'_> {
    pub(crate) fn starts_function(&self) -> bool {
        let is_keyword = |word: &str| matches!(word, ".entry" | ".func");
        match Linkage::from_word(self.text()) {
            Some(_) => self.ahead().next().is_some_and(|(_, word)| is_keyword(word)),
            None => is_keyword(self.text()),
        }
    }

    pub(crate) fn function<I: InstructionSet>(&mut self) -> Result<Function<I>> {
        let (signature, has_body) = self.signature()?;
        let mut function = signature.for_set();
        if has_body {
            let body = self.block()?;
            function.span = function.span.to(body.span);
            function.body = Some(body);
        }
        Ok(function)
    }

    pub(crate) fn nested_prototype<I>(&mut self) -> Result<Function<I>> {
        let (function, _) = self.signature()?;
        if function.is_kernel() || !self.source[..self.last.range().end].ends_with(';') {
            let message = match (function.kind, self.kind) {
                (FunctionKind::Entry, _) => "a kernel cannot stand in a function",
                (_, Kind::OpenBrace) => "a function cannot be defined in another",
                _ => return Err(self.no_semicolon("`;`")),
            };
            return Err(Diagnostic::error(Code::Misplaced, function.name.span(), message));
        }
        Ok(function.for_set())
    }

    /// A prototype with its `;`, or a definition up to its `{`, and whether it is the latter.
    fn signature(&mut self) -> Result<(Function<()>, bool)> {
        let start = self.span;
        let linkage = self.linkage();
        let (kind, owner) = match self.text() {
            ".entry" => (FunctionKind::Entry, Owner::Kernel),
            ".func" => (FunctionKind::Func, Owner::Func),
            _ => return Err(self.unexpected("`.entry` or `.func`")),
        };
        self.bump();
        let (mut attributes, mut returns) = (Vec::new(), None);
        if owner == Owner::Func {
            if self.text() == ".attribute" {
                attributes = self.attributes()?.attributes;
            }
            returns = self.parameters(owner)?;
        } else if self.kind == Kind::OpenParen {
            return Err(bad_declaration(self.span, "a kernel has no return parameters"));
        }
        let name = self.name_before_directive("the name of a function")?;
        self.declare(&name, false);
        let params = self.parameters(owner)?;
        let directives = self.function_directives(owner)?;
        let (body, span) = (None, start);
        let mut function =
            Function { linkage, kind, attributes, returns, name, params, directives, body, span };
        let has_body = self.kind == Kind::OpenBrace;
        self.end_signature(&function)?;
        function.span = self.since(start);
        Ok((function, has_body))
    }

    fn end_signature(&mut self, function: &Function<()>) -> Result<()> {
        if function.linkage == Some(Linkage::Common) {
            return Err(bad_declaration(function.span, "only a variable can be `.common`"));
        }
        let managed = function.attributes.first().filter(|it| it.kind == AttributeKind::Managed);
        if let Some(extra) = managed.or(function.attributes.get(1)) {
            let message = "the only attribute of a function is one `.unified`";
            return Err(bad_declaration(extra.span, message));
        }
        if self.kind == Kind::OpenBrace {
            if function.linkage == Some(Linkage::Extern) {
                return Err(bad_declaration(function.span, "an `.extern` function has no body"));
            }
            return Ok(());
        }
        let ended = self.kind == Kind::Semicolon;
        if ended && self.depth == 0 && self.next_kind() == Kind::OpenBrace {
            let message = "this `;` makes the function a prototype, but a body follows";
            let error = Diagnostic::error(Code::Syntax, self.span, message);
            return Err(error.with_help("remove the `;`").with_fix(self.span, ""));
        }
        if !ended && self.kind == Kind::Directive && self.home(self.text()).is_none() {
            return Err(self.bad_directive("`{` or `;`"));
        }
        let needs_body = |each: &&FunctionDirective| rank(&each.kind).is_none_or(|rank| rank > 1);
        if let Some(directive) = function.directives.iter().find(needs_body) {
            let word = self.source[directive.span.range()].split_whitespace().next();
            let help = format!("a prototype cannot have `{}`", word.unwrap_or_default());
            return Err(self.unexpected("`{`").with_help(help));
        }
        // ptxas lets the prototype of a function, but not of a kernel, go without its `;`.
        if ended {
            self.bump();
        } else if function.is_kernel() || !(self.is_empty() || self.starts_item() || self.depth > 0)
        {
            return Err(self.unexpected("`{` or `;`"));
        }
        Ok(())
    }

    /// From `.callprototype` on.
    pub(crate) fn call_prototype(&mut self, label: Name) -> Result<Box<CallPrototype>> {
        self.bump();
        let returns = self.parameters(Owner::CallPrototype)?;
        self.expect(Kind::Sink, "`_` in place of the function's name")?;
        let params = self.parameters(Owner::CallPrototype)?;
        let directives = self.function_directives(Owner::CallPrototype)?;
        let span = label.span().to(self.semicolon("`;`")?);
        Ok(Box::new(CallPrototype { label, returns, params, directives, span }))
    }

    fn parameters(&mut self, owner: Owner) -> Result<Option<Vec<Parameter>>> {
        if !self.eat(Kind::OpenParen) {
            return Ok(None);
        }
        let list = match self.kind {
            Kind::CloseParen => Vec::new(),
            _ => self.commas(|parser| parser.parameter(Some(owner)))?,
        };
        self.expect(Kind::CloseParen, "`,` or `)`")?;
        Ok(Some(list))
    }

    fn parameter(&mut self, owner: Option<Owner>) -> Result<Parameter> {
        let start = self.span;
        let hidden = self.eat_word(".hidden");
        let storage = self.storage("`.param` or `.reg`")?;
        match (owner, storage.space.like()) {
            (Some(Owner::Func), _) if hidden => {
                return Err(bad_declaration(start, "only a kernel's parameter can be `.hidden`"));
            }
            (_, Space::Param) => {}
            (Some(Owner::Kernel), _) => {
                return Err(bad_declaration(storage.span, "a kernel's parameters are in `.param`"));
            }
            (_, Space::Reg) => {}
            _ => {
                let message = "a function's parameters are in `.param` or `.reg`";
                return Err(bad_declaration(storage.span, message));
            }
        }
        let pointer = self.eat_word(".ptr").then(|| self.pointer()).transpose()?;
        let pointee_align =
            (self.text() == ".align").then(|| self.align()).transpose()?.map(|align| align.bytes);
        let is_unnamed = owner != Some(Owner::Func) && self.eat(Kind::Sink);
        let name = if is_unnamed { None } else { Some(self.name("the name of the parameter")?) };
        if let Some(name) = &name {
            self.declare(name, false);
        }
        let dimension = (self.kind == Kind::OpenBracket).then(|| self.dimension()).transpose()?;
        let span = self.since(start);
        Ok(Parameter { hidden, storage, pointer, pointee_align, name, dimension, span })
    }

    /// What follows `.ptr`.
    fn pointer(&mut self) -> Result<Pointer> {
        let start = self.last;
        let opaque = self.eat_one_of(&[Type::Texref, Type::Samplerref, Type::Surfref]);
        let spaces = [Space::Global, Space::Shared, Space::Local, Space::Const];
        let space = if opaque.is_none() { self.eat_one_of(&spaces) } else { None };
        let bank = self.bank(space)?;
        Ok(Pointer { space, bank, opaque, span: self.since(start) })
    }

    fn function_directives(&mut self, owner: Owner) -> Result<Vec<FunctionDirective>> {
        let mut directives: Vec<FunctionDirective> = Vec::new();
        // After a function's prototype without `;`, a `.pragma` is the module's next item.
        while self.kind == Kind::Directive
            && (self.home(self.text()) == Some(Home::Signature)
                || self.starts_vendor_directive()
                || (owner == Owner::Kernel && self.text() == ".pragma"))
        {
            let start = self.span;
            let kind = match owner {
                _ if !self.starts_vendor_directive() => self.directive_kind()?,
                Owner::Kernel => DirectiveKind::Vendor(self.vendor_directive(Standing::Kernel)?),
                _ => DirectiveKind::Vendor(self.vendor_directive(Standing::Func)?),
            };
            if let Some(rule) = broken_rule(owner, &kind, &directives) {
                let message = format!("`{}` {rule}", kind.word());
                return Err(Diagnostic::error(Code::Misplaced, start, message));
            }
            directives.push(FunctionDirective { kind, span: self.since(start) });
        }
        Ok(directives)
    }

    fn directive_kind(&mut self) -> Result<DirectiveKind> {
        let word = self.text();
        if word == ".pragma" {
            return Ok(DirectiveKind::Pragma(self.pragma()?.strings));
        }
        self.bump();
        Ok(match word {
            ".maxnreg" => DirectiveKind::MaxNReg(self.positive(word)?),
            ".local_maxnreg" => DirectiveKind::LocalMaxNReg(self.positive(word)?),
            ".maxntid" => DirectiveKind::MaxNTid(self.extents(word)?),
            ".reqntid" => DirectiveKind::ReqNTid(self.extents(word)?),
            ".minnctapersm" => DirectiveKind::MinNCtaPerSm(self.positive(word)?),
            ".maxnctapersm" => DirectiveKind::MaxNCtaPerSm(self.positive(word)?),
            ".reqnctapercluster" => DirectiveKind::ReqNCtaPerCluster(self.extents(word)?),
            ".explicitcluster" => DirectiveKind::ExplicitCluster,
            ".maxclusterrank" => DirectiveKind::MaxClusterRank(self.number32("a number")?),
            ".blocksareclusters" => DirectiveKind::BlocksAreClusters,
            ".minperctamemory" => DirectiveKind::MinPerCtaMemory(self.number32("a number")?),
            ".noreturn" => DirectiveKind::NoReturn,
            ".abi_preserve" => DirectiveKind::AbiPreserve(self.number32("a number")?),
            ".abi_preserve_control" => {
                DirectiveKind::AbiPreserveControl(self.number32("a number")?)
            }
            _ => DirectiveKind::Language(self.commas(Self::language)?),
        })
    }

    fn positive(&mut self, word: &str) -> Result<u32> {
        match self.number32("a number")? {
            0 => Err(Diagnostic::error(Code::BadValue, self.last, format!("`{word}` cannot be 0"))),
            number => Ok(number),
        }
    }

    fn extents(&mut self, word: &str) -> Result<Vec<u32>> {
        let start = self.span;
        let extents = self.commas(|parser| match word {
            ".reqnctapercluster" => parser.number32("a number"),
            _ => parser.positive(word),
        })?;
        if extents.len() > 3 {
            let message = format!("`{word}` takes at most 3 values, found {}", extents.len());
            return Err(Diagnostic::error(Code::BadValue, self.since(start), message));
        }
        Ok(extents)
    }

    fn language(&mut self) -> Result<Language> {
        let language = match self.kind {
            Kind::String => Language::Name(self.string("a string")?),
            _ => Language::Number(self.number32("the number or the name of a language")?),
        };
        let is_known = match &language {
            Language::Number(number) => *number <= 10,
            Language::Name(name) => LANGUAGES.iter().any(|known| known.eq_ignore_ascii_case(name)),
        };
        if is_known {
            return Ok(language);
        }
        let error = Diagnostic::error(Code::BadValue, self.last, "unknown language");
        Err(error.with_help(format!("write a number up to 10, or one of {LANGUAGES:?}")))
    }
}

/// The order in which ptxas wants the directives of a `.func`. Those up to 1 belong to its type, so a
/// prototype has them too. `None` for a directive that only a kernel has.
fn rank(kind: &DirectiveKind) -> Option<u8> {
    match kind {
        DirectiveKind::NoReturn => Some(0),
        DirectiveKind::AbiPreserve(_) | DirectiveKind::AbiPreserveControl(_) => Some(1),
        DirectiveKind::LocalMaxNReg(_) => Some(2),
        DirectiveKind::Language(_) => Some(3),
        _ => None,
    }
}

fn broken_rule(
    owner: Owner,
    kind: &DirectiveKind,
    earlier: &[FunctionDirective],
) -> Option<String> {
    let rule = match (owner, rank(kind)) {
        (Owner::Func, _) if matches!(kind, DirectiveKind::Vendor(_)) => return None,
        (Owner::Kernel, Some(0 | 1)) => "is for a `.func`, not a kernel",
        (Owner::Kernel, _) => return None,
        (_, None) => "is only for a kernel",
        (Owner::CallPrototype, Some(2..)) => "is only for a function with a body",
        (_, own) => match earlier.last().filter(|last| rank(&last.kind) > own) {
            Some(last) => return Some(format!("comes before `{}`", last.kind.word())),
            None if earlier.iter().any(|each| each.kind.word() == kind.word()) => "is given twice",
            None => return None,
        },
    };
    Some(rule.to_owned())
}

#[cold]
pub(crate) fn bad_declaration(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::BadDeclaration, span, message)
}

impl Function<()> {
    /// Signatures are read by code that is compiled once, not for each instruction set.
    fn for_set<I>(self) -> Function<I> {
        let Self { linkage, kind, attributes, returns, name, params, directives, body: _, span } =
            self;
        Function { linkage, kind, attributes, returns, name, params, directives, body: None, span }
    }
}
