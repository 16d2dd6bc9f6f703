// Asks a question of the server, and says whose fault it is if there is no answer.

/** @import { Schema } from '../api.js' */
/** @import { Sheets } from './engagement.js' */
/** @import { Question } from './question.js' */
/** @import { Term } from './terms.js' */
import { Fault, ask } from '../api.js';
import { ordersOf, stepsOf } from './engagement.js';
import { fieldsOf } from './terms.js';

/**
 * @typedef {object} Asked
 * @property {Question} question
 * @property {Sheets} sheets
 * @property {Term[]} terms
 * @property {AbortSignal} signal
 */

/** @typedef {{ page: Schema['Page'], builds?: Schema['Buy'][] }} Answer */

/** @param {Asked} asked @param {Record<string, any>} fields */
function fightOf({ question, sheets }, { orders = '', ...fields }) {
  const allies = (/** @type {string} */ side) =>
    question.places.flatMap((place, index) =>
      place.face && place.side === side ? [`${place.face}: ${sheets[index]?.line}`] : [],
    );
  const typed = String(orders)
    .split(';')
    .map((order) => order.trim())
    .filter(Boolean);
  return {
    ...fields,
    a_ally: allies('a'),
    b_ally: allies('b'),
    before: stepsOf(question, sheets),
    orders: [...ordersOf(question, sheets), ...typed],
  };
}

/** A kept army's name may hold marks that would make it read as a unit's line. @param {Question} question */
function enemyArmy({ army }) {
  return army?.file.text ? { name: 'the enemy.toml', text: army.file.text } : (army?.file ?? { name: '' });
}

/** @param {Asked} asked @param {Schema['Given']} rules @param {Record<string, any>} fields @returns {Promise<Answer>} */
async function bestBuy({ question, sheets: [a, b], signal }, rules, { buyer, only, points, ...fields }) {
  const character = a?.characters[buyer];
  const others = a?.draft.characters.filter((_, place) => place !== Number(buyer));
  const joins =
    character && (await ask('/api/units/edit', { rules, draft: { ...a.draft, characters: others ?? [] } })).line;
  const army = question.army && enemyArmy(question);
  const terms = {
    ...fields,
    points,
    unit: (character ?? a)?.line,
    joins,
    only: only ? [only] : [],
    against: [army?.name ?? b?.line ?? ''],
  };
  const { page, figures } = await ask('/api/odds/best-buy', { rules, files: army ? [army] : [], terms }, signal);
  return {
    page,
    builds: { wins: figures.by_wins, survival: figures.by_survival, points: figures.by_points }[String(fields.by)],
  };
}

/** @param {Asked} asked @param {Schema['Given']} rules @returns {Promise<Answer>} */
export async function answer(asked, rules) {
  const { question, sheets, signal } = asked;
  const { a_spell, b_spell, ...fields } = fieldsOf(asked.terms, question.values);
  const [a = '', b = ''] = sheets.map((sheet) => sheet.line);
  const ofSide = (/** @type {string} */ side) =>
    [
      ...new Set(sheets.filter((_, place) => question.places[place]?.side === side).map((sheet) => sheet.own_rules)),
    ].join('\n');
  const common = { rules, own_rules: /** @type {[string, string]} */ ([ofSide('a'), ofSide('b')]) };
  const both = { a, b, spells: { a_spell: a_spell ? [a_spell] : [], b_spell: b_spell ? [b_spell] : [] } };
  switch (question.kind) {
    case 'charge':
      return ask('/api/odds/charge', { ...common, terms: { a, distance: fields.distance } }, signal);
    case 'shoot':
      return ask('/api/odds/shoot', { ...common, terms: { ...fields, ...both } }, signal);
    case 'sweep': {
      const { of, models, wide, hold, weapon_1, weapon_2, weapon_3, ...rest } = fields;
      const vary = { of, models, wide, hold, weapons: [weapon_1, weapon_2, weapon_3].filter(Boolean) };
      return ask(
        '/api/odds/sweep',
        { ...common, terms: { fight: { ...fightOf(asked, rest), ...both }, vary } },
        signal,
      );
    }
    case 'army': {
      const army = {
        name: sheets[0]?.summary?.name ?? '',
        limit: null,
        units: sheets.slice(0, 1).map((sheet) => sheet.draft),
      };
      const files = [
        { name: 'the unit.toml', text: (await ask('/api/armies/build', { rules, army })).text },
        enemyArmy(question),
      ];
      const armies = /** @type {[string, string]} */ (files.map((file) => file.name));
      return ask('/api/odds/matrix', { rules, files, terms: { armies } }, signal);
    }
    case 'buy':
      return bestBuy(asked, rules, fields);
    default:
      return ask('/api/odds/fight', { ...common, terms: { ...fightOf(asked, fields), ...both } }, signal);
  }
}

/** The gist of an answer. @param {Schema['Page']} page */
export function headlineOf(page) {
  const texts = page.flatMap((block) => ('text' in block ? [block] : []));
  const lead = texts.find((block) => block.kind === 'strong') ?? texts[0];
  return (lead?.text.startsWith('Refused') ? texts[texts.indexOf(lead) + 1] : lead)?.text.trim() ?? '';
}

const OTHER_FLAGS = /** @type {Record<string, string>} */ ({
  '--order': 'the orders',
  '--before': 'the way in',
  '--a-ally': 'an ally of A',
  '--b-ally': 'an ally of B',
  '--weapon': 'a weapon',
});

/**
 * The server names a term as the terminal does. This gives the page's name for it, and its control's key.
 * @param {unknown} error @param {Term[]} terms
 * @returns {{ key?: string, message: string, help?: string | null, rule?: string | null }}
 */
export function inThePagesWords(error, terms) {
  if (!(error instanceof Fault))
    return {
      message: String(error),
      .../** @type {object} */ (error),
      ...(error instanceof Error && { message: error.message }),
    };
  const flags = /--[a-z][a-z-]*/g;
  const termOf = (/** @type {string} */ flag) => terms.find((term) => term.name === flag.slice(2).replaceAll('-', '_'));
  const reword = (/** @type {string} */ text) =>
    text.replace(flags, (flag) => (termOf(flag) ? `“${termOf(flag)?.label}”` : (OTHER_FLAGS[flag] ?? flag.slice(2))));
  const { place, help, rule } = error;
  const message = place ? `${place.source}: ${place.cause}` : error.message;
  const key = message.match(flags)?.map(termOf).find(Boolean)?.name;
  return { key, message: reword(message), help: help && reword(help.replace(/like --\S+/, 'like')), rule };
}
