//! The macros that are there before the first line: those of the call, and those of nvcc.

use ptx_instructions::Target;

use crate::commands::asm::text::token::word_length;

/// What the newest toolkit defines, whatever the architecture.
const TOOLKIT: &str = "#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 5
#define CUDA_VERSION 13050
#define CUDART_VERSION 13050
#define __cplusplus 201703L
#define __CUDA_ARCH_HAS_FEATURE__(feature) __CUDA_ARCH_FEAT_##feature
";

/// CUDA has only 64-bit hosts, and what is kept for the others would fail the check of its addresses.
const HOST: &str = "#define __LP64__ 1\n#define _LP64 1\n#define __SIZEOF_POINTER__ 8\n";

#[derive(clap::Args)]
pub struct Flags {
    /// Define a macro of C++, by default as 1
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = definition)]
    define: Vec<String>,
    /// Take a macro of C++ to be undefined, whatever -D says
    #[arg(short = 'U', value_name = "NAME", value_parser = name)]
    undefine: Vec<String>,
}

impl Flags {
    pub fn directives(&self) -> String {
        let defined = self.define.iter().map(|each| format!("#define {each}\n"));
        let undefined = self.undefine.iter().map(|name| format!("#undef {name}\n"));
        std::iter::once(HOST.to_owned()).chain(defined).chain(undefined).collect()
    }
}

/// What nvcc defines as it compiles for an architecture.
pub fn predefined(arch: &Target) -> String {
    // `sm_101` has the features of `sm_110`, but keeps its own number here.
    let own = arch.name().strip_prefix("sm_").or(arch.name().strip_prefix("compute_"));
    let own = own.and_then(|rest| rest.trim_end_matches(['a', 'f']).parse().ok());
    let number: u32 = own.unwrap_or(arch.number());
    let mut names = vec!["__CUDA_ARCH__", "__CUDA_ARCH_LIST__"];
    let mut text = TOOLKIT.to_owned();
    if arch.is_specific() {
        names.push("__CUDA_ARCH_FAMILY_SPECIFIC__");
    }
    if arch.is_specific() && !arch.name().ends_with('f') {
        names.push("__CUDA_ARCH_SPECIFIC__");
        text += &format!("#define __CUDA_ARCH_FEAT_SM{number}_ALL 1\n");
    }
    text.extend(names.iter().map(|name| format!("#define {name} {number}0\n")));
    text
}

/// What follows `#define`.
fn definition(flag: &str) -> Result<String, &'static str> {
    let (head, value) = flag.split_once('=').unwrap_or((flag, "1"));
    name(head.split('(').next().unwrap_or(head))?;
    Ok(format!("{head} {}", value.lines().next().unwrap_or_default()))
}

fn name(flag: &str) -> Result<String, &'static str> {
    let is_name =
        flag.starts_with(|c: char| !c.is_ascii_digit()) && word_length(flag) == flag.len();
    is_name.then(|| flag.to_owned()).ok_or("that is not the name of a macro")
}
