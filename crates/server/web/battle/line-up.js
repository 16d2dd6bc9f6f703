// A deployment that is laid out all at once, adjusted, and then given a unit at a time as the side's turns come.

/** @import { Schema } from '../api.js' */
/** @import { Table } from '../table/index.js' */
/** @import { Store } from './store.js' */
import { ask } from '../api.js';

export class LineUps {
  /** By side. @type {Map<string, Schema['LineUp'] & { isAgreed?: boolean }>} */
  #plans = new Map();

  /** @param {Store} store @param {Table} table */
  constructor(store, table) {
    this.store = store;
    this.table = table;
  }

  /** That of the side which is to deploy. */
  get plan() {
    const { pending, step } = this.store.now;
    return step === 'deployment' && !pending?.question ? this.#plans.get(pending?.side ?? '') : undefined;
  }

  /** The planned orders that are still to be given, but for those of one unit. @param {number} [but] */
  orders(but) {
    if (!this.plan) return [];
    const pieces = this.store.piecesAfter();
    const waits = (/** @type {number | null} */ unit) => pieces.get(unit ?? -1)?.status === 'waiting';
    return this.plan.orders.filter(({ unit }) => unit !== but && waits(unit)).map(({ order }) => order);
  }

  /** Lays out every unit that these orders do not. @param {string[]} planned */
  async make(planned) {
    const side = this.store.now.pending?.side ?? '';
    this.#plans.set(side, await ask('/api/games/line-up', { id: this.store.id, planned }));
  }

  /** Returns whether there was an order to give. */
  giveTheNext() {
    const [order] = this.orders();
    if (order) this.store.give([order]).then((isGiven) => isGiven || this.drop());
    else this.#plans.delete(this.store.now.pending?.side ?? '');
    return Boolean(order);
  }

  drop() {
    this.#plans.clear();
  }

  /** Puts the planned units on the table. Returns which they are. */
  draw() {
    if (this.store.now.step !== 'deployment') this.drop();
    const planned = (this.plan?.isAgreed ? [] : (this.plan?.pieces ?? [])).filter(
      (piece) => piece.status !== 'waiting',
    );
    planned.forEach((piece) => this.table.pieces.set(piece.unit, piece));
    return planned.map((piece) => piece.unit).filter((unit) => this.plan?.orders.some((own) => own.unit === unit));
  }
}
