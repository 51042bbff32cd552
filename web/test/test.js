// Drives the built playground in Chromium, and prints a line "ok" or "not ok" for each check.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import zlib from "node:zlib";
import { answered, close, folder, show, visit } from "./browser.js";

const COMMANDS = ["summary", "why", "cost", "deps", "lint"];
const MAX_COMPRESSED_BYTES = 3_000_000;
const LOOP = "void f(int n, int *a) {\n  for (int i = 0; i < n; i++)\n    a[i] = 0;\n}\n";

async function check(name, state, work, options) {
  let page;
  try {
    page = state === undefined ? null : await visit(state, options);
    await work(page);
    assert.deepEqual(page?.problems ?? [], []);
    console.log(`ok - playground: ${name}`);
  } catch (error) {
    process.exitCode = 1;
    console.log(`not ok - playground: ${name}\n${error.stack.replace(/^/gm, "# ")}`);
  }
  await page?.context().close();
}

function commandLine(command, name, source) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "scev-"));
  fs.writeFileSync(path.join(cwd, name), source);
  const scev = path.join(import.meta.dirname, "../../bin/scev");
  const { stdout, stderr } = spawnSync(scev, [command, "--cc", "builtin", name], {
    cwd,
    encoding: "utf8",
  });
  fs.rmSync(cwd, { recursive: true });
  assert.equal(stderr, "");
  return stdout.trimEnd();
}

async function replace(page, selector, text) {
  await page.click(`${selector} .cm-content`);
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
}

async function run(page, code) {
  await replace(page, "#lua", code);
  const number = (await page.locator(".entry").count()) + 1;
  await page.click("#run");
  const outputs = page.locator(`.entry:nth-of-type(${number}) > :not(.typed)`);
  await outputs.first().waitFor();
  return (await outputs.allInnerTexts()).join("|").replace(/\n/g, "");
}

const says = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

await check("is at most 3 MB compressed", undefined, () => {
  const sizes = fs
    .readdirSync(folder)
    .map((name) => zlib.gzipSync(fs.readFileSync(path.join(folder, name))).length);
  assert.ok(sizes.reduce((a, b) => a + b) <= MAX_COMPRESSED_BYTES);
});

const examples = await visit(null);
for (const [index, name] of fs
  .readdirSync(path.join(import.meta.dirname, "../examples"))
  .sort()
  .entries()) {
  await check(`answers ${name} as the command line does`, undefined, async () => {
    const source = fs
      .readFileSync(path.join(import.meta.dirname, "../examples", name), "utf8")
      .replace(/.*\n/, "");
    await examples.selectOption("#examples", String(index));
    await show(examples, "summary");
    await examples.check("#as-text");
    for (const command of COMMANDS) {
      await show(examples, command);
      assert.ok(await examples.isHidden("#problem"), await examples.textContent("#problem"));
      const shown = (await examples.locator("#answer > pre").allTextContents()).join("");
      assert.equal(shown, commandLine(command, `input${path.extname(name)}`, source));
    }
    await show(examples, "graph");
    assert.ok(await examples.locator("#answer svg").count());
    await show(examples, "plot");
    assert.ok(await examples.locator("#answer svg").count());
    assert.deepEqual(examples.problems, []);
  });
}
await examples.context().close();

await check(
  "follows the typing, and underlines errors and findings",
  { source: LOOP },
  async (page) => {
    await replace(page, "#editor", LOOP.replace("i < n", "/* 🙂 */ i < typo"));
    await says(page, "#problem", "'typo' is not declared");
    assert.equal(await page.textContent(".cm-lintRange-error"), "typo");
    await replace(
      page,
      "#editor",
      "int a[77];\nvoid f(void) {\n  for (int i = 0; i <= 77; i++)\n    a[i] = 0;\n}",
    );
    await says(page, "#answer", "78");
    await says(page, ".cm-line:has(.cm-lintRange-warning)", "a[i] = 0");
    await says(page, "#finding-count", "1");
    assert.equal(await page.locator(".cm-lintRange-error").count(), 0);
  },
);

await check(
  "lights the facts of a line, and the line of a fact",
  { source: LOOP },
  async (page) => {
    await page.hover(".cm-line >> nth=2");
    assert.ok(await page.locator("#answer .lit").count());
    await page.hover(".cm-line >> nth=3");
    assert.equal(await page.locator("#answer .lit").count(), 0);
    await page.hover("#answer >> text=line 2");
    assert.match(await page.textContent(".cm-line.lit"), /for \(/);
    await page.selectOption("#examples", { label: "LLVM IR" });
    await answered(page);
    await page.hover('.cm-line:has-text("%more = add")');
    assert.ok(await page.locator("#answer .lit").count());
  },
);

await check(
  "plots the chosen value for the given numbers",
  { source: LOOP, view: "plot" },
  async (page) => {
    await page.fill("#plot-inputs input", "5");
    await says(page, "#answer svg", "ends at k=5");
    await page.selectOption("#plot-value", {
      index: (await page.locator("#plot-value option").count()) - 1,
    });
    await answered(page);
    assert.doesNotMatch(await page.textContent("#answer svg title"), /^\{0,\+,1\}.*32 bits/);
  },
);

await check(
  "has a console with the API and the module",
  { source: LOOP, view: "lua" },
  async (page) => {
    assert.equal(await run(page, "n = f:expr '%n'\nf:loops()[1]:count().exact"), "(0 smax %n)");
    assert.equal(await run(page, "io.write 'a' display(1) print 'b' return n"), "a|1|b|%n");
    assert.match(await run(page, "help 'trip'"), /Trip count.*In the manual/);
    assert.match(
      await run(page, "scev.formula('n^3'):evaluate { n = 1 << 40 }"),
      /^1329227995784915872903807060280344576$/,
    );
    assert.match(await run(page, "error 'no'"), /console:1: no/);
    await replace(page, "#editor", "void g(void) {}");
    assert.equal(await run(page, "f.name"), "@g");
    await replace(page, "#lua", "module:funcs()[1]:summ");
    await page.keyboard.press("Tab");
    await says(page, ".cm-tooltip-autocomplete", "summary");
  },
);

await check(
  "stops work that does not end, and goes on",
  { source: LOOP, view: "lua" },
  async (page) => {
    const stopped = run(page, "while true do end");
    await page.click("#stop");
    assert.match(await stopped, /Lua ended \(stopped\)/);
    assert.match(await run(page, "os.exit()"), /Lua ended/);
    assert.equal(await run(page, "f.name"), "@f");
  },
);

await check("carries the input in a link, and runs its Lua only when asked", null, async (page) => {
  const source = `// é & #?+%20\n${LOOP}`;
  await replace(page, "#editor", source);
  await show(page, "lua");
  await replace(page, "#lua", "6 * 7");
  await page.click("#share");
  // The page rewrites its address after a pause, and must keep the code in it.
  await page.waitForTimeout(600);
  const other = await visit(
    Object.fromEntries(new URLSearchParams(new URL(page.url()).hash.slice(1))),
  );
  await says(other, "#from-link", "only if you press Run");
  assert.equal(await other.locator("#editor .cm-line").first().textContent(), "// é & #?+%20");
  assert.equal(await other.locator(".entry").count(), 0);
  await other.click("#run");
  await says(other, ".entry", "42");
  await other.context().close();
});

await check(
  "stops a long analysis, and answers the next edit",
  { source: LOOP, view: "deps" },
  async (page) => {
    const nest = fs.readFileSync(
      path.join(import.meta.dirname, "../examples/09-matrices.c"),
      "utf8",
    );
    const copies = Array.from({ length: 150 }, (_, index) => nest.replace("multiply", `f${index}`));
    await page.evaluate(
      (source) => (location.hash = new URLSearchParams({ source, view: "deps" })),
      copies.join(""),
    );
    await page.click("#stop");
    await says(page, "#problem", "stopped");
    await replace(page, "#editor", LOOP);
    await answered(page);
    assert.ok(await page.isHidden("#problem"));
  },
);

const HOSTILE = `define void @"<img src=x onerror=alert(1)>"(i8 %"<u>n</u>") {
  br label %"<u>l"
"<u>l":
  %"<u>i" = phi i8 [ 0, %0 ], [ %j, %"<u>l" ]
  %j = add i8 %"<u>i", 1
  %c = icmp ult i8 %j, %"<u>n</u>"
  br i1 %c, label %"<u>l", label %e
e:
  ret void
}`;

await check(
  "keeps the reader's text as text",
  { source: HOSTILE, language: "ir" },
  async (page) => {
    await says(page, "#answer", "<img src=x");
    for (const view of [...COMMANDS, "graph", "plot"]) {
      await show(page, view);
      assert.equal(await page.locator("#panel :is(img, u)").count(), 0, view);
    }
    await show(page, "lua");
    await run(
      page,
      "{ mime_bundle = function() return { ['text/html'] = '<b>b</b><script>x()</script><meta>' } end }",
    );
    assert.equal(await page.innerHTML(".entry > div"), "<b>b</b>");
  },
);

await check("recognises pasted IR, and goes back to it from an example", null, async (page) => {
  await page.click("#editor .cm-content");
  await page.keyboard.press("Control+a");
  await page.locator("#editor .cm-content").evaluate((editor, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, HOSTILE);
  await says(page, "#answer", "<img src=x");
  await page.selectOption("#examples", "1");
  await says(page, "#answer", "squares");
  await page.goBack();
  await says(page, "#answer", "<img src=x");
});

await check("can be used by keyboard", { source: LOOP }, async (page) => {
  await page.focus("#editor .cm-content");
  for (const key of ["Escape", "Tab", "ArrowRight"]) await page.keyboard.press(key);
  assert.equal(await page.textContent("[aria-selected=true]:focus"), "Why");
  await page.keyboard.press("End");
  await page.focus("#lua .cm-content");
  await page.keyboard.type("40 +");
  await page.keyboard.press("Enter");
  await page.waitForSelector("#lua .cm-line >> nth=1");
  await page.keyboard.type("2");
  await page.keyboard.press("Enter");
  await says(page, ".entry", "42");
  await page.keyboard.press("ArrowUp");
  await says(page, "#lua", "40 +");
});

const PHONE = { viewport: { width: 360, height: 640 }, colorScheme: "dark" };

await check(
  "fits a phone, and follows and remembers the theme",
  null,
  async (page) => {
    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    for (const view of ["summary", "graph", "plot", "lua"]) {
      await show(page, view);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    }
    assert.notEqual(await paper(), "rgb(255, 255, 255)");
    await page.click("#theme");
    await page.reload();
    assert.equal(await paper(), "rgb(255, 255, 255)");
  },
  PHONE,
);

await close();
