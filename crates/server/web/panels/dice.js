// Asking a player for one roll of real dice.

/** @import { Schema } from '../api.js' */
/** @import { Store } from '../battle/store.js' */
import { button, count, field, fill, h } from '../dom.js';
import { recall, remember } from '../drafts.js';
import { eventLine, fault, ruleLink } from '../page.js';

/** The faces of each special die: what it shows, and the number that stands for that. @type {Record<string, [string, number][]>} */
const FACES = {
  scatter: [
    ['Hit', 6],
    ['Arrow', 1],
  ],
  artillery: [
    ['2', 1],
    ['4', 2],
    ['6', 3],
    ['8', 4],
    ['10', 5],
    ['Misfire', 6],
  ],
};

/** @param {Store} store @param {Schema['Roll']} roll */
function byFaces(store, { dice, sides, kinds }) {
  const key = `${store.id} ${store.now.version}`;
  const draft = /** @type {{ key: string, faces: number[] } | undefined} */ (recall('dice'));
  let faces = draft?.key === key ? draft.faces : [];
  const facesOf = (/** @type {number} */ die) =>
    FACES[kinds[die] ?? ''] ??
    Array.from({ length: sides }, (_, face) => /** @type {[string, number]} */ ([String(face + 1), face + 1]));
  const isPlain = kinds.every((kind) => kind === 'plain');
  const [thrown, keys, trouble] = [h('p', { role: 'status' }), h('div', 'keys'), h('div')];
  const typed = h('input', { inputMode: 'numeric', autocomplete: 'off', value: faces.join(' ') });
  const use = h('button', 'primary', 'Use these');
  /** @param {number[]} now */
  const show = (now) => {
    faces = now;
    remember('dice', { key, faces });
    const shown = Array.from(
      { length: dice },
      (_, die) => facesOf(die).find((own) => own[1] === faces[die])?.[0] ?? '?',
    );
    const next = Math.min(faces.length, dice - 1);
    fill(
      thrown,
      shown.map((face) => h('span', 'die', face)),
      !isPlain && faces.length < dice && ` Next: the ${kinds[next]} die.`,
    );
    const press = (/** @type {number[]} */ own) => () => show(own) ?? (typed.value = own.join(' '));
    const buttons = facesOf(next).map(([text, face]) =>
      button(text, press([...faces, face]), { className: 'again', disabled: faces.length >= dice }),
    );
    const focused = [...keys.children].indexOf(document.activeElement ?? keys);
    fill(keys, buttons, button('⌫', press(faces.slice(0, -1)), { className: 'again', ariaLabel: 'Take back a die' }));
    if (focused >= 0) (faces.length >= dice ? use : buttons[focused])?.focus();
  };
  typed.oninput = () => show((typed.value.match(sides < 10 ? /\d/g : /\d+/g) ?? []).map(Number));
  const form = h(
    'form',
    'stack',
    thrown,
    keys,
    h('div', 'row', isPlain && field('Or type the faces', typed, 'grow'), use),
    trouble,
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    if (faces.length === dice && faces.every((face) => face >= 1 && face <= sides)) store.roll({ faces });
    else
      fill(
        trouble,
        fault({ message: isPlain ? `Give ${count(dice, 'face')} from 1 to ${sides}.` : 'Give every die.' }),
      );
  };
  show(faces);
  return form;
}

/** @param {Store} store @param {Schema['Roll']} roll */
function byCount(store, { dice }) {
  const made = h('input', { type: 'number', inputMode: 'numeric', min: '0', max: String(dice), required: true });
  const form = h('form', 'row', field('Or just the successes', made), h('button', {}, 'Use this count'));
  form.onsubmit = (event) => {
    event.preventDefault();
    store.roll({ successes: made.valueAsNumber });
  };
  return form;
}

/** @param {Store} store @param {number} turned The degrees that the table is turned by on the screen. */
function byArrow(store, turned) {
  const [angle, arrow] = [
    h('input', { type: 'range', min: '0', max: '355', step: '5', value: '0' }),
    h('span', 'arrow', '↑'),
  ];
  angle.oninput = () => (arrow.style.rotate = `${angle.value}deg`);
  const use = button('Use this direction', () => store.roll({ bearing: angle.valueAsNumber - turned }), {
    className: 'primary',
  });
  return h('div', 'row middle', arrow, field('Where the arrow points, as the table is shown', angle, 'grow'), use);
}

/** @param {Store} store @param {Schema['Roll']} roll @param {number} turned */
export function dicePanel(store, roll, turned) {
  const { dice, sides, kinds, needs, purpose, rule, so_far } = roll;
  const special = [...new Set(kinds)].map((kind) =>
    kind === 'direction' ? 'the scatter die’s arrow' : `the ${kind} die`,
  );
  const what = kinds.every((kind) => kind === 'plain') ? `${dice}D${sides}` : special.join(' and ');
  const form = store.seat(roll.side).is_yours && [
    h('p', {}, `Roll ${what}.${needs === null ? '' : ` The number needed is ${needs}.`}`),
    kinds.includes('direction') ? byArrow(store, turned) : byFaces(store, roll),
    roll.can_be_counted && byCount(store, roll),
    h(
      'div',
      'row',
      button('Roll these for me', () => store.roll('roll_these')),
      button('Roll the rest for me', () => store.roll('roll_the_rest')),
    ),
  ];
  const story = h(
    'div',
    'aside',
    so_far.slice(-4).map((event) => eventLine({ ...event, dice: [] })),
  );
  return h(
    'section',
    { className: 'stack dice', ariaLabel: 'Real dice' },
    h('p', {}, h('b', {}, purpose), ' ', ruleLink(rule)),
    form || [],
    story,
  );
}
