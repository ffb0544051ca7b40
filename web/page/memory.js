// The memory chart: the run's one drawing, filled with the chosen kernel's figures.
import { byId, chartCopy, endow, fill, h, withTip } from "./dom.js";
import { revealMetric } from "./metrics.js";

/**
 * @param {Element} part
 * @param {Maybe} load
 * @param {boolean} busiest
 */
function fillPart(part, load, busiest) {
  const track = Number(part.querySelector(".track")?.getAttribute("width"));
  const width = (track * Math.min(Math.max(load ?? 0, 0), 100)) / 100;
  part.querySelector(".fill")?.setAttribute("width", String(width));
  part.querySelector(".flag")?.replaceChildren(busiest ? "busiest" : "");
  part.classList.toggle("busiest", busiest);
}

/** @param {Notice} notice */
const chartNote = ({ message }) =>
  message.startsWith("n/a") ? h("p.note", message) : h("p.note.doubt", `! ${message}`);

/** @param {View} view */
export function showMemory(view) {
  const { chart } = view;
  const svg = chartCopy(`r${view.number}-memory`);
  if (!svg || !chart) {
    fill(byId("memory"));
    return;
  }
  svg.querySelectorAll(".part").forEach((part, i) => {
    fillPart(part, chart.loads[i], i === chart.busiest);
  });
  svg.querySelectorAll("[data-key]").forEach((text, i) => {
    const key = text.getAttribute("data-key");
    const metric = view.metrics.find(({ row }) => row.key === key);
    endow(fill(text, chart.texts[i]), { click: () => revealMetric(view, key) });
    if (metric)
      withTip(text, () => [metric.row.name, metric.row.about, ...metric.notes].join("\n"));
  });
  endow(svg, { role: "img", "aria-label": "Memory chart; panel 3 has its figures as a table" });
  fill(
    byId("memory"),
    h("h2", "Memory chart"),
    chart.loads.some((load) => load !== null)
      ? [h("div.scroll", svg), h("p.note", chart.caption)]
      : h("p.faint", "The load on no part is known."),
    h("div", chart.notices.slice(0, 4).map(chartNote)),
    chart.notices.length > 4 && h("p.note", "Panel 3 gives each figure's own reasons."),
  );
}
