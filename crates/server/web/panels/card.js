// A round of combat: its dice by step, the result adding up, and the tests.

/** @import { Beat, Store } from '../battle/store.js' */
import { count, h, sentence } from '../dom.js';
import { ruleLink } from '../page.js';

/** @param {Beat} beat */
export function diceOf({ dice, real_dice, show }) {
  const needs = show?.kind === 'blows' ? show.needs : null;
  const die = (/** @type {number} */ face) => h('span', needs && face < needs ? 'die missed' : 'die', String(face));
  return [...(real_dice === 'count' ? [] : dice.map(die)), real_dice && h('span', 'real', 'real dice')];
}

/** @param {Beat} beat */
export const beatLine = (beat) => h('p', {}, beat.text, ' ', diceOf(beat), ' ', ruleLink(beat.rule));

/** The beats of the combat that is being fought after so many, if one is. @param {Beat[]} beats @param {number} end */
export function combatAt(beats, end) {
  const start = beats.findLastIndex(({ show }, place) => place < end && ['combat', 'step'].includes(show?.kind ?? ''));
  const own = beats.slice(start, end);
  return start >= 0 && own.some(({ show }) => ['combat', 'strike'].includes(show?.kind ?? '')) ? own : [];
}

/** @param {Store} store @param {Beat[]} beats */
export function combatCard(store, beats) {
  const sideOf = (/** @type {number} */ unit) => `of-${store.now.roster[unit]?.side}`;
  const scores = h('div', 'scores');
  const rows = beats.flatMap((beat) => {
    const { show, losses } = beat;
    switch (show?.kind) {
      case 'combat': {
        const names = ['of-a', 'of-b'].map((side) =>
          show.units.filter((unit) => sideOf(unit) === side).map((unit) => store.name(unit)),
        );
        return [h('h3', {}, names.map((own) => own.join(' and ')).join(' against '))];
      }
      case 'strike':
        return [
          h(
            'p',
            `strike ${sideOf(show.unit)}`,
            h('b', {}, store.name(show.unit)),
            ` at ${store.name(show.target)}: ${count(show.attacks, 'attack')} `,
            diceOf(beat),
          ),
        ];
      case 'blows':
        return [
          h(
            'p',
            'blows',
            h('span', {}, `${sentence(show.name)}${show.needs ? ` ${show.needs}+` : ''}`),
            h('span', {}, diceOf(beat)),
            h('b', {}, String(show.made)),
          ),
        ];
      case 'score': {
        const parts = show.parts.map(({ name, amount }) =>
          h('p', {}, h('span', {}, sentence(name)), `${amount < 0 ? '' : '+'}${amount}`),
        );
        scores.append(
          h(
            'div',
            `of-${show.side}`,
            parts,
            h('p', 'total', h('span', {}, store.seat(show.side).army), String(show.total)),
          ),
        );
        return scores.children.length === 1 ? [scores] : [];
      }
      default:
        return losses.length || beat.is_an_outcome
          ? [h('p', losses.length ? 'loss' : 'outcome', beat.text, ' ', diceOf(beat))]
          : [];
    }
  });
  return h('section', { className: 'combat', ariaLabel: 'The combat' }, rows);
}
