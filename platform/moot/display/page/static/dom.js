// Building elements. Users' text only ever becomes a text node, never markup.

const byId = (id) => document.getElementById(id);

let printing = false; // while true, no part may fold, filter or cut anything

const CONTROLS = /[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

function printable(text) {
  return text.replace(CONTROLS, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

// Browsers would break a line inside these signs of the logic.
function textNodes(text) {
  const unbroken = (sign) => Object.assign(el("span.sign"), { textContent: sign });
  return printable(text).split(/(->|~\()/).map((part, index) => (index % 2 ? unbroken(part) : part));
}

// `spec` is a tag with classes, as in "span.badge.in". Empty children are left out.
function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.className = classes.filter(Boolean).join(" ");
  fill(element, children);
  return element;
}

// Replaces an element's children, and hands the keyboard's focus to its successor among them.
function fill(element, children) {
  const focused = element.contains(document.activeElement) && document.activeElement.dataset.key;
  const nodes = children.flat(Infinity).filter(Boolean);
  element.replaceChildren(...nodes.flatMap((node) => (typeof node === "string" ? textNodes(node) : node)));
  if (focused) {
    element.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  }
}

function button(spec, key, action, ...children) {
  const element = el(`button.${spec}`, ...children);
  element.dataset.key = key;
  element.addEventListener("click", action);
  return element;
}

const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

// Scrolls one column, and never the page that may hold this one in a frame.
function reveal(column, element) {
  if (!element) return;
  const outer = column.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  const margin = 40; // the height of a card's heading, which stays on top
  if (inner.top < outer.top + margin || inner.bottom > outer.bottom) {
    column.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
  }
}

// Draws only the stretch of a long list around one item, so that a step costs the same anywhere.
class Window {
  static REACH = 60;
  start = 0;
  end = 0;

  constructor(key, redraw) {
    this.key = key;
    this.redraw = redraw;
  }

  draw(items, focus, drawItem) {
    if (printing) return [null, items.map(drawItem), null];
    const reach = Window.REACH;
    if (focus < this.start || focus >= this.end) {
      this.start = Math.max(0, Math.min(focus - reach, items.length - 2 * reach));
      this.end = this.start + 2 * reach;
    }
    const more = (count, word, widen) =>
      count > 0 &&
      button("more", `${this.key} ${word}`, () => (widen(), this.redraw()), `${number(count)} ${word}`);
    return [
      more(this.start, "earlier", () => (this.start = Math.max(0, this.start - 5 * reach))),
      items.slice(this.start, this.end).map(drawItem),
      more(items.length - this.end, "later", () => (this.end += 5 * reach)),
    ];
  }
}

// A card that folds. `isOpen` holds until the reader chooses; a folded body is never built.
class Folds {
  chosen = new Map();

  constructor(redraw) {
    this.redraw = redraw;
  }

  card(spec, key, isOpen, heading, drawBody) {
    const open = printing || (this.chosen.get(key) ?? isOpen);
    const toggle = button("fold", key, () => (this.chosen.set(key, !open), this.redraw()), heading);
    toggle.setAttribute("aria-expanded", open);
    return el(`article.card.${spec}`, el("h2", toggle), open && drawBody());
  }
}
