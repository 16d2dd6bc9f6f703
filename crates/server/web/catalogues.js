// The catalogues that are kept, and adding to them.

/** @import { Schema } from './api.js' */
import { ask } from './api.js';
import { button, count, fill, h } from './dom.js';
import { chooser, dropZone, given, isCatalogue } from './files.js';
import { refresh } from './library.js';
import { attempt, fault } from './page.js';

/** @param {string} href @param {string} text */
const source = (href, text) => h('a', { href, rel: 'noreferrer', target: '_blank' }, text);

function whereToGetThem() {
  return h(
    'p',
    {},
    'No catalogues yet. They are the data files of BattleScribe and New Recruit, and hold each army’s units and prices. Download the zip from ',
    source('https://github.com/BSData/whfb', 'BSData'),
    ' for 8th and 4th edition, or from ',
    source('https://github.com/sbh427/wap-2.3', 'the Armies Project'),
    ' for the Bonepile rules, and drop it here. Until then, the example armies are ready to use.',
  );
}

/** @param {Schema['CatalogueFile'][]} files */
function missingSystems(files) {
  const lacking = files.filter((file) => file.lacks_its_game);
  return [...new Set(lacking.map((file) => file.game))].map((game) => {
    const names = lacking.filter((file) => file.game === game).map((file) => file.title);
    const who =
      names.length > 2
        ? `${count(names.length, 'catalogue')} need`
        : `${names.join(' and ')} need${names[1] ? '' : 's'}`;
    const what = game ? `the game system “${game}”` : 'a game system that is not here';
    return h('p', 'warning', `${who} ${what}. Add that .gst file, which is in the same download.`);
  });
}

/** @param {Schema['Library']} library @param {(added: string[]) => unknown} changed */
export function catalogueShelf(library, changed) {
  const [element, list, outcome] = [h('div', 'stack'), h('div'), h('div', { role: 'status' })];
  /** @param {Schema['CatalogueFile']} own */
  const row = (own) => {
    const remove = async () => {
      if (!confirm(`Remove ${own.title}? Armies that use it cannot be read until it is added again.`)) return;
      await ask('/api/discard', { shelf: 'catalogue', name: own.file });
      await refresh(library);
      show();
      changed([]);
    };
    return h(
      'div',
      'row middle',
      h('span', 'grow', own.title, h('span', 'aside', own.is_a_game_system ? ' game system' : ` ${own.game ?? ''}`)),
      button('Remove', () => attempt(outcome, remove), { ariaLabel: `Remove ${own.title}`, className: 'quiet' }),
    );
  };
  const show = () => {
    const files = library.catalogues;
    const kept = h(
      'details',
      {},
      h('summary', {}, `${count(files.length, 'file')} kept`),
      h('div', 'list', files.map(row)),
    );
    fill(list, files.length ? kept : whereToGetThem(), missingSystems(files));
  };
  /** One file that is at fault does not stop the others. @param {File[]} files */
  const add = async (files) => {
    const [added, faults] = [/** @type {string[]} */ ([]), /** @type {HTMLElement[]} */ ([])];
    for (const [place, file] of files.entries()) {
      fill(outcome, `Adding ${place + 1} of ${files.length}…`);
      try {
        added.push(...(await ask('/api/catalogues/add', await given(file))));
      } catch (error) {
        faults.push(fault(error));
      }
    }
    await attempt(outcome, () => refresh(library));
    show();
    const none = !files.length && 'There is no .cat, .catz, .gst or .zip file there.';
    fill(outcome, added.length > 0 && `Kept ${count(added.length, 'file')}.`, none, faults);
    changed(added);
  };
  dropZone(element, add);
  show();
  const folder = chooser('Add a folder…', (files) => add(files.filter(isCatalogue)), { webkitdirectory: true });
  element.append(list, h('div', 'row', chooser('Add catalogues…', add), folder), outcome);
  return { element, add };
}
