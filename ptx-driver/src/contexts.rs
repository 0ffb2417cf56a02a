//! Contexts. They share the device's address space, and each owns what was made while it was current.

use crate::device::the_one;
use crate::errors::{Error, Outcome, require};
use crate::pointers::{In, Out};
use crate::state::{Driver, Handle, Object, with_stack};

impl Driver {
    fn create(&mut self, out: Out<Handle>, flags: u32, device: i32) -> Outcome {
        the_one(device).and(require(flags <= 0xFF)).and_then(|()| out.put(0))?;
        let context = self.add(Object::Context(None));
        with_stack(|stack| stack.push(context));
        out.put(context)
    }

    fn known(&self, context: Handle) -> Outcome {
        matches!(self.objects.get(&context), Some((_, Object::Context(_))))
            .then_some(())
            .ok_or(Error::InvalidContext)
    }

    /// Frees a context with all that it owns.
    fn clear(&mut self, context: Handle) {
        let owned = Vec::from_iter(
            self.objects
                .iter()
                .filter(|(_, (owner, _))| *owner == context)
                .map(|(handle, _)| *handle),
        );
        owned.into_iter().for_each(|handle| self.remove(handle));
        self.buffers.retain(|_, (owner, buffer, _)| {
            *owner != context || self.device.free(*buffer).is_err()
        });
    }

    fn destroy(&mut self, context: Handle) -> Outcome {
        self.known(context)?;
        if context == self.primary.0 {
            return Err(Error::InvalidContext);
        }
        self.clear(context);
        with_stack(|stack| stack.pop_if(|top| *top == context));
        Ok(())
    }

    fn retain(&mut self, out: Out<Handle>) -> Outcome {
        let primary = self.primary.0;
        out.put(primary)?;
        self.objects.entry(primary).or_insert((primary, Object::Context(None)));
        self.primary.1 += 1;
        Ok(())
    }

    fn release(&mut self) -> Outcome {
        self.primary.1 = self.primary.1.checked_sub(1).ok_or(Error::InvalidContext)?;
        if self.primary.1 == 0 {
            self.clear(self.primary.0);
        }
        Ok(())
    }

    /// Those who have retained the primary context keep it, empty.
    fn reset(&mut self) {
        let (primary, holders, _) = self.primary;
        self.clear(primary);
        self.objects.extend((holders > 0).then_some((primary, (primary, Object::Context(None)))));
    }

    fn set_current(&mut self, context: Handle) -> Outcome {
        if context != 0 {
            self.known(context)?;
        }
        with_stack(|stack| {
            stack.pop();
            stack.extend((context != 0).then_some(context));
        });
        Ok(())
    }

    fn or_current(&self, context: Handle) -> Handle {
        if context == 0 { self.context } else { context }
    }

    /// By its number in `CUlimit`: the stack, the output of `printf`, and the heap.
    fn limit(&mut self, limit: usize) -> Outcome<u64> {
        [512 << 10, 64 << 20, 8 << 20].get(limit).map_or_else(
            || self.refuse(Error::NotSupported, "this limit is not supported"),
            |bytes| Ok(*bytes),
        )
    }

    fn set_limit(&mut self, limit: usize, bytes: u64) -> Outcome {
        let most = self.limit(limit)?;
        if bytes > most {
            self.refuse(Error::NotSupported, &format!("this limit is fixed at {most} bytes"))
        } else {
            Ok(())
        }
    }
}

calls! {
    needs Init: fn cuCtxCreate_v2(out: Out<Handle>, flags: u32, device: i32) driver => driver.create(out, flags, device);
    needs Init: fn cuCtxCreate_v3(out: Out<Handle>, _affinities: In<u8>, count: i32, flags: u32, device: i32) driver =>
        if count == 0 { driver.create(out, flags, device) } else { driver.refuse(Error::NotSupported, "affinities are not supported") };
    needs Init: fn cuCtxCreate_v4(out: Out<Handle>, _parameters: In<u8>, flags: u32, device: i32) driver => driver.create(out, flags, device);
    needs Init: fn cuCtxDestroy | cuCtxDestroy_v2(context: Handle) driver => require(context != 0).and_then(|()| driver.destroy(context));
    needs Init: fn cuCtxGetCurrent(out: Out<Handle>) driver => out.put(driver.context);
    needs Init: fn cuCtxSetCurrent(context: Handle) driver => driver.set_current(context);
    needs Init: fn cuCtxPushCurrent | cuCtxPushCurrent_v2(context: Handle) driver =>
        driver.known(context).map(|()| with_stack(|stack| stack.push(context)));
    needs Init: fn cuCtxPopCurrent | cuCtxPopCurrent_v2(out: Out<Handle>) _ =>
        with_stack(Vec::pop).map(|context| out.offer(context)).ok_or(Error::InvalidContext);
    needs Init: fn cuCtxGetDevice(out: Out<i32>) driver => driver.known(driver.context).and_then(|()| out.put(0));
    needs Init: fn cuCtxGetDevice_v2(out: Out<i32>, context: Handle) driver => driver.known(driver.or_current(context)).and_then(|()| out.put(0));
    needs Init: fn cuCtxGetApiVersion(context: Handle, out: Out<u32>) driver => driver.known(driver.or_current(context)).and_then(|()| out.put(3020));
    needs Context: fn cuCtxSynchronize() _ => Ok(());
    needs Init: fn cuCtxSynchronize_v2(context: Handle) driver => driver.require_sound(driver.or_current(context));
    needs Context: fn cuCtxGetLimit(out: Out<u64>, limit: u32) driver => out.put(driver.limit(limit as usize)?);
    needs Context: fn cuCtxSetLimit(limit: u32, bytes: u64) driver => driver.set_limit(limit as usize, bytes);
    needs Context: fn cuCtxSetCacheConfig | cuCtxSetFlags(_hint: u32) _ => Ok(());
    needs Context: fn cuCtxGetStreamPriorityRange(least: Out<i32>, greatest: Out<i32>) _ => {
        [least, greatest].iter().for_each(|out| out.offer(0));
        Ok(())
    };
    needs Init: fn cuDevicePrimaryCtxRetain(out: Out<Handle>, device: i32) driver => the_one(device).and_then(|()| driver.retain(out));
    needs Init: fn cuDevicePrimaryCtxRelease | cuDevicePrimaryCtxRelease_v2(device: i32) driver => the_one(device).and_then(|()| driver.release());
    needs Init: fn cuDevicePrimaryCtxReset | cuDevicePrimaryCtxReset_v2(device: i32) driver => the_one(device).map(|()| driver.reset());
    needs Init: fn cuDevicePrimaryCtxSetFlags | cuDevicePrimaryCtxSetFlags_v2(device: i32, flags: u32) driver =>
        the_one(device).map(|()| driver.primary.2 = flags);
    needs Init: fn cuDevicePrimaryCtxGetState(device: i32, flags: Out<u32>, is_active: Out<i32>) driver =>
        the_one(device).and_then(|()| flags.put(driver.primary.2)).and_then(|()| is_active.put((driver.primary.1 > 0).into()));
}
