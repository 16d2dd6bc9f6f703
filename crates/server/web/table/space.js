// Places on the table, in inches with y up, and in the drawing, in pixels with y down as the server's overlays have them.

/** @import { Schema } from '../api.js' */

/** Inches from the bottom left corner of the table. @typedef {[number, number]} Place */
/** @typedef {{ at: Place, facing: number }} Pose */
/** @typedef {Schema['Piece']} Piece */

export const INCH = 16;

/** @param {number} degrees */
const radians = (degrees) => (degrees * Math.PI) / 180;

/** A place that is so far to a pose's right, and so far ahead of it. @param {Pose} pose @param {number} x @param {number} y @returns {Place} */
export function from({ at, facing }, x, y) {
  const [sin, cos] = [Math.sin(radians(facing)), Math.cos(radians(facing))];
  return [at[0] + x * cos + y * sin, at[1] - x * sin + y * cos];
}

/** @param {Pose} pose @param {number[]} box Its left, its front, its width and its depth. */
export function cornersOf(pose, [left = 0, front = 0, width = 0, depth = 0]) {
  const [right, rear] = [left + width, front - depth];
  return [from(pose, left, front), from(pose, right, front), from(pose, right, rear), from(pose, left, rear)];
}

/** @param {Pose} pose @param {number[]} box */
export function middleOf(pose, [left = 0, front = 0, width = 0, depth = 0]) {
  return from(pose, left + width / 2, front - depth / 2);
}

/** In inches, or 0 from inside. @param {Pose} pose @param {number[]} box @param {Place} place */
export function distanceTo(pose, [left = 0, front = 0, width = 0, depth = 0], place) {
  const [x, y] = from({ at: [0, 0], facing: -pose.facing }, place[0] - pose.at[0], place[1] - pose.at[1]);
  return Math.hypot(Math.max(left - x, 0, x - left - width), Math.max(y - front, 0, front - depth - y));
}

/** @param {Pose} one @param {Pose} other */
const turnBetween = (one, other) => ((((other.facing - one.facing) % 360) + 540) % 360) - 180;

/** The effort of each leg of a path, in inches. A turn on the spot counts for something too. @param {Pose[]} path */
export function legsOf(path) {
  return path.slice(1).map((end, leg) => {
    const start = path[leg] ?? end;
    return Math.hypot(end.at[0] - start.at[0], end.at[1] - start.at[1]) + Math.abs(turnBetween(start, end)) / 60;
  });
}

/** @param {Pose[]} path @param {number} share From 0 to 1. @returns {Pose | undefined} */
export function along(path, share) {
  const legs = legsOf(path);
  let left = share * legs.reduce((sum, leg) => sum + leg, 0);
  for (const [leg, length] of legs.entries()) {
    const [start, end] = [path[leg], path[leg + 1]];
    if (start && end && left < length) {
      const mix = (/** @type {0 | 1} */ axis) => start.at[axis] + ((end.at[axis] - start.at[axis]) * left) / length;
      return { at: [mix(0), mix(1)], facing: start.facing + (turnBetween(start, end) * left) / length };
    }
    left -= length;
  }
  return path.at(-1);
}
