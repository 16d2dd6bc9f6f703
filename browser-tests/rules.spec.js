import { downloaded, expect, expectAccessible, goTo, labelled, press, region, test } from './kit.js';

test('rules are found by a player’s words, with their source, and a ruling is drawn', async ({ page }) => {
  await page.goto('#/rules?rules=8th');
  await labelled(page, 'Search').fill('fleeing from a charge');
  await expect(page.locator('article', { hasText: 'charge.reaction' })).toContainText('Source:');
  await expect(page.locator('article', { hasText: 'weapon.halberd' })).toHaveCount(0);
  await expectAccessible(page);
  await page.goto('#/rules?rules=4th&q=run-down');
  await page.getByText('Ruling:').first().click();
  await expect(page.locator('.diagram > svg')).toBeVisible();
});

test('house rules change options, weapons and charts, and outlast a reload', async ({ page, server }) => {
  await page.goto('#/house-rules');
  await labelled(page, 'Start from').selectOption('8th');
  await labelled(page, 'Max rank bonus').fill('');
  await expect(labelled(page, 'Max rank bonus')).toHaveAccessibleDescription(/whole number/);
  await labelled(page, 'Max rank bonus').fill('1');
  await labelled(page, 'Steadfast').uncheck();
  await press(page, 'Weapons');
  await press(page, 'Change Halberd');
  await labelled(page, 'Value').fill('2');
  await expect(labelled(page, 'The same in TOML')).toHaveValue(/S = 2/);
  await expect(labelled(page, 'The same in TOML')).not.toHaveValue(/\+1 Strength/);
  await press(page, 'Use this');
  await press(page, 'Charts');
  await press(page, 'Change To wound');
  await labelled(page, 'Strength 3, Toughness 3').fill('9');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('from 2 to 6');
  await labelled(page, 'Strength 3, Toughness 3').fill('2');
  await expect(page.locator('.preview:not(.stale)')).toContainText('After:');
  await expectAccessible(page);
  await press(page, 'Use this');
  const changes = region(page, 'Your house rules').locator('.chip span');
  await expect(changes).toHaveCount(4);
  await page.reload();
  await expect(changes).toHaveText(['To wound', 'Max rank bonus', 'Steadfast', 'Halberd']);
  await expectAccessible(page);
  await press(page, 'Keep as house rules');
  server.write('club.toml', await downloaded(page, 'Export Our club'));

  const men = (name, more) => `${name}, 5 models, M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7${more}`;
  const { first_round } = server.run('odds', men('Reds', ', halberd'), men('Blues', ''), '--rules', 'club.toml');
  // Five attacks hit on 4+. Strength 5 wounds on 2+, and by the new chart so does Strength 3.
  for (const losses of [first_round.a_losses, first_round.b_losses]) expect(losses[0]).toBeCloseTo((1 - 5 / 12) ** 5);

  await goTo(page, 'Rules');
  await labelled(page, 'Rules').selectOption('Our club');
  await labelled(page, 'Search').fill('steadfast');
  await expect(page.locator('article').first()).toContainText('This rule is switched off.');
});

test('house rules that extend another file are imported', async ({ page, server }) => {
  await page.goto('#/house-rules');
  const club = server.write('club.toml', 'extends = "8th"\n[options]\nmax_rank_bonus = 1');
  await labelled(page, 'Import files…').setInputFiles([server.write('league.toml', 'extends = "club.toml"'), club]);
  await press(page, 'Edit league');
  await expect(labelled(page, 'Max rank bonus')).toHaveValue('1');
});

test('a comparison can be cancelled, outlasts a failed request, and is saved', async ({ page }) => {
  await page.goto('#/house-rules');
  await labelled(page, 'Max rank bonus').fill('1');
  await press(page, 'Keep as house rules');
  await expect(page.getByText('Our club is kept')).toBeVisible();
  await labelled(page, 'Battles under each').fill('10000');
  await press(page, 'Compare');
  await expect(page.getByRole('progressbar')).toBeVisible();
  await page.route('**/api/comparison/status', (route) => route.abort(), { times: 1 });
  await expect(page.getByRole('button', { name: 'Cancel' })).toBeHidden();
  await press(page, 'Look again');
  await press(page, 'Cancel');
  await expect(page.getByText('was cancelled')).toBeVisible();

  await labelled(page, 'Battles under each').fill('2');
  await press(page, 'Compare');
  await expect(region(page, 'The comparison')).toContainText('max_rank_bonus', { timeout: 200_000 });
  expect(await downloaded(page, 'Save this report')).toContain('max_rank_bonus');
});
