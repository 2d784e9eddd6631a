//! Joining scoped threads.

use std::thread::ScopedJoinHandle;

/// Waits for the result of `thread`, and propagates its panic.
pub fn join_thread<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
