//! What may cross between Java and Rust: checked buffers in, a status out.

use std::panic::{catch_unwind, AssertUnwindSafe};
use std::slice;

/// `Library.java` holds the same numbers.
#[repr(i32)]
#[derive(Debug, PartialEq)]
pub enum Status {
    Ok = 0,
    /// The key or the signature is invalid.
    Refused = 1,
    /// A null pointer, a wrong length, an unknown parameter set or the wrong kind of key.
    BadArgument = 2,
    /// AWS-LC failed, or the call panicked.
    Failed = 3,
}

pub type Outcome<T = ()> = Result<T, Status>;

/// A panic that reached the JVM's frames would abort the process.
pub fn guarded(call: impl FnOnce() -> Outcome) -> Status {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => Status::Ok,
        Ok(Err(status)) => status,
        Err(_) => Status::Failed,
    }
}

pub fn require(condition: bool) -> Outcome {
    condition.then_some(()).ok_or(Status::BadArgument)
}

pub unsafe fn input<'a>(start: *const u8, len: usize) -> Outcome<&'a [u8]> {
    if len == 0 {
        return Ok(&[]);
    }
    require(!start.is_null() && isize::try_from(len).is_ok())?;
    Ok(unsafe { slice::from_raw_parts(start, len) })
}

pub unsafe fn output<'a>(start: *mut u8, len: usize) -> Outcome<&'a mut [u8]> {
    require(!start.is_null() && isize::try_from(len).is_ok())?;
    Ok(unsafe { slice::from_raw_parts_mut(start, len) })
}
