//! Ends the command if reading a C++ name does not end.
//!
//! The demangler backtracks, so on a malformed name its time can double with each level of nesting. It takes no budget
//! and a thread cannot be stopped, so another thread watches it.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use crate::report::status::{Failure, tell};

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

/// Does some work on this name.
pub fn watched<T>(name: &str, work: impl FnOnce() -> T) -> T {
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
