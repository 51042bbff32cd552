"""Talks to the installed kernel as a notebook page does. Prints "ok" if all is well."""

from jupyter_client.manager import start_new_kernel

manager, client = start_new_kernel(kernel_name="scev")


def run(code, interrupt=False):
    """Returns the text of each output. An interrupt is sent once the cell has printed."""
    texts = []

    def collect(message):
        content = message["content"]
        text = content.get("text") or content.get("evalue") or content.get("data", {}).get("text/plain")
        if text:
            texts.append(text)
        if interrupt and message["msg_type"] == "stream":
            manager.interrupt_kernel()

    client.execute_interactive(code, output_hook=collect, timeout=60, stop_on_error=False)
    return texts


def expect(expected, actual):
    assert expected == actual, f"expected {expected!r}, not {actual!r}"


def reply(_request):
    return client.get_shell_msg(timeout=60)["content"]


try:
    expect(["cell 1:2: no"], run("kept = 'é'\nerror 'no'"))
    for endless in ["while true do end", "while true do pcall(coroutine.wrap(function() repeat until false end)) end"]:
        expect(["go", "interrupted"], run("io.write 'go' " + endless, interrupt=True))
    manager.interrupt_kernel()
    expect(["é"], run("kept"))
    expect(["\ufffd\x1e", "nil"], run("io.write '\\xff\\x1e'\nio.read()"))
    expect(100000, "".join(run("for i = 1, 100000 do print '{}' end")).count("{}\n"))

    completion = reply(client.complete("x = 'é' .. scev.loa + 1", 19))
    expect((["load"], 16, 19), (completion["matches"], completion["cursor_start"], completion["cursor_end"]))
    expect("incomplete", reply(client.is_complete("for i = 1, 2 do"))["status"])
    expect("invalid", reply(client.is_complete("x = = 1"))["status"])
    assert "scev.Loop:count" in reply(client.inspect("ctx:loop('L'):count()", 16))["data"]["text/plain"]

    info = reply(client.kernel_info())
    expect(([], False), (info["supported_features"], info["debugger"]))
    values = reply(client.execute("6", user_expressions={"good": "_ * 7", "bad": "nil + 1"}))["user_expressions"]
    expect(("42", "error"), (values["good"]["data"]["text/plain"], values["bad"]["status"]))
    expect(["6"], run("_"))
    assert "scev.load(path" in reply(client.inspect("scev.load(", 10))["data"]["text/plain"]

    assert "A new one has started" in run("os.exit()")[0]
    expect(["nil"], run("kept"))
    print("ok")
finally:
    client.stop_channels()
    manager.shutdown_kernel()
