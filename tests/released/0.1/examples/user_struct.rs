//! Gives PTX syntax to a struct of your own. The fields bind by name, and their types decide what fits.
//!
//! `cargo run --example user_struct`

use ptx_instructions::{Address, Diagnostic, InstructionSet, Integer, Name, Scope, Spanned, ptx};

/// What the queue does when it is full.
#[ptx]
pub enum Overflow {
    /// `.block`: the thread waits.
    Block,
    /// `.drop_oldest`: the head of the queue is lost.
    DropOldest,
}

/// Appends a value to a hardware queue.
#[ptx(
    "
    queue.push{.scope}.overflow{.notify} [queue], value{, priority};

    queue: atomic .b32 in .global;
    value: .b32;
    where .notify needs .scope;
"
)]
pub struct Push {
    /// Who can see the new entry.
    pub scope: Option<Scope>,
    /// What happens if there is no room.
    pub overflow: Overflow,
    /// Whether a waiting reader is woken.
    pub notify: bool,
    /// The queue.
    pub queue: Address,
    /// A register: the type `Name` takes no constant.
    pub value: Name,
    /// A literal: the type `Integer` takes no register.
    pub priority: Option<Integer>,
}

pub fn main() -> Result<(), Diagnostic> {
    let text = "queue.push.notify.drop_oldest.gpu [%rd1+8], %r1;";
    let mut push: Push = text.parse()?;
    assert_eq!(
        (push.scope, push.overflow, push.notify),
        (Some(Scope::Gpu), Overflow::DropOldest, true)
    );
    println!("read     {push}");
    println!("queue    {} at bytes {:?}", push.queue, push.queue.span());
    println!("reads    {:?}", push.reads().collect::<Vec<_>>());

    push.overflow = Overflow::Block;
    push.priority = Some(3.into());
    push.validate()?;
    println!("changed  {push}");

    push.scope = None;
    println!("invalid  {}", push.validate().unwrap_err());
    for wrong in ["queue.push.blok [%rd1], %r1;", "queue.push.block [%rd1], 7;"] {
        println!("refused  {}", wrong.parse::<Push>().unwrap_err());
    }
    Ok(())
}
