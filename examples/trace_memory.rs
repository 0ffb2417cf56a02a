//! Prints a module with a call to a tracing function before each access to global or generic memory.
//!
//! `cargo run --example trace_memory examples/saxpy.ptx`

use std::error::Error;

use ptx_instructions::{Access, Address, Edits, FreshNames, Memory, Name, Names, Space, parse};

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
    let (tracer, count, log) =
        (fresh.name("trace")?, fresh.name("trace_count")?, fresh.name("trace_log")?);
    let (address, bytes) = (fresh.name("%address")?, fresh.name("%bytes")?);

    let mut edits = Edits::new(source);
    if let Some(first) = module.functions().next() {
        edits.insert_before(first, definitions(&tracer, &count, &log));
    }
    let resolution = module.resolve();
    for (statement, names) in
        module.functions().flat_map(|function| resolution.statements(function))
    {
        let Some(instruction) = statement.as_instruction() else { continue };
        let guard = instruction.guard.as_ref().map_or(String::new(), |guard| format!("{guard} "));
        for access in instruction.memory_accesses() {
            if !matches!(access.memory, Memory::Generic | Memory::Space(Space::Global)) {
                continue;
            }
            let kind = match access.kind {
                Access::Load => 0,
                Access::Store => 1,
                _ => 2,
            };
            // A width of 0 stands for one that the instruction does not state.
            let width = match access.size.filter(|_| access.bytes.is_none()) {
                Some(size) if size.names().any(|name| is_wide(name, names)) => {
                    format!("cvt.u32.u64 {bytes}, {size};")
                }
                Some(size) => format!("mov.b32 {bytes}, {size};"),
                None => format!("mov.b32 {bytes}, {};", access.bytes.unwrap_or(0)),
            };
            let compute = generic_address(&address, &access.address, names);
            let declare = format!(".reg .b64 {address}; .reg .b32 {bytes};");
            let call = format!("{guard}call {tracer}, ({address}, {bytes}, {kind});");
            edits.insert_before(
                statement,
                format!("{{ {declare}\n  {compute} {width}\n  {call} }}"),
            );
        }
    }
    Ok(edits.apply()?)
}

/// Instructions that put the generic form of an address into the register `to`.
fn generic_address(to: &Name, address: &Address, names: Names<'_>) -> String {
    let variable = address.array.as_deref().or(address.base.as_ref());
    let space =
        variable.and_then(|name| names.lookup(name)?.space()).filter(|space| *space != Space::Reg);
    let start = match (&address.base, space) {
        (_, Some(space)) if address.array.is_some() => {
            return format!("cvta{space}.u64 {to}, {address};");
        }
        (Some(variable), Some(space)) => format!("cvta{space}.u64 {to}, {variable};"),
        (Some(register), None) if is_wide(register, names) => format!("mov.b64 {to}, {register};"),
        (Some(register), None) => format!("cvt.u64.u32 {to}, {register};"),
        (None, _) => format!("mov.b64 {to}, 0;"),
    };
    match &address.offset {
        Some(offset) => format!("{start} add.s64 {to}, {to}, {offset};"),
        None => start,
    }
}

fn is_wide(register: &Name, names: Names<'_>) -> bool {
    names.lookup(register).and_then(|symbol| symbol.ty()).is_some_and(|ty| ty.bits() == 64)
}

fn definitions(tracer: &Name, count: &Name, log: &Name) -> String {
    format!(
        "\
// A ring of the last 4096 accesses: address, width, and kind (0 load, 1 store, 2 atomic).
.visible .global .u32 {count};
.visible .global .align 16 .b8 {log}[65536];
.func {tracer}(.reg .b64 address, .reg .b32 bytes, .reg .b32 kind)
{{
    .reg .b32 slot;
    .reg .b64 entry;
    atom.global.add.u32 slot, [{count}], 1;
    and.b32 slot, slot, 4095;
    mov.u64 entry, {log};
    mad.wide.u32 entry, slot, 16, entry;
    st.global.b64 [entry], address;
    st.global.v2.b32 [entry+8], {{bytes, kind}};
    ret;
}}

"
    )
}
