// What a unit comes to: its formation, profiles and saves, and what is ignored of it.

/** @import { Schema } from '../api.js' */
import { button, count, h, sentence, shape } from '../dom.js';
import { table } from '../page.js';

const MARKS = /** @type {Record<string, string>} */ ({ champion: 'C', standard: 'S', musician: 'M' });

/**
 * Seen from above, with its front at the top. Its characters and its command group stand in the first rank.
 * @param {Schema['UnitSummary']} summary @param {number} [characters]
 */
export function formation({ models, wide, base: [width = 20, depth = 20], command, is_a_character }, characters = 0) {
  const marks = is_a_character ? ['★'] : [...Array(characters).fill('★'), ...command.map((name) => MARKS[name])];
  const [all, first] = [models + characters, Math.max(0, Math.floor((wide - marks.length) / 2))];
  const ranks = Math.ceil(all / wide);
  const bases = Array.from({ length: all }, (_, place) => {
    const [x, y, mark] = [(place % wide) * width, Math.floor(place / wide) * depth, marks[place - first]];
    const rect = shape('rect', { x, y, width, height: depth, class: mark ? 'marked' : '' });
    return mark
      ? [rect, shape('text', { x: x + width / 2, y: y + depth / 2, 'font-size': 0.7 * width }, mark)]
      : [rect];
  });
  // A small unit is drawn on the scale of a usual one.
  const [across, down] = [Math.max(wide * width, 110), Math.max(ranks * depth, 70)];
  const viewBox = `${(wide * width - across) / 2 - 1} ${(ranks * depth - down) / 2 - 1} ${across + 2} ${down + 2}`;
  const label = `${count(all, 'model')}, ${wide} wide and ${ranks} deep`;
  return shape(
    'svg',
    { viewBox, class: 'formation', role: 'img', 'aria-label': label },
    shape('title', {}, label),
    ...bases.flat(),
  );
}

/** @param {Schema['UnitSummary']} summary */
export function saves({ save, ward, troop }) {
  return troop ? [save ? `${save}+ save` : 'no save', ward && `${ward}+ ward`].filter(Boolean).join(', ') : '';
}

/** @param {Schema['UnitSummary']} summary @param {string[]} stats */
export function profiles(summary, stats) {
  const rows = [['Model', ...stats], ...summary.profiles];
  const element = table(rows.map((row) => row.map((text) => ({ text, heat: null }))));
  element.classList.add('profiles');
  return element;
}

/** @param {Schema['UnitSummary']} summary */
export function equipment({ command, has, brings }) {
  return sentence([...command, ...has, ...brings.map((name) => `with ${name}`)].join(', '));
}

/** @param {Schema['IgnoredRule'][]} rules @param {(rule: Schema['IgnoredRule']) => unknown} define */
export function ignoredRules(rules, define) {
  const row = (/** @type {Schema['IgnoredRule']} */ rule) =>
    h(
      'li',
      {},
      rule.note,
      ' ',
      rule.name && button('Define', () => define(rule), { ariaLabel: `Define ${rule.name}`, className: 'small' }),
    );
  return rules.length > 0 && h('div', 'ignored', h('b', {}, 'Ignored'), h('ul', {}, rules.map(row)));
}

/** @param {string[]} breaches */
export function brokenLimits(breaches) {
  const items = breaches.map((text) => h('li', {}, text));
  return items.length > 0 && h('div', 'breaches', h('b', {}, 'Broken limits'), h('ul', {}, items));
}
