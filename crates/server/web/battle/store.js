// A game as the server has told it so far, and the requests that change it.

/** @import { Schema } from '../api.js' */
import { Fault, ask } from '../api.js';

const RETRY_MS = 1500;

/** @typedef {Schema['Beat']} Beat */

export class Store {
  /** @type {Beat[]} */
  beats = [];
  /** It is told how many beats are as they were. @type {(kept: number) => void} */
  changed = () => {};
  /** @type {(error: unknown) => void} It is given nothing when the server answers again. */
  troubled = () => {};
  /** When a change was last asked for. */
  askedAt = -Infinity;
  #isBusy = false;

  /** @param {string} id @param {Schema['Update']} now */
  constructor(id, now) {
    this.id = id;
    this.now = now;
    this.beats = now.beats;
  }

  /** @param {string} id @param {AbortSignal} signal */
  static async open(id, signal) {
    return new Store(id, await ask('/api/games/follow', { id }, signal));
  }

  /** @param {number | undefined} unit */
  name(unit) {
    return this.now.roster[unit ?? -1]?.name ?? '';
  }

  /** @param {string | null | undefined} side */
  seat(side) {
    return this.now.seats[side === 'b' ? 1 : 0];
  }

  /** @param {Beat | undefined} beat */
  turnOf(beat) {
    if (!beat?.turn) return 'Deployment';
    return this.now.shares_turns ? `Turn ${beat.turn}` : `Turn ${beat.turn}: ${this.seat(beat.side).army}`;
  }

  /** @param {Beat | undefined} one @param {Beat | undefined} other */
  isSameTurn(one, other) {
    return one?.turn === other?.turn && (!one?.turn || this.now.shares_turns || one.side === other?.side);
  }

  /** The first beat of the turn that is under way after so many. @param {number} end */
  startOfTurn(end) {
    return this.beats.findLastIndex((beat, place) => place < end && !this.isSameTurn(beat, this.beats[end - 1])) + 1;
  }

  /** Whether a player is charging or moving in a turn of his own after so many beats. @param {number} end */
  isManoeuvring(end) {
    const last = this.beats[end - 1];
    return !this.now.shares_turns && this.seat(last?.side).is_yours && ['charges', 'moves'].includes(last?.step ?? '');
  }

  /** Every unit as it stands after so many beats. @param {number} [count] */
  piecesAfter(count = this.beats.length) {
    const changed = this.beats.slice(0, count).flatMap((beat) => beat.pieces);
    return new Map(changed.map((piece) => [piece.unit, piece]));
  }

  /** The side of the player who is at this screen now. Where both are, it is the one that is to decide. */
  get playingSide() {
    return this.now.seats.every((seat) => seat.is_yours) && this.now.pending?.side === 'b' ? 'b' : this.ownSide;
  }

  /** The side whose edge the table is seen from. */
  get ownSide() {
    return this.seat('a').is_yours ? 'a' : 'b';
  }

  /** Whether the player here is to give an order. */
  get isDue() {
    return this.now.actions.length > 0 || this.now.magic !== null;
  }

  /** @param {string[]} orders @param {boolean} [follows] Whether they are undone with those before. */
  give(orders, follows = false) {
    return this.#change((which) => ask('/api/games/give', { ...which, orders, follows }));
  }

  undo() {
    return this.#change((which) => ask('/api/games/undo', { ...which, all: true }));
  }

  /** @param {Schema['Fall']} fall */
  roll(fall) {
    return this.#change((which) => ask('/api/games/roll', { ...which, fall }));
  }

  /** @param {'a' | 'b'} side */
  concede(side) {
    return this.#change(({ id }) => ask('/api/games/concede', { id, side }));
  }

  /** Follows the game until the page is left. @param {AbortSignal} signal */
  async watch(signal) {
    let isLost = false;
    while (!signal.aborted && this.now.pending) {
      try {
        // Following would wait for a change, so something that is answered at once is asked first.
        if (isLost) await ask('/api/games/luck', { id: this.id }, signal);
        if (isLost) this.troubled(undefined);
        isLost = false;
        await this.#follow(signal);
      } catch (error) {
        if (signal.aborted) return;
        this.troubled(error);
        if (error instanceof Fault && [403, 404].includes(error.status)) return;
        isLost = true;
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  /** @param {AbortSignal} signal */
  async #follow(signal) {
    const update = await ask('/api/games/follow', { id: this.id, after: this.now.version }, signal);
    if (update.version === this.now.version && !update.trouble) return;
    const beats = [...this.beats.filter((beat) => beat.entry < update.from), ...update.beats];
    // After a restart the server tells it all again, and what has been seen is not to be played twice.
    const differs = this.beats.findIndex((beat, place) => beat.text !== beats[place]?.text);
    const kept = differs < 0 ? this.beats.length : differs;
    [this.now, this.beats, this.#isBusy] = [update, beats, false];
    this.changed(kept);
  }

  /**
   * Returns whether it was carried out. Nothing else is sent until the change has been seen.
   * @param {(which: { id: string, version: number }) => Promise<unknown>} request
   */
  async #change(request) {
    if (this.#isBusy) return false;
    this.#isBusy = true;
    this.askedAt = performance.now();
    try {
      await request({ id: this.id, version: this.now.version });
      return true;
    } catch (error) {
      this.#isBusy = false;
      this.troubled(error);
      return false;
    }
  }
}
