// Every panel. A panel's rows are built when it opens, and what is open stays so as the kernel
// changes.
import { channelRange } from "./channels.js";
import { button, byId, endow, fieldById, fill, grid, h } from "./dom.js";
import { amount, counted, figure, sentence } from "./format.js";

/** Only a run with few metrics has it, so it starts open. */
const COUNTERS_PANEL = "Counters as recorded";

/** @type {Set<string>} */
const openPanels = new Set([COUNTERS_PANEL]);

/** @type {Set<Row>} */
const explainedRows = new Set();

/** @param {Metric} metric */
function explanation({ row, values }) {
  const channels = values.map((value, channel) => `${channel}:\u00a0${figure(value)}`);
  return h(
    "div.about",
    h("p", row.about),
    row.caveat && h("p.faint", row.caveat),
    row.formula && h("p", h("code", `${row.key ?? "value"} = ${row.formula}`)),
    row.peak && h("p", h("code", `peak = ${row.peak}`)),
    row.channels && h("p.note", channels.join(", ")),
  );
}

/** @param {Metric} metric */
function valueCells({ row, table, values, doubt, unit }) {
  if (row.channels) {
    const cell = h("td", channelRange(values) || "n/a", doubt && "!");
    return endow(cell, { colspan: table.rows.every((r) => r.channels) ? 1 : table.columns.length });
  }
  return values.map((value, i) => {
    const first = i === 0;
    const text = value === null && !first ? "" : amount(value, unit);
    const cell = h(first && doubt ? "td.doubt" : "td", text, first && doubt && "!");
    return endow(cell, { "data-column": table.columns[i].key, title: value });
  });
}

/** @param {Metric} metric */
function metricRow(metric) {
  const { row, notes, doubt } = metric;
  const more = h("div");
  const name = button(row.name, () => {
    if (!explainedRows.delete(row)) explainedRows.add(row);
    explain();
  });
  const explain = () => {
    name.setAttribute("aria-expanded", String(explainedRows.has(row)));
    fill(more, explainedRows.has(row) && explanation(metric));
  };
  explain();
  const reasons = notes.map((note) => h(doubt ? "p.note.doubt" : "p.note", sentence(note)));
  const cells = [h("td.text", row.id), h("td.prose", name, reasons, more), valueCells(metric)];
  return endow(h("tr", cells, h("td.text.faint", metric.unit)), { "data-key": row.key });
}

/** @param {Metric[]} metrics of one panel */
function panelTables(metrics) {
  const tables = [...new Set(metrics.map(({ table }) => table))];
  const ofChannels = tables.filter(({ rows }) => rows.every((row) => row.channels));
  /** @param {Table[]} these */
  const rowsOf = (these) => metrics.filter(({ table }) => these.includes(table)).map(metricRow);
  return [
    tables
      .filter((table) => !ofChannels.includes(table))
      .map((table) => [
        table.title !== table.panel && h("h3", table.title),
        grid(["<ID", "<Metric", ...table.columns.map((c) => c.heading), "<Unit"], rowsOf([table])),
      ]),
    ofChannels.length > 0 && grid(["<ID", "<Metric", "Averages", "<Unit"], rowsOf(ofChannels)),
  ];
}

/**
 * @param {string} title
 * @param {string} remark
 * @param {boolean} open whatever the reader chose
 * @param {() => Content} content
 */
function panel(title, remark, open, content) {
  const body = h("div");
  const summary = h("summary", title, h("span.note", remark));
  const details = endow(h("details", summary, body), { open: open || openPanels.has(title) });
  if (details.hasAttribute("open")) fill(body, content());
  summary.addEventListener("click", () => {
    if (details.hasAttribute("open")) openPanels.delete(title);
    else openPanels.add(title);
    if (!body.hasChildNodes()) fill(body, content());
  });
  return details;
}

/** @param {Table} table */
const panelTitle = (table) => `${table.panel_id}. ${table.panel}`;

/** @param {Run} run */
function systemTable(run) {
  const rows = run.system.map(([name, text, origin]) =>
    h("tr", h("td.text", name), h("td.prose", text), h("td.text", origin !== "recorded" && origin)),
  );
  return grid(["<Fact", "<Value", "<Origin"], rows);
}

/** @param {Detail["counters"]} counters */
function counterTable(counters) {
  const rows = counters.map(([name, ...values]) =>
    h(
      "tr",
      h("td.prose", name),
      values.map((value) => endow(h("td", figure(value)), { title: value })),
    ),
  );
  return grid(["<Counter, for one dispatch", "Avg", "Min", "Max"], rows);
}

/** @param {Metric[]} metrics */
function panelRemark(metrics) {
  const doubts = metrics.filter(({ doubt }) => doubt).length;
  const missing = metrics.filter(({ row, values }) =>
    values.slice(0, row.channels ? undefined : 1).every((value) => value === null),
  ).length;
  const parts = [doubts && `${doubts} in doubt`, missing && `${missing} without a value`];
  return [counted(metrics.length, "metric"), ...parts.filter(Boolean)].join(", ");
}

/** @param {View} view */
export function showMetrics(view, allOpen = false) {
  const words = fieldById("metric-search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const found = view.metrics.filter(({ row }) =>
    words.every((word) => `${row.name} ${row.key} ${row.id}`.toLowerCase().includes(word)),
  );
  const open = allOpen || words.length > 0;
  const panels = [...new Set(found.map(({ table }) => panelTitle(table)))].map((title) => {
    const own = found.filter(({ table }) => panelTitle(table) === title);
    return panel(title, panelRemark(own), open, () => panelTables(own));
  });
  const counters = (view.detail?.counters ?? []).filter(([name]) =>
    words.every((word) => name.toLowerCase().includes(word)),
  );
  byId("metrics").hidden = !view.detail;
  fill(
    byId("panels"),
    counters.length > 0 &&
      panel(COUNTERS_PANEL, counted(counters.length, "counter"), open, () =>
        counterTable(counters),
      ),
    !words.length && panel("1. System Info", "", open, () => systemTable(view.run)),
    panels,
    !found.length &&
      !counters.length &&
      h("p.faint", words.length ? "No metric matches." : "This GPU has no metrics."),
  );
}

/**
 * Opens the fullest row of a metric, with its explanation, and moves there.
 * @param {View} view
 * @param {string | null} key
 */
export function revealMetric(view, key) {
  const rows = view.metrics.filter(({ row }) => row.key === key);
  const metric = rows.sort((a, b) => b.values.length - a.values.length)[0];
  if (!metric) return;
  openPanels.add(panelTitle(metric.table));
  explainedRows.add(metric.row);
  fieldById("metric-search").value = "";
  byId("tip").hidden = true;
  showMetrics(view);
  const selector = `tr[data-key="${CSS.escape(key ?? "")}"] [aria-expanded="true"]`;
  const target = /** @type {HTMLElement | null} */ (byId("panels").querySelector(selector));
  target?.scrollIntoView({ block: "center" });
  target?.focus({ preventScroll: true });
}
