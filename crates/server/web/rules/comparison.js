// Measuring what a change of rules does.

/** @import { Schema } from '../api.js' */
/** @import { Visit } from '../library.js' */
import { ask } from '../api.js';
import { button, field, fill, h } from '../dom.js';
import { saveReport } from '../files.js';
import { armyPicker, rulesPicker } from '../library.js';
import { attempt, fault, mark, page } from '../page.js';

const POLL_MS = 400;
const MAX_BATTLES = 10_000;

/** @param {Visit} visit */
export async function comparison({ library, signal }) {
  const [from, to] = [rulesPicker(library, { name: '8th' }), rulesPicker(library, { name: 'bonepile' })];
  const [one, other] = [armyPicker(library, 'One army', 0), armyPicker(library, 'The other', 1)];
  const games = h('input', { className: 'short', inputMode: 'numeric', value: '200' });
  const [bar, outcome, body] = [h('progress', { ariaLabel: 'Progress' }), h('div', { role: 'status' }), h('div')];
  const save = button('Save this report', () => saveReport('Comparison', body));
  const report = h('section', { className: 'box', ariaLabel: 'The comparison', hidden: true }, save, body);
  /** @param {boolean} isRunning */
  const setRunning = (isRunning) => ([start.hidden, cancel.hidden, bar.hidden] = [isRunning, !isRunning, !isRunning]);
  /** @param {Promise<Schema['Standing']>} first */
  const follow = async (first) => {
    try {
      let standing = await first;
      while (standing.is_running) {
        setRunning(true);
        [bar.max, bar.value, report.hidden] = [standing.steps[1] || 1, standing.steps[0] ?? 0, true];
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
        standing = await ask('/api/comparison/status', {}, signal);
      }
      report.hidden = !standing.page;
      fill(body, standing.page && page(standing.page));
      fill(outcome, standing.fault && fault(standing.fault), standing.is_cancelled && 'The comparison was cancelled.');
    } catch (error) {
      fill(outcome, fault(error), button('Look again', look));
    }
    setRunning(false);
  };
  const look = () => follow(ask('/api/comparison/status', {}));
  const begin = () => {
    const isSound = /^\d+$/.test(games.value.trim()) && Number(games.value) <= MAX_BATTLES;
    mark(
      element,
      isSound ? null : games,
      isSound ? null : { message: `The battles are a whole number from 0 to ${MAX_BATTLES}.` },
      outcome,
    );
    if (isSound)
      follow(
        ask('/api/comparison/start', {
          rules: [from.given(), to.given()],
          armies: [one.given(), other.given()],
          games: Number(games.value),
        }),
      );
  };
  const start = button('Compare', begin, { className: 'primary' });
  const cancel = button('Cancel', () => attempt(outcome, () => ask('/api/comparison/cancel', {})));
  const offerArmies = async () => {
    const { built_in } = await ask('/api/rules/terms', from.given());
    [one, other].forEach((picker) => picker.offer(built_in));
  };
  from.element.onchange = () => attempt(outcome, offerArmies);
  await offerArmies();
  setRunning(false);
  look();
  const element = h(
    'section',
    { className: 'box stack', ariaLabel: 'Compare two rulesets' },
    h('h2', {}, 'Compare two rulesets'),
    h(
      'p',
      'aside',
      'It weighs every unit against every unit under each, plays whole battles, and names the rule behind each large shift.',
    ),
    h('div', 'row', field('From', from.element, 'grow'), field('To', to.element, 'grow')),
    h('div', 'row', one.element, other.element),
    h('div', 'row', field('Battles under each', games), start, bar, cancel),
    outcome,
  );
  return {
    element,
    report,
    /** House rules that were just kept are set against those that they come from. @param {Schema['Kept']} [kept] */
    offer(kept) {
      from.choose({ name: kept?.rules ?? from.given().name });
      to.choose({ name: kept?.name ?? to.given().name });
      attempt(outcome, offerArmies);
    },
  };
}
