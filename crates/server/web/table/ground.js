// The cloth, the terrain and what else lies on the table.

/** @import { Schema } from '../api.js' */
/** @import { Camera } from './camera.js' */
/** @import { Place } from './space.js' */
import { shape } from '../dom.js';
import { INCH } from './space.js';

const TREE = (/** @type {number} */ x, /** @type {number} */ y) =>
  `M${x - 8} ${y}a5 5 0 0 1 4-7a5 5 0 0 1 8 0a5 5 0 0 1 4 7a5 5 0 0 1-8 5a5 5 0 0 1-8-5z`;

/** Each kind's colour, and the size, lines and fill of the tile that covers it. @type {Record<string, [string, number, string, string]>} */
const TILES = {
  wood: ['#86ab74', 44, TREE(11, 13) + TREE(33, 34), '#4f8049'],
  hedge: ['#4f8049', 18, TREE(9, 10), '#6b9b5e'],
  water: ['#a3cbe6', 28, 'M2 8q3-4 6 0t6 0M15 22q3-4 6 0t6 0', 'none'],
  marsh: ['#aebb9a', 28, 'M3 12h10M8 12V5M5 12L3 7M11 12l2-5M17 24h9M21 24v-5', 'none'],
  building: ['#c4876f', 12, 'M0 6H12M0 12H12M3 0V6M9 6V12', 'none'],
  obstacle: ['#a39c90', 10, 'M0 5H10M0 10H10M2 0V5M7 5V10', 'none'],
  fence: ['#b89a68', 7, 'M0 0L7 7M7 0L0 7', 'none'],
  impassable: ['#8d8d8d', 30, 'M2 14L8 3L13 10L16 7L19 14zM16 28l5-9l7 9z', '#6c6c6c'],
  difficult: ['#cdc59c', 24, 'M3 8l3-3l3 3zM15 19l2-3l4 3z', '#a39a70'],
  'very difficult': ['#aca27a', 15, 'M2 7l3-4l3 4zM8 13l2-3l4 3z', '#7f7654'],
  hill: ['#dccb98', 10, '', 'none'],
};

/** @param {string} kind */
const idOf = (kind) => `terrain-${kind.replace(' ', '-')}`;

export function patterns() {
  const pattern = (/** @type {[string, (typeof TILES)[string]]} */ [kind, [colour, size, d, fill]]) =>
    shape(
      'pattern',
      { id: idOf(kind), width: size, height: size, patternUnits: 'userSpaceOnUse' },
      shape('rect', { width: size, height: size, fill: colour }),
      shape('path', { d, fill, stroke: '#0005' }),
    );
  return shape('defs', {}, ...Object.entries(TILES).map(pattern));
}

/** @param {Place[]} corners @returns {Place} */
export function centreOf(corners) {
  const mean = (/** @type {0 | 1} */ axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length;
  return [mean(0), mean(1)];
}

/** @param {Camera} camera @param {Schema['Feature']} feature */
function terrain(camera, { kind, corners }) {
  const [x, y] = centreOf(corners);
  const contour = (/** @type {number} */ share) =>
    shape('polygon', {
      class: 'contour',
      points: camera.points(corners.map((own) => [x + (own[0] - x) * share, y + (own[1] - y) * share])),
    });
  const area = shape(
    'polygon',
    { class: 'terrain', points: camera.points(corners), fill: `url(#${idOf(kind)})` },
    shape('title', {}, kind),
  );
  return [area, ...(kind === 'hill' ? [0.72, 0.42].map(contour) : [])];
}

/** @param {Camera} camera @param {Schema['Ground']} ground */
export function groundParts(camera, { terrain: features, zones, spells }) {
  const [width, height] = [camera.width * INCH, camera.depth * INCH];
  const feet = (/** @type {number} */ length) =>
    Array.from({ length: Math.ceil(length / 12) - 1 }, (_, foot) => 12 * INCH * (foot + 1));
  const grid = [
    ...feet(camera.width).map((x) => `M${x} 0V${height}`),
    ...feet(camera.depth).map((y) => `M0 ${y}H${width}`),
  ];
  const swirl = (/** @type {Schema['Swirl']} */ { at, radius }) =>
    shape('circle', { class: 'swirl', cx: camera.drawn(at)[0], cy: camera.drawn(at)[1], r: radius * INCH });
  return [
    shape('rect', { class: 'felt', width, height }),
    shape('path', { class: 'foot', d: grid.join('') }),
    ...features.flatMap((feature) => terrain(camera, feature)),
    ...zones.map((zone, side) => shape('polygon', { class: `zone of-${'ab'[side]}`, points: camera.points(zone) })),
    ...spells.map(swirl),
  ];
}
