// Drives headless Chromium through the DevTools protocol, on a pipe.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';

const flags = [
  '--headless', '--remote-debugging-pipe', '--no-first-run', '--disable-quic', '--disable-sync',
  '--disable-background-networking', '--disable-component-update',
  // WebGPU in software, which needs no GPU and gives the same pixels each time.
  '--enable-unsafe-webgpu', '--enable-features=Vulkan', '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
  ...process.getuid?.() === 0 ? ['--no-sandbox'] : [],  // it won't start as root with one
];

export class Chromium {
  #profile = mkdtempSync(join(tmpdir(), 'ferry-chromium-'));
  #process;
  #ended;
  #calls = new Map();
  #lastCall = 0;
  #pages = new Map();

  constructor() {
    const program = process.env.FERRY_CHROMIUM || 'chromium';
    this.#process = spawn(program, [...flags, `--user-data-dir=${this.#profile}`],
                          {stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe']});
    let log = '';
    this.#process.stderr.on('data', text => log += text);
    this.#process.stdio[3].on('error', error => log += error.message);
    this.#ended = once(this.#process, 'close').then(
        () => new Error(`${program} ended:\n${log}`),
        error => new Error(`${error.message}; set FERRY_CHROMIUM to Chromium or Chrome`));

    let unread = '';
    this.#process.stdio[4].setEncoding('utf8').on('data', text => {
      const messages = (unread + text).split('\0');
      unread = messages.pop();
      for (const message of messages.map(each => JSON.parse(each))) {
        if (message.id) this.#calls.get(message.id)(message);
        else this.#pages.get(message.sessionId)?.hear(message);
      }
    });
  }

  async send(method, params = {}, sessionId = undefined) {
    const id = ++this.#lastCall;
    const reply = new Promise(resolve => this.#calls.set(id, resolve));
    this.#process.stdio[3].write(`${JSON.stringify({id, method, params, sessionId})}\0`);
    const {result, error} = await Promise.race([reply, this.#ended.then(error => ({error}))]);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  /** A blank tab. */
  async newPage() {
    const {targetId} = await this.send('Target.createTarget', {url: 'about:blank'});
    const {sessionId} = await this.send('Target.attachToTarget', {targetId, flatten: true});
    const page = new Page((method, params) => this.send(method, params, sessionId));
    this.#pages.set(sessionId, page);
    for (const domain of ['Log', 'Page', 'Runtime']) await page.send(`${domain}.enable`);
    return page;
  }

  async close() {
    await this.send('Browser.close').catch(() => {});  // it may end before it answers
    await this.#ended;
    rmSync(this.#profile, {recursive: true, force: true, maxRetries: 5});
  }
}

class Page {
  /** The errors and warnings on its console, WebGPU's among them. */
  complaints = [];
  #loaded;

  constructor(send) { this.send = send; }

  hear({method, params}) {
    if (method === 'Page.loadEventFired') this.#loaded?.();
    if (method === 'Log.entryAdded' && ['warning', 'error'].includes(params.entry.level))
      this.complaints.push(params.entry.text);
    if (method === 'Runtime.consoleAPICalled' && ['warning', 'error'].includes(params.type))
      this.complaints.push(params.args.map(each => each.value ?? each.description).join(' '));
    if (method === 'Runtime.exceptionThrown') this.complaints.push(textOf(params.exceptionDetails));
  }

  async go(url) {
    const loaded = new Promise(resolve => this.#loaded = resolve);
    await this.send('Page.navigate', {url});
    await loaded;
  }

  /** Calls `body(...values)` in the page. It sees nothing of the caller's scope. */
  async run(body, ...values) {
    const expression = `(${body})(...${JSON.stringify(values)})`;
    const {result, exceptionDetails} =
        await this.send('Runtime.evaluate', {expression, awaitPromise: true, returnByValue: true});
    if (exceptionDetails) throw new Error(textOf(exceptionDetails));
    return result.value;
  }
}

function textOf(details) { return details.exception?.description ?? details.text; }
