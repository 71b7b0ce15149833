"""Files that only their owner may read: keys, passwords, briefs and transcripts."""

import errno
import os
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes

from moot.errors import BadFile
from moot_agents.storage.disk import write_in_place, write_private
from moot_protocols.record import Signer

_DESCRIPTOR_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


def is_stream(path: Path) -> bool:
    """Whether a path is a pipe or a device, or names an open descriptor as /dev/stdout does."""
    if path.is_file():
        return path.absolute().parent in _DESCRIPTOR_FOLDERS
    return path.exists() and not path.is_dir()


def write_private_output(path: Path, content: bytes) -> None:
    """As `write_private`, to a path that a user gave, which may be a link or a stream."""
    if is_stream(path):
        with path.open("ab") as stream:  # a redirected /dev/stdout keeps what it holds
            stream.write(content)
        return
    try:
        write_private(Path(os.path.realpath(path)), content)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EBUSY, errno.EROFS) or not path.is_file():
            raise
        # The file cannot be replaced: its folder is read-only, or it is mounted on its own.
        path.chmod(0o600)
        write_in_place(path, content)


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
