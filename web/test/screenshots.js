// node web/test/screenshots.js PLAYGROUND FOLDER
// Saves a picture of each example in both themes, and at a phone's width.
import { answered, close, visit } from "./browser.js";

const SCREENS = {
  light: { viewport: { width: 1280, height: 720 } },
  dark: { viewport: { width: 1280, height: 720 }, colorScheme: "dark" },
  phone: { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true },
};

for (const [name, options] of Object.entries(SCREENS)) {
  const page = await visit(null, options);
  const count = (await page.locator("#examples option").count()) - 1;
  for (let index = 0; index < count; index++) {
    await page.selectOption("#examples", String(index));
    await answered(page);
    await page.screenshot({ path: `${process.argv[3]}/${name}-${index}.png` });
  }
}
await close();
