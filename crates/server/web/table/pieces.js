// One unit's bases and signs, as they look from its own front.

/** @import { Schema } from '../api.js' */
import { shape } from '../dom.js';
import { glyph } from './glyphs.js';
import { INCH } from './space.js';

/** In the drawing's pixels. @param {number[]} box */
function drawn([left = 0, front = 0, width = 0, depth = 0]) {
  return { x: left * INCH, y: -front * INCH, width: width * INCH, height: depth * INCH };
}

/** @param {number[][]} bases */
export function basesPath(bases) {
  return bases
    .map(drawn)
    .map(({ x, y, width, height }) => `M${x} ${y}h${width}v${height}h${-width}z`)
    .join('');
}

/** @param {Schema['Piece']} piece @param {Schema['Enrolled']} unit */
export function pieceParts({ outline, bases, badges, wounds }, { name, side, troop, models, wounds: most }) {
  const { x, y, width, height } = drawn(outline);
  const signs = badges.flatMap(({ office, base, unit }) => {
    const box = drawn(base);
    const sign = glyph(office, box.x + box.width / 2, box.y + box.height / 2, Math.min(box.width, box.height, 24));
    return unit === null ? [sign] : [shape('rect', { class: 'hero', ...box }), shape('g', { class: 'office' }, sign)];
  });
  // The troop type stands behind any signs in the front rank, and gives way to them in a unit of one rank.
  const taken = Math.max(0, ...badges.map(({ base }) => drawn(base).height));
  const [room, below] = height - taken > 8 ? [height - taken, taken] : [height, 0];
  const size = Math.min(width, room, 30);
  const middle = /** @type {const} */ ([below || !badges.length ? x + width / 2 : x + size / 2, y + below + room / 2]);
  const isFree = below > 0 || badges.every(({ base }) => drawn(base).x >= x + size - 1);
  const type = isFree
    ? [
        shape('circle', { class: 'disc', cx: middle[0], cy: middle[1], r: size / 2 }),
        glyph(troop, ...middle, size * 0.9),
      ]
    : [];
  // A stripe tells side b's bases from side a's without colour.
  const stripes = side === 'b' ? bases.map(drawn).map((box) => `M${box.x} ${box.y}l${box.width} ${box.height}`) : [];
  const isHurt = models === 1 && wounds < most;
  return [
    shape('path', { class: 'bases', d: basesPath(bases.length ? bases : [outline]) }),
    shape('path', { class: 'stripes', d: stripes.join('') }),
    ...type,
    ...signs,
    shape('path', { class: 'face', d: bases.length ? `M${x} 0h${width}M-4 0L0-5L4 0` : '' }),
    ...(isHurt
      ? [shape('rect', { class: 'hurt', x, y: y + height - 3, width: width * (1 - wounds / most), height: 3 })]
      : []),
    shape(
      'rect',
      { class: 'unit', 'data-unit': name, x: x - 2, y: y - 2, width: width + 4, height: height + 4 },
      shape('title', {}, name),
    ),
  ];
}
