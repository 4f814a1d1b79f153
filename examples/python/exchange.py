"""Enrols a user, logs in, sends a key to another user, and waits for one in return.

Usage: exchange.py SUBJECT PEER_SERIAL, with the PQTRUST_* variables of a stack.
It follows docs/reference/protocol.md and shares no code with pqtrust. Its keys last only for the run.
"""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import mldsa, mlkem
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.keywrap import aes_key_unwrap, aes_key_wrap
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat, load_der_public_key

from evidence import Certified, payload, same_user, verify_user
from wire import Field, Json, Message, RefusedError, call, der, encode, kdf, mac, require, sha256, transcript, unbase64

T = TypeVar("T")
DAY = 86_400
ML_DSA_65 = der(0x30, der(0x06, bytes.fromhex("608648016503040312")))
STATEMENT_OF_POSSESSION = der(0x06, bytes.fromhex("2b0601040181ac600201"))


def eventually(attempt: Callable[[], T | None]) -> T:
    """Waits for something to come from the ledger."""
    for _ in range(1200):
        try:
            if result := attempt():
                return result
        except RefusedError as refusal:
            if refusal.code not in ("unknown-certificate", "stale-status"):
                raise
        time.sleep(0.2)
    raise TimeoutError("the ledger did not answer in 4 minutes")


def public(key: mldsa.MLDSA65PrivateKey | mlkem.MLKEM768PrivateKey) -> bytes:
    return key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)


def encapsulate(key: object) -> tuple[bytes, bytes]:
    if not isinstance(key, mlkem.MLKEM768PublicKey | mlkem.MLKEM1024PublicKey):
        raise TypeError("this client sends only to ML-KEM-768 and ML-KEM-1024")
    return key.encapsulate()


def certified(issued: Json) -> Certified:
    return Certified(*x509.load_pem_x509_certificates(issued["pem"].encode())[:2])


def at(seconds: int) -> bytes:
    return encode({1: seconds})


def context_cipher(key: bytes, envelope_id: bytes) -> AESGCM:
    return AESGCM(kdf(key, transcript("envelope context", envelope_id)))


def encrypt_context(key: bytes, envelope_id: bytes, context: str) -> bytes:
    marked = context.encode() + b"\x80"
    return context_cipher(key, envelope_id).encrypt(bytes(12), marked + bytes(-len(marked) % 256), None)


def decrypt_context(key: bytes, envelope: Message) -> str:
    marked = context_cipher(key, envelope[1]).decrypt(bytes(12), envelope[9], None).rstrip(b"\0")
    require(marked.endswith(b"\x80"), "the context's padding")
    return marked[:-1].decode()


class User:
    """A user who is enrolled and logged in once it is made."""

    def __init__(self, subject: str) -> None:
        self.root = x509.load_pem_x509_certificate(Path(os.environ["PQTRUST_TRUST"]).read_bytes())
        self.identity_key = mldsa.MLDSA65PrivateKey.generate()
        self.kem_key = mlkem.MLKEM768PrivateKey.generate()
        self.prekeys: dict[bytes, mlkem.MLKEM768PrivateKey] = {}
        self.token = ""
        self.identity, self.kem = self.enrol(x509.Name.from_rfc4514_string(subject))
        self.consortium, self.token = eventually(self.log_in)
        eventually(lambda: self.kex(f"users/{self.identity.serial}").get("kem"))

    def kex(self, path: str, body: Json | None = None) -> Json:
        return call(f"{os.environ['PQTRUST_KEX_URL']}/v1/{path}", self.token, body)

    def request(self, subject: x509.Name, key: bytes, attributes: bytes = b"") -> bytes:
        info = der(0x30, der(0x02, b"\0"), subject.public_bytes(), key, der(0xA0, attributes))
        return der(0x30, info, ML_DSA_65, der(0x03, b"\0", self.identity_key.sign(info)))

    def enrol(self, subject: x509.Name) -> tuple[Certified, Certified]:
        ca = f"{os.environ['PQTRUST_CA_URL']}/v1"
        csr = self.request(subject, public(self.identity_key))
        identity = certified(call(f"{ca}/certificates", os.environ["PQTRUST_TOKEN"], {"csr": csr}))

        own = identity.certificate
        serial = der(0x02, own.serial_number.to_bytes(own.serial_number.bit_length() // 8 + 1, "big"))
        statement = der(0x30, der(0x30, own.issuer.public_bytes(), serial))
        attribute = der(0x30, STATEMENT_OF_POSSESSION, der(0x31, statement))
        csr = self.request(own.subject, public(self.kem_key), attribute)
        challenge = call(f"{ca}/enrollments", body={"csr": csr})
        ciphertext = unbase64(challenge["ciphertext"])
        key = kdf(self.kem_key.decapsulate(ciphertext), transcript("kem possession", 1, ciphertext))
        kem = call(f"{ca}/enrollments/{challenge['id']}/answer", body={"answer": mac(key, csr)})
        return identity, certified(kem)

    def log_in(self) -> tuple[str, str]:
        audience = os.environ.get("PQTRUST_KEX_AUDIENCE", "kex-service")
        url = urlsplit(os.environ["PQTRUST_KEX_URL"])
        if url.hostname in ("localhost", "127.0.0.1", "::1"):  # A tunnel, if its other end is named.
            url = urlsplit(os.environ.get("PQTRUST_KEX_PUBLIC_URL") or url.geturl())
        port = "" if url.port else {"http": ":80", "https": ":443"}[url.scheme]
        service = f"{url.scheme}://{url.netloc.lower()}{port}{url.path.rstrip('/')}"
        login = self.kex("logins", {"serial": self.identity.serial, "audience": audience, "service": service})
        nonce = unbase64(login["nonce"])
        challenge = transcript("login challenge", login["id"], nonce, audience, self.identity.hash, service)
        signature = self.identity_key.sign(transcript("login", 2, login["consortium"], challenge))
        answer = self.kex(f"logins/{login['id']}/answer", {"signature": signature})
        return login["consortium"], answer["token"]

    def signed(self, purpose: str, content: bytes, version: int = 1) -> Json:
        signature = self.identity_key.sign(transcript(purpose, version, self.consortium, content))
        return {"version": version, "payload": content, "signature": signature}

    def anchored(self, path: str) -> Json:
        answer = eventually(lambda: found if (found := self.kex(path))["anchor"]["state"] != "pending" else None)
        require(answer["anchor"]["state"] == "anchored", f"that {path} is on the ledger")
        return answer

    def devices(self, serial: str) -> list[tuple[Certified, Certified]]:
        """The identity and the KEM certificate of each device of the user who holds this identity."""
        user = self.kex(f"users/{serial}?devices=true")
        others = user.get("otherDevices", [])
        require(all(each["evidence"]["consortium"] == self.consortium for each in (user, *others)), "the consortium")
        named = verify_user(user, serial, self.root)
        found = [verify_user(other, other["identity"]["serial"], self.root) for other in others]
        require(all(same_user(identity, named[0]) for identity, _ in found), "that the devices are one user's")
        return [named, *found]

    def wrapping_key(self, version: int, secrets: bytes, envelope: Message, entry: Message) -> bytes:
        context = envelope[5] if version == 1 else envelope[9]
        header = envelope[1], envelope[3], envelope.seconds(4), envelope.seconds(8), context, envelope[6]
        covered = transcript("envelope entry", version, self.consortium, *header, *(entry[n] for n in (2, 3, 4, 5)))
        return kdf(secrets, transcript("key wrap", sha256(covered)))

    def publish_prekey(self) -> None:
        prekey, now = mlkem.MLKEM768PrivateKey.generate(), int(time.time())
        self.prekeys[sha256(transcript("prekey id", self.kem.hash, public(prekey)))] = prekey
        batch: dict[int, Field] = {
            1: self.kem.id,
            2: self.kem.hash,
            3: at(now),
            4: at(now + 120 * DAY),
            5: public(prekey),
            6: 1,
        }
        self.kex("prekeys", {"batch": self.signed("prekey batch", encode(batch))})
        self.anchored(f"prekeys?serial={self.kem.serial}")

    def entry(self, identity: Certified, kem: Certified, key: bytes, header: Message) -> dict[int, Field] | None:
        """Wraps the key for one device, if it has a one-time or a fallback prekey."""
        offer = self.kex(f"prekeys/{kem.serial}?issuerKeyHash={kem.issuer_key_hash.hex()}")
        if "batch" not in offer:
            print("Left out", identity.serial, "which has no prekey", file=sys.stderr)
            return None
        batch = payload(offer["batch"], "prekey batch", self.consortium, identity.certificate)
        prekeys = {sha256(transcript("prekey id", kem.hash, spki)): spki for spki in batch.repeated[5]}
        prekey_id = unbase64(offer["id"])
        fallback = batch.numbers[8] if prekeys[prekey_id] == batch.repeated[5][-1] else 0
        expires_at = batch.seconds(9 if fallback and batch[9] else 4)
        require(batch[2] == kem.hash and expires_at >= header.seconds(8), "the prekey's batch")

        secret, ciphertext = encapsulate(kem.certificate.public_key())
        prekey_secret, prekey_ciphertext = encapsulate(load_der_public_key(prekeys[prekey_id]))
        entry: dict[int, Field] = {1: kem.id, 2: kem.hash, 3: ciphertext, 4: prekey_id, 5: prekey_ciphertext}
        wrapping_key = self.wrapping_key(2, secret + prekey_secret, header, Message(encode(entry)))
        return entry | {6: aes_key_wrap(wrapping_key, key), 7: fallback}

    def send(self, serial: str, context: str) -> bytes:
        """Sends a key to a user's devices with forward secrecy, or not at all."""
        key, envelope_id, now = os.urandom(32), os.urandom(16), int(time.time())
        commitment = mac(key, transcript("key commitment", envelope_id))
        fields: dict[int, Field] = {1: envelope_id, 2: self.identity.id, 3: self.identity.hash}
        fields |= {4: at(now), 6: commitment, 8: at(now + DAY), 9: encrypt_context(key, envelope_id, context)}
        header = encode(fields)
        entries = [entry for device in self.devices(serial) if (entry := self.entry(*device, key, Message(header)))]
        require(len(entries) > 0, "that the recipient has a prekey")
        envelope = header + b"".join(encode({7: encode(each | {8: int(n > 0)})}) for n, each in enumerate(entries))

        self.kex("exchanges", {"envelope": self.signed("envelope", envelope, version=2)})
        on_ledger = self.anchored(f"exchanges/{envelope_id.hex()}")["envelope"]["payload"]
        require(unbase64(on_ledger) == envelope, "that the anchored envelope is ours")
        return key

    def receive(self, envelope_id: str, sender_serial: str) -> tuple[bytes, str]:
        """Returns the key and its context, if it is from a device of that sender."""
        exchange = self.anchored(f"exchanges/{envelope_id}")
        sender = next((own for own, _ in self.devices(sender_serial) if own.serial == exchange["sender"]), None)
        if sender is None:
            raise RefusedError("wrong-sender", f"envelope {envelope_id} is from no device of that user")
        signed = exchange["envelope"]
        envelope = payload(signed, "envelope", self.consortium, sender.certificate)
        require(envelope[1].hex() == envelope_id and envelope[3] == sender.hash, "the envelope")
        require(time.time() < envelope.seconds(8), "that the envelope has not expired")
        entry = next(e for e in map(Message, envelope.repeated[7]) if e[2] == self.kem.hash)
        secrets = self.kem_key.decapsulate(entry[3])
        if entry[4]:
            secrets += self.prekeys[entry[4]].decapsulate(entry[5])
        key = aes_key_unwrap(self.wrapping_key(signed["version"], secrets, envelope, entry), entry[6])
        require(mac(key, transcript("key commitment", envelope[1])) == envelope[6], "the commitment")
        context = envelope[5].decode() if signed["version"] == 1 else decrypt_context(key, envelope)

        # A real client stores the key here, before its prekey is gone.
        self.prekeys.pop(entry[4], None)
        tag = mac(kdf(key, transcript("key confirmation", envelope[1])), self.identity.hash)
        confirmation = self.signed(
            "confirmation", encode({1: envelope[1], 2: self.identity.id, 3: at(int(time.time())), 4: tag})
        )
        self.kex(f"exchanges/{envelope_id}/confirmation", {"confirmation": confirmation})
        return key, context


def report(what: str, key: bytes) -> None:
    print(what, "the key with the fingerprint", mac(key, transcript("key fingerprint"))[:16].hex(), flush=True)


def main(subject: str, peer: str) -> None:
    user = User(subject)
    user.publish_prekey()
    print("Enrolled as", user.identity.serial)
    report("Sent", user.send(peer, "from Python"))
    serials = [identity.serial for identity, _ in user.devices(peer)]
    reply = eventually(lambda: next((e for e in user.kex("exchanges")["exchanges"] if e["sender"] in serials), None))
    key, context = user.receive(reply["id"], peer)
    report("Received", key)
    print(f"It is for {context!r}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        main(sys.argv[1], sys.argv[2].lower())
    except RefusedError as refused:
        sys.exit(f"refused: {refused}")
