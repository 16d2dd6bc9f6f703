// Each test has a server and a data folder of its own, and fails on any error in the page.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import AxeBuilder from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';

const PROGRAM = resolve(process.env.RANKFILE ?? join(process.env.CARGO_TARGET_DIR ?? 'target', 'debug/rankfile'));

export class Server {
  constructor(folder) {
    this.folder = folder;
    mkdirSync(folder, { recursive: true });
  }

  async start(port = '0') {
    const options = ['serve', '--no-open', '--json', '--seed', '1', '--port', port, '--data', this.folder];
    this.process = spawn(PROGRAM, options, { stdio: ['ignore', 'pipe', 'inherit'] });
    const [line] = await once(createInterface(this.process.stdout), 'line');
    this.address = JSON.parse(line).address;
  }

  async kill() {
    this.process.kill('SIGKILL');
    await once(this.process, 'exit');
  }

  /** Runs another command beside it, and returns its JSON. */
  run(...words) {
    return JSON.parse(execFileSync(PROGRAM, [...words, '--json'], { cwd: this.folder }));
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
    return join(this.folder, name);
  }
}

/** Runs in the page: nothing is animated, unless a test chooses a speed. */
export const atOnce = () => localStorage.getItem('speed') ?? localStorage.setItem('speed', 'Infinity');

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern
  server: async ({}, use, info) => {
    const server = new Server(info.outputPath('data'));
    await server.start();
    await use(server);
    await server.kill();
  },
  baseURL: ({ server }, use) => use(server.address),
  page: async ({ page }, use) => {
    await page.addInitScript(atOnce);
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => /Content.Security.Policy/.test(message.text()) && errors.push(message.text()));
    await use(page);
    expect(errors).toEqual([]);
  },
});

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
export const prompt = (page) => page.locator('.panel h2');
export const piece = (page, name) => page.locator(`.unit[data-unit="${name}"]`).first();

/** Does something, and waits for the game to change. */
export async function act(page, work) {
  const version = await page.locator('.game').getAttribute('data-version');
  await work();
  await expect(page.locator('.game')).not.toHaveAttribute('data-version', version);
}

/** An element that has just been replaced has no box. */
async function boxOf(locator) {
  let box = null;
  await expect.poll(async () => (box = await locator.boundingBox())).not.toBeNull();
  return box;
}

export async function middle(locator) {
  const box = await boxOf(locator);
  return [box.x + box.width / 2, box.y + box.height / 2];
}

/** Where a place on the table is on the screen. */
export async function spot(page, x, y) {
  const box = await boxOf(page.locator('.felt'));
  return [box.x + (box.width * x) / 72, box.y + box.height * (1 - y / 48)];
}

/** `meanwhile` runs before the button is let go. */
export async function drag(page, from, to, meanwhile) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await meanwhile?.();
  await page.mouse.up();
}

export async function startBattle(page, opponent, rules = 'bonepile', armies = []) {
  await page.goto('#/play');
  await page.getByLabel('Rules', { exact: true }).selectOption(rules);
  for (const [place, label] of armies.entries())
    await page.getByLabel(['Your army', 'Their army'][place]).selectOption({ label });
  await page.getByLabel('Opponent').selectOption(opponent);
  await press(page, 'Start the battle');
  await expect(prompt(page)).toBeVisible();
}

/** Asks one of the server's routes, as its host. */
export async function ask(server, route, body) {
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(new URL(`/api/${route}`, server.address), request);
  const answer = await response.json();
  expect(response.status, answer.message).toBe(200);
  return answer;
}

/** Opens a game in which side a's unit stands at 36, 10 and side b's stands `gap` inches ahead. `more` are other units. */
export async function openPosition(
  page,
  server,
  { rules, a, b, gap, more = [], opponent = 'screen', real_dice = false },
) {
  const units = [['a', a, [36, 10]], ['b', b, [36, 10 + gap]], ...more].map(([side, line, at]) => ({
    side,
    line,
    at,
    facing: side === 'a' ? 0 : 180,
  }));
  const position = { rules: { name: rules }, names: ['Blue', 'Orange'], units, terrain: [] };
  const { id } = await ask(server, 'positions/start', {
    position,
    seating: { opponent, real_dice, owners_roll: true },
  });
  await page.goto(`#/game?id=${id}`);
  await expect(prompt(page)).toBeVisible();
}

export async function dropFile(page, zone, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await zone.dispatchEvent('drop', { dataTransfer });
}

/** Fails on any serious fault of accessibility in the page as it stands. */
export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact));
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(' ')}`)).toEqual([]);
}

export const labelled = (place, name) => place.getByLabel(name, { exact: true });
export const region = (page, name) => page.getByRole('region', { name, exact: true });
export const goTo = (page, name) => page.getByRole('navigation').getByRole('link', { name, exact: true }).click();

/** The headline, once it is that of the question as it now stands. */
export async function headline(page) {
  await expect(page.locator('.headline')).toHaveAttribute('data-state', 'fresh');
  return page.locator('.headline .gist').textContent();
}

export async function keepCatalogue(server, name, text) {
  await ask(server, 'catalogues/add', { name, text });
  server.write(name, text);
}

/** In the open list of units. */
export async function pickFrom(page, from, name) {
  const list = page.getByRole('dialog');
  await labelled(list, 'From').selectOption({ label: from });
  await list
    .locator('.offers button')
    .filter({ has: page.getByText(name, { exact: true }) })
    .first()
    .click();
}

/** Returns the text of the file that a button gives. */
export async function downloaded(page, name) {
  const [file] = await Promise.all([page.waitForEvent('download'), press(page, name)]);
  return readFileSync(await file.path(), 'utf8');
}

export { expect };
