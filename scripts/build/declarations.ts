import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import ts from 'typescript';
import manifest from '../../package.json';
import { sourcesIn } from './incremental';

/** The declaration file of each hand-written entry point, by the name that users import. */
export const ENTRY_POINTS: ReadonlyMap<string, string> = new Map(
  Object.entries(manifest.exports).flatMap(([subpath, target]) =>
    typeof target === 'string' || subpath.includes('*') ? [] : [[join(manifest.name, subpath), resolve(target.types)]],
  ),
);

/** The built types as a user's compiler reaches them. */
export function readDeclarations(): ts.Program {
  const options = { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.Node16, noLib: true, types: [] };
  return ts.createProgram([...ENTRY_POINTS.values()], options);
}

/** Writes the types of the package's entry points, and of what they refer to. */
export function emitDeclarations(): void {
  execFileSync(process.execPath, [require.resolve('typescript/bin/tsc'), '-p', 'tsconfig.build.json'], {
    stdio: 'inherit',
  });
  // The compiler also declares modules that only the implementation imports.
  const reached = readDeclarations();
  for (const file of sourcesIn('dist')) {
    if (file.endsWith('.d.ts') && !file.startsWith('dist/generated/') && !reached.getSourceFile(resolve(file))) {
      rmSync(file);
    }
  }
}
