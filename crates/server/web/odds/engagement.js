// What a fight has besides its two units: allies, challenges and aimed attacks, and shots and spells on the way in.

/** @import { Schema } from '../api.js' */
/** @import { Place, Question, Side } from './question.js' */
/** @import { Term } from './terms.js' */
import { button, h } from '../dom.js';
import { COVER, fieldsOf, leadersOf, termControl } from './terms.js';

/** @typedef {Schema['UnitSheet'][]} Sheets One for each of a question's places. */

/**
 * B faces down the diagram and A faces up. A face's button adds an ally of the other side there.
 * @param {Place[]} places @param {Sheets} sheets @param {(side: Side, face: string) => unknown} add
 */
export function diagram(places, sheets, add) {
  const nameOf = (/** @type {Place} */ place) => sheets[places.indexOf(place)]?.summary?.name ?? place.draft.name;
  /** @param {Side} side @param {string} face */
  const slot = (side, face) => {
    const there = places.filter((place) => place.side === side && place.face === face).map(nameOf);
    const ariaLabel = `Add an ally of ${side.toUpperCase()} at the ${face} of ${side === 'a' ? 'B' : 'A'}`;
    const className = `of-${side} ${side}-${face} ${there.length ? 'filled' : ''}`;
    return button(there.length ? `${there.join(', ')} +` : `+ ${face}`, () => add(side, face), {
      ariaLabel,
      title: ariaLabel,
      className,
    });
  };
  const units = places
    .slice(0, 2)
    .map((place) =>
      h('div', `filled of-${place.side} ${place.side}-unit`, `${place.side === 'a' ? '▲ A' : '▼ B'}: ${nameOf(place)}`),
    );
  const slots = /** @type {const} */ (['a', 'b']).flatMap((side) =>
    ['front', 'flank', 'rear'].map((face) => slot(side, face)),
  );
  const caption = h('p', 'aside', 'To add an ally, press the face of the enemy that it fights.');
  return h('div', {}, h('div', { className: 'faces', role: 'group', ariaLabel: 'Allies' }, units, slots), caption);
}

/** What an order calls each unit and its leaders. A name that is in several units has its side after it. @param {Place[]} places @param {Sheets} sheets */
function namesIn(places, sheets) {
  const all = sheets.map((sheet) => [sheet.summary?.name ?? '', ...leadersOf(sheet)]);
  return sheets.map((sheet, place) => {
    const side = places[place]?.side;
    const apart = (/** @type {string} */ name) => {
      const holders = all.flatMap((names, other) => (names.includes(name) ? [other] : []));
      const ofItsSide = holders.filter((other) => places[other]?.side === side);
      return holders.length < 2 ? name : `${name} (${side}${ofItsSide.length > 1 ? ofItsSide.indexOf(place) + 1 : ''})`;
    };
    const [unit, characters] = [apart(sheet.summary?.name ?? ''), leadersOf(sheet).map(apart)];
    const champion = sheet.summary?.command.includes('champion') ? [`${unit} champion`] : [];
    return { side, unit, characters, leaders: [...characters, ...champion] };
  });
}

/** @typedef {{ order: string, label: string, group: string, isCounted?: boolean }} Choice Of a group, one is made at most. */

/** @param {Question} question @param {Sheets} sheets @returns {Choice[]} */
function choicesOf({ places, orders }, sheets) {
  const units = namesIn(places, sheets);
  const enemies = (/** @type {Side | undefined} */ side) => units.filter((unit) => unit.side !== side);
  const challenges = units.flatMap(({ side, leaders }) =>
    leaders
      .filter(() => enemies(side).some((enemy) => enemy.leaders.length))
      .map((name) => ({ order: `${name} challenge`, label: `${name} challenges`, group: 'challenge', side })),
  );
  const issued = challenges.find((choice) => choice.order in orders);
  const answers = (issued ? enemies(issued.side) : []).flatMap(({ unit, leaders }) => [
    ...leaders.map((name) => ({ order: `${name} accept`, label: `${name} accepts`, group: 'answer' })),
    ...(leaders.length ? [{ order: `${unit} refuse`, label: `${unit}: refuse`, group: 'answer' }] : []),
  ]);
  const aimed = units.slice(0, 2).flatMap(({ side, unit, characters }) => {
    const marks = units
      .slice(0, 2)
      .flatMap((enemy) => (enemy.side === side ? [] : enemy.leaders.filter((name) => name !== enemy.unit)));
    return [...new Set([unit, ...characters])].flatMap((name) =>
      marks.map((mark) => {
        const [order, isCounted] = [`${name} attack ${mark}`, !characters.includes(name)];
        return { order, label: `${name} → ${mark}`, group: isCounted ? order : name, isCounted };
      }),
    );
  });
  return [...challenges, ...answers, ...aimed];
}

/** @type {Term} */
const WITH = { name: '', label: 'Models', kind: [1, 500] };

/** Those that are given and still make sense. @param {Question} question @param {Sheets} sheets */
export function ordersOf(question, sheets) {
  return choicesOf(question, sheets)
    .filter(({ order }) => order in question.orders)
    .map(({ order }) => {
      const models = fieldsOf([{ ...WITH, name: order }], question.orders)[order];
      return models ? `${order} with ${models}` : order;
    });
}

/** @param {Question} question @param {Sheets} sheets @param {() => unknown} changed */
export function orderButtons(question, sheets, changed) {
  const [choices, { orders }] = [choicesOf(question, sheets), question];
  /** @param {Choice} choice */
  const toggle = ({ order, label, group, isCounted }) => {
    const press = () => {
      const wasGiven = order in orders;
      for (const other of choices) if (other.group === group) delete orders[other.order];
      if (!wasGiven) orders[order] = '';
      changed();
    };
    const element = button(label, press, { ariaPressed: String(order in orders), className: 'small' });
    element.dataset.key = `order ${order}`;
    return [element, isCounted && order in orders && termControl({ ...WITH, name: order }, orders, changed)].filter(
      (own) => own !== false,
    );
  };
  /** @param {string} title @param {Choice[]} some */
  const row = (title, some) =>
    some.length > 0 &&
    h(
      'div',
      { className: 'row middle', role: 'group', ariaLabel: title },
      h('span', 'aside', title),
      some.flatMap(toggle),
    );
  const inGroup = (/** @type {string} */ group) => choices.filter((choice) => choice.group === group);
  const aimed = choices.filter((choice) => !['challenge', 'answer'].includes(choice.group));
  const rows = h(
    'div',
    'stack',
    row('Challenge', inGroup('challenge')),
    row('Answer', inGroup('answer')),
    row('Aim attacks', aimed),
  );
  const open = sheets.some((sheet) => leadersOf(sheet).length) || choices.some(({ order }) => order in orders);
  return choices.length > 0 && h('details', { open }, h('summary', {}, 'Challenges and aimed attacks'), rows);
}

/** @param {Schema['UnitSheet'] | undefined} sheet */
const spellsOf = (sheet) => [
  ...new Set([sheet, ...(sheet?.characters ?? [])].flatMap((own) => own?.summary?.spells ?? [])),
];

/** @param {Record<string, string>} step @param {Sheets} sheets @returns {Term[]} */
function termsOfAStep(step, sheets) {
  if (step.kind === 'shoot')
    return [
      { name: 'range', label: 'From, in inches', kind: 'inches', usual: '18' },
      { name: 'cover', label: 'Cover', kind: COVER },
      { name: 'moved', label: 'Moved', kind: 'tick' },
    ];
  const spells = spellsOf(sheets[step.side === 'a' ? 0 : 1]);
  return [
    { name: 'spell', label: 'Spell', kind: spells.map((name) => [name]), usual: spells[0] ?? '?' },
    { name: 'dice', label: 'Dice', kind: [1, 12], usual: '3' },
    { name: 'against', label: 'Dispel dice', kind: [0, 12], usual: '0' },
  ];
}

/** @param {Question} question @param {Sheets} sheets */
export function stepsOf({ steps }, sheets) {
  return steps.map((step, place) => {
    const own = fieldsOf(termsOfAStep(step, sheets), step, `step.${place}.`);
    if (step.kind !== 'shoot') return `${step.side} casts ${own.spell} with ${own.dice} dice against ${own.against}`;
    return [`${step.side} shoots from ${own.range}`, own.moved && 'moved', own.cover && `${own.cover} cover`]
      .filter(Boolean)
      .join(', ');
  });
}

/** @param {Question} question @param {Sheets} sheets @param {() => unknown} changed */
export function stepRows({ steps }, sheets, changed) {
  /** @param {Record<string, string>} step */
  const titleOf = ({ side = '', kind }) => `${side.toUpperCase()} ${kind === 'shoot' ? 'shoots' : 'casts'}`;
  const rows = steps.map((step, place) => {
    const remove = () => {
      steps.splice(place, 1);
      changed();
    };
    const controls = termsOfAStep(step, sheets).map((term) =>
      termControl(term, step, changed, `step.${place}.${term.name}`),
    );
    const ariaLabel = `Step ${place + 1}: ${titleOf(step)}`;
    const remover = button('×', remove, { ariaLabel: `Remove step ${place + 1}`, className: 'remove' });
    return h(
      'div',
      { className: 'row part', role: 'group', ariaLabel },
      h('b', 'tick', titleOf(step)),
      controls,
      remover,
    );
  });
  const possible = ['a', 'b'].flatMap((side, place) => [
    ...(sheets[place]?.summary?.can.includes('shoot') ? [{ side, kind: 'shoot' }] : []),
    ...(spellsOf(sheets[place]).length && sheets[place]?.summary?.troop ? [{ side, kind: 'cast' }] : []),
  ]);
  const adders = possible.map((step) =>
    button(`+ ${titleOf(step)}`, () => steps.push({ ...step }) && changed(), { className: 'small' }),
  );
  return [adders.length > 0 && h('div', 'row middle', h('span', 'aside', 'On the way in'), adders), ...rows];
}
