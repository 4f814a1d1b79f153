use super::*;
use aws_lc_rs::kem::{DecapsulationKey, ML_KEM_768};
use std::ptr::{null, null_mut};

fn load(set: u32, private: &[u8], public_len: usize) -> Result<(Box<Key>, Vec<u8>), Status> {
    let (mut public, mut key) = (vec![0; public_len], null_mut());
    let (from, to) = (private.as_ptr(), public.as_mut_ptr());
    match unsafe { pqtrust_load(set, from, private.len(), to, public_len, Some(&mut key)) } {
        Status::Ok => Ok((unsafe { Box::from_raw(key) }, public)),
        status => Err(status),
    }
}

fn sign(key: &Key, message: &[u8], len: usize) -> Result<Vec<u8>, Status> {
    let mut signature = vec![0; len];
    let to = signature.as_mut_ptr();
    match unsafe { pqtrust_sign(Some(key), message.as_ptr(), message.len(), to, len) } {
        Status::Ok => Ok(signature),
        status => Err(status),
    }
}

fn expanded_kem_key() -> Vec<u8> {
    let key = DecapsulationKey::generate(&ML_KEM_768).unwrap();
    key.key_bytes().unwrap().as_ref().to_vec()
}

#[test]
fn signatures_are_hedged_and_cover_the_message() {
    for (set, public_len, len) in [(44, 1312, 2420), (65, 1952, 3309), (87, 2592, 4627)] {
        let (key, public) = load(set, &[7; 32], public_len).unwrap();
        let signature = sign(&key, b"one", len).unwrap();
        assert_ne!(signature, sign(&key, b"one", len).unwrap());
        assert_eq!(dsa::verify(set, &public, b"one", &signature), Ok(()));
        assert_eq!(
            dsa::verify(set, &public, b"two", &signature),
            Err(Status::Refused)
        );
        assert_eq!(unsafe { pqtrust_free(Some(key)) }, Status::Ok);
    }
}

#[test]
fn decapsulation_recovers_the_secret() {
    let (key, public) = load(768, &expanded_kem_key(), 1184).unwrap();
    let (mut ciphertext, mut sent, mut received) = ([0; 1088], [0; 32], [1; 32]);
    kem::encapsulate(768, &public, &mut ciphertext, &mut sent).unwrap();
    let to = received.as_mut_ptr();
    let status = unsafe { pqtrust_decapsulate(Some(&key), ciphertext.as_ptr(), 1088, to, 32) };
    assert_eq!((status, received), (Status::Ok, sent));
}

#[test]
fn damaged_kem_keys_are_refused() {
    let mut expanded = expanded_kem_key();
    expanded[1152] ^= 1;
    assert_eq!(load(768, &expanded, 1184).err(), Some(Status::Refused));
    let unreduced = kem::encapsulate(768, &[0xff; 1184], &mut [0; 1088], &mut [0; 32]);
    assert_eq!(unreduced, Err(Status::Refused));
}

#[test]
fn every_length_is_checked() {
    let (signing, public) = load(65, &[7; 32], 1952).unwrap();
    let expanded = expanded_kem_key();
    let decapsulation = kem::DecapsulationKey::load(768, &expanded, &mut [0; 1184]).unwrap();
    for off in [-1, 1] {
        let wrong = |len: usize| vec![0; len.wrapping_add_signed(off)];
        let errors = [
            load(65, &wrong(32), 1952).err(),
            load(65, &wrong(4032), 1952).err(),
            load(65, &[7; 32], wrong(1952).len()).err(),
            load(768, &wrong(2400), 1184).err(),
            load(768, &expanded, wrong(1184).len()).err(),
            sign(&signing, b"", wrong(3309).len()).err(),
            dsa::verify(65, &wrong(1952), b"", &[0; 3309]).err(),
            dsa::verify(65, &public, b"", &wrong(3309)).err(),
            kem::encapsulate(768, &wrong(1184), &mut [0; 1088], &mut [0; 32]).err(),
            kem::encapsulate(768, &[0; 1184], &mut wrong(1088), &mut [0; 32]).err(),
            kem::encapsulate(768, &[0; 1184], &mut [0; 1088], &mut wrong(32)).err(),
            decapsulation.decapsulate(&wrong(1088), &mut [0; 32]).err(),
            decapsulation.decapsulate(&[0; 1088], &mut wrong(32)).err(),
        ];
        for (row, error) in errors.into_iter().enumerate() {
            assert_eq!(error, Some(Status::BadArgument), "row {row}");
        }
    }
}

#[test]
fn null_pointers_unknown_sets_and_the_wrong_kind_of_key_are_bad_arguments() {
    let (kem_key, _) = load(768, &expanded_kem_key(), 1184).unwrap();
    assert_eq!(sign(&kem_key, b"", 3309), Err(Status::BadArgument));
    assert_eq!(load(66, &[7; 32], 1952).err(), Some(Status::BadArgument));
    unsafe {
        assert_eq!(
            pqtrust_sign(None, null(), 0, null_mut(), 0),
            Status::BadArgument
        );
        assert_eq!(
            pqtrust_verify(65, null(), 1952, null(), 0, null(), 3309),
            Status::BadArgument
        );
        assert_eq!(pqtrust_free(None), Status::Ok);
    }
}

#[test]
fn a_panic_becomes_a_status() {
    assert_eq!(guarded(|| panic!("on purpose")), Status::Failed);
}
