import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../lib/install/identity';
import {
  cdktfEnvironment,
  expectFailure,
  expectSuccess,
  startEngine,
  type Environment,
  type RancherAccess,
  type Result,
  type Running,
} from './engine-process';
import { scratchFolder } from './scratch';

export interface CdktfOptions {
  /** The app's file, such as an example. @default - the `main.ts` that `write` makes */
  readonly app?: string;
  readonly env?: Environment;
  /** Terraform's CLI configuration. @default - none, as for most users */
  readonly cliConfig?: string;
}

const LINKED_PACKAGES = ['cdktf', 'constructs', '@cdktf'];

/**
 * The real `cdktf` command in a scratch project that has this package, as built, installed. Commands throw when they
 * fail, and when Terraform tolerated an inconsistency of our provider.
 */
export class Cdktf {
  readonly folder = scratchFolder();
  /** Read at each command, so a test may change it on the way. */
  readonly env: Environment;

  constructor(rancher?: RancherAccess, options: CdktfOptions = {}) {
    this.env = { ...cdktfEnvironment(rancher, options.cliConfig ?? ''), ...options.env };
    const modules = join(this.folder, 'node_modules');
    mkdirSync(modules);
    symlinkSync(PACKAGE_ROOT, join(modules, 'cdktf-rancher2'));
    for (const name of LINKED_PACKAGES) symlinkSync(join(PACKAGE_ROOT, 'node_modules', name), join(modules, name));

    const app = ['node', '--require', require.resolve('tsx/cjs'), options.app ?? 'main.ts'];
    const config = { language: 'typescript', app: app.map((word) => `'${word}'`).join(' '), sendCrashReports: false };
    this.write(JSON.stringify({ ...config, projectId: 'test' }), 'cdktf.json');
    this.write('{ "name": "test-project", "private": true }', 'package.json');
  }

  /** Replaces the app, or one other file. */
  write(content: string, file = 'main.ts'): this {
    writeFileSync(join(this.folder, file), content);
    return this;
  }

  spawn(...args: string[]): Running {
    const cli = join(PACKAGE_ROOT, 'node_modules', 'cdktf-cli', 'bundle', 'bin', 'cdktf');
    return startEngine(process.execPath, [cli, ...args], this.folder, this.env);
  }

  async run(...args: string[]): Promise<Result> {
    return expectSuccess(`cdktf ${args.join(' ')}`, await this.spawn(...args).result);
  }

  /** Runs a command that must fail. */
  async fail(...args: string[]): Promise<Result> {
    return expectFailure(`cdktf ${args.join(' ')}`, await this.spawn(...args).result);
  }

  synth(...args: string[]): Promise<Result> {
    return this.run('synth', ...args);
  }

  deploy(...args: string[]): Promise<Result> {
    return this.run('deploy', ...args, '--auto-approve');
  }

  destroy(...args: string[]): Promise<Result> {
    return this.run('destroy', ...args, '--auto-approve');
  }

  async expectEmptyDiff(...args: string[]): Promise<Result> {
    const result = await this.run('diff', ...args);
    if (!result.text.includes('No changes.')) throw new Error(`The diff is not empty:\n${result.output}`);
    return result;
  }

  /** A stack's state file, as cdktf's default backend stores it. */
  rawState(stack: string) {
    return JSON.parse(readFileSync(join(this.folder, `terraform.${stack}.tfstate`), 'utf8'));
  }

  /** The value of each output of a stack, sensitive or not. */
  outputs(stack: string) {
    return Object.fromEntries(Object.entries(this.rawState(stack).outputs).map(([name, { value }]) => [name, value]));
  }
}
