//! The values of constant expressions.

use ptx_instructions::Expr;
use ptx_instructions::tree::Value;

use crate::harness::module;

/// `x < 0` shows whether `x` is signed.
const VALUES: &[(&str, i64)] = &[
    ("-7 % 4", 1),
    ("7 % -4", 7),
    ("0 - 1 % 2 < 0", 0),
    ("-7 / 2", -3),
    ("-7 / 2U", 0x7fff_ffff_ffff_fffc),
    ("(-1 & -1) < 0", 1),
    ("(-1 | 0) < 0", 1),
    ("(-1 ^ 0) < 0", 1),
    ("(-1 | 0U) < 0", 0),
    ("(-1 & 0xffffffffffffffff) < 0", 0),
    ("(1 ? -1 : 0U) < 0", 1),
    ("(1 ? 1U : 0) - 2 < 0", 0),
    ("-1 < 0U", 0),
    ("-1U < 0", 0),
    ("(1U < 2U) - 2 < 0", 1),
    ("(1U && 1U) - 2 < 0", 1),
    ("!0U - 2 < 0", 1),
    ("~0 >> 1", i64::MAX),
    ("1 << 64", 1),
    ("1 << 65", 2),
    ("1 << -1", i64::MIN),
    ("1 << 4294967297", 2),
    ("-8 >> 65", -4),
    ("-8 >> 1U", -4),
    ("(-1 << 1U) < 0", 1),
    ("-9223372036854775808 < 0", 0),
    ("9223372036854775807 + 1 < 0", 1),
    ("(.s64)0xffffffffffffffff < 0", 1),
    ("(.u64)-1 < 0", 0),
    ("WARP_SZ - 33 < 0", 1),
    ("(1.0 < 2.0) - 2 < 0", 1),
    ("1 + 2 * 3 == 7", 1),
];

const REFUSED: &[&str] = &[
    "!1.0",
    "1.0 && 1.0",
    "(.s64)1.5",
    "1.0 ? 1 : 2",
    "(1 ? 1.0 : 2.0) < 2.0",
    "0 && 1 / 0",
    "1.0 / 0.0 < 1.0",
    "1 + 1.0 < 3.0",
];

#[test]
fn expressions_have_the_recorded_values() {
    let evaluate = |text: &str| text.parse::<Expr>().and_then(|expr| expr.evaluate());
    for (text, value) in VALUES {
        assert_eq!(evaluate(text).unwrap().as_integer(), Some(*value), "{text}");
    }
    for text in REFUSED {
        assert_eq!(evaluate(text).unwrap_err().code(), "bad-constant", "{text}");
    }
    assert_eq!(evaluate("1.5 * -2.0").unwrap(), Value::Float(-3.0));
    // ptxas dies of this one.
    assert_eq!(evaluate("(.s64)0x8000000000000000 / -1").unwrap(), Value::Signed(i64::MIN));
}

#[test]
#[ignore = "needs ptxas"]
fn the_recorded_values_are_those_of_ptxas() {
    let cubin = |value: &str| {
        support::assemble("-arch=sm_90", &module(&format!(".visible .global .s64 a = {value};")))
            .ok()
    };
    for (text, value) in VALUES {
        assert!(cubin(text).unwrap() == cubin(&value.to_string()).unwrap(), "{text}");
    }
    for text in REFUSED {
        assert!(cubin(text).is_none(), "{text}");
    }
}

#[test]
fn single_precision_bits_in_an_expression_are_those_of_a_tiny_double() {
    let evaluate = |text: &str| text.parse::<Expr>().unwrap().evaluate().unwrap();
    assert_eq!(evaluate("(0f3f800000)+1.0"), Value::Float(1.0));
    assert_eq!(evaluate("-(0f3f800000)"), Value::Float(-f64::from_bits(0x3f80_0000)));
    assert_eq!(evaluate("(0f40000000)*(0f40400000)"), Value::Float(0.0));
    assert_eq!(evaluate("(0f40000000)>1.0").as_integer(), Some(0));
}
