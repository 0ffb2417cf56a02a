//! Modules from PTX or from a fatbin, with their functions and variables.

use std::collections::BTreeMap;
use std::io::Cursor;

use ptx_instructions::{Diagnostic, Target};
use ptx_run::{Kernel, Program};

use crate::device::PLAIN_SHARED;
use crate::errors::{Error, Outcome};
use crate::pointers::{In, Out};
use crate::state::{Driver, Handle, Object};

const FATBIN: [u8; 4] = 0xBA55_ED50_u32.to_le_bytes();
/// What nvcc puts around a fatbin in a program: this word, a version and a pointer.
const WRAPPER: [u8; 4] = 0x4662_43B1_u32.to_le_bytes();
const DAMAGED: &str = "the fatbin is damaged";
const ONLY_PTX: &str = "this is machine code, and only PTX can run; compile for a virtual architecture such as compute_80";

pub(crate) struct Module {
    /// For messages.
    pub(crate) name: String,
    pub(crate) text: String,
    program: Program,
    functions: BTreeMap<String, Handle>,
}

#[derive(Clone)]
pub(crate) struct Function {
    pub(crate) module: Handle,
    pub(crate) kernel: Kernel,
    /// The most dynamic shared memory that a launch may ask for.
    pub(crate) dynamic_shared: u64,
    /// Whether a cluster may have more than eight blocks.
    pub(crate) allows_large_clusters: bool,
}

/// All bytes of an image, whose length the caller does not give.
fn bytes_of(image: In<u8>) -> Outcome<Vec<u8>> {
    match image.text()? {
        start if start.starts_with(&WRAPPER) => bytes_of(image.cast::<In<u8>>().at(1)?),
        start if start.starts_with(&FATBIN) => {
            let length =
                image.cast::<u64>().at(1)?.saturating_add(image.cast::<u16>().at(3)?.into());
            image.bytes(length as usize).map(Vec::from)
        }
        text => Ok(text.into()),
    }
}

impl Driver {
    /// Whether a GPU of the device's architecture takes code for this target.
    fn takes(&self, target: &Target) -> bool {
        let specific = format!("sm_{}a", self.arch().number()).parse::<Target>();
        specific.as_ref().unwrap_or(self.arch()).runs(target)
    }

    /// The PTX of an image. Of several, that for the latest target which the device takes.
    fn text_of(&mut self, image: Vec<u8>) -> Outcome<Vec<u8>> {
        if image.starts_with(b"\x7FELF") {
            return self.refuse(Error::NoBinary, ONLY_PTX);
        }
        if !image.starts_with(&FATBIN) {
            return Ok(image);
        }
        let contents = ptx_tools::unpack::read(Cursor::new(image))
            .or_else(|_| self.refuse(Error::InvalidImage, DAMAGED))?;
        let (has_ptx, is_damaged) = (!contents.entries.is_empty(), !contents.damage.is_empty());
        let fitting = contents.entries.into_iter().filter_map(|entry| {
            Some((entry.arch.parse().ok().filter(|target| self.takes(target))?, entry))
        });
        match fitting.max_by_key(|(target, _): &(Target, _)| target.number()) {
            Some((_, entry)) => {
                entry.into_text().or_else(|_| self.refuse(Error::InvalidImage, DAMAGED))
            }
            None if is_damaged => self.refuse(Error::InvalidImage, DAMAGED),
            None if has_ptx => self.refuse(
                Error::NoBinary,
                "the fatbin has no PTX for this device; choose another with --arch",
            ),
            None => self.refuse(Error::NoBinary, ONLY_PTX),
        }
    }

    fn load(&mut self, out: Out<Handle>, name: Option<String>, image: Vec<u8>) -> Outcome {
        out.put(0)?;
        let text = String::from_utf8_lossy(&self.text_of(image)?).trim_end_matches('\0').to_owned();
        self.modules += 1;
        let name = name.unwrap_or_else(|| format!("module {}", self.modules));
        let faulty = |driver: &Self, fault: Diagnostic| {
            driver.settings.report(&name, &text, &fault);
            Error::InvalidPtx
        };
        let module = ptx_instructions::parse(&text).map_err(|fault| faulty(self, fault))?;
        let target = module
            .targets()
            .flat_map(|each| each.architectures())
            .filter_map(|name| name.parse::<Target>().ok())
            .last();
        if let Some(target) = target.filter(|target| !self.takes(target)) {
            let reason = format!(
                "the module is for {}, and the device is {}; choose another with --arch",
                target.name(),
                self.arch().name()
            );
            return self.refuse(Error::InvalidPtx, &reason);
        }
        let program = self.device.load(module).map_err(|fault| faulty(self, fault))?;
        self.give(
            out,
            Object::Module(Box::new(Module { name, text, program, functions: BTreeMap::new() })),
        )
    }

    pub(crate) fn module(&mut self, module: Handle) -> Outcome<&mut Module> {
        if let Object::Module(module) = self.object(module)? {
            Ok(module)
        } else {
            Err(Error::InvalidHandle)
        }
    }

    /// Ends an object. A module takes its variables and its functions with it.
    pub(crate) fn remove(&mut self, handle: Handle) {
        if let Some((_, Object::Module(module))) = self.objects.remove(&handle) {
            module.functions.values().for_each(|function| self.remove(*function));
            self.device.unload(module.program);
        }
    }

    fn function_named(&mut self, handle: Handle, name: &str) -> Outcome<Handle> {
        let module = self.module(handle)?;
        if let Some(known) = module.functions.get(name) {
            return Ok(*known);
        }
        module
            .program
            .module()
            .kernels()
            .find(|kernel| kernel.name == name)
            .ok_or(Error::NotFound)?;
        let kernel = module.program.kernel(name).map_err(|fault| self.report(handle, &fault))?;
        let dynamic_shared = PLAIN_SHARED.saturating_sub(kernel.static_shared());
        let owner = self.owner(handle);
        let function = self.add(Object::Function(Function {
            module: handle,
            kernel,
            dynamic_shared,
            allows_large_clusters: false,
        }));
        self.objects.entry(function).and_modify(|(own, _)| *own = owner);
        self.module(handle)?.functions.insert(name.to_owned(), function);
        Ok(function)
    }

    /// Shows a fault in a module's text, and gives the error for it.
    pub(crate) fn report(&self, module: Handle, fault: &Diagnostic) -> Error {
        if let Some((_, Object::Module(module))) = self.objects.get(&module) {
            self.settings.report(&module.name, &module.text, fault);
        }
        Error::of_launch(fault)
    }
}

calls! {
    needs Context: fn cuModuleLoad(out: Out<Handle>, path: In<u8>) driver => {
        let path = String::from_utf8_lossy(path.text()?).into_owned();
        let image = std::fs::read(&path).map_err(|_| Error::FileNotFound)?;
        driver.load(out, Some(path), image)
    };
    // The options of the last only steer a compiler.
    needs Context: fn cuModuleLoadData | cuModuleLoadFatBinary | cuModuleLoadDataEx(out: Out<Handle>, image: In<u8>) driver =>
        driver.load(out, None, bytes_of(image)?);
    needs Init: fn cuModuleUnload(module: Handle) driver => driver.module(module).map(drop).map(|()| driver.remove(module));
    needs Init: fn cuModuleGetLoadingMode(out: Out<u32>) _ => out.put(1);
    needs Context: fn cuModuleGetFunction(out: Out<Handle>, module: Handle, name: In<u8>) driver =>
        out.put(driver.function_named(module, &String::from_utf8_lossy(name.text()?))?);
    needs Context: fn cuModuleGetGlobal_v2(address: Out<u64>, size: Out<u64>, module: Handle, name: In<u8>) driver => {
        let variable = driver.module(module)?.program.variable(&String::from_utf8_lossy(name.text()?)).ok_or(Error::NotFound)?;
        address.offer(variable.address());
        size.offer(variable.size());
        Ok(())
    };
}
