import { createHash } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { LAUNCHER } from './launcher';

/** A bundled provider: a flat folder whose `main.js` starts it. */
export interface ProviderPackage {
  readonly source: string;
  readonly version: string;
  readonly bundle: string;
}

export interface Mirrored {
  /** One for each platform. */
  readonly folders: readonly string[];
  /** The lock file's `h1:` hash, which is the same for every platform. */
  readonly hash: string;
}

type Files = ReadonlyMap<string, Buffer>;

const GO_ARCHITECTURES: Partial<Record<NodeJS.Architecture, string>> = { x64: 'amd64', ia32: '386', ppc64: 'ppc64le' };

/** This machine as Terraform names it, such as `linux_amd64`. */
export function hostPlatform(): string {
  return `${process.platform === 'win32' ? 'windows' : process.platform}_${GO_ARCHITECTURES[process.arch] ?? process.arch}`;
}

/** Writes a provider into the filesystem mirror at `mirror`. Other providers and versions there stay. */
export function writeMirror(mirror: string, provider: ProviderPackage, platforms = [hostPlatform()]): Mirrored {
  platforms.forEach(checkPlatform);
  const executable = `terraform-provider-${basename(provider.source)}_v${provider.version}`;
  const files = new Map([
    ...readFolder(provider.bundle),
    [executable, Buffer.from(LAUNCHER)],
    // Without it, the "type" of the user's own package.json would decide how Node reads these files.
    ['package.json', Buffer.from('{ "type": "commonjs" }\n')],
  ]);
  const folders = platforms.map((platform) => join(mirror, provider.source, provider.version, platform));
  for (const folder of folders) {
    syncFolder(folder, files);
    // Also when nothing was written: CI artifacts tend to lose the execute bit.
    chmodSync(join(folder, executable), 0o755);
  }
  return { folders, hash: hashFiles(files) };
}

function checkPlatform(platform: string): void {
  if (!/^[a-z]+_[a-z0-9]+$/.test(platform)) {
    throw new Error(`"${platform}" is not a platform. Give a system and an architecture, such as linux_amd64.`);
  }
  if (platform.startsWith('windows_')) {
    throw new Error('Terraform on Windows starts only .exe providers, and this one is a Node script. Run it in WSL.');
  }
}

function readFolder(folder: string): Files {
  if (!existsSync(join(folder, 'main.js'))) throw new Error(`${folder} holds no provider. Run "npm run build" first.`);
  return new Map(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));
}

/** Leaves alone what is already right, since a running provider may be loading it. */
function syncFolder(folder: string, files: Files): void {
  mkdirSync(folder, { recursive: true });
  for (const name of readdirSync(folder)) {
    if (!files.has(name)) rmSync(join(folder, name), { recursive: true });
  }
  for (const [name, content] of files) {
    const path = join(folder, name);
    if (!existsSync(path) || !readFileSync(path).equals(content)) writeFileSync(path, content);
  }
}

/** Go's `dirhash`: the SHA-256 of a sorted listing in the format of `sha256sum`. */
function hashFiles(files: Files): string {
  const listing = [...files]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, content]) => `${createHash('sha256').update(content).digest('hex')}  ${name}\n`);
  return `h1:${createHash('sha256').update(listing.join('')).digest('base64')}`;
}
