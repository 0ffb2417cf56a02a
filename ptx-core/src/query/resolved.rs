//! An operand with its names looked up and its constants converted.

use super::argument::Argument;
use super::call::bind;
use crate::declaration::Memory;
use crate::diagnostic::{Code, Diagnostic, Result, clipped};
use crate::isa::{Special, Type, VectorWidth};
use crate::resolve::{Names, Symbol, SymbolKind};
use crate::text::Spanned;
use crate::tree::{Address, Expr, Name, Operand, Value};

/// What an operand stands for. [`Argument::resolve`] gives it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Resolved<'r> {
    /// A scalar register, or one component of a vector register.
    Register(Register<'r>),
    /// A special register, or one component of it.
    Special(Special, Register<'r>),
    /// The bits of a constant, at the type that the instruction takes it as.
    Constant(u128),
    /// A place in memory that the instruction uses: `[%rd1+8]` or `array[2]`.
    Address(Location<'r>),
    /// A variable or a parameter outside brackets. For `mov` its address is the value, and a call passes its bytes.
    Variable(Location<'r>),
    /// A label to branch to.
    Label(Symbol<'r>),
    /// A function or a kernel, to call or for its address.
    Function(Symbol<'r>),
    /// A `.branchtargets` list, a `.calltargets` list or a `.callprototype`.
    Targets(Symbol<'r>),
    /// The elements of a vector in braces, or the components of a vector register.
    Vector(Vec<Self>),
    /// The arguments or the results of a call.
    List(Vec<Self>),
    /// `_`.
    Sink,
    /// The names in an operand that has a syntax of its own, in the order written.
    Own(Vec<Self>),
}

/// A register as one operand uses it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Register<'r> {
    /// The register, which for a component is the whole vector.
    pub symbol: Symbol<'r>,
    /// The position in a vector: 0 for `.x`.
    pub component: Option<u32>,
    /// The video selector without its dot, such as `b0` or `h10`.
    pub selector: Option<Name>,
    /// Whether `!` or `-` stands before it.
    pub is_negated: bool,
    /// The constant of `%r1+4`, which is added to the value.
    pub addend: i64,
}

/// The address of `variable`, plus `register` times `scale`, plus `offset`. Any part may be absent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location<'r> {
    /// A variable or a parameter.
    pub variable: Option<Symbol<'r>>,
    /// The pointer in `[%rd1]`, or the index in `array[%r1]`.
    pub register: Option<Symbol<'r>>,
    /// 1 for a pointer, and the [stride](Names::stride) of the array for an index.
    pub scale: u32,
    /// In bytes.
    pub offset: i64,
    /// Where it lies. A generic access that names a variable goes to that variable's state space.
    pub memory: Memory,
}

impl<'r> Resolved<'r> {
    /// The elements of a vector or a list. Anything else is its own one element.
    pub fn elements(&self) -> &[Self] {
        match self {
            Self::Vector(elements) | Self::List(elements) => elements,
            _ => std::slice::from_ref(self),
        }
    }
}

impl Argument<'_> {
    /// What it stands for, given the names that its statement sees.
    ///
    /// ```
    /// use ptx_instructions::resolved::Resolved;
    /// use ptx_instructions::{Instruction, Memory, Space, parse};
    ///
    /// let module = parse(".version 8.0 .target sm_80 .shared .u32 a[4]; .entry k() { st.u32 a[2], -1; }")?;
    /// let resolution = module.resolve();
    /// let (statement, names) = resolution.statements(module.kernels().next().unwrap()).next().unwrap();
    /// let instruction = statement.as_instruction().unwrap();
    /// let Instruction::St(st) = &instruction.instruction else { panic!() };
    ///
    /// let Resolved::Address(to) = instruction.argument(&st.a).resolve(names)? else { panic!() };
    /// assert_eq!((to.offset, to.memory), (8, Memory::Space(Space::Shared)));
    /// assert_eq!(instruction.argument(&st.b).resolve(names)?, Resolved::Constant(0xFFFF_FFFF));
    /// # Ok::<(), ptx_instructions::Diagnostic>(())
    /// ```
    ///
    /// # Errors
    /// A name in it is not declared, or nothing gives the type of a float constant.
    pub fn resolve<'r>(&self, names: Names<'r>) -> Result<Resolved<'r>> {
        if let (Operand::List(list), Some(name)) = (self.operand(), &self.signature) {
            let bindings = bind(name, self.facts.role.writes(), &list.elements, names)?;
            return Ok(Resolved::List(bindings.into_iter().map(|each| each.actual).collect()));
        }
        let memory = self.facts.access.map(|(_, memory)| memory).or(self.facts.memory);
        let resolver = Resolver {
            names,
            ty: self.ty().or(self.facts.ty),
            memory,
            is_memory: self.facts.is_address,
        };
        resolver.operand(self.operand())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Resolver<'r> {
    pub(super) names: Names<'r>,
    /// That of a constant.
    pub(super) ty: Option<Type>,
    pub(super) memory: Option<Memory>,
    /// Whether the line has brackets there. Elsewhere, `array[1]` is an address as a value.
    pub(super) is_memory: bool,
}

impl<'r> Resolver<'r> {
    pub(super) fn operand(self, operand: &Operand) -> Result<Resolved<'r>> {
        let each = |elements: &[Operand]| {
            elements.iter().map(|each| self.operand(each)).collect::<Result<_>>()
        };
        Ok(match operand {
            Operand::Sink(_) => Resolved::Sink,
            Operand::Constant(constant) => Resolved::Constant(self.constant(constant)?),
            Operand::Name(name) => self.name(name, 0)?,
            Operand::Offset(sum) => self.name(&sum.base, sum.offset.integer()?)?,
            Operand::Component(part) => {
                let mut register = plain(self.symbol(&part.register)?);
                register.component = part.lane().filter(|_| register.symbol.vector().is_some());
                register.selector = register.component.is_none().then(|| part.selector.clone());
                scalar(register)
            }
            Operand::Not(negated) | Operand::Minus(negated) => {
                let mut inner = self.operand(&negated.operand)?;
                if let Resolved::Register(register) | Resolved::Special(_, register) = &mut inner {
                    register.is_negated = !register.is_negated;
                }
                inner
            }
            Operand::Address(address) if address.array.is_some() && !self.is_memory => {
                Resolved::Variable(self.address(address)?)
            }
            Operand::Address(address) => Resolved::Address(self.address(address)?),
            Operand::Vector(vector) => Resolved::Vector(each(&vector.elements)?),
            Operand::List(list) => Resolved::List(each(&list.elements)?),
            Operand::Tokens(tokens) => {
                Resolved::Own(tokens.names().map(|name| self.name(name, 0)).collect::<Result<_>>()?)
            }
        })
    }

    pub(super) fn symbol(self, name: &Name) -> Result<Symbol<'r>> {
        let undeclared = || {
            Diagnostic::error(
                Code::Undeclared,
                name.span(),
                format!("undeclared name {}", clipped(name)),
            )
        };
        self.names.lookup(name).ok_or_else(undeclared)
    }

    fn constant(self, constant: &Expr) -> Result<u128> {
        let ty = match (self.ty, constant.evaluate()?) {
            (Some(ty), _) => ty,
            (None, Value::Float(_)) if constant.single().is_none() => {
                let message = "no declaration gives this float a type, so its bits are not known";
                return Err(Diagnostic::error(Code::OperandType, constant.span(), message));
            }
            (None, _) => Type::B64,
        };
        Ok(constant.to_bits(ty).unwrap_or_default())
    }

    fn name(self, name: &Name, addend: i64) -> Result<Resolved<'r>> {
        let symbol = self.symbol(name)?;
        Ok(match symbol.kind() {
            SymbolKind::Register | SymbolKind::SpecialRegister => {
                let whole = Register { addend, ..plain(symbol) };
                let Some(width) = symbol.vector().map(VectorWidth::elements) else {
                    return Ok(scalar(whole));
                };
                let component =
                    |position| scalar(Register { component: Some(position), ..whole.clone() });
                Resolved::Vector((0..width).map(component).collect())
            }
            SymbolKind::Variable | SymbolKind::Parameter => Resolved::Variable(Location {
                variable: Some(symbol),
                register: None,
                scale: 1,
                offset: addend,
                memory: home(symbol, self.names),
            }),
            SymbolKind::Label => Resolved::Label(symbol),
            SymbolKind::Function | SymbolKind::Kernel => Resolved::Function(symbol),
            SymbolKind::CallPrototype | SymbolKind::CallTargets | SymbolKind::BranchTargets => {
                Resolved::Targets(symbol)
            }
        })
    }

    fn address(self, address: &Address) -> Result<Location<'r>> {
        let array = address.array.as_deref().map(|name| self.symbol(name)).transpose()?;
        let base = address.base.as_ref().map(|name| self.symbol(name)).transpose()?;
        let is_register = |symbol: &Symbol<'_>| {
            matches!(symbol.kind(), SymbolKind::Register | SymbolKind::SpecialRegister)
        };
        let (variable, register) =
            (array.or(base.filter(|base| !is_register(base))), base.filter(is_register));
        let scale = array.and_then(|array| self.names.stride(array)).unwrap_or(1);
        let offset =
            address.offset.as_ref().map_or(Ok(0), Expr::integer)?.wrapping_mul(scale.into());
        let memory = match (self.memory.filter(|_| self.is_memory), variable) {
            (Some(Memory::Generic | Memory::Unknown) | None, Some(variable)) => {
                home(variable, self.names)
            }
            (memory, _) => memory.unwrap_or(Memory::Unknown),
        };
        Ok(Location { variable, register, scale, offset, memory })
    }
}

fn plain(symbol: Symbol<'_>) -> Register<'_> {
    Register { symbol, component: None, selector: None, is_negated: false, addend: 0 }
}

fn scalar(register: Register<'_>) -> Resolved<'_> {
    match register.symbol.special() {
        Some(special) => Resolved::Special(special, register),
        None => Resolved::Register(register),
    }
}

fn home(variable: Symbol<'_>, names: Names<'_>) -> Memory {
    let vendor = variable.storage().and_then(|storage| names.vendor_word(storage.space.vendor()?));
    vendor.map(Memory::Vendor).or(variable.space().map(Memory::Space)).unwrap_or(Memory::Unknown)
}
