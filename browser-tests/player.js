// A player who uses only the page's buttons and the table, with the mouse or a finger.

import { existsSync, readFileSync } from 'node:fs';
import { act, ask, drag, expect, keepCatalogue, middle, piece, prompt } from './kit.js';

export const due = (page) => page.locator('.due').getByRole('button').first();
const CATALOGUES = new URL('../../shared/data/battlescribe/', import.meta.url);

/** Keeps the tests' lists of the Empire and the High Elves, with their catalogues. Returns their labels, if those are there. */
export async function keepRealLists(server) {
  if (!process.env.CI && !existsSync(CATALOGUES)) return null;
  for (const name of ['Warhammer Fantasy 8th ed.gst', 'Empire - 8thBRB_8thAB.cat', 'High Elves - 8thBRB_8thAB.cat'])
    await keepCatalogue(server, name, readFileSync(new URL(name, CATALOGUES), 'utf8'));
  const [rules, labels] = [{ name: '8th' }, []];
  for (const name of ['high-elves.toml', 'empire.toml']) {
    const text = readFileSync(new URL(`../crates/rankfile/tests/armies/${name}`, import.meta.url), 'utf8');
    const { army } = await ask(server, 'armies/open', { rules, file: { name, text } });
    labels.push(`${(await ask(server, 'armies/save', { rules, army })).name} (yours)`);
  }
  return labels;
}

/** Waits until there is something for this page to decide, and returns what. */
export async function decision(page) {
  await expect(prompt(page)).not.toHaveText(/Waiting for|Watching/);
  return prompt(page).textContent();
}

/** Takes the plainest choices until `isThere`. */
export async function goOn(page, isThere) {
  while (!(await isThere(await decision(page)))) await act(page, () => due(page).click());
}

export async function touchDrag(page, [x, y], [toX, toY]) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
  await touch('touchStart', { x, y });
  for (const share of [0.5, 1]) await touch('touchMove', { x: x + (toX - x) * share, y: y + (toY - y) * share });
  await touch('touchEnd');
  await session.detach();
}

export class Player {
  /** How often it has done each thing. */
  did = { deployed: 0, charged: 0, moved: 0, cast: 0, dispelled: 0, used: 0, shot: 0 };
  #tried = new Set();

  constructor(page, { byTouch = false } = {}) {
    this.page = page;
    this.byTouch = byTouch;
  }

  async press(locator) {
    if (!this.byTouch) return locator.click();
    // A second tap on the same spot just after an order is ignored, as a slip.
    await this.page.waitForTimeout(510);
    return locator.tap();
  }

  async #do(deed, locator) {
    if (!(await locator.count())) return false;
    await act(this.page, () => this.press(locator));
    this.did[deed] += 1;
    return true;
  }

  /** A unit that has an order to take, and has not been tried in this step. Only the first few are. */
  async #nextUnit(words) {
    const moment = `${await this.page.locator('.steps').textContent()} ${words}`;
    const chips = this.page.locator('.roll-call').first().locator('button:not(.idle)');
    const name = (await chips.allTextContents())
      .slice(0, /moves/.test(words) ? 2 : 3)
      .find((own) => !this.#tried.has(moment + own));
    this.#tried.add(moment + name);
    if (name) await this.press(chips.getByText(name, { exact: true }));
    return name;
  }

  async #move(name) {
    const { page } = this;
    const version = await page.locator('.game').getAttribute('data-version');
    const [x, y] = await middle(piece(page, name));
    const answered = page
      .waitForResponse((response) => response.url().endsWith('/give'), { timeout: 3000 })
      .catch(() => null);
    await (this.byTouch ? touchDrag : drag)(page, [x, y], [x, y - (this.byTouch ? 35 : 80)]);
    if (!(await answered)?.ok()) return;
    await expect(page.locator('.game')).not.toHaveAttribute('data-version', version);
    this.did.moved += 1;
  }

  /** Makes one decision. */
  async decide(words) {
    const { page } = this;
    const named = (name) => page.locator('.decisions').getByRole('button', { name }).first();
    if (await named('Deploy everything').count()) {
      await this.press(named('Deploy everything'));
      await expect(named('Deploy as shown')).toBeVisible();
      return this.#do('deployed', named('Deploy as shown'));
    }
    if (await page.locator('.magic .spell').count()) {
      await this.press(page.locator('.magic .spell').first());
      await this.press(page.locator('.targets button').first());
      return this.#do('cast', page.locator('.chosen .outlays button').last());
    }
    if (
      (await this.#do('dispelled', page.locator('.outlays button').last())) ||
      (await this.#do('used', named(/ use /)))
    )
      return;
    const unit = /Your orders for .*(charges|move|shooting)/.test(words) && (await this.#nextUnit(words));
    if (!unit) return act(page, () => this.press(due(page)));
    if (/move/.test(words)) return this.#move(unit);
    const form = page
      .locator('.own > form')
      .filter({ hasText: /^(Charge|Shoot)/ })
      .first();
    if (await form.locator('input:required').count()) await form.locator('input:required').fill('20');
    return this.#do(/charges/.test(words) ? 'charged' : 'shot', form.getByRole('button').first());
  }

  async playOut() {
    for (let words; !/battle is over/.test((words = await decision(this.page)));) await this.decide(words);
    return this.did;
  }
}
