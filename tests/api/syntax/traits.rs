//! The standard traits that users may count on. A private field could take one away unnoticed.

use std::error::Error;
use std::fmt::Debug;
use std::hash::Hash;
use std::thread;

use ptx_instructions::*;

fn shared<T: Debug + Send + Sync>() {}
fn cloned<T: Clone + Debug + Send + Sync>() {}
fn value<T: Clone + Debug + Eq + Hash + Send + Sync + 'static>() {}

const _: &[fn()] = &[
    value::<Module<Instruction>>,
    value::<Statements<Instruction>>,
    value::<Unknown>,
    value::<MemoryAccess>,
    value::<LaunchBounds>,
    value::<ParameterLayout>,
    value::<Feature>,
    value::<Token>,
    value::<Version>,
    cloned::<Argument<'_>>,
    cloned::<Diagnostic>,
    cloned::<Edits<'_>>,
    cloned::<FreshNames>,
    cloned::<KernelFacts<'_, Instruction>>,
    cloned::<Names<'_>>,
    cloned::<Overlap>,
    cloned::<Recovered<Instruction>>,
    cloned::<Requirements>,
    cloned::<Symbol<'_>>,
    cloned::<Syntax>,
    shared::<Resolution<'_, Instruction>>,
    shared::<Items<'_, Instruction>>,
    shared::<Parser<'_>>,
    shared::<Printer>,
];

#[test]
fn an_error_leaves_its_thread_as_a_boxed_error() {
    let read = || -> Result<_, Box<dyn Error + Send + Sync>> { Ok(parse(".version x")?) };
    let error = thread::spawn(read).join().unwrap().unwrap_err();
    assert_eq!(error.downcast_ref::<Diagnostic>().unwrap().line(), Some(1));
}
