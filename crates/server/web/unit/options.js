// A catalogue unit's options, as controls with their prices.

/** @import { Schema } from '../api.js' */
import { h } from '../dom.js';

/** A group of more options than this starts folded. */
const LONG = 8;

/** @typedef {Schema['UnitOption']} Option */

/** @param {Option} option */
function price({ points, is_for_each, is_counted }) {
  return points ? `${points > 0 ? '+' : ''}${points}${is_for_each || is_counted ? ' each' : ''}` : '';
}

/** @param {Option} option @param {(pick: string) => unknown} pick */
function control(option, pick) {
  const { path, taken, min, max } = option;
  if (!option.is_counted) {
    const box = h('input', { type: 'checkbox', checked: taken > 0, className: option.is_one_of ? 'one-of' : '' });
    box.onchange = () => pick(box.checked ? path : `${path} = 0`);
    return box;
  }
  const input = h('input', {
    type: 'number',
    inputMode: 'numeric',
    required: true,
    min: '0',
    max: '10000',
    value: String(taken),
  });
  input.title = max === null ? `At least ${min}` : `From ${min} to ${max}`;
  input.onchange = () => input.reportValidity() && pick(`${path} = ${input.valueAsNumber}`);
  return input;
}

/** @param {Option} option @param {(pick: string) => unknown} pick @param {Map<string, boolean>} open @returns {HTMLElement} */
function row(option, pick, open) {
  const input = control(option, pick);
  [input.dataset.key, input.ariaLabel] = [option.path, option.name];
  return h(
    'div',
    {},
    h(
      'label',
      { className: 'option', title: option.about },
      input,
      h('span', 'grow', option.name),
      h('span', 'aside', price(option)),
    ),
    option.options.length > 0 && h('div', 'under', optionList(option.options, pick, open, [option.path])),
  );
}

/**
 * @param {Option[]} options
 * @param {(pick: string) => unknown} pick
 * @param {Map<string, boolean>} open The groups that the player has opened or folded.
 * @param {string[]} [above] What these stand under, and then the headings that they share.
 * @returns {HTMLElement[]}
 */
export function optionList(options, pick, open, above = ['']) {
  const headingOf = (/** @type {Option} */ option) => option.groups[above.length - 1];
  const headings = new Set(options.map(headingOf).filter((name) => name !== undefined));
  const group = (/** @type {string} */ name) => {
    const [inside, key] = [options.filter((option) => headingOf(option) === name), [...above, name].join('\n')];
    const taken = inside.filter((option) => option.taken).map((option) => option.name);
    const isLong =
      inside.length > LONG || (!taken.length && inside.length > 2 && inside.every((option) => option.is_counted));
    const title = h('summary', {}, name, isLong && h('span', 'aside', ` ${taken.join(', ')}`));
    const element = h('details', { open: open.get(key) ?? !isLong }, title);
    // A hero has hundreds of items, so a folded group is filled only when it is opened.
    const fillIt = () =>
      element.open &&
      !title.nextSibling &&
      element.append(h('div', 'under', optionList(inside, pick, open, [...above, name])));
    element.ontoggle = () => {
      if (element.isConnected) open.set(key, element.open);
      fillIt();
    };
    fillIt();
    return element;
  };
  const loose = options.filter((option) => headingOf(option) === undefined);
  return [...loose.map((option) => row(option, pick, open)), ...[...headings].map(group)];
}
