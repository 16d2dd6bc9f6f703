// Files on their way in and out. Their bytes go to the server as they are, whatever their encoding.

/** @import { Schema } from './api.js' */
import { button, h } from './dom.js';

/** @param {File} file @returns {Promise<Schema['Given']>} */
export function given(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: String(reader.result).split(',')[1] ?? '' });
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });
}

/** @param {FileSystemEntry} entry @returns {Promise<File[]>} */
async function filesIn(entry) {
  if (entry.isFile) return [await new Promise((...then) => /** @type {FileSystemFileEntry} */ (entry).file(...then))];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {File[]} */
  const files = [];
  // A folder gives its entries in batches, and then an empty one.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((...then) => reader.readEntries(...then));
    if (!batch.length) return files;
    for (const inner of batch.filter((own) => !own.name.startsWith('.'))) files.push(...(await filesIn(inner)));
  }
}

/** @param {File} file */
export const isCatalogue = (file) => /\.(catz?|gstz?|zip)$/i.test(file.name);

/** Of a folder, only the catalogues are taken. @param {HTMLElement} zone @param {(files: File[]) => unknown} take */
export function dropZone(zone, take) {
  zone.ondragover = (event) => {
    event.preventDefault();
    event.stopPropagation();
    zone.classList.add('dropping');
  };
  zone.ondragleave = () => zone.classList.remove('dropping');
  zone.ondrop = async (event) => {
    event.preventDefault();
    event.stopPropagation();
    zone.classList.remove('dropping');
    const items = [...(event.dataTransfer?.items ?? [])].map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesIn(entry).then((all) => all.filter(isCatalogue)) : file ? [file] : [];
    });
    take((await Promise.all(items)).flat());
  };
}

/** @param {string} text @param {(files: File[]) => unknown} take @param {Partial<HTMLInputElement>} [more] */
export function chooser(text, take, more = {}) {
  const input = h('input', { type: 'file', multiple: true, hidden: true, ariaLabel: text, ...more });
  input.addEventListener('change', () => {
    take([...(input.files ?? [])]);
    input.value = '';
  });
  const open = button(text, () => input.click(), { title: 'Or drop it here' });
  return h('span', {}, open, input);
}

/**
 * A button that opens files. They may also be dropped on `zone`.
 * @param {string} text @param {HTMLElement} zone @param {(files: Promise<Schema['Given'][]>) => unknown} take
 */
export function fileButton(text, zone, take) {
  const open = (/** @type {File[]} */ files) => files.length && take(Promise.all(files.map(given)));
  dropZone(zone, open);
  return chooser(text, open);
}

/** @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Saves a part of the page as one file that needs no other. @param {string} title @param {Element} report */
export function saveReport(title, report) {
  const file = document.implementation.createHTMLDocument(title);
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  const copy = /** @type {Element} */ (report.cloneNode(true));
  copy.querySelectorAll('button').forEach((own) => own.remove());
  copy.querySelectorAll('a.rule').forEach((own) => own.removeAttribute('href'));
  file.head.append(h('meta', { name: 'viewport', content: 'width=device-width' }));
  file.body.append(h('main', 'sheet', h('h1', {}, title), copy));
  const style = `<style>${rules.map((rule) => rule.cssText).join('\n')}</style>`;
  download(
    `${title}.html`,
    `<!doctype html><html lang="en"><meta charset="utf-8">${style}${[file.head, file.body].map((part) => new XMLSerializer().serializeToString(part)).join('')}`,
  );
}
