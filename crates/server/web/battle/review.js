// A battle played back on the same table, with its timeline.

/** @import { Visit } from '../library.js' */
/** @import { Turn } from '../panels/verdicts.js' */
import { ask, sameGame } from '../api.js';
import { button, field, fill, h, select } from '../dom.js';
import { attempt, fault, page } from '../page.js';
import { result } from '../panels/result.js';
import { verdicts } from '../panels/verdicts.js';
import { Gestures } from '../table/gestures.js';
import { exportGame } from './games.js';
import { Screen, layout } from './screen.js';
import { Store } from './store.js';

/** Judges each turn in order, and shows what is known so far. @param {Store} store @param {HTMLElement} place @param {(entry: number) => void} go @param {AbortSignal} signal */
async function analyse(store, place, go, signal) {
  /** @type {Turn[]} */
  const turns = [];
  for (let entry = 0; ;) {
    fill(place, turns.length > 0 && verdicts(store, turns, go), h('p', 'aside', 'Working out who was winning…'));
    const { judgement } = await ask('/api/games/judge', { id: store.id, entry }, signal);
    const last = turns.at(-1);
    const { winner } = store.now;
    if (last)
      last.after =
        judgement?.before ??
        (store.now.pending || store.now.is_conceded ? undefined : winner ? Number(winner === 'a') : 0.5);
    if (!judgement) break;
    turns.push(judgement);
    entry = judgement.entries[1];
  }
  fill(
    place,
    turns.length > 0 && verdicts(store, turns, go),
    page(await ask('/api/games/luck', { id: store.id }, signal)),
  );
}

/** @param {Visit} visit */
export async function review({ params, signal }) {
  const store = await Store.open(params.get('id') ?? '', signal);
  const { beats, now } = store;
  const timeline = h('input', { type: 'range', min: '1', max: String(beats.length), ariaLabel: 'Timeline' });
  const starts = beats.flatMap((beat, place) => (place && store.isSameTurn(beat, beats[place - 1]) ? [] : [place]));
  const turns = select(starts.map((place) => [String(place + 1), store.turnOf(beats[place])]));
  const told = () => {
    timeline.value = String(playback.shown);
    turns.selectedIndex = starts.findLastIndex((place) => place < playback.shown);
    screen.narrate();
  };
  const screen = new Screen(store, told, false);
  const { playback, table } = screen;
  new Gestures(table);
  const go = (/** @type {number} */ count) => {
    playback.isPaused = true;
    playback.jump(Math.max(1, count));
  };
  const back = () => go(beats.findLastIndex((beat, place) => place < playback.shown - 1 && beat.is_an_outcome) + 1);
  timeline.oninput = () => go(timeline.valueAsNumber);
  turns.onchange = () => go(Number(turns.value));
  signal.addEventListener('abort', () => playback.pause(true));

  const [analysis, trouble] = [h('div'), h('div')];
  analyse(store, analysis, (entry) => go(beats.findIndex((beat) => beat.entry >= entry)), signal).catch((error) =>
    analysis.append(fault(error)),
  );
  const tools = h('div', 'tools', button('Back', back), playback.controls, timeline, table.tools());
  const links = h(
    'div',
    'row',
    field('Go to', turns, 'grow'),
    now.pending && h('a', { className: 'button', href: sameGame('game') }, 'Resume'),
    button('Export', () => attempt(trouble, () => exportGame(store.id, now.title))),
  );
  const account = now.account && h('details', {}, h('summary', {}, 'The result in full'), result(store, now.account));
  const findings = h(
    'div',
    'stack decisions',
    h('h2', {}, now.standing),
    links,
    trouble,
    screen.happening,
    analysis,
    account,
  );
  go((starts[1] ?? beats.length - 1) + 1);
  return layout([screen.bar, table.element, screen.status, tools], 'Review', [findings, screen.log.element]);
}
