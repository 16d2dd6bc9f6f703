// A turn in a few lines. They are in the past tense, whose verbs suit one model or many.

/** @import { Beat, Store } from '../battle/store.js' */
import { count } from '../dom.js';

/** @param {string[]} names */
const listed = (names) => new Intl.ListFormat('en').format([...new Set(names)]);

/** @param {Store} store @param {Beat[]} beats */
export function summary(store, beats) {
  const name = (/** @type {number} */ unit) => store.name(unit);
  /** @type {string[]} */
  const moved = [];
  /** Each deed, with what every unit lost by it. @type {{ text: string, losses?: Map<number, number>, isAShot: boolean, then: string[] }[]} */
  const deeds = [];
  /** @type {Map<number, number>} */
  const charges = new Map();
  let isFighting = false;
  /** What comes of a combat or a spell goes on the same line. @param {string} text */
  const then = (text) => (deeds.at(-1)?.losses ? deeds.at(-1)?.then.push(text) : add(text));
  const add = (/** @type {string} */ text, takesLosses = false, isAShot = false) =>
    (text && deeds.at(-1)?.text === text) ||
    deeds.push({ text, losses: takesLosses ? new Map() : undefined, isAShot, then: [] });
  for (const { show, losses } of beats) {
    isFighting = show?.kind === 'combat' || (isFighting && show?.kind !== 'step');
    if (show?.kind === 'declaration') charges.set(show.unit, show.target);
    else if (show?.kind === 'move') {
      const target = charges.has(show.unit) ? name(charges.get(show.unit) ?? -1) : 'the enemy';
      if (isFighting) show.manner === 'charge' && then(`${name(show.unit)} pursued into the enemy`);
      else if (show.manner === 'move') moved.push(name(show.unit));
      else if (show.manner === 'charge') add(`${name(show.unit)} charged ${target}`);
      else if (show.manner === 'failed_charge') add(`${name(show.unit)} failed to reach ${target}`);
      if (show.manner === 'flight') then(`${name(show.unit)} fled`);
    } else if (show?.kind === 'shot') add(`${name(show.unit)} shot at ${name(show.target)}`, true, true);
    else if (show?.kind === 'landing') add(`${name(show.unit)} fired`, true, true);
    else if (show?.kind === 'spell' && show.works)
      add(`${name(show.unit)} cast ${show.spell} on ${name(show.target)}`, true);
    else if (show?.kind === 'dispel' && show.works) then(`${name(show.unit)} dispelled it`);
    else if (show?.kind === 'combat') add(`${listed(show.units.map(name))} fought`, true);
    else if (show?.kind === 'verdict' && show.winners.length) then(`${listed(show.winners.map(name))} won`);
    else if (show?.kind === 'test' && show.of === 'rally' && show.passed) add(`${name(show.unit)} rallied`);
    else if (show?.kind === 'destroyed') then(`${name(show.unit)} destroyed`);
    else if (show?.kind === 'step' && deeds.at(-1)?.losses) add('');
    for (const { unit, wounds } of show?.kind === 'destroyed' ? [] : losses) {
      if (!deeds.at(-1)?.losses) add('', true);
      const tally = deeds.at(-1)?.losses;
      tally?.set(unit, (tally.get(unit) ?? 0) + wounds);
    }
  }
  const lines = deeds.map(({ text, losses, isAShot, then: after }) => {
    const lost = [...(losses ?? [])].map(([unit, wounds]) => `${name(unit)} lost ${count(wounds, 'wound')}`).join(', ');
    const harm = lost || (isAShot ? 'no harm' : '');
    return [[text, harm].filter(Boolean).join(': '), ...new Set(after)].filter(Boolean).join('. ');
  });
  const movers = new Set(moved).size > 4 ? count(new Set(moved).size, 'unit') : listed(moved);
  return [movers && `${movers} moved`, ...lines].filter(Boolean).map((line) => `${line}.`);
}
