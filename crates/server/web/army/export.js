// An army on its way out: as a file, as a list to post, and as a roster sheet to print.

/** @import { Schema } from '../api.js' */
import { button, count, dialog, h } from '../dom.js';
import { download } from '../files.js';
import { brokenLimits, equipment, formation, profiles, saves } from '../unit/summary.js';

/** Each unit and character under its category. @param {Schema['ArmySheet']} army */
function byCategory(army) {
  const all = army.units.flatMap((unit) => [
    { sheet: unit, host: '' },
    ...unit.characters.map((sheet) => ({ sheet, host: unit.summary?.name ?? '' })),
  ]);
  const units = all.flatMap(({ sheet, host }) => (sheet.summary ? [{ ...sheet, summary: sheet.summary, host }] : []));
  return army.shares.map((share) => ({
    ...share,
    units: units.filter((unit) => unit.summary.category === share.category),
  }));
}

/** @param {string} name @param {Schema['ArmySheet']} army */
function asText(name, army) {
  const sections = byCategory(army).map(({ category, units }) => {
    const lines = units.map(({ draft, summary }) => {
      const picks = draft.options.filter((pick) => !pick.endsWith('= 0'));
      const options = picks.map((pick) => pick.replace(/.*> /, '').replace(/(.*) = (\d+)/, '$2 $1'));
      const who = `${summary.models > 1 ? `${summary.models} ` : ''}${draft.file ? draft.name : summary.name}`;
      const named = [who, ...options, ...draft.has];
      const offices = [...summary.command, ...summary.has.filter((text) => text === 'battle standard')];
      // A banner implies its bearer, whom a reader still wants to see.
      const implied = offices.filter((office) => /standard/.test(office) && !/standard bearer|bsb/i.test(named.join()));
      return `${[...named, ...implied.map((office) => `${office} bearer`)].join(', ')} - ${count(summary.points, 'point')}`;
    });
    return [category, ...lines].join('\n');
  });
  return `${[name, ...sections, `Total: ${count(army.points, 'point')}`].join('\n\n')}\n`;
}

const BUILT_UNDER = '# Built under these rules: ';

/** Those that an exported army was built under. @param {string} text */
export const rulesOfAFile = (text) => text.match(new RegExp(`^${BUILT_UNDER}(.*?)\\s*$`, 'm'))?.[1];

/** @param {string} name @param {string} rules @param {Schema['ArmySheet']} army */
export function exportDialog(name, rules, army) {
  const head = `${BUILT_UNDER}${rules.replace(/\s+/g, ' ')}\n`;
  /** @param {string} label @param {string} note @param {string} ending @param {string | null} text */
  const row = (label, note, ending, text) =>
    h(
      'div',
      'row middle',
      h('span', 'grow aside', note),
      button(label, () => download(`${name}.${ending}`, (ending === 'toml' ? head : '') + text), { disabled: !text }),
    );
  dialog(
    'Export',
    !army.text && h('p', 'warning', 'Add a unit, and mend any that is marked, to export the army.'),
    row('Army file', 'Its selections. The terminal reads it in the folder that has its catalogue.', 'toml', army.text),
    row(
      'Army file with profiles',
      'For someone who lacks its catalogue. Its options are then fixed.',
      'toml',
      army.standalone_text,
    ),
    row(
      'Text',
      'A list to post or to send. It leaves out the limit, and who joins which unit.',
      'txt',
      army.text && asText(name, army),
    ),
  );
}

/** @param {string} name @param {string} rules @param {Schema['ArmySheet']} army @param {string[]} stats */
export function rosterSheet(name, rules, army, stats) {
  const sections = byCategory(army).flatMap(({ category, points, units }) => [
    h('h3', {}, `${category}: ${count(points, 'point')}`),
    ...units.map(({ summary, host, characters }) => {
      const facts = [count(summary.points, 'point'), summary.troop, saves(summary), host && `with ${host}`]
        .filter(Boolean)
        .join(' · ');
      const ignored = summary.ignored.map((rule) => rule.note).join('; ');
      const title = h(
        'p',
        {},
        h('b', {}, `${summary.models > 1 ? `${summary.models} ` : ''}${summary.name}`),
        ` ${facts}`,
      );
      const text = h(
        'div',
        'grow',
        title,
        profiles(summary, stats),
        h('p', {}, equipment(summary)),
        ignored && h('p', 'aside', `Not applied by rankfile: ${ignored}`),
      );
      return h('article', 'row middle', text, formation(summary, characters.length));
    }),
  ]);
  const head = h(
    'div',
    'row middle',
    h('p', 'grow', `${count(army.points, 'point')}, under ${rules} rules`),
    button('Print', () => print(), { className: 'primary' }),
  );
  dialog(name, head, brokenLimits(army.breaches), sections).classList.add('roster');
}
