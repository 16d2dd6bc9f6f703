// The result: every victory point, and what each unit did.

/** @import { Schema } from '../api.js' */
/** @import { Store } from '../battle/store.js' */
import { h } from '../dom.js';
import { table } from '../page.js';

/** @param {string[][]} rows */
const tableOf = (rows) => table(rows.map((row) => row.map((text) => ({ text, heat: null }))));

/** @param {Store} store @param {Schema['Account']} account */
export function result(store, { awards, units }) {
  const pieces = store.piecesAfter();
  // A game from the first release does not say who struck whom.
  const nothing = store.beats.some((beat) => beat.show) ? '–' : 'not recorded';
  const deeds = (/** @type {Schema['Enrolled']} */ { name, models, wounds }, /** @type {number} */ unit) => {
    const [now, { wounds_caused = 0, points_caused = 0, finished = [] } = {}] = [pieces.get(unit), units[unit]];
    const left = models > 1 ? `${now?.models} of ${models}` : `${now?.wounds} of ${wounds} W`;
    const did = [
      wounds_caused && `${wounds_caused} W (${Math.round(points_caused)} pts)`,
      finished.length && `finished ${finished.map((own) => store.name(own)).join(', ')}`,
    ];
    return [
      name,
      now?.status === 'destroyed' ? 'none' : now?.status === 'fleeing' ? `${left}, fleeing` : left,
      did.filter(Boolean).join('; ') || nothing,
    ];
  };
  const army = (/** @type {string} */ side, /** @type {number} */ place) => {
    const own = awards.filter((award) => award.side === side).map(({ cause, points }) => [cause, String(points)]);
    const rows = store.now.roster.map(deeds).filter((_, unit) => store.now.roster[unit]?.side === side);
    return h(
      'div',
      `side-${side}`,
      h('h3', {}, store.seat(side).army),
      tableOf([['Victory points for', 'VP'], ...own, ['In all', String(store.beats.at(-1)?.points[place])]]),
      tableOf([['Unit', 'Left', 'Harm done'], ...rows]),
    );
  };
  return h('section', { className: 'stack result', ariaLabel: 'The result' }, ['a', 'b'].map(army));
}
