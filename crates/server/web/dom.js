// Making elements. Text only ever becomes a text node, so a name is only ever a name.

/** @typedef {Node | string | null | undefined | false} Child */

/** @param {(Child | Child[])[]} children */
const present = (children) => children.flat().filter((child) => child instanceof Node || typeof child === 'string');

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]> | string} properties or its classes
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  element.append(...present(children));
  Object.assign(element, typeof properties === 'string' ? { className: properties } : properties);
  return element;
}

/** @param {Element} element @param {...(Child | Child[])} children */
export function fill(element, ...children) {
  element.replaceChildren(...present(children));
}

/** One of the server's drawings. @param {string} svg */
export function drawing(svg) {
  return document.importNode(new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement, true);
}

/** @param {string} text @param {() => unknown} onclick @param {Partial<HTMLButtonElement>} [more] */
export function button(text, onclick, more = {}) {
  return h('button', { type: 'button', onclick, ...more }, text);
}

/** @param {string} text @param {HTMLElement} control @param {string} [classes] */
export function field(text, control, classes = '') {
  control.ariaLabel = text;
  if (control instanceof HTMLInputElement && control.type === 'checkbox') return h('label', 'tick', control, text);
  return h('label', `field ${classes}`, h('span', {}, text), control);
}

/** Each is a value and its label. @param {string[][]} choices */
export function options(choices) {
  return choices.map(([value, label]) => h('option', { value }, label ?? value));
}

/** @param {string[][]} choices @param {string | null} [value] */
export function select(choices, value) {
  return h('select', choices.some((own) => own[0] === value) ? { value: value ?? '' } : {}, options(choices));
}

/** @param {string} title @param {...(Child | Child[])} children */
export function dialog(title, ...children) {
  /** @type {HTMLElement} */
  const head = h(
    'div',
    'row middle title',
    h('h2', 'grow', title),
    button('Close', () => element.close()),
  );
  const element = h('dialog', { ariaLabel: title }, h('div', 'stack', head, ...children));
  element.addEventListener('close', () => element.remove());
  document.body.append(element);
  element.showModal();
  return element;
}

/** @param {string} text */
export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} number @param {string} noun */
export function count(number, noun) {
  return `${Math.round(100 * number) / 100} ${noun}${number === 1 ? '' : 's'}`;
}

/** A part of a drawing. @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** Makes some controls again. The focus goes back to the one with the same `data-key`. @param {Element} place @param {() => unknown} remake */
export function keepingFocus(place, remake) {
  const before = document.activeElement;
  const wasInside = place.contains(before);
  remake();
  if (!wasInside || !(before instanceof HTMLElement) || before === document.activeElement) return;
  const twin = before.isConnected
    ? before
    : place.querySelector(`[data-key="${CSS.escape(before.dataset.key ?? '')}"]`);
  if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
  if (twin instanceof HTMLInputElement && before instanceof HTMLInputElement && twin.type === 'text')
    twin.setSelectionRange(before.selectionStart, before.selectionEnd);
}

/** Dims what is out of date. @param {Element} element @param {boolean} isStale */
export function dim(element, isStale) {
  element.classList.toggle('stale', isStale);
  element.ariaDisabled = isStale ? 'true' : null;
}
