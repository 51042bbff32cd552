// Measures the playground's size, and the time from an edit of a twenty-line nest to its answer.
import fs from "node:fs";
import path from "node:path";
import zlib from "node:zlib";
import { answered, close, folder, show, visit } from "./browser.js";

const EDITS = 15;

const files = fs.readdirSync(folder).map((name) => fs.readFileSync(path.join(folder, name)));
const megabytes = (size) => (files.reduce((sum, file) => sum + size(file), 0) / 1e6).toFixed(2);
console.log(
  `size: ${megabytes((file) => file.length)} MB, ${megabytes((file) => zlib.gzipSync(file).length)} MB with gzip`,
);

/** Types a digit, and gives the milliseconds until the new answer has been laid out. */
function timeEdit(digit) {
  const panel = document.getElementById("panel");
  return new Promise((resolve) => {
    const start = performance.now();
    const observer = new MutationObserver(() => {
      if (panel.ariaBusy === "true") return;
      observer.disconnect();
      panel.getBoundingClientRect();
      resolve(performance.now() - start);
    });
    observer.observe(panel, { attributeFilter: ["aria-busy"] });
    document.execCommand("insertText", false, digit);
  });
}

const page = await visit(null);
await page.selectOption("#examples", { label: "Tiled matrix product" });
await answered(page);
console.log("tab        first   median  slowest  (ms from an edit to its answer)");
for (const view of ["summary", "why", "cost", "deps", "lint", "graph", "plot", "ir"]) {
  await show(page, view);
  const times = [];
  for (let edit = 0; edit < EDITS; edit++) {
    // This selects the last digit of the guard's 512. The pause lets the underlines be worked out.
    await page.click('.cm-line:has-text("if (n >")');
    for (const key of ["End", "ArrowLeft", "Shift+ArrowLeft"]) await page.keyboard.press(key);
    await page.waitForTimeout(800);
    times.push(await page.evaluate(timeEdit, String((edit + 1) % 2)));
    if (await page.isVisible("#problem")) throw new Error(await page.textContent("#problem"));
  }
  const sorted = times.toSorted((a, b) => a - b);
  const figures = [times[0], sorted[EDITS >> 1], sorted.at(-1)];
  console.log(view.padEnd(8), figures.map((time) => time.toFixed(0).padStart(7)).join("  "));
}
await close();
