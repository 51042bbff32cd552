// node web/test/screenshots.js PLAYGROUND FOLDER
// Saves a picture of each example, of each tab and of an error: in both themes, and at a phone's width.
import { answered, close, show, visit } from "./browser.js";

const SCREENS = {
  light: { viewport: { width: 1280, height: 720 } },
  dark: { viewport: { width: 1280, height: 720 }, colorScheme: "dark" },
  phone: { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true },
};

for (const [name, options] of Object.entries(SCREENS)) {
  const page = await visit(null, options);
  async function save(subject) {
    // The underlines follow after a pause.
    await page.waitForTimeout(1000);
    await page.screenshot({ path: `${process.argv[3]}/${name}-${subject}.png` });
  }
  for (let index = (await page.locator("#examples option").count()) - 2; index >= 0; index--) {
    await page.selectOption("#examples", String(index));
    await answered(page);
    await save(index);
  }
  await page.hover(".cm-line >> nth=4");
  await save("pointing");
  for (const view of ["why", "graph", "ir", "lua"]) {
    await show(page, view);
    if (view === "lua") {
      await page.fill("#lua .cm-content", "display(f:expr('%i'):table(5))\nf:loops()[2]:total()");
      await page.click("#run");
      await page.waitForSelector(".entry table");
    }
    await save(view);
  }
  await show(page, "summary");
  await page.click(".cm-line >> nth=2");
  await page.keyboard.press("End");
  await page.keyboard.press("Backspace");
  await save("error");
}
await close();
