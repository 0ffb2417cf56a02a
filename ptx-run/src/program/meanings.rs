//! What each instruction of a set computes.

use std::any::{Any, TypeId};
use std::fmt;
use std::sync::Arc;

use ptx_instructions::{InstructionSet, Syntax};
use rustc_hash::FxHashMap;

use super::decoder::{Decoder, Meaning, Unsupported};
use crate::machine::special::Thread;

/// What an instruction computes.
///
/// `execute` is called once for each such instruction of a kernel. It looks at the modifiers, and hands the
/// [`Decoder`] a function of one thread's values.
///
/// ```
/// use ptx_instructions::ptx;
/// use ptx_run::{Decoder, Execute, Meaning, Meanings};
///
/// #[ptx("acme.relu.f32 d, a;  d, a: .f32;  effects: none;")]
/// pub struct Relu;
///
/// impl Execute for Relu {
///     fn execute(&self, step: &mut Decoder<'_>) -> Meaning {
///         step.unary(&self.d, &self.a, |a: f32| a.max(0.0))
///     }
/// }
///
/// let relu: Relu = "acme.relu.f32 x, -2.0;".parse()?;
/// assert_eq!(Meanings::new().with::<Relu>().evaluate(&relu, |_| None)?.results[0].1, 0);
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
pub trait Execute: InstructionSet {
    /// Describes the instruction to the decoder.
    ///
    /// # Errors
    /// It has a modifier that is not implemented. The run then stops if it gets there.
    fn execute(&self, step: &mut Decoder<'_>) -> Meaning;
}

fn path(syntax: Syntax) -> (&'static str, &'static str) {
    (syntax.module_path(), syntax.type_name())
}

type Decode = fn(&dyn Any, &mut Decoder<'_>) -> Option<Meaning>;
pub(crate) type SpecialFunction = Arc<dyn Fn(&Thread, u32) -> u64 + Send + Sync>;

/// The instructions and the special registers that can run: NVIDIA's, and those that a vendor adds.
#[derive(Clone)]
pub struct Meanings {
    instructions: FxHashMap<TypeId, Decode>,
    pub(super) specials: FxHashMap<String, SpecialFunction>,
}

impl Meanings {
    /// NVIDIA's.
    pub fn new() -> Self {
        crate::instructions::add(Self {
            instructions: FxHashMap::default(),
            specials: FxHashMap::default(),
        })
    }

    /// The same with one more instruction. For a modifier that is added by `with`, that is the struct which adds it.
    #[must_use]
    pub fn with<T: Execute>(mut self) -> Self {
        let decode = |any: &dyn Any, step: &mut Decoder<'_>| {
            let instruction: &T = any.downcast_ref()?;
            // Its struct may also hold the modifier of a further vendor, of which it knows nothing.
            T::syntax()
                .any(|own| instruction.declared_by().map(path) == Some(path(own)))
                .then(|| instruction.execute(step))
        };
        self.instructions.insert(TypeId::of::<T>(), decode);
        self
    }

    /// The same with the value of a vendor's special register, which is worked out as a thread starts. `value` also
    /// gets the component of a vector, or the number within a range.
    #[must_use]
    pub fn with_special(
        mut self,
        name: &str,
        value: impl Fn(&Thread, u32) -> u64 + Send + Sync + 'static,
    ) -> Self {
        self.specials.insert(name.to_owned(), Arc::new(value));
        self
    }

    pub(super) fn decode(&self, instruction: &dyn Any, step: &mut Decoder<'_>) -> Meaning {
        let meaning = self
            .instructions
            .get(&instruction.type_id())
            .and_then(|decode| decode(instruction, step));
        meaning.unwrap_or_else(|| Err(Unsupported::new("it is not implemented")))
    }
}

impl Default for Meanings {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Meanings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Meanings").finish_non_exhaustive()
    }
}
