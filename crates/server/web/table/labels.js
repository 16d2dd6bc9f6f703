// Names on the table. They keep their size on the screen, and one that finds no clear place is left out.

import { shape } from '../dom.js';

/** In the screen's pixels. @typedef {{ left: number, top: number, right: number, bottom: number }} Box */
/** @typedef {{ key: string, lines: string[], short: string, classes: string, beside: Box, isAbove: boolean }} Label */

const FONT = 12;
/** What labels shrink to where the table is small. */
const SMALL = 0.85;
const LINE = 14;
const ruler = document.createElement('canvas').getContext('2d');
/** @type {Map<string, number>} */
const widths = new Map();

/** @param {string} text */
function widthOf(text) {
  if (ruler && !widths.has(text)) {
    ruler.font = `600 ${FONT}px system-ui, sans-serif`;
    widths.set(text, ruler.measureText(text).width + 8);
  }
  return widths.get(text) ?? 0;
}

/** @param {Box} one @param {Box} other */
const overlap = (one, other) =>
  Math.max(0, Math.min(one.right, other.right) - Math.max(one.left, other.left)) *
  Math.max(0, Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top));

/** @param {Label} label @param {string[]} lines @param {Box} view @param {number} size @returns {Box[]} The best come first. */
function placesFor({ beside, isAbove }, lines, view, size) {
  const [width, height] = [size * Math.max(...lines.map(widthOf)), size * (lines.length * LINE + 2)];
  const [x, y] = [(beside.left + beside.right - width) / 2, (beside.top + beside.bottom - height) / 2];
  const row = (/** @type {boolean} */ above, /** @type {number} */ rows) => [
    x,
    above ? beside.top - height - 2 - rows * (LINE + 3) : beside.bottom + 2 + rows * (LINE + 3),
  ];
  const sides = [
    [beside.right + 3, y],
    [beside.left - width - 3, y],
  ];
  const corners = [row(isAbove, 0), row(!isAbove, 0), ...sides, row(isAbove, 1), row(!isAbove, 1), row(isAbove, 2)];
  return corners.map(([wantedLeft = 0, wantedTop = 0]) => {
    const left = Math.max(0, Math.min(wantedLeft, view.right - width));
    const top = Math.max(0, Math.min(wantedTop, view.bottom - height));
    return { left, top, right: left + width, bottom: top + height };
  });
}

export class Labels {
  element = shape('g', { class: 'labels' });
  /** @type {Map<string, SVGElement>} */
  #elements = new Map();

  /** @param {Label[]} labels The first have the best places. @param {Box[]} units @param {Box} view @param {boolean} isSmall */
  layOut(labels, units, view, isSmall) {
    const size = isSmall ? SMALL : 1;
    /** @type {Box[]} */
    const taken = [];
    const unused = new Set(this.#elements.keys());
    for (const label of labels.filter((own) => overlap(own.beside, view) > 0)) {
      const forms = [label.lines, [label.short]].flatMap((lines, form) =>
        placesFor(label, lines, view, size).map((box, place) => ({ lines, box, cost: 300 * form + 25 * place })),
      );
      const hides = (/** @type {Box} */ box) => units.some((unit) => overlap(box, unit) > overlap(unit, unit) / 3);
      const clear = forms.filter(({ box }) => taken.every((other) => !overlap(box, other)) && !hides(box));
      for (const form of clear) form.cost += 2 * units.reduce((sum, unit) => sum + overlap(form.box, unit), 0);
      const [best] = clear.sort((one, other) => one.cost - other.cost);
      if (!best) continue;
      taken.push(best.box);
      unused.delete(label.key);
      this.#show(label, best.lines, best.box, size);
    }
    for (const key of unused) {
      this.#elements.get(key)?.remove();
      this.#elements.delete(key);
    }
  }

  /** @param {Label} label @param {string[]} lines @param {Box} box @param {number} size */
  #show({ key, classes, beside }, lines, { left, top, right, bottom }, size) {
    const element = this.#elements.get(key) ?? this.element.appendChild(shape('g', {}));
    this.#elements.set(key, element);
    const [width, height] = [(right - left) / size, (bottom - top) / size];
    if (element.dataset.text !== lines.join()) {
      element.dataset.text = lines.join();
      const texts = lines.map((line, row) => shape('text', { x: width / 2, y: LINE * (row + 1) - 2 }, line));
      element.replaceChildren(shape('path', {}), shape('rect', { width, height, rx: 4 }), ...texts);
    }
    // A line leads to its unit, from a label that had to stand apart.
    const isApart = top > beside.bottom + 6 || bottom < beside.top - 6;
    const to = [(beside.left + beside.right) / 2 - left, (top > beside.top ? beside.bottom : beside.top) - top].map(
      (own) => own / size,
    );
    element.firstElementChild?.setAttribute('d', isApart ? `M${width / 2} ${height / 2}L${to}` : '');
    element.setAttribute('class', `label ${classes}`);
    element.setAttribute('transform', `translate(${Math.round(left)} ${Math.round(top)}) scale(${size})`);
  }
}
