// Taps, drags, pinches and keys on the table.

/** @import { Place } from './space.js' */
/** @import { Table } from './index.js' */
import { fill, shape } from '../dom.js';

/** @typedef {{ unit: number, grip?: 'left' | 'right', from: Place, to: Place }} Drag */
/**
 * @typedef {object} Hands
 * @property {(unit: number | undefined, place: Place, event: PointerEvent) => void} [tap]
 * @property {(unit: number) => void} [point]
 * @property {(unit: number | undefined, isGrip: boolean, place: Place) => number | undefined} [lift] What may be dragged.
 * @property {(drag: Drag, isDropped: boolean) => void} [drag]
 * @property {() => void} [cancel]
 * @property {(inches: number) => void} [measure]
 */

/** The pixels that a press may wander and still be a tap, and that it may miss a unit by. */
const SLACK = { mouse: { tap: 5, miss: 4 }, finger: { tap: 9, miss: 22 } };

/** @param {PointerEvent} event */
const slackOf = (event) => (event.pointerType === 'touch' ? SLACK.finger : SLACK.mouse);
/** @param {Event} event */
const gripOf = (event) =>
  /** @type {Drag['grip']} */ (event.target instanceof SVGElement ? event.target.dataset.grip : undefined);

export class Gestures {
  isMeasuring = false;
  /** Where each finger last was. @type {Map<number, PointerEvent>} */
  #fingers = new Map();
  #gesture = new AbortController();
  /** @type {number | undefined} */
  #pointed;

  /** @param {Table} table @param {Hands} [hands] */
  constructor(table, hands = {}) {
    this.table = table;
    this.camera = table.camera;
    this.hands = hands;
    table.element.addEventListener('pointerdown', (event) => this.#press(event));
    table.element.addEventListener('pointermove', (event) => event.buttons || this.#hover(event));
    table.element.addEventListener('keydown', (event) => this.#key(event));
    const wheel = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      this.camera.zoom(Math.exp(-Math.max(-100, Math.min(event.deltaY, 100)) / 500), this.camera.pixelOf(event));
    };
    table.element.addEventListener('wheel', wheel, { passive: false });
  }

  /** Starts to drag a unit, from the table or from beside it. @param {PointerEvent} start @param {number} unit */
  carry(start, unit) {
    const [from, grip] = [this.camera.placeOf(start), gripOf(start)];
    this.#follow(start, (event, isDone) => {
      const isOver = this.table.element.contains(document.elementFromPoint(event.clientX, event.clientY));
      if (isOver) this.hands.drag?.({ unit, grip, from, to: this.camera.placeOf(event) }, isDone);
      else this.hands.cancel?.();
    });
  }

  /** Drops whatever is being dragged, with no effect. */
  letGo() {
    this.#gesture.abort();
    this.#fingers.clear();
    this.hands.cancel?.();
  }

  /** @param {PointerEvent} event */
  #unitAt(event) {
    return this.table.unitNear(this.camera.placeOf(event), slackOf(event).miss / this.camera.scale);
  }

  /** Only coming onto a unit points at it. @param {PointerEvent} event */
  #hover(event) {
    const unit = this.#unitAt(event);
    if (unit !== undefined && unit !== this.#pointed) this.hands.point?.(unit);
    this.#pointed = unit;
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowLeft: () => this.camera.pan(60, 0),
      ArrowRight: () => this.camera.pan(-60, 0),
      ArrowUp: () => this.camera.pan(0, 60),
      ArrowDown: () => this.camera.pan(0, -60),
      '+': () => this.camera.zoom(1.4),
      '=': () => this.camera.zoom(1.4),
      '-': () => this.camera.zoom(1 / 1.4),
    };
    if (event.ctrlKey || event.metaKey || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]?.();
  }

  /** Follows one gesture to its end. A press that goes nowhere is a tap. @param {PointerEvent} start @param {(event: PointerEvent, isDone: boolean) => void} moved */
  #follow(start, moved) {
    this.#gesture.abort();
    this.#gesture = new AbortController();
    const { signal } = this.#gesture;
    let hasMoved = this.#fingers.size > 1;
    const move = (/** @type {PointerEvent} */ event) => {
      hasMoved ||= Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > slackOf(start).tap;
      if (hasMoved) moved(event, false);
    };
    const end = (/** @type {PointerEvent} */ event) => {
      this.#gesture.abort();
      this.#fingers.clear();
      this.#pointed = this.#unitAt(event);
      if (hasMoved) moved(event, true);
      else if (start.target instanceof SVGElement && !gripOf(start))
        this.hands.tap?.(this.#unitAt(start), this.camera.placeOf(start), event);
    };
    addEventListener('pointermove', move, { signal });
    addEventListener('pointerup', end, { signal });
    addEventListener('pointercancel', () => this.letGo(), { signal });
  }

  /** @param {PointerEvent} start */
  #press(start) {
    if (start.button !== 0) return;
    const isPinch = this.#fingers.set(start.pointerId, start).size > 1;
    const mayLift = !isPinch && !this.isMeasuring;
    const lift = () => this.hands.lift?.(this.#unitAt(start), Boolean(gripOf(start)), this.camera.placeOf(start));
    const unit = mayLift ? lift() : undefined;
    if (isPinch) this.hands.cancel?.();
    if (unit !== undefined) this.carry(start, unit);
    else if (this.isMeasuring && !isPinch) this.#follow(start, (event) => this.#measure(start, event));
    else this.#follow(start, (event) => this.#slide(event));
  }

  /** @param {PointerEvent} event */
  #slide(event) {
    const last = this.#fingers.get(event.pointerId);
    const other = [...this.#fingers.values()].find((finger) => finger !== last);
    if (!last) return;
    this.#fingers.set(event.pointerId, event);
    const [from, to] = [this.camera.pixelOf(last), this.camera.pixelOf(event)];
    if (!other) return this.camera.pan(to.x - from.x, to.y - from.y);
    const still = this.camera.pixelOf(other);
    const span = (/** @type {DOMPoint} */ own) => Math.hypot(own.x - still.x, own.y - still.y) || 1;
    this.camera.zoom(span(to) / span(from), still);
  }

  /** @param {PointerEvent} start @param {PointerEvent} event */
  #measure(start, event) {
    const [from, to] = [this.camera.placeOf(start), this.camera.placeOf(event)];
    fill(this.table.layers.notes, shape('polyline', { class: 'tape', points: this.camera.points([from, to]) }));
    this.hands.measure?.(Math.hypot(to[0] - from[0], to[1] - from[1]));
  }
}
