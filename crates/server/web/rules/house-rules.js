// Writing house rules: switches and numbers, weapons, armour, abilities and charts.

/** @import { Schema } from '../api.js' */
/** @import { Visit } from '../library.js' */
import { ask } from '../api.js';
import { button, field, fill, h, keepingFocus, sentence } from '../dom.js';
import { recall, remember } from '../drafts.js';
import { download, fileButton } from '../files.js';
import { refresh, rulesPicker } from '../library.js';
import { attempt, fault, mark } from '../page.js';
import { comparison } from './comparison.js';
import { CHARTS, define, editRules } from './definition.js';
import { keepUnlessRefused, sampleFight } from './mend.js';

/**
 * @typedef {object} Draft
 * @property {string} name
 * @property {Schema['Given']} from What it was started from.
 * @property {string} text The whole file.
 * @property {boolean} isChanged Since it was started or kept.
 */

const TABS = /** @type {Record<string, string>} */ ({
  options: 'Options',
  weapons: 'Weapons',
  armour: 'Armour',
  special: 'Abilities',
  items: 'Magic items',
  gear: 'Gear',
  charts: 'Charts',
});

/** @param {string} key */
const titleOf = (key) => CHARTS[key]?.[0] ?? sentence(key.replace(/[-_]/g, ' '));

/** @param {Visit} visit @param {(kept?: Schema['Kept']) => unknown} restocked */
async function editor({ library }, restocked) {
  /** @type {Draft | undefined} */
  const last = recall('house-rules');
  const picker = rulesPicker(library, last?.from);
  const draft = last ?? { name: 'Our club', from: picker.given(), text: '', isChanged: false };
  const [name, filter] = [h('input', { value: draft.name }), h('input', { type: 'search' })];
  const [tabs, list, changes, shelf] = [
    h('div', { className: 'tabs', role: 'group', ariaLabel: 'Part' }),
    h('div', 'list options'),
    h('div', 'chips'),
    h('div', 'list'),
  ];
  const [trouble, outcome, box] = [
    h('div'),
    h('div', { role: 'status' }),
    h('section', { className: 'box stack', ariaLabel: 'Your house rules' }),
  ];
  const rules = () => (draft.text ? { name: 'house rules.toml', text: draft.text } : draft.from);
  let [tab, terms] = ['options', await ask('/api/rules/terms', rules())];
  let stock = await ask('/api/rules/terms', { name: terms.built_in });
  let queue = Promise.resolve();

  /** Changes go one at a time, since each is laid over the last. @param {import('./definition.js').Change} [change] @param {Element} [control] */
  const edit = (change, control) => {
    const work = async () => {
      const edited = await editRules(rules(), change ?? null);
      mark(
        box,
        edited.fault && control,
        edited.fault && { ...edited.fault, message: edited.fault.place?.cause ?? edited.fault.message },
        trouble,
      );
      Object.assign(draft, { text: edited.text, isChanged: draft.isChanged || Boolean(change) });
      remember('house-rules', draft);
      const entries = Object.entries(edited.tables).flatMap(([table, own]) =>
        table in TABS ? Object.keys(own).map((key) => chip(table, key)) : [],
      );
      fill(changes, entries.length ? entries : h('span', 'aside', 'Nothing is changed yet.'));
      if (control) return;
      terms = await ask('/api/rules/terms', rules());
      show();
    };
    return (queue = queue.then(work).catch((error) => fill(trouble, fault(error))));
  };
  /** @param {string} table @param {string} key */
  const chip = (table, key) =>
    h(
      'span',
      'chip',
      h('span', {}, titleOf(key)),
      button('×', () => edit({ remove: [table, key] }), {
        ariaLabel: `Undo the change to ${titleOf(key)}`,
        className: 'remove',
      }),
    );

  /** @param {Schema['Choice']} option */
  const optionRow = (option) => {
    const { name: key, value, note } = option;
    const usual = stock.options.find((own) => own.name === key)?.value;
    const input = h(
      'input',
      typeof value === 'boolean'
        ? { type: 'checkbox', checked: value }
        : { className: 'short', inputMode: 'numeric', value: String(value) },
    );
    const was = h('b', 'aside');
    const tell = () =>
      (was.textContent =
        option.value === usual ? '' : `was ${usual === true ? 'on' : usual === false ? 'off' : usual}`);
    input.oninput = () => {
      if (input.type !== 'checkbox' && !/^-?\d+$/.test(input.value.trim()))
        return mark(box, input, { message: `${titleOf(key)} is a whole number.` }, trouble);
      option.value = input.type === 'checkbox' ? input.checked : Number(input.value);
      tell();
      edit(option.value === usual ? { remove: ['options', key] } : { set: [['options', key], option.value] }, input);
    };
    input.ariaLabel = titleOf(key);
    tell();
    return h(
      'div',
      {},
      h('label', 'row middle', h('span', 'grow', titleOf(key), note && h('div', 'aside', sentence(note))), was, input),
    );
  };
  /** @param {string} key */
  const open = async (key) => {
    // The definition is laid over the file as it is now, so no change may still be on its way.
    await queue;
    // Only one side has it, or a change would help both.
    const fight = sampleFight(library, terms, (example) => ({
      own_rules: '',
      ...(tab === 'charts' ? { line: example } : { line: `${example}, if defined (${key})`, against: example }),
    }));
    const who = tab === 'charts' ? '' : `A unit with ${key} charges the same unit without it. `;
    const sample = async (/** @type {Schema['Given']} */ own) => who + (await fight(own));
    const take = (/** @type {string} */ text) => {
      Object.assign(draft, { text, isChanged: true });
      edit();
    };
    return attempt(trouble, () =>
      define({ rules: rules(), terms, name: key, table: tab, preview: sample, action: 'Use this', take }),
    );
  };
  /** @param {string} key @param {string} about */
  const entryRow = (key, about) =>
    h(
      'div',
      'row middle',
      h('span', 'grow', titleOf(key), h('div', 'aside', about)),
      button('Change', () => open(key), { ariaLabel: `Change ${titleOf(key)}` }),
    );
  const newName = h('input');
  const adder = h(
    'div',
    'row',
    field('Name of a new one', newName, 'grow'),
    button('Define it', () => (newName.value.trim() ? open(newName.value.trim()) : newName.focus())),
  );
  const sift = () => {
    for (const own of list.children)
      own.toggleAttribute('hidden', !own.textContent?.toLowerCase().includes(filter.value.trim().toLowerCase()));
  };
  const show = () => {
    const offered = Object.keys(TABS).filter(
      (own) => ['options', 'charts'].includes(own) || terms.additions.some((addition) => addition.table === own),
    );
    tab = offered.includes(tab) ? tab : 'options';
    const tabButton = (/** @type {string} */ own) => {
      const element = button(TABS[own] ?? '', () => (tab = own) && keepingFocus(tabs, show), {
        ariaPressed: String(own === tab),
      });
      element.dataset.key = own;
      return element;
    };
    fill(tabs, offered.map(tabButton));
    const charts = (terms.troops.length ? ['to_hit', 'to_wound'] : ['hits']).map((key) => entryRow(key, ''));
    const entries = terms.additions.filter((own) => own.table === tab).map((own) => entryRow(own.name, own.about));
    fill(list, tab === 'options' ? terms.options.map(optionRow) : tab === 'charts' ? charts : entries);
    adder.hidden = ['options', 'charts'].includes(tab);
    sift();
  };

  /** @param {Schema['Given']} from */
  const start = async (from) => {
    if (draft.isChanged && !confirm('Drop the changes that you have not kept?')) return void picker.choose(draft.from);
    Object.assign(draft, { from, text: '', isChanged: false, name: from.text ? from.name : 'Our club' });
    name.value = draft.name;
    picker.choose(from);
    fill(list);
    stock = await ask('/api/rules/terms', { name: (await ask('/api/rules/terms', from)).built_in });
    await edit();
  };
  /** @param {Schema['Kept']} [kept] */
  const restock = async (kept) => {
    await refresh(library);
    picker.choose(draft.from);
    fill(shelf, library.house_rules.map(shelved));
    fill(outcome, kept && `${kept.name} is kept, and can be chosen wherever rules are.`);
    restocked(kept);
  };
  const keep = async () => {
    await queue;
    const marked = box.querySelector('[aria-invalid="true"]');
    if (marked instanceof HTMLElement && marked !== name) return marked.focus();
    const own = name.value.trim();
    const send = (/** @type {string | undefined} */ replaces) =>
      ask('/api/rules/keep', { from: rules(), name: own, replaces });
    const kept = await keepUnlessRefused(own, own === draft.from.name ? (draft.from.text ?? '') : '', send).catch(
      (error) => mark(box, name, error, trouble),
    );
    if (!kept) return;
    mark(box, null, null, trouble);
    Object.assign(draft, { from: { name: kept.name, text: kept.text }, text: kept.text, isChanged: false });
    remember('house-rules', draft);
    await restock(kept);
  };
  /** @param {Schema['Kept']} own */
  const shelved = (own) => {
    const discard = async () =>
      confirm(`Delete ${own.name} for good?`) &&
      ask('/api/discard', { shelf: 'house_rules', name: own.name }).then(() => restock());
    const named = (/** @type {string} */ text, /** @type {() => unknown} */ work) =>
      button(text, () => attempt(trouble, work), { ariaLabel: `${text} ${own.name}`, className: 'quiet' });
    return h(
      'div',
      'row middle',
      h('b', 'grow', own.name),
      named('Edit', () => start({ name: own.name, text: own.text })),
      named('Export', () => download(`${own.name}.toml`, own.text)),
      named('Delete', discard),
    );
  };
  const importer = fileButton('Import files…', box, (coming) =>
    attempt(trouble, async () => {
      const files = await coming;
      for (const from of files) {
        const own = from.name.replace(/\.\w+$/, '');
        await restock(
          await keepUnlessRefused(own, '', (replaces) => ask('/api/rules/keep', { from, files, name: own, replaces })),
        );
      }
    }),
  );
  picker.element.onchange = () => attempt(trouble, () => start(picker.given()));
  name.oninput = () => remember('house-rules', Object.assign(draft, { name: name.value }));
  filter.oninput = sift;
  await edit();
  fill(shelf, library.house_rules.map(shelved));
  box.append(
    h('h2', {}, 'Change the rules'),
    h('div', 'row', field('Start from', picker.element, 'grow'), field('Find', filter, 'grow')),
    ...[tabs, list, adder, changes],
    h(
      'div',
      'row',
      field('Name', name, 'grow'),
      button('Keep as house rules', () => attempt(outcome, keep), { className: 'primary' }),
      importer,
    ),
    ...[trouble, outcome, shelf],
  );
  return box;
}

/** @param {Visit} visit */
export async function houseRules(visit) {
  const compared = await comparison(visit);
  const columns = h('div', 'columns', await editor(visit, compared.offer), compared.element);
  return h('div', 'sheet stack', h('h1', {}, 'House rules'), columns, compared.report);
}
