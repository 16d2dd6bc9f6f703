// A question of odds as plain data, and as an address that holds all of it.

/** @import { Schema } from '../api.js' */
/** @import { Draft } from '../unit/editor.js' */
import { ask } from '../api.js';
import { newDraft } from '../unit/draft.js';

/** @typedef {'a' | 'b'} Side */
/** @typedef {'fight' | 'shoot' | 'charge' | 'sweep' | 'army' | 'buy'} Kind */

/**
 * @typedef {object} Place
 * @property {Side} side
 * @property {string} [face] Of an ally: the face of the enemy that it fights.
 * @property {Draft} draft
 * @property {string} [from] The army or catalogue that it was chosen from.
 * @property {Schema['UnitLine']} [standalone] For someone who lacks its catalogue.
 */

/**
 * @typedef {object} Question
 * @property {Schema['Given'] | null} rules
 * @property {Schema['Given'] | null} beside
 * @property {Kind} kind
 * @property {Place[]} places A and B come first.
 * @property {Record<string, string>} values Those of the terms, by their names.
 * @property {Record<string, string>[]} steps The shots and spells on the way in.
 * @property {Record<string, string>} orders Each that is given, with any number of models.
 * @property {{ label: string, file: Schema['Given'], standalone?: string | null }} [army] The enemy of `army` and `buy`.
 */

/** @returns {Question} */
export const newQuestion = () => ({
  rules: null,
  beside: null,
  kind: 'fight',
  places: [],
  values: {},
  steps: [],
  orders: {},
});

/** @param {BlobPart} data @param {GenericTransformStream} stream */
const through = (data, stream) => new Response(new Blob([data]).stream().pipeThrough(stream));

/** @param {Question} question */
export async function packed(question) {
  const bytes = new Uint8Array(await through(JSON.stringify(question), new CompressionStream('deflate')).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** @param {string} text @returns {Promise<Question>} */
async function unpacked(text) {
  const bytes = Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (letter) => letter.charCodeAt(0));
  return { ...newQuestion(), ...(await through(bytes, new DecompressionStream('deflate')).json()) };
}

/** The first release had a parameter for each field. @param {URLSearchParams} params @returns {Promise<Question>} */
async function ofTheFirstRelease(params) {
  const rulesOf = (/** @type {string} */ key) =>
    params.has(key) ? { name: params.get(key) ?? '', text: params.get(`${key}.text`) } : null;
  const rules = rulesOf('rules');
  /** @param {Side} side @returns {Promise<Place>} */
  const place = async (side) => {
    const part = (/** @type {string} */ key) => (params.get(`${side}.${key}`) ?? '').trim().replace(/\s*\n\s*/g, ', ');
    const counted = (/** @type {string} */ key) => part(key).replace(/^\S+/, `$& ${key}`);
    const stats = [...params.keys()]
      .filter((key) => key.startsWith(`${side}.`) && /^.\.[A-Z]/.test(key))
      .map((key) => key.slice(2));
    const profile = stats.filter(part).map((stat) => stat + part(stat));
    const name = part('name').replaceAll(',', '') || 'Unnamed';
    const notes = part('ignored') && `ignored (${part('ignored')})`;
    const clauses = [
      name,
      part('troop'),
      counted('models'),
      counted('wide'),
      profile.join(' '),
      part('has'),
      counted('points'),
      notes,
    ];
    const standalone = { line: clauses.filter(Boolean).join(', '), own_rules: params.get(`${side}.own_rules`) ?? '' };
    return { side, draft: await draftOf(rules ?? { name: 'bonepile' }, standalone) };
  };
  const values = Object.fromEntries([...params].filter(([key]) => !/^(.\.|rules|beside|ask)/.test(key)));
  const kind = /** @type {const} */ (['shoot', 'charge']).find((own) => own === params.get('ask')) ?? 'fight';
  const places = params.has('a.name') ? await Promise.all([place('a'), place('b')]) : [];
  return { ...newQuestion(), rules, beside: rulesOf('beside'), kind, values, places };
}

/** @param {Schema['Given']} rules @param {Schema['UnitLine']} unit */
export async function draftOf(rules, { line, own_rules }) {
  const request = { draft: newDraft({ own_rules }), change: { line } };
  // Rules that are not here are told of elsewhere, and the unit is still wanted.
  const sheet = await ask('/api/units/edit', { rules, ...request }).catch(() =>
    ask('/api/units/edit', { rules: { name: 'bonepile' }, ...request }),
  );
  return sheet.draft;
}

/** Nothing if the address holds none. @param {URLSearchParams} params @returns {Promise<Question | undefined>} */
export async function questionIn(params) {
  if (!params.has('q')) return params.size ? ofTheFirstRelease(params) : undefined;
  return unpacked(params.get('q') ?? '').catch(() => {
    throw new Error('This address is damaged or cut short. Ask for it again, or choose Odds above to go on.');
  });
}

/** Writes out the units whose catalogues are not here. Returns their names. @param {Question} question @param {Schema['Library']} library */
export async function doWithoutCatalogues(question, library) {
  const isLacking = (/** @type {Draft} */ { file }) =>
    file && !library.catalogues.some((own) => own.file === file && !own.lacks_its_game);
  const lacking = question.places.filter(
    ({ draft, standalone }) => standalone && [draft, ...draft.characters].some(isLacking),
  );
  for (const place of lacking)
    if (place.standalone) place.draft = await draftOf(question.rules ?? { name: 'bonepile' }, place.standalone);
  const { army } = question;
  if (army?.standalone && !library.armies.some((own) => own.text === army.file.text))
    army.file = { ...army.file, text: army.standalone };
  return lacking.map((place) => place.draft.name);
}

/** All that belongs to a side goes with it. @param {Question} question */
export function swapSides(question) {
  const other = (/** @type {string} */ side) => ({ a: 'b', b: 'a' })[side] ?? side;
  const [a, b, ...allies] = question.places;
  question.places = a && b ? [b, a, ...allies] : [];
  for (const own of [...question.places, ...question.steps]) own.side = other(own.side ?? '');
  const values = Object.entries({ charger: 'a', ...question.values }).map(([name, value]) => [
    name.replace(/^[ab](?=_)/, other),
    ['charger', 'of'].includes(name) ? other(value) : value,
  ]);
  question.values = Object.fromEntries(values);
  const orders = Object.entries(question.orders);
  question.orders = Object.fromEntries(
    orders.map(([order, models]) => [order.replace(/(?<=\()[ab](?=\d?\))/g, other), models]),
  );
}
