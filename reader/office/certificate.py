"""The certificate for TLS: the office's own, or one that is made here and kept for this computer."""

import os
import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple

import typer
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from formkit.errors import InputError

LIFE = timedelta(days=397)
"""Apple's browsers refuse a certificate that lives much longer."""

RENEWED_BEFORE = timedelta(days=14)
CLOCKS_DIFFER = timedelta(days=2)


class Certificate(NamedTuple):
    file: Path
    key: Path | None
    """None if it is in `file`."""

    fingerprint: str
    self_made: bool


def _first_in(file: Path) -> x509.Certificate:
    return x509.load_pem_x509_certificates(file.read_bytes())[0]


def _fingerprint(file: Path) -> str:
    return _first_in(file).fingerprint(hashes.SHA256()).hex(" ").upper()


def given_certificate(file: Path, key: Path | None) -> Certificate:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(file, key, password="")
        return Certificate(file, key, _fingerprint(file), self_made=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot use the certificate {file}. Give it and its own key as PEM files without a password, "
            "or leave both out to have one made."
        ) from error


def own_certificate(addresses: list[str]) -> Certificate:
    """It lies with the user's settings, since results folders get passed around.

    It stays when the addresses change, so that the fingerprint which people have compared stays too.
    """
    file = Path(typer.get_app_dir("formkit", roaming=False), "serve.pem")
    try:
        lasts = _first_in(file).not_valid_after_utc - datetime.now(UTC) > RENEWED_BEFORE
    except (FileNotFoundError, ValueError):
        lasts = False
    if not lasts:
        file.parent.mkdir(parents=True, exist_ok=True)
        with open(file, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as private:
            private.write(_new_pem(addresses))
    return Certificate(file, None, _fingerprint(file), self_made=True)


def _new_pem(addresses: list[str]) -> bytes:
    key, start = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC) - CLOCKS_DIFFER
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "formkit")])
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), x509.random_serial_number(), start, start + LIFE
        )
        .add_extension(x509.SubjectAlternativeName(map(_as_name, addresses)), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    return certificate.public_bytes(pem) + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)


def _as_name(address: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(address))
    except ValueError:
        return x509.DNSName(address.encode("idna").decode())
