"""Files that only their owner may read: keys, passwords and briefs."""

import os
import tempfile
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes

from moot.errors import BadFile
from moot_protocols.record import Signer


def write_private(path: Path, content: bytes) -> None:
    """Write a file whole or not at all."""
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).replace(path)


def signer_at(path: Path) -> Signer:
    """The signing key in a PEM file, which is made if it is missing."""
    try:
        if not path.exists():
            write_private(path, pem_of(Signer().private_key))
        return signer_from(path.read_bytes())
    except OSError as error:
        raise BadFile(str(path), None, str(error.strerror).lower()) from None
    except (ValueError, TypeError):
        raise BadFile(str(path), None, "this is not a signing key from `moot key`") from None


def pem_of(key: PrivateKeyTypes) -> bytes:
    pem, pkcs8 = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    return key.private_bytes(pem, pkcs8, serialization.NoEncryption())


def signer_from(pem: bytes) -> Signer:
    key = serialization.load_pem_private_key(pem, None)
    if not isinstance(key, Ed25519PrivateKey):
        raise TypeError("not an Ed25519 key")
    return Signer(key)
