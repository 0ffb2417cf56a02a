//! Names that a module does not use.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Code, Diagnostic};
use crate::isa::{Space, Type, TypeClass};
use crate::query::InstructionSet;
use crate::text::{Span, Spanned};
use crate::tree::{Module, Name, Statement, Variable, VariableDeclaration};
use crate::visit::for_each_name;

/// A source of names that clash with nothing in a module, in any scope, nor with each other.
///
/// ```
/// use ptx_instructions::{FreshNames, parse};
///
/// let mut fresh = FreshNames::new(&parse(".version 8.0 .target sm_80 .entry k() { .reg .b32 %t<4>; }")?);
/// assert_eq!([fresh.name("%u")?, fresh.name("%u")?, fresh.name("%t")?], ["%u", "%u_a", "%t_a"]);
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct FreshNames {
    /// Each name without the digits at its end, so that one entry stands for a range and its members.
    taken: FxHashSet<String>,
    /// How many suffixes have been tried on each hint.
    suffixes: FxHashMap<String, usize>,
}

pub(super) fn stem(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit())
}

impl FreshNames {
    /// Notes every name that the module declares or mentions now, and the special registers.
    pub fn new<I: InstructionSet>(module: &Module<I>) -> Self {
        let special = I::__set().index().special_registers();
        let mut taken: FxHashSet<String> =
            special.map(|register| stem(register.name).to_owned()).collect();
        for_each_name(module, |name| {
            if !taken.contains(stem(name)) {
                taken.insert(stem(name).to_owned());
            }
        });
        Self { taken, suffixes: FxHashMap::default() }
    }

    /// A new name: `hint` itself, or `hint` with a suffix. It never ends in a digit, and is free as the
    /// prefix of a range too.
    ///
    /// # Errors
    /// `hint` is not a PTX identifier.
    pub fn name(&mut self, hint: &str) -> Result<Name, Diagnostic> {
        let mut name = Name::new(hint)?.to_string();
        let tried = self.suffixes.entry(name.clone()).or_default();
        // A suffix can make a keyword, as in `inlined_at`.
        while stem(&name) != name || Name::new(&name).is_err() || !self.taken.insert(name.clone()) {
            name = format!("{hint}_{}", letters(*tried));
            *tried += 1;
        }
        Ok(Name::lexed(&name, Span::default()))
    }
}

/// New registers, which are declared as one range for each type.
///
/// ```
/// use ptx_instructions::{FreshNames, FreshRegisters, Type, parse};
///
/// let mut names = FreshNames::new(&parse(".version 8.0 .target sm_80")?);
/// let mut registers = FreshRegisters::default();
/// assert_eq!([Type::F32, Type::U32, Type::F32].map(|ty| registers.next(ty, &mut names)), ["%f0", "%r0", "%f1"]);
/// assert_eq!(registers.declarations().next().unwrap().to_string(), ".reg .f32 %f<2>;");
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct FreshRegisters(Vec<(Type, Name, u32)>);

impl FreshRegisters {
    /// One more. A type that no register can have, such as `.bf16`, gets untyped bits of its width.
    pub fn next(&mut self, ty: Type, names: &mut FreshNames) -> Name {
        let is_declarable = ty == Type::Pred
            || (ty.bits() >= 8 && !matches!(ty.class(), TypeClass::Alternate | TypeClass::Opaque));
        let untyped = [Type::B8, Type::B16, Type::B32, Type::B64]
            .into_iter()
            .find(|bits| bits.bits() >= ty.bits());
        let ty = if is_declarable { ty } else { untyped.unwrap_or(Type::B128) };
        let at = self.0.iter().position(|(known, ..)| *known == ty).unwrap_or_else(|| {
            self.0.push((ty, names.name(prefix(ty)).expect("each prefix is a name"), 0));
            self.0.len() - 1
        });
        let (_, prefix, count) = &mut self.0[at];
        *count += 1;
        Name::lexed(&format!("{prefix}{}", *count - 1), Span::default())
    }

    /// Makes sure that a statement, which may use these registers, has no declaration that would hide one of them.
    ///
    /// # Errors
    /// It declares such a name, itself or within its blocks.
    #[doc(hidden)]
    pub fn refuse_capture<I>(&self, statement: &Statement<I>) -> Result<(), Diagnostic> {
        match statement {
            Statement::Block(block) => {
                block.statements.iter().try_for_each(|inner| self.refuse_capture(inner))
            }
            Statement::Variables(declaration) => {
                declaration.variables.iter().try_for_each(|each| {
                    // If a range has one of the registers, then its first member is one.
                    let first = if each.count.is_some() { "0" } else { "" };
                    self.refuse_name(&format!("{}{first}", each.name), each.name.span())
                })
            }
            Statement::Label(label) => self.refuse_name(&label.name, label.span),
            _ => Ok(()),
        }
    }

    fn refuse_name(&self, name: &str, span: Span) -> Result<(), Diagnostic> {
        let (own, digits) = name.split_at(stem(name).len());
        let is_member = |count: u32| digits.parse().is_ok_and(|number: u32| number < count);
        if !self.0.iter().any(|(_, prefix, count)| prefix.as_str() == own && is_member(*count)) {
            return Ok(());
        }
        let message =
            format!("this declaration of {name} would hide the new register of that name");
        Err(Diagnostic::error(Code::Redeclared, span, message).with_help("choose another name"))
    }

    /// The declarations of all so far.
    pub fn declarations(&self) -> impl Iterator<Item = VariableDeclaration> {
        self.0.iter().map(|(ty, prefix, count)| {
            VariableDeclaration::new(Space::Reg, *ty, Variable::range(prefix.clone(), *count))
        })
    }
}

/// As nvcc names them, where it has the type.
fn prefix(ty: Type) -> &'static str {
    match ty {
        Type::Pred => "%p",
        Type::U16 => "%rs",
        Type::U32 => "%r",
        Type::U64 => "%rd",
        Type::S16 => "%ss",
        Type::S32 => "%s",
        Type::S64 => "%sd",
        Type::B16 => "%bs",
        Type::B32 => "%b",
        Type::B64 => "%bd",
        Type::B128 => "%rq",
        Type::F16 => "%h",
        Type::F16x2 => "%hh",
        Type::F32 => "%f",
        Type::F64 => "%fd",
        _ => "%rc",
    }
}

/// `a` to `z`, then `aa`.
fn letters(number: usize) -> String {
    let mut text = (number / 26).checked_sub(1).map(letters).unwrap_or_default();
    text.push(char::from(b'a' + (number % 26) as u8));
    text
}
