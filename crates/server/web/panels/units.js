// The units of each army as buttons, one unit's profile, and the key to the table.

/** @import { Schema } from '../api.js' */
/** @import { Store } from '../battle/store.js' */
/** @import { Piece } from '../table/space.js' */
import { button, field, h, shape } from '../dom.js';
import { table } from '../page.js';
import { GLYPHS, glyph } from '../table/glyphs.js';

/**
 * One that has no order to take is dashed.
 * @param {Store} store @param {Piece[]} pieces @param {string} side @param {number[]} chosen
 * @param {{ choose: (unit: number, event: MouseEvent) => void, carry: (event: PointerEvent, unit: number) => void }} wiring
 */
export function chips(store, pieces, side, chosen, { choose, carry }) {
  const chip = (/** @type {Piece} */ { unit, status }) => {
    const isIdle = !store.now.actions.some((action) => action.unit === store.name(unit));
    const element = button(store.name(unit), () => {}, { ariaPressed: String(chosen.includes(unit)), title: status });
    element.onclick = (event) => choose(unit, event);
    element.className = isIdle ? `idle ${status === 'destroyed' ? status : ''}` : status;
    element.dataset.key = `unit ${unit}`;
    if (status === 'waiting' && !isIdle) element.onpointerdown = (event) => carry(event, unit);
    return element;
  };
  const own = pieces.filter((piece) => store.now.roster[piece.unit]?.side === side && piece.with === null);
  return h('div', { className: 'roll-call', role: 'group', ariaLabel: store.seat(side).army }, own.map(chip));
}

/** @param {Schema['Card']} card @param {Piece | undefined} now */
export function profile(card, now) {
  const rows = [0, 1].map((part) => card.profile.map((stat) => ({ text: stat[part] ?? '', heat: null })));
  const facts = now
    ? [
        `${now.models} of ${card.models || 1} left`,
        `${now.wounds} W`,
        now.status,
        ...now.states,
        ...now.spells,
        ...now.standing_effects,
      ]
    : [];
  return h(
    'div',
    {},
    h('b', {}, card.name),
    ' ',
    h('span', 'aside', facts.join(', ')),
    table(rows),
    h('p', 'aside', card.has),
  );
}

/** @param {string} link */
export function invitation(link) {
  const input = h('input', { value: link, readOnly: true, onfocus: () => input.select() });
  const isLocal = /\/\/(127\.|\[::1\])/.test(link);
  const note =
    'It works only on this computer. For a friend on your network, start with: rankfile serve --host 0.0.0.0';
  return h('div', {}, field('Your friend’s link', input), isLocal && h('p', 'aside', note));
}

export function key() {
  const entry = (/** @type {string} */ name) =>
    h(
      'span',
      {},
      shape('svg', { viewBox: '-13 -13 26 26', 'aria-hidden': 'true' }, glyph(name, 0, 0, 24)),
      name.replace('_', ' '),
    );
  const marks =
    'A dashed box is where a unit stood, and a cross is a fallen model. Red arrows are charges, dotted ones shots, and purple ones spells.';
  return h('div', {}, h('div', 'key', Object.keys(GLYPHS).map(entry)), h('p', 'aside', marks));
}
