// The list of kernels: sorted, searched, and chosen from.
import { choose } from "./data.js";
import { bar, button, byId, endow, fieldById, fill, h } from "./dom.js";
import { counted, share, time, whole } from "./format.js";

/** Drawing more rows than this would make typing slow. */
const MOST_KERNEL_ROWS = 250;

/** @type {{heading: string, key: keyof Kernel, cell: string, show: (k: Kernel) => Content}[]} */
const KERNEL_COLUMNS = [
  { heading: "#", key: "index", cell: ".faint", show: (k) => String(k.index) },
  { heading: "Kernel", key: "label", cell: ".grow", show: (k) => kernelButton(k) },
  { heading: "Calls", key: "count", cell: "", show: (k) => whole(k.count) },
  { heading: "Mean", key: "mean_ns", cell: "", show: (k) => time(k.mean_ns) },
  { heading: "Time", key: "percent", cell: "", show: (k) => [share(k.percent), bar(k.percent)] },
  {
    heading: "Compute",
    key: "compute_percent",
    cell: "",
    show: (k) => loadText(k, k.compute_percent, k.compute_is_floor),
  },
  {
    heading: "Memory",
    key: "memory_percent",
    cell: "",
    show: (k) => loadText(k, k.memory_percent, k.memory_is_floor),
  },
  { heading: "Limiter", key: "limiter", cell: ".text", show: (k) => limiterTag(k.limiter) },
];

const kernelOrder = { key: /** @type {keyof Kernel} */ ("percent"), rising: false };

/**
 * @param {Kernel | undefined} kernel
 * @param {Maybe} percent
 * @param {boolean} [isFloor]
 */
export function loadText(kernel, percent, isFloor) {
  if (percent === null) return h("span", share(percent));
  const text = isFloor ? `≥${share(percent < 0.1 ? 0 : percent)}` : share(percent);
  return kernel?.distrusted ? h("span.doubt", text, "!") : h("span", text);
}

/** @param {string} limiter */
export const limiterTag = (limiter) =>
  h(limiter === "unknown" ? "span.tag.faint" : "span.tag", limiter);

/**
 * Its row takes the click.
 * @param {Kernel} kernel
 */
const kernelButton = (kernel) =>
  endow(h("button.link.name", kernel.label), { type: "button", title: kernel.name });

/**
 * Missing values come last either way.
 * @param {Kernel} a
 * @param {Kernel} b
 */
function compareKernels(a, b) {
  const [x, y] = [a[kernelOrder.key], b[kernelOrder.key]];
  if (x === null || y === null) return Number(x === null) - Number(y === null);
  return (x < y ? -1 : x > y ? 1 : 0) * (kernelOrder.rising ? 1 : -1);
}

/**
 * @param {View} view
 * @param {number} place
 */
function sortingHeading(view, place) {
  const { heading, key, cell } = KERNEL_COLUMNS[place];
  const sort = () => {
    const risesFirst = ["index", "label", "limiter"].includes(key);
    kernelOrder.rising = kernelOrder.key === key ? !kernelOrder.rising : risesFirst;
    kernelOrder.key = key;
    showKernels(view);
    byId("kernel-list").querySelectorAll("button")[place].focus();
  };
  return endow(h(`th${cell}`, button(heading, sort)), {
    "aria-sort": kernelOrder.key === key && (kernelOrder.rising ? "ascending" : "descending"),
  });
}

/** @param {Kernel} kernel */
function kernelRow(kernel) {
  const cells = KERNEL_COLUMNS.map(({ cell, show }) => h(`td${cell}`, show(kernel)));
  return endow(h("tr.choice", cells), {
    "data-kernel": kernel.index,
    click: () => choose({ kernel: kernel.index, type: null }),
  });
}

export function markChosenKernel() {
  for (const row of byId("kernel-list").querySelectorAll("tr")) {
    row.setAttribute("aria-current", String(row.dataset.kernel === fieldById("kernel").value));
  }
}

/** @param {View} view */
export function showKernels(view) {
  const words = fieldById("kernel-search").value.toLowerCase().split(/\s+/);
  const found = view.run.kernels
    .filter((k) => words.every((word) => `${k.name} ${k.label}`.toLowerCase().includes(word)))
    .sort(compareKernels);
  const head = h(
    "tr",
    KERNEL_COLUMNS.map((_, place) => sortingHeading(view, place)),
  );
  const rows = found.slice(0, MOST_KERNEL_ROWS).map(kernelRow);
  fill(byId("kernel-list"), h("table", h("thead", head), h("tbody", rows)));
  const part = rows.length < view.run.kernel_count ? `${whole(rows.length)} of ` : "";
  fill(
    byId("kernel-count"),
    `${part}${counted(view.run.kernel_count, "kernel")}. `,
    "Compute and Memory are the load on the busiest unit of each kind.",
    found.some((k) => k.compute_is_floor || k.memory_is_floor) &&
      " With ≥, a unit whose load is not known may be busier.",
    found.some((k) => k.distrusted) && " The kernel's findings say why one marked ! is in doubt.",
  );
  markChosenKernel();
}
