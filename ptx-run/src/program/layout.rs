//! Giving the registers, constants and variables of a kernel their places.

use ptx_instructions::resolved::{Location, Register, Resolved, Special};
use ptx_instructions::{ListedTarget, Memory, Names, Space, Symbol, SymbolKind, Type};
use rustc_hash::FxHashMap;

use super::code::{Code, Variable};
use super::load::{Addresses, Finder, space_of};
use super::meanings::Meanings;
use super::operands::{Element, Place, Pointer, Slot};
use super::step::{Action, Passed};
use crate::machine::registers::map;
use crate::machine::special::SpecialValue;
use crate::memory::windows::FIRST_OFFSET;

/// The unused bytes between two variables, in which a stray access faults.
pub(crate) const GAP: u64 = 256;

/// How far a clock moves each time that it is read.
const TICK: u64 = 256;
/// The bytes of reserved shared memory.
const RESERVED: u64 = 1024;

type Result<T> = std::result::Result<T, String>;

pub(super) struct Layout<'a, 'r> {
    pub(super) code: Code,
    finder: &'a Finder<'r>,
    addresses: &'a Addresses,
    meanings: &'a Meanings,
    registers: FxHashMap<(Symbol<'r>, u32), Slot>,
    constants: FxHashMap<u64, Slot>,
    specials: FxHashMap<(Special, u32), Slot>,
    labels: FxHashMap<Symbol<'r>, u32>,
    shared: FxHashMap<Option<Symbol<'r>>, u64>,
    /// Holds the start of dynamic shared memory, which is known last.
    dynamic: Slot,
    /// The function that is being translated, and the offsets in its frame.
    pub(super) current: usize,
    pub(super) frame: FxHashMap<Symbol<'r>, u64>,
    /// The steps that work out the operands of the next instruction, each with what it reads and writes.
    pub(super) preparations: Vec<(Action, Vec<Slot>, Slot)>,
}

impl<'a, 'r> Layout<'a, 'r> {
    pub(super) fn new(
        code: Code,
        finder: &'a Finder<'r>,
        addresses: &'a Addresses,
        meanings: &'a Meanings,
    ) -> Self {
        let constants = FxHashMap::from_iter([(0, Slot::ZERO)]);
        let (registers, specials, labels, shared, frame) = Default::default();
        let (code, dynamic) = (Code { slots: 3, ..code }, Slot(2));
        Self {
            code,
            finder,
            addresses,
            meanings,
            registers,
            constants,
            specials,
            labels,
            shared,
            dynamic,
            current: 0,
            frame,
            preparations: Vec::new(),
        }
    }

    pub(super) fn finish(mut self) -> Code {
        let end =
            self.code.shared.last().map_or(FIRST_OFFSET, |last| last.bytes.end.saturating_add(GAP));
        self.code.dynamic_start = end.checked_next_multiple_of(1024).unwrap_or(end);
        self.code.constants = self.constants.iter().map(|(value, slot)| (*slot, *value)).collect();
        self.code.constants.push((self.dynamic, self.code.dynamic_start));
        self.code
    }

    pub(super) fn slot(&mut self) -> Slot {
        self.code.slots += 1;
        Slot(self.code.slots - 1)
    }

    fn constant(&mut self, value: u64) -> Element {
        let slot = self.constants.get(&value).copied().unwrap_or_else(|| self.slot());
        self.constants.insert(value, slot);
        Element { constant: Some(value), ..Element::new(slot) }
    }

    pub(super) fn label(&mut self, label: Symbol<'r>) -> u32 {
        *self.labels.entry(label).or_insert_with(|| {
            self.code.labels.push(0);
            self.code.labels.len() as u32 - 1
        })
    }

    /// `part` counts halves of 64 bits through the components.
    fn register(&mut self, symbol: Symbol<'r>, part: u32) -> Slot {
        self.registers.get(&(symbol, part)).copied().unwrap_or_else(|| {
            let slot = self.slot();
            self.registers.insert((symbol, part), slot);
            if !symbol.is_module_scope() {
                self.code.functions[self.current].registers.push(slot);
            }
            slot
        })
    }

    /// The slot of a scalar register.
    pub(super) fn whole(&mut self, symbol: Symbol<'r>) -> Slot {
        self.plain(symbol, 0).unwrap_or(Slot::ZERO)
    }

    fn special(&mut self, special: Special, component: u32) -> Result<Slot> {
        if let Some(value) = self.reserved_shared(special) {
            return Ok(self.constant(value).slot);
        }
        if let Some(slot) = self.specials.get(&(special, component)) {
            return Ok(*slot);
        }
        let (value, slot) =
            (SpecialValue::new(special, component, &self.meanings.specials)?, self.slot());
        if let SpecialValue::Time(shift) = value {
            let read = Action::Run(Box::new(move |warp| {
                let time = warp.tick(TICK) >> shift;
                warp.lanes().for_each(|lane| warp.set(slot, lane, time));
                Ok(())
            }));
            self.preparations.push((read, Vec::new(), slot));
        } else {
            self.specials.insert((special, component), slot);
            self.code.specials.push((slot, value));
        }
        Ok(slot)
    }

    /// The value of a register that describes the shared memory which a GPU keeps for cooperative groups.
    fn reserved_shared(&mut self, special: Special) -> Option<u64> {
        let offset = match special {
            Special::ReservedSmemOffsetCap => return Some(RESERVED),
            Special::ReservedSmemOffsetBegin | Special::ReservedSmemOffset(0) => 0,
            Special::ReservedSmemOffset(_) => RESERVED / 4,
            Special::ReservedSmemOffsetEnd => RESERVED,
            _ => return None,
        };
        Some(self.shared(None, RESERVED, 16) + offset)
    }

    /// The address of a static variable of shared memory, or of the reserved part.
    fn shared(&mut self, symbol: Option<Symbol<'r>>, size: u64, align: u64) -> u64 {
        *self.shared.entry(symbol).or_insert_with(|| {
            let free = self
                .code
                .shared
                .last()
                .map_or(FIRST_OFFSET, |last| last.bytes.end.saturating_add(GAP));
            let start = free.checked_next_multiple_of(align.max(16)).unwrap_or(free);
            let name = symbol
                .map_or("%reserved_smem_offset_begin".to_owned(), |symbol| symbol.to_string());
            self.code
                .shared
                .push(Variable { bytes: start..start.saturating_add(size), name: name.into() });
            start
        })
    }

    /// A slot that holds what `compute` makes of two others by the time that the instruction runs.
    fn prepared(
        &mut self,
        sources: [Slot; 2],
        compute: impl Fn(u64, u64) -> u64 + Send + Sync + 'static,
    ) -> Slot {
        let slot = self.slot();
        let action = Action::Compute(Box::new(move |rows, lanes| {
            map(rows, lanes, [slot], sources, &|[a, b]| [compute(a, b)])
        }));
        self.preparations.push((action, sources.to_vec(), slot));
        slot
    }

    fn plain(&mut self, symbol: Symbol<'r>, component: u32) -> Result<Slot> {
        match symbol.special() {
            Some(special) => self.special(special, component),
            None => Ok(self.register(symbol, 2 * component)),
        }
    }

    fn used(&mut self, register: &Register<'r>) -> Result<Element> {
        let (symbol, component, addend) =
            (register.symbol, register.component.unwrap_or(0), register.addend as u64);
        let mut element = Element {
            selector: register.selector.clone(),
            ..Element::new(self.plain(symbol, component)?)
        };
        element.high =
            (type_of(symbol).bits() > 64).then(|| self.register(symbol, 2 * component + 1));
        element.is_predicate = type_of(symbol) == Type::Pred;
        if register.is_negated && element.is_predicate {
            element.slot = self.prepared([element.slot; 2], |value, _| !value);
        } else {
            element.is_negated = register.is_negated;
        }
        if addend != 0 {
            element.slot =
                self.prepared([element.slot; 2], move |value, _| value.wrapping_add(addend));
        }
        Ok(element)
    }

    fn element(&mut self, resolved: &Resolved<'r>) -> Result<Element> {
        Ok(match resolved {
            Resolved::Register(register) | Resolved::Special(_, register) => self.used(register)?,
            Resolved::Constant(bits) => self.constant(*bits as u64),
            Resolved::Sink => Element::new(Slot::SINK),
            Resolved::Function(function) => self.constant(self.address_of(*function)?),
            Resolved::Variable(location) => {
                let pointer @ Pointer { base, offset, .. } = self.pointer(location, None)?;
                let slot = if offset == 0 {
                    base
                } else {
                    self.prepared([base; 2], move |base, _| base.wrapping_add(offset))
                };
                Element { variable: Some(pointer), ..Element::new(slot) }
            }
            _ => return Err("this kind of operand has no value".to_owned()),
        })
    }

    pub(super) fn address_of(&self, symbol: Symbol<'r>) -> Result<u64> {
        self.addresses
            .get(&self.finder.key(symbol))
            .copied()
            .ok_or_else(|| format!("this module does not define {symbol}"))
    }

    /// The state space of a variable, the slot that its address counts from, and its offset from that.
    fn variable(&mut self, symbol: Symbol<'r>) -> Result<(Space, Slot, u64)> {
        let (size, align) = (symbol.size().unwrap_or(0), u64::from(symbol.align().unwrap_or(1)));
        if let Some(start) = self.frame.get(&symbol.range().unwrap_or(symbol)) {
            let member = u64::from(symbol.member().unwrap_or(0))
                .saturating_mul(size.checked_next_multiple_of(align).unwrap_or(u64::MAX));
            return Ok((
                Space::Local,
                self.code.functions[self.current].frame,
                start.saturating_add(member),
            ));
        }
        let is_it = |name: &Option<_>| name.as_ref() == symbol.declaration();
        let address = match space_of(symbol).unwrap_or(Space::Global) {
            Space::Param => {
                let layout = self
                    .code
                    .params
                    .iter()
                    .find(|layout| is_it(&layout.parameter.name) && layout.size > 0);
                (
                    Space::ParamEntry,
                    FIRST_OFFSET + layout.ok_or(format!("no launch passes {symbol}"))?.offset,
                )
            }
            Space::Shared if size == 0 => return Ok((Space::Shared, self.dynamic, 0)),
            Space::Shared => (Space::Shared, self.shared(Some(symbol), size, align)),
            space @ (Space::Global | Space::Const) => (space, self.address_of(symbol)?),
            space => return Err(format!("a {space} variable of module scope is not implemented")),
        };
        Ok((address.0, self.constant(address.1).slot, 0))
    }

    /// `written` is the state space that the instruction names.
    fn pointer(&mut self, location: &Location<'r>, written: Option<Space>) -> Result<Pointer> {
        let mut pointer = Pointer {
            space: written,
            base: Slot::ZERO,
            mask: u64::MAX,
            offset: location.offset as u64,
            is_fixed: location.register.is_none(),
        };
        let register = location
            .register
            .map(|symbol| self.plain(symbol, 0).map(|slot| (slot, type_of(symbol))))
            .transpose()?;
        match (location.variable, register) {
            (Some(variable), _) => {
                let (space, base, offset) = self.variable(variable)?;
                (pointer.space, pointer.base, pointer.offset) =
                    (Some(space), base, pointer.offset.wrapping_add(offset));
                if let Some((index, ty)) = register {
                    // An index may be negative, with a constant that makes up for it.
                    let (unused, scale) = (64 - ty.bits(), u64::from(location.scale));
                    let add = move |base: u64, index: u64| {
                        base.wrapping_add(
                            (((index << unused) as i64 >> unused) as u64).wrapping_mul(scale),
                        )
                    };
                    pointer.base = self.prepared([base, index], add);
                }
            }
            (None, Some((slot, ty))) => {
                (pointer.base, pointer.mask) = (slot, u64::MAX >> (64 - ty.bits()))
            }
            (None, None) => {}
        }
        if pointer.space.is_some_and(|space| space != Space::Global) {
            pointer.mask &= u64::from(u32::MAX);
        }
        Ok(pointer)
    }

    pub(super) fn place(
        &mut self,
        resolved: &Resolved<'r>,
        ty: Option<Type>,
        names: Names<'r>,
    ) -> Result<Place> {
        Ok(match resolved {
            Resolved::Constant(bits) if ty == Some(Type::B128) => {
                let high = Some(self.constant((bits >> 64) as u64).slot);
                Place::Elements(vec![Element { high, ..self.constant(*bits as u64) }])
            }
            Resolved::Address(location) => {
                let space = match location.memory {
                    // A function has the address of a parameter only as a local one.
                    Memory::Space(Space::Param) if self.current == 0 => Some(Space::ParamEntry),
                    Memory::Space(Space::Param | Space::ParamFunc) => Some(Space::Local),
                    Memory::Space(space) => Some(space),
                    Memory::Vendor(word) => Some(
                        names.stand_in(word).ok_or(format!("the set does not declare {word}"))?,
                    ),
                    Memory::Generic | Memory::Tensor | Memory::Unknown | Memory::MappedTensor => {
                        None
                    }
                    _ => return Err("this kind of memory is not implemented".to_owned()),
                };
                Place::Memory(self.pointer(location, space)?)
            }
            Resolved::Label(label) => Place::Labels(vec![self.label(*label)]),
            Resolved::Targets(list) if list.kind() == SymbolKind::BranchTargets => {
                let listed = list
                    .targets()
                    .into_iter()
                    .flat_map(|list| &list.targets)
                    .flat_map(ListedTarget::names);
                let labels = listed.map(|name| {
                    names.at_declaration_of(*list).lookup(&name).map(|label| self.label(label))
                });
                Place::Labels(
                    labels.collect::<Option<_>>().ok_or("a label of the list is not declared")?,
                )
            }
            Resolved::Own(parts) => {
                Place::Elements(parts.iter().map(|each| self.element(each)).collect::<Result<_>>()?)
            }
            _ => Place::Elements(
                resolved.elements().iter().map(|each| self.element(each)).collect::<Result<_>>()?,
            ),
        })
    }

    /// Where a call finds an argument, or puts a result, of this many bytes.
    pub(super) fn passed(&mut self, actual: &Resolved<'r>, size: u64) -> Result<Passed> {
        if let Resolved::Variable(Location { variable: Some(variable), .. }) = actual {
            return self.parameter(*variable);
        }
        let elements =
            actual.elements().iter().map(|each| self.element(each)).collect::<Result<Vec<_>>>()?;
        let slots: Vec<_> =
            elements.iter().flat_map(|each| [Some(each.slot), each.high]).flatten().collect();
        let each = (size as usize / slots.len()).min(8);
        Ok(Passed::Slots(slots, each))
    }

    /// Where a parameter or a `.param` variable lies.
    pub(super) fn parameter(&mut self, symbol: Symbol<'r>) -> Result<Passed> {
        if !symbol.is_register() {
            let (_, frame, offset) = self.variable(symbol)?;
            return Ok(Passed::Frame { frame, offset, size: symbol.size().unwrap_or(0) });
        }
        let (bytes, components) = (
            type_of(symbol).bits().div_ceil(8),
            symbol.vector().map_or(1, |width| width.elements()),
        );
        let parts = (0..components)
            .flat_map(|component| (0..bytes.div_ceil(8)).map(move |half| 2 * component + half));
        Ok(Passed::Slots(
            parts.map(|part| self.register(symbol, part)).collect(),
            bytes.min(8) as usize,
        ))
    }
}

/// The type of a register, or the stand-in of a vendor's.
fn type_of(symbol: Symbol<'_>) -> Type {
    symbol.storage().map(|storage| storage.ty.like()).or(symbol.ty()).unwrap_or(Type::B64)
}
