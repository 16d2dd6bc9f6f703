// Choosing a battle.

/** @import { Schema } from '../api.js' */
/** @import { Visit } from '../library.js' */
import { ask, link } from '../api.js';
import { button, field, h, select } from '../dom.js';
import { fileButton } from '../files.js';
import { armyPicker, rulesPicker } from '../library.js';
import { attempt } from '../page.js';

/** A button that is off while its work is under way. @param {string} text @param {() => Promise<unknown>} work */
export function once(text, work) {
  const own = button(text, () => {}, { className: 'primary' });
  own.onclick = async (event) => {
    if (event.detail > 1) return;
    own.disabled = true;
    await work();
    own.disabled = false;
  };
  return own;
}

export function opponentPicker() {
  return select([
    ['novice', 'The computer: novice'],
    ['search:1', 'The computer: level 1'],
    ['search:2', 'The computer: level 2'],
    ['search:3', 'The computer: level 3'],
    ['scripted', 'The computer: plain habits, for a first game'],
    ['castle', 'Sparring partner: a castle in a corner'],
    ['rush', 'Sparring partner: an all-out rush'],
    ['sniper', 'Sparring partner: avoids and shoots'],
    ['screen', 'Someone at this screen'],
    ['friend', 'A friend, by link'],
  ]);
}

/** @param {Visit} visit */
export async function newGame({ library }) {
  const [rules, opponent, trouble, box] = [rulesPicker(library), opponentPicker(), h('div'), h('div', 'box stack')];
  const [own, other] = [armyPicker(library, 'Your army', 0), armyPicker(library, 'Their army', 1)];
  const examples = library.scenarios.map((name) => [name, name.replaceAll('-', ' ')]);
  const scenario = select([['random', 'Fair random terrain'], ['', 'A bare table'], ...examples]);
  const realDice = h('input', { type: 'checkbox' });
  /** @type {Schema['Given'][]} */
  const opened = [];
  const openScenario = fileButton('Scenario file…', box, (coming) =>
    attempt(trouble, async () => {
      opened.unshift(...(await coming));
      scenario.append(h('option', { selected: true }, opened[0]?.name));
    }),
  );
  const offer = async () => {
    const { built_in } = await ask('/api/rules/terms', rules.given());
    [own, other].forEach((picker) => picker.offer(built_in));
  };
  rules.element.onchange = () => attempt(trouble, offer);
  const start = async () => {
    const { id } = await ask('/api/games/new', {
      rules: rules.given(),
      armies: [own.given(), other.given()],
      scenario: scenario.value
        ? (opened.find((file) => file.name === scenario.value) ?? { name: scenario.value })
        : null,
      seating: { opponent: opponent.value, real_dice: realDice.checked, owners_roll: true },
    });
    location.hash = link('game', { id });
  };
  await offer();
  box.append(
    field('Rules', rules.element),
    h('div', 'row', own.element, other.element),
    h(
      'p',
      'aside',
      'To play with an army of your own, first build or import it under ',
      h('a', { href: link('armies') }, 'Armies'),
      '.',
    ),
    h('div', 'row', field('Scenario', scenario, 'grow'), openScenario),
    field('Opponent', opponent),
    field('Let the players enter real dice', realDice),
    h(
      'div',
      'row',
      once('Start the battle', () => attempt(trouble, start)),
      h('a', { className: 'button', href: link('position') }, 'Or set up a position by hand'),
    ),
    trouble,
  );
  return h('div', 'sheet narrow', h('h1', {}, 'A new battle'), box);
}
