"""A real JupyterHub on this machine's loopback, and a student's session on it."""

import contextlib
import json
import os
import secrets
import subprocess
import sys
import time

import requests
import websocket

from tests.browser.driver import free_port

PATIENCE = 600  # seconds


class Hub:
    def __init__(self, folder):
        self.folder, self.token = folder, secrets.token_hex()
        self.address = f"127.0.0.1:{free_port()}"

    def config(self):
        scopes = ["admin:users", "admin:servers", "access:servers"]
        return {
            "JupyterHub": {
                "bind_url": f"http://{self.address}",
                "hub_bind_url": f"http://127.0.0.1:{free_port()}",
                "authenticator_class": "null",  # nobody can log in; only the token works
                "spawner_class": "simple",
                "services": [{"name": "class", "api_token": self.token}],
                "load_roles": [{"name": "class", "scopes": scopes, "services": ["class"]}],
            },
            "ConfigurableHTTPProxy": {"api_url": f"http://127.0.0.1:{free_port()}"},
            "SimpleLocalProcessSpawner": {
                "home_dir_template": f"{self.folder}/{{username}}",
                "args": ["--allow-root"] if os.geteuid() == 0 else [],
                "http_timeout": PATIENCE,
                "start_timeout": PATIENCE,
            },
        }

    @contextlib.contextmanager
    def running(self):
        (self.folder / "hub.json").write_text(json.dumps(self.config()))
        command = [sys.executable, "-m", "jupyterhub", "--config", "hub.json"]
        with open(self.folder / "log", "w") as log:
            process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)
        try:
            self.wait_for(lambda: "is now running" in (self.folder / "log").read_text())
            yield process
        except Exception:
            print((self.folder / "log").read_text(), file=sys.stderr)
            raise
        finally:
            process.terminate()  # the hub stops its proxy and the students' servers
            process.wait(PATIENCE)

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.5)

    def call(self, method, path, **options):
        with requests.Session() as session:
            session.trust_env = False  # no proxy
            session.headers["Authorization"] = f"token {self.token}"
            reply = session.request(
                method, f"http://{self.address}/{path}", timeout=PATIENCE, **options
            )
        reply.raise_for_status()
        return reply


class Student:
    def __init__(self, hub, name):
        self.hub, self.name, self.home = hub, name, f"user/{name}"

    def arrive(self, repository):
        """Start a server, and fetch the course as an nbgitpuller link does."""
        account = f"hub/api/users/{self.name}"
        self.hub.call("POST", account)
        self.hub.call("POST", f"{account}/server")
        self.hub.wait_for(lambda: self.hub.call("GET", account).json()["server"])
        link = {"repo": repository, "targetpath": "course"}
        events = self.hub.call("GET", f"{self.home}/git-pull/api", params=link).text
        assert '"finished"' in events, events

    def run_all(self, name):
        """Run a notebook's cells in a new kernel, which stays open, and give what they print."""
        path = f"course/lessons/{name}.ipynb"
        cells = self.hub.call("GET", f"{self.home}/api/contents/{path}").json()["content"]["cells"]
        wanted = {"path": path, "type": "notebook", "kernel": {"name": "python3"}}
        kernel = self.hub.call("POST", f"{self.home}/api/sessions", json=wanted).json()["kernel"]
        socket = websocket.create_connection(
            f"ws://{self.hub.address}/{self.home}/api/kernels/{kernel['id']}/channels",
            header={"Authorization": f"token {self.hub.token}"},
            http_no_proxy=["127.0.0.1"],
            skip_utf8_validation=True,
            timeout=PATIENCE,
        )
        with contextlib.closing(socket):
            code = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
            return "".join(text for source in code for text in _printed(socket, source))


def _printed(socket, code):
    header = {"msg_id": secrets.token_hex(), "msg_type": "execute_request", "version": "5.3"}
    request = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
    socket.send(json.dumps(request | {"content": {"code": code, "silent": False}}))
    while True:
        reply = json.loads(socket.recv())
        content = reply["content"]
        assert reply["msg_type"] != "error", content
        if reply["parent_header"].get("msg_id") == header["msg_id"]:
            if content.get("execution_state") == "idle":
                return
            yield content.get("text", "")
