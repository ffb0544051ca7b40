// A heat map of one metric over the L2 channels. Its scale starts at zero, so that channels which
// differ little look alike.
import { chosen } from "./data.js";
import { byId, endow, fieldById, fill, h, option, withTip } from "./dom.js";
import { figure } from "./format.js";

const CHANNELS_ACROSS = 16;

/** @param {Row} row */
const seriesId = (row) => row.key ?? row.name;

/** @param {View} view */
export function showSeriesChoice({ run }) {
  const rows = run.tables.flatMap((table) => table.rows.filter((row) => row.channels));
  fill(
    byId("series"),
    rows.map((row) => option(seriesId(row), row.name)),
  );
}

/**
 * "From 3 in channel 7 to 9 in channel 0"; empty if no channel has a value.
 * @param {Maybe[]} values
 */
export function channelRange(values) {
  const known = values.filter((value) => value !== null);
  const [least, most] = [Math.min(...known), Math.max(...known)];
  /** @param {number} value */
  const at = (value) => `${figure(value)} in channel ${values.indexOf(value)}`;
  if (!known.length) return "";
  return least === most ? `${figure(most)} in each channel` : `From ${at(least)} to ${at(most)}`;
}

/**
 * @param {Metric} metric
 * @param {number} most
 */
function heatCells({ values, unit }, most) {
  return values.map((value, channel) => {
    const shade = endow(h("span"), { style: `opacity:${Math.max(value ?? 0, 0) / (most || 1)}` });
    const cell = h(value === null ? "span.cell.missing" : "span.cell", shade);
    return [
      channel % CHANNELS_ACROSS === 0 && h("span.note", String(channel)),
      withTip(cell, () => `Channel ${channel}\n${figure(value)} ${unit}`),
    ];
  });
}

/** @param {View} view */
export function showChannels(view) {
  const series = view.metrics.filter(({ row }) => row.channels);
  const metric =
    series.find(({ row }) => seriesId(row) === (chosen("channels") ?? "channel.requests")) ??
    series[0];
  byId("channels").hidden = !metric;
  if (!metric) return;
  fieldById("series").value = seriesId(metric.row);
  const range = channelRange(metric.values);
  const most = Math.max(...metric.values.map((value) => value ?? 0));
  fill(
    byId("heat"),
    range && [
      endow(h("div.heat", heatCells(metric, most)), { role: "img", "aria-label": range }),
      h("div.controls.note", "0", h("span.scale"), `${figure(most)} ${metric.unit}`),
      h("p", `${range}.`),
    ],
    h("p.note", metric.row.about),
    metric.notes.map((note) => h("p.note.doubt", `! ${note}`)),
  );
}
