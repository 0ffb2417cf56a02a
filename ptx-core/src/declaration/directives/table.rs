//! The table of a directive, and the typed fields of a vendor's.

use crate::declaration::table::Gate;
use crate::diagnostic::{Code, Diagnostic, Result, one_of};
use crate::isa::Modifier;
use crate::text::{Span, Spanned};
use crate::tree::{DirectiveValue, Expr, Name, StringLiteral, VendorDirective, Word};

/// A struct that declares a directive. Only `#[ptx]` implements it.
///
/// ```
/// use ptx_instructions::{Item, Module, StringLiteral, ptx};
///
/// #[ptx(".acme_bank name, number;  in module;")]
/// pub struct Bank {
///     pub name: StringLiteral,
///     pub number: u32,
/// }
///
/// #[ptx("acme.nop;")]
/// pub struct Nop;
///
/// #[ptx("directive Bank;")]
/// pub enum Acme {
///     Nop(Nop),
/// }
///
/// let module: Module<Acme> = r#".version 8.0 .target sm_80 .acme_bank "fast", 2;"#.parse()?;
/// let Item::Vendor(directive) = &module.items[2] else { panic!() };
/// assert_eq!(directive.get::<Bank>().unwrap().number, 2);
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a directive",
    note = "declare it with `#[ptx(\".acme_word a, b;  in module;\")]`"
)]
pub trait Directive: Sized {
    #[doc(hidden)]
    const __TABLE: DirectiveTable;
    #[doc(hidden)]
    fn __read(values: &mut Unread<'_>) -> Result<Self>;
    #[doc(hidden)]
    fn __write(&self, values: &mut Vec<DirectiveValue>);
}

pub struct DirectiveTable {
    pub word: &'static str,
    /// What follows the word, with the names of its fields.
    pub values: &'static str,
    pub notation: &'static str,
    pub places: &'static [Standing],
    pub gates: &'static [Gate],
    /// Whether the values suit the fields.
    pub judge: fn(&VendorDirective) -> Result<()>,
}

/// Where a directive stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Module,
    Kernel,
    Func,
    Body,
    /// In a body, after a label.
    Labelled,
    /// After the parameters of a kernel or a function. The parser knows which.
    Signature,
    /// Within a declaration or another directive.
    Declaration,
}

impl DirectiveTable {
    /// The directive as it is written.
    pub(crate) fn line(&self) -> String {
        let label = if self.places.contains(&Standing::Labelled) { "label: " } else { "" };
        let blank = if matches!(self.values, "" | ";") { "" } else { " " };
        format!("{label}{}{blank}{}", self.word, self.values)
    }

    pub(crate) fn allows(&self, place: Standing, span: Span) -> Result<()> {
        if self.places.contains(&place) { Ok(()) } else { Err(self.misplaced(span)) }
    }

    pub(crate) fn misplaced(&self, span: Span) -> Diagnostic {
        let places = one_of(self.places.iter().map(|place| match place {
            Standing::Module => "at the top level of a module",
            Standing::Kernel => "between a kernel's parameters and its body",
            Standing::Func => "between the parameters of a .func and its body",
            Standing::Body => "in the body of a function",
            Standing::Labelled => "in the body of a function, after a label",
            Standing::Signature => "between a function's parameters and its body",
            Standing::Declaration => "within a declaration",
        }));
        Diagnostic::error(Code::Misplaced, span, format!("`{}` can only stand {places}", self.word))
    }
}

impl VendorDirective {
    /// The node of this directive, for an [`Item`](crate::Item), a [`Statement`](crate::Statement) or a
    /// [`DirectiveKind`](crate::DirectiveKind).
    pub fn new<D: Directive>(directive: &D) -> Self {
        let mut values = Vec::new();
        directive.__write(&mut values);
        let word = Word::new(D::__TABLE.word).expect("the attribute takes only a word");
        Self { word, values, span: Span::default() }
    }

    /// Its fields, if it is the directive that `D` declares.
    pub fn get<D: Directive>(&self) -> Option<D> {
        (self.word.as_str() == D::__TABLE.word).then(|| read(self).ok())?
    }
}

fn read<D: Directive>(directive: &VendorDirective) -> Result<D> {
    let mut values = Unread { rest: &directive.values, table: &D::__TABLE, span: directive.span };
    let read = D::__read(&mut values)?;
    match values.rest.first() {
        Some(extra) => Err(values.fault(extra.span(), "this value is one too many".to_owned())),
        None => Ok(read),
    }
}

pub fn judge<D: Directive>(directive: &VendorDirective) -> Result<()> {
    read::<D>(directive).map(drop)
}

/// The values that no field has taken yet.
pub struct Unread<'a> {
    rest: &'a [DirectiveValue],
    table: &'a DirectiveTable,
    span: Span,
}

impl Unread<'_> {
    fn next<T>(
        &mut self,
        field: &str,
        expected: &str,
        convert: impl Fn(&DirectiveValue) -> Option<T>,
    ) -> Result<T> {
        let Some(value) = self.rest.split_off_first() else {
            return Err(self.fault(self.span, format!("`{field}` is missing")));
        };
        convert(value)
            .ok_or_else(|| self.fault(value.span(), format!("`{field}` must be {expected}")))
    }

    fn fault(&self, span: Span, message: String) -> Diagnostic {
        Diagnostic::error(Code::BadValue, span, message)
            .with_help(format!("write {}", self.table.line()))
    }
}

/// A type that a field of a directive can have.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a directive",
    note = "use an integer, `Expr`, `StringLiteral`, `Name` or a modifier enum, or at the end an `Option` or a `Vec` of one"
)]
pub trait DirectiveField: Sized {
    fn read(values: &mut Unread<'_>, field: &str) -> Result<Self>;
    fn write(&self, values: &mut Vec<DirectiveValue>);
}

macro_rules! fields {
    ($($ty:ty, $expected:literal, $variant:ident, $convert:expr;)*) => {$(
        impl DirectiveField for $ty {
            fn read(values: &mut Unread<'_>, field: &str) -> Result<Self> {
                values.next(field, $expected, |value| match value {
                    DirectiveValue::$variant(inner) => $convert(inner.clone()),
                    _ => None,
                })
            }

            fn write(&self, values: &mut Vec<DirectiveValue>) {
                values.push(DirectiveValue::$variant(self.clone().into()));
            }
        }
    )*};
}

fields! {
    u32, "an integer from 0 to 4294967295", Constant, |value: Expr| value.integer().ok()?.try_into().ok();
    i32, "an integer that fits an .s32", Constant, |value: Expr| value.integer().ok()?.try_into().ok();
    u64, "an integer", Constant, |value: Expr| Some(value.integer().ok()?.cast_unsigned());
    i64, "an integer", Constant, |value: Expr| value.integer().ok();
    Expr, "a constant", Constant, Some;
    StringLiteral, "a string", String, Some;
    Name, "a name", Name, Some;
}

impl<M: Modifier> DirectiveField for M {
    fn read(values: &mut Unread<'_>, field: &str) -> Result<Self> {
        values.next(field, &one_of(M::WORDS), |value| match value {
            DirectiveValue::Word(word) => M::from_word(word),
            _ => None,
        })
    }

    fn write(&self, values: &mut Vec<DirectiveValue>) {
        values.extend(Word::new(self.word()).map(DirectiveValue::Word));
    }
}

impl<T: DirectiveField> DirectiveField for Option<T> {
    fn read(values: &mut Unread<'_>, field: &str) -> Result<Self> {
        (!values.rest.is_empty()).then(|| T::read(values, field)).transpose()
    }

    fn write(&self, values: &mut Vec<DirectiveValue>) {
        self.iter().for_each(|each| each.write(values));
    }
}

impl<T: DirectiveField> DirectiveField for Vec<T> {
    fn read(values: &mut Unread<'_>, field: &str) -> Result<Self> {
        std::iter::from_fn(|| Option::read(values, field).transpose()).collect()
    }

    fn write(&self, values: &mut Vec<DirectiveValue>) {
        self.iter().for_each(|each| each.write(values));
    }
}
