// Defining an ignored rule where it is shown. The definition goes into house rules, so every unit that has the rule follows it.

/** @import { Schema } from '../api.js' */
import { Fault, ask } from '../api.js';
import { field, h } from '../dom.js';
import { refresh, rulesTitle } from '../library.js';
import { headlineOf } from '../odds/answer.js';
import { define } from './definition.js';

/**
 * Keeps something, and asks first if that would replace what this tab has not seen.
 * @template T
 * @param {string} name @param {string} seen @param {(replaces?: string) => Promise<T>} keep
 */
export async function keepUnlessRefused(name, seen, keep) {
  try {
    return await keep(seen);
  } catch (error) {
    if (!(error instanceof Fault && error.status === 409)) throw error;
    return confirm(`Something else is kept as “${name}”. Replace it?`) ? keep() : undefined;
  }
}

/**
 * The odds of a unit against the first of an example army, for a place that has no question of its own.
 * @param {Schema['Library']} library @param {Schema['Terms']} terms
 * @param {(example: string) => Schema['UnitLine'] & { against?: string }} unit It is given the line of another example,
 * which it may use. It may name its own enemy.
 */
export function sampleFight(library, terms, unit) {
  const armies = library.rulesets.find((own) => own.name === terms.built_in)?.armies.slice(0, 2) ?? [];
  const lines = Promise.all(
    armies.map(
      async ({ name }) =>
        `${name}#${(await ask('/api/armies/open', { rules: { name: terms.built_in }, file: { name } })).army.units?.[0]?.name}`,
    ),
  );
  return async (/** @type {Schema['Given']} */ rules) => {
    const [example = '', b = ''] = await lines;
    const { line, own_rules, against = b } = unit(example);
    return headlineOf(
      (
        await ask('/api/odds/fight', {
          rules,
          own_rules: [own_rules, ''],
          terms: { a: line, b: against, charger: 'a' },
        })
      ).page,
    );
  };
}

/**
 * @typedef {object} Ignored
 * @property {Schema['Library']} library
 * @property {Schema['Given']} rules
 * @property {Schema['Terms']} terms
 * @property {Schema['IgnoredRule']} rule
 * @property {Schema['UnitSheet']} sheet That of the unit that has it.
 * @property {(rules: Schema['Given']) => Promise<string>} [preview]
 * @property {(rules: Schema['Given']) => unknown} adopt It is given the house rules that now have the definition.
 */

/** @param {Ignored} ignored */
export async function mend({ library, rules, terms, rule, sheet, preview, adopt }) {
  const usual = rules.text ? rules.name : `Our ${rulesTitle(rules.name)}`;
  // A second definition under stock rules joins the first.
  const kept = library.house_rules.find((own) => own.name === usual);
  const base = rules.text || !kept ? rules : { name: kept.name, text: kept.text };
  const name = h('input', { value: usual });
  /** @param {string} text */
  const take = async (text) => {
    const from = { name: name.value.trim() || usual, text };
    const seen = from.name === base.name ? (base.text ?? '') : '';
    const keep = (/** @type {string | undefined} */ replaces) =>
      ask('/api/rules/keep', { from, name: from.name, replaces });
    const own = library.is_host ? await keepUnlessRefused(from.name, seen, keep) : from;
    if (!own) return false;
    await refresh(library);
    return adopt({ name: own.name, text: own.text });
  };
  await define({
    rules: base,
    terms,
    name: rule.name ?? '',
    table: terms.troops.length ? 'special' : 'gear',
    book: sheet.summary?.book,
    about: rule.about,
    extras: [field('Keep it in the house rules called', name)],
    preview: preview ?? sampleFight(library, terms, () => sheet),
    action: 'Keep and use',
    take,
  });
}
