// The score, and whose turn and which step it is.

/** @import { Beat, Store } from '../battle/store.js' */
import { fill, h, sentence } from '../dom.js';

/** @param {Element} bar @param {Store} store @param {Beat | undefined} beat The last that has been played. */
export function fillBar(bar, store, beat) {
  const { seats, steps, turns } = store.now;
  const { turn = 0, step = '', side: acting, points = [0, 0] } = beat ?? {};
  const army = (/** @type {0 | 1} */ place) => {
    const seat = seats[place];
    const who = seat.is_yours ? 'you' : ['host', 'friend'].includes(seat.player) ? seat.player : 'computer';
    const isActing = acting === 'ab'[place] && step !== 'over';
    return h(
      'div',
      { className: `army of-${'ab'[place]}`, ariaCurrent: isActing ? 'true' : null },
      h('span', 'name', seat.army),
      !seats.every((own) => own.is_yours) && h('span', 'who', who),
      h('b', {}, `${points[place]} VP`),
    );
  };
  const stage = (/** @type {string} */ name) => h('li', { ariaCurrent: name === step ? 'step' : null }, sentence(name));
  const where = step === 'over' ? 'The end' : turn ? `Turn ${turn} of ${turns}` : 'Deployment';
  const list = turn > 0 && step !== 'over' && h('ol', {}, steps.map(stage));
  fill(bar, army(0), h('div', 'steps', h('b', {}, where), list), army(1));
}
