// The server's reports, events and faults, laid out.

/** @import { Schema } from './api.js' */
import { link } from './api.js';
import { lossesChart, scaleOf } from './chart.js';
import { drawing, fill, h, sentence } from './dom.js';

/** A click on it shows the rule in place: see rules/search.js. @param {string} id */
export function ruleLink(id) {
  return h('a', { className: 'rule', href: link('rules', { q: id }) }, id);
}

/** @param {unknown} error */
export function fault(error) {
  const { message, help, rule } = /** @type {Partial<Schema['Fault']>} */ (error);
  const parts = [sentence(message ?? String(error)), ' ', rule && ruleLink(rule)];
  // Advice on a command or a flag is for the terminal.
  const advice = help && !/`rankfile |--[a-z]/.test(help) && h('span', 'aside', sentence(help));
  return h('p', { className: 'fault', role: 'alert' }, parts, advice);
}

let marks = 0;

/**
 * Shows a fault at its control, or in `elsewhere` if it has none. It takes the place of any that `form` showed before.
 * @param {Element} form @param {Element | null | undefined} control @param {unknown} error @param {Element} elsewhere
 * @param {string} [inner] Selects the parts that look after their own faults.
 */
export function mark(form, control, error, elsewhere, inner = ':not(*)') {
  const own = (/** @type {string} */ selector) => {
    const others = new Set(form.querySelectorAll(`:scope ${inner}`));
    return [...form.querySelectorAll(selector)].filter((element) => !others.has(element));
  };
  own('.field-fault').forEach((old) => old.remove());
  for (const old of own('[aria-invalid]'))
    for (const name of ['aria-invalid', 'aria-describedby']) old.removeAttribute(name);
  fill(elsewhere, Boolean(error) && !control && fault(error));
  if (!error || !control) return;
  const message = Object.assign(fault(error), { id: `fault-${(marks += 1)}`, className: 'fault field-fault' });
  control.setAttribute('aria-invalid', 'true');
  control.setAttribute('aria-describedby', message.id);
  control
    .closest('.row, .stats, .chips, .chart, .field')
    ?.closest('.row, .stats, .chips, .chart, .stack > *')
    ?.after(message);
  if (!message.parentNode) elsewhere.append(message);
  for (let fold = control.closest('details'); fold; fold = fold.parentElement?.closest('details') ?? null)
    fold.open = true;
}

/** Does some work, and shows in `place` why it failed if it does. @param {Element} place @param {() => unknown} work */
export async function attempt(place, work) {
  fill(place);
  try {
    await work();
  } catch (error) {
    fill(place, fault(error));
  }
}

/** @param {string[]} notes @param {string} [title] */
export function ignored(notes, title = 'Ignored') {
  const items = notes.map((note) => h('li', {}, note));
  return notes.length > 0 && h('div', 'ignored', h('h3', {}, title), h('ul', {}, items));
}

/** @param {Schema['Entry']} entry */
function cell({ text, heat }) {
  const element = h('td', heat === null ? {} : 'heat', text);
  if (heat) element.style.background = `rgb(${heat < 0 ? '217 130 43' : '60 130 210'} / ${0.6 * Math.abs(heat)})`;
  return element;
}

/** @param {Schema['Entry'][][]} all */
export function table(all) {
  // Bars of block letters are the terminal's chart, and the page has its own.
  const bars = all.flatMap((row) => row.findIndex((entry) => entry.text.startsWith('█'))).find((place) => place >= 0);
  const [header = [], ...rows] = all.map((row) => row.filter((_, place) => place !== bars));
  const head = h(
    'thead',
    {},
    h(
      'tr',
      {},
      header.map((entry) => h(entry.text ? 'th' : 'td', {}, entry.text)),
    ),
  );
  const body = h(
    'tbody',
    {},
    rows.map((row) => h('tr', {}, row.map(cell))),
  );
  return h('div', { className: 'scroll', tabIndex: 0 }, h('table', {}, head, body));
}

/** @param {Schema['Block']} own @param {import('./chart.js').Scale} scale */
function block(own, scale) {
  switch (own.kind) {
    case 'gap':
      return null;
    case 'heading':
      return h('h3', {}, own.text);
    case 'ruled':
      return h(
        'p',
        own.text.startsWith(' ') ? 'indent' : {},
        own.text.replace(/(\S) {2,}/, '$1: '),
        ' ',
        ruleLink(own.rule),
      );
    case 'list':
      if (own.text === 'Ignored') return ignored(own.items);
      return h(
        'div',
        {},
        h('h3', {}, own.text),
        h(
          'ul',
          {},
          own.items.map((item) => h('li', {}, item)),
        ),
      );
    case 'table':
      return table(own.rows);
    case 'losses':
      return lossesChart(own.text, own.losses, scale);
    case 'figure':
      return h('figure', {}, drawing(own.svg));
    default:
      return h('p', own.kind, own.text);
  }
}

/** Reports that stand side by side, with their charts on one scale. @param {Schema['Page'][]} all */
export function pages(all) {
  const scale = scaleOf(all.flat().flatMap((own) => (own.kind === 'losses' ? [own.losses] : [])));
  return all.map((blocks) =>
    h(
      'div',
      {},
      blocks.map((own) => block(own, scale)),
    ),
  );
}

/** @param {Schema['Page']} blocks */
export function page(blocks) {
  return pages([blocks])[0];
}

/** @param {Schema['Told']} event */
export function eventLine({ text, dice, rule }) {
  const faces = dice.map((face) => h('span', 'die', String(face)));
  return h('p', {}, text, ' ', faces, ' ', ruleLink(rule));
}
