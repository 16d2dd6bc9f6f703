// What a battle and its review share: the bar, the table with its playback, and the panel with the log.

/** @import { Child } from '../dom.js' */
/** @import { Store } from './store.js' */
import { button, fill, h } from '../dom.js';
import { fillBar } from '../panels/bar.js';
import { combatAt, combatCard } from '../panels/card.js';
import { Log } from '../panels/log.js';
import { summary } from '../panels/summary.js';
import { Table } from '../table/index.js';
import { between, marksOf } from '../table/marks.js';
import { Playback } from './playback.js';

/** The table, and a panel that on a phone is a sheet over it. @param {Child[]} stage @param {string} name @param {Child[]} parts */
export function layout(stage, name, parts) {
  const handle = button('', () => (handle.ariaExpanded = String(handle.ariaExpanded !== 'true')), {
    className: 'handle again',
    ariaLabel: 'More of the panel',
    ariaExpanded: 'false',
  });
  const panel = h('aside', { className: 'panel', ariaLabel: name }, handle, parts);
  return h('div', 'game', h('div', 'stage', stage), panel);
}

export class Screen {
  bar = h('div', 'bar');
  status = h('div', { className: 'status', role: 'status' });
  /** The combat that is being fought, or the last turn in a few lines. */
  happening = h('div', 'happening');

  /** @param {Store} store @param {() => void} told It is called whenever the playback has moved. @param {boolean} isLive */
  constructor(store, told, isLive) {
    this.store = store;
    this.table = new Table(store.now.table, store.now.roster);
    this.table.camera.turnTo(-store.now.facings[store.ownSide === 'b' ? 1 : 0]);
    this.log = new Log(store, (beat) => this.#pointAt(beat));
    const tell = () => {
      fillBar(this.bar, store, store.beats[this.playback.shown - 1]);
      this.log.show(this.playback.shown);
      told();
    };
    this.playback = new Playback(store, this.table, tell, isLive);
  }

  /** @param {...Child} parts */
  say(...parts) {
    fill(
      this.status,
      parts.map((part) => (typeof part === 'string' ? part && h('p', {}, part) : part)),
    );
  }

  /** Shows the beat that was last played, or the whole of its combat so far. */
  narrate() {
    const { beats } = this.store;
    const combat = combatAt(beats, this.playback.shown);
    const last = beats.findLast(
      (beat, place) => place < this.playback.shown && (beat.is_an_outcome || beat.losses.length > 0),
    );
    this.say(h('b', {}, last?.text));
    if (!combat.length) return void this.sumUp(this.playback.shown);
    fill(this.happening, combatCard(this.store, combat));
    const panel = this.happening.parentElement;
    const below = this.happening.getBoundingClientRect().bottom - (panel?.getBoundingClientRect().bottom ?? 0);
    if (this.playback.isBehind && !this.playback.isPaused && below > 0) panel?.scrollBy(0, below);
  }

  /** Shows the turn that ends with so many beats, in a few lines, with the cards of its combats. Returns whether there were any lines. @param {number} end */
  sumUp(end) {
    const { beats } = this.store;
    const start = this.store.startOfTurn(end);
    const last = beats[end - 1];
    const lines = last?.turn ? summary(this.store, beats.slice(start, end)) : [];
    const closes = (/** @type {number} */ place) =>
      place === end || ['combat', 'step'].includes(beats[place]?.show?.kind ?? '');
    const ends = Array.from({ length: end - start }, (_, place) => start + place + 1).filter(closes);
    const cards = ends.map((own) => combatAt(beats, own)).filter((own) => own.length);
    const title = this.store.turnOf(last);
    const section = h(
      'section',
      { className: `summary of-${last?.side}`, ariaLabel: 'The turn in short' },
      h('h3', {}, title),
      h(
        'ul',
        {},
        lines.map((line) => h('li', {}, line)),
      ),
      cards.length > 0 &&
        h(
          'details',
          {},
          h('summary', 'aside', 'The dice of its combats'),
          cards.map((own) => combatCard(this.store, own)),
        ),
    );
    fill(this.happening, lines.length > 0 && section);
    return lines.length > 0;
  }

  /** Shows a beat of the log where it happened. @param {number | undefined} place */
  #pointAt(place) {
    const { table, store } = this;
    const beat = store.beats[place ?? -1];
    table.highlight('pointed', beat?.units ?? []);
    const now = table.pieces;
    table.pieces = store.piecesAfter(place ?? 0);
    const declared = beat?.show?.kind === 'declaration' ? between(table, beat.units, 'declared') : [];
    fill(table.layers.notes, beat ? marksOf(table, beat) : [], declared);
    table.pieces = now;
  }
}
