// Work in hand, which outlasts a change of tab and a reload. Each browser tab has its own, and a new one starts from
// the last that was changed.

/** @template T @param {string} key @returns {T | undefined} */
export function recall(key) {
  const text = sessionStorage.getItem(`draft.${key}`) ?? localStorage.getItem(`draft.${key}`);
  return text === null ? undefined : JSON.parse(text);
}

/** @param {string} key @param {unknown} draft */
export function remember(key, draft) {
  for (const storage of [sessionStorage, localStorage]) storage.setItem(`draft.${key}`, JSON.stringify(draft));
}
