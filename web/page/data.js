// The page's data, and the selection that the address keeps. A block is parsed when first needed.

/** @type {Map<string, unknown>} */
const parsedBlocks = new Map();

/**
 * @param {string} id
 * @returns {any} undefined if the page has no such block
 */
export function block(id) {
  const text = parsedBlocks.has(id) ? null : document.getElementById(id)?.textContent;
  if (text) parsedBlocks.set(id, JSON.parse(text));
  return parsedBlocks.get(id);
}

/** @returns {Page} */
export const page = () => block("page");

/**
 * A run's path, split before the part that tells it from the other runs.
 * @param {number} number
 * @returns {[string, string]}
 */
export function pathParts(number) {
  const paths = page().runs.map((path) => path.split(/(?<=\/)/));
  const own = paths[number];
  const shared = own.findIndex((part, i) => paths.some((p) => p[i] !== part || !p[i + 1]));
  return [own.slice(0, shared).join(""), own.slice(shared).join("")];
}

/** @param {string} name */
export const chosen = (name) => new URLSearchParams(location.hash.slice(1)).get(name);

/** @param {Record<string, string | number | null>} changes null goes back to the default */
export function choose(changes) {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) address.delete(name);
    else address.set(name, String(value));
  }
  // An empty fragment would scroll to the top.
  location.hash = address.toString() || "run=0";
  dispatchEvent(new Event("choice"));
}

/**
 * @param {Run} run
 * @param {Detail} detail
 * @param {Detail | undefined} normalised the rows that `normal` changes
 * @param {string} normal
 * @returns {Metric[]}
 */
function metricsOf(run, detail, normalised, normal) {
  const spread = (/** @type {Maybe[]} */ values) =>
    values.length === 1 ? Array(run.channels).fill(values[0]) : values;
  let place = 0;
  let normalisedPlace = 0;
  return run.tables.flatMap((table) =>
    table.rows.map((row) => {
      const changed = normalised && row.normalised && !row.channels;
      const own = detail.values[place++];
      const [values, doubt, ...notes] = changed ? normalised.values[normalisedPlace++] : own;
      const divisor = changed ? normal.replace("per_", "") : "dispatch";
      return {
        row,
        table,
        unit: row.normalised ? `${row.unit} per ${divisor}` : row.unit,
        values: row.channels ? spread(values) : table.columns.map((_, i) => values[i] ?? null),
        doubt: Boolean(doubt),
        notes: notes.map((number) => run.messages[number]),
      };
    }),
  );
}

/**
 * Whatever the address names that the page lacks gives way to the default.
 * @returns {View}
 */
export function currentView() {
  const number = Math.max(
    page().runs.findIndex((_, i) => String(i) === chosen("run")),
    0,
  );
  /** @type {Run} */
  const run = block(`r${number}`);
  const wanted = chosen("kernel");
  const named = run.kernels.find((k) => String(k.index) === wanted) ?? run.kernels[0];
  const kernel = wanted === "all" ? undefined : named;
  const normals = ["per_kernel", "per_wave", "per_cycle", "per_second"];
  const normal = normals.find((name) => name === chosen("counts")) ?? page().normal_unit;
  const id = `r${number}-k${kernel?.index ?? "all"}`;
  /** @type {(Detail | undefined)[]} */
  const [detail, normalised] = [block(id), block(`${id}-${normal}`)];
  const metrics = detail ? metricsOf(run, detail, normalised, normal) : [];
  const chart = (normalised ?? detail)?.memory_chart;
  return { number, run, normal, kernel, detail, chart, metrics };
}

/**
 * @param {Metric} metric
 * @param {string} column
 */
export const valueIn = (metric, column) =>
  metric.values[metric.table.columns.findIndex(({ key }) => key === column)] ?? null;
