//! Cargo locks a target directory, so tests that shared one would take turns.

use std::path::PathBuf;
use std::sync::Mutex;

use crate::repository;

/// How many threads use each directory. More directories would each build the dependencies again.
static USERS: Mutex<[usize; 2]> = Mutex::new([0; 2]);

struct Lane(usize);

thread_local! {
    static LANE: Lane = {
        let mut users = USERS.lock().unwrap();
        let emptiest = (0..users.len()).min_by_key(|&lane| users[lane]).unwrap();
        users[emptiest] += 1;
        Lane(emptiest)
    };
}

impl Drop for Lane {
    fn drop(&mut self) {
        USERS.lock().unwrap()[self.0] -= 1;
    }
}

/// The same one for all of a test's projects.
pub fn target_directory() -> PathBuf {
    LANE.with(|lane| repository().join(format!("target/projects/{}", lane.0)))
}
