// The rulesets and armies that there are to choose from.

/** @import { Schema } from './api.js' */
import { ask } from './api.js';
import { field, fill, options, select, sentence } from './dom.js';

/** What each section is given. @typedef {{ library: Schema['Library'], params: URLSearchParams, signal: AbortSignal }} Visit */

/** Brings it up to date, since another tab may have changed it. @param {Schema['Library']} library */
export async function refresh(library) {
  Object.assign(library, await ask('/api/library', {}));
}

/** @param {string} name */
export const rulesTitle = (name) => (/^\d+th$/.test(name) ? `${name} edition` : sentence(name));

/**
 * @param {Schema['Library']} library
 * @param {Schema['Given'] | null} [first] By default, those that were last chosen. House rules with no text are kept ones.
 * @param {boolean} [isOptional] Whether it has a choice of none, whose name is empty.
 */
export function rulesPicker(library, first, isOptional = false) {
  /** @type {{ label: string, rules: Schema['Given'] }[]} */
  let all = [];
  const element = select([]);
  /** Returns whether there are such rules. @param {Schema['Given']} wanted */
  const choose = (wanted) => {
    all = [
      ...(isOptional ? [{ label: 'Nothing', rules: { name: '' } }] : []),
      ...library.rulesets.map(({ name }) => ({ label: rulesTitle(name), rules: { name } })),
      ...library.house_rules.map(({ name, text }) => ({ label: name, rules: { name, text } })),
    ];
    const isIt = (/** @type {(typeof all)[0]} */ { rules }) =>
      rules.name === wanted.name && (!wanted.text || rules.text === wanted.text);
    if (wanted.text && !all.some(isIt)) all.push({ label: `${wanted.name} (not kept)`, rules: wanted });
    fill(element, options(all.map(({ label, rules }) => [rules === wanted ? label : rules.name, label])));
    element.selectedIndex = Math.max(0, all.findIndex(isIt));
    return all.some(isIt);
  };
  const isKnown = choose(first ?? { name: isOptional ? '' : (localStorage.getItem('rules') ?? '') }) || !first;
  element.addEventListener('change', () => isOptional || localStorage.setItem('rules', element.value));
  const chosen = () => all[element.selectedIndex] ?? { label: '', rules: { name: '' } };
  return {
    element,
    given: () => chosen().rules,
    title: () => chosen().label,
    choose,
    /** What to tell of rules that were asked for and are not here. */
    warning: isKnown ? null : `There are no rules called “${first?.name}” here, so these are ${chosen().label}.`,
  };
}

/** The examples and kept armies for a built-in ruleset. @param {Schema['Library']} library @param {string} builtIn */
export function armiesFor(library, builtIn) {
  const examples = library.rulesets.find((rules) => rules.name === builtIn)?.armies ?? [];
  return [
    ...examples.map(({ name, title }) => ({ label: title, file: /** @type {Schema['Given']} */ ({ name }) })),
    ...library.armies.map(({ name, text }) => ({ label: `${name} (yours)`, file: { name, text } })),
  ];
}

/** @param {Schema['Library']} library @param {string} label @param {number} usual The place in the list that it starts at. */
export function armyPicker(library, label, usual) {
  /** @type {ReturnType<typeof armiesFor>} */
  let armies = [];
  const element = select([]);
  return {
    element: field(label, element, 'grow'),
    given: () => armies[element.selectedIndex]?.file ?? { name: '' },
    /** It keeps its choice if that is still offered. @param {string} builtIn */
    offer(builtIn) {
      const before = element.value;
      armies = armiesFor(library, builtIn);
      fill(element, options(armies.map((army) => [army.label])));
      const place = armies.findIndex((army) => army.label === before);
      element.selectedIndex = place < 0 ? usual : place;
    },
  };
}
