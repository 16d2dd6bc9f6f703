// An army's units and characters by category. One at a time is open in the unit editor.

/** @import { Schema } from '../api.js' */
/** @import { Context, Draft, Editor } from '../unit/editor.js' */
import { button, count, field, fill, h, keepingFocus, select, sentence } from '../dom.js';
import { unitEditor } from '../unit/editor.js';
import { equipment, formation, ignoredRules, saves } from '../unit/summary.js';

/** @typedef {{ draft: Draft, host?: Draft, sheet?: Schema['UnitSheet'] }} Entry */

/** The troop types that are not offered for a character to join. */
const ALOOF = ['war machine', 'monster', 'chariot', 'swarm'];

/** @param {() => Draft[]} units @param {Context} context @param {() => unknown} changed */
export function unitList(units, context, changed) {
  const [element, undo] = [h('div', 'units'), h('div', { role: 'status' })];
  /** Elements last from one answer to the next, so that the open editor is not disturbed. @type {Map<Draft | string, HTMLElement>} */
  const elements = new Map();
  /** @type {{ draft: Draft, editor: Editor } | undefined} */
  let open;
  /** @type {[Entry[], Schema['Share'][]]} */
  let shown = [[], []];

  /** Its characters stay in the army. @param {Entry} entry */
  const takeOut = ({ draft, host }) => {
    const list = host?.characters ?? units();
    if (list.includes(draft)) list.splice(list.indexOf(draft), 1, ...draft.characters.splice(0));
  };
  /** @param {Entry} entry */
  const remove = (entry) => {
    const [list, characters] = [entry.host?.characters ?? units(), [...entry.draft.characters]];
    const place = list.indexOf(entry.draft);
    takeOut(entry);
    const putBack = () => {
      const alone = characters.filter((draft) => units().includes(draft));
      alone.forEach((draft) => takeOut({ draft }));
      entry.draft.characters.push(...alone);
      (entry.host && !units().includes(entry.host) ? units() : list).splice(place, 0, entry.draft);
      fill(undo);
      changed();
    };
    fill(undo, h('p', 'row middle', `Removed ${entry.draft.name}.`, button('Undo', putBack, { className: 'small' })));
    changed();
  };
  /** @param {Entry} entry */
  const joining = (entry) => {
    const takesOne = (/** @type {Entry} */ { draft, sheet, host }) =>
      draft === entry.host || !(host || sheet?.summary?.is_a_character || ALOOF.includes(sheet?.summary?.troop ?? ''));
    const hosts = shown[0].filter(takesOne);
    const label = (/** @type {Entry} */ { draft, sheet }) => `${sheet?.summary?.models ?? ''} ${draft.name}`;
    const choice = select(
      [['', 'No unit'], ...hosts.map((own, place) => [String(place), label(own)])],
      String(hosts.findIndex((own) => own.draft === entry.host)),
    );
    choice.dataset.key = 'joins';
    choice.onchange = () => {
      const host = choice.value ? hosts[Number(choice.value)]?.draft : undefined;
      takeOut(entry);
      (host ? host.characters : units()).push(entry.draft);
      entry.host = host;
      changed();
    };
    return field('Joins', choice);
  };
  /** @param {Entry} entry */
  const leading = ({ draft, sheet }) => {
    const box = h('input', { type: 'checkbox', checked: sheet?.summary?.has.includes('general') });
    box.dataset.key = 'general';
    box.onchange = () => {
      for (const own of shown[0]) own.draft.has = own.draft.has.filter((text) => text !== 'general');
      if (box.checked) draft.has.push('general');
      open?.editor.renew();
      changed();
    };
    return field('General', box);
  };

  /** @param {Entry} entry */
  const row = (entry) => {
    const { draft, sheet } = entry;
    const [summary, isOpen] = [sheet?.summary, open?.draft === draft];
    const article = elements.get(draft) ?? h('article', 'stack', h('div', 'stack'));
    elements.set(draft, article);
    article.ariaLabel = summary?.name ?? draft.name;
    const toggle = () => edit(isOpen ? undefined : draft);
    const copy = () =>
      units().push({
        ...structuredClone(draft),
        characters: [],
        has: draft.has.filter((text) => text !== 'general'),
      }) && changed();
    /** @param {string} text @param {() => unknown} work */
    const action = (text, work) => {
      const own = button(text, work, {
        ariaLabel: `${text} ${article.ariaLabel}`,
        className: text === 'Done' ? 'primary' : text === 'Edit' ? '' : 'quiet',
      });
      own.dataset.key = work.name;
      return own;
    };
    const title = h(
      'p',
      {},
      h('b', {}, `${summary && summary.models > 1 ? `${summary.models} ` : ''}${article.ariaLabel}`),
      summary && ` · ${count(summary.points, 'point')}`,
    );
    const facts = summary && h('p', 'aside', sentence([saves(summary), equipment(summary)].filter(Boolean).join('. ')));
    const isACharacter = Boolean(entry.host || summary?.is_a_character);
    const actions = h(
      'div',
      'actions',
      action(isOpen ? 'Done' : 'Edit', toggle),
      action('Copy', copy),
      action('Remove', () => remove(entry)),
    );
    const place = isACharacter && h('div', 'row place', joining(entry), leading(entry));
    const closed = [summary && formation(summary, draft.characters.length), h('div', 'grow', title, facts)];
    const head = () =>
      fill(
        article.children[0] ?? article,
        h('div', 'row middle', isOpen ? place : closed, actions),
        !isOpen && place,
        !isOpen && sheet?.fault && h('p', 'fault', sentence(sheet.fault.message)),
        !isOpen && sheet && summary && ignoredRules(summary.ignored, (rule) => context.define(rule, sheet)),
      );
    keepingFocus(article, head);
    const editor = isOpen ? open?.editor.element : undefined;
    if (article.children[1] !== editor) article.children[1]?.remove();
    if (editor && !editor.parentNode) article.append(editor);
    article.classList.toggle('open', isOpen);
    return article;
  };

  /** @param {Entry[]} entries @param {Schema['Share'][]} shares */
  const show = (entries, shares) => {
    const last = new Map(shown[0].map((entry) => [entry.draft, entry]));
    shown = [entries, shares];
    // A unit that is at fault stays where it was.
    const categoryOf = (/** @type {Entry} */ entry) => {
      const article = elements.get(entry.draft);
      const category = entry.sheet?.summary?.category ?? article?.dataset.category ?? 'Units';
      if (article && last.has(entry.draft)) article.dataset.category = category;
      return category;
    };
    const categories = new Set([...shares.map((share) => share.category), ...entries.map(categoryOf)]);
    const rows = [...categories].flatMap((category) => {
      const heading = elements.get(category) ?? h('h3', {}, category);
      elements.set(category, heading);
      const inside = entries.filter((entry) => categoryOf(entry) === category).map(row);
      inside.forEach((article) => (article.dataset.category = category));
      return [heading, ...inside];
    });
    if (rows.length !== element.children.length || rows.some((own, place) => own !== element.children[place])) {
      const focused = document.activeElement;
      fill(element, rows);
      if (focused instanceof HTMLElement && element.contains(focused)) focused.focus({ preventScroll: true });
    }
  };
  /** @param {Draft} [draft] */
  const edit = (draft) => {
    open = draft && { draft, editor: unitEditor(draft, context, changed, { takesCharacters: false }) };
    show(...shown);
  };
  return { element, undo, show, edit, editor: () => open?.editor };
}
