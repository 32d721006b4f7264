// Uses the playground in Firefox, which chromedp cannot drive, and throws if anything is amiss.
import assert from "node:assert";
import puppeteer from "puppeteer-core";

const [executablePath, address, input] = process.argv.slice(2);
const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 90_000 });
try {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.setViewport({ width: 1440, height: 860 });

  // Puppeteer's own waiting evaluates strings in the page, which its policy forbids.
  const shows = async (selector, words) => {
    let text;
    for (const start = Date.now(); Date.now() - start < 60_000; await new Promise((resolve) => setTimeout(resolve, 50))) {
      text = await page.$eval(selector, (element) => element.value ?? element.textContent).catch(String);
      if (text.includes(words)) return;
    }
    assert.fail(`${selector} shows ${text}, not ${words}. Errors: ${errors}`);
  };

  await page.goto(address);
  await shows(":root.ready", "Step 1");
  await page.$eval("#input", (field) => (field.focus(), field.select()));
  await page.keyboard.type(input);
  await shows(":root:not([data-busy], .stale) #before", "DW_OP_constu");
  await page.click("#next");
  await shows("[role=status]", "Step 2 of");
  await shows("#after", "DW_OP_plus_uconst");

  await page.click("#share");
  await page.click("#shorten");
  await shows("#share-link", "/s/");
  const short = await page.$eval("#share-link", (field) => field.value);
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => localStorage.clear()));
  await page.evaluate((url) => void (document.documentElement.className = "", location.href = url), short);
  await shows(":root.ready [role=status]", "Step 2 of");
  await shows("#input", input);
  assert.deepEqual(errors, []);
} finally {
  await browser.close();
}
