// Frames a second while dragging and playing back, and the time that each aid takes, with two real lists filled up to
// 3,000 points. Run it with `npm run bench`. It needs the shared catalogues.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import config from '../playwright.config.js';
import { Server, ask, atOnce, middle, piece, press } from './kit.js';
import { Player, decision, keepRealLists } from './player.js';

const POINTS = 3000;
const rules = { name: '8th' };
const at = (sorted, share) => sorted[Math.round(share * (sorted.length - 1))];

async function filledUp(server, { name, text }) {
  const { army } = await ask(server, 'armies/open', { rules, file: { name: `${name}.toml`, text } });
  const troops = army.units.filter((unit) => Number(unit.models) > 1);
  for (let built; ; army.units.push(troops.shift())) {
    built = await ask(server, 'armies/build', { rules, army });
    if (built.points < POINTS) continue;
    console.log(`${name}: ${built.points} points, ${army.units.length} entries`);
    return { name: `${name}.toml`, text: built.text };
  }
}

async function frames(page, title, work) {
  await page.evaluate(() => {
    const times = (window.frameTimes = []);
    const count = (time) => window.frameTimes === times && times.push(time) && requestAnimationFrame(count);
    requestAnimationFrame(count);
  });
  await work();
  const times = await page.evaluate(() => [window.frameTimes, (window.frameTimes = null)][0]);
  const gaps = times
    .slice(1)
    .map((time, place) => time - times[place])
    .sort((one, other) => one - other);
  const rate = (1000 * gaps.length) / (times.at(-1) - times[0]);
  console.log(
    `${title}: ${rate.toFixed(0)} frames a second over ${gaps.length}, 95th percentile ${at(gaps, 0.95).toFixed(0)} ms`,
  );
}

/** Asks each aid about every unit of side a, and every enemy. */
async function timeTheAids(server, id, times) {
  const time = async (name, route, body) => {
    const start = performance.now();
    const answer = await ask(server, route, { id, ...body });
    (times[name] ??= []).push(performance.now() - start);
    return answer;
  };
  const { units, step } = (await ask(server, 'games/view', { id })).state;
  const { version, actions } = await ask(server, 'games/follow', { id });
  await time('The choices of a step', 'games/follow', { after: version - 1 });
  for (const { name: unit, at: from } of units.filter((own) => actions.some((action) => action.unit === own.name))) {
    await time('Choosing a unit', 'games/select', { unit });
    if (step === 'moves')
      await time('A drag, with its danger', 'games/steer', { unit, from, to: [from[0] + 3, from[1] + 7] });
  }
  for (const { unit, target } of actions.filter((action) => action.target && ['charges', 'shooting'].includes(step)))
    await time(step === 'charges' ? 'A charge’s odds' : 'A shot’s losses', 'games/size-up', { unit, target });
}

const server = new Server(mkdtempSync(join(tmpdir(), 'rankfile-')));
await server.start();
const browser = await chromium.launch(config.use.launchOptions);
try {
  await keepRealLists(server);
  const armies = [];
  for (const kept of (await ask(server, 'library', {})).armies) armies.push(await filledUp(server, kept));
  const { id } = await ask(server, 'games/new', {
    rules,
    armies,
    scenario: { name: 'random' },
    seating: { opponent: 'scripted' },
  });
  const page = await browser.newPage({ viewport: config.use.viewport });
  await page.addInitScript(atOnce);
  await page.goto(new URL(`#/game?id=${id}`, server.address).href);
  const [player, times, timed] = [new Player(page), {}, new Set()];
  for (let words; !/battle is over/.test((words = await decision(page)));) {
    const moment = `${await page.locator('.steps b').textContent()}: ${words}`;
    const isNew = /^Turn/.test(moment) && !timed.has(moment);
    timed.add(moment);
    if (isNew) await timeTheAids(server, id, times);
    if (isNew && /Turn 1.*remaining moves/.test(moment)) {
      const [x, y] = await middle(
        piece(page, await page.locator('.roll-call button:not(.idle)').first().textContent()),
      );
      await page.mouse.move(x, y);
      await page.mouse.down();
      await frames(page, 'Dragging', async () => {
        for (let step = 0; step < 240; step += 1)
          await page.mouse.move(x + 50 * Math.sin(step / 15), y - 20 - step / 3);
      });
      await page.keyboard.press('Escape');
      await page.mouse.up();
    } else await player.decide(words);
  }
  await page.getByRole('link', { name: 'Review the battle' }).click();
  await page.getByRole('heading', { name: 'The dice' }).waitFor({ timeout: 120_000 });
  await page.getByLabel('Speed').selectOption('Fast');
  await press(page, 'Play');
  await frames(page, 'Playing it back', () => page.waitForTimeout(20_000));
  for (const [name, all] of Object.entries(times)) {
    const [median, high, most] = [0.5, 0.95, 1].map((share) =>
      at(
        all.sort((one, other) => one - other),
        share,
      ).toFixed(0),
    );
    console.log(`${name}: median ${median} ms, 95th percentile ${high} ms, slowest ${most} ms, of ${all.length}`);
  }
} finally {
  await browser.close();
  await server.kill();
  rmSync(server.folder, { recursive: true });
}
