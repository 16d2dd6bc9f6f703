// Choosing units, pointing at enemies and dragging. Where a drag ends and what the odds are all come from the server.

/** @import { Drag } from '../table/gestures.js' */
/** @import { Place } from '../table/space.js' */
/** @import { LineUps } from './line-up.js' */
/** @import { Screen } from './screen.js' */
import { ask, latest } from '../api.js';
import { fill, h } from '../dom.js';
import { fault } from '../page.js';
import { profile } from '../panels/units.js';
import { Gestures } from '../table/gestures.js';
import { ring } from '../table/marks.js';

/**
 * @typedef {object} Wiring
 * @property {() => void} chose The chosen units have changed.
 * @property {() => void} planned The line-up has.
 * @property {(unit: number) => boolean} isTaken Whether a panel has a use for a tap on a unit.
 * @property {(order: string) => boolean} asksMore Whether an order needs a number first, which is then asked for.
 */

export class Hands {
  /** The first is the one whose orders are shown. @type {number[]} */
  chosen = [];
  /** Whether each unit that is tapped is added to those. */
  isGrouping = false;
  cards = h('div');
  /** Who is waiting for a tap on the table. @type {((place: Place) => void) | undefined} */
  #aiming;
  /** It goes up when a drag ends, so that a late answer about it is dropped. */
  #drags = 0;

  /** @param {Screen} screen @param {LineUps} lineUps @param {Wiring} wiring */
  constructor(screen, lineUps, wiring) {
    this.screen = screen;
    this.store = screen.store;
    this.table = screen.table;
    this.lineUps = lineUps;
    this.wiring = wiring;
    this.gestures = new Gestures(this.table, {
      tap: (unit, place, event) => this.#tap(unit, place, event),
      point: (unit) => this.pointAt(unit),
      lift: (unit, isGrip) => this.#lift(isGrip ? this.chosen[0] : unit),
      drag: (drag, isDropped) => (isDropped ? this.#drop(drag) : this.#steer([drag, this.#drags])),
      cancel: () => this.#endDrag(),
      measure: (inches) => screen.say(`The ruler reads ${inches.toFixed(1)}".`),
    });
  }

  /** @param {number[]} units */
  select(units) {
    this.chosen = [...new Set(units.map((unit) => this.table.hostOf(unit)))];
    this.aim(undefined);
    this.table.highlight('chosen', this.chosen);
    this.table.show('selection');
    this.table.show('threats');
    this.wiring.chose();
    this.#describe(this.chosen[0]);
  }

  /** A first choice of an enemy sizes it up, for those who cannot hover. @param {number} unit @param {MouseEvent} event */
  choose(unit, event) {
    const [first] = this.chosen;
    const { actions, pending } = this.store.now;
    const canAct = actions.some((action) => action.unit === this.store.name(unit));
    const joining = actions.find(
      (action) => action.unit === this.store.name(first) && action.target === this.store.name(unit),
    );
    if (this.wiring.isTaken(unit)) return;
    if (this.#status(first) === 'waiting' && joining && !this.lineUps.plan) this.store.give([joining.order]);
    else if (this.#isEnemy(unit) && this.store.seat(this.#side(first)).is_yours && !canAct && !pending?.question)
      this.pointAt(unit);
    else if ((this.isGrouping || event.shiftKey) && this.#side(unit) === this.#side(first))
      this.select(this.chosen.includes(unit) ? this.chosen.filter((own) => own !== unit) : [...this.chosen, unit]);
    else this.select([unit]);
  }

  /** @param {number} target */
  pointAt(target) {
    if (this.#isEnemy(target) && !this.screen.playback.isBehind)
      this.#sizeUp([this.store.name(this.chosen[0]), this.store.name(target)]);
  }

  /** @param {((place: Place) => void) | undefined} take */
  aim(take) {
    this.#aiming = take;
    this.table.element.classList.toggle('aiming', Boolean(take) || this.gestures.isMeasuring);
    if (take) this.screen.say('Tap the spot to aim at, and then give the order.');
  }

  /** @param {number | undefined} unit */
  #side(unit) {
    return this.store.now.roster[unit ?? -1]?.side;
  }

  /** @param {number | undefined} unit */
  #status(unit) {
    return this.table.pieces.get(unit ?? -1)?.status;
  }

  /** Whether it and the chosen unit are enemies on the table. @param {number} unit */
  #isEnemy(unit) {
    const [first = -1] = this.chosen;
    return [first, unit].every((own) => this.table.pieces.get(own)?.pose) && this.#side(first) !== this.#side(unit);
  }

  #describe = latest(async (/** @type {number | undefined} */ unit) => {
    const { store, table } = this;
    const answer =
      unit === undefined
        ? null
        : await ask('/api/games/select', { id: store.id, unit: store.name(unit) }).catch(() => null);
    if (unit !== this.chosen[0]) return;
    table.show('selection', this.chosen.length === 1 ? answer?.svg : null);
    table.show('threats', answer?.threats);
    const pieceOf = (/** @type {string} */ name) =>
      table.pieces.get(store.now.roster.findIndex((own) => own.name === name));
    fill(
      this.cards,
      answer?.cards.map((card) => profile(card, pieceOf(card.name))),
    );
  });

  #sizeUp = latest(async (/** @type {[string, string]} */ [unit, target]) => {
    const [{ id, now }, drags] = [this.store, this.#drags];
    const answer = await ask('/api/games/size-up', { id, unit, target }).catch(() => null);
    if (!answer || now !== this.store.now || drags !== this.#drags) return;
    this.screen.say(
      answer.words && h('b', {}, answer.words),
      answer.refusal ? fault(answer.refusal) : h('p', 'aside', answer.assumed),
    );
  });

  /** @param {number | undefined} unit @param {Place} place @param {PointerEvent} event */
  #tap(unit, place, event) {
    const [first] = this.chosen;
    const isAJoin = this.store.now.actions.some(
      (action) => action.unit === this.store.name(first) && action.target === this.store.name(unit),
    );
    if (this.#aiming) {
      this.#aiming(place);
      fill(this.table.layers.notes, ring(this.table, place, 0.4, 'blast'));
      this.aim(undefined);
    } else if (
      first !== undefined &&
      this.#status(first) === 'waiting' &&
      !isAJoin &&
      this.#lift(first) !== undefined
    ) {
      this.#drop({ unit: first, from: place, to: place });
    } else if (unit !== undefined) this.choose(unit, event);
    else this.select([]);
  }

  /** @param {number | undefined} unit */
  #lift(unit) {
    const { isDue, now } = this.store;
    return isDue && !this.screen.playback.isBehind && this.#side(unit) === now.pending?.side && !this.#aiming
      ? unit
      : undefined;
  }

  /** @param {Drag} drag */
  #ask({ unit, ...drag }) {
    const { store } = this;
    if (!this.chosen.includes(unit)) this.select([unit]);
    const others = this.chosen.map((own) => store.name(own));
    return ask('/api/games/steer', {
      id: store.id,
      unit: store.name(unit),
      ...drag,
      with: others,
      planned: this.lineUps.orders(unit),
    });
  }

  #steer = latest(async (/** @type {[Drag, number]} */ [drag, number]) => {
    const answer = number === this.#drags && (await this.#ask(drag).catch(() => null));
    if (!answer || number !== this.#drags) return;
    this.table.show('ghost', answer.svg, ...answer.others);
    this.screen.say(answer.words && h('b', {}, answer.words), answer.danger, answer.refusal && fault(answer.refusal));
  });

  #endDrag() {
    this.#drags += 1;
    this.table.show('ghost');
  }

  /** @param {Drag} drag */
  async #drop(drag) {
    this.#endDrag();
    try {
      const { orders, refusal } = await this.#ask(drag);
      if (!orders.length) return this.screen.say(refusal && fault(refusal));
      if (this.lineUps.plan) {
        await this.lineUps.make([...this.lineUps.orders(drag.unit), ...orders]);
        this.wiring.planned();
      } else if (!this.wiring.asksMore(orders[0] ?? '')) await this.store.give(orders);
    } catch (error) {
      this.screen.say(fault(error));
    }
  }
}
