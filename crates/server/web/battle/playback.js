// Plays a game's beats on the table, one after another.

/** @import { Table } from '../table/index.js' */
/** @import { Beat, Store } from './store.js' */
import { button, h, select } from '../dom.js';
import { marksOf } from '../table/marks.js';
import { along, legsOf } from '../table/space.js';

const SPEEDS = [
  ['0.5', 'Slow'],
  ['1', 'Normal'],
  ['2.5', 'Fast'],
  ['Infinity', 'Instant'],
];
/** The milliseconds that each kind of beat is left to be seen, at normal speed. @type {Record<string, number>} */
const DWELL = {
  declaration: 600,
  shot: 550,
  landing: 650,
  bounce: 450,
  flame: 550,
  spell: 900,
  dispel: 700,
  combat: 700,
  strike: 250,
  blows: 280,
  score: 550,
  verdict: 900,
  test: 900,
  destroyed: 800,
};

export class Playback {
  /** How many beats have been played. */
  shown = 0;
  isPaused = false;
  /** @type {{ beat: number, element: SVGElement }[]} */
  #marks = [];
  /** @type {{ beat: number, unit: number, lost: number, grave?: import('../table/index.js').Grave }[]} */
  #losses = [];
  /** The beat that is under way, which a jump cuts short. @type {AbortController | undefined} */
  #playing;
  #speed = select(SPEEDS, localStorage.getItem('speed') ?? '1');
  #pause = button('', () => this.pause(!this.isPaused), { className: 'again' });
  #step = button('Step', () => this.step(), { className: 'again', title: 'On to the next event' });
  #skip = button('Skip', () => this.jump(this.store.beats.length));

  /** @param {Store} store @param {Table} table @param {() => void} told It is called whenever `shown` changes. @param {boolean} isLive */
  constructor(store, table, told, isLive) {
    this.store = store;
    this.table = table;
    this.told = told;
    this.isLive = isLive;
    this.#speed.ariaLabel = 'Speed';
    this.#speed.onchange = () => localStorage.setItem('speed', this.#speed.value);
    this.controls = h('span', 'playback', this.#pause, this.#step, isLive && this.#skip, this.#speed);
  }

  get isBehind() {
    return this.shown < this.store.beats.length;
  }

  /** Shows the table after so many beats, at once. @param {number} count */
  jump(count) {
    this.#playing?.abort();
    this.#playing = undefined;
    const first = this.#firstMarked(count);
    [this.shown, this.#marks, this.#losses] = [0, [], []];
    this.table.layers.marks.replaceChildren();
    this.table.layers.blasts.replaceChildren();
    for (const beat of this.store.beats.slice(0, count)) {
      if (this.shown >= first) this.#mark(beat);
      this.#apply(beat);
    }
    this.#settle();
  }

  /** Goes on to the store's last beat. @param {number} kept How many of its beats are as they were. */
  follow(kept) {
    if (kept < this.shown + Number(Boolean(this.#playing))) this.jump(Math.min(kept, this.shown));
    else if (!this.#playing) this.#settle();
  }

  /** @param {boolean} isPaused */
  pause(isPaused) {
    this.isPaused = isPaused;
    if (!this.#playing) this.#settle();
  }

  /** On to the next beat that there is something to see of. */
  step() {
    const isSeen = (/** @type {Beat} */ beat) => beat.is_an_outcome || (beat.show && beat.show.kind !== 'step');
    const next = this.store.beats.findIndex((beat, place) => place >= this.shown && isSeen(beat));
    this.isPaused = true;
    this.jump(next < 0 ? this.store.beats.length : next + 1);
  }

  /** The marks of a turn stay until the next has some, and the enemy's stay while the player moves. @param {number} count */
  #firstMarked(count) {
    const { beats } = this.store;
    const start = this.store.startOfTurn(count);
    const isMoving = this.isLive && this.store.isManoeuvring(count);
    const isBare = beats.slice(start, count).every((beat) => !beat.show || beat.show.kind === 'step');
    return isMoving || isBare ? this.store.startOfTurn(start) : start;
  }

  /** @param {Beat} beat */
  #mark(beat) {
    const { table } = this;
    const elements = marksOf(table, beat);
    // A template lies on the models, and a trail under them.
    for (const element of elements)
      table.layers[element.matches('.blast, .bounce, .flame') ? 'blasts' : 'marks'].append(element);
    this.#marks.push(...elements.map((element) => ({ beat: this.shown, element })));
    for (const { unit, wounds } of beat.losses) {
      const [place, { name = '', side = 'a' } = {}] = [table.placeOf(unit), table.roster[unit]];
      const isGone = table.pieces.get(unit)?.wounds === wounds && table.hostOf(unit) === unit;
      const grave = isGone && place ? { name, side, place } : undefined;
      this.#losses.push({ beat: this.shown, unit, lost: wounds, grave });
    }
    return elements;
  }

  /** @param {Beat} beat */
  #apply(beat) {
    for (const piece of beat.pieces) this.table.pieces.set(piece.unit, piece);
    this.table.ground = beat.ground ?? this.table.ground;
    this.shown += 1;
  }

  #draw() {
    const first = this.#firstMarked(this.shown);
    for (const { beat, element } of this.#marks) if (beat < first) element.remove();
    this.#marks = this.#marks.filter(({ beat }) => beat >= first);
    this.#losses = this.#losses.filter(({ beat }) => beat >= first);
    const losses = new Map();
    for (const { unit, lost } of this.#losses) losses.set(unit, (losses.get(unit) ?? 0) + lost);
    this.table.lately = { losses, graves: this.#losses.flatMap(({ grave }) => (grave ? [grave] : [])) };
    this.table.draw();
    this.#pause.textContent = this.isPaused ? 'Play' : 'Pause';
    this.#step.disabled = this.#skip.disabled = !this.isBehind;
  }

  /** Draws the table, and plays on if there is more. */
  #settle() {
    const isInstant = this.isLive && this.#speed.value === 'Infinity';
    if (isInstant && this.isBehind && !this.isPaused) return this.jump(this.store.beats.length);
    this.#draw();
    this.told();
    if (this.isBehind && !this.isPaused && !this.#playing) this.#playOn();
  }

  async #playOn() {
    const { signal } = (this.#playing = new AbortController());
    for (let beat; !signal.aborted && !this.isPaused && (beat = this.store.beats[this.shown]);) {
      const { show } = beat;
      // A player has seen his own move while he dragged it.
      const isOwn =
        this.isLive &&
        show?.kind === 'move' &&
        this.store.seat(beat.side).is_yours &&
        beat.step !== 'charges' &&
        show.manner === 'move';
      const speed = Math.min(Number(this.#speed.value), 20) * (isOwn ? 4 : 1);
      const place = this.table.placeOf(beat.units.at(-1) ?? -1);
      if (place && !isOwn) this.table.camera.reveal(place);
      this.#mark(beat).forEach((element) => element.classList.add('fresh'));
      if (show?.kind === 'move') await this.#move(show, speed, signal);
      if (signal.aborted) return;
      this.#apply(beat);
      const dwell =
        (DWELL[show?.kind ?? ''] ?? (beat.losses.length ? 450 : beat.is_an_outcome && !show ? 300 : 0)) / speed;
      if (!dwell && !beat.pieces.length && this.isBehind) continue;
      this.#draw();
      this.table.highlight('acting', beat.units);
      if (this.isBehind) this.told();
      if (dwell && this.isBehind) await new Promise((resolve) => setTimeout(resolve, dwell));
    }
    if (signal.aborted) return;
    this.#playing = undefined;
    this.table.highlight('acting', []);
    this.#settle();
  }

  /** @param {{ unit: number, path: import('../table/space.js').Pose[] }} move @param {number} speed @param {AbortSignal} signal */
  async #move({ unit, path }, speed, signal) {
    const inches = legsOf(path).reduce((sum, leg) => sum + leg, 0);
    const [start, time] = [performance.now(), Math.min(150 + 55 * inches, 900) / speed];
    const isStill = matchMedia('(prefers-reduced-motion: reduce)').matches;
    for (let share = 0; share < 1 && !signal.aborted && !document.hidden; share = (performance.now() - start) / time) {
      const pose = along(path, isStill ? 1 : share * share * (3 - 2 * share));
      if (pose) this.table.slide(unit, pose);
      this.table.label();
      await new Promise((resolve) => requestAnimationFrame(resolve));
    }
  }
}
