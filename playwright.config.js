import { defineConfig } from '@playwright/test';
import { installed } from './browser-tests/programs.js';

export default defineConfig({
  testDir: 'browser-tests',
  outputDir: 'target/browser-tests',
  workers: 2,
  timeout: 240_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1360, height: 820 },
    actionTimeout: 30_000,
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? installed('chromium', 'chromium-browser'),
      args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-sync'],
    },
  },
});
