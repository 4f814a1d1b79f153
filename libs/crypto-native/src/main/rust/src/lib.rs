//! ML-DSA and ML-KEM from AWS-LC, behind a C interface for Java.
//!
//! Every function returns a [`Status`], and writes its outputs only on success. A parameter set is
//! named by its number: 44, 65 or 87, and 512, 768 or 1024.
//!
//! # Safety
//!
//! Each pointer addresses as many bytes as the length after it, and no output overlaps another
//! argument. A key comes from `pqtrust_load`, and is freed once, when no call is using it.
#![allow(clippy::missing_safety_doc)] // One contract covers every function: see above.
#![deny(unsafe_op_in_unsafe_fn)]

mod boundary;
mod dsa;
mod kem;
#[cfg(test)]
mod tests;

pub use boundary::Status;
use boundary::{guarded, input, output};

/// A private key, which threads may share. AWS-LC wipes it when it is dropped.
pub enum Key {
    Signing(dsa::SigningKey),
    Decapsulation(kem::DecapsulationKey),
}

/// Loads an ML-DSA seed, or an expanded key of either algorithm, and writes its public key.
#[no_mangle]
pub unsafe extern "C" fn pqtrust_load(
    set: u32,
    private: *const u8,
    private_len: usize,
    public: *mut u8,
    public_len: usize,
    key: Option<&mut *mut Key>,
) -> Status {
    guarded(|| {
        let (private, public) =
            unsafe { (input(private, private_len)?, output(public, public_len)?) };
        let key = key.ok_or(Status::BadArgument)?;
        let loaded = if dsa::has(set) {
            Key::Signing(dsa::SigningKey::load(set, private, public)?)
        } else {
            Key::Decapsulation(kem::DecapsulationKey::load(set, private, public)?)
        };
        *key = Box::into_raw(Box::new(loaded));
        Ok(())
    })
}

#[no_mangle]
pub unsafe extern "C" fn pqtrust_free(key: Option<Box<Key>>) -> Status {
    guarded(|| {
        drop(key);
        Ok(())
    })
}

/// Signs with an empty context and fresh randomness.
#[no_mangle]
pub unsafe extern "C" fn pqtrust_sign(
    key: Option<&Key>,
    message: *const u8,
    message_len: usize,
    signature: *mut u8,
    signature_len: usize,
) -> Status {
    guarded(|| {
        let Some(Key::Signing(key)) = key else {
            return Err(Status::BadArgument);
        };
        let message = unsafe { input(message, message_len) }?;
        key.sign(message, unsafe { output(signature, signature_len) }?)
    })
}

#[no_mangle]
pub unsafe extern "C" fn pqtrust_verify(
    set: u32,
    public: *const u8,
    public_len: usize,
    message: *const u8,
    message_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> Status {
    guarded(|| {
        dsa::verify(
            set,
            unsafe { input(public, public_len) }?,
            unsafe { input(message, message_len) }?,
            unsafe { input(signature, signature_len) }?,
        )
    })
}

#[no_mangle]
pub unsafe extern "C" fn pqtrust_encapsulate(
    set: u32,
    public: *const u8,
    public_len: usize,
    ciphertext: *mut u8,
    ciphertext_len: usize,
    secret: *mut u8,
    secret_len: usize,
) -> Status {
    guarded(|| {
        kem::encapsulate(
            set,
            unsafe { input(public, public_len) }?,
            unsafe { output(ciphertext, ciphertext_len) }?,
            unsafe { output(secret, secret_len) }?,
        )
    })
}

#[no_mangle]
pub unsafe extern "C" fn pqtrust_decapsulate(
    key: Option<&Key>,
    ciphertext: *const u8,
    ciphertext_len: usize,
    secret: *mut u8,
    secret_len: usize,
) -> Status {
    guarded(|| {
        let Some(Key::Decapsulation(key)) = key else {
            return Err(Status::BadArgument);
        };
        let ciphertext = unsafe { input(ciphertext, ciphertext_len) }?;
        key.decapsulate(ciphertext, unsafe { output(secret, secret_len) }?)
    })
}
