//! Builds a tiled product of square matrices, and prints it: `cargo run --example build_kernel`
//!
//! Launch it with blocks of 16 by 16 threads, on a grid that covers the matrix.

use ptx_instructions::{Diagnostic, DirectiveKind, FunctionBuilder, Instruction, Module, Name};
use ptx_instructions::{Space, Type, Version};
use ptx_quote::statements;

fn main() -> Result<(), Diagnostic> {
    print!("{}", build()?);
    Ok(())
}

pub fn build() -> Result<Module<Instruction>, Diagnostic> {
    let (mut k, tile) = (FunctionBuilder::kernel("matmul")?, 16_u32);
    let params = [k.param(Type::U64, "a")?, k.param(Type::U64, "b")?, k.param(Type::U64, "c")?];
    let size = k.param(Type::U32, "n")?;
    k.directive(DirectiveKind::ReqNTid(vec![tile, tile]));
    let tile_a = k.array(Space::Shared, Type::F32, "tile_a", (tile * tile).into())?;
    let tile_b = k.array(Space::Shared, Type::F32, "tile_b", (tile * tile).into())?;
    let (matrices, [sum, u, v]) = (k.registers::<3>(Type::U64), k.registers(Type::F32));
    let [n, x, y, row, column, own, at] = k.registers(Type::U32);
    k.extend(statements!(
        "#(ld.param.u64 #matrices, [#params]; cvta.to.global.u64 #matrices, #matrices;)*
         ld.param.u32 #n, [#size];
         mov.u32 #x, %tid.x;  mov.u32 #column, %ctaid.x;  mad.lo.u32 #column, #column, #tile, #x;
         mov.u32 #y, %tid.y;  mov.u32 #row, %ctaid.y;  mad.lo.u32 #row, #row, #tile, #y;
         mad.lo.u32 #own, #y, #tile, #x;  mov.f32 #sum, 0.0;"
    )?);

    // Sets `inside` if the matrix has an element there, and `address` to its place.
    let (inside, address) = (k.register(Type::Pred), k.register(Type::U64));
    let element = |matrix: &Name, row: &Name, column: &Name| {
        statements!(
            "setp.lt.u32 #inside, #row, #n;  setp.lt.and.u32 #inside, #column, #n, #inside;
             mad.lo.u32 #at, #row, #n, #column;  mad.wide.u32 #address, #at, 4, #matrix;"
        )
    };
    let [a, b, c] = &matrices;
    k.for_range(Type::U32, 0, &n, tile, |k, start| {
        let [across, down] = k.registers(Type::U32);
        k.extend(statements!("add.u32 #across, #start, #x;  add.u32 #down, #start, #y;")?);
        for (to, find) in [(&tile_a, element(a, &row, &across)), (&tile_b, element(b, &down, &column))] {
            k.extend(find?);
            k.extend(statements!(
                "mov.f32 #u, 0.0;  @#inside ld.global.f32 #u, [#address];  st.shared.f32 #to[#own], #u;"
            )?);
        }
        k.extend(statements!(
            "bar.sync 0;  mul.lo.u32 #at, #y, #tile;
             #(ld.shared.f32 #u, #tile_a[#at+#i];  ld.shared.f32 #v, #tile_b[#x+#j];
               fma.rn.f32 #sum, #u, #v, #sum;)*
             bar.sync 0;",
            i = 0..tile,
            j = (0..tile).map(|i| i * tile),
        )?);
        Ok(())
    })?;
    k.extend(element(c, &row, &column)?);
    k.extend(statements!("@#inside st.global.f32 [#address], #sum;  ret;")?);

    let mut module = Module::new(Version::new(8, 0), Name::new("sm_80")?);
    module.push(k.finish()?);
    module.check().into_iter().find(Diagnostic::is_error).map_or(Ok(module), Err)
}
