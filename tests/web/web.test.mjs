// The example as a user meets it, and ferry's WGSL under Chromium's compiler. See ./dev test-web.
import assert from 'node:assert/strict';
import {once} from 'node:events';
import {readFileSync, readdirSync, writeFileSync} from 'node:fs';
import {createServer} from 'node:http';
import {extname, join} from 'node:path';
import {after, test as untimedTest} from 'node:test';

import {Chromium} from './chromium.mjs';

const build = process.env.FERRY_WEB_BUILD;
const ways = ['uniform', 'dynamic', 'batch', 'chunks'];
const canvas = {x: 300, y: 0, width: 840, height: 600};
const moving = 3000;
const objects = moving + 1000;

const types = {'.html': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm'};
const files = new Map(readdirSync(join(build, 'site')).map(
    name => [`/${name}`, readFileSync(join(build, 'site', name))]));
files.set('/blank.html', '<!doctype html><link rel="icon" href="data:,">');
const server = createServer((request, response) => {
  const [path] = request.url.split('?');
  if (!files.has(path)) return response.writeHead(404).end();
  response.writeHead(200, {'content-type': types[extname(path)]}).end(files.get(path));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const site = `http://127.0.0.1:${server.address().port}`;
const chromium = new Chromium();
after(() => chromium.close().finally(() => server.close()));

/** Each test has a tab of its own, and fails on any error or warning in it. */
function test(name, body) {
  untimedTest(name, {timeout: 600_000}, async context => {
    const page = await chromium.newPage();
    context.after(() => page.send('Page.close'));
    await page.send('Emulation.setDeviceMetricsOverride', {
      width: canvas.x + canvas.width, height: canvas.height, deviceScaleFactor: 1, mobile: false});
    // The example then starts paused, at time 0.
    await page.send('Emulation.setEmulatedMedia',
                    {features: [{name: 'prefers-reduced-motion', value: 'reduce'}]});
    await body(page, context);
    assert.deepEqual(page.complaints, []);
  });
}

/** Sets the example's controls, and returns what its panel says once that frame is shown. */
function operate(page, settings = {}) {
  return page.run(async settings => {
    const element = id => document.getElementById(id);
    const frame = () => new Promise(requestAnimationFrame);
    while (element('draws').textContent === '–' && element('problem').hidden) await frame();
    for (const [id, value] of Object.entries(settings)) {
      element(id)[typeof value === 'boolean' ? 'checked' : 'value'] = value;
      element(id).dispatchEvent(new Event('input', {bubbles: true}));
    }
    await frame();
    await frame();
    while (element('recipe').textContent === '–' && element('problem').hidden) await frame();
    await frame();
    if (element('problem').hidden) {
      const {device} = document.querySelector('canvas').getContext('webgpu').getConfiguration();
      await device.queue.onSubmittedWorkDone();
      await frame();
    }
    const number = id => parseFloat(element(id).textContent.replaceAll(',', ''));
    return {
      problem: element('problem').innerText, route: element('reason').textContent.split(':')[0],
      draws: number('draws'), calls: number('calls'), cpu: number('cpu'), recipe: number('recipe')};
  }, settings);
}

/** A PNG of the canvas as the user sees it, in base 64. It is also left in the build folder. */
async function screenshot(page, name) {
  const {data} = await page.send('Page.captureScreenshot', {clip: {...canvas, scale: 1}});
  writeFileSync(join(build, `${name}.png`), data, 'base64');
  return data;
}

async function decode(page, png) {
  const rgba = await page.run(async png => {
    const file = await fetch(`data:image/png;base64,${png}`);
    const image = await createImageBitmap(await file.blob());
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    const {data} = context.getImageData(0, 0, image.width, image.height);
    return btoa(Array.from(data, byte => String.fromCharCode(byte)).join(''));
  }, png);
  return Buffer.from(rgba, 'base64');
}

/** The pixels around the two objects that stand still, which are the last to be drawn. */
function checkNeighbours(rgba) {
  const sky = [0.02, 0.02, 0.05];
  const unit = canvas.height / 2;
  const check = (what, [x, y], tint, light) => {
    const [column, row] = [canvas.width / 2 + x * unit, unit - y * unit].map(Math.floor);
    const centre = [(column + 0.5 - canvas.width / 2) / unit, (unit - row - 0.5) / unit];
    const expected = sky.map(
        (dark, i) => Math.round(255 * Math.min(1, dark + tint[i] * light(centre))));
    const seen = [...rgba.subarray(4 * (row * canvas.width + column)).subarray(0, 3)];
    assert.ok(seen.every((value, i) => Math.abs(value - expected[i]) <= 4),
              `${what}: pixel ${column}, ${row} is ${seen}, not ${expected}`);
  };
  const glow = [1, 0.45, 0.2, 0.07, 0, 0];
  const ellipse = ([x, y]) => {
    const [dx, dy] = [x - 1.05, y + 0.7].map(offset => offset * Math.SQRT1_2);
    const steps = 4 * Math.min(1, Math.hypot((dx + dy) / 0.2, (dy - dx) / 0.07));
    const inner = Math.floor(steps);
    return glow[inner] + (glow[inner + 1] - glow[inner]) * (steps - inner);
  };
  const flare = ([x, y]) => {
    const [dx, dy] = [x + 1.05, y - 0.7].map(offset => Math.abs(offset) / 0.2);
    const fade = Math.max(0, 1 - Math.hypot(dx, dy));
    return Math.min(1, fade * Math.exp(-Math.min(dx, dy) / 0.025) + 1.6 * fade ** 7);
  };
  for (let dx = -0.12; dx < 0.13; dx += 0.02) {
    for (let dy = -0.12; dy < 0.13; dy += 0.02)
      check('the far galaxy', [1.05 + dx, -0.7 + dy], [0.9, 0.7, 0.5], ellipse);
  }
  for (const [dx, dy] of [[0, 0], [0.1, 0.005], [0.005, -0.1], [0.04, 0.04], [0.1, 0.1]])
    check('the near star', [-1.05 + dx, 0.7 + dy], [0.6, 0.8, 1], flare);
}

for (const mode of ['core', 'compatibility']) {
  test(`the example draws the same, right picture on every route (${mode})`, async page => {
    await page.go(`${site}/index.html?${mode}`);
    const {problem} = await operate(page);
    assert.ok(!problem, `as it opens: ${problem}`);
    let first;
    for (const way of [...ways, 'auto', 'recipe']) {
      const panel = await operate(page, {route: way, count: moving});
      assert.ok(!panel.problem, `${way}: ${panel.problem}`);
      assert.equal(panel.draws, objects);
      assert.ok(panel.cpu >= 0 && panel.recipe >= 0);
      const merges = !['uniform', 'dynamic', 'recipe'].includes(way);
      assert.equal(panel.route, merges ? 'batch' : way);
      const chunked = way === 'chunks' || mode === 'compatibility';
      const [least, most] = !merges ? [objects, objects] : chunked ? [3, objects / 50] : [2, 3];
      assert.ok(least <= panel.calls && panel.calls <= most, `${way}: ${panel.calls} calls`);

      const png = await screenshot(page, `${mode}-${way}`);
      first ??= png;
      assert.ok(png === first, `${way} differs from ${ways[0]}: see the PNGs in ${build}`);
    }
    const rgba = await decode(page, first);
    const lit = rgba.filter((value, i) => i % 4 === 1 && value > 30).length / (rgba.length / 4);
    assert.ok(lit > 0.1 && lit < 0.5, `${lit} of the picture is lit`);
    checkNeighbours(rgba);
  });
}

test('the example moves, and stops', async page => {
  await page.go(`${site}/index.html`);
  await operate(page, {count: moving});
  const before = await screenshot(page, 'before');
  await operate(page, {moving: true});
  assert.equal((await operate(page, {moving: false})).problem, '');
  const later = await screenshot(page, 'later');
  assert.ok(later !== before, 'nothing moved');
  checkNeighbours(await decode(page, later));
  await operate(page, {route: 'dynamic'});
  assert.ok(await screenshot(page, 'later-dynamic') === later, 'the picture changed while paused');
});

for (const [lack, source] of [['WebGPU', 'delete Navigator.prototype.gpu'],
                              ['an adapter', 'GPU.prototype.requestAdapter = async () => null']]) {
  test(`without ${lack}, the example says so`, async page => {
    await page.send('Page.addScriptToEvaluateOnNewDocument', {source});
    await page.go(`${site}/index.html`);
    assert.match((await operate(page)).problem, /needs WebGPU/);
  });
}

/** Calls a function of probes_page.js. */
function probe(page, name, ...values) {
  return page.run(async (name, values) => (await import('./probes_page.js'))[name](...values),
                  name, values);
}

for (const way of ways) {
  test(`every number of a random struct arrives (${way})`, async (page, context) => {
    await page.go(`${site}/blank.html`);
    if (way === ways[0]) for (const gap of await probe(page, 'gaps')) context.diagnostic(gap);
    const first = Number(process.env.FERRY_FIRST_SEED || 0);
    for (let seed = first; seed < first + Number(process.env.FERRY_SEEDS || 36); ++seed) {
      const {description, error, expected, vertex, fragment} =
          await probe(page, 'readStruct', way, seed);
      const where = `seed ${seed}\n${description}`;
      assert.equal(error, undefined, `${error}\n${where}`);
      assert.ok(expected.flat().length > 0);
      assert.deepEqual({vertex, fragment}, {vertex: expected, fragment: expected}, where);
    }
  });
}

test("the renderer's pipelines compile on every pair of routes", async page => {
  await page.go(`${site}/blank.html`);
  for (const object of [...ways, 'auto']) {
    for (const surface of ['uniform', 'dynamic', 'batch', 'auto']) {
      const {pipelines, error} = await probe(page, 'compileRenderer', object, surface);
      assert.ok(!error, `object=${object}, surface=${surface}: ${error}`);
      assert.equal(pipelines, 4);
    }
  }
});
