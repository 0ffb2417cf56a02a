//! A module on a device: its variables in memory, and its kernels decoded when they are first asked for.

use std::fmt;
use std::sync::{Arc, Mutex};

use ptx_instructions::tree::AttributeKind;
use ptx_instructions::{
    Code as ErrorCode, Diagnostic, Instruction, InstructionSet, Module, ParameterLayout,
    Resolution, Space, Span, Spanned, Symbol, SymbolKind,
};
use ptx_passes::data::{Image, images};
use rustc_hash::FxHashMap;

use super::code::Code;
use super::meanings::Meanings;
use super::step::Action;
use super::translate::translate;
use crate::host::arguments::Buffer;
use crate::host::launch::Dimensions;
use crate::machine::grid::lock;
use crate::memory::allocations::{Allocation, Allocations};
use crate::memory::windows;

/// The most members that a range of variables such as `a<4>` may have, since each is an allocation.
const MOST_MEMBERS: u32 = 1 << 16;

/// The address of each variable and function, within its state space. The key is the position among the symbols of the
/// module, and the member of a range.
pub(super) type Addresses = FxHashMap<(usize, Option<u32>), u64>;

/// A module that has been [loaded](crate::Device::load).
pub struct Program<I = Instruction> {
    module: Module<I>,
    meanings: Meanings,
    device: u64,
    addresses: Addresses,
    variables: FxHashMap<String, Buffer>,
    pub(crate) allocations: Vec<Arc<Allocation>>,
    decoded: Mutex<FxHashMap<String, Kernel>>,
}

/// A kernel that is ready to be [launched](crate::Device::launch). A copy is cheap.
#[derive(Clone)]
pub struct Kernel(pub(crate) Arc<Code>);

/// Finds the addresses of the symbols of one resolution.
pub(super) struct Finder<'r> {
    positions: FxHashMap<Symbol<'r>, usize>,
}

impl<'r> Finder<'r> {
    pub(super) fn new<I: InstructionSet>(resolution: &'r Resolution<'_, I>) -> Self {
        let symbols = resolution.symbols().enumerate().filter(|(_, symbol)| !symbol.is_register());
        Self { positions: symbols.map(|(position, symbol)| (symbol, position)).collect() }
    }

    pub(super) fn key(&self, symbol: Symbol<'r>) -> (usize, Option<u32>) {
        (
            self.positions.get(&symbol.range().unwrap_or(symbol)).copied().unwrap_or(usize::MAX),
            symbol.member(),
        )
    }
}

/// The state space of a variable, or the stand-in of a vendor's.
pub(super) fn space_of(symbol: Symbol<'_>) -> Option<Space> {
    Some(symbol.storage()?.space.like())
}

pub(super) fn cannot_run(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(ErrorCode::CannotRun, span, message)
}

impl<I: InstructionSet> Program<I> {
    pub(crate) fn new(
        module: Module<I>,
        meanings: Meanings,
        memory: &Allocations,
    ) -> Result<Self, Diagnostic> {
        let mut placed = Placed::default();
        placed.place(&module.resolve(), Some(memory))?;
        let (Placed { addresses, variables, allocations }, device) = (placed, memory.id());
        Ok(Self {
            module,
            meanings,
            device,
            addresses,
            variables,
            allocations,
            decoded: Mutex::default(),
        })
    }

    /// What was loaded.
    pub fn module(&self) -> &Module<I> {
        &self.module
    }

    /// The kernel of this name.
    ///
    /// # Errors
    /// There is none, or it is beyond a limit.
    pub fn kernel(&self, name: &str) -> Result<Kernel, Diagnostic> {
        let mut decoded = lock(&self.decoded);
        if !decoded.contains_key(name) {
            let code = translate(&self.module, name, &self.addresses, &self.meanings)?;
            decoded.insert(name.to_owned(), Kernel(Arc::new(Code { device: self.device, ..code })));
        }
        Ok(decoded[name].clone())
    }

    /// The memory of a `.global` or `.const` variable of module scope.
    pub fn variable(&self, name: &str) -> Option<Buffer> {
        self.variables.get(name).copied()
    }
}

#[derive(Default)]
struct Placed {
    addresses: Addresses,
    variables: FxHashMap<String, Buffer>,
    allocations: Vec<Arc<Allocation>>,
}

impl Placed {
    /// Without `memory`, the variables get no place, which is enough to learn what cannot run.
    fn place<I: InstructionSet>(
        &mut self,
        resolution: &Resolution<'_, I>,
        memory: Option<&Allocations>,
    ) -> Result<(), Diagnostic> {
        let finder = Finder::new(resolution);
        for function in resolution
            .symbols()
            .filter(|symbol| matches!(symbol.kind(), SymbolKind::Function | SymbolKind::Kernel))
        {
            let target = finder.key(resolution.alias_target(function).unwrap_or(function));
            self.addresses.insert(finder.key(function), windows::CODE + 16 * target.0 as u64);
        }
        let images = images(resolution)?;
        let mut filled = Vec::new();
        for image in images
            .iter()
            .filter(|image| image.variable.linkage() != Some(ptx_instructions::Linkage::Extern))
        {
            let (variable, space) =
                (image.variable, space_of(image.variable).unwrap_or(Space::Global));
            let count = variable.variable().and_then(|(_, own)| own.count);
            if count > Some(MOST_MEMBERS) {
                return Err(cannot_run(
                    variable.span(),
                    format!("a range has at most {MOST_MEMBERS} variables"),
                ));
            }
            for member in (0..count.unwrap_or(1)).map(|member| count.map(|_| member)) {
                let key = (finder.key(variable).0, member);
                let Some(memory) = memory else {
                    self.addresses.insert(key, 0);
                    continue;
                };
                let name = variable.declaration().map_or(String::new(), ToString::to_string)
                    + &member.map_or(String::new(), |each| each.to_string());
                let no_room = || {
                    cannot_run(
                        variable.span(),
                        format!("there is no room for the {} bytes of {variable}", image.size),
                    )
                };
                let mut attributes =
                    variable.storage().into_iter().flat_map(|storage| storage.attributes());
                let allocation = match attributes.any(|each| each.kind == AttributeKind::Managed) {
                    true => memory.allocate_on_host(image.size, format!("`{name}`")),
                    false => memory.allocate(space, image.size, format!("`{name}`")),
                };
                let allocation = allocation.ok_or_else(no_room)?;
                self.addresses.insert(key, allocation.start - windows::base(space));
                if variable.is_module_scope() {
                    self.variables.insert(name, Buffer::new(allocation.start, image.size));
                }
                filled.push((image, allocation.clone()));
                self.allocations.push(allocation);
            }
        }
        filled
            .into_iter()
            .try_for_each(|(image, allocation)| self.fill(image, &allocation, &finder))
    }

    fn fill<'r>(
        &self,
        image: &Image<'r>,
        allocation: &Allocation,
        finder: &Finder<'r>,
    ) -> Result<(), Diagnostic> {
        allocation.region.write(allocation.lead as usize, &image.bytes);
        for relocation in &image.relocations {
            let target = relocation.target;
            let missing = || {
                cannot_run(
                    image.variable.span(),
                    format!(
                        "{} holds the address of {target}, which this module does not define",
                        image.variable
                    ),
                )
            };
            let window = space_of(target).filter(|_| relocation.generic).map_or(0, windows::base);
            let address = (self.addresses.get(&finder.key(target)).ok_or_else(missing)? + window)
                .wrapping_add_signed(relocation.addend);
            let bytes = (address >> (8 * relocation.byte.unwrap_or(0))).to_le_bytes();
            let length =
                if relocation.byte.is_some() { 1 } else { relocation.width.min(8) as usize };
            allocation
                .region
                .write((allocation.lead + relocation.offset) as usize, &bytes[..length]);
        }
        Ok(())
    }
}

impl Kernel {
    /// Its name in the module.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The parameters that a launch passes, in order.
    pub fn params(&self) -> &[ParameterLayout] {
        &self.0.params
    }

    /// The size of the buffer that holds them.
    pub fn param_bytes(&self) -> u64 {
        self.0.param_bytes
    }

    /// The most threads that a block may have.
    pub fn most_threads(&self) -> u64 {
        let bounds = &self.0.bounds;
        bounds
            .required_threads
            .or(bounds.max_threads)
            .map_or(1024, |shape| Dimensions(shape).count().min(1024))
    }

    /// The bytes of shared memory that it takes without the dynamic.
    pub fn static_shared(&self) -> u64 {
        self.0.static_shared
    }

    /// An error for each instruction that it could reach and that cannot run, in the order of the source. A run stops
    /// only if it gets to one.
    pub fn unsupported(&self) -> Vec<Diagnostic> {
        let steps = self.0.steps.iter().filter_map(|step| match &step.action {
            Action::Unsupported(message) => {
                Some((step.instruction, cannot_run(step.span, message)))
            }
            _ => None,
        });
        let mut found: Vec<_> = steps.collect();
        found.sort_by_key(|(instruction, _)| *instruction);
        found.into_iter().map(|(_, error)| error).collect()
    }
}

impl Meanings {
    /// For each of the module's kernels, what [`Kernel::unsupported`] would give, or else why the module does not load.
    /// It takes no memory for variables.
    pub fn unsupported<I: InstructionSet>(&self, module: &Module<I>) -> Vec<Vec<Diagnostic>> {
        if let Some(error) = module.check().into_iter().find(Diagnostic::is_error) {
            return module.kernels().map(|_| vec![error.clone()]).collect();
        }
        let (resolution, mut placed) = (module.resolve(), Placed::default());
        let loaded = placed.place(&resolution, None);
        let context = super::translate::Context::new(&resolution, &placed.addresses, self);
        let of_kernel = |at| {
            loaded
                .clone()
                .and_then(|()| context.kernel(at))
                .map_or_else(|error| vec![error], |code| Kernel(Arc::new(code)).unsupported())
        };
        (0..module.kernels().count()).map(of_kernel).collect()
    }
}

impl<I> fmt::Debug for Program<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").finish_non_exhaustive()
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Kernel").field(&self.0.name).finish()
    }
}
