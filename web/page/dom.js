// Builds elements. Text only ever becomes text nodes and attribute values, never markup.

/** @typedef {Record<string, string | number | boolean | null | undefined | EventListener>} Traits */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const fieldById = (id) => /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(id));

/**
 * @param {Content[]} content
 * @returns {(Node | string)[]}
 */
function flatten(content) {
  return content.flatMap((part) => (Array.isArray(part) ? flatten(part) : part || []));
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Content[]} content
 */
export function fill(element, ...content) {
  element.replaceChildren(...flatten(content));
  return element;
}

/**
 * A function among the traits listens to the event of that name.
 * @template {Element} E
 * @param {E} element
 * @param {Traits} traits
 */
export function endow(element, traits) {
  for (const [name, value] of Object.entries(traits)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value || value === 0) element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * @param {string} tag with any classes: "p.note.doubt"
 * @param {Content[]} content
 */
export function h(tag, ...content) {
  const [name, ...classes] = tag.split(".");
  return fill(endow(document.createElement(name), { class: classes.join(" ") }), content);
}

/**
 * @param {string} name
 * @param {Traits} traits
 * @param {Content[]} content
 */
export function shape(name, traits, ...content) {
  return fill(endow(document.createElementNS("http://www.w3.org/2000/svg", name), traits), content);
}

/**
 * @param {Content} label
 * @param {() => void} click
 */
export const button = (label, click, tag = "button.link") =>
  endow(h(tag, label), { type: "button", click });

/**
 * @param {string | number} value
 * @param {string} label
 */
export const option = (value, label) => endow(h("option", label), { value });

/**
 * @param {Maybe} percent
 * @param {boolean} [doubt]
 */
export function bar(percent, doubt) {
  const width = Math.min(Math.max(percent ?? 0, 0), 100);
  const filled = endow(h("span"), { style: `width:${width}%` });
  return h(doubt ? "span.bar.doubt" : "span.bar", filled);
}

/** @param {Notice[]} notices */
export const noticeLines = (notices) => notices.map((n) => h("p.note.doubt", `! ${n.message}`));

/**
 * @param {string[]} headings a leading "<" aligns one to the left
 * @param {Content[]} rows
 */
export function grid(headings, rows) {
  const cells = headings.map((text) =>
    h(text[0] === "<" ? "th.text" : "th", text.replace("<", "")),
  );
  return h("div.scroll", h("table", h("thead", h("tr", cells)), h("tbody", rows)));
}

/**
 * A copy of one of the charts that came with the page, or null.
 * @param {string} id
 */
export function chartCopy(id) {
  const template = /** @type {HTMLTemplateElement | null} */ (document.getElementById(id));
  return /** @type {SVGSVGElement | null} */ (
    template?.content.firstChild?.cloneNode(true) ?? null
  );
}

/**
 * Shows text beside the pointer while it is over the element.
 * @template {Element} E
 * @param {E} element
 * @param {() => string} text
 */
export function withTip(element, text) {
  const tip = byId("tip");
  return endow(element, {
    pointermove: (event) => {
      const { clientX, clientY } = /** @type {PointerEvent} */ (event);
      fill(tip, text()).hidden = false;
      const left = Math.min(clientX + 14, document.documentElement.clientWidth - tip.offsetWidth);
      const below = clientY + 16 + tip.offsetHeight < innerHeight;
      tip.style.left = `${Math.max(left, 0)}px`;
      tip.style.top = `${below ? clientY + 16 : clientY - 8 - tip.offsetHeight}px`;
    },
    pointerleave: () => (tip.hidden = true),
  });
}
