// Which part of the table is on the screen, and which way up.

/** @import { Place } from './space.js' */
import { INCH } from './space.js';

const MARGIN = 14;
const MOST_PIXELS_AN_INCH = 110;

export class Camera {
  /** Degrees that the table is turned by, clockwise. */
  angle = 0;
  /** From the drawing to the screen. */
  matrix = new DOMMatrix();
  #isFitted = true;

  /** @param {SVGElement} element @param {number[]} table Its width and depth. @param {() => void} moved */
  constructor(element, [width = 1, depth = 1], moved) {
    this.element = element;
    this.width = width;
    this.depth = depth;
    this.moved = moved;
    new ResizeObserver(() => (this.#isFitted ? this.fit() : moved())).observe(element);
  }

  /** The screen's pixels to an inch. */
  get scale() {
    return INCH * Math.hypot(this.matrix.a, this.matrix.b);
  }

  /** In the drawing. @param {Place} place @returns {Place} */
  drawn([x, y]) {
    return [x * INCH, (this.depth - y) * INCH];
  }

  /** @param {Place[]} places */
  points(places) {
    return places.map((place) => this.drawn(place).join()).join(' ');
  }

  /** In pixels from the top left corner of the element. @param {Place} place */
  onScreen(place) {
    return new DOMPoint(...this.drawn(place)).matrixTransform(this.matrix);
  }

  /** @param {{ clientX: number, clientY: number }} event */
  pixelOf({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return new DOMPoint(clientX - left, clientY - top);
  }

  /** @param {{ clientX: number, clientY: number }} event @returns {Place} */
  placeOf(event) {
    const { x, y } = this.pixelOf(event).matrixTransform(this.matrix.inverse());
    return [x / INCH, this.depth - y / INCH];
  }

  fit() {
    const { width, height } = this.element.getBoundingClientRect();
    if (!width || !height) return;
    const [across, down] = this.angle % 180 ? [this.depth, this.width] : [this.width, this.depth];
    const scale = Math.max(1, Math.min((width - 2 * MARGIN) / across, (height - 2 * MARGIN) / down)) / INCH;
    const centred = new DOMMatrix()
      .translate(width / 2, height / 2)
      .scale(scale)
      .rotate(this.angle);
    this.matrix = centred.translate((-this.width * INCH) / 2, (-this.depth * INCH) / 2);
    this.#isFitted = true;
    this.moved();
  }

  /** @param {number} angle */
  turnTo(angle) {
    this.angle = (((90 * Math.round(angle / 90)) % 360) + 360) % 360;
    this.fit();
  }

  /** @param {number} x @param {number} y */
  pan(x, y) {
    this.#change(new DOMMatrix().translate(x, y));
  }

  /** @param {number} factor @param {{ x: number, y: number }} [still] The pixel that stays where it is. */
  zoom(factor, still) {
    const { width, height } = this.element.getBoundingClientRect();
    const least = Math.min(width, height) / Math.max(this.width, this.depth);
    const by = Math.min(Math.max(this.scale * factor, least), MOST_PIXELS_AN_INCH) / this.scale;
    this.#change(new DOMMatrix().scale(by, by, 1, still?.x ?? width / 2, still?.y ?? height / 2));
  }

  /** Brings a place into view, if it is not. @param {Place} place */
  reveal(place) {
    const [{ x, y }, { width, height }] = [this.onScreen(place), this.element.getBoundingClientRect()];
    if (!this.#isFitted && (x < 0 || y < 0 || x > width || y > height)) this.pan(width / 2 - x, height / 2 - y);
  }

  /** @param {DOMMatrix} by */
  #change(by) {
    this.matrix = by.multiply(this.matrix);
    this.#isFitted = false;
    this.moved();
  }
}
