// Odds: some units, a question about them, and its answer. The address holds the whole question.

/** @import { Schema } from '../api.js' */
/** @import { Visit } from '../library.js' */
/** @import { Context, Editor } from '../unit/editor.js' */
/** @import { Asked } from './answer.js' */
/** @import { Kind, Place, Question, Side } from './question.js' */
import { ask, latest, link } from '../api.js';
import { catalogueShelf } from '../catalogues.js';
import { button, dialog, field, fill, h, keepingFocus, select } from '../dom.js';
import { recall, remember } from '../drafts.js';
import { dropZone } from '../files.js';
import { armiesFor, rulesPicker } from '../library.js';
import { attempt, mark } from '../page.js';
import { mend } from '../rules/mend.js';
import { showRulesOf } from '../rules/search.js';
import { newDraft } from '../unit/draft.js';
import { unitEditor } from '../unit/editor.js';
import { pickUnit, unitsOfAnArmy } from '../unit/picker.js';
import { answer, headlineOf, inThePagesWords } from './answer.js';
import { diagram, orderButtons, stepRows } from './engagement.js';
import { doWithoutCatalogues, newQuestion, packed, questionIn, swapSides } from './question.js';
import { resultsPanel } from './results.js';
import { termsForm, termsOf } from './terms.js';

/** @type {[Kind, string][]} */
const KINDS = [
  ['fight', 'Combat'],
  ['shoot', 'Shooting'],
  ['charge', 'Charge'],
  ['sweep', 'Sweep'],
  ['army', 'Against an army'],
  ['buy', 'Best buy'],
];

/** The question that was last worked on follows any kept house rules as they are now. @param {Schema['Library']} library */
function lastQuestion(library) {
  /** @type {Question} */
  const question = recall('odds') ?? newQuestion();
  for (const rules of [question.rules, question.beside])
    if (rules && library.house_rules.some((own) => own.name === rules.name)) rules.text = null;
  return question;
}

/** @param {Visit} visit */
export async function odds({ library, params, signal }) {
  const shared = await questionIn(params);
  const question = shared ?? lastQuestion(library);
  const [first, second] = [rulesPicker(library, question.rules), rulesPicker(library, question.beside, true)];
  const writtenOut = await doWithoutCatalogues(question, library);
  let terms = await ask('/api/rules/terms', first.given());
  const rulesets = () => [first, second].filter((picker) => picker.given().name);
  showRulesOf(() => rulesets().map((picker) => picker.given()), signal);

  const [tabs, controls, trouble] = [
    h('div', { className: 'tabs', role: 'group', ariaLabel: 'Question' }),
    h('div', 'stack'),
    h('div'),
  ];
  const sides = { a: h('div', 'stack'), b: h('div', 'stack') };
  /** @type {Map<Place, Editor>} */
  const editors = new Map();
  /** @type {Asked | undefined} */
  let asked;
  // An address that is only looked at does not take the place of the player's own draft.
  let [isOwn, isWanted] = [!shared, false];
  /** The controls as they were when they were made. @type {Node | undefined} */
  let layout;
  const results = resultsPanel({
    define: (rule, sheet) => context.define(rule, sheet),
    use(line) {
      const [a, buyer] = [question.places[0], Number(question.values.buyer || NaN)];
      attempt(trouble, async () => {
        const { draft } = await ask('/api/units/edit', { rules: first.given(), change: { line } });
        if (a?.draft.characters?.[buyer]) a.draft.characters[buyer] = draft;
        else if (a) Object.assign(a.draft, draft);
        editors.forEach((editor) => editor.renew());
        changed();
      });
    },
  });

  /** @type {Context} */
  const context = {
    library,
    rules: first.given,
    terms: () => terms,
    define(rule, sheet) {
      const now = asked && {
        ...asked,
        question: { ...question, kind: question.kind === 'shoot' ? question.kind : /** @type {Kind} */ ('fight') },
      };
      if (now && now.question.kind !== question.kind) now.terms = termsOf('fight', sceneOf(now.sheets));
      const preview =
        now && (async (/** @type {Schema['Given']} */ rules) => headlineOf((await answer(now, rules)).page));
      return attempt(trouble, () => mend({ library, rules: first.given(), terms, rule, sheet, preview, adopt }));
    },
  };
  /** @param {Schema['Given']} rules */
  const adopt = (rules) => {
    first.choose(rules);
    second.choose(second.given());
    first.element.dispatchEvent(new Event('change'));
  };

  const isAFight = () => ['fight', 'sweep'].includes(question.kind);
  const takesPart = (/** @type {Place} */ place) =>
    place.face
      ? isAFight()
      : place.side === 'a' ||
        !(['charge', 'army'].includes(question.kind) || (question.kind === 'buy' && question.army));
  /** @param {Schema['UnitSheet'][]} sheets */
  const sceneOf = ([a, b]) => ({ terms, values: question.values, units: { a, b } });

  /** @param {Place} place */
  const placeBox = (place) => {
    const editor = editors.get(place) ?? unitEditor(place.draft, context, changed, { from: place.from });
    editors.set(place, editor);
    const side = place.side.toUpperCase();
    const title = place.face ? `Ally of ${side}, at the ${place.face}` : `Unit ${side}`;
    const replace = (/** @type {Place[]} */ ...others) => {
      question.places.splice(question.places.indexOf(place), 1, ...others);
      rearrange();
    };
    const choose = () =>
      pickUnit(
        context,
        { title: `Choose ${place.face ? 'an ally' : `unit ${side}`}`, from: place.draft.file },
        (draft, from) => replace({ ...place, draft, from }),
      );
    const buttons = [
      button('Choose…', () => attempt(trouble, choose)),
      place.face && button('Remove', () => replace(), { className: 'quiet' }),
    ];
    return h(
      'section',
      { className: `box stack side-${place.side}`, ariaLabel: title },
      h('div', 'row middle', h('h2', 'grow', title), buttons),
      editor.element,
    );
  };
  const arrange = () => {
    for (const old of editors.keys()) if (!question.places.includes(old)) editors.delete(old);
    const boxes = question.places.map((place) => /** @type {const} */ ([place, placeBox(place)]));
    for (const [side, column] of Object.entries(sides)) {
      fill(
        column,
        boxes.filter(([place]) => place.side === side && takesPart(place)).map((pair) => pair[1]),
      );
      column.hidden = !column.firstChild;
    }
    const isOffered = (/** @type {Kind} */ kind) =>
      kind === 'army' ? library.is_host : kind !== 'buy' || (library.is_host && terms.troops.length > 0);
    const tab = (/** @type {[Kind, string]} */ [kind, label]) => {
      const choose = () => {
        question.kind = kind;
        results.clear();
        keepingFocus(tabs, rearrange);
      };
      const element = button(label, choose, { ariaPressed: String(kind === question.kind) });
      element.dataset.key = kind;
      return element;
    };
    fill(tabs, KINDS.filter(([kind]) => isOffered(kind)).map(tab));
  };
  const rearrange = () => {
    arrange();
    changed();
  };

  const armyChoice = () => {
    const armies = armiesFor(library, terms.built_in);
    if (question.kind === 'army') question.army ??= armies[1];
    const { army } = question;
    if (army && !armies.some((own) => own.label === army.label)) armies.push(army);
    const element = select(
      [...(question.kind === 'buy' ? [['', 'Unit B']] : []), ...armies.map((own) => [own.label])],
      army?.label ?? '',
    );
    element.dataset.key = 'army';
    element.onchange = () =>
      attempt(trouble, async () => {
        const [chosen, rules] = [armies.find((own) => own.label === element.value), first.given()];
        const opened = chosen?.file.text && (await ask('/api/armies/open', { rules, file: chosen.file }));
        question.army = chosen && {
          ...chosen,
          standalone: opened ? (await ask('/api/armies/build', { rules, army: opened.army })).standalone_text : null,
        };
        rearrange();
      });
    return field('Against', element);
  };
  /** @param {Side} side @param {string} face */
  const addAlly = (side, face) => {
    const leader = question.places.find((place) => place.side === side);
    const manner = { title: `Add an ally of ${side.toUpperCase()}`, from: leader?.draft.file || leader?.from };
    return attempt(trouble, () =>
      pickUnit(context, manner, (draft, from) => question.places.push({ side, face, draft, from }) && rearrange()),
    );
  };
  const search = () => {
    isWanted = true;
    changed();
  };
  /** They are made again only if they would differ, so that typing in one is not disturbed. @param {Asked} asked */
  const showControls = ({ sheets, terms: offered }) => {
    const opened = [...controls.querySelectorAll('details[open] > summary')].map((own) => own.textContent);
    const parts = [
      ['army', 'buy'].includes(question.kind) && armyChoice(),
      isAFight() && diagram(question.places, sheets, addAlly),
      ...termsForm(offered, question.values, changed),
      ...(isAFight() ? [...stepRows(question, sheets, changed), orderButtons(question, sheets, changed)] : []),
      question.kind === 'buy' && h('div', {}, button('Find the best buy', search, { className: 'primary' })),
    ];
    const made = h('div', {}, parts);
    const now = made.cloneNode(true);
    for (const part of made.querySelectorAll('details'))
      part.open ||= opened.includes(part.firstChild?.textContent ?? '');
    if (!layout?.isEqualNode(now)) keepingFocus(controls, () => fill(controls, parts));
    layout = now;
  };

  const save = async () => {
    Object.assign(question, { rules: first.given(), beside: second.given().name ? second.given() : null });
    if (isOwn) remember('odds', question);
    const address = link('odds', { q: await packed(question) });
    if (!signal.aborted) history.replaceState(null, '', address);
  };
  let version = 0;
  const work = latest(async () => {
    const own = version;
    try {
      const sheets = await Promise.all(
        question.places.map((place) => editors.get(place)?.sheet() ?? Promise.reject(new Error('It has no editor.'))),
      );
      if (own !== version) return;
      question.places.forEach(
        (place, index) =>
          (place.standalone =
            sheets[index]?.standalone.line === sheets[index]?.line ? undefined : sheets[index]?.standalone),
      );
      const now = (asked = { question, sheets, terms: termsOf(question.kind, sceneOf(sheets)), signal });
      showControls(now);
      save();
      mark(controls, null, null, trouble);
      const faulty = question.places.findIndex((place, index) => takesPart(place) && !sheets[index]?.summary);
      if (faulty >= 0)
        return results.halt(`${question.places[faulty]?.draft.name}: ${sheets[faulty]?.fault?.message}.`);
      if (question.kind === 'buy' && !isWanted)
        return results.halt('Press “Find the best buy”. It can take ten seconds.');
      isWanted = false;
      const answers = await Promise.allSettled(rulesets().map((picker) => answer(now, picker.given())));
      if (own !== version) return;
      if (answers[0]?.status === 'rejected') throw answers[0].reason;
      results.show(
        rulesets().map((picker) => picker.title()),
        answers,
        now,
      );
    } catch (error) {
      if (own !== version || signal.aborted) return;
      const told = inThePagesWords(error, asked?.terms ?? []);
      mark(controls, told.key ? controls.querySelector(`[data-key="${CSS.escape(told.key)}"]`) : null, told, trouble);
      results.halt(told.message);
    }
  });
  const refresh = () => {
    version += 1;
    results.wait();
    work(null);
  };
  const changed = () => {
    isOwn = true;
    remember('odds', question);
    refresh();
  };

  const takeExamples = async () => {
    const armies = armiesFor(library, terms.built_in);
    /** @param {Side} side @param {number} place @returns {Promise<Place>} */
    const example = async (side, place) => {
      const units = await unitsOfAnArmy(first.given(), armies[place]?.file ?? { name: '' });
      return { side, draft: units[0]?.draft ?? newDraft(), from: armies[place]?.label };
    };
    question.places = await Promise.all([example('a', 0), example('b', 1)]);
  };
  first.element.onchange = () =>
    attempt(trouble, async () => {
      const game = () => `odds.${terms.stats[0]}`;
      const before = game();
      terms = await ask('/api/rules/terms', first.given());
      // The units of the other game are put aside until its rules are chosen again.
      if (before !== game()) {
        remember(before, { places: question.places, steps: question.steps });
        Object.assign(question, { places: [], steps: [], army: undefined, kind: 'fight' }, recall(game()));
        if (!question.places.length) await takeExamples();
      }
      editors.forEach((editor) => editor.renew());
      rearrange();
    });
  second.element.onchange = changed;
  const swap = () => {
    swapSides(question);
    layout = undefined;
    rearrange();
  };
  if (question.places.length < 2) await takeExamples();
  arrange();
  refresh();

  const notices = [
    first.warning,
    second.warning,
    writtenOut.length > 0 &&
      `You lack the catalogue of ${writtenOut.join(' and ')}, so its profile came with the address.`,
  ];
  const pickers = [field('Rules', first.element), field('Side by side with', second.element)];
  const element = h(
    'div',
    'sheet wide stack',
    h('h1', 'unseen', 'Odds'),
    h('div', 'row', pickers, tabs, button('⇄ Swap', swap, { ariaLabel: 'Swap A and B' })),
    notices.map((text) => text && h('p', { className: 'warning', role: 'alert' }, text)),
    h(
      'div',
      'odds',
      sides.a,
      sides.b,
      h(
        'div',
        'stack answers',
        h('section', { className: 'box stack', ariaLabel: 'Terms' }, controls, trouble),
        results.element,
      ),
    ),
    results.headline,
  );
  if (library.is_host)
    dropZone(element, (files) => {
      const shelf = catalogueShelf(library, () => editors.forEach((editor) => editor.renew()) ?? refresh());
      dialog('Catalogues', shelf.element);
      shelf.add(files);
    });
  return element;
}
