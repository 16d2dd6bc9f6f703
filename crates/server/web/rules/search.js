// The rules, and the diagrams of their rulings.

/** @import { Schema } from '../api.js' */
/** @import { Visit } from '../library.js' */
import { address, ask, latest, link } from '../api.js';
import { dialog, drawing, field, fill, h, sentence } from '../dom.js';
import { recall, remember } from '../drafts.js';
import { rulesPicker } from '../library.js';
import { attempt, fault } from '../page.js';

/** It is drawn when it is first opened. @param {Schema['Ruling']} ruling */
function ruling({ name, title, says }) {
  const diagram = h('div', 'diagram');
  const element = h('details', {}, h('summary', {}, `Ruling: ${title}`), h('p', {}, says), diagram);
  const draw = async () => fill(diagram, drawing((await ask('/api/rules/draw', { name })).svg));
  element.addEventListener('toggle', () => attempt(diagram, draw), { once: true });
  return element;
}

/** @param {Schema['Found']} found */
function rule({ id, name, summary, basis, source, rulings, is_off, switches }) {
  return h(
    'article',
    is_off ? 'off' : {},
    h('b', {}, sentence(name)),
    ' ',
    h('small', {}, id),
    switches.map((note) => h('p', 'warning', note)),
    h('p', {}, summary),
    h(
      'p',
      'aside',
      `Source: ${basis}`,
      source?.startsWith('https://') && [', at ', h('a', { href: source, rel: 'noreferrer' }, new URL(source).host)],
    ),
    rulings.map(ruling),
  );
}

/** @type {() => Schema['Given'][]} */
let inUse = () => [];

/** Says which rulesets a section uses, until it is left. @param {typeof inUse} rulesets @param {AbortSignal} signal */
export function showRulesOf(rulesets, signal) {
  if (signal.aborted) return;
  inUse = rulesets;
  signal.addEventListener('abort', () => (inUse = () => []));
}

/** Shows one rule over the page, as the open game or question has it. @param {string} id */
export async function showRule(id) {
  const { params } = address();
  const rules = inUse().findLast((own, place) => !place || id.startsWith(`${own.name}.`)) ?? { name: 'bonepile' };
  const found = ask('/api/rules/find', { words: id, ...(params.has('id') ? { game: params.get('id') } : { rules }) });
  dialog('The rule', await found.then((all) => all.map(rule), fault));
}

/** @param {Visit} visit */
export async function rules({ library, params, signal }) {
  const [picker, list] = [
    rulesPicker(library, params.has('rules') ? { name: params.get('rules') ?? '' } : null),
    h('div', 'box list'),
  ];
  const [words, onlyRulings] = [
    h('input', {
      type: 'search',
      value: params.get('q') ?? recall('words') ?? '',
      placeholder: 'fleeing from a charge',
    }),
    h('input', { type: 'checkbox' }),
  ];
  const search = latest(async () => {
    if (!signal.aborted) history.replaceState(null, '', link('rules', { rules: picker.element.value, q: words.value }));
    remember('words', words.value);
    const show = (/** @type {Schema['Found'][]} */ all) =>
      all.filter((own) => !onlyRulings.checked || own.rulings.length).map(rule);
    fill(list, await ask('/api/rules/find', { rules: picker.given(), words: words.value }).then(show, fault));
    if (!list.firstChild) list.append('None of these has a diagram.');
  });
  const controls = h(
    'div',
    'row',
    field('Rules', picker.element),
    field('Search', words, 'grow'),
    field('With diagrams', onlyRulings),
  );
  controls.oninput = () => search(null);
  await search(null);
  return h(
    'div',
    'sheet narrow stack',
    h('h1', {}, 'Rules'),
    picker.warning && h('p', 'warning', picker.warning),
    controls,
    list,
  );
}
