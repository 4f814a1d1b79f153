//! ML-KEM (FIPS 203).

use crate::boundary::{require, Outcome, Status};
use aws_lc_rs::kem::{self, Algorithm, EncapsulationKey, ML_KEM_1024, ML_KEM_512, ML_KEM_768};

const SECRET_LEN: usize = 32;

struct Parameters {
    algorithm: &'static Algorithm,
    /// The size of a vector of polynomials, with which both kinds of key begin.
    vector_len: usize,
    ciphertext_len: usize,
}

impl Parameters {
    fn of(set: u32) -> Outcome<Self> {
        let (algorithm, vector_len, ciphertext_len) = match set {
            512 => (&ML_KEM_512, 768, 768),
            768 => (&ML_KEM_768, 1152, 1088),
            1024 => (&ML_KEM_1024, 1536, 1568),
            _ => return Err(Status::BadArgument),
        };
        Ok(Self {
            algorithm,
            vector_len,
            ciphertext_len,
        })
    }

    fn public_len(&self) -> usize {
        self.vector_len + 32
    }
}

pub struct DecapsulationKey {
    key: kem::DecapsulationKey,
    ciphertext_len: usize,
}

impl DecapsulationKey {
    /// An expanded key is the secret vector, the public key, its hash and the rejection secret.
    pub fn load(set: u32, expanded: &[u8], public: &mut [u8]) -> Outcome<Self> {
        let set = Parameters::of(set)?;
        require(public.len() == set.public_len())?;
        require(expanded.len() == set.vector_len + set.public_len() + 64)?;
        let key =
            kem::DecapsulationKey::new(set.algorithm, expanded).map_err(|_| Status::Refused)?;
        // AWS-LC checks a key only when it is used, so use it now.
        key.decapsulate(vec![0; set.ciphertext_len].as_slice().into())
            .map_err(|_| Status::Refused)?;
        public.copy_from_slice(&expanded[set.vector_len..][..set.public_len()]);
        Ok(Self {
            key,
            ciphertext_len: set.ciphertext_len,
        })
    }

    pub fn decapsulate(&self, ciphertext: &[u8], secret: &mut [u8]) -> Outcome {
        require(ciphertext.len() == self.ciphertext_len && secret.len() == SECRET_LEN)?;
        let shared = self
            .key
            .decapsulate(ciphertext.into())
            .map_err(|_| Status::Refused)?;
        secret.copy_from_slice(shared.as_ref());
        Ok(())
    }
}

pub fn encapsulate(set: u32, public: &[u8], ciphertext: &mut [u8], secret: &mut [u8]) -> Outcome {
    let set = Parameters::of(set)?;
    require(public.len() == set.public_len())?;
    require(ciphertext.len() == set.ciphertext_len && secret.len() == SECRET_LEN)?;
    let key = EncapsulationKey::new(set.algorithm, public).map_err(|_| Status::Refused)?;
    let (sealed, shared) = key.encapsulate().map_err(|_| Status::Refused)?;
    ciphertext.copy_from_slice(sealed.as_ref());
    secret.copy_from_slice(shared.as_ref());
    Ok(())
}
