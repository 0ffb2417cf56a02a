//! Giving a kernel one more parameter.

use ptx_core::{
    Code, Diagnostic, Edits, Function, InstructionSet, Item, Module, Parameter, Parser, Space,
    Span, Spanned, Version,
};

/// Appends a parameter to a kernel, and to its prototypes. The others keep their offsets.
///
/// ```
/// let mut module = ptx_instructions::parse(".version 8.0 .target sm_80 .entry k(.param .u32 n) { ret; }")?;
/// ptx_passes::add_parameter(&mut module, "k", ".param .u64 log".parse()?)?;
/// assert_eq!(module.kernel_facts()[0].params[1].offset, 8);
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
///
/// # Errors
/// There is no such kernel. Or a kernel cannot have this parameter, or has no room for it. Or its name already
/// means something there: [`FreshNames`](ptx_core::FreshNames) gives one that does not. Then nothing changes.
pub fn add_parameter<I: InstructionSet>(
    module: &mut Module<I>,
    kernel: &str,
    parameter: Parameter,
) -> Result<(), Diagnostic> {
    admit(module, kernel, &parameter)?;
    for function in module.functions_mut().filter(|function| function.name == kernel) {
        function.params.get_or_insert_default().push(parameter.clone());
    }
    Ok(())
}

/// The same as [`add_parameter`], in the text that the module was parsed from.
///
/// # Errors
/// As for [`add_parameter`]. Then no edit is added.
pub fn add_parameter_to_text<I: InstructionSet>(
    edits: &mut Edits<'_>,
    module: &Module<I>,
    kernel: &str,
    parameter: &Parameter,
) -> Result<(), Diagnostic> {
    admit(module, kernel, parameter)?;
    let functions = module.functions().filter(|function| function.name == kernel);
    let places = functions.map(|function| insertion(function, edits.source(), parameter));
    let Some(places) = places.collect::<Option<Vec<_>>>() else {
        return Err(refusal(Span::default(), "the module was parsed from another text"));
    };
    for (token, text) in places {
        edits.replace(&token, text);
    }
    Ok(())
}

/// The end of the token that the parameter follows, and what to put in its place.
fn insertion<I>(
    function: &Function<I>,
    source: &str,
    parameter: &Parameter,
) -> Option<(Span, String)> {
    let name = function.name.span().range();
    if source.get(name.clone())? != function.name.as_str() {
        return None;
    }
    let (end, added) = match function.params.as_deref() {
        None => (name.end, format!("({parameter})")),
        Some([]) => {
            let open = Parser::new(&source[name.end..]).require("(").ok()?;
            (name.end + open.range().end, parameter.to_string())
        }
        Some([.., last]) => {
            let before = source.get(name.end..last.span.range().start)?;
            let has_own_line = before.trim_end_matches([' ', '\t']).ends_with('\n');
            let blank = if has_own_line { "\n" } else { " " };
            (last.span.range().end, format!(",{blank}{parameter}"))
        }
    };
    let last = end.checked_sub(1)?..end;
    Some((Span::new(last.clone()), format!("{}{added}", source.get(last)?)))
}

fn admit<I: InstructionSet>(
    module: &Module<I>,
    kernel: &str,
    parameter: &Parameter,
) -> Result<(), Diagnostic> {
    let Some(function) = module.kernels().find(|function| function.name == kernel) else {
        return Err(refusal(Span::default(), format!("the module defines no kernel {kernel}")));
    };
    let refuse = |message: String| Err(refusal(function.name.span(), message));
    let (Some(name), Some(Space::Param)) = (&parameter.name, parameter.storage.space.standard())
    else {
        return refuse(format!("`{parameter}` is not a named .param"));
    };
    if module.version().is_none_or(Version::declares_parameters_in_body) {
        return refuse("before PTX ISA 1.4 a kernel has no parameter list".to_owned());
    }
    if function.params().iter().any(|other| other.name.as_ref() == Some(name))
        || module.resolve().statements(function).any(|(_, names)| names.lookup(name).is_some())
    {
        return refuse(format!("{name} already means something in {kernel}"));
    }

    let before = signature_alone(module, function, None);
    let after = signature_alone(module, function, Some(parameter));
    let faults = |module: &Module<I>| module.check().into_iter().filter(Diagnostic::is_error);
    let known: Vec<_> = faults(&before).map(|fault| fault.code()).collect();
    if let Some(fault) = faults(&after).find(|fault| !known.contains(&fault.code())) {
        return refuse(format!("{kernel} cannot take `{parameter}`: {}", fault.message()));
    }
    let offsets = |module: &Module<I>| {
        let params = module.kernel_facts().into_iter().flat_map(|facts| facts.params);
        params.map(|each| each.offset).collect::<Vec<_>>()
    };
    if !offsets(&after).starts_with(&offsets(&before)) {
        return refuse(format!("`{parameter}` would move the other parameters of {kernel}"));
    }
    Ok(())
}

/// The module's header and the kernel with an empty body, which is all that decides about its parameters.
fn signature_alone<I: InstructionSet>(
    module: &Module<I>,
    kernel: &Function<I>,
    added: Option<&Parameter>,
) -> Module<I> {
    let mut empty = Function::kernel(kernel.name.clone());
    empty.params = Some(kernel.params().iter().chain(added).cloned().collect());
    let is_header =
        |item: &&Item<I>| matches!(item, Item::Version(_) | Item::Target(_) | Item::AddressSize(_));
    module.items.iter().filter(is_header).cloned().chain([empty.into()]).collect()
}

fn refusal(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::BadEdit, span, message)
}
