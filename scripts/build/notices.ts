import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly license: string;
}

const PACKAGE_FOLDER = /^(.*\/)?node_modules\/(@[^/]+\/)?[^/]+/;

/** The licence of each library that one of these bundled files comes from. */
export function renderNotices(bundledFiles: readonly string[]): string {
  const folders = new Set(bundledFiles.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const notices = [...new Set([...folders].map(noticeOf))].sort();
  return ['The files in this folder contain the following libraries.\n', ...notices].join(`\n${'-'.repeat(80)}\n`);
}

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest;
  const read = (pattern: RegExp): string =>
    readdirSync(folder)
      .filter((file) => pattern.test(file))
      .sort()
      .map((file) => readFileSync(join(folder, file), 'utf8').trim())
      .join('\n\n');
  // Some libraries give their licence only as the last section of their README.
  const text = read(/^(licen[cs]e|copying|notice)/i) || /^#* *licen[cs]e\s*$[^]*/im.exec(read(/^readme/i))?.[0];
  if (!text) throw new Error(`${name} cannot be bundled: ${folder} holds no licence text to pass on.`);
  return `${name} ${version} (${license})\n\n${text}\n`;
}
