// A job's kernels over its ranks, nodes or GPUs, and the time of each in the chosen kernel.
import { block, choose } from "./data.js";
import { bar, byId, endow, fill, grid, h, withTip } from "./dom.js";
import { counted, time, whole } from "./format.js";

const MOST_SPREAD_ROWS = 8;

/** More members than this get a column each, and their names only under the pointer. */
const MOST_NAMED_MEMBERS = 16;

const SLOW_CAUSES = new Map([
  ["more-work", "more work"],
  ["lower-clock", "a lower clock"],
  ["remote-traffic", "more remote traffic"],
  ["other-gpu", "another kind of GPU"],
]);

/** @param {Detail} detail */
function slowMembers({ over_ranks: spread, members }) {
  if (!spread?.slow_count) return h("span.faint", "none");
  const slowest = members?.find(([, ns]) => ns === spread.max_ns)?.[0];
  const others = spread.slow_count > 1 && ` and ${whole(spread.slow_count - 1)} more`;
  const cause = SLOW_CAUSES.get(spread.cause ?? "") ?? "cause not known";
  return h("span.doubt", slowest, others, `: ${cause}`);
}

/**
 * @param {View} view
 * @param {Kernel} kernel
 */
function spreadRow(view, kernel) {
  /** @type {Detail | undefined} */
  const detail = block(`r${view.number}-k${kernel.index}`);
  if (!detail?.over_ranks) return null;
  const { count, min_ns, median_ns, max_ns } = detail.over_ranks;
  const row = h(
    "tr.choice",
    h(
      "td.grow",
      endow(h("button.link.name", kernel.label), { type: "button", title: kernel.name }),
    ),
    h("td", whole(count)),
    [min_ns, median_ns, max_ns].map((ns) => h("td", time(ns))),
    h("td.text", slowMembers(detail)),
  );
  const click = () => {
    choose({ kernel: kernel.index, type: null });
    /** @type {HTMLElement | null} */ (
      byId("ranks").querySelector("[aria-current] button")
    )?.focus();
  };
  return endow(row, { "aria-current": kernel === view.kernel && "true", click });
}

/**
 * @param {NonNullable<Detail["members"]>} members
 * @param {Spread} spread
 */
function memberRows(members, spread) {
  const rows = members.map(([who, ns, slow]) => [
    h("span", who),
    bar((100 * (ns ?? 0)) / (spread.max_ns || 1), Boolean(slow)),
    h(slow ? "span.doubt" : "span", slow ? "slow, " : "", time(ns)),
    h("span"),
  ]);
  return h("div.bars", rows);
}

/**
 * @param {NonNullable<Detail["members"]>} members
 * @param {Spread} spread
 */
function memberColumns(members, spread) {
  const bars = members.map(([who, ns, slow]) => {
    const style = `height:${(100 * (ns ?? 0)) / (spread.max_ns || 1)}%`;
    const column = endow(h(slow ? "span.member.slow" : "span.member"), { style });
    return withTip(column, () => `${who}\n${time(ns)}${slow ? ", slow" : ""}`);
  });
  const ends = `${members[0][0]} to ${members[members.length - 1][0]}`;
  return [
    endow(h(members.length > 100 ? "div.members" : "div.members.few", bars), {
      role: "img",
      "aria-label": `Time on ${ends}`,
    }),
    h("p.note", `From ${ends}; the scale runs from zero to ${time(spread.max_ns)}.`),
  ];
}

/** @param {View} view */
export function showRanks(view) {
  const kernels = view.run.kernels.filter((k, i) => i < MOST_SPREAD_ROWS || k === view.kernel);
  /** @type {Spread | null} */
  const first = block(`r${view.number}-k${kernels[0].index}`).over_ranks;
  const { members, over_ranks: spread } = view.detail ?? {};
  const of = first?.of === "gpu" ? "GPU" : first?.of;
  const rest = view.run.kernel_count - kernels.length;
  fill(
    byId("ranks"),
    first && [
      h(
        "div.heading",
        h("h2", `Over the ${of}s`),
        h("span.note", `Each kernel's total time on one ${of}`),
      ),
      h(
        "div.cards",
        h(
          "div",
          grid(
            ["<Kernel", `On ${of}s`, "Least", "Median", "Most", "<Slow"],
            kernels.map((kernel) => spreadRow(view, kernel)),
          ),
          rest > 0 && h("p.note", `Choose any of ${counted(rest, "more kernel")} to add it.`),
        ),
        members &&
          spread &&
          h(
            "div",
            h("h3.name", view.kernel?.label),
            (members.length > MOST_NAMED_MEMBERS ? memberColumns : memberRows)(members, spread),
          ),
      ),
    ],
  );
}
