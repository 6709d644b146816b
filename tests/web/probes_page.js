// Runs in the browser: gives browser.cpp a device, and reads back what it drew.
import load from './probes.js';

const adapter = await navigator.gpu.requestAdapter();
const device = await adapter.requestDevice(
    {requiredFeatures: ['shader-f16'].filter(name => adapter.features.has(name))});
const probes = await load({preinitializedWebGPUDevice: device});

/** What this browser can't show. */
export function gaps() {
  const relaxed = navigator.gpu.wgslLanguageFeatures.has('uniform_buffer_standard_layout');
  return [
    ...device.features.has('shader-f16') ? [] : ['left out: f16, which the device lacks'],
    ...relaxed ? ['left out: the 16-byte rules for uniforms, which this browser relaxes'] : [],
  ];
}

/** What each stage should have read of a random struct, and what it did. */
export async function readStruct(way, seed) {
  const size = [64, 4];
  const bytesPerRow = 8 * size[0];
  device.pushErrorScope('validation');
  const texture = device.createTexture({
    size, format: 'rg32uint', usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC});
  const buffer = device.createBuffer(
      {size: bytesPerRow * size[1], usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ});
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass(
      {colorAttachments: [{view: texture.createView(), loadOp: 'clear', storeOp: 'store'}]});
  const {description, rows} = probes.drawStruct(way, seed, probes.JsValStore.add(pass));
  pass.end();
  encoder.copyTextureToBuffer({texture}, {buffer, bytesPerRow}, size);
  device.queue.submit([encoder.finish()]);
  const error = (await device.popErrorScope())?.message;

  await buffer.mapAsync(GPUMapMode.READ);
  const words = new Uint32Array(buffer.getMappedRange());
  const read = stage =>
      rows.map((row, y) => row.map((_, x) => words[2 * (y * size[0] + x) + stage]));
  return {description, error, expected: rows, vertex: read(0), fragment: read(1)};
}

/** How many pipelines the renderer has, and the first error in them. */
export async function compileRenderer(objectWay, surfaceRoute) {
  device.pushErrorScope('validation');
  const pipelines = probes.compileRenderer(objectWay, surfaceRoute);
  return {pipelines, error: (await device.popErrorScope())?.message};
}
