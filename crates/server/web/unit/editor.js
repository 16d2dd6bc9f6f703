// The one editor of a unit, for a catalogue's and for a blank one. The server reads the draft, and says what it comes to.

/** @import { Schema } from '../api.js' */
import { ask } from '../api.js';
import { button, count, dim, field, fill, h, keepingFocus, sentence } from '../dom.js';
import { attempt, fault, mark } from '../page.js';
import { draftFields } from './fields.js';
import { optionList } from './options.js';
import { pickUnit } from './picker.js';
import { brokenLimits, equipment, formation, ignoredRules, profiles, saves } from './summary.js';

/** @typedef {Schema['UnitDraft']} Draft */

/**
 * @typedef {object} Context
 * @property {Schema['Library']} library
 * @property {() => Schema['Given']} rules
 * @property {() => Schema['Terms']} terms
 * @property {(rule: Schema['IgnoredRule'], sheet: Schema['UnitSheet']) => unknown} define
 */

/**
 * @typedef {object} Editor
 * @property {HTMLElement} element
 * @property {() => Promise<Schema['UnitSheet']>} sheet It waits for any changes that are under way.
 * @property {(change?: Schema['UnitChange']) => void} renew Reads it again, as after a change of rules.
 */

/**
 * It changes `draft` in place, and calls `changed` at once, before the server has answered.
 * @param {Draft} draft @param {Context} context @param {() => unknown} changed
 * @param {{ takesCharacters?: boolean, from?: string }} [manner] `from` is the source that characters are offered from.
 * @returns {Editor}
 */
export function unitEditor(draft, context, changed, { takesCharacters = true, from } = {}) {
  const stack = () => h('div', 'stack');
  const [head, first, menu, last, notes, characters] = [stack(), stack(), stack(), stack(), stack(), stack()];
  const [trouble, line] = [h('div'), h('textarea', { className: 'code', spellcheck: false })];
  const element = h('div', 'editor stack');
  /** @type {Map<string, boolean>} */
  const openGroups = new Map();
  /** @type {Map<Draft, Editor>} */
  const inner = new Map();
  /** @type {Promise<Schema['UnitSheet']>} */
  let queue;
  let [waiting, isReshaped] = [0, true];

  /** @param {Schema['UnitChange']} [change] @param {Schema['UnitSheet']} [before] */
  const read = async (change, before) => {
    // Of several plain readings in a row, only the last is needed.
    if (!change && before && waiting > 1) return before;
    await Promise.all([...inner.values()].map((editor) => editor.sheet()));
    const sheet = await ask('/api/units/edit', { rules: context.rules(), draft, change });
    if (change) {
      const own = 'line' in change ? sheet.draft.characters : draft.characters;
      Object.assign(draft, sheet.draft, { characters: own });
      isReshaped ||= !sheet.fault || !['line', 'add'].includes(sheet.fault.field);
    }
    if (waiting === 1) keepingFocus(element, () => show(sheet));
    return sheet;
  };
  /** @param {Schema['UnitChange']} [change] */
  const send = (change) => {
    waiting += 1;
    const before = Promise.resolve(queue).catch(() => undefined);
    queue = before.then((sheet) => read(change, sheet)).finally(() => (waiting -= 1));
    queue.catch((error) => fill(trouble, fault(error)));
  };
  /** @param {Schema['UnitChange']} [change] */
  const edit = (change) => {
    send(change);
    changed();
  };
  const reshaped = () => {
    isReshaped = true;
    edit();
  };

  /** @param {Draft} character @param {number} place */
  const characterBox = (character, place) => {
    const editor = inner.get(character) ?? unitEditor(character, context, edit, { takesCharacters: false });
    inner.set(character, editor);
    const remove = () => {
      draft.characters.splice(place, 1);
      reshaped();
    };
    const title = h(
      'div',
      'row middle',
      h('h3', 'grow', 'With it'),
      button('Remove', remove, { ariaLabel: `Remove ${character.name}`, className: 'quiet' }),
    );
    return h('section', { className: 'part', ariaLabel: character.name }, title, editor.element);
  };
  const addCharacter = () =>
    pickUnit(context, { title: 'Add a character', from: draft.file || from, wantsACharacter: true }, (character) => {
      draft.characters.push({ ...character, characters: [] });
      reshaped();
    });
  const reshape = () => {
    const fields = draftFields(draft, context.terms(), { typed: edit, reshaped, add: (add) => edit({ add }) });
    fill(first, fields.first);
    fill(last, fields.last);
    for (const old of inner.keys()) if (!draft.characters.includes(old)) inner.delete(old);
    const adder =
      context.terms().troops.length > 0 &&
      h(
        'div',
        {},
        button('Add a character', () => attempt(trouble, addCharacter)),
      );
    if (takesCharacters) fill(characters, draft.characters.map(characterBox), adder);
    isReshaped = false;
  };

  /** An option that its catalogue no longer has can only be given up. @param {string} text @param {number} place */
  const lostOption = (text, place) => {
    const remove = () => {
      draft.options.splice(place, 1);
      edit();
    };
    return h(
      'span',
      'chip',
      h('span', {}, text),
      button('×', remove, { ariaLabel: `Remove ${text}`, className: 'remove' }),
    );
  };
  /** @param {Schema['UnitSheet']} sheet */
  const show = (sheet) => {
    const { summary } = sheet;
    if (isReshaped) reshape();
    const lost =
      sheet.fault?.field === 'options' && !sheet.options.length && h('div', 'chips', draft.options.map(lostOption));
    if (sheet.options.length || summary || lost)
      fill(
        menu,
        lost,
        h(
          'div',
          {},
          optionList(sheet.options, (pick) => edit({ pick }), openGroups),
        ),
      );
    if (sheet.line && sheet.fault?.field !== 'line' && document.activeElement !== line) line.value = sheet.line;
    const control = (/** @type {string} */ name) =>
      element.querySelector(`:scope > :not(.characters) [data-key="${CSS.escape(name)}"]`);
    mark(element, sheet.fault && control(sheet.fault.field), sheet.fault, trouble, '.characters *');
    for (const part of [head, notes]) dim(part, !summary);
    if (!summary) return head.firstChild || fill(head, h('p', 'unit-name', draft.name));
    const usual = { models: summary.models, wide: summary.wide, base: summary.base.join('x'), points: summary.points };
    for (const [name, value] of Object.entries(usual)) {
      const input = control(name);
      input?.setAttribute('placeholder', String(value));
      if (['models', 'wide'].includes(name))
        input?.parentElement?.toggleAttribute('hidden', summary.is_single && !draft.models);
    }
    const facts = [count(summary.points, 'point'), summary.troop, saves(summary)].filter(Boolean).join(' · ');
    const title = h('div', 'grow', h('p', 'unit-name', summary.name), h('p', 'aside facts', facts));
    fill(
      head,
      h('div', 'row middle', title, formation(summary, draft.characters.length)),
      draft.file && [profiles(summary, context.terms().stats), h('p', 'aside', equipment(summary))],
      summary.doubt && h('p', 'warning', summary.doubt),
    );
    const assumed = summary.assumed.map((note) => h('li', {}, sentence(note)));
    fill(
      notes,

      brokenLimits(summary.breaches),
      ignoredRules(summary.ignored, (rule) => context.define(rule, sheet)),
      assumed.length > 0 && h('details', 'aside', h('summary', {}, 'Assumed'), h('ul', {}, assumed)),
    );
  };

  line.dataset.key = 'line';
  line.onkeydown = (event) => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    edit({ line: line.value });
  };
  const shortcut = h(
    'div',
    'stack',
    field('Its line', line),
    h(
      'div',
      {},
      button('Use this line', () => edit({ line: line.value })),
    ),
  );
  characters.classList.add('characters');
  menu.classList.add('menu');
  element.append(
    head,
    trouble,
    first,
    notes,
    menu,
    last,
    h('details', {}, h('summary', {}, 'As one line'), shortcut),
    characters,
  );
  send();
  return {
    element,
    sheet: async () => {
      // A change that comes meanwhile is waited for too.
      for (let own = queue; ; own = queue) {
        const sheet = await own;
        if (own === queue) return sheet;
      }
    },
    renew(change) {
      isReshaped = true;
      inner.forEach((editor) => editor.renew());
      send(change);
    },
  };
}
