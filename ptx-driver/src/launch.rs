//! Functions, their launches, and tensor maps.

use std::io::Write;

use ptx_instructions::Type;
use ptx_run::{Buffer, Launch, Swizzle, TensorMap};

use crate::device::SMS;
use crate::errors::{Error, Outcome, require};
use crate::modules::Function;
use crate::pointers::{In, Out};
use crate::state::{Driver, Handle, Object};

/// `CUlaunchConfig`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Config {
    grid: [u32; 3],
    block: [u32; 3],
    shared: u32,
    stream: Handle,
    attributes: In<Attribute>,
    count: u32,
}

/// `CUlaunchAttribute`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Attribute {
    id: u32,
    padding: u32,
    value: [u32; 16],
}

type Pointers = In<In<u8>>;

/// The buffer of parameters, from a pointer to each or from the list `extra`.
fn arguments(function: &Function, each: Pointers, extra: Pointers) -> Outcome<Vec<u8>> {
    let layouts = function.kernel.params();
    let mut bytes = vec![0; function.kernel.param_bytes() as usize];
    require(each.address() == 0 || extra.address() == 0)?;
    if extra.address() == 0 {
        for (position, layout) in layouts.iter().enumerate().filter(|(_, layout)| layout.size > 0) {
            bytes[layout.offset as usize..][..layout.size as usize]
                .copy_from_slice(each.at(position)?.bytes(layout.size as usize)?);
        }
        return Ok(bytes);
    }
    let (mut buffer, mut size) = (None, 0);
    for at in (0..).step_by(2) {
        match extra.at(at)?.address() {
            0 => break,
            1 => buffer = Some(extra.at(at + 1)?),
            2 => size = extra.at(at + 1)?.cast::<usize>().at(0)?,
            _ => return Err(Error::InvalidValue),
        }
    }
    require(size >= bytes.len())?;
    if bytes.is_empty() {
        Ok(bytes)
    } else {
        buffer.ok_or(Error::InvalidValue)?.bytes(bytes.len()).map(Vec::from)
    }
}

impl Driver {
    fn function(&mut self, function: Handle) -> Outcome<&mut Function> {
        if let Object::Function(function) = self.object(function)? {
            Ok(function)
        } else {
            Err(Error::InvalidHandle)
        }
    }

    fn launch(
        &mut self,
        function: Handle,
        launch: Launch,
        each: Pointers,
        extra: Pointers,
    ) -> Outcome {
        if self.owner(function) != self.context {
            return self.refuse(
                Error::InvalidHandle,
                "the function is of another context than the current one",
            );
        }
        let function = self.function(function)?.clone();
        if launch.cluster.is_some_and(|shape| shape.count() > 8) && !function.allows_large_clusters
        {
            return self.refuse(
                Error::InvalidClusterSize,
                "a cluster has more than 8 blocks only after cuFuncSetAttribute",
            );
        }
        if launch.shared > function.dynamic_shared {
            return self.refuse(
                Error::InvalidValue,
                "a block has more than 48 KiB of shared memory only after cuFuncSetAttribute",
            );
        }
        let result = self.device.launch_packed(
            &function.kernel,
            launch,
            &arguments(&function, each, extra)?,
        );
        // A closed output is the program's own affair.
        let _ = std::io::stdout()
            .write_all(&self.device.take_output())
            .and_then(|()| std::io::stdout().flush());
        let Err(fault) = result else { return Ok(()) };
        match Error::of_launch(&fault) {
            Error::InvalidValue => self.refuse(Error::InvalidValue, fault.message()),
            error => {
                *self.object(self.context)? = Object::Context(Some(error));
                Err(self.report(function.module, &fault))
            }
        }
    }

    /// The same launch, if all its blocks fit on the device at once.
    fn cooperative(&mut self, function: Handle, launch: Launch) -> Outcome<Launch> {
        let room = SMS
            * self.blocks_on_an_sm(
                function,
                launch.block.count().min(1024) as i32,
                launch.shared,
            )?;
        if launch.grid.count() > room as u64 { Err(Error::CooperationTooLarge) } else { Ok(launch) }
    }

    fn configured(&mut self, function: Handle, config: Config) -> Outcome<Launch> {
        let mut launch = Launch::new(config.grid, config.block).shared(config.shared.into());
        for Attribute { id, value: [x, y, z, ..], .. } in
            config.attributes.first(config.count as usize)?
        {
            match id {
                4 if self.arch().number() < 90 => {
                    return self
                        .refuse(Error::InvalidValue, "clusters need sm_90; choose it with --arch");
                }
                4 => launch = launch.cluster([x, y, z]),
                2 if x != 0 => launch = self.cooperative(function, launch)?,
                // Hints about caches, priorities and overlap.
                0..=3 | 5 | 6 | 8..=11 | 14 => {}
                _ => {
                    return self.refuse(
                        Error::NotSupported,
                        &format!("the launch attribute {id} is not supported"),
                    );
                }
            }
        }
        self.stream(config.stream).map(|_| launch)
    }

    /// By its number in `CUfunction_attribute`.
    fn function_attribute(&mut self, function: Handle, attribute: u32) -> Outcome<i32> {
        let (sm, Function { kernel, dynamic_shared, .. }) =
            (self.arch().number(), self.function(function)?);
        Ok(match attribute {
            0 => kernel.most_threads() as i32,
            1 => kernel.static_shared() as i32,
            // There is no compiler to count constants, spills and registers.
            2 | 3 | 7 => 0,
            4 => 32,
            5 | 6 => sm as i32,
            8 => *dynamic_shared as i32,
            _ => {
                return self.refuse(
                    Error::NotSupported,
                    &format!("the attribute {attribute} is not supported"),
                );
            }
        })
    }

    fn set_function_attribute(&mut self, function: Handle, attribute: u32, value: i32) -> Outcome {
        let (most, function) = (self.most_shared(), self.function(function)?);
        match attribute {
            8 => require(value >= 0 && value as u64 + function.kernel.static_shared() <= most)
                .map(|()| function.dynamic_shared = value as u64),
            14 => {
                function.allows_large_clusters = value != 0;
                Ok(())
            }
            // The carveout, and the scheduling of clusters.
            9 | 15 => Ok(()),
            _ => self.refuse(
                Error::NotSupported,
                &format!("the attribute {attribute} is not supported"),
            ),
        }
    }

    fn blocks_on_an_sm(&mut self, function: Handle, threads: i32, shared: u64) -> Outcome<i32> {
        require(threads > 0)?;
        let shared = self.function(function)?.kernel.static_shared().saturating_add(shared);
        Ok((64 / (threads as u64).div_ceil(32)).min(32).min(self.most_shared() / shared.max(1))
            as i32)
    }
}

/// By their numbers in `CUtensorMapDataType`.
const ELEMENTS: [Type; 10] = [
    Type::U8,
    Type::U16,
    Type::U32,
    Type::S32,
    Type::U64,
    Type::S64,
    Type::F16,
    Type::F32,
    Type::F64,
    Type::Bf16,
];
const SWIZZLES: [Swizzle; 4] =
    [Swizzle::None, Swizzle::Bytes32, Swizzle::Bytes64, Swizzle::Bytes128];

calls! {
    needs Context: fn cuLaunchKernel | cuLaunchKernel_ptsz(
        function: Handle, gx: u32, gy: u32, gz: u32, bx: u32, by: u32, bz: u32, shared: u32, stream: Handle, each: Pointers, extra: Pointers
    ) driver => driver.on(stream)?.launch(function, Launch::new([gx, gy, gz], [bx, by, bz]).shared(shared.into()), each, extra);
    needs Context: fn cuLaunchCooperativeKernel | cuLaunchCooperativeKernel_ptsz(
        function: Handle, gx: u32, gy: u32, gz: u32, bx: u32, by: u32, bz: u32, shared: u32, stream: Handle, each: Pointers
    ) driver => {
        let launch = driver.cooperative(function, Launch::new([gx, gy, gz], [bx, by, bz]).shared(shared.into()))?;
        driver.on(stream)?.launch(function, launch, each, In::NULL)
    };
    needs Context: fn cuLaunchKernelEx | cuLaunchKernelEx_ptsz(config: In<Config>, function: Handle, each: Pointers, extra: Pointers) driver =>
        driver.configured(function, config.at(0)?).and_then(|launch| driver.launch(function, launch, each, extra));
    needs Init: fn cuFuncGetAttribute(out: Out<i32>, attribute: u32, function: Handle) driver =>
        out.put(driver.function_attribute(function, attribute)?);
    needs Init: fn cuFuncSetAttribute(function: Handle, attribute: u32, value: i32) driver =>
        driver.set_function_attribute(function, attribute, value);
    needs Init: fn cuFuncSetCacheConfig | cuFuncSetSharedMemConfig(function: Handle, _hint: u32) driver => driver.function(function).map(drop);
    needs Init: fn cuOccupancyMaxActiveBlocksPerMultiprocessor | cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        out: Out<i32>, function: Handle, threads: i32, shared: u64
    ) driver => out.put(driver.blocks_on_an_sm(function, threads, shared)?);
    needs Context: fn cuTensorMapEncodeTiled(
        out: Out<u8>, element: u32, rank: u32, address: u64, sizes: In<u64>, strides: In<u64>, boxed: In<u32>, steps: In<u32>,
        interleave: u32, swizzle: u32, _promotion: u32, fill: u32
    ) driver => {
        let (Some(element), Some(swizzle), 0, 0) = (ELEMENTS.get(element as usize), SWIZZLES.get(swizzle as usize), interleave, fill) else {
            return driver.refuse(Error::NotSupported, "this type, interleaving, swizzle or fill is not supported");
        };
        require((1..=5).contains(&rank))?;
        let rank = rank as usize;
        let sizes: Vec<u32> = sizes.first(rank)?.into_iter().map(u32::try_from).collect::<Result<_, _>>().map_err(|_| Error::InvalidValue)?;
        let (strides, steps) = (strides.first(rank - 1)?, steps.first(rank)?);
        let map = TensorMap::new(Buffer::new(address, 0), *element, &sizes, &boxed.first(rank)?);
        match map.and_then(|map| map.strides(&strides).steps(&steps).swizzle(*swizzle).checked()) {
            Ok(map) => out.put_all(&map.to_bytes()),
            Err(fault) => driver.refuse(Error::of_launch(&fault), fault.message()),
        }
    };
}
