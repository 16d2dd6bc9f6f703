// What a beat leaves on the table: trails, shots, templates and the fallen.

/** @import { Schema } from '../api.js' */
/** @import { Table } from './index.js' */
/** @import { Place } from './space.js' */
import { shape } from '../dom.js';
import { INCH, cornersOf, from, middleOf } from './space.js';

/** A line with a head at its end. @param {Table} table @param {Place[]} places @param {string} classes */
export function arrow({ camera }, places, classes) {
  const end = places.at(-1);
  const before = places.findLast((own) => end && Math.hypot(own[0] - end[0], own[1] - end[1]) > 0.2);
  if (!end || !before) return [];
  const tip = { at: end, facing: (Math.atan2(end[0] - before[0], end[1] - before[1]) * 180) / Math.PI };
  const head = [from(tip, -0.45, -0.8), end, from(tip, 0.45, -0.8)];
  return [
    shape('polyline', { class: `mark ${classes}`, points: camera.points(places) }),
    shape('polyline', { class: `mark head ${classes}`, points: camera.points(head) }),
  ];
}

/** From the middle of one unit to the middle of another. @param {Table} table @param {number[]} units @param {string} classes */
export function between(table, units, classes) {
  return arrow(
    table,
    units.flatMap((unit) => [table.placeOf(unit)].filter((place) => place !== undefined)),
    classes,
  );
}

/** @param {Table} table @param {Place} at @param {number} inches @param {string} classes */
export function ring({ camera }, at, inches, classes) {
  const [cx, cy] = camera.drawn(at);
  return shape('circle', { class: `mark ${classes}`, cx, cy, r: inches * INCH });
}

/** A cross where each model fell. @param {Table} table @param {Schema['Casualty']} loss */
function fallen(table, { unit, models }) {
  const { pose, bases = [] } = table.pieces.get(unit) ?? {};
  const places = pose
    ? bases.slice(bases.length - Math.min(models, bases.length)).map((base) => middleOf(pose, base))
    : [];
  const d = places.map((place) => `M${table.camera.drawn(place).map((own) => own - 4)}l8 8m0-8l-8 8`);
  return shape('path', { class: 'mark fallen', d: d.join('') });
}

/** The table is as it stood before the beat. @param {Table} table @param {Schema['Beat']} beat @returns {SVGElement[]} */
export function marksOf(table, { show, losses }) {
  return [...(show ? shown(table, show) : []), ...losses.map((loss) => fallen(table, loss))];
}

/** @param {Table} table @param {Schema['Show']} show */
function shown(table, show) {
  const { camera } = table;
  switch (show.kind) {
    case 'move': {
      const { pose, outline = [] } = table.pieces.get(show.unit) ?? {};
      if (!pose || show.manner === 'shuffle') return [];
      const side = `of-${table.roster[show.unit]?.side}`;
      const start = shape('polygon', { class: `mark was ${side}`, points: camera.points(cornersOf(pose, outline)) });
      return [
        start,
        ...arrow(
          table,
          show.path.map((own) => middleOf(own, outline)),
          `trail ${show.manner} ${side}`,
        ),
      ];
    }
    case 'shot':
      return between(table, [show.unit, show.target], 'shot');
    case 'spell': {
      const at = table.placeOf(show.target);
      return show.works && at
        ? [...between(table, [show.unit, show.target], 'spell'), ring(table, at, 1.3, 'spell')]
        : [];
    }
    case 'landing':
      return [
        ...arrow(table, [table.placeOf(show.unit) ?? show.aim, show.spot], 'shot'),
        ring(table, show.aim, 0.15, 'aim'),
        ring(table, show.spot, show.radius || 0.3, 'blast'),
      ];
    case 'bounce':
    case 'flame':
      return [shape('polyline', { class: `mark ${show.kind}`, points: camera.points([show.from, show.to]) })];
    default:
      return [];
  }
}
