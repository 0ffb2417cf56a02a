//! The constant tables that `#[ptx]` emits. The manual's page on the notation gives the meaning of each part.

use std::borrow::Cow;

use super::effect::{Access, Divergence, Flow, Memory, State, Threads};
use crate::isa::Role;
pub use crate::isa::gate::{Gate, GateOption};
use crate::isa::{Modifier, Space, Type};
use crate::tree::Operand;

/// The most modifier fields, and the most operand fields, of one declaration.
pub const MAX_FIELDS: usize = 32;

/// For each modifier field: 0 if it is absent, else one more than the index of its word.
pub type Values = [u16; MAX_FIELDS];

pub type Words = &'static [&'static str];

#[derive(Clone, Copy)]
pub struct Declaration {
    /// The name of the struct.
    pub name: &'static str,
    /// The path of its module.
    pub module: &'static str,
    pub notation: &'static str,
    pub examples: Words,
    pub modifiers: &'static [ModifierField],
    pub operands: &'static [OperandField],
    pub lines: &'static [Line],
    pub facts: &'static [Fact],
    pub rules: &'static [Rule],
    pub gates: &'static [FormGate],
    /// Empty if the declaration says nothing, so that the instruction may do anything.
    pub effects: &'static [EffectFact],
    pub differences: &'static [Difference],
    pub flow: Flow,
    /// Whether the next statement can run after it.
    pub falls_through: bool,
    /// Whether some operand is an address or has an access. Most instructions have none.
    pub may_access: bool,
    pub vendor_words: &'static [VendorWord],
    /// Whether its struct has a field of the type `Added`.
    pub takes_additions: bool,
    pub extended: Option<&'static super::sets::extension::Extended>,
}

/// A vendor's type or state space.
pub struct VendorWord {
    pub word: &'static str,
    pub stand_in: StandIn,
    /// What a variable that is declared with it needs.
    pub gates: &'static [Gate],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StandIn {
    Type(Type),
    Space(Space),
}

pub struct ModifierField {
    pub name: &'static str,
    /// Its Rust type inside any `Option`, for the snapshot of the generated API.
    pub ty: &'static str,
    /// Every word of the field's type. A flag has one.
    pub words: Words,
    pub flag: bool,
    pub required: bool,
}

pub struct OperandField {
    pub name: &'static str,
    pub ty: &'static str,
    /// The name as the notation spells it.
    pub label: &'static str,
    pub required: bool,
    /// What a written field's type can hold.
    pub filter: Option<Filter>,
}

pub struct Filter {
    pub expected: &'static str,
    pub accepts: fn(&Operand) -> bool,
    /// Whether the type alone judges the operand, which may then be any tokens.
    pub own_syntax: bool,
    /// The type's own words for an operand that it does not accept.
    pub fault: fn(&Operand) -> Option<crate::diagnostic::Diagnostic>,
}

/// One syntax line.
#[derive(Clone, Copy)]
pub struct Line {
    pub text: &'static str,
    /// Its operands as written, with the values of each selector.
    pub operands: &'static str,
    /// How many of the slots make up the instruction's name.
    pub name_length: u8,
    /// The opcode, then the modifiers.
    pub slots: &'static [Slot],
    pub pieces: &'static [Piece],
}

/// A place for one word of the head.
#[derive(Clone, Copy)]
pub struct Slot {
    /// `None` for a literal that every line has.
    pub field: Option<u8>,
    /// Empty for all the words of the field.
    pub words: Words,
    /// 0 if it is required. Optional slots of one group stand together or not at all.
    pub group: u8,
}

/// A place for one operand.
#[derive(Clone, Copy)]
pub struct Piece {
    pub holds: Holds,
    pub shape: Shape,
    /// A bit for each optional group around it.
    pub groups: u16,
    /// Whether `|` joins it to the piece before.
    pub piped: bool,
    /// The number of the `[a, b]` around it, or 0.
    pub bracket: u8,
    /// The number of the `{a, b}` around it, or 0.
    pub brace: u8,
    /// Whether it is written unless a fact says otherwise.
    pub destination: bool,
    pub not: bool,
    pub minus: bool,
    pub unified: bool,
    /// Patterns for a video selector, without the dot.
    pub selectors: Words,
    pub needs_selector: bool,
}

impl Piece {
    /// What the macro leaves unsaid.
    pub const PLAIN: Self = Self {
        holds: Holds::Sink,
        shape: Shape::Value,
        groups: 0,
        piped: false,
        bracket: 0,
        brace: 0,
        destination: false,
        not: false,
        minus: false,
        unified: false,
        selectors: &[],
        needs_selector: false,
    };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    Field(u8),
    Sink,
    Integer(i64),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Value,
    Address,
    List,
}

pub struct Fact {
    /// A bit for each operand field that it is about.
    pub operands: u32,
    pub when: Condition,
    pub items: &'static [FactItem],
}

pub enum FactItem {
    Role(Role),
    Types(&'static [TypeSource]),
    Lengths(&'static [Number]),
    Ranges(&'static [Range]),
    Keyword(Keyword),
    Access(Access),
    FixedBytes(Number),
    BytesIn(u8),
    Space(Word),
    Memory(Memory),
    Only(&'static str),
    Held,
    Pooled,
    Partial,
    /// It is an offset from the address in this operand field, and makes an access of its own there.
    From(u8),
}

#[derive(Clone, Copy)]
pub struct EffectFact {
    pub when: Condition,
    pub items: &'static [EffectItem],
}

pub enum EffectItem {
    Reads(State),
    Writes(State),
    /// The semantics and the scope: of each list, the first word that is present.
    Orders(&'static [Word], &'static [Word]),
    Synchronizes(Threads),
    Convergent(Threads),
    Aligned(Threads),
    /// The kind of operation, and the kind of wait that frees its sources.
    Starts(&'static str, &'static str),
    Commits(&'static str),
    Waits(&'static str),
    WaitsForReads(&'static str),
    Volatile,
    Divergence(Divergence),
    /// An access to memory that no address names.
    Touches(Access, Memory),
}

/// A literal word, or the value of a modifier field.
#[derive(Clone, Copy)]
pub enum Word {
    Literal(&'static str),
    Field(u8),
}

pub enum TypeSource {
    Same(Word),
    Wide(Word),
}

#[derive(Clone, Copy)]
pub enum Bytes {
    Fixed(u32),
    Operand(u8),
}

#[derive(Clone, Copy, Debug)]
pub enum Keyword {
    Reg,
    Const,
    Integer,
    Float,
    Exact,
    Relaxed,
    Sink,
    Special,
    Symbol,
    Packed,
    Braced,
    Vector,
    Indexed,
    Label,
    Targets,
    Callee,
    Prototype,
    Metadata,
    Texref,
    Samplerref,
    Surfref,
}

pub enum Number {
    Literal(u32),
    Field(u8),
    Call(fn(&Fields<'_>) -> u32),
    Apply(&'static Number, char, &'static Number),
}

/// First value, last value and step.
pub struct Range(pub i64, pub i64, pub i64);

impl Range {
    pub(crate) fn any_holds(ranges: &[Self], value: i64) -> bool {
        ranges.iter().any(|&Self(first, last, step)| {
            (first..=last).contains(&value)
                && value.abs_diff(first).is_multiple_of(step.unsigned_abs())
        })
    }
}

pub struct Rule {
    /// The only line that it holds for.
    pub line: Option<u8>,
    pub test: Test,
}

pub enum Test {
    Always(Condition),
    Needs(Condition, Condition),
    Excludes(Condition, Condition),
    Iff(Condition, Condition),
    Call(fn(&Fields<'_>) -> Result<(), String>),
    /// The modifier field has one value throughout a function.
    Uniform(u8),
}

/// A gate on some forms of an instruction.
#[derive(Clone, Copy)]
pub struct FormGate {
    /// The only line that it holds for.
    pub line: Option<u8>,
    pub when: Condition,
    pub gate: Gate,
}

/// How the same text does something else before a version or a target.
pub struct Difference {
    pub boundary: GateOption,
    pub when: Condition,
    /// Whether all that works before the boundary does the same after it.
    pub only_limits: bool,
    /// What the instruction does before the boundary.
    pub text: &'static str,
}

impl Declaration {
    /// The gates of the whole declaration, and those of this line alone.
    pub(crate) fn gates_of(&self, line: u8) -> impl Iterator<Item = &'static FormGate> + use<> {
        self.gates.iter().filter(move |gate| gate.line.is_none_or(|only| only == line))
    }

    /// The same for the rules.
    pub(crate) fn rules_of(&self, line: u8) -> impl Iterator<Item = &'static Rule> + Clone + use<> {
        self.rules.iter().filter(move |rule| rule.line.is_none_or(|only| only == line))
    }

    pub(crate) fn stand_in(&self, word: &str) -> Option<StandIn> {
        self.vendor_words.iter().find(|known| known.word == word).map(|known| known.stand_in)
    }

    /// The type of this word, or its stand-in.
    pub(crate) fn type_of(&self, word: &str) -> Option<Type> {
        match self.stand_in(word) {
            Some(StandIn::Type(ty)) => Some(ty),
            _ => Type::from_word(word),
        }
    }

    /// The word that a modifier field holds.
    pub fn word(&self, values: &Values, field: u8) -> Option<&'static str> {
        let index = values[usize::from(field)].checked_sub(1)?;
        self.modifiers[usize::from(field)].words.get(usize::from(index)).copied()
    }

    /// The words that a slot takes.
    pub fn words_of(&self, slot: &Slot) -> Words {
        match slot.field {
            Some(field) if slot.words.is_empty() => self.modifiers[usize::from(field)].words,
            _ => slot.words,
        }
    }

    /// The words that these slots hold.
    pub fn spell(&self, slots: &[Slot], values: &Values) -> impl Iterator<Item = &'static str> {
        slots.iter().filter_map(|slot| match slot.field {
            Some(field) => self.word(values, field),
            None => slot.words.first().copied(),
        })
    }

    /// The head of values that no line has: the nearest line's words, then those that it has no slot for.
    pub(crate) fn spell_without_line(&self, values: &Values) -> Vec<&'static str> {
        let slots = self.lines.iter().rev().map(|line| line.slots);
        let slots = slots.max_by_key(|slots| self.spell(slots, values).count()).unwrap_or_default();
        let in_line = |field: u8| slots.iter().any(|slot| slot.field == Some(field));
        let others = (0..self.modifiers.len() as u8).filter(|field| !in_line(*field));
        self.spell(slots, values)
            .chain(others.filter_map(|field| self.word(values, field)))
            .collect()
    }
}

impl Line {
    /// The slots of the instruction's name.
    pub fn name(&self) -> &'static [Slot] {
        &self.slots[..usize::from(self.name_length)]
    }
}

#[derive(Clone, Copy)]
pub enum Condition {
    True,
    /// The modifier field is present.
    Has(u8),
    In(u8, Words),
    Same(u8, u8),
    /// The operand field is present.
    Operand(u8),
    Within(u8, &'static [Range]),
    Is(u8, Quality),
    /// The module's `.target` has the option `texmode_independent`.
    IndependentTextures,
    Not(&'static Condition),
    All(&'static [Condition]),
    Any(&'static [Condition]),
}

/// What `is` asks about an operand.
#[derive(Clone, Copy)]
pub enum Quality {
    Constant,
    Vector,
    Sink,
    Negated,
    Selected,
    Unified,
    Register,
    Variable,
    VectorRegister,
    Function,
    Kernel,
    Type(&'static str),
}

/// What the declarations say about the name in an operand.
#[derive(Clone, Copy)]
pub(crate) enum Meaning {
    Register(Type),
    Variable,
    /// A texture, sampler or surface variable.
    Opaque(Type),
    Function,
    Kernel,
    /// A constant, a label, or anything else.
    Other,
}

/// What conditions ask of the module around an instruction.
pub(crate) trait Surroundings {
    fn meaning(&self, operand: &Operand) -> Meaning;

    fn is_vector_register(&self, operand: &Operand) -> bool;

    fn has_independent_textures(&self) -> bool;
}

pub(crate) type Operands<'a> = &'a dyn Fn(u8) -> Option<Cow<'a, Operand>>;

/// An instruction's fields by name, for a function that a declaration names.
///
/// ```
/// use ptx_instructions::{Fields, Type, ptx};
///
/// fn registers(fields: &Fields<'_>) -> u32 {
///     fields.modifier::<Type>("ty").map_or(1, |ty| ty.bits() / 8)
/// }
///
/// #[ptx("acme.spread.type d, a;  .type: Type = { .b16, .b32 };  d: .b32[registers()];")]
/// pub struct Spread;
///
/// assert!("acme.spread.b16 {%r1, %r2}, 0;".parse::<Spread>().is_ok());
/// assert!("acme.spread.b32 {%r1, %r2}, 0;".parse::<Spread>().is_err());
/// ```
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub(crate) declaration: &'static Declaration,
    pub(crate) values: &'a Values,
    /// A bit for each operand field that is present.
    pub(crate) present: u32,
    /// Unknown while only the head has been read.
    pub(crate) operands: Option<Operands<'a>>,
    /// Known only to the checker.
    pub(crate) around: Option<&'a dyn Surroundings>,
}

impl std::fmt::Debug for Fields<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Fields").field(&self.declaration.name).finish_non_exhaustive()
    }
}
