import {
  Server,
  downloaded,
  dropFile,
  expect,
  expectAccessible,
  goTo,
  headline,
  keepCatalogue,
  labelled,
  pickFrom,
  press,
  region,
  test,
} from './kit.js';
import { GAME, MILLERS, millers } from './millers.js';

const PROFILE = 'M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7';
const percent = (chance) => `${(100 * chance).toFixed(1)}%`;
const card = (page, name) => region(page, `Unit ${name}`);
const result = (page) => region(page, 'Result');

async function choose(page, side, from, name) {
  await press(card(page, side), 'Choose…');
  await pickFrom(page, from, name);
  await expect(card(page, side).locator('.unit-name').first()).toHaveText(name);
}

async function type(page, side, line) {
  const unit = card(page, side);
  if (!(await labelled(unit, 'Its line').isVisible())) await unit.getByText('As one line').click();
  await labelled(unit, 'Its line').fill(line);
  await press(unit, 'Use this line');
  await headline(page);
}

test.beforeEach(async ({ page, server }) => {
  for (const [name, text] of Object.entries(MILLERS)) await keepCatalogue(server, name, text);
  await page.goto('#/odds?rules=8th');
  await headline(page);
});

test('options, a character, a challenge and an ally give the odds of the terminal, also to one who lacks the catalogue', async ({
  page,
  server,
  context,
}, info) => {
  await choose(page, 'A', 'Millers', 'Millhands');
  await labelled(card(page, 'A'), 'Models').fill('20');
  await labelled(card(page, 'A'), 'Shield').check();
  await expect(card(page, 'A').locator('.facts')).toHaveText('120 points · infantry · 6+ save');
  await press(card(page, 'A'), 'Add a character');
  await pickFrom(page, 'Millers', 'Miller');
  const miller = region(page, 'Miller');
  await labelled(miller, 'Halberd').check();
  await labelled(miller, 'Great Weapon').check();
  await expect(miller.locator('.facts')).toContainText('46 points');
  await expect(labelled(miller, 'Halberd')).not.toBeChecked();
  const b = `Men, 25 models, ${PROFILE}, champion`;
  await type(page, 'B', b);
  await press(page, 'Miller challenges');
  await press(page, 'Add an ally of B at the flank of A');
  await pickFrom(page, 'Border Guard', 'Spearmen');
  await expect(region(page, 'Ally of B, at the flank')).toBeVisible();

  const a = 'Millers.cat#Millhands, 20 models, shield, with (Millers.cat#Miller, great weapon)';
  const terms = ['--charger', 'a', '--order', 'Miller challenge', '--b-ally', 'flank: border-guard#Spearmen'];
  const { end } = server.run('odds', a, b, ...terms, '--rules', '8th', '--seed', '1');
  const own = await headline(page);
  expect(own).toContain(percent(end.a_wins));
  await expectAccessible(page);

  const elsewhere = new Server(info.outputPath('elsewhere'));
  await elsewhere.start();
  try {
    const other = await context.newPage();
    await other.goto(new URL(new URL(page.url()).hash, elsewhere.address).href);
    expect(await headline(other)).toBe(own);
    await expect(other.getByRole('alert')).toContainText('You lack the catalogue of Millhands');
  } finally {
    await elsewhere.kill();
  }
});

test('a blank unit needs a troop type, a choice replaces what it excludes, and an error marks its field', async ({
  page,
}) => {
  const unit = card(page, 'A');
  await press(unit, 'Choose…');
  await press(page, 'A blank unit');
  await expect(labelled(unit, 'Troop type')).toHaveAttribute('aria-invalid', 'true');
  await expect(page.locator('.headline')).toContainText('Out of date');
  await labelled(unit, 'Troop type').selectOption('infantry');
  await expect(labelled(unit, 'M')).toHaveAccessibleDescription(/Fill in its M/);
  for (const [stat, value] of Object.entries({ M: 6, WS: 3, S: 4, T: 4, W: 3, I: 2, A: 3, Ld: 7 }))
    await labelled(unit, stat).fill(String(value));
  await expect(unit).toContainText('usually monstrous infantry');
  for (const weapon of ['halberd', 'great weapon']) {
    await labelled(unit, 'Weapon, armour or rule').selectOption(weapon);
    await press(unit, 'Add');
    await expect(unit.locator('.chip input')).toHaveValue(weapon);
  }
  await labelled(unit, 'Points').fill('300');
  await labelled(unit, 'Models').fill('6');
  await expect(unit.locator('.facts')).toContainText('180 points');

  await labelled(page, 'Inches to cover').fill('far');
  await expect(labelled(page, 'Inches to cover')).toHaveAccessibleDescription(/number of inches/);
  await expectAccessible(page);
});

test('the engagement, aimed attacks and a swap are those of the terminal', async ({ page, server }) => {
  const [a, b] = [`Orcs, 20 models, ${PROFILE}`, `Archers, 10 models, ${PROFILE}, bow, champion`];
  await type(page, 'A', a);
  await type(page, 'B', b);
  await press(page, '+ B shoots');
  await labelled(page, 'From, in inches').fill('20');
  await labelled(page, 'Inches to cover').fill('11');
  await labelled(page, 'Stand and shoot').check();
  await page.getByText('Challenges and aimed attacks').click();
  await press(page, 'Orcs → Archers champion');
  await page.getByText('More', { exact: true }).click();
  await labelled(page, 'B stands in').selectOption('wood');
  const terms = ['--before', 'b shoots from 20', '--distance', '11', '--stand-and-shoot', '--b-in', 'wood'];
  const { end } = server.run(
    'odds',
    a,
    b,
    '--charger',
    'a',
    '--order',
    'Orcs attack Archers champion',
    ...terms,
    '--rules',
    '8th',
  );
  expect(await headline(page)).toContain(`Orcs win ${percent(end.a_wins)}`);
  await press(page, 'Swap A and B');
  expect(await headline(page)).toContain(`Orcs win ${percent(end.a_wins)}`);
  await expect(labelled(page, 'Who charges')).toHaveValue('b');
  await expect(labelled(page, 'A stands in')).toHaveValue('wood');
});

test('a sweep, a whole army and the best buy are answered, and a report is saved', async ({ page }) => {
  await press(page, 'Sweep');
  expect(await headline(page)).toContain('win most often with');
  await expect(result(page).locator('figure svg')).toHaveCount(2);
  await labelled(page, 'Widths, as 5,7,10').fill('wide');
  await expect(labelled(page, 'Widths, as 5,7,10')).toHaveAttribute('aria-invalid', 'true');
  await expect(region(page, 'Terms')).not.toContainText('--');

  await press(page, 'Against an army');
  await labelled(page, 'Against').selectOption('Border Guard');
  await expect(result(page)).toContainText('Lancers');
  expect(await downloaded(page, 'Save this report')).toContain('Lancers');

  await press(page, 'Combat');
  await choose(page, 'A', 'Millers', 'Miller');
  // Armour is of no use against this Strength, and a great weapon is over the budget.
  await type(page, 'B', 'Brute, M4 WS3 S6 T5 W3 I1 A1 Ld10');
  await press(page, 'Best buy');
  await labelled(page, 'Against').selectOption('');
  await labelled(page, 'Most points, with what it has already').fill('44');
  await press(page, 'Find the best buy');
  expect(await headline(page)).toMatch(/at 42 points: Halberd/);
  await result(page).getByRole('button', { name: 'Use it' }).first().click();
  await expect(labelled(card(page, 'A'), 'Halberd')).toBeChecked();
});

test('an ignored rule is defined where it is shown, with the odds before and after', async ({ page }) => {
  await choose(page, 'A', 'Millers', 'Millhands');
  await type(page, 'B', `Men, 10 models, ${PROFILE}`);
  await labelled(page, 'Who charges').selectOption('none');
  // Two equal units, of which neither charges, win equally often.
  expect(await headline(page)).toContain('Millhands win 50.0%');
  await press(result(page), 'Define Flour in the Eyes');
  const form = page.getByRole('dialog');
  await expect(form).toContainText('They are hard to hit');
  await expect(form.getByRole('button', { name: 'Keep and use' })).toBeDisabled();
  await press(form, 'Add an effect');
  await labelled(form, 'Effect').selectOption('to_be_hit');
  const toml = labelled(form, 'The same in TOML');
  await expect(toml).toHaveValue(/to_be_hit = -1/);
  await expect(form.locator('.preview')).toHaveText(/Before: Millhands win 50\.0%.*After: Millhands win [67]\d/);
  await toml.fill('[special.flour-in-the-eyes]\neffects = [{ wrd = 4 }]');
  await expect(toml).toHaveAccessibleDescription(/Line 2.*wrd/);
  await expect(form.getByRole('button', { name: 'Keep and use' })).toBeDisabled();
  await toml.fill('[special.flour-in-the-eyes]\neffects = [{ ward = 4 }]');
  await expect(labelled(form, 'Effect')).toHaveValue('ward');
  await expect(form.locator('.preview')).not.toHaveClass(/stale/);
  await expectAccessible(page);
  await press(form, 'Keep and use');
  await expect(card(page, 'A').locator('.facts')).toContainText('4+ ward');
  await expect(labelled(page, 'Rules')).toHaveValue('Our 8th edition');
  await expect(result(page)).not.toContainText('Ignored');
});

test('a question outlasts a change of tab or of rules, Back and a reload', async ({ page }) => {
  await choose(page, 'A', 'Millers', 'Millhands');
  await labelled(card(page, 'A'), 'Models').fill('23');
  const own = await headline(page);
  const steps = [
    () => page.reload(),
    () =>
      goTo(page, 'Rules')
        .then(() => labelled(page, 'Search').waitFor())
        .then(() => page.goBack()),
    () =>
      goTo(page, 'Armies')
        .then(() => region(page, 'The army').waitFor())
        .then(() => goTo(page, 'Odds')),
    async () => {
      await labelled(page, 'Rules').selectOption('battlesystem');
      await expect(labelled(card(page, 'A'), 'AD')).toBeVisible();
      await expect(labelled(page, 'Ld of a general near A')).toHaveCount(0);
      await headline(page);
      await labelled(page, 'Rules').selectOption('8th');
    },
  ];
  for (const step of steps) {
    await step();
    await expect(labelled(card(page, 'A'), 'Models')).toHaveValue('23');
    expect(await headline(page)).toBe(own);
  }
});

test('only what the rules have is offered, and charts side by side share a scale', async ({ page }) => {
  await expect(labelled(page, 'Models of A lapping round')).toHaveCount(0);
  await labelled(page, 'Side by side with').selectOption('4th');
  await expect(page.locator('.losses')).toHaveCount(4);
  const labels = await page
    .locator('.losses svg')
    .evaluateAll((all) => all.map((svg) => [...svg.querySelectorAll('text')].map((text) => text.textContent).join()));
  expect(new Set(labels).size).toBe(1);
  await labelled(page, 'Rules').selectOption('4th');
  await expect(labelled(page, 'Models of A lapping round')).toHaveCount(1);
});

test('a slow answer leaves the old one marked as stale', async ({ page }) => {
  await page.route('**/api/odds/fight', () => {});
  await labelled(card(page, 'A'), 'S').fill('5');
  await expect(page.locator('.headline')).toContainText('Working');
  await expect(page.locator('.headline .gist')).toHaveCSS('opacity', '0.5');
});

test('an address of the first release opens, and unknown rules are told of', async ({ page, server }) => {
  const unit = (side, name, more) =>
    `${side}.name=${name}&${side}.models=20&${side}.wide=5&${side}.has=${more}&${PROFILE.split(' ')
      .map((stat) => `${side}.${stat.replace(/\d/, '=$&')}`)
      .join('&')}`;
  const question = `ask=fight&charger=b&arc=flank&${unit('a', 'Orcs', 'shield')}&${unit('b', 'Men', 'halberd%2C+standard')}`;
  await page.goto(`#/odds?rules=4th&${question}`);
  await expect(labelled(card(page, 'A'), 'Name')).toHaveValue('Orcs');
  const lines = [`Orcs, 20 models, ${PROFILE}, shield`, `Men, 20 models, ${PROFILE}, halberd, standard`];
  const { end } = server.run('odds', ...lines, '--charger', 'b', '--arc', 'flank', '--rules', '4th');
  expect(await headline(page)).toContain(`Men win ${percent(end.b_wins)}`);
  await page.goto(`#/odds?rules=9th&${question}`);
  await expect(page.getByRole('alert')).toContainText('no rules called “9th”');
});

test('a name that holds HTML stays text', async ({ page }) => {
  const name = '<img src=x onerror=alert()><b>Bold</b>';
  await dropFile(page, card(page, 'A'), 'Millers.cat', millers(name.replaceAll('<', '&lt;')));
  await expect(page.getByRole('dialog')).toContainText('Kept 1 file');
  await dropFile(page, page.getByRole('dialog').getByRole('status'), 'Game.gst', GAME);
  await press(page, 'Close');
  await choose(page, 'A', 'Millers', name);
  await expect(result(page)).toContainText(name);
  await expect(page.locator('main img')).toHaveCount(0);
});

test('a phone shows a fight and a shot without scrolling sideways, and numbers have a keypad', async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 740 });
  await page.emulateMedia({ colorScheme: 'dark' });
  const rolls = page.locator('h3:has-text("Rolls needed") + .scroll').first();
  expect(await rolls.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
  await expect(labelled(card(page, 'A'), 'Models')).toHaveAttribute('inputmode', 'numeric');
  await expect(page.locator('.headline')).toBeInViewport();
  await choose(page, 'A', 'Border Guard', 'Old Thunder');
  await press(page, 'Shooting');
  await expect(result(page)).toContainText('misfire');
  await expect(result(page).locator('figure svg')).toHaveCount(2);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(390);
  await headline(page);
  await expectAccessible(page);
});
