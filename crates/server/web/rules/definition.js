// One weapon, armour, ability or chart: a form with its TOML beside it, checked as it is typed, and the odds before and after.

/** @import { Schema } from '../api.js' */
import { ask, latest } from '../api.js';
import { button, dialog, dim, field, fill, h, keepingFocus, select } from '../dom.js';
import { recall, remember } from '../drafts.js';
import { attempt, fault, mark } from '../page.js';
import { abilityForm, chartForm } from './ability-form.js';

export const TABLES = /** @type {Record<string, string>} */ ({
  special: 'Special rule',
  weapons: 'Weapon',
  armour: 'Armour',
  items: 'Magic item',
});
/** Each chart's title, and what runs down it and across it. @type {Record<string, [string, string, string]>} */
export const CHARTS = {
  to_hit: ['To hit', 'Attacker’s WS', 'defender’s WS'],
  to_wound: ['To wound', 'Strength', 'Toughness'],
  hits: ['Hits', 'Hits', 'face of the die'],
};

/**
 * @typedef {object} Subject
 * @property {Schema['Given']} rules
 * @property {Schema['Terms']} terms
 * @property {string} name
 * @property {string} table Where it goes, unless the rules have it already.
 * @property {string | null} [book]
 * @property {import('../dom.js').Child[]} [extras] They stand over the button.
 * @property {string} [about]
 * @property {(rules: Schema['Given']) => Promise<string>} [preview] The gist of some odds under these rules.
 * @property {string} action
 * @property {(text: string) => unknown} take It is given the whole file of house rules.
 */

/** The generated type of `set` is wrong for a pair of unlike parts. @typedef {{ set: [[string, string], unknown] } | { toml: string } | { remove: [string, string] }} Change */

/** @param {Schema['Given']} rules @param {Change | null} change */
export const editRules = (rules, change) => ask('/api/rules/edit', { rules, change: /** @type {any} */ (change) });

/** @param {Subject} subject */
export async function define({ rules, terms, name, table: usual, book, extras = [], about, preview, action, take }) {
  const tables = usual in TABLES ? Object.keys(TABLES) : [usual];
  const stated = await ask('/api/rules/stated', { rules, book, tables, key: name });
  let [table, key] = [stated?.table ?? usual, stated?.key ?? name];
  /** @type {any} */
  let value = stated?.value ?? {};
  // The new definition is the user's own, and so is its own source.
  if (usual !== 'charts') delete value.basis;
  const mechanics = () => JSON.stringify({ ...value, summary: '', not_applied: '' });
  const [oldSummary, oldMechanics] = [value.summary, mechanics()];
  const [form, trouble, odds] = [h('div'), h('div'), h('div', { className: 'preview', role: 'status' })];
  const toml = h('textarea', { className: 'code', spellcheck: false, rows: 6 });
  const before = preview?.(rules).catch((error) => error.message);
  const draftKey = `definition.${rules.name}.${name}`;
  let [text, version] = ['', 0];

  const showForm = () => {
    const [, ...axes] = CHARTS[key] ?? ['', '', ''];
    const changed = () => {
      // The old words would now be wrong.
      if (oldSummary && value.summary === oldSummary && mechanics() !== oldMechanics) {
        delete value.summary;
        keepingFocus(form, showForm);
      }
      edit({ set: [[table, key], value] });
    };
    fill(form, table === 'charts' ? chartForm(value, axes, changed) : abilityForm(value, table, terms, changed));
    kind.value = table;
  };
  const check = latest(async (/** @type {Change} */ change) => {
    const own = version;
    const blank = form.querySelector(':invalid');
    if (blank && 'set' in change) return mark(box, blank, { message: 'This needs a number.' }, trouble);
    const edited = await editRules(rules, change).catch((error) => void fill(trouble, fault(error)));
    if (own !== version || !edited) return;
    if ('set' in change) toml.value = edited.change_text;
    if (version > 1) remember(draftKey, toml.value);
    const [[ownTable, entries] = ['', {}]] = Object.entries(edited.change_tables);
    const [entry] = Object.entries(entries);
    if ('toml' in change && entry && !edited.fault) {
      [table, [key, value]] = [ownTable, entry];
      showForm();
    }
    const place = edited.fault?.place;
    mark(
      box,
      edited.fault && toml,
      edited.fault && { ...edited.fault, message: place ? `Line ${place.line}: ${place.cause}` : edited.fault.message },
      trouble,
    );
    if (edited.fault) return;
    // An empty definition would only stop the rule from being listed as ignored.
    const isEmpty =
      !stated && !Object.entries(entry?.[1] ?? {}).some(([name, own]) => name !== 'summary' && String(own) && own);
    [text, keep.disabled] = [edited.text, isEmpty];
    const after = await preview?.({ name: rules.text ? rules.name : 'these rules', text }).catch(
      (error) => error.message,
    );
    if (own !== version || !preview) return;
    fill(odds, h('p', {}, h('b', {}, 'Before: '), await before), h('p', {}, h('b', {}, 'After: '), after));
    dim(odds, false);
  });
  /** @param {Change} change */
  const edit = (change) => {
    version += 1;
    keep.disabled = true;
    dim(odds, true);
    check(change);
  };
  const kind = select(Object.entries(TABLES), table);
  kind.onchange = () => {
    table = kind.value;
    showForm();
    edit({ set: [[table, key], value] });
  };
  toml.oninput = () => edit({ toml: toml.value });
  const finish = async () => {
    if ((await take(text)) === false) return;
    remember(draftKey, '');
    box.close();
  };
  const keep = button(action, () => attempt(trouble, finish), { className: 'primary' });
  const box = dialog(
    `${stated ? 'Change' : 'Define'} ${CHARTS[name] ? `the chart: ${CHARTS[name][0]}` : name}`,
    about && h('p', 'aside', `Its catalogue says: ${about}`),
    h(
      'div',
      'columns',
      h('div', 'stack', usual in TABLES && field('It is a', kind), form),
      field('The same in TOML', toml),
    ),
    trouble,
    odds,
    h('div', 'row', extras, keep),
  );
  box.classList.add('wide');
  showForm();
  toml.value = recall(draftKey) ?? '';
  edit(toml.value ? { toml: toml.value } : { set: [[table, key], value] });
}
