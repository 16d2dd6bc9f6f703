// The parts of a battle, each in a small position.

import {
  act,
  ask,
  drag,
  expect,
  expectAccessible,
  labelled,
  middle,
  openPosition,
  pickFrom,
  piece,
  press,
  prompt,
  region,
  spot,
  startBattle,
  test,
} from './kit.js';
import { decision, goOn } from './player.js';

const PROFILE = 'M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7';
const WARHAMMER = { a: `Orcs, 20 models, ${PROFILE}`, b: `Men, 20 models, ${PROFILE}` };
const BATTLESYSTEM = {
  a: 'Orcs, 12 models, 6 wide, AD8 AR7 Hits1 ML20 MV9',
  b: 'Men, 12 models, 6 wide, AD6 AR7 Hits1 ML12 MV9, long bow',
};

const status = (page) => page.locator('.status');
const log = (page) => page.getByRole('log');
const dragOnto = async (page, unit, target) =>
  drag(page, await middle(piece(page, unit)), await middle(piece(page, target)));
const goToStep = (page, step) => goOn(page, (words) => words.includes(step));

for (const [rules, units] of Object.entries({
  bonepile: WARHAMMER,
  '8th': WARHAMMER,
  '4th': WARHAMMER,
  battlesystem: BATTLESYSTEM,
})) {
  test(`a charge, its reaction and the combat's card under ${rules} rules`, async ({ page, server }) => {
    await openPosition(page, server, { rules, ...units, gap: 5 });
    await piece(page, 'Orcs').click();
    await piece(page, 'Men').hover();
    // Movement 4 and the least of dice cover 5 inches, as does any fixed charge.
    await expect(status(page)).toContainText(/Reach 100%\. Win \d/);
    await act(page, () => dragOnto(page, 'Orcs', 'Men'));
    await expect(status(page).locator('.fault')).toHaveCount(0);
    const reaction = rules === 'battlesystem' ? 'Men shoot Orcs' : 'Men hold';
    await goOn(page, () => page.getByRole('button', { name: reaction }).isVisible());
    await act(page, () => press(page, reaction));
    await goOn(page, () => page.locator('.combat').count());
    await expect(page.locator('.combat .strike').first()).toContainText(/at (Men|Orcs): \d+ attacks/);
    await expect(page.locator('.combat .die').first()).toBeAttached();
    const line = log(page).locator('.turn[open] .outcome').last();
    await line.locator('summary').click();
    await line.locator('a.rule').first().click();
    await expect(page.getByRole('dialog').locator('article')).toHaveCount(1);
  });
}

test('a drag shows its cost, its danger and the rule that stops it, and is one undo', async ({ page, server }) => {
  await openPosition(page, server, { rules: '8th', ...WARHAMMER, gap: 17 });
  // The second click would have ended movement too.
  await act(page, () => page.getByRole('button', { name: 'End charges' }).dblclick());
  await expect(page.locator('.due')).toContainText('Yet to move: Orcs.');
  const [from, before] = [await spot(page, 36, 9), await middle(piece(page, 'Orcs'))];
  await drag(page, from, await spot(page, 36, 12.4), async () => {
    await expect(status(page)).toContainText(/3\.\d+" spent, 0\.\d+" left/);
    // They are then 14 inches off, and need 10 or more on 2D6.
    await expect(status(page)).toContainText('Men 16.7%');
    await expect(page.locator('.threat')).toHaveCount(1);
    await page.keyboard.press('Escape');
  });
  // This is a march declared, a wheel and an advance.
  await act(page, async () => drag(page, from, await spot(page, 38.5, 15)));
  await expect(log(page)).toContainText(/wheel.*march/s);
  await act(page, () => press(page, 'Undo'));
  expect((await middle(piece(page, 'Orcs')))[1]).toBeCloseTo(before[1]);
  await expect(log(page)).not.toContainText('march');
  await expect(prompt(page)).toContainText('remaining moves');
  await drag(page, from, await spot(page, 36, 22), async () => {
    await expect(status(page).locator('.fault a.rule')).toContainText('8th.movement');
    await page.keyboard.press('Escape');
  });
  await press(page, 'Ruler');
  await drag(page, await spot(page, 10, 10), await spot(page, 13, 14));
  await expect(status(page)).toContainText('5.0"');
});

test('several units move by one drag', async ({ page, server }) => {
  await openPosition(page, server, {
    rules: '8th',
    ...WARHAMMER,
    gap: 30,
    more: [['a', `Goblins, 10 models, ${PROFILE}`, [20, 10]]],
  });
  await goToStep(page, 'remaining moves');
  await press(page, 'Several');
  for (const name of ['Orcs', 'Goblins']) await piece(page, name).click();
  await act(page, async () => drag(page, await spot(page, 36, 9), await spot(page, 36, 12)));
  await expect(page.locator('.mark.trail:not(.head)')).toHaveCount(2);
});

test('the enemy’s turn is played, paused, stepped and skipped, and leaves its trails and a summary', async ({
  page,
  server,
}) => {
  const archers = ['b', `Archers, 10 models, ${PROFILE}, bow`, [20, 25]];
  await openPosition(page, server, {
    rules: '8th',
    a: WARHAMMER.a,
    b: `Men, 40 models, ${PROFILE}`,
    gap: 30,
    more: [archers],
    opponent: 'scripted',
  });
  await goToStep(page, 'combat');
  await page.getByLabel('Speed').selectOption('Slow');
  await press(page, 'Pause');
  const [, before] = await middle(piece(page, 'Men'));
  await press(page, 'End turn');
  await expect(prompt(page)).toHaveText('Paused');
  expect((await middle(piece(page, 'Men')))[1]).toBe(before);
  await expect(async () => {
    await press(page, 'Step');
    await expect(status(page)).toContainText(/Men (march|move)/, { timeout: 200 });
  }).toPass({ intervals: [0] });
  await press(page, 'Play');
  await page
    .getByRole('button', { name: 'Skip' })
    .click({ timeout: 1000 })
    .catch(() => {});
  await expect(prompt(page)).toContainText('Blue: Your orders');
  await expect(region(page, 'The turn in short')).toContainText(/Men.* moved.*Archers shot at Orcs/s);
  await expect(page.locator('.mark.trail').first()).toBeAttached();
  await expect(page.locator('.mark.shot').first()).toBeAttached();
  await log(page)
    .getByText(/Archers shoot at Orcs/)
    .hover();
  await expect(page.locator('.piece.pointed')).toHaveCount(2);
  await expectAccessible(page);
});

test('an army is laid out with one button, adjusted, and conceded, and a double click starts one game', async ({
  page,
  server,
}) => {
  await page.goto('#/play');
  await labelled(page, 'Scenario').selectOption('');
  await page.getByLabel('Opponent').selectOption('scripted');
  await page.getByRole('button', { name: 'Start the battle' }).dblclick();
  await expect(prompt(page)).toBeVisible();
  await goOn(page, () => page.getByRole('button', { name: 'Deploy everything' }).count());
  await press(page, 'Deploy everything');
  const to = await spot(page, 20, 2.5);
  await drag(page, await middle(piece(page, 'Thralls')), to);
  const distance = async () => Math.hypot(...(await middle(piece(page, 'Thralls'))).map((own, axis) => own - to[axis]));
  await expect.poll(distance).toBeLessThan(4);
  await press(page, 'Deploy as shown');
  await expect(page.locator('.roll-call').first().locator('.waiting')).toHaveCount(0);
  await decision(page);
  expect(await distance()).toBeLessThan(4);
  page.once('dialog', (question) => question.accept());
  await press(page, 'More');
  await press(page, 'Concede');
  await expect(prompt(page)).toContainText('Ash Horde conceded');
  expect(await ask(server, 'games/list', {})).toHaveLength(1);
});

test('units are deployed one at a time by tapping, and a character joins by a tap', async ({ page, server }) => {
  const army = (name, units) => ({ name: `${name}.toml`, text: `name = "${name}"\nunits = ${JSON.stringify(units)}` });
  const armies = [army('Blue', [WARHAMMER.a, `Boss, character, ${PROFILE}`]), army('Orange', [WARHAMMER.b])];
  const { id } = await ask(server, 'games/new', { rules: { name: '8th' }, armies, seating: { opponent: 'scripted' } });
  await page.goto(`#/game?id=${id}`);
  for (const name of ['Orcs', 'Boss']) {
    await expect(prompt(page)).toContainText('Blue: Your orders for deployment');
    await press(page, name);
    await act(page, async () => page.mouse.click(...(await spot(page, 30, 6))));
  }
  await expect(log(page)).toContainText(/Boss joins Orcs/);
});

test('a shot shows its losses, and a machine in 4th asks for the guess', async ({ page, server }) => {
  const gun = ['a', `Gun, cannon, 3 crew, ${PROFILE}`, [30, 4]];
  await openPosition(page, server, {
    rules: '4th',
    a: `Orcs, 10 models, 10 wide, ${PROFILE}, bow`,
    b: WARHAMMER.b,
    gap: 10,
    more: [gun],
  });
  await goToStep(page, 'shooting');
  await piece(page, 'Orcs').click();
  await piece(page, 'Men').hover();
  await expect(status(page)).toContainText(/Men, 10" away. Expect 2\.\d models lost/);
  await dragOnto(page, 'Gun', 'Men');
  await expect(labelled(page, 'Shoot Men: guess')).toBeFocused();
  await page.keyboard.type('12');
  await act(page, () => page.keyboard.press('Enter'));
  await expect(log(page)).toContainText('Gun fires');
});

test('real dice are asked of their owner, by buttons or a count, and none is lost', async ({ page, server }) => {
  const b = `Men, 20 models, ${PROFILE}, heavy armour`;
  await openPosition(page, server, { rules: '8th', a: `Orcs, 3 models, ${PROFILE}, bow`, b, gap: 10, real_dice: true });
  await goToStep(page, 'shooting');
  await act(page, () => dragOnto(page, 'Orcs', 'Men'));
  await expect(prompt(page)).toHaveText('Blue: your roll');
  await expect(region(page, 'Real dice')).toContainText('Roll 3D6. The number needed is 4.');
  for (const face of ['5', '5']) await press(page, face);
  await page.reload();
  await press(page, '1');
  await expectAccessible(page);
  await act(page, () => press(page, 'Use these'));
  await labelled(page, 'Or just the successes').fill('2');
  await act(page, () => press(page, 'Use this count'));
  await expect(prompt(page)).toHaveText('Orange: your roll');
  await labelled(page, 'Or type the faces').fill('6 1');
  await act(page, () => press(page, 'Use these'));
  await expect(log(page)).toContainText('Men lose 1 wound: 19 models left.');
  await expect(log(page).locator('p .real')).toHaveCount(3);
});

test('a question is left to its usual answer', async ({ page, server }) => {
  await openPosition(page, server, { rules: '8th', ...WARHAMMER, gap: 30 });
  await press(page, 'More');
  await page.getByLabel('nothing to do').check();
  await press(page, 'Close');
  await expect(prompt(page)).toContainText('Blue: Your orders for remaining moves');
  await press(page, 'End movement');
  await expect(prompt(page)).toContainText('Orange: Your orders for remaining moves');
});

test('a position is set up by hand, and the referee is asked about it', async ({ page }) => {
  await page.goto('#/play');
  await page.getByRole('link', { name: 'set up a position' }).click();
  await press(page, 'Add a blue unit');
  await pickFrom(page, 'Border Guard', 'Halberdiers');
  await press(page, 'Add an orange unit');
  await pickFrom(page, 'Ash Horde', 'Thralls');
  await drag(page, await middle(piece(page, 'Thralls')), await spot(page, 36, 17));
  await press(page, 'Ask the referee');
  await expect(page.getByRole('alert')).toContainText('overlaps');
  await labelled(page, 'From the bottom').fill('23');
  await labelled(page, 'Add terrain').selectOption('wood');
  await expectAccessible(page);
  await press(page, 'Ask the referee');
  await expect(prompt(page)).toContainText('Blue: Your orders');
  await expect(page.locator('.terrain')).toHaveCount(1);
  await piece(page, 'Halberdiers').click();
  await piece(page, 'Thralls').hover();
  await expect(status(page)).toContainText('5" away. Reach 100%');
});

test('a game outlasts a reload, and is resumed from the list', async ({ page }) => {
  await startBattle(page, 'screen');
  await press(page, 'Deploy everything');
  await act(page, () => press(page, 'Deploy as shown'));
  const [story, place] = [
    await log(page).textContent(),
    await page.locator('.piece').first().getAttribute('transform'),
  ];
  await page.reload();
  await expect(log(page)).toHaveText(story);
  await page.getByRole('link', { name: 'Games' }).click();
  await page.getByRole('link', { name: 'Resume' }).click();
  await expect(page.locator('.piece')).toHaveAttribute('transform', place);
});

test('a charge is given with the keyboard alone', async ({ page, server }) => {
  await openPosition(page, server, { rules: '8th', ...WARHAMMER, gap: 5 });
  const reach = async (words) => {
    for (let tabs = 0; (await page.evaluate('document.activeElement.textContent')) !== words; tabs++) {
      expect(tabs).toBeLessThan(60);
      await page.keyboard.press('Tab');
    }
    await page.keyboard.press('Enter');
  };
  await reach('Orcs');
  await act(page, () => reach('Charge Men'));
  await act(page, () => reach('Men hold'));
  await expect(log(page)).toContainText(/Men hold/);
});

test('a wizard drinks a potion, and casts by spell, target and dice', async ({ page, server }) => {
  const a = `Mage, character, ${PROFILE}, level 2 wizard, spells (fireball), potion of strength`;
  await openPosition(page, server, { rules: '8th', a, b: WARHAMMER.b, gap: 20 });
  const drink = page.getByRole('button', { name: /use potion of strength/ });
  await goOn(page, () => drink.isVisible());
  await act(page, () => drink.click());
  await expect(log(page)).toContainText('Mage uses potion of strength');
  await goToStep(page, 'Magic');
  await page.locator('.magic .spell').first().click();
  await expect(page.locator('.magic')).toContainText('cast on 5+');
  await expect(page.locator('.piece.target')).toHaveCount(1);
  // With +2 he needs 3 on the dice, and two sixes miscast.
  await act(page, () => press(page, '2 dice 97% miscast 3%'));
  await expect(log(page)).toContainText(/Mage .*fireball/);
});
