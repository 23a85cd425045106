import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { CommandError } from './exit';

/** Writes a file, with the folders above it. False if it exists, in which case it stays as it is. */
export function writeNewFile(path: string, content: string): boolean {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { flag: 'wx' });
    return true;
  } catch (error) {
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    if (code === 'EEXIST' && syscall === 'open') return false;
    throw new CommandError('usage', `Cannot write ${path}: ${message}.`, 'Choose a folder that you may write to.');
  }
}
