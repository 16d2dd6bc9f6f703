// The common kinds of ability, as a form. It changes a definition's fields in place, and leaves alone those that it lacks.

/** @import { Schema } from '../api.js' */
import { button, field, fill, h, keepingFocus, select, sentence } from '../dom.js';

/** @typedef {Record<string, any>} Fields */

const REROLLS = [
  ['failures', 'Failures'],
  ['ones', 'Ones'],
  ['successes', 'Successes'],
];
const SAVES = [2, 3, 4, 5, 6].map((score) => [String(score), `${score}+`]);
const KEYWORDS =
  'strikes-first strikes-last poison slays flaming magical fear terror immune-to-psychology frenzy stubborn unbreakable rerolls-leadership ignores-panic ignores-armour swiftstride strider';

/** Each field of an effect, with its label, its first value, and its choices if it has any. @type {Record<string, [string, any, string[][]?]>} */
const KINDS = {
  S: ['Add to Strength', 1],
  A: ['Add to Attacks', 1],
  WS: ['Add to Weapon Skill', 1],
  BS: ['Add to Ballistic Skill', 1],
  T: ['Add to Toughness', 1],
  I: ['Add to Initiative', 1],
  Ld: ['Add to Leadership', 1],
  M: ['Add to Movement', 1],
  to_hit: ['Add to its rolls to hit', 1],
  to_wound: ['Add to its rolls to wound', 1],
  to_be_hit: ['Add to rolls to hit it', -1],
  reroll_hits: ['Re-roll to hit', 'failures', REROLLS],
  reroll_wounds: ['Re-roll to wound', 'failures', REROLLS],
  reroll_armour: ['Re-roll armour saves', 'failures', REROLLS],
  armour: ['Points of armour', 1],
  armour_piercing: ['Points of armour pierced', 1],
  ward: ['Ward save', 5, SAVES],
  parry: ['Parry', 6, SAVES],
  regeneration: ['Regeneration', 4, SAVES],
  magic_resistance: ['Magic resistance', 1],
  combat_result: ['Add to the combat result', 1],
  extra_ranks: ['More ranks that fight', 1],
  impact_hits: ['Impact hits', 'D6'],
  multiple_wounds: ['Multiple wounds', 'D3'],
  grants: [
    'Has a quality',
    ['stubborn'],
    KEYWORDS.split(' ').map((name) => [name, sentence(name.replaceAll('-', ' '))]),
  ],
};
const WHEN = [
  ['', 'Always'],
  ['first-round', 'In the first round'],
  ['charging', 'When it charges'],
  ['charged', 'When it is charged'],
  ['front', 'To the front'],
  ['shooting', 'When it shoots'],
  ['shot', 'When it is shot at'],
  ['in-challenge', 'In a challenge'],
];
const GEAR = [
  ['length', 'Length'],
  ['size', 'Size'],
  ['ranks', 'More ranks that fight'],
  ['resistance', 'Resistance to spells'],
];

/** A blank or a word is passed on as it is, so that it is refused and never taken for 0. @param {string} text */
const numberOrText = (text) => (/^[+-]?\d+$/.test(text.trim()) ? Number(text) : text);

/** @param {string[][]} choices @param {string} value */
const selectOrOther = (choices, value) =>
  select(choices.some((own) => own[0] === value) ? choices : [...choices, [value]], value);

/**
 * @param {Fields} fields @param {string} table @param {Schema['Terms']} terms @param {() => unknown} changed
 * @returns {HTMLElement}
 */
export function abilityForm(fields, table, terms, changed) {
  const leftOut = fields.not_applied;
  const element = h('div', 'stack');
  const reshape = () => {
    keepingFocus(element, show);
    changed();
  };
  /** @param {string} label @param {HTMLInputElement | HTMLSelectElement} control @param {string} key @param {() => unknown} set */
  const bound = (label, control, key, set, classes = '') => {
    control.dataset.key = key;
    control.oninput = () => {
      set();
      changed();
    };
    return field(label, control, classes);
  };
  /** @param {string} label @param {Fields} holder @param {string} name @param {boolean} isNeeded */
  const number = (label, holder, name, isNeeded, key = name) => {
    const input = h('input', {
      className: 'short',
      value: String(holder[name] ?? ''),
      required: isNeeded,
      pattern: '[+\\-]?\\d+|\\d*[dD]\\d+(\\+\\d+)?',
    });
    return bound(label, input, key, () =>
      input.value || isNeeded ? (holder[name] = numberOrText(input.value)) : delete holder[name],
    );
  };

  /** @param {Fields} effect @param {string} name @param {number} place */
  const effectRow = (effect, name, place) => {
    const [choices, key] = [KINDS[name]?.[2], `${place}.${name}`];
    const kind = select(
      Object.entries(KINDS)
        .filter(([other]) => other === name || !(other in effect))
        .map(([other, [label]]) => [other, label]),
      name,
    );
    kind.dataset.key = `kind ${place}`;
    kind.onchange = () => {
      delete effect[name];
      effect[kind.value] = structuredClone(KINDS[kind.value]?.[1]);
      reshape();
    };
    const choice = choices && selectOrOther(choices, String(effect[name]));
    const when = selectOrOther(WHEN, String(effect.when ?? ''));
    const remove = () => {
      delete effect[name];
      if (Object.keys(effect).every((other) => ['when', 'unless', 'against'].includes(other)))
        fields.effects.splice(place, 1);
      reshape();
    };
    const setWhen = () => {
      if (when.value) effect.when = when.value.split(',');
      else delete effect.when;
      keepingFocus(element, show);
    };
    return h(
      'div',
      'row part',
      field('Effect', kind, 'grow effect'),
      choice
        ? bound(
            'Value',
            choice,
            key,
            () => (effect[name] = name === 'grants' ? choice.value.split(',') : numberOrText(choice.value)),
          )
        : number('Value', effect, name, true, key),
      bound('When', when, `when ${key}`, setWhen),
      button('×', remove, { ariaLabel: 'Remove this effect', className: 'remove' }),
    );
  };
  /** @param {string} name @param {number} place */
  const ruleChip = (name, place) => {
    const remove = () => fields.rules.splice(place, 1) && reshape();
    return h(
      'span',
      'chip',
      h('span', {}, name),
      button('×', remove, { ariaLabel: `Remove ${name}`, className: 'remove' }),
    );
  };
  const ofItsTable = () => {
    const hands = h('input', { type: 'checkbox', checked: Boolean(fields.two_handed) });
    const worn = select(
      [
        ['', 'Anywhere'],
        ['body', 'On the body'],
        ['arm', 'On the arm'],
        ['mount', 'By the mount'],
      ],
      fields.worn,
    );
    const shoots = h('input', { type: 'checkbox', checked: Boolean(fields.missile) });
    const setShoots = () => {
      if (shoots.checked) fields.missile = { range: 24, strength: 3 };
      else delete fields.missile;
      keepingFocus(element, show);
    };
    const missile = fields.missile
      ? [number('Range', fields.missile, 'range', true), number('Strength', fields.missile, 'strength', true)]
      : [];
    if (table === 'weapons')
      return [
        bound('Needs both hands', hands, 'hands', () => (fields.two_handed = hands.checked)),
        bound('Shoots', shoots, 'shoots', setShoots),
        ...missile,
      ];
    return table === 'armour'
      ? [bound('Worn', worn, 'worn', () => (worn.value ? (fields.worn = worn.value) : delete fields.worn))]
      : [];
  };
  const show = () => {
    const summary = h('input', { value: fields.summary ?? '' });
    const about = bound('What it does, in your words', summary, 'summary', () => (fields.summary = summary.value));
    if (table === 'gear')
      return fill(
        element,
        about,
        h(
          'div',
          'row',
          GEAR.map(([name = '', label = '']) => number(label, fields, name, false)),
        ),
      );
    /** @type {Fields[]} */
    const effects = fields.effects ?? [];
    const rows = effects.flatMap((effect, place) =>
      Object.keys(effect)
        .filter((name) => name in KINDS)
        .map((name) => effectRow(effect, name, place)),
    );
    const hasMore =
      fields.triggers ||
      effects.some((effect) => Object.keys(effect).some((name) => !(name in KINDS) && name !== 'when'));
    const others = select([
      ['', 'Choose…'],
      ...terms.additions.filter((own) => own.table === 'special').map((own) => [own.clause, own.name]),
    ]);
    /** @param {string} label @param {string} name @param {string} text */
    const note = (label, name, text) => {
      const box = h('input', { type: 'checkbox', checked: name in fields });
      return bound(label, box, name, () => (box.checked ? (fields[name] = text) : delete fields[name]));
    };
    const addEffect = () => (fields.effects ??= []).push({ S: 1 }) && reshape();
    const addRule = () => others.value && (fields.rules ??= []).push(others.value) && reshape();
    fill(
      element,
      about,
      h('div', 'row', ofItsTable()),
      rows,
      h('div', {}, button('Add an effect', addEffect)),
      h('div', 'chips', (fields.rules ?? []).map(ruleChip)),
      h('div', 'row', field('A rule that comes with it', others, 'grow'), button('Add the rule', addRule)),
      leftOut ? note(`Still list this as ignored: ${leftOut}`, 'not_applied', leftOut) : null,
      !rows.length && !hasMore && note('It cannot matter in a battle', 'no_effect', 'the house rules say so'),
      hasMore ? h('p', 'aside', 'It does more than this form can show. See its TOML.') : null,
    );
  };
  show();
  return element;
}

/** A chart of scores, as a grid. @param {any[]} rows @param {[string, string]} axes @param {() => unknown} changed */
export function chartForm(rows, [down, across], changed) {
  const lines = Array.isArray(rows[0]) ? rows : [rows];
  /** @param {any[]} line @param {number} row */
  const cells = (line, row) =>
    line.map((score, column) => {
      const ariaLabel = `${down} ${row + 1}, ${across} ${column + 1}`;
      const input = h('input', {
        value: String(score),
        inputMode: 'numeric',
        required: true,
        pattern: '-?\\d+',
        ariaLabel,
      });
      input.oninput = () => {
        line[column] = numberOrText(input.value);
        changed();
      };
      return h('td', {}, input);
    });
  const head = h(
    'tr',
    {},
    h('td'),
    (lines[0] ?? []).map((/** @type {unknown} */ _, /** @type {number} */ column) => h('th', {}, String(column + 1))),
  );
  const body = lines.map((line, row) =>
    h('tr', {}, h('th', {}, lines.length > 1 ? String(row + 1) : down), cells(line, row)),
  );
  return h('table', 'chart', h('caption', 'aside', `${down} down, ${across} across`), head, body);
}
