// Whole battles, with no typed order.

import { atOnce, expect, expectAccessible, middle, piece, prompt, region, startBattle, test } from './kit.js';
import { Player, keepRealLists } from './player.js';

/** Each side's awards add up to its score in the bar. */
async function expectAnAccount(page) {
  for (const side of ['a', 'b']) {
    const cells = region(page, 'The result').locator(`.side-${side} table`).first().locator('td:last-child');
    const [total, ...awards] = (await cells.allTextContents()).map(Number).toReversed();
    expect(awards.reduce((sum, points) => sum + points, 0)).toBeCloseTo(total);
    await expect(page.locator(`.bar .of-${side} b`)).toHaveText(`${total} VP`);
  }
}

for (const rules of ['bonepile', '8th', '4th', 'battlesystem']) {
  test(`a battle under ${rules} rules is played to its end with the mouse`, async ({ page }) => {
    await startBattle(page, 'scripted', rules);
    const did = await new Player(page).playOut();
    expect(Math.min(did.deployed, did.moved)).toBeGreaterThan(0);
    await expectAnAccount(page);
  });
}

test('two real lists fight with their items and lores, and the battle is reviewed', async ({ page, server }) => {
  const armies = await keepRealLists(server);
  test.skip(!armies, 'It needs the shared catalogues.');
  await startBattle(page, 'scripted', '8th', armies);
  const did = await new Player(page).playOut();
  expect(Math.min(did.cast, did.dispelled, did.used, did.shot)).toBeGreaterThan(0);
  await expectAnAccount(page);
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Review the battle' }).click();
  await expect(page.locator('.bar .army b')).toHaveText(['0 VP', '0 VP']);
  await expect(page.getByRole('heading', { name: 'The dice' })).toBeVisible({ timeout: 120_000 });
  await expect(region(page, 'Who was winning')).toContainText('The orders that cost most');
  await page.getByLabel('Go to').selectOption({ index: 4 });
  await expect(page.locator('.steps')).toContainText('Turn 2');
  await expectAccessible(page);
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true });

  test('a battle is played by touch, with labels that can be read and never overprint', async ({ page }) => {
    await startBattle(page, 'scripted', '8th');
    const player = new Player(page, { byTouch: true });
    while (!/remaining moves/.test(await prompt(page).textContent())) {
      await expect(prompt(page)).not.toHaveText(/Waiting|Watching/);
      if (!/remaining moves/.test(await prompt(page).textContent()))
        await player.decide(await prompt(page).textContent());
    }
    const boxes = await page
      .locator('.label rect')
      .evaluateAll((all) => all.map((own) => own.getBoundingClientRect().toJSON()));
    expect(boxes.length).toBeGreaterThan(10);
    for (const [place, one] of boxes.entries()) {
      expect(one.height).toBeGreaterThan(12);
      const isApart = (other) =>
        one.right <= other.left + 1 ||
        other.right <= one.left + 1 ||
        one.bottom <= other.top + 1 ||
        other.bottom <= one.top + 1;
      expect(boxes.slice(place + 1).every(isApart)).toBe(true);
    }
    // A tap that misses a unit by half a finger still finds it.
    const [x, y] = await middle(piece(page, 'Raiders'));
    await page.touchscreen.tap(x, y + 25);
    await expect(page.getByRole('button', { name: 'Raiders', pressed: true })).toBeAttached();

    await page.setViewportSize({ width: 800, height: 390 });
    await expect.poll(async () => (await page.locator('.felt').boundingBox()).height).toBeGreaterThan(250);
    await page.setViewportSize({ width: 390, height: 800 });
    expect((await player.playOut()).moved).toBeGreaterThan(0);
  });
});

test('two browsers play a battle, each from its own edge, across a restart', async ({ page, browser, server }) => {
  await startBattle(page, 'friend', '8th');
  const friend = await (await browser.newContext()).newPage();
  await friend.addInitScript(atOnce);
  await friend.goto(await page.getByLabel('Your friend’s link').inputValue());
  await expect(friend.getByRole('link', { name: 'Games' })).toBeHidden();
  await friend.getByRole('link', { name: 'Rules', exact: true }).click();
  await friend.getByRole('link', { name: 'Your game' }).click();
  await expect(prompt(friend)).toBeVisible();

  const players = [page, friend].map((own) => new Player(own));
  const versions = () => Promise.all([page, friend].map((own) => own.locator('.game').getAttribute('data-version')));
  const words = () => Promise.all([page, friend].map((own) => prompt(own).textContent()));
  const isDue = (text) => !/Waiting for|Watching/.test(text);
  for (let hasRestarted = false; ;) {
    await expect
      .poll(async () => new Set(await versions()).size === 1 && (await words()).some(isDue), { intervals: [20] })
      .toBe(true);
    const now = await words();
    if (now.every((text) => /battle is over/.test(text))) break;
    if (!hasRestarted && /Turn 2/.test(await page.locator('.steps').textContent())) {
      for (const [own, name] of [
        [page, 'Raiders'],
        [friend, 'Spearmen'],
      ])
        expect((await middle(piece(own, name)))[1]).toBeGreaterThan(350);
      await server.kill();
      await expect(friend.locator('.status')).toContainText('does not answer');
      await server.start(new URL(server.address).port);
      for (const own of [page, friend]) await expect(own.locator('.status')).toContainText('answers again');
      hasRestarted = true;
    }
    await players[now.findIndex(isDue)].decide(now.find(isDue));
  }
  expect(await friend.getByRole('log').textContent()).toBe(await page.getByRole('log').textContent());
  await friend.context().close();
});
