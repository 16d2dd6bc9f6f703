// The army builder: building, importing and keeping armies.

/** @import { Schema } from '../api.js' */
/** @import { Visit } from '../library.js' */
/** @import { Context, Draft } from '../unit/editor.js' */
import { ask, latest } from '../api.js';
import { catalogueShelf } from '../catalogues.js';
import { button, count, dialog, field, fill, h } from '../dom.js';
import { recall, remember } from '../drafts.js';
import { chooser, dropZone, given, isCatalogue } from '../files.js';
import { refresh, rulesPicker, rulesTitle } from '../library.js';
import { attempt, fault, ignored, mark } from '../page.js';
import { keepUnlessRefused, mend } from '../rules/mend.js';
import { showRulesOf } from '../rules/search.js';
import { pickUnit } from '../unit/picker.js';
import { brokenLimits } from '../unit/summary.js';
import { exportDialog, rosterSheet, rulesOfAFile } from './export.js';
import { unitList } from './units.js';

/**
 * @typedef {object} Work
 * @property {string} name
 * @property {string} limit
 * @property {Draft[]} units
 * @property {string[]} notes What the file that it came from said.
 * @property {string} [rules]
 * @property {{ name: string, text: string }} [kept] As it was when it was opened or last kept.
 * @property {boolean} isChanged
 */

/** @returns {Work} */
const newWork = () => ({ name: 'My army', limit: '', units: [], notes: [], kept: undefined, isChanged: false });

/** @param {Schema['ArmySheet']} sheet @param {number | null} limit */
function totals({ points, shares, breaches, fault: why }, limit) {
  const whole = Math.max(limit ?? points, 1);
  const row = (/** @type {Schema['Share']} */ share) => {
    const bar = h('meter', { max: whole, value: share.points, ariaLabel: `Share of ${share.category}` });
    return [
      h('span', {}, share.category),
      bar,
      h('span', {}, `${Math.round(share.points * 100) / 100} (${((100 * share.points) / whole).toFixed(1)}%)`),
    ];
  };
  const basis = shares.length > 0 && h('p', 'aside', `Shares are of ${limit ? 'the limit' : 'the total'}.`);
  return [h('div', 'shares', shares.flatMap(row)), basis, brokenLimits(breaches), why ? fault({ message: why }) : null];
}

/** @param {Visit} visit */
export async function armies({ library, signal }) {
  /** @type {Work} */
  const work = recall('army') ?? newWork();
  const rules = rulesPicker(library, work.rules ? { name: work.rules } : null);
  let terms = await ask('/api/rules/terms', rules.given());
  showRulesOf(() => [rules.given()], signal);
  const [name, limit] = [h('input'), h('input', { className: 'short', inputMode: 'numeric', placeholder: 'None' })];
  const [notes, summary, shelf, trouble] = [h('div'), h('div', 'stack'), h('div', 'list'), h('div')];
  const [total, outcome] = [
    h('p', { className: 'grow', role: 'status' }),
    h('div', { role: 'status' }, rules.warning && h('p', 'warning', rules.warning)),
  ];
  const empty = h(
    'p',
    'aside',
    'Add units from a catalogue or an example. Or import a roster, a spreadsheet, an army file or a list in plain text.',
  );
  const box = h('section', { className: 'box stack', ariaLabel: 'The army' });
  /** @type {Schema['ArmySheet'] | undefined} */
  let sheet;

  const army = () => ({
    name: work.name,
    limit: /^\d+$/.test(work.limit) && Number(work.limit) > 0 ? Number(work.limit) : null,
    units: work.units,
  });
  const build = latest(async () => {
    try {
      await list.editor()?.sheet();
      remember('army', Object.assign(work, { rules: rules.given().name }));
      const asked = army();
      const entries = work.units.map((draft) => ({ draft, characters: [...draft.characters] }));
      const built = (sheet = await ask('/api/armies/build', { rules: rules.given(), army: asked }));
      const rows = entries.flatMap(({ draft, characters }, place) => [
        { draft, sheet: built.units[place] },
        ...characters.map((character, inner) => ({
          draft: character,
          host: draft,
          sheet: built.units[place]?.characters[inner],
        })),
      ]);
      list.show(rows, built.shares);
      const isUnread = work.limit !== '' && !asked.limit;
      mark(
        box,
        isUnread ? limit : null,
        isUnread ? { message: 'The limit is a whole number of points.' } : null,
        trouble,
        '.editor *',
      );
      fill(summary, totals(built, asked.limit));
      const broken = built.breaches.length > 0 && `${count(built.breaches.length, 'limit')} broken`;
      const points = asked.limit
        ? `${Math.round(built.points * 100) / 100} of ${count(asked.limit, 'point')}`
        : count(built.points, 'point');
      const faulty = rows.filter((row) => row.sheet?.fault).length;
      const unchecked = faulty > 0 && `${count(faulty, 'unit')} at fault and not counted, so limits are not checked`;
      total.textContent = [points, unchecked, broken, work.isChanged && 'not kept'].filter(Boolean).join(' · ');
      empty.hidden = rows.length > 0;
    } catch (error) {
      fill(trouble, fault(error));
    }
  });
  const changed = () => {
    work.isChanged = true;
    remember('army', work);
    fill(outcome);
    build(null);
  };
  const changeRules = async () => {
    terms = await ask('/api/rules/terms', rules.given());
    list.editor()?.renew();
    await build(null);
  };
  /** @type {Context} */
  const context = {
    library,
    rules: rules.given,
    terms: () => terms,
    define(rule, unit) {
      const adopt = (/** @type {Schema['Given']} */ own) =>
        rules.choose(own) && rules.element.dispatchEvent(new Event('change'));
      return attempt(outcome, () => mend({ library, rules: rules.given(), terms, rule, sheet: unit, adopt }));
    },
  };
  const list = unitList(() => work.units, context, changed);

  const showWork = () => {
    [name.value, limit.value] = [work.name, work.limit];
    fill(notes, ignored(work.notes, 'Notes on its file'));
    list.edit();
    return build(null);
  };
  const mayReplace = () =>
    !work.isChanged || !work.units.length || confirm(`Drop the changes to ${work.name} that you have not kept?`);
  /** @param {Schema['Given']} file @param {Work['kept']} [kept] */
  const open = async (file, kept) => {
    fill(outcome, 'Reading…');
    const { army: own, notes: told } = await ask('/api/armies/open', { rules: rules.given(), file });
    fill(outcome);
    Object.assign(work, {
      name: own.name,
      limit: String(own.limit ?? ''),
      units: own.units,
      notes: told,
      kept,
      isChanged: !kept,
    });
    await showWork();
  };
  /** @param {File[]} files */
  const take = async (files) => {
    const [file] = files.filter((own) => !isCatalogue(own));
    if (files.some(isCatalogue)) await catalogues.add(files.filter(isCatalogue));
    if (!file || !mayReplace()) return;
    await attempt(outcome, async () => {
      const [wanted, before] = [rulesOfAFile(await file.slice(0, 500).text()), rules.given()];
      const hasItsRules = !wanted || rules.choose({ name: wanted }) || !rules.choose(before);
      terms = await ask('/api/rules/terms', rules.given());
      await open(await given(file));
      if (!hasItsRules)
        fill(outcome, h('p', 'warning', `It was built under ${wanted}, and is shown under ${rules.title()}.`));
    });
  };
  const paste = () => {
    const [text, why] = [h('textarea', { rows: 10, value: recall('pasted') ?? '' }), h('div')];
    text.oninput = () => remember('pasted', text.value);
    const read = async () =>
      mayReplace() &&
      open({ name: 'Pasted army', text: text.value }).then(
        () => own.close(),
        (error) => fill(outcome) ?? Promise.reject(error),
      );
    const own = dialog(
      'Paste an army',
      field('A list as you would post it, or rows from a spreadsheet', text),
      why,
      h(
        'div',
        {},
        button('Read it', () => attempt(why, read), { className: 'primary' }),
      ),
    );
  };
  const add = () =>
    pickUnit(
      context,
      { title: 'Add units', from: work.units.findLast((draft) => draft.file)?.file, staysOpen: true },
      (draft) => {
        work.units.push(draft);
        if (!draft.file && !Object.keys(draft.profile).length) list.edit(draft);
        changed();
      },
    );
  const keep = async () => {
    await build(null);
    const send = (/** @type {string | undefined} */ replaces) =>
      ask('/api/armies/save', { rules: rules.given(), army: army(), replaces });
    const kept = await keepUnlessRefused(work.name, work.kept?.name === work.name.trim() ? work.kept.text : '', send);
    if (!kept) return;
    Object.assign(work, { kept, isChanged: false });
    await Promise.all([restock(), build(null)]);
    fill(outcome, `${kept.name} is kept, and can be chosen under Play and Odds.`);
  };

  /** @param {Schema['Kept']} kept */
  const shelved = (kept) => {
    const edit = async () => {
      if (!mayReplace()) return;
      const before = rules.given();
      const hasItsRules = rules.choose({ name: kept.rules }) || !rules.choose(before);
      terms = await ask('/api/rules/terms', rules.given());
      await open({ name: `${kept.name}.toml`, text: kept.text }, kept);
      if (!hasItsRules)
        fill(
          outcome,
          h('p', 'warning', `Its rules, ${kept.rules}, are no longer kept. It is shown under ${rules.title()}.`),
        );
    };
    const discard = async () =>
      confirm(`Delete ${kept.name} for good?`) && ask('/api/discard', { shelf: 'army', name: kept.name }).then(restock);
    const named = (/** @type {string} */ text, /** @type {() => unknown} */ task) =>
      button(text, () => attempt(outcome, task), { ariaLabel: `${text} ${kept.name}`, className: 'quiet' });
    return h(
      'div',
      'row middle',
      h('div', 'grow', h('b', {}, kept.name), h('span', 'aside', ` ${rulesTitle(kept.rules)}`)),
      named('Open', edit),
      named('Delete', discard),
    );
  };
  const restock = async () => {
    await refresh(library);
    fill(shelf, library.armies.length ? library.armies.map(shelved) : h('p', 'aside', 'None yet.'));
  };
  const catalogues = catalogueShelf(library, () => attempt(outcome, changeRules));
  rules.element.onchange = () => attempt(outcome, changeRules);
  name.oninput = limit.oninput = () => {
    Object.assign(work, { name: name.value, limit: limit.value.trim().replace(/(?<=\d)[ ,.](?=\d{3}$)/, '') });
    changed();
  };
  /** @param {(sheet: Schema['ArmySheet']) => unknown} show */
  const withTheSheet = (show) => () => build(null).then(() => sheet && show(sheet));
  box.append(
    h(
      'div',
      'row',
      field('Name of the army', name, 'grow'),
      field('Points limit', limit),
      field('Rules', rules.element),
    ),
    h(
      'div',
      'row',
      button('Add units', () => attempt(outcome, add), { className: 'primary' }),
      chooser('Import a file…', take),
      button('Paste a list', paste),
      button('New army', () => mayReplace() && Object.assign(work, newWork()) && showWork()),
    ),
    ...[trouble, outcome, notes, empty, list.element, list.undo],
  );
  await Promise.all([restock(), showWork()]);
  const tools = [
    button(
      'Export',
      withTheSheet((own) => exportDialog(work.name, rules.given().name, own)),
    ),
    button(
      'Roster sheet',
      withTheSheet((own) => rosterSheet(work.name, rules.title(), own, terms.stats)),
    ),
  ];
  /** @param {string} title @param {...HTMLElement} parts */
  const section = (title, ...parts) =>
    h('section', { className: 'box stack', ariaLabel: title }, h('h2', {}, title), parts);
  const aside = h(
    'div',
    'stack',
    section('Points', summary, h('div', 'row', tools)),
    section('Your armies', shelf),
    section('Catalogues', catalogues.element),
  );
  const keeper = button('Keep this army', () =>
    attempt(outcome, keep).then(() => outcome.querySelector('.fault')?.scrollIntoView({ block: 'center' })),
  );
  const element = h(
    'div',
    'sheet stack',
    h('h1', {}, 'Armies'),
    h('div', 'builder', box, aside),
    h('div', 'headline', total, keeper),
  );
  dropZone(element, take);
  return element;
}
