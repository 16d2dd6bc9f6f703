// A position set up by hand, to ask the referee about a real table.

/** @import { Schema } from '../api.js' */
/** @import { Visit } from '../library.js' */
/** @import { Place } from '../table/space.js' */
/** @import { Context, Draft } from '../unit/editor.js' */
import { ask, latest, link } from '../api.js';
import { button, field, fill, h, select, sentence } from '../dom.js';
import { recall, remember } from '../drafts.js';
import { rulesPicker } from '../library.js';
import { attempt, fault } from '../page.js';
import { mend } from '../rules/mend.js';
import { Gestures } from '../table/gestures.js';
import { Table } from '../table/index.js';
import { cornersOf, distanceTo } from '../table/space.js';
import { unitEditor } from '../unit/editor.js';
import { pickUnit } from '../unit/picker.js';
import { once } from './new-game.js';
import { layout } from './screen.js';

const SIZE = [72, 48];
const NAMES = /** @type {[string, string]} */ (['Blue', 'Orange']);
const TERRAIN = ['wood', 'hill', 'building', 'wall', 'hedge', 'water', 'marsh', 'impassable'];

/**
 * A unit, or a piece of terrain. `at` is the middle of its front edge.
 * @typedef {{ at: Place, facing: number, side?: 'a' | 'b', draft?: Draft, kind?: string, size?: Place }} Thing
 */

/** @param {Thing} thing */
const boxOf = ({ size: [width, depth] = [0, 0] }) => [-width / 2, 0, width, depth];

/** @param {Visit} visit */
export async function position({ library }) {
  /** @type {Thing[]} */
  const things = recall('position') ?? [];
  const rules = rulesPicker(library);
  let terms = await ask('/api/rules/terms', rules.given());
  const [table, status, trouble, chosenPart] = [
    new Table(SIZE, []),
    h('div', { className: 'status', role: 'status' }),
    h('div'),
    h('div', 'stack'),
  ];
  /** Each unit as it was last read. @type {Map<Thing, { sheet: Schema['UnitSheet'], sketch: Schema['Sketch'] }>} */
  const known = new Map();
  /** @type {Thing | undefined} */
  let chosen;
  /** Where the thing that is being dragged was. @type {Place} */
  let lifted = [0, 0];

  const terrain = () =>
    things.flatMap((thing) =>
      thing.kind
        ? [{ kind: thing.kind === 'wall' ? 'obstacle' : thing.kind, corners: cornersOf(thing, boxOf(thing)) }]
        : [],
    );
  /** @param {Thing} thing @param {Schema['UnitSheet']} sheet */
  const standing = ({ side = 'a', at, facing }, { line, own_rules }) => ({ side, at, facing, line, own_rules });
  const draw = () => {
    remember('position', things);
    table.pieces.clear();
    things.forEach((thing, unit) => {
      const { pieces = [], roster = [] } = known.get(thing)?.sketch ?? {};
      const piece = pieces.find((own) => own.pose);
      const enrolled = roster[piece?.unit ?? -1];
      if (!piece || !enrolled) return;
      table.roster[unit] = enrolled;
      table.pieces.set(unit, { ...piece, unit, pose: { at: thing.at, facing: thing.facing } });
    });
    table.ground = { terrain: terrain(), zones: [], spells: [], charges: [] };
    table.draw();
    table.highlight('chosen', chosen ? [things.indexOf(chosen)] : []);
  };
  const read = latest(() =>
    attempt(trouble, async () => {
      for (const thing of things.filter((own) => own.draft && !known.has(own))) {
        const sheet = await ask('/api/units/edit', { rules: rules.given(), draft: thing.draft });
        const alone = standing({ ...thing, at: [36, 40], facing: 0 }, sheet);
        known.set(thing, {
          sheet,
          sketch: await ask('/api/positions/show', { rules: rules.given(), names: NAMES, units: [alone], terrain: [] }),
        });
        draw();
      }
    }),
  );
  /** @type {Context} */
  const context = {
    library,
    rules: rules.given,
    terms: () => terms,
    define(rule, sheet) {
      const adopt = (/** @type {Schema['Given']} */ own) =>
        rules.choose(own) && rules.element.dispatchEvent(new Event('change'));
      return attempt(trouble, () => mend({ library, rules: rules.given(), terms, rule, sheet, adopt }));
    },
  };
  /** @param {string} label @param {number} value @param {(value: number) => void} set */
  const number = (label, value, set) => {
    const input = h('input', {
      type: 'number',
      inputMode: 'decimal',
      step: 'any',
      value: String(Math.round(100 * value) / 100),
    });
    input.oninput = () => Number.isFinite(input.valueAsNumber) && (set(input.valueAsNumber), draw());
    return field(label, input);
  };
  /** @param {Thing | undefined} thing */
  const choose = (thing) => {
    chosen = thing;
    draw();
    if (!thing) return fill(chosenPart);
    const remove = () => {
      things.splice(things.indexOf(thing), 1);
      table.pieces.clear();
      table.draw();
      choose(undefined);
    };
    const { size, draft } = thing;
    const numbers = [
      number('From the left', thing.at[0], (x) => (thing.at = [x, thing.at[1]])),
      number('From the bottom', thing.at[1], (y) => (thing.at = [thing.at[0], y])),
      number('Facing', thing.facing, (facing) => (thing.facing = facing)),
      ...(size
        ? ['Width', 'Depth'].map((label, axis) => number(label, size[axis] ?? 1, (inches) => (size[axis] = inches)))
        : []),
    ];
    /** @type {import('../unit/editor.js').Editor | undefined} */
    const editor = draft && unitEditor(draft, context, () => (known.delete(thing), editor?.sheet().then(read)));
    fill(chosenPart, h('div', 'row', numbers, button('Remove', remove)), editor?.element);
  };
  const add = (/** @type {Thing} */ thing) => (things.push(thing), choose(thing), read(null));
  const addUnit = (/** @type {'a' | 'b'} */ side) => () => {
    const x = 36 + 9 * (((things.filter((own) => own.side === side).length + 3) % 7) - 3);
    const take = (/** @type {Draft} */ draft) =>
      add({ side, draft, at: [x, side === 'a' ? 18 : 30], facing: side === 'a' ? 0 : 180 });
    return attempt(trouble, () => pickUnit(context, { title: 'Add a unit' }, take));
  };
  const kinds = select([['', 'Add terrain…'], ...TERRAIN.map((kind) => [kind, sentence(kind)])]);
  kinds.ariaLabel = 'Add terrain';
  kinds.onchange = () => {
    add({
      kind: kinds.value,
      at: [14, 27],
      facing: 0,
      size: ['wall', 'hedge'].includes(kinds.value) ? [6, 0.5] : [8, 6],
    });
    kinds.value = '';
  };
  /** @param {number | undefined} unit @param {Place} place */
  const thingAt = (unit, place) =>
    unit ?? things.findIndex((thing) => thing.kind && distanceTo(thing, boxOf(thing), place) < 0.5);
  new Gestures(table, {
    tap: (unit, place) => choose(things[thingAt(unit, place)]),
    lift(unit, _, place) {
      const found = thingAt(unit, place);
      lifted = things[found]?.at ?? lifted;
      return found < 0 ? undefined : found;
    },
    drag({ unit, from, to }, isDropped) {
      const thing = things[unit];
      if (thing) thing.at = [lifted[0] + to[0] - from[0], lifted[1] + to[1] - from[1]];
      if (isDropped) choose(thing);
      else draw();
    },
  });
  rules.element.onchange = () =>
    attempt(trouble, async () => {
      terms = await ask('/api/rules/terms', rules.given());
      known.clear();
      choose(chosen);
      await read(null);
    });
  const realDice = h('input', { type: 'checkbox' });
  const start = async () => {
    await read(null);
    const units = things.flatMap((thing) =>
      [known.get(thing)?.sheet].flatMap((sheet) => (sheet ? [standing(thing, sheet)] : [])),
    );
    if (trouble.firstChild) return;
    const seating = { opponent: 'screen', real_dice: realDice.checked };
    const own = { rules: rules.given(), names: NAMES, units, terrain: /** @type {Schema['Terrain'][]} */ (terrain()) };
    await ask('/api/positions/start', { position: own, seating }).then(
      ({ id }) => (location.hash = link('game', { id })),
      (error) => fill(trouble, fault(error)),
    );
  };
  fill(status, 'Add the units that matter, and drag them into place. Blue is the side whose turn it is.');
  choose(undefined);
  read(null);
  const adders = h(
    'div',
    'row',
    button('Add a blue unit', addUnit('a')),
    button('Add an orange unit', addUnit('b')),
    kinds,
  );
  const starter = h('div', 'row', once('Ask the referee', start), field('Real dice', realDice));
  const panel = h(
    'div',
    'stack decisions',
    h('h2', {}, 'Set up a position'),
    field('Rules', rules.element),
    adders,
    starter,
    trouble,
    chosenPart,
  );
  return layout([h('div'), table.element, status, h('div', 'tools', table.tools())], 'The position', [panel]);
}
