// The legal choices, as the buttons and small forms that the server describes.

/** @import { Schema } from '../api.js' */
/** @import { Place } from '../table/space.js' */
import { button, h } from '../dom.js';

/**
 * @typedef {object} Wiring
 * @property {(orders: string[]) => unknown} give
 * @property {(action: Schema['Action']) => void} preview
 * @property {(take: (place: Place) => void) => void} aim Waits for a tap on the table.
 */

const DOUBLE_CLICK_MS = 500;

/**
 * After an order, the second click of a double click would land on whatever button has taken the place of the first.
 * @param {MouseEvent} event @param {number} orderedAt When the last order was sent.
 */
export function ignoreRepeats(event, orderedAt) {
  if (event.detail < 2 || event.timeStamp - orderedAt > DOUBLE_CLICK_MS) return;
  if (!(event.target instanceof Element) || !event.target.closest('button:not(.again)')) return;
  event.preventDefault();
  event.stopPropagation();
}

/** @param {Schema['Action']} action @param {Wiring} wiring */
export function actionForm(action, { give, preview, aim }) {
  const blanks = action.blanks.map((blank) => {
    const { name, value, least, most } = blank;
    const input = h('input', {
      type: 'number',
      inputMode: 'decimal',
      step: 'any',
      value: String(value ?? ''),
      min: String(least ?? ''),
      max: String(most ?? ''),
      // With no guess, the machine would be given a perfect one.
      required: name === 'guess',
    });
    input.placeholder = least === null ? '' : `${least}–${most}`;
    input.ariaLabel = `${action.label}: ${name}`;
    return { ...blank, input };
  });
  const spot = blanks.filter(({ name }) => name === 'x' || name === 'y');
  const point = () => aim((place) => spot.forEach(({ input }, axis) => (input.value = place[axis]?.toFixed(2) ?? '')));
  const form = h(
    'form',
    'action',
    h('button', action.unit === null ? 'primary' : {}, action.label),
    blanks.map(({ name, input }) => h('label', {}, name, input)),
    spot.length > 0 && action.target !== null && button('Pick the spot', point),
    action.about && h('p', 'aside', action.about),
  );
  form.dataset.order = action.order;
  form.onsubmit = (event) => {
    event.preventDefault();
    const filled = blanks.filter(({ input }) => input.value !== '');
    give([action.order + filled.map(({ before, input, after }) => before + input.value + after).join('')]);
  };
  form.onpointermove = (event) =>
    (event.movementX || event.movementY) && !form.dataset.seen && (form.dataset.seen = 'yes') && preview(action);
  form.onpointerleave = () => delete form.dataset.seen;
  form.addEventListener('focusin', () => preview(action));
  return form;
}

/** @param {(order: string) => Promise<boolean>} give */
export function typedOrder(give) {
  const input = h('input', { className: 'grow', placeholder: 'Lancers wheel left 30', ariaLabel: 'An order in words' });
  const form = h('form', 'row', input, h('button', {}, 'Give it'));
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (await give(input.value)) input.value = '';
  };
  return form;
}
