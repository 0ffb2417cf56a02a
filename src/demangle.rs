//! The names of C++ and Rust items as their source spells them, with bounds on the result and on the time.

use std::fmt::{self, Write};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use cpp_demangle::{DemangleOptions, Symbol};

use crate::report::status::{Failure, tell};

/// A name can refer back to its own parts, and so double with every few bytes. One that passes a limit stays mangled.
const MOST_GROWTH: usize = 128;
const MOST_MANGLED: usize = 64 << 10;
const MOST_DEMANGLED: usize = 1 << 20;

/// `saxpy(int, float*)` for `_Z5saxpyiPf`, and a Rust path without its hash. `None` if the name is not
/// mangled, or beyond the limits.
pub fn demangle(name: &str) -> Option<String> {
    // A C++ variable in a namespace looks like an old Rust name, and both readings agree on it.
    if let Ok(path) = rustc_demangle::try_demangle(name)
        && name.starts_with('_')
    {
        return bounded(name, |out| write!(out, "{path:#}"));
    }
    cpp(name, &DemangleOptions::new())
}

/// The name, followed by its demangled form if it has one.
pub fn with_plain_name(name: &str) -> String {
    demangle(name).map_or_else(|| name.to_owned(), |plain| format!("{name}  {plain}"))
}

/// What a user may write for this symbol: its demangled name, also without its return type, parameters or template
/// arguments.
pub fn spellings(symbol: &str) -> Vec<String> {
    let short = DemangleOptions::new().no_return_type();
    let names = [demangle(symbol), cpp(symbol, &short), cpp(symbol, &short.no_params())];
    let mut spellings = Vec::new();
    for name in names.into_iter().flatten() {
        spellings.extend([without_arguments(&name).to_owned(), name]);
    }
    spellings.dedup();
    spellings
}

fn cpp(name: &str, options: &DemangleOptions) -> Option<String> {
    // Without the prefix, a kernel called `f` would be read as the type `float`.
    if !name.starts_with("_Z") {
        return None;
    }
    bounded(name, |out| {
        watched(name, || {
            Symbol::new(name).map_err(|_| fmt::Error)?.structured_demangle(out, options)
        })
    })
}

/// What `write` makes of the name, unless it fails or passes a limit.
fn bounded(name: &str, write: impl FnOnce(&mut Bounded) -> fmt::Result) -> Option<String> {
    if name.len() > MOST_MANGLED {
        return None;
    }
    let mut out =
        Bounded { text: String::new(), most: MOST_DEMANGLED.min(MOST_GROWTH * name.len()) };
    write(&mut out).ok()?;
    Some(out.text)
}

struct Bounded {
    text: String,
    most: usize,
}

impl Write for Bounded {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        if self.text.len() + more.len() > self.most {
            return Err(fmt::Error);
        }
        self.text.write_str(more)
    }
}

/// `a<b>::c` for `a<b>::c<d<e>>`.
fn without_arguments(name: &str) -> &str {
    let mut depth = 0;
    let opening = name.rfind(|c| {
        depth += i32::from(c == '>') - i32::from(c == '<');
        depth == 0
    });
    opening.filter(|_| name.ends_with('>')).map_or(name, |at| name[..at].trim_end_matches("::"))
}

/// Time is counted in ticks, so that it does not pass while the process is suspended.
const TICK: Duration = Duration::from_millis(10);
/// Each name earns time for its bytes, far more than a well-formed one takes. So the total is linear.
const BYTES_A_TICK: usize = 100;
/// The most that can be saved up: two seconds.
const MOST_CREDIT: usize = 200 * BYTES_A_TICK;

struct Account {
    /// In bytes.
    credit: usize,
    /// The names that are being read.
    busy: Vec<String>,
}

fn account() -> MutexGuard<'static, Account> {
    static ACCOUNT: Mutex<Account> = Mutex::new(Account { credit: MOST_CREDIT, busy: Vec::new() });
    ACCOUNT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does some work on this name, and ends the command if that does not end.
///
/// The demangler backtracks, so on a malformed name its time can double with each level of nesting. It takes no budget
/// and a thread cannot be stopped, so another thread watches it.
fn watched<T>(name: &str, work: impl FnOnce() -> T) -> T {
    static STARTED: Once = Once::new();
    // If the system has no thread to spare, the work goes on unwatched.
    STARTED.call_once(|| drop(std::thread::Builder::new().spawn(watch)));
    {
        let mut account = account();
        account.credit = MOST_CREDIT.min(account.credit + name.len());
        account.busy.push(name.to_owned());
    }
    let result = work();
    let mut account = account();
    if let Some(at) = account.busy.iter().position(|busy| busy == name) {
        account.busy.remove(at);
    }
    result
}

fn watch() {
    loop {
        std::thread::sleep(TICK);
        let mut account = account();
        let Some(name) = account.busy.first() else { continue };
        if account.credit < BYTES_A_TICK {
            tell(&format!("error[limit]: the C++ name {name:.120} takes too long to demangle\n"));
            std::process::exit(Failure::Faults as i32);
        }
        account.credit -= BYTES_A_TICK;
    }
}
