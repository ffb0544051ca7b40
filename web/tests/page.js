// Uses the pages as a reader would. tests/cli/browser.sh makes them in the working directory.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const tab = await browser.newPage({ viewport: { width: 1360, height: 900 } });
after(() => browser.close());

/** @type {string[]} */
const faults = [];
tab.on("pageerror", (error) => faults.push(String(error.stack)));
tab.on("console", (message) => faults.push(message.text()));
tab.on("dialog", (dialog) => faults.push(dialog.message()));
tab.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));

/**
 * @param {string} name
 * @param {string} address a file, and any fragment
 * @param {() => Promise<void>} steps
 */
function visit(name, address, steps) {
  test(name, async () => {
    const [file, fragment = "run=0"] = address.split("#");
    await tab.goto(`${pathToFileURL(file)}#${fragment}`);
    await steps();
    assert.deepEqual(faults.splice(0), []);
  });
}

/**
 * @param {string} selector
 * @param {RegExp} pattern
 */
const shows = (selector, pattern) => tab.locator(selector, { hasText: pattern }).first().waitFor();

const listed = () => tab.locator("#kernel-list tbody .name").allTextContents();

/** @param {string} name */
const press = (name) => tab.getByRole("button", { name, exact: true }).first().click();

/** @param {string} selector */
async function boxOf(selector) {
  const box = await tab.locator(selector).first().boundingBox();
  assert.ok(box);
  return box;
}

visit("it opens on the verdict and the longest kernel", "demo.html", async () => {
  await shows("h1", /synthetic/);
  await shows("#verdict", /limited by latency/);
  await shows("#verdict li", /stencil.*saves up to \d+\.\d%/);
  await shows("#findings", /fewer VGPRs/);
  await shows("#occupancy", /VGPRs \d+.*scratch 48 B.*vector registers/);
});

visit("kernels can be sorted and searched", "demo.html", async () => {
  await press("Calls");
  assert.match((await listed())[0], /axpy_small/);
  await press("Calls ↓");
  assert.match((await listed())[4], /axpy_small/);
  await tab.fill("#kernel-search", "GEMM");
  assert.equal((await listed()).length, 1);
  await tab.fill("#kernel-search", "");
});

visit("choosing a kernel updates every card, and the address", "demo.html", async () => {
  const cards = [
    "findings",
    "light",
    "memory",
    "roofline-legend",
    "occupancy",
    "mix",
    "heat",
    "durations",
  ];
  const texts = () => Promise.all(cards.map((id) => tab.locator(`#${id}`).textContent()));
  const before = await texts();
  await tab.locator("#kernel-list tr", { hasText: "transpose" }).click();
  const chosen = await texts();
  cards.forEach((id, i) => assert.notEqual(chosen[i], before[i], id));
  await shows("#memory .busiest", /^\s*LDS/);
  assert.equal(await tab.locator("#heat .cell").count(), 128);
  await tab.reload();
  assert.deepEqual(await texts(), chosen);
  await tab.goBack();
  await shows("#identity", /stencil/);
});

visit("a finding leads to its metric's formula", "demo.html#kernel=2", async () => {
  await tab.locator("#findings .chips button", { hasText: "Lost to Conflicts" }).click();
  await shows("#panels .about", /100 \* SQ_LDS_BANK_CONFLICT/);
  const { y } = await boxOf("#panels .about");
  assert.ok(y > 0 && y < 900);
});

visit("under another normalisation, values are the JSON's", "demo.html#kernel=2", async () => {
  await tab.selectOption("#normal", "per_wave");
  await tab.fill("#metric-search", "lds.");
  await shows("#panels", /per wave/);
  const cells = await tab
    .locator('#panels [data-column="avg"][title]')
    .evaluateAll((all) =>
      all.map((cell) => [cell.closest("tr")?.dataset.key, cell.getAttribute("title")]),
    );
  /** @type {{key: string, values: {avg?: number}}[]} */
  const metrics = JSON.parse(readFileSync("transpose.json", "utf8")).runs[0].metrics;
  assert.ok(cells.length > 10);
  for (const [key, value] of cells) {
    assert.equal(
      Number(value),
      metrics.find((m) => m.key === key && "avg" in m.values)?.values.avg,
    );
  }
  await tab.fill("#metric-search", "");
});

visit("the roofline answers to hover, zoom, level and type", "demo.html#kernel=1", async () => {
  const marker = (/** @type {string} */ level) => `.chosen [data-level="${level}"] .marker`;
  const middle = async (/** @type {string} */ level) => {
    const { x, width } = await boxOf(marker(level));
    return x + width / 2;
  };
  const spread = async () => (await middle("L2")) - (await middle("vL1D"));
  assert.equal(await tab.inputValue("#data-type"), "FP16");
  await tab.hover(marker("HBM"));
  await shows("#tip", /operations per byte at HBM/);
  const usual = await spread();
  await press("Zoom in");
  assert.ok(Math.abs((await spread()) / usual - 2) < 0.01);
  await press("Fit");
  assert.ok(Math.abs((await spread()) / usual - 1) < 0.01);
  await tab.getByRole("checkbox", { name: "L2" }).click();
  assert.equal(await tab.locator(marker("L2")).isVisible(), false);
  await tab.selectOption("#data-type", "FP64");
  await shows("#roofline-legend", /does no FP64 operations/);
  await tab.click('.point[data-kernel="0"] [data-level="HBM"] .marker');
  await shows("#identity", /stencil/);
});

visit("the comparison tells what changed, and leads to the other run", "demo.html", async () => {
  await shows("#pairs tr", /transpose.*faster/);
  await shows("#pairs tr", /gemm_f16.*unchanged/);
  await shows("#pairs .about", /Gone: /);
  await press("Open in the other run");
  await shows("h1", /^tuned/);
  assert.deepEqual(await tab.locator("#run option").allTextContents(), ["demo", "tuned"]);
});

visit("the rank view names the slow rank", "job.html", async () => {
  await shows("#ranks tr", /rank 2/);
  await shows("#ranks .bars", /^rank 0[^,]*rank 1[^,]*rank 2slow, [^,]*rank 3[^,]*$/);
});

visit("many ranks have a column each", "large-job.html", async () => {
  assert.equal(await tab.locator("#ranks .member").count(), 17);
  await tab.hover("#ranks .member.slow");
  await shows("#tip", /^rank 2/);
});

visit("the keyboard alone chooses a kernel", "demo.html", async () => {
  await tab.focus("#kernel-search");
  for (let i = 0; i < 10; i++) await tab.keyboard.press("Tab");
  const label = await tab.evaluate(() => document.activeElement?.textContent);
  await tab.keyboard.press("Enter");
  assert.doesNotMatch(label ?? "", /stencil/);
  assert.equal(await tab.locator('tr[aria-current="true"] .name').textContent(), label);
});

visit("it has a dark theme, prints light and whole, and fits a phone", "demo.html", async () => {
  const ink = () => tab.evaluate(() => getComputedStyle(document.body).color);
  const light = await ink();
  await press("Dark");
  assert.notEqual(await ink(), light);
  await tab.emulateMedia({ media: "print" });
  assert.equal(await ink(), light);
  assert.equal(await tab.locator("#pairs").evaluate((e) => getComputedStyle(e).maxHeight), "none");
  await tab.emulateMedia({ media: "screen" });
  await tab.evaluate(() => dispatchEvent(new Event("beforeprint")));
  assert.equal(await tab.locator("#panels > details:not([open])").count(), 0);
  await tab.setViewportSize({ width: 360, height: 900 });
  assert.equal(await tab.evaluate(() => document.documentElement.scrollWidth), 360);
  for (const table of ["#pairs", "#kernel-list"]) {
    const { x, width } = await boxOf(`${table} .tag`);
    assert.ok(x + width < 360, table);
  }
  await tab.setViewportSize({ width: 1360, height: 900 });
});

visit(
  "names stay text, and a wrong address does no harm",
  "odd.html#kernel=9&run=x&counts=y&type=z",
  async () => {
    await shows("h1", /^<i>odd$/);
    assert.match((await listed())[0], /^<\/script><img src=x/);
    assert.equal(await tab.textContent("#identity .name"), "</script><img src=x onerror=alert(1)>");
    assert.equal(await tab.locator("img, i").count(), 0);
  },
);

visit("missing and doubtful values give their reasons", "odd.html", async () => {
  await tab.fill("#metric-search", "hit_rate");
  await shows('tr[data-key="l2.hit_rate"]', /below its limit of 0.*-100!/i);
  await shows('tr[data-key="vl1d.hit_rate"]', /not collected.*n\/a/);
  await shows("footer", /waveprof profile/);
});

visit("a run with few metrics shows its counters", "odd.html", async () => {
  await tab.fill("#metric-search", "tcc_miss");
  await shows("#panels tr", /^TCC_MISS_sum222$/);
  await tab.fill("#metric-search", "");
});

visit("the loads of a kernel whose data is not trusted are marked", "fast.html", async () => {
  await shows("#verdict .distrust", /clock/);
  await shows("#kernel-list .doubt", /%!$/);
  await shows("#findings .bars .doubt", /%!$/);
});

visit("samples are those of the chosen kernel", "odd.html#kernel=1", async () => {
  await shows("#samples", /12 samples/);
  await shows("#samples tr", /^6.*s_waitcnt/);
  await tab.selectOption("#kernel", "all");
  await shows("#samples", /16 samples/);
});
