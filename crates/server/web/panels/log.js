// The log, in order, by turn and step. Each outcome opens to show its dice.

/** @import { Beat, Store } from '../battle/store.js' */
import { h, sentence } from '../dom.js';
import { beatLine, diceOf } from './card.js';

export class Log {
  element = h('div', { className: 'log', role: 'log', ariaLive: 'off', ariaLabel: 'The log', tabIndex: 0 });
  /** The beats that it holds. @type {Beat[]} */
  #beats = [];
  /** The last turn and the last outcome, which take what comes next. @type {{ turn?: HTMLDetailsElement, outcome?: HTMLElement }} */
  #open = {};
  /** The last that has a line. @type {Beat | undefined} */
  #last;

  /** @param {Store} store @param {(beat: number | undefined) => void} point It is given the beat that is pointed at. */
  constructor(store, point) {
    this.store = store;
    const pointAt = (/** @type {Event} */ { target }) => {
      const line = target instanceof HTMLElement ? target.closest('[data-beat]') : null;
      point(line instanceof HTMLElement ? Number(line.dataset.beat) : undefined);
    };
    new ResizeObserver(() => (this.element.scrollTop = this.element.scrollHeight)).observe(this.element);
    this.element.onpointerover = pointAt;
    this.element.addEventListener('focusin', pointAt);
    this.element.onpointerleave = () => point(undefined);
  }

  /** @param {number} count How many beats it is to hold. */
  show(count) {
    const { element, store } = this;
    const isAtTheEnd = element.scrollHeight - element.scrollTop - element.clientHeight < 30;
    const last = this.#beats.length - 1;
    if (count <= last || this.#beats[last] !== store.beats[last]) {
      element.replaceChildren();
      [this.#beats, this.#open] = [[], {}];
    }
    store.beats.slice(this.#beats.length, count).forEach((beat) => this.#add(beat));
    if (isAtTheEnd) requestAnimationFrame(() => (element.scrollTop = element.scrollHeight));
  }

  /** @param {Beat} beat */
  #add(beat) {
    const place = this.#beats.push(beat) - 1;
    if (beat.show?.kind === 'step') return;
    const title = this.store.turnOf(beat);
    let { turn, outcome } = this.#open;
    if (!turn || !this.store.isSameTurn(beat, this.#last)) {
      // Only this turn and the one before stay open.
      turn?.previousElementSibling?.removeAttribute('open');
      turn = this.element.appendChild(
        h('details', { className: `turn of-${beat.side}`, open: true }, h('summary', {}, title)),
      );
    }
    if (beat.turn && turn.dataset.step !== beat.step) turn.append(h('h4', {}, sentence(beat.step)));
    if (turn.dataset.step !== beat.step || beat.is_an_outcome || !outcome) {
      const real = beat.real_dice && diceOf({ ...beat, dice: [] });
      outcome = turn.appendChild(h('details', 'outcome', h('summary', {}, beat.text, ' ', real)));
      outcome.dataset.beat = String(place);
      outcome.append(beatLine({ ...beat, text: '' }));
    } else {
      outcome.appendChild(beatLine(beat)).dataset.beat = String(beat.units.length ? place : outcome.dataset.beat);
    }
    turn.dataset.step = beat.step;
    this.#open = { turn, outcome };
    this.#last = beat;
  }
}
