// The time from an edit of a plain unit to the frame that shows its new odds. Run it with `npm run bench`.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import config from '../playwright.config.js';
import { Server, headline, keepCatalogue, labelled, pickFrom, press, region } from './kit.js';
import { MILLERS } from './millers.js';

const EDITS = 41;

async function timeAnEdit(input, models) {
  const line = document.querySelector('.headline');
  const start = performance.now();
  input.value = String(models);
  input.dispatchEvent(new Event('input', { bubbles: true }));
  do await new Promise(requestAnimationFrame);
  while (line.dataset.state !== 'fresh');
  return performance.now() - start;
}

async function measure(page, title) {
  await headline(page);
  const times = [];
  for (let edit = 0; edit < EDITS; edit += 1)
    times.push(await labelled(region(page, 'Unit A'), 'Models').evaluate(timeAnEdit, 20 + edit));
  times.sort((one, other) => one - other);
  const at = (share) => times[Math.round(share * (EDITS - 1))].toFixed(0);
  console.log(`${title}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, slowest ${at(1)} ms`);
}

const server = new Server(mkdtempSync(join(tmpdir(), 'rankfile-')));
await server.start();
const browser = await chromium.launch(config.use.launchOptions);
try {
  for (const [name, text] of Object.entries(MILLERS)) await keepCatalogue(server, name, text);
  const page = await browser.newPage({ viewport: config.use.viewport });
  await page.goto(new URL('#/odds?rules=8th', server.address).href);
  await measure(page, 'The examples, with full command, 20 to 60 models against 30');
  await press(region(page, 'Unit A'), 'Choose…');
  await pickFrom(page, 'Millers', 'Millhands');
  await measure(page, 'A catalogue’s plain unit against the same');
} finally {
  await browser.close();
  await server.kill();
  rmSync(server.folder, { recursive: true });
}
