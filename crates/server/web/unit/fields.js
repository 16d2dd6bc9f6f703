// The controls for a draft's own fields. Each changes the draft as it is filled in, and is known by its field's name.

/** @import { Schema } from '../api.js' */
/** @import { Draft } from './editor.js' */
import { button, field, h, options, select } from '../dom.js';

/**
 * @typedef {object} Wiring
 * @property {() => unknown} typed A field has been filled in.
 * @property {() => unknown} reshaped Something has been removed, so that the controls must be made again.
 * @property {(clause: string) => unknown} add
 */

/** A price for the whole unit follows its number of models. @param {Draft} draft @param {HTMLElement | undefined} models @param {HTMLElement} points */
function priceByTheModel(draft, models, points) {
  const priceOfOne = () => Number(draft.points) / Number(draft.models || 1);
  let each = priceOfOne();
  points.addEventListener('input', () => (each = priceOfOne()));
  const reprice = () => {
    const [input, number] = [points.querySelector('input'), Number(models?.querySelector('input')?.value)];
    if (input && each > 0 && number > 0) input.value = draft.points = String(Math.round(100 * each * number) / 100);
  };
  // It must run before the field's own handler sends the draft.
  models?.addEventListener('input', reprice, { capture: true });
}

/** @param {Draft} draft @param {Schema['Terms']} terms @param {Wiring} wiring */
export function draftFields(draft, terms, { typed, reshaped, add }) {
  /**
   * @template {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} T
   * @param {T} control @param {string} name @param {any} holder @param {string | number} [key]
   */
  const bound = (control, name, holder, key = name) => {
    [control.value, control.spellcheck, control.dataset.key] = [holder[key] ?? '', false, name];
    control.oninput = () => {
      holder[key] = control.value;
      typed();
    };
    return control;
  };
  /** @param {string} label @param {string} name @param {string} [inputMode] */
  const short = (label, name, inputMode = 'numeric') =>
    field(label, bound(h('input', { className: 'short', inputMode }), name, draft));
  /** @param {{ profile?: Record<string, string> }} holder @param {string} prefix @param {string} [owner] */
  const stats = (holder, prefix, owner = '') => {
    const stat = (/** @type {string} */ name) => {
      // Attacks and Movement may be dice, which need letters.
      const input = h('input', {
        autocapitalize: 'off',
        inputMode: ['A', 'M', 'AD'].includes(name) ? 'text' : 'numeric',
      });
      const element = field(name, bound(input, `${prefix}profile.${name}`, (holder.profile ??= {}), name));
      input.ariaLabel = owner + name;
      return element;
    };
    return h('div', 'stats', terms.stats.map(stat));
  };
  /** @param {unknown[] | undefined} list @param {number} place @param {string} name */
  const remover = (list, place, name) => {
    const remove = () => {
      list?.splice(place, 1);
      reshaped();
    };
    return button('×', remove, { ariaLabel: `Remove ${name}`, className: 'remove' });
  };
  const chips = draft.has.map((text, place) => {
    const input = bound(
      h('input', { ariaLabel: text, size: Math.min(text.length, 40) }),
      `has.${place}`,
      draft.has,
      place,
    );
    return h('span', 'chip', input, remover(draft.has, place, text));
  });
  const parts = draft.parts.map((part, place) =>
    h(
      'div',
      'part stack',
      h('div', 'row middle', h('b', 'grow', `Its ${part.name}`), remover(draft.parts, place, part.name)),
      stats(part, `parts.${place}.`, `${part.name} `),
      field(`Rules of its ${part.name}`, bound(h('input'), `parts.${place}.has`, part, 'has')),
    ),
  );

  const additions = h('select', {}, options([['', 'Choose…']]));
  for (const label of new Set(terms.additions.map((own) => own.group))) {
    const inside = terms.additions.filter((own) => own.group === label);
    additions.append(
      h(
        'optgroup',
        { label },
        inside.map((own) => h('option', { value: own.clause, title: own.about }, own.name)),
      ),
    );
  }
  additions.dataset.key = 'add';
  // Arrow keys pass through a list, so choosing from it is not yet adding.
  const adder = h(
    'div',
    'row',
    field('Weapon, armour or rule', additions, 'grow'),
    button('Add', () => additions.value && add(additions.value)),
  );
  const troops = [['', draft.file ? 'As its catalogue says' : 'Choose…'], ...terms.troops.map((troop) => [troop])];
  const troop = terms.troops.length > 0 && field('Troop type', bound(select(troops), 'troop', draft), 'grow');
  const [size, base] = [[short('Models', 'models'), short('Wide', 'wide')], short('Base, mm', 'base', 'text')];
  const points = short('Points', 'points', 'text');
  priceByTheModel(draft, size[0], points);
  const ownRules = draft.own_rules
    ? h(
        'details',
        {},
        h('summary', {}, 'Rules of its own'),
        field('Its own rules, in TOML', bound(h('textarea', 'code'), 'own_rules', draft)),
      )
    : null;
  const gear = [chips.length > 0 && h('div', 'chips', chips), ...parts, adder];
  if (!draft.file)
    return {
      first: [
        h('div', 'row', field('Name', bound(h('input'), 'name', draft), 'grow'), size),
        h('div', 'row', troop, base, points),
        stats(draft, ''),
        ...gear,
      ],
      last: [ownRules],
    };
  const isChanged = Boolean(
    draft.has.some((text) => text !== 'general') ||
    parts.length ||
    draft.troop ||
    draft.base ||
    draft.points ||
    Object.values(draft.profile).some(Boolean),
  );
  const note = h('p', 'aside', 'What the catalogue sells is bought. Anything else is free.');
  const more = h('div', 'stack', note, ...gear, h('div', 'row', troop, base, points), stats(draft, ''));
  return {
    first: [h('div', 'row', size)],
    last: [h('details', { open: isChanged }, h('summary', {}, 'Beyond its catalogue'), more), ownRules],
  };
}
