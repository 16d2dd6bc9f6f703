// A review's findings: who was winning, the turning points, and which of them were luck and which were orders.

/** @import { Schema } from '../api.js' */
/** @import { Store } from '../battle/store.js' */
import { button, h, shape } from '../dom.js';

/** A swing of the chance to win that is a turning point. */
const TURNING = 0.15;
const [WIDTH, HEIGHT] = [340, 110];

/** @typedef {Schema['Judgement'] & { after?: number }} Turn `after` is side a's chance once its dice had fallen. */

/** @param {number} chance */
const points = (chance) => `${Math.round(100 * Math.abs(chance))} points`;
/** What its orders cost the side that gave them, beside the computer's. @param {Turn} turn */
const costOf = ({ side, as_given, as_advised }) => (side === 'a' ? 1 : -1) * (as_advised - as_given);
/** @param {Turn} turn */
const swingOf = ({ before, after = before }) => after - before;

/** @param {Store} store @param {Turn[]} turns @param {(entry: number) => void} go */
function graph(store, turns, go) {
  const chances = [...turns.map((turn) => turn.before), ...[turns.at(-1)?.after].filter((own) => own !== undefined)];
  const x = (/** @type {number} */ place) => 8 + ((WIDTH - 16) * place) / Math.max(chances.length - 1, 1);
  const y = (/** @type {number} */ chance) => 6 + (HEIGHT - 12) * (1 - chance);
  const dot = (/** @type {Turn} */ turn, /** @type {number} */ place) => {
    const isTurning = Math.abs(swingOf(turn)) >= TURNING;
    const title = shape('title', {}, `Turn ${turn.turn}: ${Math.round(100 * turn.before)}%`);
    const own = shape(
      'circle',
      { cx: x(place), cy: y(turn.before), r: isTurning ? 6 : 3.5, class: isTurning ? 'turning' : '' },
      title,
    );
    own.onclick = () => go(turn.entries[0]);
    return own;
  };
  const half = (/** @type {string} */ side, /** @type {number} */ place) => [
    shape('rect', { class: `of-${side}`, y: (place * HEIGHT) / 2, width: WIDTH, height: HEIGHT / 2 }),
    shape('text', { x: 5, y: place ? HEIGHT - 5 : 13 }, `${store.seat(side).army} ahead`),
  ];
  const line = shape('polyline', { points: chances.map((chance, place) => `${x(place)},${y(chance)}`).join(' ') });
  const label = `The chance that ${store.seat('a').army} win, turn by turn`;
  return shape(
    'svg',
    { class: 'fortunes', viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': label },
    ...['a', 'b'].flatMap(half),
    line,
    ...turns.map(dot),
  );
}

/** @param {Store} store @param {Turn[]} turns @param {(entry: number) => void} go Shows the table before an entry. */
export function verdicts(store, turns, go) {
  const army = (/** @type {number} */ swing) => store.seat(swing > 0 ? 'a' : 'b').army;
  const jump = (/** @type {Turn} */ turn) =>
    button(`Turn ${turn.turn}, ${store.seat(turn.side).army}`, () => go(turn.entries[0]), { className: 'small' });
  const turning = (/** @type {Turn} */ turn) => {
    const dice = (turn.after ?? turn.as_given) - turn.as_given;
    const isLuck = dice / swingOf(turn) > 0.5;
    const cause = isLuck
      ? `Mostly luck: the dice gave them ${points(dice)}.`
      : 'Mostly the charges and moves, and not the dice.';
    return h('p', {}, jump(turn), ` ${points(swingOf(turn))} to ${army(swingOf(turn))}. ${cause}`);
  };
  const mistake = (/** @type {Turn} */ turn) => {
    const list = (/** @type {string[]} */ lines) =>
      h(
        'ul',
        {},
        (lines.length ? lines : ['Nothing.']).map((line) => h('li', {}, line)),
      );
    const advice = turn.advice.map(({ order, reason }) => `${order}${reason ? `. ${reason}` : ''}`);
    const orders = h(
      'details',
      {},
      h('summary', 'aside', 'What the computer would have done'),
      list(advice),
      h('p', {}, 'What was done:'),
      list(turn.given),
    );
    return h(
      'div',
      {},
      h(
        'p',
        {},
        jump(turn),
        ` was about ${points(costOf(turn))} (±${Math.round(100 * turn.margin)}) worse than the computer’s orders.`,
      ),
      orders,
    );
  };
  const swings = turns.filter((turn) => Math.abs(swingOf(turn)) >= TURNING);
  const mistakes = turns
    .filter((turn) => costOf(turn) > Math.max(turn.margin, 0.05))
    .sort((one, other) => costOf(other) - costOf(one));
  return h(
    'section',
    { ariaLabel: 'Who was winning' },
    h('h3', {}, 'Who was winning'),
    graph(store, turns, go),
    h('h3', {}, 'Turning points'),
    swings.length ? swings.map(turning) : h('p', {}, `No turn moved the chance to win by ${points(TURNING)}.`),
    h('h3', {}, 'The orders that cost most'),
    mistakes.length
      ? mistakes.slice(0, 3).map(mistake)
      : h('p', {}, 'No turn’s orders were clearly worse than the computer’s.'),
    h(
      'p',
      'aside',
      'These are points of the chance to win, as estimated by a model that has learned from the computer’s own games. “Dice” also holds that turn’s spells, shots and reactions.',
    ),
  );
}
