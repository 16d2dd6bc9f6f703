// The controls for the terms of each question. Their names are the fields of its request.

/** @import { Schema } from '../api.js' */
/** @import { Kind, Side } from './question.js' */
import { field, h, select } from '../dom.js';

/**
 * What decides whether a term is offered.
 * @typedef {object} Scene
 * @property {Schema['Terms']} terms
 * @property {Record<string, string>} values
 * @property {Record<Side, Schema['UnitSheet'] | undefined>} units
 */

/**
 * @typedef {object} Term
 * @property {string} name
 * @property {string} label
 * @property {'tick' | 'text' | 'inches' | [number, number] | string[][]} kind A pair is a whole number's least and most.
 * @property {string} [usual]
 * @property {boolean} [isRare]
 * @property {unknown} [only] It is offered only if this holds, where it is given.
 */

const TERRAIN = /** @type {Record<string, string>} */ ({
  hill: 'A hill',
  wood: 'A wood',
  water: 'Water',
  building: 'A building',
  wall: 'Behind a wall',
  fence: 'Behind a fence',
  hedge: 'Behind a hedge',
});
export const COVER = [
  ['', 'None'],
  ['soft', 'Soft'],
  ['hard', 'Hard'],
];
const CHARGER = [
  ['a', 'A'],
  ['b', 'B'],
  ['none', 'Neither'],
];

/** @param {Schema['UnitSheet'] | undefined} sheet */
export const leadersOf = (sheet) => [sheet, ...(sheet?.characters ?? [])].flatMap((own) => own?.summary?.leaders ?? []);

/** @param {Side} side @param {Scene} scene @returns {Term[]} */
function backing(side, { terms }) {
  const [name, isWarhammer] = [side.toUpperCase(), terms.troops.length > 0];
  return [
    { name: `${side}_general`, label: `Ld of a general near ${name}`, kind: [1, 10], isRare: true, only: isWarhammer },
    {
      name: `${side}_battle_standard`,
      label: `Battle standard near ${name}`,
      kind: 'tick',
      isRare: true,
      only: isWarhammer,
    },
    { name: `${side}_charisma`, label: `Charisma near ${name}`, kind: [1, 25], isRare: true, only: !isWarhammer },
    { name: `${side}_shaken`, label: `${name} is shaken`, kind: 'tick', isRare: true, only: !isWarhammer },
  ];
}

/** @param {Side} side @param {Scene} scene @returns {Term} */
function spell(side, { terms }) {
  const kind = [['', 'No spell'], ...terms.lasting_spells.map((name) => [name])];
  return { name: `${side}_spell`, label: `${side.toUpperCase()} is under`, kind, isRare: true, only: kind.length > 1 };
}

/** @param {Scene} scene @returns {Term[]} */
function ofAFight(scene) {
  const { terms, values, units } = scene;
  const charger = values.charger ?? 'a';
  const terrain = [['', 'Open ground'], ...terms.terrain.map((name) => [name, TERRAIN[name] ?? name])];
  const canShoot = units[charger === 'a' ? 'b' : 'a']?.summary?.can.includes('shoot');
  /** @param {Side} side @returns {Term[]} */
  const ofSide = (side) => [
    { name: `${side}_in`, label: `${side.toUpperCase()} stands in`, kind: terrain, isRare: true },
    spell(side, scene),
    {
      name: `${side}_lapping`,
      label: `Models of ${side.toUpperCase()} lapping round`,
      kind: [0, 500],
      isRare: true,
      only: terms.features.includes('lapping'),
    },
    ...backing(side, scene),
  ];
  return [
    { name: 'charger', label: 'Who charges', kind: CHARGER, usual: 'a' },
    {
      name: 'arc',
      label: 'Into the',
      kind: [
        ['front', 'Front'],
        ['flank', 'Flank'],
        ['rear', 'Rear'],
      ],
      usual: 'front',
    },
    { name: 'distance', label: 'Inches to cover', kind: 'inches', only: charger !== 'none' },
    {
      name: 'stand_and_shoot',
      label: 'Stand and shoot',
      kind: 'tick',
      only: charger !== 'none' && canShoot && terms.troops.length,
    },
    ...ofSide('a'),
    ...ofSide('b'),
    { name: 'rounds', label: 'Stop after round', kind: [1, 10000], isRare: true },
    { name: 'orders', label: 'Other orders, with ; between', kind: 'text', isRare: true, only: terms.troops.length },
  ];
}

/** @param {Scene} scene @returns {Term[]} */
function ofAShot(scene) {
  const { terms, units } = scene;
  const can = (/** @type {string} */ what) => units.a?.summary?.can.includes(what);
  const has = (/** @type {string} */ what) => terms.features.includes(what);
  const champion = units.b?.summary?.command.includes('champion')
    ? [[`${units.b.summary.name} champion`, 'The champion']]
    : [];
  const marks = [['', 'Nobody'], ...(units.b?.characters ?? []).flatMap(leadersOf).map((name) => [name]), ...champion];
  return [
    { name: 'range', label: 'Range in inches', kind: 'inches', usual: '12' },
    { name: 'cover', label: 'Cover', kind: COVER },
    { name: 'guess', label: 'Guessed range', kind: 'inches', only: has('guess') && can('machine') },
    { name: 'snipe', label: 'Pick out', kind: marks, only: can('snipe') && marks.length > 1 },
    { name: 'moved', label: 'A has moved', kind: 'tick' },
    { name: 'single_shots', label: 'Single shots', kind: 'tick', only: can('single_shots') },
    { name: 'grapeshot', label: 'Grapeshot', kind: 'tick', only: can('grapeshot') },
    { name: 'breath', label: 'Breath', kind: 'tick', only: can('breath') },
    { name: 'stand_and_shoot', label: 'Stand and shoot', kind: 'tick', isRare: true },
    { name: 'from_hill', label: 'From a hill', kind: 'tick', isRare: true, only: has('from_hill') && !can('machine') },
    { name: 'indirect', label: 'Indirect fire', kind: 'tick', isRare: true, only: has('indirect') && can('machine') },
    {
      name: 'near_friends',
      label: 'B is near a friendly unit',
      kind: 'tick',
      isRare: true,
      only: has('near_friends') && units.b?.summary?.is_a_character,
    },
    { name: 'aim', label: 'Aim, in inches right and beyond', kind: 'text', isRare: true, only: can('machine') },
    spell('a', scene),
    spell('b', scene),
    ...backing('b', scene),
  ];
}

/** @param {Scene} scene @returns {Term[]} */
function ofASweep(scene) {
  const weapons = scene.terms.additions.filter((own) => own.group === 'Weapons');
  const size = scene.units[scene.values.of === 'b' ? 'b' : 'a']?.summary?.models ?? 30;
  const step = size >= 15 ? 5 : 1;
  const middle = step * Math.round(size / step);
  const sizes = size === 1 ? '' : `${Math.max(step, middle - 2 * step)}-${middle + 3 * step}:${step}`;
  const choices = [['', 'None'], ...weapons.map((own) => [own.clause, own.name])];
  return [
    {
      name: 'of',
      label: 'Vary',
      kind: [
        ['a', 'A'],
        ['b', 'B'],
      ],
      usual: 'a',
    },
    { name: 'models', label: 'Models, as 20-50:5', kind: 'text', usual: sizes },
    { name: 'wide', label: 'Widths, as 5,7,10', kind: 'text', usual: size >= 15 ? '5,10' : '' },
    ...[1, 2, 3].map((place) => ({
      name: `weapon_${place}`,
      label: `Weapon ${place}`,
      kind: choices,
      only: place === 1 || scene.values[`weapon_${place - 1}`],
    })),
    { name: 'hold', label: 'Rounds to hold', kind: [1, 12] },
    ...ofAFight(scene),
  ];
}

/** @param {Scene} scene @returns {Term[]} */
function ofABestBuy({ units, values }) {
  const cost = (units.a?.characters[Number(values.buyer || NaN)] ?? units.a)?.summary?.points ?? 0;
  const characters = (units.a?.characters ?? []).map(({ draft }, place) => [String(place), draft.name]);
  return [
    {
      name: 'buyer',
      label: 'Buy for',
      kind: [['', units.a?.summary?.name ?? 'A'], ...characters],
      only: characters.length,
    },
    {
      name: 'points',
      label: 'Most points, with what it has already',
      kind: [1, 100000],
      usual: String(50 * Math.ceil(cost / 50) + 100),
    },
    {
      name: 'by',
      label: 'Best by',
      kind: [
        ['wins', 'Wins'],
        ['survival', 'Survival'],
        ['points', 'Points traded'],
      ],
      usual: 'wins',
    },
    { name: 'charger', label: 'Who charges', kind: CHARGER, usual: 'a' },
    { name: 'challenge', label: 'Issue challenges', kind: 'tick' },
    { name: 'only', label: 'Only options with these words', kind: 'text', isRare: true },
  ];
}

/** Those that are offered. @param {Kind} kind @param {Scene} scene */
export function termsOf(kind, scene) {
  /** @type {Record<Kind, (scene: Scene) => Term[]>} */
  const lists = {
    fight: ofAFight,
    shoot: ofAShot,
    charge: () => [{ name: 'distance', label: 'Distance in inches', kind: 'inches', usual: '10' }],
    sweep: ofASweep,
    army: () => [],
    buy: ofABestBuy,
  };
  return lists[kind](scene).filter((term) => !('only' in term) || term.only);
}

/** @param {Term['kind']} kind @returns {kind is [number, number]} */
const isRange = (kind) => Array.isArray(kind) && typeof kind[0] === 'number';

/** A choice that is no longer offered counts as not made. @param {Term} term @param {Record<string, string>} values */
function valueOf({ name, kind, usual }, values) {
  const value = values[name] ?? usual ?? '';
  return Array.isArray(kind) && !isRange(kind) && !kind.some((choice) => choice[0] === value) ? (usual ?? '') : value;
}

/** It keeps `values` as it is changed. @param {Term} term @param {Record<string, string>} values @param {() => unknown} changed */
export function termControl(term, values, changed, key = term.name) {
  const [{ kind }, value] = [term, valueOf(term, values)];
  const input = h('input', { type: kind === 'tick' ? 'checkbox' : 'text', value, checked: value !== '' });
  if (kind === 'inches' || isRange(kind))
    Object.assign(input, { className: 'short', inputMode: kind === 'inches' ? 'decimal' : 'numeric' });
  const element = Array.isArray(kind) && !isRange(kind) ? select(kind, value) : input;
  element.dataset.key = key;
  element.oninput = () => {
    values[term.name] = kind === 'tick' ? (input.checked ? 'yes' : '') : element.value;
    changed();
  };
  return field(term.label, element);
}

/** A fault that belongs to one control. */
export class FieldError extends Error {
  /** @param {string} key @param {string} message */
  constructor(key, message) {
    super(message);
    this.key = key;
  }
}

/** As a request has them. @param {Term[]} terms @param {Record<string, string>} values @returns {Record<string, any>} */
export function fieldsOf(terms, values, prefix = '') {
  /** @param {Term} term */
  const typed = (term) => {
    const [{ kind, name }, value] = [term, valueOf(term, values).trim()];
    const refuse = (/** @type {string} */ message) => {
      throw new FieldError(prefix + name, `${term.label}: ${message}.`);
    };
    if (!value) return term.usual && kind !== 'text' ? refuse('fill this in') : undefined;
    if (kind === 'inches')
      return /^\d+([.,]\d*)?"?$/.test(value)
        ? value.replace(',', '.')
        : refuse('this is a number of inches, such as 11.5');
    if (!isRange(kind)) return kind === 'tick' || value;
    const isSound = /^\d+$/.test(value) && Number(value) >= kind[0] && Number(value) <= kind[1];
    return isSound ? Number(value) : refuse(`this is a whole number from ${kind[0]} to ${kind[1]}`);
  };
  return Object.fromEntries(terms.map((term) => [term.name, typed(term)]).filter((pair) => pair[1] !== undefined));
}

/** @param {Term[]} terms @param {Record<string, string>} values @param {() => unknown} changed */
export function termsForm(terms, values, changed) {
  const row = (/** @type {Term[]} */ some) =>
    h(
      'div',
      'row',
      some.map((term) => termControl(term, values, changed)),
    );
  const rare = terms.filter((term) => term.isRare);
  const open = rare.some((term) => valueOf(term, values));
  return [
    row(terms.filter((term) => !term.isRare)),
    rare.length > 0 && h('details', { open }, h('summary', {}, 'More'), row(rare)),
  ];
}
