//! The memory that ptxas sizes for a module as a whole, and that linking can therefore enlarge.

use ptx_core::{Code, Diagnostic, InstructionSet, Linkage, Module, Space, Span, Symbol};

use super::run::LinkError;

/// The size of the constant bank.
const MOST_CONSTANT_BYTES: u64 = 1 << 16;

pub(super) struct Memory {
    /// The most constant data of one module.
    constant_bytes: u64,
    /// The least alignment that a module with static shared memory gives its dynamic shared memory.
    dynamic_align: Option<u32>,
}

impl Memory {
    pub(super) fn of<I: InstructionSet>(modules: &[Module<I>]) -> Self {
        let has_shared =
            |module: &&Module<I>| module.kernel_facts().iter().any(|it| it.static_shared > 0);
        Self {
            constant_bytes: modules.iter().map(constant_bytes).max().unwrap_or(0),
            dynamic_align: modules.iter().filter(has_shared).map(dynamic_align).min(),
        }
    }

    /// An error if the linked module has too much constant data, and a warning if its kernels may be padded more.
    pub(super) fn compare<I: InstructionSet>(
        &self,
        linked: &Module<I>,
    ) -> Result<Option<Diagnostic>, LinkError> {
        let bytes = constant_bytes(linked);
        if bytes > MOST_CONSTANT_BYTES.max(self.constant_bytes) {
            let message = format!(
                "the modules have {bytes} bytes of .const data, and one module can have 65536"
            );
            return Err(LinkError::general(message));
        }
        let align = dynamic_align(linked);
        if self.dynamic_align.is_none_or(|least| align <= least.max(16)) {
            return Ok(None);
        }
        let message = format!(
            "the static shared memory of every kernel is now padded to a multiple of {align} bytes"
        );
        let warning = Diagnostic::warning(Code::Link, Span::default(), message);
        Ok(Some(warning.with_help("one module has a dynamic array of that alignment")))
    }
}

fn constant_bytes<I: InstructionSet>(module: &Module<I>) -> u64 {
    let is_in_bank = |symbol: &Symbol<'_>| {
        let has_bank = symbol.storage().is_some_and(|storage| storage.bank.is_some());
        symbol.space() == Some(Space::Const)
            && !has_bank
            && symbol.linkage() != Some(Linkage::Extern)
    };
    module.resolve().symbols().filter(is_in_bank).fold(0, |end: u64, symbol| {
        let start = end.checked_next_multiple_of(symbol.align().unwrap_or(1).into());
        start.unwrap_or(u64::MAX).saturating_add(symbol.size().unwrap_or(0))
    })
}

fn dynamic_align<I: InstructionSet>(module: &Module<I>) -> u32 {
    let is_dynamic =
        |symbol: &Symbol<'_>| symbol.space() == Some(Space::Shared) && symbol.size() == Some(0);
    module.resolve().symbols().filter(is_dynamic).filter_map(Symbol::align).max().unwrap_or(1)
}
