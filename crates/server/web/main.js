// Shows the section that the address names.

/** @import { Visit } from './library.js' */
import { address, ask } from './api.js';
import { armies } from './army/index.js';
import { games } from './battle/games.js';
import { game } from './battle/index.js';
import { newGame } from './battle/new-game.js';
import { position } from './battle/position.js';
import { review } from './battle/review.js';
import { fill, h } from './dom.js';

import { houseRules } from './rules/house-rules.js';

import { odds } from './odds/index.js';
import { fault } from './page.js';

import { rules, showRule } from './rules/search.js';

/** Each with the tab that it stands under. @type {Map<string, [(visit: Visit) => Promise<HTMLElement>, string]>} */
const SECTIONS = new Map([
  ['odds', [odds, 'odds']],
  ['play', [newGame, 'play']],
  ['game', [game, 'play']],
  ['position', [position, 'play']],
  ['games', [games, 'games']],
  ['review', [review, 'games']],
  ['armies', [armies, 'armies']],
  ['rules', [rules, 'rules']],
  ['house-rules', [houseRules, 'house-rules']],
]);
const OPEN_TO_GUESTS = ['#/odds', '#/rules'];

let visit = new AbortController();

async function show() {
  visit.abort();
  visit = new AbortController();
  document.querySelectorAll('dialog').forEach((own) => own.close());
  const [{ path, params }, { signal }] = [address(), visit];
  const key = params.get('key');
  if (key) {
    // The host's key leaves the address at once, so that a shared address never holds it.
    localStorage.setItem('key', key);
    return location.replace('#/odds');
  }
  // A friend has no list of games, so the way back to his own is kept.
  if (path === 'game' && params.has('seat')) localStorage.setItem('seat', location.hash);
  const [back, seat] = [document.getElementById('back'), localStorage.getItem('seat')];
  back?.toggleAttribute('hidden', !seat);
  back?.setAttribute('href', seat ?? '');
  const [section, tab] = SECTIONS.get(path) ?? [odds, 'odds'];
  const content = ask('/api/library', {}).then((library) => {
    for (const own of document.querySelectorAll('nav a:not(#back)')) {
      const href = own.getAttribute('href') ?? '';
      own.ariaCurrent = href === `#/${tab}` ? 'page' : null;
      own.toggleAttribute('hidden', !library.is_host && !OPEN_TO_GUESTS.includes(href));
    }
    return section({ library, params, signal });
  });
  const element = await content.catch((error) => h('div', 'sheet', fault(error)));
  if (!signal.aborted) fill(document.querySelector('main') ?? document.body, element);
}

addEventListener('hashchange', show);
addEventListener('click', (event) => {
  if (!(event.target instanceof HTMLElement) || !event.target.matches('a.rule') || event.ctrlKey || event.metaKey)
    return;
  event.preventDefault();
  showRule(event.target.textContent ?? '');
});
show();
