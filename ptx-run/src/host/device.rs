//! A GPU that is not there.

use std::fmt;
use std::sync::Arc;

use bytemuck::Pod;
use ptx_instructions::{Code, Diagnostic, InstructionSet, Module, Space, Span};

use super::arguments::{Buffer, Value};
use super::launch::{Launch, Options, bad_launch};
use super::observer::Observer;
use crate::machine::grid::{Grid, lock};
use crate::machine::special::SpecialValue;
use crate::memory::allocations::{Allocation, Allocations};
use crate::memory::region::Region;
use crate::program::load::{Kernel, Program};
use crate::program::meanings::Meanings;

/// Memory, and the means to run kernels on it.
#[derive(Default)]
pub struct Device {
    /// For the launches to come.
    pub options: Options,
    meanings: Meanings,
    memory: Allocations,
    buffers: u64,
    output: Vec<u8>,
}

fn outside(message: String) -> Diagnostic {
    Diagnostic::error(Code::OutOfBounds, Span::default(), message)
}

impl Device {
    /// One that runs NVIDIA's instructions.
    pub fn new() -> Self {
        Self::default()
    }

    /// One that also runs a vendor's.
    pub fn with(meanings: Meanings) -> Self {
        Self { meanings, ..Self::default() }
    }

    /// Gives the module's variables their memory and their first values.
    ///
    /// # Errors
    /// The first error that `check` finds, or there is no room.
    pub fn load<I: InstructionSet>(&mut self, module: Module<I>) -> Result<Program<I>, Diagnostic> {
        match module.check().into_iter().find(Diagnostic::is_error) {
            Some(error) => Err(error),
            None => Program::new(module, self.meanings.clone(), &self.memory),
        }
    }

    /// Frees the variables of a module.
    pub fn unload<I>(&mut self, program: Program<I>) {
        program.allocations.into_iter().for_each(|each| _ = self.memory.free(each.start, false));
    }

    /// Zeros in global memory. Messages call the buffers "buffer 0", "buffer 1" and so on.
    ///
    /// # Errors
    /// There is no room.
    pub fn allocate(&mut self, bytes: u64) -> Result<Buffer, Diagnostic> {
        self.allocate_named(bytes, &format!("buffer {}", self.buffers))
    }

    /// The same with a name for messages.
    ///
    /// # Errors
    /// There is no room.
    pub fn allocate_named(&mut self, bytes: u64, name: &str) -> Result<Buffer, Diagnostic> {
        let allocation = self.memory.allocate(Space::Global, bytes, name.to_owned());
        self.buffer(allocation, bytes)
    }

    /// Zeros whose address is also a pointer of the host until they are freed, as with pinned and managed memory.
    ///
    /// # Errors
    /// There is no room.
    #[doc(hidden)]
    pub fn allocate_on_host(&mut self, bytes: u64) -> Result<Buffer, Diagnostic> {
        let allocation = self.memory.allocate_on_host(bytes, format!("buffer {}", self.buffers));
        self.buffer(allocation, bytes)
    }

    fn buffer(
        &mut self,
        allocation: Option<Arc<Allocation>>,
        bytes: u64,
    ) -> Result<Buffer, Diagnostic> {
        self.buffers += 1;
        allocation
            .map(|made| Buffer::new(made.start, bytes))
            .ok_or_else(|| bad_launch(format!("there is no room for {bytes} bytes")))
    }

    /// The whole buffer or variable that an address points into.
    #[doc(hidden)]
    pub fn allocation_at(&self, address: u64) -> Option<Buffer> {
        let holder =
            self.memory.near(address).filter(|each| address.wrapping_sub(each.start) < each.size);
        holder.map(|each| Buffer::new(each.start, each.size))
    }

    /// Whether an address is the device's, and so no plain pointer of the host. That of a freed buffer still is.
    #[doc(hidden)]
    pub fn knows(&self, address: u64) -> bool {
        self.memory.is_made_up(address) || self.allocation_at(address).is_some()
    }

    /// A new buffer with a copy of these values.
    ///
    /// # Errors
    /// There is no room.
    pub fn upload<T: Pod>(&mut self, values: &[T]) -> Result<Buffer, Diagnostic> {
        let buffer = self.allocate(size_of_val(values) as u64)?;
        self.write(buffer, values).map(|()| buffer)
    }

    /// A kernel that uses the buffer after this is out of bounds.
    ///
    /// # Errors
    /// No allocation starts there.
    pub fn free(&mut self, buffer: Buffer) -> Result<(), Diagnostic> {
        let is_freed = self.memory.free(buffer.address(), false);
        is_freed
            .then_some(())
            .ok_or_else(|| outside(format!("no allocation starts at {:#x}", buffer.address())))
    }

    /// The allocation that holds a buffer, and the offset in it.
    fn holder(&self, buffer: Buffer) -> Result<(Arc<Allocation>, usize), Diagnostic> {
        let (address, size) = (buffer.address(), buffer.size());
        let offset = |each: &Allocation| {
            address
                .checked_sub(each.start)
                .filter(|offset| offset.checked_add(size).is_some_and(|end| end <= each.size))
        };
        let found = self
            .memory
            .near(address)
            .and_then(|each| Some(((each.lead + offset(&each)?) as usize, each)));
        found
            .map(|(offset, each)| (each, offset))
            .ok_or_else(|| outside(format!("no allocation holds the {size} bytes at {address:#x}")))
    }

    /// Copies values to the start of a buffer.
    ///
    /// # Errors
    /// They do not fit, or it has been freed.
    pub fn write<T: Pod>(&mut self, buffer: Buffer, values: &[T]) -> Result<(), Diagnostic> {
        let ((allocation, offset), bytes) =
            (self.holder(buffer)?, bytemuck::cast_slice::<T, u8>(values));
        if bytes.len() as u64 > buffer.size() {
            return Err(outside(format!(
                "{} bytes do not fit in a buffer of {}",
                bytes.len(),
                buffer.size()
            )));
        }
        allocation.region.write(offset, bytes);
        Ok(())
    }

    /// The values in a buffer.
    ///
    /// # Errors
    /// Its size is no multiple of theirs, or it has been freed.
    pub fn read<T: Pod>(&self, buffer: Buffer) -> Result<Vec<T>, Diagnostic> {
        let ((allocation, offset), size) = (self.holder(buffer)?, buffer.size() as usize);
        if size.checked_rem(size_of::<T>()) != Some(0) {
            return Err(outside(format!(
                "a buffer of {size} bytes holds no whole number of values of {}",
                size_of::<T>()
            )));
        }
        let mut values = bytemuck::zeroed_vec(size / size_of::<T>());
        allocation.region.read(offset, bytemuck::cast_slice_mut(&mut values));
        Ok(values)
    }

    /// Runs a kernel to its end.
    ///
    /// # Errors
    /// The arguments or the shape are wrong, or the kernel has a fault. The run ends at the first.
    pub fn launch(
        &mut self,
        kernel: &Kernel,
        launch: Launch,
        arguments: &[Value],
    ) -> Result<(), Diagnostic> {
        self.run(kernel, launch, &kernel.pack(arguments)?, None)
    }

    /// The same with all arguments in one buffer, as `to_bytes` of the `Args` of `include_ptx!` gives them.
    ///
    /// # Errors
    /// As for [`launch`](Self::launch).
    pub fn launch_packed(
        &mut self,
        kernel: &Kernel,
        launch: Launch,
        arguments: &[u8],
    ) -> Result<(), Diagnostic> {
        self.run(kernel, launch, arguments, None)
    }

    /// The same as [`launch`](Self::launch) on the caller's thread alone, with an observer.
    ///
    /// # Errors
    /// As for that.
    pub fn observe(
        &mut self,
        kernel: &Kernel,
        launch: Launch,
        arguments: &[Value],
        observer: &mut dyn Observer,
    ) -> Result<(), Diagnostic> {
        self.run(kernel, launch, &kernel.pack(arguments)?, Some(observer))
    }

    /// What kernels have printed since the last call, block after block. That of a launch with a fault is there too.
    pub fn take_output(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.output)
    }

    fn run(
        &mut self,
        kernel: &Kernel,
        launch: Launch,
        arguments: &[u8],
        observer: Option<&mut dyn Observer>,
    ) -> Result<(), Diagnostic> {
        let (code, launch) = (&*kernel.0, launch.checked(&kernel.0)?);
        if code.device != self.memory.id() {
            return Err(bad_launch("the kernel was loaded on another device"));
        }
        let Some(params) =
            Region::zeroed(arguments.len()).filter(|_| arguments.len() as u64 == code.param_bytes)
        else {
            let message = format!(
                "the arguments have {} bytes, and the parameters {}",
                arguments.len(),
                code.param_bytes
            );
            return Err(bad_launch(message).with_help(kernel.signature()));
        };
        params.write(0, arguments);
        let mut grid = Grid::new(code, launch, &self.options, &self.memory, params);
        if code.specials.iter().any(|(_, value)| matches!(value, SpecialValue::Workspace(_))) {
            grid.workspace = self
                .memory
                .allocate(Space::Global, 256, "the barrier of the grid".to_owned())
                .map_or(0, |own| own.start);
        }
        let result = grid.run(observer);
        self.memory.free(grid.workspace, false);
        self.output.extend(lock(&grid.output).0.values().flatten());
        result
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Device").field("options", &self.options).finish_non_exhaustive()
    }
}
