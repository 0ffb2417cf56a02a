//! Finding a function by its plain name and the version of CUDA that the caller was written for.

use crate::errors::{Error, Outcome, require};
use crate::pointers::{In, Out};
use crate::{contexts, device, errors, launch, memory, modules, refused, streams};

/// Most second versions came with 64-bit addresses in CUDA 3.2. These came later, and changed a signature.
const LATER: [(&str, i32); 5] = [
    ("cuCtxCreate_v3", 11040),
    ("cuCtxCreate_v4", 12050),
    ("cuCtxGetDevice_v2", 13000),
    ("cuCtxSynchronize_v2", 13000),
    ("cuGetProcAddress_v2", 12000),
];

fn address(name: &str, version: i32) -> Option<*const ()> {
    let tables = [
        find,
        contexts::find,
        device::find,
        errors::find,
        launch::find,
        memory::find,
        modules::find,
        streams::find,
    ];
    let names = ["_v4", "_v3", "_v2", ""].map(|suffix| format!("{name}{suffix}"));
    let since = |name: &str| {
        LATER
            .iter()
            .find(|(later, _)| *later == name)
            .map_or(if name.ends_with("_v2") { 3020 } else { 0 }, |(_, since)| *since)
    };
    let names = names.iter().filter(|name| version >= since(name));
    let in_tables = |name: &String| tables.iter().find_map(|find| find(name));
    names.clone().find_map(in_tables).or_else(|| names.rev().find_map(|name| refused::find(name)))
}

fn look_up(name: In<u8>, out: Out<*const ()>, version: i32, status: Option<Out<u32>>) -> Outcome {
    require(version <= device::VERSION)?;
    let found = address(&String::from_utf8_lossy(name.text()?), version);
    out.put(found.unwrap_or(std::ptr::null()))?;
    status.inspect(|status| status.offer(found.is_none().into()));
    // The later version tells of a missing name through its status alone.
    if found.is_some() || status.is_some() { Ok(()) } else { Err(Error::NotFound) }
}

calls! {
    needs Nothing: fn cuGetProcAddress(name: In<u8>, out: Out<*const ()>, version: i32, _flags: u64) _ => look_up(name, out, version, None);
    needs Nothing: fn cuGetProcAddress_v2(name: In<u8>, out: Out<*const ()>, version: i32, _flags: u64, status: Out<u32>) _ =>
        look_up(name, out, version, Some(status));
    needs Nothing: fn cuGetExportTable() driver =>
        driver.refuse(Error::NotSupported, "there are no private interfaces; NVRTC does without, but a program on the CUDA runtime, such as PyTorch, cannot run");
}
