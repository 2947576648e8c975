"""A real server in a process of its own."""

import socket
import subprocess
import sys
import urllib.request
from contextlib import suppress

import psutil

from tests.helpers import eventually


class Server:
    def __init__(self, environment):
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = environment

    def start(self):
        command = [sys.executable, "-m", "risros", "serve", "--port", str(self.port)]
        self.process = psutil.Popen(command, env=self.environment, stdout=subprocess.DEVNULL)
        eventually(self._healthy, 90)

    def _healthy(self):
        with suppress(OSError), urllib.request.urlopen(f"{self.url}/_stcore/health"):
            return True

    def kill(self):
        self.process.kill()
        self.process.wait()


def settings(home, starter, encoder):
    return {
        "RISROS_HOME": str(home),
        "RISROS_MODEL": str(starter),
        "RISROS_TOPIC_MODEL": str(encoder),
        "RISROS_DATABASE_URL": "",
        "STREAMLIT_SERVER_HEADLESS": "true",
        "OMP_NUM_THREADS": "1",
    }
