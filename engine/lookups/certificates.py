"""A secure connection that cannot be verified is not a fault of the network."""

import aiohttp


def unverified(service: str, error: aiohttp.ClientConnectorCertificateError) -> str:
    reason = getattr(error.certificate_error, "verify_message", "no reason given")
    return (
        f"The certificate of {service} could not be verified ({reason}). Ringo's machine may lack "
        "root certificates: on macOS run Python's Install Certificates.command, and elsewhere "
        "install ca-certificates or set SSL_CERT_FILE."
    )
