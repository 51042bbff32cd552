// Serves the built playground on a local port, and opens it in Chromium.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { chromium } from "playwright-core";

export const folder = path.resolve(process.argv[2]);

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
};

const server = http.createServer((request, response) => {
  const name = path.basename(request.url) || "index.html";
  if (!fs.readdirSync(folder).includes(name)) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": TYPES[path.extname(name)] ?? "text/plain" });
  response.end(fs.readFileSync(path.join(folder, name)));
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
export const address = `http://127.0.0.1:${server.address().port}/`;

const browser = await chromium.launch({
  executablePath:
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
  args: ["--disable-quic"],
});

/** Waits until the panel shows the answer for the present state. */
export const answered = (page) => page.waitForSelector('#panel[aria-busy="false"]');

/** Opens a page, with a link's state if one is given. `problems` gathers what should never happen. */
export async function visit(state, options = {}) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(60_000);
  page.problems = [];
  page.on("pageerror", (error) => page.problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && page.problems.push(message.text()));
  page
    .context()
    .on(
      "request",
      (request) => request.url().startsWith(address) || page.problems.push(request.url()),
    );
  await page.goto(address + (state ? `#${new URLSearchParams(state)}` : ""));
  if (state?.view !== "lua") await answered(page);
  return page;
}

export async function show(page, view) {
  await page.click(`[role=tab][data-view=${view}]`);
  if (view !== "lua") await answered(page);
}

export async function close() {
  await browser.close();
  server.close();
}
