//! Prints a module with a call to a tracing function before each access to global or generic memory.
//!
//! `cargo run --example trace_memory examples/saxpy.ptx`

use std::error::Error;

use ptx_instructions::{
    Access, Address, Diagnostic, Edits, FreshNames, Guarded, Instruction, Item, Memory,
    MemoryAccess, Name, Names, Operand, Space, Spanned, Statement, Statements, parse,
};
use ptx_quote::{items, statements};

type Code = Result<Statements<Instruction>, Diagnostic>;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: trace_memory FILE")?;
    print!("{}", trace(&std::fs::read_to_string(path)?)?);
    Ok(())
}

pub fn trace(source: &str) -> Result<String, Box<dyn Error>> {
    let module = parse(source)?;
    if module.address_size() != Some(64) {
        return Err("the tracer needs `.address_size 64`".into());
    }
    let mut fresh = FreshNames::new(&module);
    let (function, address) = (fresh.name("trace")?, fresh.name("%address")?);
    let tracer = Tracer { function, address, bytes: fresh.name("%bytes")? };
    let (count, log) = (fresh.name("trace_count")?, fresh.name("trace_log")?);

    let mut edits = Edits::new(source);
    if let Some(first) = module.functions().next() {
        edits.insert_before(first, "// A ring of the last 4096 accesses: address, width (0 if unstated), and kind (0 load, 1 store, 2 atomic).");
        for item in definitions(&tracer.function, &count, &log)? {
            edits.insert_before(first, item);
        }
    }
    let resolution = module.resolve();
    for function in module.functions() {
        // Inline `asm` puts braces and declarations before an access on its line. The call goes
        // above those. Only where more than that shares the line does the line have to break.
        let mut opening = None;
        for (statement, names) in resolution.statements(function) {
            let gap =
                |first: &Statement<_>| first.span().range().start..statement.span().range().start;
            let on_this_line =
                opening.take().filter(|&(first, _)| !source[gap(first)].contains('\n'));
            let (first, outer) = on_this_line.unwrap_or((statement, names));
            match statement {
                Statement::Block(_) | Statement::Variables(_) => opening = Some((first, outer)),
                Statement::Instruction(instruction) => {
                    let mut reads = instruction.reads();
                    let movable = reads.all(|name| outer.lookup(&name) == names.lookup(&name));
                    let anchor = if movable { first } else { statement };
                    for access in instruction.memory_accesses().filter(is_traced) {
                        edits.insert_before(anchor, tracer.call(instruction, &access, names)?);
                    }
                }
                _ => {}
            }
        }
    }
    Ok(edits.apply()?)
}

fn is_traced(access: &MemoryAccess) -> bool {
    matches!(access.memory, Memory::Generic | Memory::Space(Space::Global))
}

/// The tracing function, and the registers that carry its arguments.
struct Tracer {
    function: Name,
    address: Name,
    bytes: Name,
}

impl Tracer {
    fn call(&self, traced: &Guarded<Instruction>, access: &MemoryAccess, names: Names<'_>) -> Code {
        let Self { function, address, bytes } = self;
        let guard = &traced.guard;
        let kind = match access.kind {
            Access::Load => 0,
            Access::Store => 1,
            _ => 2,
        };
        let stated =
            access.size.clone().unwrap_or_else(|| Operand::from(access.bytes.unwrap_or(0)));
        let width = match &stated {
            Operand::Name(size) if is_wide(size, names) => {
                statements!("cvt.u32.u64 #bytes, #size;")?
            }
            size => statements!("mov.b32 #bytes, #size;")?,
        };
        let compute = generic_address(address, &access.address, names)?;
        statements!(
            "{ .reg .b64 #address; .reg .b32 #bytes;
               #compute #width
               @#guard call #function, (#address, #bytes, #kind); }"
        )
    }
}

/// Instructions that put the generic form of an address into the register `to`.
fn generic_address(to: &Name, address: &Address, names: Names<'_>) -> Code {
    let variable = address.array.as_deref().or(address.base.as_ref());
    let space =
        variable.and_then(|name| names.lookup(name)?.space()).filter(|space| *space != Space::Reg);
    let start = match (&address.base, space) {
        (_, Some(space)) if address.array.is_some() => {
            return statements!("cvta.#space.u64 #to, #address;");
        }
        (Some(variable), Some(space)) => statements!("cvta.#space.u64 #to, #variable;")?,
        (Some(register), None) if is_wide(register, names) => {
            statements!("mov.b64 #to, #register;")?
        }
        (Some(register), None) => statements!("cvt.u64.u32 #to, #register;")?,
        (None, _) => statements!("mov.b64 #to, 0;")?,
    };
    match &address.offset {
        Some(offset) => statements!("#start add.s64 #to, #to, #offset;"),
        None => Ok(start),
    }
}

fn is_wide(register: &Name, names: Names<'_>) -> bool {
    names.lookup(register).and_then(|symbol| symbol.ty()).is_some_and(|ty| ty.bits() == 64)
}

fn definitions(
    tracer: &Name,
    count: &Name,
    log: &Name,
) -> Result<Vec<Item<Instruction>>, Diagnostic> {
    items!(
        ".visible .global .u32 #count;
        .visible .global .align 16 .b8 #log[65536];
        .func #tracer(.reg .b64 address, .reg .b32 bytes, .reg .b32 kind) {
            .reg .b32 slot;
            .reg .b64 entry;
            atom.global.add.u32 slot, [#count], 1;
            and.b32 slot, slot, 4095;
            mov.u64 entry, #log;
            mad.wide.u32 entry, slot, 16, entry;
            st.global.b64 [entry], address;
            st.global.v2.b32 [entry+8], {bytes, kind};
            ret;
        }"
    )
}
