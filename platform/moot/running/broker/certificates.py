"""A private authority and one server certificate, made afresh."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from moot.files.private import pem_of
from moot_agents.storage.disk import write_in_place, write_private

CA, CERTIFICATE, KEY = "ca.pem", "server.pem", "server.key"


def issue(folder: Path, domain: str, days: int = 825) -> None:
    """Write `CA`, `CERTIFICATE` and `KEY`. The authority's key is discarded, so signs no more."""
    authority, server = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    issuer, now = _name("Moot authority"), datetime.now(UTC)

    def certify(name: x509.Name, key: ec.EllipticCurvePrivateKey, use: x509.ExtensionType) -> bytes:
        public, signer = key.public_key(), authority.public_key()
        builder = (
            x509.CertificateBuilder(issuer, name, public, x509.random_serial_number())
            .not_valid_before(now - timedelta(days=1))
            .not_valid_after(now + timedelta(days=days))
            .add_extension(x509.BasicConstraints(key is authority, None), critical=True)
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(public), critical=False)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(signer), False)
            .add_extension(use, critical=key is authority)
        )
        return builder.sign(authority, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)

    signs_certificates = x509.KeyUsage(False, False, False, False, False, True, False, False, False)
    names_domain = x509.SubjectAlternativeName([x509.DNSName(domain)])
    write_private(folder / KEY, pem_of(server))
    write_in_place(folder / CERTIFICATE, certify(_name(domain), server, names_domain))
    write_in_place(folder / CA, certify(issuer, authority, signs_certificates))


def _name(common_name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, common_name)])
