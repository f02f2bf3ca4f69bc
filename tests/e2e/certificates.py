"""Certificates for a server on loopback, made with the openssl command."""

import dataclasses
import pathlib
import ssl
import subprocess

ELLIPTIC, RSA = ("ec", "-pkeyopt", "ec_paramgen_curve:P-256"), ("rsa:2048",)


@dataclasses.dataclass
class Pair:
    certificate: pathlib.Path
    key: pathlib.Path

    @property
    def der(self):
        return ssl.PEM_cert_to_DER_cert(self.certificate.read_text())


def make_pair(folder, name, issuer=None, kind=ELLIPTIC):
    """It is good for 127.0.0.1 and for signing others. Without an issuer, it signs itself."""
    pair = Pair(folder / f"{name}.pem", folder / f"{name}.key")
    subprocess.run(["openssl", "req", "-x509", "-newkey", *kind, "-nodes", "-days", "2", "-subj", f"/CN={name}",
                    "-addext", "subjectAltName=IP:127.0.0.1", "-addext", "keyUsage=digitalSignature,keyCertSign",
                    *(["-CA", issuer.certificate, "-CAkey", issuer.key] if issuer else []),
                    "-out", pair.certificate, "-keyout", pair.key], check=True, capture_output=True)
    return pair
