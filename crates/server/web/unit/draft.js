// A unit as the editor holds it.

/** @import { Draft } from './editor.js' */

/** @param {Partial<Draft>} [fields] @returns {Draft} */
export function newDraft(fields) {
  const texts = { file: '', name: '', troop: '', models: '', wide: '', base: '', points: '', own_rules: '' };
  return { ...texts, profile: {}, options: [], parts: [], has: [], characters: [], ...fields };
}
