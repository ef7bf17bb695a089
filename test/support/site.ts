import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { createUnmanagedDirectory, removeDirectory } from './files.ts';
import { findProgram } from './programs.ts';
import { createStaticHandler, startServer } from './server.ts';

/** Starts a browser, and serves the catalog that `prepare` builds under a sub-path, with GitHub Pages' cache headers. */
export function useSite(prepare) {
  const site = { directory: createUnmanagedDirectory(), open };
  const options = { config: join(site.directory, 'sources.yaml'), output: join(site.directory, 'out') };
  let server: Awaited<ReturnType<typeof startServer>>;
  let browser: Awaited<ReturnType<typeof chromium.launch>>;
  beforeAll(async () => {
    await prepare(site.directory, options);
    server = await startServer((request, response) =>
      createStaticHandler(options.output, '/some/path')(request, response.setHeader('cache-control', 'max-age=600')),
    );
    Object.assign(site, { base: `${server.url}/some/path/`, requests: server.requests, options });
    browser = await chromium.launch({
      executablePath: findProgram('chromium') ?? findProgram('google-chrome'),
      args: ['--disable-background-networking'],
    });
  });
  afterAll(async () => {
    await browser.close();
    server.close();
    removeDirectory(site.directory);
  });

  /** Opens a page. The test fails if the page throws, or makes any request but a GET under `site.base`. */
  async function open(fragment, pageOptions, configurePage) {
    const page = await browser.newPage(pageOptions);
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on(
      'request',
      (request) => (request.method() === 'GET' && request.url().startsWith(site.base)) || errors.push(request.url()),
    );
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await configurePage?.(page);
    await page.goto(site.base + fragment);
    await page.waitForSelector('h1');
    return page;
  }
  return site;
}

export const expectTexts = (page, selector) =>
  expect.poll(() => page.locator(selector).allTextContents(), { timeout: 5000 });

export const fillEditor = (page, text) => page.getByRole('textbox', { name: 'Manifest' }).fill(text);
