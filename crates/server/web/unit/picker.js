// Choosing a unit from a catalogue, a kept army or an example.

/** @import { Schema } from '../api.js' */
/** @import { Context, Draft } from './editor.js' */
import { ask, latest } from '../api.js';
import { catalogueShelf } from '../catalogues.js';
import { button, count, dialog, field, fill, h, options } from '../dom.js';
import { armiesFor, refresh } from '../library.js';
import { fault } from '../page.js';
import { newDraft } from './draft.js';

/** @typedef {{ draft: Draft, name: string, category: string, note: string }} Offer */
/** @typedef {{ key: string, label: string, group: string, offers: () => Promise<Offer[]> }} Source */

/** @param {Schema['Terms']} terms @param {boolean} isACharacter @returns {Draft} */
function blank(terms, isACharacter) {
  const hero = terms.troops.length ? 'character' : 'hero';
  return newDraft(isACharacter ? { name: 'New character', has: [hero] } : { name: 'New unit', models: '10' });
}

/** The units of an army, with its characters apart. @param {Schema['Given']} rules @param {Schema['Given']} file */
export async function unitsOfAnArmy(rules, file) {
  const { army } = await ask('/api/armies/open', { rules, file });
  const { units } = await ask('/api/armies/build', { rules, army });
  return [...units, ...units.flatMap((unit) => unit.characters)].map(({ draft, summary }) => ({
    draft,
    name: summary?.name ?? draft.name,
    category: summary?.category ?? 'Units',
    note: summary ? `${count(summary.models, 'model')}, ${count(summary.points, 'point')}` : '',
  }));
}

/** @param {Context} context @returns {Source[]} */
function sources({ library, rules, terms }) {
  const builtIn = terms().built_in;
  const catalogues = library.catalogues.filter((own) => own.is_an_army && terms().troops.length);
  const ofCatalogues = catalogues.map(({ file, title, rulesets }) => ({
    key: file,
    label: title,
    group: rulesets.includes(builtIn) ? 'Catalogues' : 'Catalogues made for other rules',
    offers: async () =>
      (await ask('/api/catalogues/units', { rules: rules(), catalogue: file })).map((unit) => ({
        draft: newDraft({ file, name: unit.name, models: String(unit.models ?? '') }),
        name: unit.name,
        category: unit.is_hidden ? 'Only for some armies' : unit.category,
        note: [unit.models && count(unit.models, 'model'), count(unit.points, 'point')].filter(Boolean).join(', '),
      })),
  }));
  const ofArmies = armiesFor(library, builtIn).map(({ label, file }) => ({
    key: label,
    label,
    group: file.text ? 'Your armies' : 'Examples',
    offers: () => unitsOfAnArmy(rules(), file),
  }));
  const order = ['Catalogues', 'Your armies', 'Examples', 'Catalogues made for other rules'];
  return [...ofCatalogues, ...ofArmies].sort((one, other) => order.indexOf(one.group) - order.indexOf(other.group));
}

/**
 * Calls `take` with each unit that is chosen, and with the key of the source that it is from.
 * @param {Context} context
 * @param {{ title: string, from?: string, wantsACharacter?: boolean, staysOpen?: boolean }} manner
 * @param {(draft: Draft, from: string) => unknown} take
 */
export async function pickUnit(context, { title, from, wantsACharacter = false, staysOpen = false }, take) {
  const [source, words, list, told] = [
    h('select'),
    h('input', { type: 'search' }),
    h('div', 'offers'),
    h('p', { role: 'status' }),
  ];
  let [all, offers] = [/** @type {Source[]} */ ([]), /** @type {Offer[]} */ ([])];
  /** @param {Draft} draft */
  const choose = (draft) => {
    if (!staysOpen) box.close();
    told.textContent = `Added ${draft.name}.`;
    take(structuredClone(draft), source.value);
  };
  const show = () => {
    const found = offers.filter((own) => own.name.toLowerCase().includes(words.value.trim().toLowerCase()));
    const row = (/** @type {Offer} */ own) =>
      h(
        'button',
        { type: 'button', onclick: () => choose(own.draft) },
        h('b', {}, own.name),
        ' ',
        h('span', 'aside', own.note),
      );
    const categories = [...new Set(found.map((own) => own.category))];
    const sections = categories.flatMap((name) => [
      h('h3', {}, name),
      ...found.filter((own) => own.category === name).map(row),
    ]);
    fill(list, sections, !found.length && h('p', 'aside', 'Nothing here has that name.'));
  };
  const read = latest(async () => {
    list.ariaBusy = 'true';
    try {
      offers = (await all.find((own) => own.key === source.value)?.offers()) ?? [];
      const characters = offers.filter((own) => /lord|hero|character/i.test(own.category));
      if (wantsACharacter && characters.length) offers = characters;
      show();
    } catch (error) {
      offers = [];
      fill(list, fault(error));
    }
    list.ariaBusy = 'false';
  });
  /** @param {(string | null | undefined)[]} wanted */
  const offerSources = (wanted) => {
    all = sources(context);
    const inGroup = (/** @type {string} */ label) =>
      options(all.filter((own) => own.group === label).map((own) => [own.key, own.label]));
    fill(
      source,
      [...new Set(all.map((own) => own.group))].map((label) => h('optgroup', { label }, inGroup(label))),
    );
    source.value = wanted.find((key) => all.some((own) => own.key === key)) ?? all[0]?.key ?? '';
    return read(null);
  };
  source.onchange = () => {
    localStorage.setItem('source', source.value);
    read(null);
  };
  words.oninput = show;
  await refresh(context.library);
  const shelf = catalogueShelf(context.library, (added) => offerSources([...added, source.value]));
  const start = button(wantsACharacter ? 'A blank character' : 'A blank unit', () =>
    choose(blank(context.terms(), wantsACharacter)),
  );
  const hasCatalogues = context.library.is_host && context.terms().troops.length > 0;
  const box = dialog(
    title,
    h('div', 'row', field('From', source, 'grow'), field('Find', words, 'grow'), start),
    list,
    staysOpen && told,
    hasCatalogues && shelf.element,
  );
  await offerSources([from, localStorage.getItem('source')]);
}
