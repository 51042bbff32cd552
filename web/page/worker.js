// Runs the WebAssembly module away from the page, so that it can be stopped.
import load from "scev-module";

// More than this from one request is dropped.
const MAX_PRINTED = 200_000;

const decoder = new TextDecoder();
let printed = [];

function put(byte) {
  if (printed.length < MAX_PRINTED) printed.push(byte);
}

const started = load({ stdin: () => null, stdout: put, stderr: put }).then((wasm) => {
  const lua = wasm._playground_start();
  postMessage({ isReady: true });
  return { wasm, lua };
});

async function answer(request) {
  const { wasm, lua } = await started;
  const text = wasm.stringToNewUTF8(
    JSON.stringify(request, (_, value) => value?.toWellFormed?.() ?? value),
  );
  printed = [];
  const result = JSON.parse(wasm.UTF8ToString(wasm._playground_ask(lua, text)));
  wasm._free(text);
  const rest = printed.length === MAX_PRINTED ? `\n… (only ${MAX_PRINTED} bytes are shown)` : "";
  return { ...result, printed: decoder.decode(new Uint8Array(printed)) + rest };
}

// After an exception, such as that of os.exit, the module's state cannot be trusted.
onmessage = ({ data }) =>
  answer(data).then(postMessage, (error) => postMessage({ ended: error.message ?? String(error) }));
