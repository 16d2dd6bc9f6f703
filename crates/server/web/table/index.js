// The table on the screen. Each unit has one lasting element, which is moved and redrawn as the unit changes.

/** @import { Schema } from '../api.js' */
/** @import { Label } from './labels.js' */
/** @import { Piece, Place, Pose } from './space.js' */
import { button, drawing, fill, shape } from '../dom.js';
import { Camera } from './camera.js';
import { groundParts, patterns } from './ground.js';
import { Labels } from './labels.js';
import { between } from './marks.js';
import { pieceParts } from './pieces.js';
import { INCH, cornersOf, distanceTo, middleOf } from './space.js';

/** Below so many pixels to an inch, labels are smaller and have one line, and there are no rings to wheel by. */
const ROOMY = 8;

/** @typedef {{ name: string, side: string, place: Place }} Grave */

export class Table {
  element = shape('svg', {
    class: 'board',
    tabindex: 0,
    role: 'application',
    'aria-label': 'The table. Arrows pan, and plus and minus zoom.',
  });
  /** From the bottom up. */
  layers = {
    ground: shape('g', {}),
    threats: shape('g', {}),
    marks: shape('g', {}),
    pieces: shape('g', {}),
    blasts: shape('g', {}),
    charges: shape('g', {}),
    selection: shape('g', {}),
    ghost: shape('g', {}),
    notes: shape('g', {}),
  };
  /** @type {Map<number, Piece>} */
  pieces = new Map();
  /** @type {Schema['Ground']} */
  ground = { terrain: [], zones: [], spells: [], charges: [] };
  /** What each unit has lost lately, and those that are lately gone. @type {{ losses: Map<number, number>, graves: Grave[] }} */
  lately = { losses: new Map(), graves: [] };
  #world = shape('g', {});
  #labels = new Labels();
  /** @type {Map<number, { element: SVGElement, drawn?: Piece, pose?: Pose }>} */
  #units = new Map();
  /** @type {Schema['Ground'] | undefined} */
  #drawnGround;

  /** @param {number[]} size Its width and depth in inches. @param {Schema['Enrolled'][]} roster */
  constructor(size, roster) {
    this.roster = roster;
    this.#world.append(...Object.values(this.layers));
    this.element.append(patterns(), this.#world, this.#labels.element);
    this.camera = new Camera(this.element, size, () => this.#look());
  }

  tools() {
    return [
      button('+', () => this.camera.zoom(1.4), { ariaLabel: 'Zoom in', className: 'zoom again' }),
      button('−', () => this.camera.zoom(1 / 1.4), { ariaLabel: 'Zoom out', className: 'zoom again' }),
      button('Fit', () => this.camera.fit()),
      button('Turn', () => this.camera.turnTo(this.camera.angle + 90), { className: 'again', title: 'Turn the table' }),
    ];
  }

  /** Shows some of the server's drawings. @param {keyof Table['layers']} layer @param {...(string | null | undefined)} svgs */
  show(layer, ...svgs) {
    fill(
      this.layers[layer],
      svgs.map((svg) => (svg ? drawing(svg) : null)),
    );
  }

  /** Brings the drawing up to date with `pieces` and `ground`. */
  draw() {
    if (this.ground !== this.#drawnGround) fill(this.layers.ground, groundParts(this.camera, this.ground));
    this.#drawnGround = this.ground;
    for (const [unit, own] of this.#units) if (!this.pieces.get(unit)?.pose) this.#remove(unit, own.element);
    for (const piece of this.pieces.values()) this.#drawPiece(piece);
    const machines = [...this.pieces.values()].flatMap(({ machine }) =>
      machine ? [shape('polygon', { class: 'mark was', points: this.camera.points(machine) })] : [],
    );
    fill(
      this.layers.charges,
      machines,
      this.ground.charges.flatMap((pair) => between(this, pair, 'declared')),
    );
    this.label();
  }

  /** Shows a unit on its way. @param {number} unit @param {Pose} pose */
  slide(unit, pose) {
    const own = this.#units.get(unit);
    if (!own || own.pose === pose) return;
    own.pose = pose;
    own.element.setAttribute('transform', `translate(${this.camera.drawn(pose.at)}) rotate(${pose.facing})`);
    own.element.style.setProperty('--facing', `${pose.facing}deg`);
  }

  /** Gives a class to these units, or to those that they are in, and to no others. @param {string} name @param {number[]} units */
  highlight(name, units) {
    const hosts = units.map((unit) => this.hostOf(unit));
    for (const [unit, { element }] of this.#units) element.classList.toggle(name, hosts.includes(unit));
  }

  /** @param {number} unit @returns {number} */
  hostOf(unit) {
    return this.pieces.get(unit)?.with ?? unit;
  }

  /** The middle of a unit, or of the one that it is in. @param {number} unit */
  placeOf(unit) {
    const { pose, outline = [] } = this.pieces.get(this.hostOf(unit)) ?? {};
    return pose ? middleOf(pose, outline) : undefined;
  }

  /** The nearest within some inches. @param {Place} place @param {number} inches */
  unitNear(place, inches) {
    const all = [...this.pieces.values()].map(({ unit, pose, outline }) => ({
      unit,
      distance: pose ? distanceTo(pose, outline, place) : Infinity,
    }));
    return all.filter(({ distance }) => distance <= inches).sort((one, other) => one.distance - other.distance)[0]
      ?.unit;
  }

  /** Lays the labels out again. */
  label() {
    const { width: right, height: bottom } = this.element.getBoundingClientRect();
    const units = [...this.#units].flatMap(([unit, { drawn, pose }]) =>
      drawn && pose ? [this.#labelOf(unit, drawn, pose)] : [],
    );
    /** @param {string} text @param {Place} place @param {string} classes @returns {Label} */
    const note = (text, place, classes) => ({
      key: `${text} ${place}`,
      lines: [text],
      short: text,
      classes,
      beside: this.#boxOf([place], 3),
      isAbove: false,
    });
    const graves = this.lately.graves.map(({ name, side, place }) => note(`✝ ${name}`, place, `grave of-${side}`));
    const spells = this.ground.spells.map(({ name, at }) => note(name, at, 'magic'));
    this.#labels.layOut(
      [...units, ...graves, ...spells],
      units.map((label) => label.beside),
      { left: 0, top: 0, right, bottom },
      this.camera.scale < ROOMY,
    );
  }

  /** @param {Place[]} places @param {number} margin */
  #boxOf(places, margin) {
    const points = places.map((place) => this.camera.onScreen(place));
    const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
    const [left, top] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
    return { left, top, right: Math.max(...xs) + margin, bottom: Math.max(...ys) + margin };
  }

  /** @param {number} unit @param {Piece} piece @param {Pose} pose @returns {Label} */
  #labelOf(unit, { models, wounds, status, spells, states, outline }, pose) {
    const { name = '', side, models: began = 1, wounds: most = 1 } = this.roster[unit] ?? {};
    const size = began > 1 ? ` ×${models}` : wounds < most ? ` ♥${wounds}/${most}` : '';
    const lost = this.lately.losses.get(unit);
    const tail = `${size}${lost ? ` (−${lost}${began > 1 && most > began ? ' W' : ''})` : ''}`;
    const hurt = [...this.pieces.values()]
      .filter((own) => own.with === unit && own.wounds < (this.roster[own.unit]?.wounds ?? 0))
      .map((own) => `${this.roster[own.unit]?.name} ♥${own.wounds}`);
    const isShaken = ['fleeing', 'shaken'].includes(status);
    const notes = [isShaken ? status : '', ...spells, ...hurt, ...states.filter((state) => state !== 'marched')];
    const number = name.match(/ \d+$/)?.[0] ?? '';
    const short = `${name.length > 11 ? `${name.slice(0, 9 - number.length).trim()}…${number}` : name}${tail}`;
    return {
      key: String(unit),
      lines: this.camera.scale < ROOMY ? [short] : [name + tail, ...notes.filter(Boolean).slice(0, 3)],
      short,
      classes: `of-${side} ${isShaken ? 'shaken' : ''}`,
      beside: this.#boxOf(cornersOf(pose, outline), 1),
      // Behind the unit, where it hides no enemy.
      isAbove: Math.cos(((pose.facing + this.camera.angle) * Math.PI) / 180) < 0,
    };
  }

  /** @param {Piece} piece */
  #drawPiece(piece) {
    const unit = this.roster[piece.unit];
    if (!piece.pose || !unit) return;
    const own = this.#units.get(piece.unit) ?? {
      element: this.layers.pieces.appendChild(shape('g', { class: `piece of-${unit.side}` })),
    };
    this.#units.set(piece.unit, own);
    if (own.drawn !== piece) {
      fill(own.element, pieceParts(piece, unit));
      own.element.dataset.status = piece.bases.length ? piece.status : 'inside';
      own.element.classList.toggle('charmed', piece.spells.length > 0);
    }
    own.drawn = piece;
    this.slide(piece.unit, piece.pose);
  }

  /** @param {number} unit @param {SVGElement} element */
  #remove(unit, element) {
    element.remove();
    this.#units.delete(unit);
  }

  #look() {
    const { a, b, c, d, e, f } = this.camera.matrix;
    this.#world.setAttribute('transform', `matrix(${[a, b, c, d, e, f]})`);
    this.element.style.setProperty('--pixel', `${INCH / this.camera.scale}px`);
    this.element.classList.toggle('far', this.camera.scale < ROOMY);
    this.element.style.setProperty('--turned', `${this.camera.angle}deg`);
    this.label();
  }
}
