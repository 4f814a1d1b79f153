"""Verifies a user against a pinned root, as docs/reference/protocol.md describes under "Verifying a user"."""

import time
from dataclasses import dataclass

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import mldsa
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from wire import Json, Message, encode, require, sha256, transcript, unbase64

MAX_STATUS_AGE = 300
NEWEST_VERSIONS = {"envelope": 2, "prekey batch": 2}
BINDING = x509.ObjectIdentifier("1.3.6.1.5.5.7.1.36")


@dataclass(frozen=True)
class Certified:
    """A certificate, and its issuer's."""

    certificate: x509.Certificate
    issuer: x509.Certificate

    @property
    def serial(self) -> str:
        digits = f"{self.certificate.serial_number:x}"
        return digits.zfill(len(digits) + len(digits) % 2)

    @property
    def hash(self) -> bytes:
        return sha256(self.certificate.public_bytes(Encoding.DER))

    @property
    def issuer_key_hash(self) -> bytes:
        key = self.issuer.public_key()
        return sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo))

    @property
    def id(self) -> bytes:
        return encode({1: self.issuer_key_hash, 2: self.serial})


def payload(signed: Json, purpose: str, consortium: str, signer: x509.Certificate) -> Message:
    """Returns what was signed, if the signature verifies."""
    content = unbase64(signed["payload"])
    require(1 <= signed["version"] <= NEWEST_VERSIONS.get(purpose, 1), f"this version of the {purpose}")
    message = transcript(purpose, signed["version"], consortium, content)
    _verify(signer, unbase64(signed["signature"]), message)
    return Message(content)


def verify_user(user: Json, serial: str, root: x509.Certificate) -> tuple[Certified, Certified]:
    """Returns the identity and the KEM certificate."""
    identity = _verify_chain(user["evidence"], serial, root)
    kem = _verify_chain(user["evidence"], user["kem"]["serial"], root)
    extensions = kem.certificate.extensions
    binding = extensions.get_extension_for_oid(BINDING).value.public_bytes()
    require(binding.endswith(identity.hash), "the KEM certificate's binding")
    require(extensions.get_extension_for_class(x509.KeyUsage).value.key_encipherment, "its usage")
    require(kem.certificate.subject == identity.certificate.subject, "its subject")
    require(_user_id(kem) == _user_id(identity), "its user id")
    return identity, kem


def same_user(one: Certified, other: Certified) -> bool:
    """For two identities under the pinned root."""
    return _user_id(one) == _user_id(other) and one.certificate.subject == other.certificate.subject


def _user_id(holder: Certified) -> x509.OtherName:
    names = holder.certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName)
    others = names.value.get_values_for_type(x509.OtherName)
    return next(name for name in others if name.type_id.dotted_string == "1.3.6.1.5.5.7.8.3")


def _verify(signer: x509.Certificate, signature: bytes, message: bytes) -> None:
    key = signer.public_key()
    if not isinstance(key, mldsa.MLDSA44PublicKey | mldsa.MLDSA65PublicKey | mldsa.MLDSA87PublicKey):
        raise TypeError("this client verifies only ML-DSA")
    key.verify(signature, message)


def _verify_chain(evidence: Json, serial: str, root: x509.Certificate) -> Certified:
    records = {record["id"]["serial"]: record for record in evidence["certificates"]}
    chain: list[Certified] = []
    while not chain or chain[-1].certificate != root:
        require(len(chain) < len(records), "that the chain ends at the pinned root")
        above = records[serial]["issuer"]["serial"]
        own, issuer = (x509.load_der_x509_certificate(unbase64(records[s]["der"])) for s in (serial, above))
        link = Certified(own, issuer)
        _verify(issuer, own.signature, own.tbs_certificate_bytes)
        limits = issuer.extensions.get_extension_for_class(x509.BasicConstraints).value
        below = len(chain) - (own == issuer)
        require(limits.ca and (limits.path_length is None or below <= limits.path_length), "the issuer")
        require(link.serial == serial and own.issuer == issuer.subject, "the chain's names")
        start, end = own.not_valid_before_utc.timestamp(), own.not_valid_after_utc.timestamp()
        require(start <= time.time() <= end, f"that {serial} is valid now")
        _verify_status(evidence, link, above)
        chain.append(link)
        serial = above
    return chain[0]


def _verify_status(evidence: Json, link: Certified, issuer_serial: str) -> None:
    def signer(signed: Json) -> str:
        return Message(Message(unbase64(signed["payload"]))[1])[2].decode()

    signed = next(beat for beat in evidence["heartbeats"] if signer(beat) == issuer_serial)
    heartbeat = payload(signed, "heartbeat", evidence["consortium"], link.issuer)
    require(abs(time.time() - heartbeat.seconds(2)) <= MAX_STATUS_AGE, "that the status is fresh")
    gap = next(p["gap"] for p in evidence["proofs"] if p["certificate"]["serial"] == link.serial)
    below, above = unbase64(gap["below"]), unbase64(gap["above"])
    key = sha256(transcript("status key", f"{link.serial}/{link.issuer_key_hash.hex()}"))

    node = sha256(b"\0" + transcript("status gap", below, above))
    index, last = gap["index"], gap["treeSize"] - 1
    for sibling in map(unbase64, gap["path"]):
        while index == last and index and index % 2 == 0:
            index, last = index // 2, last // 2
        node = sha256(b"\1" + (sibling + node if index % 2 else node + sibling))
        index, last = index // 2, last // 2
    proven = below < key < above and last == 0 and node == heartbeat[4]
    require(proven, f"that {link.serial} is not revoked")
