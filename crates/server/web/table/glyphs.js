// The signs of troop types and offices. Each is drawn in lines, within 10 of its middle.

import { shape } from '../dom.js';

const SHIELD = 'M-7-8H7V0Q7 6 0 10Q-7 6-7 0Z';
const HORSE = 'M-6 9Q-6 3 0-1L-5 1L-8-2L-1-8L0-10L2-7Q8-3 7 9Z';
const PAW = 'M-5 7Q-5 0 0 0Q5 0 5 7ZM-8-2v-1M-3-6v-2M3-6v-2M8-2v-1';
const HORNS = 'M-7-5L-10-10M7-5L10-10';
const FLAG = 'M-6 10V-9H8L4-4L8 1H-6';

/** @type {Record<string, string>} */
export const GLYPHS = {
  infantry: `${SHIELD}M0-8V10`,
  'missile troops': 'M-2-10Q9 0-2 10ZM-9 0H10M7-3L10 0L7 3',
  'monstrous infantry': `${SHIELD}${HORNS}M-3-2h1M2-2h1`,
  cavalry: HORSE,
  'monstrous cavalry': `${HORSE}M4-6L9-9M7 0L10-2`,
  'war beast': PAW,
  'monstrous beast': `${PAW}M-9-5L-10-9M9-5L10-9`,
  swarm: 'M-7-6h1M0-8h1M6-5h1M-4 0h1M3 0h1M-8 5h1M0 7h1M7 6h1',
  monster: `M-7-5Q0-10 7-5L5 6L2 3L0 9L-2 3L-5 6Z${HORNS}M-3-2h1M2-2h1`,
  chariot: 'M-9 0A9 9 0 1 0 9 0A9 9 0 1 0-9 0H9M-4.5-7.8L4.5 7.8M4.5-7.8L-4.5 7.8',
  'war machine': 'M-8 0L8-9L10-5L-2 2M-7 5A4 4 0 1 0 1 5A4 4 0 1 0-7 5M1 6L8 9',
  shrine: 'M-9-3L0-10L9-3ZM-6-3V9M6-3V9M-9 9H9',
  champion: 'M0-10V10M-5 4H5M-2-7L0-10L2-7',
  standard: FLAG,
  musician: 'M2 6V-9L8-5M2 6A3.5 3.5 0 1 1 2 5.9',
  general: 'M-8 7L-9-6L-4 0L0-8L4 0L9-6L8 7Z',
  battle_standard: `${FLAG}M-6-4H4`,
  wizard: 'M-9 8H9M-6 8L1-10L6 8M-3 2H4',
  hero: 'M0-10L3-3H10L4 2L6 9L0 5L-6 9L-4 2L-10-3H-3Z',
};

/** It stays upright, however its unit and the table are turned. @param {string} name @param {number} x @param {number} y @param {number} size */
export function glyph(name, x, y, size) {
  const lines = shape('path', { class: 'glyph', d: GLYPHS[name] ?? SHIELD });
  return shape('g', { transform: `translate(${x} ${y}) scale(${size / 24})` }, lines);
}
