// The answers, one for each ruleset, and the headline that stays in view.

/** @import { Schema } from '../api.js' */
/** @import { Answer, Asked } from './answer.js' */
import { button, count, dim, fill, h, sentence } from '../dom.js';
import { saveReport } from '../files.js';
import { fault, pages } from '../page.js';
import { headlineOf, inThePagesWords } from './answer.js';

/**
 * @typedef {object} Wiring
 * @property {(rule: Schema['IgnoredRule'], sheet: Schema['UnitSheet']) => unknown} define
 * @property {(line: string) => unknown} use Takes up a build of the best buy.
 */

/** @param {Wiring} wiring */
export function resultsPanel({ define, use }) {
  const [reports, gist, state] = [h('div', 'columns'), h('span', 'gist'), h('span', 'state')];
  const copied = h('span', { className: 'aside', role: 'status' });
  const copy = () => navigator.clipboard.writeText(location.href).then(() => 'Copied.');
  const share = async () =>
    (copied.textContent = await Promise.resolve()
      .then(copy)
      .catch(() => 'Copy it from the address bar.'));
  const tools = h(
    'div',
    'row middle',
    button('Copy the address', share),
    button('Save this report', () => saveReport('Odds', reports)),
    copied,
  );
  const element = h('div', 'stack results', reports, tools);
  const jump = button('Details', () => element.scrollIntoView(), { className: 'small jump' });
  const headline = h('div', 'headline', h('p', { role: 'status', className: 'grow' }, state, gist), jump);
  /** @param {string} why Empty if the answer is up to date. */
  const setStale = (why) => {
    state.textContent = why;
    for (const own of [reports, gist]) dim(own, why !== '');
    copied.textContent = '';
  };

  /** @param {HTMLElement} report @param {Asked} asked */
  const offerToDefine = (report, { sheets }) => {
    const all = sheets.flatMap((sheet) => [sheet, ...sheet.characters]);
    const rules = all.flatMap((sheet) =>
      (sheet.summary?.ignored ?? []).filter((rule) => rule.name).map((rule) => ({ rule, sheet })),
    );
    for (const item of report.querySelectorAll('.ignored li')) {
      const own = rules.find(({ rule }) => item.textContent?.endsWith(rule.note));
      if (own)
        item.append(
          ' ',
          button('Define', () => define(own.rule, own.sheet), {
            ariaLabel: `Define ${own.rule.name}`,
            className: 'small',
          }),
        );
    }
  };
  /** @param {Schema['Buy']} build */
  const buildRow = ({ unit, options, points }) =>
    h(
      'div',
      'row middle',
      h('span', 'grow', `${count(points, 'point')}: ${options.join(', ') || 'nothing more'}`),
      button('Use it', () => use(unit), { className: 'small' }),
    );

  return {
    element,
    headline,
    /** The question is now of another kind. */
    clear() {
      fill(reports);
      fill(gist);
    },
    wait() {
      setStale('Working…');
      headline.dataset.state = 'working';
    },
    /** There is no answer to the question as it now stands. @param {string} why */
    halt(why) {
      setStale(`${gist.textContent ? 'Out of date. ' : ''}${sentence(why)}`);
      headline.dataset.state = 'halted';
    },
    /** @param {string[]} titles @param {PromiseSettledResult<Answer>[]} answers @param {Asked} asked */
    show(titles, answers, asked) {
      const laidOut = pages(answers.map((own) => (own.status === 'fulfilled' ? own.value.page : [])));
      const gists = answers.map((own) =>
        own.status === 'fulfilled' ? headlineOf(own.value.page) : inThePagesWords(own.reason, asked.terms).message,
      );
      const sections = answers.map((own, place) => {
        const builds =
          own.status === 'fulfilled' && own.value.builds && h('div', 'list', own.value.builds.map(buildRow));
        const body = own.status === 'fulfilled' ? laidOut[place] : fault(inThePagesWords(own.reason, asked.terms));
        return h(
          'section',
          { className: 'box', ariaLabel: answers.length > 1 ? `Result under ${titles[place]}` : 'Result' },
          h('h2', {}, titles[place]),
          body,
          builds,
        );
      });
      if (sections[0]) offerToDefine(sections[0], asked);
      fill(reports, sections);
      gist.textContent = gists.map((text, place) => (gists.length > 1 ? `${titles[place]}: ${text}` : text)).join('\n');
      setStale('');
      headline.dataset.state = 'fresh';
    },
  };
}
