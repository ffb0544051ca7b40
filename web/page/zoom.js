// Zooms and pans a roofline. Its axes are logarithmic, so both are plain scaling and shifting of
// places. Lines and anchored groups are moved; markers and text keep their size.
import { endow } from "./dom.js";

const MOST_ZOOM = 32;

/** @typedef {{scale: number, x: number, y: number}} Lens */

/**
 * Returns a function that moves the element to where a lens puts it.
 * @param {Element} element
 * @param {DOMRect} area
 * @returns {(lens: Lens) => void}
 */
function moverOf(element, area) {
  if (element instanceof SVGLineElement) {
    const ends = [element.x1, element.y1, element.x2, element.y2].map(({ baseVal }) => baseVal);
    const places = ends.map(({ value }) => value);
    return ({ scale, x, y }) =>
      ends.forEach((end, i) => (end.value = places[i] * scale + (i % 2 ? y : x)));
  }
  const [left, top] = (element.getAttribute("transform")?.match(/-?[\d.]+/g) ?? []).map(Number);
  const ticks = element.closest(".x-ticks, .y-ticks")?.getAttribute("class");
  const minorLabel = element.matches(".minor") ? element.querySelector("text") : null;
  return ({ scale, x, y }) => {
    const across = ticks === "y-ticks" ? left : left * scale + x;
    const down = ticks === "x-ticks" ? top : top * scale + y;
    const outside = across < 0 || across > area.width || down < 0 || down > area.height;
    element.setAttribute("transform", `translate(${across} ${down})`);
    element.classList.toggle("off", Boolean(ticks) && outside);
    minorLabel?.setAttribute("display", scale >= 2 ? "inline" : "none");
  };
}

/**
 * Returns a function that zooms by a factor, around the chosen kernel if it is in sight.
 * @param {SVGSVGElement} svg
 */
export function makeZoomable(svg) {
  const frame = /** @type {SVGRectElement} */ (svg.querySelector(".frame"));
  const area = new DOMRect(0, 0, frame.width.baseVal.value, frame.height.baseVal.value);
  const movers = [...svg.querySelectorAll(".at, line")].map((element) => moverOf(element, area));
  const lens = { scale: 1, x: 0, y: 0 };

  /** @type {(x: number, y: number) => DOMPoint} */
  const onPlot = (x, y) => new DOMPoint(x, y).matrixTransform(frame.getScreenCTM()?.inverse());

  /** @type {(dx: number, dy: number) => void} */
  const pan = (dx, dy) => {
    lens.x = Math.min(0, Math.max(area.width * (1 - lens.scale), lens.x + dx));
    lens.y = Math.min(0, Math.max(area.height * (1 - lens.scale), lens.y + dy));
    svg.classList.toggle("zoomed", lens.scale > 1);
    for (const move of movers) move(lens);
  };

  /** @type {(factor: number, around: {x: number, y: number}) => void} */
  const zoom = (factor, around) => {
    const step = Math.min(Math.max(lens.scale * factor, 1), MOST_ZOOM) / lens.scale;
    lens.scale *= step;
    pan((lens.x - around.x) * (step - 1), (lens.y - around.y) * (step - 1));
  };

  const centre = () => {
    const box = svg.querySelector(".chosen")?.getBoundingClientRect();
    const point = box && onPlot(box.x + box.width / 2, box.y + box.height / 2);
    const seen =
      point && point.x > 0 && point.x < area.width && point.y > 0 && point.y < area.height;
    return seen ? point : { x: area.width / 2, y: area.height / 2 };
  };

  // A plain wheel keeps scrolling the page; a pinch arrives as a wheel with Ctrl.
  svg.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.25 : 0.8, onPlot(event.clientX, event.clientY));
  });
  svg.addEventListener("dblclick", (event) => zoom(2, onPlot(event.clientX, event.clientY)));
  svg.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
    const pixels = frame.getScreenCTM()?.a ?? 1;
    if (buttons === 1) pan(movementX / pixels, movementY / pixels);
  });
  svg.addEventListener("keydown", (event) => {
    const arrow = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"].indexOf(event.key);
    if (arrow < 0 || lens.scale === 1) return;
    event.preventDefault();
    pan([40, -40, 0, 0][arrow], [0, 0, 40, -40][arrow]);
  });
  endow(svg, { tabindex: 0 });
  return (/** @type {number} */ factor) => zoom(factor, centre());
}
