//! What must hold for every declaration and every derived type that compiles. `generate/` makes them, and
//! `GENERATOR_SEED` makes others.

#![cfg(test)]

use std::fmt::Debug;

use ptx_instructions::__private::serde::Serialize;
use ptx_instructions::__private::serde::de::DeserializeOwned;
use ptx_instructions::vendor::Own;
use ptx_instructions::*;

#[allow(clippy::all, unused, reason = "it is not written for people")]
mod generated {
    use super::*;

    include!(concat!(env!("OUT_DIR"), "/generated.rs"));
}

/// The names in a value, reached through its own fields.
trait HasNames {
    fn names(&self, all: &mut Vec<Name>);
}

macro_rules! has_names {
    ($($($ty:ty),* $(where $parameter:ident)? => $names:expr;)*) => {$(has_names!(@ [$($parameter)?] $names; $($ty),*);)*};
    (@ $parameters:tt $names:expr; $($ty:ty),*) => {$(has_names!(@@ $parameters $names; $ty);)*};
    (@@ [$($parameter:ident)?] $names:expr; $ty:ty) => {
        impl<$($parameter: HasNames)?> HasNames for $ty {
            fn names(&self, all: &mut Vec<Name>) {
                let names: fn(&Self, &mut Vec<Name>) = $names;
                names(self, all);
            }
        }
    };
}

has_names! {
    u32, i64, Scope, StringLiteral => |_, _| {};
    Name => |name, all| all.push(name.clone());
    Operand => |operand, all| all.extend(operand.names().cloned());
    Address => |address, all| all.extend(Operand::from(address.clone()).names().cloned());
    Option<T>, Vec<T> where T => |each, all| each.iter().for_each(|each| each.names(all));
    Own<T> where T => |own, all| T::names(own, all);
}

fn name(text: &str) -> Name {
    Name::new(text).unwrap()
}

fn edits_hit_the_names(node: &impl HasNames, text: &str) {
    let mut names = Vec::new();
    node.names(&mut names);
    for name in names {
        let place = name.span().range();
        assert_eq!(&text[place.clone()], name.as_str(), "in {text}");
        let edited = Edits::new(text).replace(&name, "new").apply().unwrap();
        assert_eq!(edited, format!("{}new{}", &text[..place.start], &text[place.end..]));
    }
}

fn reads_back<T: Parse + Unparse + HasNames + PartialEq + Debug>(item: &str, values: &[T]) {
    for value in values {
        let text = value.to_text();
        let read = parse_whole::<T>(&text)
            .unwrap_or_else(|error| panic!("{item}\nprints {text}\n{error}"));
        assert_eq!(&read, value, "{item}\nprints {text}");
        edits_hit_the_names(&read, &text);
    }
}

/// `T` is the struct, `Own` its vendor's set, and `All` a set that flattens that.
fn survives<T, Own, All>(head: &str, operands: &[&str])
where
    T: InstructionSet + HasNames,
    Own: InstructionSet + From<T> + Serialize + DeserializeOwned,
    All: InstructionSet + From<T> + Serialize + DeserializeOwned,
{
    let text = format!("/* before */ {head}  {} ;", operands.join(" ,\n"));
    let read: T = parse_whole(&text).unwrap_or_else(|error| panic!("{text}\n{error}"));
    assert_eq!(parse_whole::<T>(&read.to_string()).unwrap(), read);
    edits_hit_the_names(&read, &text);

    let (own, all) = (Own::from(read.clone()), All::from(read));
    assert_eq!(parse_whole::<All>(&text).unwrap(), all);
    let stored = serde_json::to_string(&own).unwrap();
    assert_eq!(serde_json::from_str::<Own>(&stored).unwrap(), own);
    assert_eq!(serde_json::from_str::<All>(&stored).unwrap(), all);
    assert_eq!(serde_json::from_str::<All>(&serde_json::to_string(&all).unwrap()).unwrap(), all);
}
