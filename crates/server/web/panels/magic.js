// Casting, as a spell, a target and then the dice. And dispelling.

/** @import { Schema } from '../api.js' */
/** @import { Store } from '../battle/store.js' */
/** @import { Table } from '../table/index.js' */
import { button, fill, h, keepingFocus, sentence } from '../dom.js';
import { ruleLink } from '../page.js';

/** One that is merely near 0 or 1 is not shown as certain. @param {number} chance */
const percent = (chance) =>
  chance > 1 - 1e-9 ? '100%' : chance < 1e-9 ? '0%' : `${Math.min(Math.max(Math.round(100 * chance), 1), 99)}%`;

/** @param {Store} store @param {Table} table @param {Schema['Magic']} magic */
export function magicPanel(store, table, { pool, spells, incoming, dispellers }) {
  const element = h('div', 'stack magic');
  /** @type {Schema['SpellCard'] | undefined} */
  let spell;
  /** @type {Schema['SpellTarget'] | undefined} */
  let target;

  const outlays = (/** @type {Schema['Outlay'][]} */ all) =>
    h(
      'div',
      'outlays',
      all.map(({ label, order, chance, miscast }) =>
        h(
          'button',
          { type: 'button', onclick: () => store.give([order]) },
          `${label} `,
          h('b', {}, percent(chance)),
          miscast > 0 && h('small', {}, ` miscast ${percent(miscast)}`),
        ),
      ),
    );
  const about = (/** @type {Schema['SpellCard']} */ own) => h('p', {}, own.summary, ' ', ruleLink(own.rule));
  const targetButton = (/** @type {Schema['SpellTarget']} */ own) =>
    Object.assign(
      button([store.name(own.unit), own.effect].filter(Boolean).join(': '), () => choose(spell, own), {
        ariaPressed: String(own === target),
      }),
      {
        onpointerenter: () => table.highlight('pointed', [own.unit]),
        onpointerleave: () => table.highlight('pointed', []),
      },
    );
  /** @param {Schema['SpellCard']} own @param {number} place */
  const spellRow = (own, place) => {
    const onclick = () =>
      choose(own === spell ? undefined : own, own.targets.length === 1 ? own.targets[0] : undefined);
    const head = h(
      'button',
      { type: 'button', className: 'spell', ariaExpanded: String(own === spell), onclick },
      h('b', {}, sentence(own.name)),
      h('small', {}, `${store.name(own.caster)}: ${own.terms}`),
    );
    head.dataset.key = `spell ${place}`;
    if (own !== spell) return head;
    const targets = h(
      'div',
      { className: 'targets', role: 'group', ariaLabel: 'Targets' },
      own.targets.map(targetButton),
    );
    return h(
      'div',
      'stack chosen',
      head,
      about(own),
      targets,
      target ? outlays(target.outlays) : h('p', 'aside', 'Choose a target, here or on the table.'),
    );
  };
  const dispelRow = (/** @type {Schema['Dispeller']} */ own) =>
    h(
      'div',
      'stack',
      h('p', {}, h('b', {}, store.name(own.unit)), `${own.spell ? `, to end ${own.spell},` : ''} ${own.terms}.`),
      outlays(own.outlays),
    );
  const threat = incoming && [
    h(
      'p',
      {},
      h('b', {}, sentence(incoming.name)),
      ` by ${store.name(incoming.caster)} on `,
      incoming.targets.map((own) => [store.name(own.unit), own.effect].filter(Boolean).join(': ')),
    ),
    about(incoming),
  ];

  /** @param {typeof spell} ownSpell @param {typeof target} ownTarget */
  const choose = (ownSpell, ownTarget) => {
    [spell, target] = [ownSpell, ownTarget];
    const shown = spell ?? incoming;
    table.highlight('chosen', shown ? [shown.caster] : []);
    table.highlight(
      'target',
      (target && spell ? [target] : (shown?.targets ?? [])).map((own) => own.unit),
    );
    keepingFocus(element, () =>
      fill(element, pool && h('p', 'aside', pool), threat ?? [], spells.map(spellRow), dispellers.map(dispelRow)),
    );
  };
  choose(undefined, undefined);
  return {
    element,
    /** Returns whether the unit is a target of the chosen spell. @param {number} unit */
    take(unit) {
      const own =
        spell?.targets.find((other) => other.unit === unit) ??
        spell?.targets.find((other) => table.hostOf(other.unit) === unit);
      if (own) choose(spell, own);
      return Boolean(own);
    },
  };
}
