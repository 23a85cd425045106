import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeMirror } from '../../lib/install/mirror';
import { scratchFolder } from '../support/scratch';

function provider(files, version = '1.0.0') {
  const bundle = scratchFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(bundle, name), content);
  return { source: 'localhost/a/b', version, bundle };
}

test('lays out one folder for each platform', () => {
  const mirror = scratchFolder();
  const { folders } = writeMirror(mirror, provider({ 'main.js': '' }), ['linux_amd64', 'darwin_arm64']);
  expect(folders).toEqual(['linux_amd64', 'darwin_arm64'].map((name) => join(mirror, 'localhost/a/b/1.0.0', name)));
  expect(readdirSync(folders[1])).toEqual(['main.js', 'package.json', 'terraform-provider-b_v1.0.0']);
});

test('repairs a copy that has a stray file and lost its execute bit', () => {
  const mirror = scratchFolder();
  const [folder] = writeMirror(mirror, provider({ 'main.js': '', 'old.js': '' })).folders;
  const executable = join(folder, 'terraform-provider-b_v1.0.0');
  chmodSync(executable, 0o644);
  writeMirror(mirror, provider({ 'main.js': '' }));
  expect(existsSync(join(folder, 'old.js'))).toBe(false);
  expect(statSync(executable).mode & 0o111).toBe(0o111);
});

test('keeps a version that another project may have pinned', () => {
  const mirror = scratchFolder();
  for (const version of ['1.0.0', '2.0.0']) writeMirror(mirror, provider({ 'main.js': '' }, version));
  expect(readdirSync(join(mirror, 'localhost/a/b'))).toEqual(['1.0.0', '2.0.0']);
});

test.each([
  { title: 'a path for a platform', files: { 'main.js': '' }, platform: '../x', message: /such as linux_amd64/ },
  { title: 'Windows', files: { 'main.js': '' }, platform: 'windows_amd64', message: /WSL/ },
  { title: 'a missing bundle', files: {}, platform: 'linux_amd64', message: /npm run build/ },
])('refuses $title and writes nothing', ({ files, platform, message }) => {
  const mirror = scratchFolder();
  expect(() => writeMirror(mirror, provider(files), [platform])).toThrow(message);
  expect(readdirSync(mirror)).toEqual([]);
});

describe('the executable', () => {
  const main = 'console.log(process.env.NODE_EXTRA_CA_CERTS, process.env.DEFERRED_EXTRA_CA_CERTS)';

  test.each([
    {
      title: 'defers extra authorities',
      env: { PATH: process.env.PATH, NODE_EXTRA_CA_CERTS: '/a b.pem' },
      says: 'undefined /a b.pem',
    },
    { title: 'says when Node is missing', env: { PATH: '/nonexistent' }, says: 'needs Node.js 20' },
  ])('$title', ({ env, says }) => {
    const [folder] = writeMirror(join(scratchFolder(), "my $HOME's"), provider({ 'main.js': main })).folders;
    expect(spawnSync(join(folder, 'terraform-provider-b_v1.0.0'), { env, encoding: 'utf8' }).stdout).toContain(says);
  });
});
