// node web/bundle.js BUILD TOOLS OUTPUT
// Writes the static folder: the page and its worker, the WebAssembly module, and the licences.
import { build } from "esbuild";
import fs from "node:fs";
import path from "node:path";

const [built, tools, output] = process.argv.slice(2).map((folder) => path.resolve(folder));
const here = import.meta.dirname;
const read = (...parts) => fs.readFileSync(path.resolve(here, ...parts), "utf8");

// An example's first line is a comment with its title and the tab to open, as in "// Title | deps".
function example(name) {
  const [, title, view, source] = read("examples", name).match(/^\S+ (.*) \| (\w+)\n([^]*)/);
  return { title, view, source, language: name.endsWith(".c") ? "c" : "ir" };
}

function licences(inputs) {
  const packages = new Set(
    inputs.map((file) => file.match(/node_modules\/((@[^/]+\/)?[^/]+)/)?.[1]),
  );
  packages.delete(undefined);
  const files = [["scev", "../LICENSE"]];
  for (const name of fs.readdirSync(path.join(tools, "licenses"))) {
    files.push([path.parse(name).name, path.join(tools, "licenses", name)]);
  }
  files.push(...[...packages].map((name) => [name, `node_modules/${name}/LICENSE`]));
  return files.map(([name, file]) => `======== ${name}\n\n${read(file)}`).join("\n");
}

fs.rmSync(output, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: here,
  entryPoints: ["page/main.js", "page/worker.js", "page/style.css"],
  outdir: output,
  bundle: true,
  minify: true,
  format: "esm",
  metafile: true,
  alias: { "scev-module": path.join(built, "scev.js") },
  define: {
    EXAMPLES: JSON.stringify(fs.readdirSync(path.join(here, "examples")).sort().map(example)),
  },
});
fs.writeFileSync(path.join(output, "licenses.txt"), licences(Object.keys(metafile.inputs)));
fs.copyFileSync(path.join(built, "scev.wasm"), path.join(output, "scev.wasm"));
fs.writeFileSync(path.join(output, "index.html"), read("page/index.html"));
