"""A real Ray cluster of two nodes, in a network namespace that has only its loopback.

Ray asks for cloud metadata even with its statistics off. Token authentication is on, as by default.
"""

import os
import secrets
import socket
import struct
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.helpers import leave_out

SETTINGS = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Nodes use the loopback address.
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
    "RAY_USAGE_STATS_ENABLED": "0",
    "OMP_NUM_THREADS": "1",
    "http_proxy": "http://127.0.0.1:9",
    "no_proxy": "127.0.0.1,localhost",
}
APART = ["unshare", "--user", "--map-root-user", "--net"]


@contextmanager
def running():
    """Gives its address, and the start of a command that runs beside it."""
    if sys.version_info >= (3, 15):
        pytest.skip("Ray has no build for Python 3.15")
    if sys.platform != "linux" or subprocess.run([*APART, "true"]).returncode:
        leave_out("Ray, which is tested in a network namespace")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [*APART, sys.executable, "-m", "tests.cluster"]
    with subprocess.Popen(command, env=os.environ | SETTINGS, **pipes) as holder:
        address = holder.stdout.readline().strip()
        yield address, ["nsenter", f"-t{holder.pid}", "--user", "--net", "--preserve-credentials"]


if __name__ == "__main__":
    import fcntl

    from ray.cluster_utils import Cluster

    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, 0x8914, struct.pack("16sH22x", b"lo", 1))  # SIOCSIFFLAGS, IFF_UP
    cluster = Cluster()
    for _ in range(2):
        cluster.add_node(num_cpus=1, node_ip_address="127.0.0.1", include_dashboard=False)
    print(cluster.address, flush=True)
    sys.stdin.read()
    cluster.shutdown()
