//! Operands for a form, named as in the module that `oracle` puts around them.

use fastrand::Rng;
use ptx_instructions::__private::{
    Declaration, FactItem, Form, Holds, Keyword, Place, Punctuation, Range, Shape,
};
use ptx_instructions::{Access, Memory, Role, Space, Type};

use crate::statement::Arg;

/// The prefix of the registers of each type.
pub const REGISTERS: [(&str, Type); 17] = [
    ("%p", Type::Pred),
    ("%b", Type::B8),
    ("%ub", Type::U8),
    ("%rs", Type::B16),
    ("%us", Type::U16),
    ("%ss", Type::S16),
    ("%h", Type::F16),
    ("%r", Type::B32),
    ("%u", Type::U32),
    ("%s", Type::S32),
    ("%f", Type::F32),
    ("%hh", Type::F16x2),
    ("%rd", Type::B64),
    ("%ud", Type::U64),
    ("%sd", Type::S64),
    ("%fd", Type::F64),
    ("%q", Type::B128),
];

pub fn of(form: &Form, rng: &mut Rng) -> Vec<Arg> {
    let mut args: Vec<Arg> = Vec::new();
    for place in &form.places {
        let mut arg = operand(place, rng);
        match (place.position.element, args.last_mut()) {
            (Some((1.., _)), Some(vector)) => vector.elements.append(&mut arg.elements),
            (element, _) => {
                args.push(Arg {
                    punctuation: place.punctuation,
                    braced: arg.braced || element.is_some(),
                    ..arg
                });
            }
        }
    }
    args
}

fn pick(rng: &mut Rng, choices: &[&str]) -> String {
    choices[rng.usize(..choices.len())].to_owned()
}

fn operand(place: &Place, rng: &mut Rng) -> Arg {
    let spec = &place.spec;
    let sometimes = |keyword: Keyword, rng: &mut Rng| spec.has(keyword) && rng.u8(..4) == 0;
    let ty = rng.choice(&spec.types).copied().unwrap_or(Type::B32);
    let is_source = spec.role == Role::Read;
    Arg::scalar(match (place.piece.holds, place.piece.shape) {
        (Holds::Sink, _) => "_".to_owned(),
        (Holds::Integer(value), _) => value.to_string(),
        (_, Shape::Address) => address(place, rng),
        (_, Shape::List) if is_source => pick(rng, &["()", "(%r1)", "(%r1, 2)"]),
        (_, Shape::List) => "(%r3)".to_owned(),
        _ if spec.has(Keyword::Label) => "L0".to_owned(),
        _ if spec.has(Keyword::Targets) => "tlist".to_owned(),
        _ if spec.has(Keyword::Callee) => pick(rng, &["fn0", "fn1", "fn2", "%rd1"]),
        _ if spec.has(Keyword::Prototype) => pick(rng, &["proto0", "proto2", "flist"]),
        _ if spec.has(Keyword::Metadata) => "event_label".to_owned(),
        _ if sometimes(Keyword::Samplerref, rng) => "samp0".to_owned(),
        _ if sometimes(Keyword::Texref, rng) => "tex0".to_owned(),
        _ if sometimes(Keyword::Surfref, rng) => "surf0".to_owned(),
        _ if !spec.lengths.is_empty() => return vector(place, ty, rng),
        _ if ty.bits() >= 16 && sometimes(Keyword::Packed, rng) => {
            let half = REGISTERS
                .iter()
                .find(|(_, half)| half.bits() == ty.bits() / 2)
                .map_or("%r", |(prefix, _)| prefix);
            return Arg {
                elements: vec![format!("{half}1"), format!("{half}2")],
                braced: true,
                ..Arg::scalar("")
            };
        }
        _ if sometimes(Keyword::Sink, rng) => "_".to_owned(),
        _ if ty == Type::U32 && is_source && sometimes(Keyword::Special, rng) => {
            pick(rng, &["%tid.x", "%laneid"])
        }
        _ if ty == Type::U64 && is_source && sometimes(Keyword::Symbol, rng) => {
            pick(rng, &["gvar", "svar+8", "lvar"])
        }
        _ => scalar(place, ty, rng),
    })
}

fn scalar(place: &Place, ty: Type, rng: &mut Rng) -> String {
    let (spec, piece) = (&place.spec, place.piece);
    let may_be_constant = spec.role == Role::Read
        && !spec.has(Keyword::Reg)
        && place.punctuation != Punctuation::OpenBracket;
    if spec.has(Keyword::Const) || (may_be_constant && rng.u8(..5) == 0) {
        match rng.choice(spec.ranges) {
            Some(&Range(first, last, step)) => {
                let steps = (last.abs_diff(first) / step.unsigned_abs()).min(1 << 20) as i64;
                return (first + step * [0, steps, rng.i64(0..=steps)][rng.usize(..3)]).to_string();
            }
            None if spec.takes_integer(ty) => return pick(rng, &["0", "1", "16", "32", "128"]),
            None if spec.takes_float(ty, true) => return pick(rng, &["0f3F800000", "0.5"]),
            None => {}
        }
    }
    let sign = match rng.u8(..3) {
        0 if piece.not => "!",
        0 if piece.minus => "-",
        _ => "",
    };
    let selector = rng.choice(piece.selectors).filter(|_| piece.needs_selector || rng.bool());
    let selector = selector.map(|pattern| {
        let parts = pattern.split(['[', ']']).map(|part| match part.as_bytes() {
            [first, b'-', last] => char::from(rng.u8(*first..=*last)).to_string(),
            _ => part.to_owned(),
        });
        format!(".{}", parts.collect::<String>())
    });
    format!("{sign}{}{}{}", prefix(place, ty, rng), rng.u8(1..8), selector.unwrap_or_default())
}

/// Registers of exactly this type, or untyped ones of its size.
fn prefix(place: &Place, ty: Type, rng: &mut Rng) -> &'static str {
    let exact = REGISTERS
        .iter()
        .find(|(_, known)| *known == ty)
        .filter(|_| place.spec.has(Keyword::Exact) || rng.bool());
    exact
        .or_else(|| REGISTERS.iter().find(|(_, known)| known.bits() >= ty.bits()))
        .map_or("%r", |(prefix, _)| prefix)
}

fn vector(place: &Place, ty: Type, rng: &mut Rng) -> Arg {
    let spec = &place.spec;
    let length = rng.choice(&spec.lengths).copied().unwrap_or(1);
    if length == 1 && !spec.has(Keyword::Braced) && !spec.has(Keyword::Vector) && rng.u8(..4) != 0 {
        return Arg::scalar(scalar(place, ty, rng));
    }
    let prefix = prefix(place, ty, rng);
    let element = |index: u32| match index {
        _ if spec.has(Keyword::Const) => scalar(place, ty, rng),
        0 if spec.has(Keyword::Indexed) => pick(rng, &["%r1", "%u1", "%s1"]),
        1 if spec.has(Keyword::Sink) && rng.u8(..4) == 0 => "_".to_owned(),
        _ => format!("{prefix}{}", index + 1),
    };
    Arg {
        punctuation: Punctuation::Comma,
        elements: (0..length).map(element).collect(),
        braced: true,
    }
}

fn address(place: &Place, rng: &mut Rng) -> String {
    let spec = &place.spec;
    let choices: &[&str] = match spec.memory {
        Some(Memory::Space(space)) => match space.base() {
            Space::Shared => &["[%r1]", "[%rd1+16]", "[svar]"],
            Space::Global => &["[%rd1]", "[%rd1+-128]", "[gvar+128]"],
            Space::Const => &["[%rd1]", "[cvar]"],
            Space::Local => &["[%rd1]", "[lvar+32]"],
            _ if space == Space::ParamFunc || spec.access == Some(Access::Store) => &["[arg0]"],
            _ => &["[kparam]"],
        },
        Some(Memory::Tensor) => &["[%r1]", "[%r1+16]"],
        _ if spec.has(Keyword::Samplerref) => &["[%rd1]", "[tex0]", "[samp0]"],
        _ if spec.has(Keyword::Texref) => &["[%rd1]", "[tex0]"],
        _ if spec.has(Keyword::Surfref) => &["[%rd1]", "[surf0]"],
        Some(Memory::Texture | Memory::Surface) => &["[%rd1]"],
        _ => &["[%rd1]", "[%rd1+128]"],
    };
    pick(rng, choices) + if place.piece.unified && rng.u8(..8) == 0 { ".unified" } else { "" }
}

/// Whether it takes a texture, a sampler or a surface, so that the texturing mode may matter.
pub fn has_handles(declaration: &Declaration) -> bool {
    declaration.facts.iter().flat_map(|fact| fact.items).any(|item| {
        matches!(item, FactItem::Keyword(Keyword::Texref | Keyword::Samplerref | Keyword::Surfref))
    })
}
