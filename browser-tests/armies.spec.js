import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import {
  downloaded,
  dropFile,
  expect,
  expectAccessible,
  goTo,
  keepCatalogue,
  labelled,
  pickFrom,
  press,
  region,
  test,
} from './kit.js';
import { GAME, MILLERS, millers } from './millers.js';

const LINE = 'Millhands, 20 models, M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7, 90 points, ignored (Flour in the Eyes)';
const unit = (page, name) => page.getByRole('article', { name, exact: true });
const total = (page) => page.locator('.headline');

async function paste(page, text) {
  await press(page, 'Paste a list');
  await page.getByRole('dialog').getByRole('textbox').fill(text);
  await press(page, 'Read it');
}

async function withTheMillers(page, server) {
  for (const [name, text] of Object.entries(MILLERS)) await keepCatalogue(server, name, text);
  await page.goto('#/armies');
  await labelled(page, 'Rules').selectOption('8th');
}

test('the library says where to get catalogues, asks for a game system by name, and keeps a folder for every tab', async ({
  page,
  server,
  context,
}) => {
  await page.goto('#/armies');
  const library = region(page, 'Catalogues');
  await expect(library.getByRole('link', { name: 'BSData' })).toBeVisible();
  await expectAccessible(page);
  await dropFile(page, region(page, 'The army'), 'Millers.cat', millers());
  await expect(library).toContainText('Millers needs the game system “Warhammer Fantasy 8th ed”');
  mkdirSync(join(server.folder, 'download/inner'), { recursive: true });
  server.write('download/inner/Game.gst', GAME);
  server.write('download/README.md', 'Hello');
  await labelled(library, 'Add a folder…').setInputFiles(join(server.folder, 'download'));
  await expect(library).toContainText('2 files kept');
  await expect(library).not.toContainText('needs');

  const other = await context.newPage();
  await other.goto('#/odds');
  await press(region(other, 'Unit A'), 'Choose…');
  await labelled(other.getByRole('dialog'), 'From').selectOption({ label: 'Millers' });
  await expect(other.locator('.offers > *')).toHaveText([
    'Heroes',
    'Miller 40 points',
    'Core',
    'Millhands 10 models, 50 points',
  ]);
  await expectAccessible(other);
});

test('an army is built from a catalogue, checked, kept, exported, printed and played', async ({ page, server }) => {
  await withTheMillers(page, server);
  await labelled(page, 'Name of the army').fill('The Mill');
  await labelled(page, 'Points limit').fill('180');
  await press(page, 'Add units');
  for (const name of ['Millhands', 'Millhands', 'Miller']) await pickFrom(page, 'Millers', name);
  await press(page, 'Close');
  await expect(total(page)).toContainText('140 of 180 points');
  await press(page, 'Edit Miller');
  await labelled(page, 'Great Weapon').check();
  await expect(region(page, 'Points')).toContainText(/46 \(25\.6%\)/);
  await expect(region(page, 'Points').locator('.breaches')).toContainText('Heroes');
  await labelled(page, 'Halberd').check();
  await labelled(page, 'Heavy Armour').check();
  await labelled(page, 'Halberd').uncheck();
  await labelled(page, 'General').check();
  await labelled(page, 'Joins').selectOption({ index: 1 });
  await expect(total(page)).toHaveText(/144 of 180 points · not kept/);
  await expectAccessible(page);
  await press(page, 'Done Miller');
  await expect(unit(page, 'Miller')).toContainText('5+ save');
  await expect(unit(page, 'Millhands').first().getByRole('img')).toHaveAccessibleName('11 models, 5 wide and 3 deep');

  await unit(page, 'Millhands').last().getByRole('button', { name: 'Remove' }).click();
  await expect(total(page)).toContainText('94 of');
  await press(page, 'Undo');
  await expect(total(page)).toContainText('144 of');
  await page.reload();
  await expect(total(page)).toContainText('144 of 180 points');

  await press(page, 'Export');
  server.write('mill.toml', await downloaded(page, 'Army file'));
  expect(server.run('check', 'mill.toml', '--rules', '8th')).toMatchObject({ points: 144, breaches: [] });
  server.write('mill.txt', await downloaded(page, 'Text'));
  expect(server.run('check', 'mill.txt', '--catalogue', 'Millers.cat', '--rules', '8th').points).toBe(144);
  await press(page, 'Close');
  await press(page, 'Roster sheet');
  await page.emulateMedia({ media: 'print' });
  await expect(page.getByRole('dialog')).toContainText('44 points · infantry · 5+ save · with Millhands');
  await expect(page.locator('main')).toBeHidden();
  await page.emulateMedia({ media: 'screen' });
  await press(page, 'Close');

  await press(page, 'Keep this army');
  await expect(page.getByText('The Mill is kept')).toBeVisible();
  await goTo(page, 'Play');
  await page.getByLabel('Your army').selectOption({ label: 'The Mill (yours)' });
  await press(page, 'Start the battle');
  await expect(page.locator('.bar')).toContainText('The Mill');
});

test('a posted list and rows of a spreadsheet open in the same editor', async ({ page, server }) => {
  await withTheMillers(page, server);
  await paste(page, 'Miller, great weapon\n20 Millhands, shields');
  await expect(total(page)).toContainText('166 points');
  await press(page, 'Edit Millhands');
  await expect(labelled(page, 'Shield')).toBeChecked();

  page.on('dialog', (question) => question.accept());
  const rows = ['Name Models M WS BS S T W I A Ld Points Gear', 'Carters 20 4 3 3 3 3 1 3 1 7 90 Spears;Flour'];
  await paste(page, rows.join('\n').replaceAll(' ', '\t'));
  await expect(unit(page, 'Carters').locator('.ignored')).toContainText('Flour');
  await press(page, 'Edit Carters');
  await labelled(page, 'Models').fill('30');
  await expect(total(page)).toContainText('135 points');
});

test('a kept army follows a rule that is defined later, and another tab does not replace it unasked', async ({
  page,
  context,
}) => {
  const other = await context.newPage();
  for (const [tab, more] of [
    [other, ', spear'],
    [page, ''],
  ]) {
    await tab.goto('#/armies');
    await dropFile(tab, region(tab, 'The army'), 'mill.toml', `name = "The Mill"\nunits = ["${LINE}${more}"]`);
    if (tab === other) page.on('dialog', (question) => question.accept());
    await expect(unit(tab, 'Millhands')).toBeVisible();
  }
  await expect(unit(page, 'Millhands')).not.toContainText(/spear/i);
  await press(page, 'Keep this army');
  await expect(page.getByText('The Mill is kept')).toBeVisible();
  const [question] = await Promise.all([other.waitForEvent('dialog'), press(other, 'Keep this army')]);
  expect(question.message()).toContain('Replace it?');
  await question.dismiss();

  await press(page, 'Define Flour in the Eyes');
  await press(page, 'Add an effect');
  await labelled(page, 'Effect').selectOption('ward');
  await expect(page.locator('.preview:not(.stale)')).toContainText(/After: .*Millhands win/);
  await press(page, 'Keep and use');
  await expect(unit(page, 'Millhands')).toContainText('5+ ward');
  await expect(unit(page, 'Millhands')).not.toContainText(/spear|Ignored/i);
});
