//! All that the library knows, and the way into it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Instant;

use ptx_instructions::Target;
use ptx_run::{Buffer, Device};
use ptx_tools::exec::Settings;

use crate::errors::{Error, Outcome};
use crate::modules::{Function, Module};

/// What a caller holds for a context, a module and so on. None is given twice, so a stale one is known as such.
pub(crate) type Handle = u64;

pub(crate) enum Object {
    /// With the error that sticks to it.
    Context(Option<Error>),
    Module(Box<Module>),
    Function(Function),
    Stream {
        flags: u32,
    },
    Event {
        is_timed: bool,
        time: Option<Instant>,
    },
}

pub(crate) struct Driver {
    pub(crate) settings: Settings,
    pub(crate) device: Device,
    pub(crate) is_initialized: bool,
    /// With the context that owns each. A context owns itself.
    pub(crate) objects: BTreeMap<Handle, (Handle, Object)>,
    /// By their addresses, with their context and whether they are pinned.
    pub(crate) buffers: BTreeMap<u64, (Handle, Buffer, bool)>,
    /// The primary context, how often it is retained, and its flags.
    pub(crate) primary: (Handle, u32, u32),
    /// The current context and the function, during a call.
    pub(crate) context: Handle,
    call: &'static str,
    /// How many have been loaded.
    pub(crate) modules: u64,
    last_handle: Handle,
    told: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Need {
    Nothing,
    Init,
    /// A current context, to which no error has stuck.
    Context,
}

thread_local! {
    /// The thread's stack of contexts.
    static CONTEXTS: RefCell<Vec<Handle>> = const { RefCell::new(Vec::new()) };
}

/// A thread that is ending has an empty stack.
pub(crate) fn with_stack<T: Default>(work: impl FnOnce(&mut Vec<Handle>) -> T) -> T {
    CONTEXTS.try_with(|stack| work(&mut stack.borrow_mut())).unwrap_or_default()
}

static DRIVER: LazyLock<Mutex<Driver>> = LazyLock::new(|| {
    let (settings, mut device) = (Settings::inherited(), Device::new());
    device.options.checks = !settings.unchecked;
    let (objects, buffers, told) = Default::default();
    // Small numbers are the default streams.
    let (primary, last_handle) = ((16, 0, 0), 16);
    Mutex::new(Driver {
        settings,
        device,
        is_initialized: false,
        objects,
        buffers,
        primary,
        context: 0,
        call: "",
        modules: 0,
        last_handle,
        told,
    })
});

/// Runs the body of a call, and gives its `CUresult`. No panic gets out.
pub(crate) fn enter(
    call: &'static str,
    need: Need,
    body: &mut dyn FnMut(&mut Driver) -> Outcome,
) -> u32 {
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let driver = &mut *DRIVER.lock().unwrap_or_else(PoisonError::into_inner);
        (driver.call, driver.context) =
            (call, with_stack(|stack| stack.last().copied()).unwrap_or(0));
        if need >= Need::Init && !driver.is_initialized {
            return Err(Error::NotInitialized);
        }
        if need == Need::Context {
            driver.require_sound(driver.context)?;
        }
        body(driver)
    }));
    let failed = |_| {
        Settings::inherited().record_fault();
        Err(Error::Unknown)
    };
    outcome.unwrap_or_else(failed).map_or_else(|error| error as u32, |()| 0)
}

impl Driver {
    pub(crate) fn arch(&self) -> &Target {
        &self.settings.arch
    }

    pub(crate) fn require_sound(&self, context: Handle) -> Outcome {
        match self.objects.get(&context) {
            Some((_, Object::Context(stuck))) => stuck.map_or(Ok(()), Err),
            None if context != 0 && context == self.context => Err(Error::ContextDestroyed),
            _ => Err(Error::InvalidContext),
        }
    }

    /// A handle for an object of the current context.
    pub(crate) fn add(&mut self, object: Object) -> Handle {
        self.last_handle += 16;
        let owner =
            if matches!(object, Object::Context(_)) { self.last_handle } else { self.context };
        self.objects.insert(self.last_handle, (owner, object));
        self.last_handle
    }

    pub(crate) fn object(&mut self, handle: Handle) -> Outcome<&mut Object> {
        self.objects.get_mut(&handle).map(|(_, object)| object).ok_or(Error::InvalidHandle)
    }

    /// The context of an object. A default stream is the current context's.
    pub(crate) fn owner(&self, handle: Handle) -> Handle {
        self.objects.get(&handle).map_or(self.context, |(owner, _)| *owner)
    }

    /// Says on standard error, once, why the call fails with this error.
    pub(crate) fn refuse<T>(&mut self, error: Error, reason: &str) -> Outcome<T> {
        let line = format!("ptx-tools: {}: {reason}\n", self.call);
        if self.told.insert(line.clone()) {
            // There is nowhere else to say it.
            let _ = std::io::stderr().write_all(line.as_bytes());
        }
        Err(error)
    }
}
