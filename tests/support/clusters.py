"""A real Dask cluster on the loopback address, with each worker in a process of its own."""

import datetime
import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

from fivetribes.cluster import client

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def dask_cluster(folder, workers=2, certificate=None):
    contact, started, address = folder / "scheduler.json", [], None
    secured = ["--protocol", "tls", "--tls-ca-file", certificate, "--tls-cert", certificate]

    def start(kind, *options):
        command = [sys.executable, "-m", f"distributed.cli.dask_{kind}", *LOOPBACK, *options]
        command += ["--scheduler-file", contact, *(secured if certificate else ())]
        environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
        with (folder / f"{kind}.log").open("a") as log:
            started.append(subprocess.Popen(command, stderr=log, cwd=folder, env=environment))

    try:
        start("scheduler", "--port", "0")
        for _ in range(workers):
            start("worker", "--no-nanny", "--nthreads", "1", "--local-directory", folder)
        log = folder / "scheduler.log"
        while not contact.exists() or log.read_text().count("Starting worker compute stream") < workers:
            assert all(process.poll() is None for process in started), log.read_text()
            time.sleep(0.05)
        while not contact.read_text().strip().endswith("}"):
            time.sleep(0.05)
        address = json.loads(contact.read_text())["address"]
        yield SimpleNamespace(address=address, scheduler=started[0], workers=started[1:])
    finally:
        for cluster in [each for each in client._clients if each.address == address]:
            client._clients.pop(cluster).close()  # or it would go on trying to reconnect
        for process in started:
            process.kill()
            process.wait()


def self_signed(path):
    """A certificate with its key, which is also its own authority."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string(f"CN={path.stem}"), datetime.timedelta(1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(x509.BasicConstraints(True, None), True).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + secret)
    return path
