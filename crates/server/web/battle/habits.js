// The decisions that a player has left to their usual answer. They are kept in the browser, for every game.

import { field, h } from '../dom.js';

/** By the kind of question. The usual answer is the first that the server lists. @type {Record<string, string>} */
const HABITS = {
  nothing: 'End a step in which I have nothing to do',
  reform: 'Keep my formation after a combat',
  make_way: 'Leave my characters where they stand in a combat',
  allocate: 'Aim no attacks at characters',
  challenge: 'Issue no challenges',
  use: 'Use no item or ability when I am asked',
  swap_spell: 'Keep the spells that I roll',
  lap: 'Do not lap round',
  take_off: 'Keep my flyers in their combats',
  charging: 'Charge without changing formation',
  opportunity: 'Take no opportunities in the enemy’s move',
};

/** @param {string | null | undefined} kind */
export const isAHabit = (kind) => localStorage.getItem(`habit.${kind}`) === 'yes';

/** @param {string} kind @param {() => void} changed */
export function habitBox(kind, changed) {
  const text = HABITS[kind];
  const box = h('input', { type: 'checkbox', checked: isAHabit(kind) });
  box.onchange = () => {
    localStorage.setItem(`habit.${kind}`, box.checked ? 'yes' : 'no');
    changed();
  };
  return text ? field(`Always: ${text.charAt(0).toLowerCase()}${text.slice(1)}`, box) : null;
}

/** @param {() => void} changed */
export const habitBoxes = (changed) => Object.keys(HABITS).map((kind) => habitBox(kind, changed));
