// The main paths in Firefox. Playwright drives only a Firefox of its own, so Puppeteer drives the system's.

import { launch } from 'puppeteer-core';
import { expect, test } from './kit.js';
import { MILLERS } from './millers.js';
import { installed } from './programs.js';

test('in Firefox, an army is built and kept, its odds are asked, and a rule is defined and found', async ({
  server,
}) => {
  const browser = await launch({
    browser: 'firefox',
    executablePath: process.env.FIREFOX ?? installed('firefox-esr', 'firefox'),
  });
  try {
    const page = await browser.newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    await page.setViewport({ width: 1360, height: 1000 });
    const text = (selector) => page.$eval(selector, (element) => element.textContent).catch(() => '');
    const see = (selector, wanted) => expect.poll(() => text(selector)).toMatch(wanted);
    const press = (name, within = '') => page.locator(`${within} button::-p-text(${name})`).click();
    const labelled = (name) => page.locator(`[aria-label="${name}"]`);

    await page.goto(new URL('#/armies', server.address).href);
    const files = await page.waitForSelector('input[aria-label="Add catalogues…"]');
    await files.uploadFile(...Object.entries(MILLERS).map(([name, own]) => server.write(name, own)));
    await see('main', /2 files kept/);
    await press('Add units');
    await press('Millhands', '.offers');
    await press('Close');
    await labelled('Edit Millhands').click();
    await labelled('Shield').click();
    await see('.headline', /^60 points/);
    await press('Keep this army');
    await see('main', /My army is kept/);

    await page.locator('nav a[href="#/odds"]').click();
    await press('Choose…', '[aria-label="Unit A"]');
    await press('Millhands', '.offers');
    await see('.headline[data-state=fresh]', /Millhands win/);
    const before = await text('.gist');
    await labelled('Define Flour in the Eyes').click();
    await press('Add an effect');
    await see('.preview:not(.stale)', /After: .*Millhands win/);
    await press('Keep and use');
    await see('.results h2', /Our Bonepile/);
    const after = await text('.gist');
    expect(after).not.toBe(before);
    await page.reload();
    await see('.headline[data-state=fresh] .gist', after);

    await page.goto(new URL('#/rules?q=run+away', server.address).href);
    await see('.list', /flight\.flee/);
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});
