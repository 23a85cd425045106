import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import colors from 'picocolors';
import { PACKAGE_ROOT } from '../../lib/install/identity';

const CDKTF = join(PACKAGE_ROOT, 'node_modules', 'cdktf-cli', 'bundle', 'bin', 'cdktf');
const WORTH_SHOWING = /(rancher2_\S+).*(: \w+ complete after \w+)|(Plan: .*|No changes\..*|\w+ complete! .*)/;

/** Example stacks in a temporary folder, cut off from the user's own Rancher, state and Terraform settings. */
export class DemoProject {
  private readonly folder = mkdtempSync(join(tmpdir(), 'cdktf-rancher2-demo-'));
  private readonly env: NodeJS.ProcessEnv;
  private running?: ChildProcess;
  private isInterrupted = false;

  constructor(examples: readonly string[], env: NodeJS.ProcessEnv) {
    const words = [
      process.execPath,
      '--require',
      require.resolve('tsx/cjs'),
      join(PACKAGE_ROOT, 'examples', 'main.ts'),
    ];
    const app = words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
    const files = {
      'cdktf.json': JSON.stringify({ language: 'typescript', app, projectId: 'demo', sendCrashReports: false }),
      'package.json': '{ "private": true }',
      'empty.tfrc': '',
    };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(this.folder, name), content);

    const inherited = Object.entries(process.env).filter(([name]) => !/^(RANCHER_|TF_|CDKTF_)|_proxy$/i.test(name));
    this.env = {
      ...Object.fromEntries(inherited),
      ...env,
      CDKTF_DISABLE_PLUGIN_CACHE_ENV: 'true',
      CDKTF_HOME: this.folder,
      CHECKPOINT_DISABLE: '1',
      CI: '1',
      DISABLE_VERSION_CHECK: 'true',
      EXAMPLES: examples.join(),
      RANCHER_POLL_INTERVAL: '200ms',
      TF_CLI_CONFIG_FILE: join(this.folder, 'empty.tfrc'),
      TF_VAR_vcenter_password: 'simulated',
    };
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => this.interrupt());
  }

  /** Runs a command, shows its milestones, and gives all that it printed. */
  async cdktf(...args: string[]): Promise<string> {
    if (this.isInterrupted) throw new Error('The demo was interrupted.');
    console.log(colors.dim(`  $ cdktf ${args.join(' ')}`));
    const child = spawn(process.execPath, [CDKTF, ...args], {
      cwd: this.folder,
      env: this.env,
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: true,
    });
    this.running = child;
    let output = '';
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on('line', (coloured) => {
        const line = stripVTControlCharacters(coloured);
        output += `${line}\n`;
        const milestone = WORTH_SHOWING.exec(line)?.slice(1).join('');
        if (milestone) console.log(`    ${milestone}`);
      });
    }
    const [code] = (await once(child, 'close').finally(() => (this.running = undefined))) as [number | null];
    if (code !== 0)
      throw new Error(this.isInterrupted ? 'The demo was interrupted.' : `${output}\ncdktf ${args[0]} failed.`);
    return output;
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  /** The state is thrown away, so nothing is gained by letting Terraform finish. */
  private interrupt(): void {
    this.isInterrupted = true;
    if (this.running?.pid && this.running.exitCode === null) process.kill(-this.running.pid, 'SIGKILL');
  }
}
