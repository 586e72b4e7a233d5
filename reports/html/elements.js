/* Builds the page's elements. A string always becomes a text node, and never passes through an
 * HTML parser: that is what keeps a name such as <img onerror=...> a name. */

/**
 * @typedef {Node | string | null | undefined | false} Child
 * @typedef {Record<string, string | number>} Attributes
 */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
function refill(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Child[]} tools They go beside the title.
 * @param {Child[]} children
 */
function card(id, title, tools, ...children) {
  const head = html("header", {}, html("h3", {}, title), ...tools);
  return html("section", { id, class: "card" }, head, ...children);
}

/** @param {string} label Such as "measured on cpu". */
function sourceBadge(label) {
  return html("span", { class: "source", "data-source": label.split(" ")[0] }, label);
}

/** @param {Child[]} children */
function note(...children) {
  return html("p", { class: "note" }, ...children);
}

/**
 * @param {string} label
 * @param {string} title
 * @param {() => void} act
 */
function button(label, title, act) {
  const element = html("button", { type: "button", title, "aria-label": title }, label);
  element.onclick = act;
  return element;
}

/**
 * @param {number} share
 * @param {string} colour The name of one of the style's variables.
 */
function bar(share, colour) {
  const filled = html("i");
  filled.style.width = `${100 * Math.min(1, Math.max(0, share))}%`;
  filled.style.background = `var(--${colour}, var(--accent))`;
  return html("span", { class: "bar" }, filled);
}

const tooltip = html("div", { id: "tooltip", role: "tooltip", hidden: "" });

/**
 * @param {MouseEvent} event
 * @param {string[]} lines The first is its title; empty ones are left out.
 */
function showTooltip(event, [title, ...lines]) {
  const gap = 14;
  refill(tooltip, html("b", {}, title), ...lines.map((line) => line && html("div", {}, line)));
  tooltip.hidden = false;
  const { width, height } = tooltip.getBoundingClientRect();
  const left = Math.min(event.clientX + gap, document.documentElement.clientWidth - width - gap);
  const below = event.clientY + gap + height < innerHeight;
  const top = below ? event.clientY + gap : event.clientY - gap - height;
  tooltip.style.transform = `translate(${Math.max(0, left)}px, ${Math.max(0, top)}px)`;
}

function hideTooltip() {
  tooltip.hidden = true;
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {() => string[]} lines
 */
function withTooltip(element, lines) {
  element.onmousemove = (/** @type {MouseEvent} */ event) => showTooltip(event, lines());
  element.onmouseleave = hideTooltip;
  return element;
}
