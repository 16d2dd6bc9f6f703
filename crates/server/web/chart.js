// The chance of each number of losses, as bars.

import { h, shape } from './dom.js';

const [WIDTH, HEIGHT, LEFT, TOP] = [360, 150, 34, 8];
/** A bar that is lower than this could not be seen. */
const SLIGHT = 0.0005;

/** @typedef {{ tallest: number, most: number }} Scale */

/** One for all the charts that stand together. @param {number[][]} lists @returns {Scale} */
export function scaleOf(lists) {
  const most = Math.max(1, ...lists.map((list) => list.findLastIndex((chance) => chance >= SLIGHT)));
  return { tallest: Math.ceil(10 * Math.max(0.1, ...lists.flat())) / 10, most };
}

/** @param {number} chance */
const percent = (chance) => `${(100 * chance).toFixed(1)}%`;

/** @param {string} title @param {number[]} losses @param {Scale} scale */
export function lossesChart(title, losses, { tallest, most }) {
  const [step, floor] = [(WIDTH - LEFT) / (most + 1), HEIGHT - 20];
  const y = (/** @type {number} */ chance) => floor - ((floor - TOP) * chance) / tallest;
  const lines = [0, tallest / 2, tallest].flatMap((chance) => [
    shape('line', { x1: LEFT, x2: WIDTH, y1: y(chance), y2: y(chance) }),
    shape('text', { x: LEFT - 4, y: y(chance) + 4, 'text-anchor': 'end' }, `${Math.round(100 * chance)}%`),
  ]);
  const bars = Array.from({ length: most + 1 }, (_, lost) => {
    const [chance, x] = [losses[lost] ?? 0, LEFT + lost * step];
    const size = { x: x + step * 0.08, width: step * 0.84, y: y(chance), height: floor - y(chance) };
    const label = shape('text', { x: x + step / 2, y: HEIGHT - 5, 'text-anchor': 'middle' }, String(lost));
    const bar = shape('rect', size, shape('title', {}, `${lost}: ${percent(chance)}`));
    return lost % Math.ceil((most + 1) / 14) ? [bar] : [bar, label];
  });
  const mean = losses.reduce((sum, chance, lost) => sum + chance * lost, 0);
  const svg = shape(
    'svg',
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': title },
    ...lines,
    ...bars.flat(),
  );
  return h('figure', 'losses', h('figcaption', {}, title, h('span', 'aside', ` ${mean.toFixed(1)} on average`)), svg);
}
