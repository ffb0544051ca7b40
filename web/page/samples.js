// PC samples: why waves stalled, and the hottest lines and instructions.
import { block } from "./data.js";
import { bar, byId, endow, fill, grid, h, noticeLines } from "./dom.js";
import { counted, figure, share, whole } from "./format.js";

/**
 * @param {Samples} samples
 * @param {Tally} tally
 * @param {Content} place
 */
function sampleRow(samples, tally, place) {
  const [stall] = Object.entries(tally.stalls).sort((a, b) => b[1] - a[1])[0] ?? [];
  return h(
    "tr",
    h("td", whole(tally.count)),
    h("td", share(tally.percent), bar(tally.percent)),
    h("td.prose", place),
    h("td", tally.issue_percent !== null && share(tally.issue_percent)),
    h("td", tally.active_lanes !== null && figure(tally.active_lanes)),
    h("td.text", samples.stall_reasons.find(({ name }) => name === stall)?.label),
  );
}

/**
 * @param {string} what
 * @param {Content[]} rows
 * @param {number} total
 */
function sampleTable(what, rows, total) {
  const headings = ["Samples", "Share", `<${what}`, "Issued", "Lanes", "<Main stall"];
  const rest = total > rows.length && `waveprof samples lists all ${whole(total)}.`;
  return rows.length > 0 && [grid(headings, rows), h("p.note", rest)];
}

/** @param {Samples} samples */
function stallBars(samples) {
  const reasons = [...samples.stall_reasons];
  reasons.sort((a, b) => samples.stalls[b.name] - samples.stalls[a.name]);
  const rows = reasons.map(({ name, label, meaning }) => [
    endow(h("span", `Stalled: ${label}`), { title: meaning }),
    bar((100 * samples.stalls[name]) / samples.samples),
    h("span", whole(samples.stalls[name])),
    h("span", name),
  ]);
  return rows.length > 0 && [h("div.bars", rows), h("p.faint", reasons[0].meaning)];
}

/** @param {View} view */
export function showSamples({ detail, number }) {
  const samples = detail?.samples;
  if (!samples) {
    const elsewhere = detail && block(`r${number}-kall`).samples;
    const hint = "None is known to be of this kernel. Choose all kernels to see the run's.";
    fill(byId("samples"), elsewhere && [h("h2", "PC samples"), h("p.faint", hint)]);
    return;
  }
  const lines = samples.lines.map((line) =>
    sampleRow(samples, line, [h("code", line.source), h("p.name.faint", line.text)]),
  );
  const instructions = samples.instructions.map((spot) =>
    sampleRow(samples, spot, [h("code", spot.instruction), h("p.note", spot.source)]),
  );
  const about = `${counted(samples.samples, "sample")}, ${samples.method.replace("_", " ")}`;
  fill(
    byId("samples"),
    h("div.heading", h("h2", "PC samples"), h("span.note", about)),
    noticeLines(samples.notices),
    stallBars(samples),
    sampleTable("Source line", lines, samples.line_count),
    sampleTable("Instruction", instructions, samples.instruction_count),
  );
}
