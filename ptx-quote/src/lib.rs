//! PTX written in Rust source, checked while it compiles.
//!
//! ```
//! use ptx_instructions::{Instruction, Name, Type};
//!
//! let (ty, base, value) = (Type::F32, Name::new("%rd1")?, Name::new("%f2")?);
//! let store: Instruction = ptx_quote::instruction!("st.global.#ty [#base+4], #value;")?;
//! assert_eq!(store.to_string(), "st.global.f32 [%rd1+4], %f2;");
//! # Ok::<(), ptx_instructions::Diagnostic>(())
//! ```
//!
//! A mistake in the fixed text stops the compile. One that depends on the values is an `Err` with a `Diagnostic`.
//!
//! | Hole | Takes the variable as |
//! |---|---|
//! | `#x` | What can stand there: an operand, a name, a number, a parameter, statements or items |
//! | `.#x` | A modifier, an `Option` of one, or a `bool` that switches the flag `.x` on |
//! | `@#x` | A `Guard` or the `Name` of a predicate, or an `Option` of one |
//! | `#(...)*`, `#(...),*` | The text within, once for each element of the lists that it names |
//!
//! After the text, `x = expression` gives a hole its value, as in `format!`. Options stand before the text.
//! `set = Acme,` gives nodes of a vendor's set, and `crate = path,` names `ptx-instructions` where it has been renamed.
//! The page on templates in the manual of `ptx-instructions` has the rest.

#![deny(missing_docs)]

use proc_macro::TokenStream;
use ptx_instructions::Instruction;
use ptx_quote_kit::{Shape, include, template};

/// One instruction: a `Result` of `Instruction`, or of `Guarded<Instruction>` if the text starts with a guard.
#[proc_macro]
pub fn instruction(input: TokenStream) -> TokenStream {
    template::<Instruction>(input, Shape::Instruction, None)
}

/// A part of a body: a `Result` of `Statements<Instruction>`.
///
/// ```
/// let base = ptx_instructions::Name::new("%rd1")?;
/// let body = ptx_quote::statements!(".reg .b64 t; cvta.global.u64 t, #base;")?;
/// assert_eq!(body.0.len(), 2);
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
#[proc_macro]
pub fn statements(input: TokenStream) -> TokenStream {
    template::<Instruction>(input, Shape::Statements, None)
}

/// One kernel or function: a `Result` of `Function<Instruction>`.
#[proc_macro]
pub fn function(input: TokenStream) -> TokenStream {
    template::<Instruction>(input, Shape::Function, None)
}

/// A part of a module, after its header: a `Result` of `Vec<Item<Instruction>>`.
#[proc_macro]
pub fn items(input: TokenStream) -> TokenStream {
    template::<Instruction>(input, Shape::Items, None)
}

/// A whole module, which declares every name that it uses: a `Result` of `Module<Instruction>`.
#[proc_macro]
pub fn module(input: TokenStream) -> TokenStream {
    template::<Instruction>(input, Shape::Module, None)
}

/// Checks a PTX file, and declares its text as `PTX` and a Rust module for each kernel.
///
/// The path is relative to the Rust file, as for `include_str!`, and may be built with `concat!` and `env!`. With
/// `, arch = "sm_90"` the file is checked, and its parameters are laid out, for that architecture. With
/// `, set = Acme` it may use a vendor's set.
///
/// A kernel's module has its `NAME`, and a struct `Args`. Its `pointers` gives a pointer to each argument, as
/// `cuLaunchKernel` takes them. Its `to_bytes` gives the parameter buffer; where that depends on the GPU, a call
/// compiles only with an `arch`.
///
/// ```ignore
/// mod kernels {
///     ptx_quote::include_ptx!("saxpy.ptx");
/// }
///
/// let mut args = kernels::saxpy::Args { n: 1024, a: 2.0, x, y };
/// launch(kernels::PTX, kernels::saxpy::NAME, &mut args.pointers());
/// ```
#[proc_macro]
pub fn include_ptx(input: TokenStream) -> TokenStream {
    include::<Instruction>(input, None)
}
