//! ML-DSA (FIPS 204).

use crate::boundary::{require, Outcome, Status};
use aws_lc_rs::signature::{
    KeyPair, PqdsaKeyPair, PqdsaSigningAlgorithm, VerificationAlgorithm, ML_DSA_44_SIGNING,
    ML_DSA_65_SIGNING, ML_DSA_87_SIGNING,
};

struct Parameters {
    algorithm: &'static PqdsaSigningAlgorithm,
    expanded_len: usize,
    last_oid_arc: u8,
}

fn parameters(set: u32) -> Outcome<Parameters> {
    let (algorithm, expanded_len, last_oid_arc) = match set {
        44 => (&ML_DSA_44_SIGNING, 2560, 17),
        65 => (&ML_DSA_65_SIGNING, 4032, 18),
        87 => (&ML_DSA_87_SIGNING, 4896, 19),
        _ => return Err(Status::BadArgument),
    };
    Ok(Parameters {
        algorithm,
        expanded_len,
        last_oid_arc,
    })
}

pub fn has(set: u32) -> bool {
    parameters(set).is_ok()
}

pub struct SigningKey(PqdsaKeyPair);

impl SigningKey {
    pub fn load(set: u32, private: &[u8], public: &mut [u8]) -> Outcome<Self> {
        let Parameters {
            algorithm,
            expanded_len,
            ..
        } = parameters(set)?;
        require(public.len() == algorithm.public_key_len())?;
        let pair = if private.len() == algorithm.seed_len() {
            PqdsaKeyPair::from_seed(algorithm, private)
        } else {
            require(private.len() == expanded_len)?;
            PqdsaKeyPair::from_raw_private_key(algorithm, private)
        }
        .map_err(|_| Status::Refused)?;
        public.copy_from_slice(pair.public_key().as_ref());
        Ok(Self(pair))
    }

    pub fn sign(&self, message: &[u8], signature: &mut [u8]) -> Outcome {
        require(signature.len() == self.0.algorithm().signature_len())?;
        self.0
            .sign(message, signature)
            .map_err(|_| Status::Failed)?;
        Ok(())
    }
}

pub fn verify(set: u32, public: &[u8], message: &[u8], signature: &[u8]) -> Outcome {
    let Parameters {
        algorithm,
        last_oid_arc,
        ..
    } = parameters(set)?;
    require(public.len() == algorithm.public_key_len())?;
    require(signature.len() == algorithm.signature_len())?;
    algorithm
        .verification_algorithm()
        .verify_sig(&key_info(last_oid_arc, public), message, signature)
        .map_err(|_| Status::Refused)
}

/// Wraps a key as a SubjectPublicKeyInfo. Given bare bytes, aws-lc-rs guesses their format, and a
/// key's owner can choose its first 32 bytes so that the guess is wrong.
fn key_info(last_oid_arc: u8, public: &[u8]) -> Vec<u8> {
    const ALGORITHM: [u8; 12] = [0x30, 11, 0x06, 9, 0x60, 0x86, 0x48, 1, 101, 3, 4, 3];
    let header = |tag: u8, len: usize| [tag, 0x82, (len >> 8) as u8, len as u8];
    let bit_string = header(0x03, 1 + public.len());
    let content = [&ALGORITHM[..], &[last_oid_arc], &bit_string, &[0], public].concat();
    [&header(0x30, content.len())[..], &content].concat()
}
