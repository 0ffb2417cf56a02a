//! Builds a kernel that doubles each element of an array, and prints it.
//!
//! `cargo run --example build_kernel`

use ptx_instructions::isa::{Add, Bra, Ld, Ret, St};
use ptx_instructions::{
    Block, Diagnostic, Function, Guard, Guarded, Instruction, Label, Module, Name, Parameter,
    Space, Type, Variable, VariableDeclaration, Version,
};
use ptx_quote::statements;

fn main() -> Result<(), Diagnostic> {
    print!("{}", build()?);
    Ok(())
}

pub fn build() -> Result<Module<Instruction>, Diagnostic> {
    let (value, pointer) = (Name::new("%value")?, Name::new("%pointer")?);
    let (outside, done) = (Name::new("%outside")?, Name::new("done")?);

    let mut body = Block::default();
    body.push(VariableDeclaration::new(
        Space::Reg,
        Type::B32,
        Variable::range(Name::new("%r")?, 5),
    ));
    for (ty, name) in [(Type::F32, &value), (Type::U64, &pointer), (Type::Pred, &outside)] {
        body.push(VariableDeclaration::new(Space::Reg, ty, name));
    }

    // Text is shortest, and it is checked while this compiles.
    body.extend(statements!(
        "mov.u32 %r0, %ctaid.x;
         mov.u32 %r1, %ntid.x;
         mov.u32 %r2, %tid.x;
         mad.lo.u32 %r3, %r0, %r1, %r2;
         ld.param.u32 %r4, [length];
         setp.ge.u32 #outside, %r3, %r4;
         ld.param.u64 #pointer, [data];
         cvta.to.global.u64 #pointer, #pointer;
         mad.wide.u32 #pointer, %r3, 4, #pointer;"
    )?);

    // `new` takes the required fields of an instruction, and the optional ones are set afterwards.
    body.push(Guarded::new(Bra::new(&done)).with_guard(Guard::when(outside)));
    let mut load = Ld::new(Type::F32, &value, &pointer);
    load.space = Some(Space::Global);
    body.push(load);
    body.push(Add::new(Type::F32, &value, &value, &value));
    let mut store = St::new(Type::F32, &pointer, &value);
    store.space = Some(Space::Global);
    body.push(store);
    body.push(Label::new(done));
    body.push(Ret::new());

    let kernel = Function::kernel(Name::new("double")?)
        .with_param(Parameter::new(Type::U64, Name::new("data")?))
        .with_param(Parameter::new(Type::U32, Name::new("length")?))
        .with_body(body);
    let mut module = Module::new(Version::new(8, 0), Name::new("sm_80")?);
    module.push(kernel);
    module.validate()?;
    Ok(module)
}
