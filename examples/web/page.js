// Gets a device, ties the controls to browser.cpp, and asks it for frames.
import load from './galaxy.js';

const element = id => document.getElementById(id);
const canvas = document.querySelector('canvas');
const controls = document.querySelector('fieldset');

/** Stops at the first problem, and shows it. */
function fail(problem) {
  if (!element('problem').hidden) return;
  element('problem').textContent = problem.message;
  element('problem').hidden = false;
  controls.disabled = true;
}

/** A core device where there is one, unless the address ends in `?compatibility`. */
async function requestDevice() {
  const adapter = await navigator.gpu?.requestAdapter({featureLevel: 'compatibility'});
  if (!adapter) throw new Error('This example needs WebGPU, which this browser does not offer.');
  const core = 'core-features-and-limits';
  const wanted = adapter.features.has(core) && location.search !== '?compatibility';
  return adapter.requestDevice({requiredFeatures: wanted ? [core] : []});
}

/** The browser's clock is coarse, so times are means. */
function mean(frames, time) {
  return `${(frames.reduce((total, frame) => total + frame[time], 0) / frames.length).toFixed(2)} ms`;
}

function show(frames) {
  for (const count of ['draws', 'calls', 'binds'])
    element(count).textContent = frames.at(-1)[count].toLocaleString('en');
  for (const time of ['cpu', 'recording']) element(time).textContent = mean(frames, time);
}

async function run() {
  const device = await requestDevice();
  device.onuncapturederror = event => fail(event.error);
  device.lost.then(fail);
  const app = new (await load({preinitializedWebGPUDevice: device})).App();

  let route;
  let stale = true;
  element('moving').checked = !matchMedia('(prefers-reduced-motion: reduce)').matches;
  controls.oninput = () => stale = true;
  controls.disabled = false;
  new ResizeObserver(() => stale = true).observe(canvas);

  // The recipe's first frame makes its buffer, and is not counted.
  const recipeFrames = 4;
  let trial = {frames: []};
  let time = 0;
  let frames = [];
  let before = performance.now();
  let shown = before;
  while (element('problem').hidden) {
    const now = await new Promise(requestAnimationFrame);
    const moving = element('moving').checked;
    if (moving) time += (now - before) / 1000;
    before = now;
    if (!moving && !stale) continue;

    if (route !== element('route').value) {
      route = element('route').value;
      const chunks = route === 'chunks';
      const storage = !chunks && device.limits.maxStorageBuffersInVertexStage !== 0;
      element('reason').textContent = route === 'recipe'
          ? 'recipe: hand-padded structs in one uniform buffer'
          : app.chooseRoute(chunks ? 'batch' : route, storage);
    }
    if (stale) {
      const pixels = length => Math.min(Math.max(Math.round(length * devicePixelRatio), 1),
                                        device.limits.maxTextureDimension2D);
      canvas.width = pixels(canvas.clientWidth);
      canvas.height = pixels(canvas.clientHeight);
      frames = [];
    }
    const count = element('count').valueAsNumber;
    const draw = byRecipe => app.draw(byRecipe, time, count, canvas.width, canvas.height);
    if (trial.count !== count) trial = {count, frames: []};
    if (trial.frames.length < recipeFrames) {
      trial.frames.push(draw(true));
      element('recipe').textContent =
          trial.frames.length < recipeFrames ? '–' : mean(trial.frames.slice(1), 'recording');
      continue;
    }
    frames.push(draw(route === 'recipe'));
    if (stale || now - shown > 500) {
      show(frames);
      frames = [];
      shown = now;
    }
    stale = false;
  }
}

run().catch(fail);
