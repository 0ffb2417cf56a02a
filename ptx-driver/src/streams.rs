//! Streams and events. No work is ever pending, so they only need to exist.

use std::time::Instant;

use crate::errors::{Error, Outcome, require};
use crate::pointers::Out;
use crate::state::{Driver, Handle, Object};

const DISABLE_TIMING: u32 = 2;

impl Driver {
    /// Its flags. The handles up to 2 are the default streams.
    pub(crate) fn stream(&mut self, stream: Handle) -> Outcome<u32> {
        match self.object(stream) {
            _ if stream <= 2 => Ok(0),
            Ok(Object::Stream { flags }) => Ok(*flags),
            _ => Err(Error::InvalidHandle),
        }
    }

    /// The driver, for work in this stream.
    pub(crate) fn on(&mut self, stream: Handle) -> Outcome<&mut Self> {
        self.stream(stream).map(|_| self)
    }

    fn event(&mut self, event: Handle) -> Outcome<(bool, &mut Option<Instant>)> {
        let Object::Event { is_timed, time } = self.object(event)? else {
            return Err(Error::InvalidHandle);
        };
        Ok((*is_timed, time))
    }

    fn record(&mut self, event: Handle, stream: Handle) -> Outcome {
        self.wait(stream)?;
        let is_at_home = self.owner(event) == self.owner(stream);
        *self.on(stream)?.event(event).ok().filter(|_| is_at_home).ok_or(Error::InvalidHandle)?.1 =
            Some(Instant::now());
        Ok(())
    }

    fn time_of(&mut self, event: Handle) -> Outcome<Instant> {
        self.event(event)
            .and_then(|(is_timed, time)| time.filter(|_| is_timed).ok_or(Error::InvalidHandle))
    }

    pub(crate) fn give(&mut self, out: Out<Handle>, object: Object) -> Outcome {
        out.put(0).and_then(|()| out.put(self.add(object)))
    }

    /// The context of a stream or an event must be sound, and need not be current.
    fn wait(&mut self, handle: Handle) -> Outcome {
        self.require_sound(self.owner(handle))
    }
}

calls! {
    needs Context: fn cuStreamCreate(out: Out<Handle>, flags: u32) driver =>
        require(flags <= 1).and_then(|()| driver.give(out, Object::Stream { flags }));
    needs Context: fn cuStreamCreateWithPriority(out: Out<Handle>, flags: u32, _priority: i32) driver =>
        require(flags <= 1).and_then(|()| driver.give(out, Object::Stream { flags }));
    needs Init: fn cuStreamDestroy | cuStreamDestroy_v2(stream: Handle) driver =>
        driver.on(stream)?.objects.remove(&stream).map(drop).ok_or(Error::InvalidHandle);
    needs Init: fn cuStreamSynchronize | cuStreamQuery | cuStreamSynchronize_ptsz | cuStreamQuery_ptsz(stream: Handle) driver => driver.on(stream)?.wait(stream);
    needs Init: fn cuStreamGetFlags | cuStreamGetFlags_ptsz(stream: Handle, out: Out<u32>) driver => out.put(driver.stream(stream)?);
    needs Init: fn cuStreamGetPriority | cuStreamGetPriority_ptsz(stream: Handle, out: Out<i32>) driver => driver.stream(stream).and_then(|_| out.put(0));
    needs Init: fn cuStreamIsCapturing | cuStreamIsCapturing_ptsz(stream: Handle, out: Out<u32>) driver => driver.stream(stream).and_then(|_| out.put(0));
    needs Init: fn cuStreamWaitEvent | cuStreamWaitEvent_ptsz(stream: Handle, event: Handle, _flags: u32) driver => driver.on(stream)?.event(event).map(drop);
    needs Context: fn cuEventCreate(out: Out<Handle>, flags: u32) driver =>
        require(matches!(flags, 0..=3 | 6 | 7))
            .and_then(|()| driver.give(out, Object::Event { is_timed: flags & DISABLE_TIMING == 0, time: None }));
    needs Init: fn cuEventDestroy | cuEventDestroy_v2(event: Handle) driver => driver.event(event).map(drop).map(|()| driver.remove(event));
    needs Init: fn cuEventRecord | cuEventRecord_ptsz(event: Handle, stream: Handle) driver =>
        driver.record(event, stream);
    needs Init: fn cuEventRecordWithFlags | cuEventRecordWithFlags_ptsz(event: Handle, stream: Handle, _flags: u32) driver =>
        driver.record(event, stream);
    needs Init: fn cuEventSynchronize | cuEventQuery(event: Handle) driver => driver.event(event).map(drop).and_then(|()| driver.wait(event));
    needs Init: fn cuEventElapsedTime | cuEventElapsedTime_v2(out: Out<f32>, start: Handle, end: Handle) driver => {
        let (start, end) = (driver.time_of(start)?, driver.time_of(end)?);
        out.put(1000.0 * ((end - start).as_secs_f32() - (start - end).as_secs_f32()))
    };
}
