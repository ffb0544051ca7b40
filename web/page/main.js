// Draws what the address selects, and again whenever that changes. The build joins all modules into
// one script, so a name at the top of a module must be unique among them.
import { showMix, showOccupancy, showSpeedOfLight } from "./bars.js";
import { showChannels, showSeriesChoice } from "./channels.js";
import { showComparison } from "./comparison.js";
import { block, choose, currentView, page, pathParts } from "./data.js";
import { button, byId, fieldById, fill, h, option } from "./dom.js";
import { showDurations } from "./durations.js";
import { counted, whole } from "./format.js";
import { markChosenKernel, showKernels } from "./kernels.js";
import { showMemory } from "./memory.js";
import { showMetrics } from "./metrics.js";
import { showRanks } from "./ranks.js";
import { showRoofline, showRooflineControls } from "./roofline.js";
import { showSamples } from "./samples.js";
import { showFindings, showIdentity, showVerdict } from "./verdict.js";

/** @type {{address: string, view?: View}} */
const shown = { address: "" };

/** @param {Run} run */
function showLimits(run) {
  const average =
    page().average === "pooled" ? "total over total" : "the mean of the dispatches' values";
  const lines = [
    `Averages are ${average}. A value marked ! is in doubt.`,
    run.detailed < run.kernel_count &&
      `Left out: the details of all but the ${counted(run.detailed, "longest kernel")}.`,
    run.kernels.length < run.kernel_count &&
      `Left out: ${whole(run.kernel_count - run.kernels.length)} of the shortest kernels.`,
    "Left out: the metrics of single dispatches, and the quartiles and other normalisations of " +
      "each L2 channel. waveprof analyze gives them from the raw data.",
    run.collect && ["To collect the counters that this run lacks: ", h("code", run.collect)],
    `Made by waveprof ${page().version}.`,
  ];
  fill(
    byId("limits"),
    lines.map((line) => line && h("p", line)),
  );
}

/** @param {View} view */
function showRun(view) {
  const { run } = view;
  const [folder, name] = pathParts(view.number);
  fill(byId("folder"), folder);
  fill(byId("title"), name, run.synthetic && [" ", h("span.tag.doubt", "synthetic data")]);
  fill(byId("subtitle"), `${run.gpu} · ${run.selection}`);
  fill(
    byId("notices"),
    run.notices.map(({ message }) => h("li", message)),
  );
  fill(
    byId("kernel"),
    option("all", "All kernels together"),
    run.kernels.map(({ index, label }) => option(index, `${index}\u2002${label}`)),
  );
  fieldById("run").value = String(view.number);
  showComparison(view);
  showVerdict(view);
  showKernels(view);
  showRooflineControls(view);
  showSeriesChoice(view);
  showLimits(run);
}

function showJumps() {
  const sections = [...document.querySelectorAll("[data-jump]:not(:empty):not([hidden])")];
  const jumps = sections.map((section) =>
    button(section.getAttribute("data-jump"), () => section.scrollIntoView()),
  );
  fill(
    byId("jumps"),
    button("Top", () => scrollTo(0, 0)),
    jumps,
  );
}

/** @param {View} view */
function showKernel(view) {
  fieldById("kernel").value = String(view.kernel?.index ?? "all");
  fieldById("normal").value = view.normal;
  markChosenKernel();
  const cards = [showIdentity, showFindings, showSpeedOfLight, showMemory, showOccupancy, showMix];
  for (const show of [...cards, showDurations, showRanks, showSamples, showMetrics]) show(view);
  showJumps();
}

function refresh() {
  const before = shown.view;
  if (before && shown.address === location.hash) return;
  const view = currentView();
  Object.assign(shown, { address: location.hash, view });
  byId("tip").hidden = true;
  if (view.run !== before?.run) showRun(view);
  if (view.run !== before?.run || view.kernel !== before.kernel || view.normal !== before.normal) {
    showKernel(view);
  }
  showRoofline(view);
  showChannels(view);
}

/** Choosing another run keeps the kernel, if that run has one of its name. */
function changeRun() {
  const number = fieldById("run").value;
  /** @type {Run} */
  const run = block(`r${number}`);
  const name = shown.view?.kernel?.name;
  const kernel = name === undefined ? "all" : run.kernels.find((k) => k.name === name)?.index;
  choose({ run: number, kernel: kernel ?? null });
}

/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  fill(byId("theme"), dark ? "Light" : "Dark").onclick = () => setTheme(!dark);
}

function start() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  setTheme(prefersDark.matches);
  prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
  fill(
    byId("run"),
    page().runs.map((_, number) => option(number, pathParts(number)[1])),
  );
  byId("run-choice").hidden = page().runs.length === 1;
  byId("run").onchange = changeRun;
  byId("kernel").onchange = () => choose({ kernel: fieldById("kernel").value, type: null });
  byId("normal").onchange = () => choose({ counts: fieldById("normal").value });
  byId("series").onchange = () => choose({ channels: fieldById("series").value });
  byId("kernel-search").oninput = () => showKernels(currentView());
  byId("metric-search").oninput = () => showMetrics(currentView());
  addEventListener("beforeprint", () => showMetrics(currentView(), true));
  addEventListener("afterprint", () => showMetrics(currentView()));
  addEventListener("hashchange", refresh);
  addEventListener("choice", refresh);
  refresh();
}

addEventListener("DOMContentLoaded", start);
