// The saved games.

/** @import { Schema } from '../api.js' */
import { ask, link } from '../api.js';
import { button, field, fill, h } from '../dom.js';
import { download, fileButton } from '../files.js';
import { opponentPicker } from './new-game.js';
import { attempt } from '../page.js';

/** @param {string} id @param {string} title */
export async function exportGame(id, title) {
  download(`${title}.json`, (await ask('/api/games/export', { id })).text);
}

export async function games() {
  const [list, trouble, sheet, opponent] = [h('div', 'box list'), h('div'), h('div', 'sheet stack'), opponentPicker()];
  /** @param {Schema['Listed']} game */
  const row = ({ id, title, rules, standing, is_over, played }) => {
    const discard = async () => {
      if (confirm(`Delete ${title} for good?`)) await ask('/api/games/delete', { id }).then(refresh);
    };
    const when = new Date(1000 * played).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
    return h(
      'article',
      'row middle',
      h('div', 'grow', h('b', {}, title), h('div', 'aside', `${standing}. ${rules} rules. ${when}`)),
      h(
        'div',
        'row',
        !is_over && h('a', { className: 'button primary', href: link('game', { id }) }, 'Resume'),
        h('a', { className: 'button', href: link('review', { id }) }, 'Review'),
        button('Export', () => attempt(trouble, () => exportGame(id, title))),
        button('Delete', () => attempt(trouble, discard)),
      ),
    );
  };
  const refresh = async () => {
    const all = await ask('/api/games/list', {});
    fill(
      list,
      all.length ? all.map(row) : h('p', {}, 'No games yet. ', h('a', { href: link('play') }, 'Start one'), '.'),
    );
  };
  const open = fileButton('Import a saved game…', sheet, (coming) =>
    attempt(trouble, async () => {
      for (const file of await coming)
        await ask('/api/games/import', { file, seating: { opponent: opponent.value } }).then(refresh);
    }),
  );
  await refresh();
  sheet.append(
    h('h1', {}, 'Games'),
    list,
    h('div', 'row', open, field('If it is not over, go on against', opponent)),
    trouble,
  );
  return sheet;
}
