"""A Jupyter kernel for Lua 5.4 with scev: ipykernel in front of one Lua process (server.lua).

kernel.py install PREFIX LUA...   registers it; an empty PREFIX means the user's own kernels
kernel.py run CONNECTION LUA...   is what Jupyter then starts
"""

import codecs
import json
import os
import re
import secrets
import select
import shutil
import subprocess
import sys
import tempfile
import threading
import time

from ipykernel.kernelapp import IPKernelApp
from ipykernel.kernelbase import Kernel
from jupyter_client.kernelspec import KernelSpecManager

# Printed text is gathered for this long, so that a loop of prints is not a message for each line.
GATHER_SECONDS = 0.2


class Lua:
    """One Lua process, and the conversation with it."""

    def __init__(self, command):
        self.marker = "\x1e" + secrets.token_hex(16)
        reading, writing = os.pipe()
        serve = f'require "scev.interactive.server"("/dev/fd/{reading}", "{self.marker}")'
        self.process = subprocess.Popen(
            [*command, "-e", serve],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=[reading],
        )
        os.close(reading)
        self.requests = open(writing, "wb", buffering=0)
        self.decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self.unread = ""
        self.turn = threading.Lock()

    def gather(self):
        """Reads until a message ends or a while has passed. Returns False once Lua has ended."""
        pieces, output = [self.unread], self.process.stdout.fileno()
        deadline, data = time.monotonic() + GATHER_SECONDS, None
        while (left := deadline - time.monotonic()) > 0 and select.select([output], [], [], left)[0]:
            data = os.read(output, 1 << 16)
            pieces.append(self.decoder.decode(data))
            if not data or data.endswith(b"}\n"):
                break
        self.unread = "".join(pieces)
        return data != b""

    def ask(self, request, on_print=lambda text: None, on_display=lambda forms: None):
        """Returns Lua's answer, or None if it ended without one."""
        with self.turn:
            return self.converse(request, on_print, on_display)

    def converse(self, request, on_print, on_display):
        try:
            self.requests.write(json.dumps(request, ensure_ascii=False).encode(errors="replace") + b"\n")
        except BrokenPipeError:
            pass  # What Lua wrote before it ended is still to be read.
        alive = True
        while True:
            printed, marker, rest = self.unread.partition(self.marker)
            line, newline, rest = rest.partition("\n")
            if not marker and self.marker.startswith(printed[printed.rfind("\x1e") :]):
                printed = printed.rpartition("\x1e")[0] if "\x1e" in printed else printed
            if printed:
                on_print(printed)
            self.unread = rest if newline else self.unread[len(printed) :]
            if newline:
                message = json.loads(line)
                if message["kind"] == "answer":
                    return message
                on_display(message["forms"])
            elif not alive:
                return None
            else:
                alive = self.gather()

    def stop(self):
        self.process.kill()
        self.requests.close()
        self.process.stdout.close()
        self.process.wait()


def error_of(message):
    return {"ename": "error", "evalue": message, "traceback": [message]}


class LuaKernel(Kernel):
    implementation = "scev"
    implementation_version = "1"
    banner = "Lua 5.4 with `scev` and a context `ctx`. Try help()."
    language_info = {"name": "lua", "version": "5.4", "mimetype": "text/x-lua", "file_extension": ".lua"}
    command = sys.argv[3:]

    def __init__(self, **options):
        super().__init__(**options)
        self.lua = Lua(self.command)

    # ipykernel offers a debugger and subshells on behalf of every kernel. One Lua state has neither.
    @property
    def kernel_info(self):
        return {**super().kernel_info, "supported_features": [], "debugger": False}

    # Jupyter interrupts the whole process group. Lua handles that; Python goes on ignoring it.
    def pre_handler_hook(self):
        pass

    def post_handler_hook(self):
        pass

    def evaluate_aside(self, code):
        """The value of one of a request's user_expressions."""
        answer = self.lua.ask({"kind": "execute", "code": code, "name": "expression", "is_aside": True})
        if answer is None or "message" in answer:
            return {"status": "error", **error_of(answer["message"] if answer else "Lua ended.")}
        return {"status": "ok", "data": answer.get("forms", {"text/plain": ""}), "metadata": {}}

    def do_execute(self, code, silent, store_history=True, user_expressions=None, allow_stdin=False):
        def publish(kind, **content):
            if not silent:
                self.send_response(self.iopub_socket, kind, content)

        count = self.execution_count
        answer = self.lua.ask(
            {"kind": "execute", "code": code, "name": f"cell {count}"},
            lambda text: publish("stream", name="stdout", text=text),
            lambda forms: publish("display_data", data=forms, metadata={}),
        )
        if answer is None:
            self.lua.stop()
            self.lua = Lua(self.command)
            answer = {"message": "Lua ended. A new one has started, without the earlier cells' variables."}
        if "message" in answer:
            error = error_of(answer["message"])
            publish("error", **error)
            return {"status": "error", "execution_count": count, **error}
        if "forms" in answer:
            publish("execute_result", execution_count=count, data=answer["forms"], metadata={})
        values = {name: self.evaluate_aside(text) for name, text in (user_expressions or {}).items()}
        return {"status": "ok", "execution_count": count, "payload": [], "user_expressions": values}

    def do_complete(self, code, cursor_pos):
        answer = self.lua.ask({"kind": "complete", "code": code[:cursor_pos]}) or {}
        span = {"cursor_start": cursor_pos - answer.get("length", 0), "cursor_end": cursor_pos}
        return {"status": "ok", "matches": answer.get("names") or [], "metadata": {}, **span}

    def do_is_complete(self, code):
        status = (self.lua.ask({"kind": "is_complete", "code": code}) or {}).get("status", "unknown")
        return {"status": status, "indent": ""} if status == "incomplete" else {"status": status}

    def do_inspect(self, code, cursor_pos, detail_level=0, omit_sections=()):
        through_name = code[:cursor_pos] + re.match(r"\w*", code[cursor_pos:]).group()
        text = (self.lua.ask({"kind": "inspect", "code": through_name}) or {}).get("text")
        return {"status": "ok", "found": bool(text), "data": {"text/plain": text} if text else {}, "metadata": {}}

    def do_shutdown(self, restart):
        self.lua.stop()
        return {"status": "ok", "restart": restart}


def install(prefix, command):
    specification = {
        "argv": [sys.executable, "{resource_dir}/kernel.py", "run", "{connection_file}", *command],
        "display_name": "Lua 5.4 (scev)",
        "language": "lua",
        "metadata": {"debugger": False},
    }
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        shutil.copy(__file__, folder)
        with open(os.path.join(folder, "kernel.json"), "w", encoding="utf-8") as file:
            json.dump(specification, file, indent=2)
        try:
            print(KernelSpecManager().install_kernel_spec(folder, "scev", user=not prefix, prefix=prefix or None))
        except OSError as error:
            sys.exit(str(error))


if __name__ == "__main__":
    if sys.argv[1] == "install":
        install(sys.argv[2], LuaKernel.command)
    else:
        IPKernelApp.launch_instance(["-f", sys.argv[2]], kernel_class=LuaKernel)
