// Writes api/ from the built types, the provider's declarations and the commands' definitions.
// With --check it only reports what is out of date.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { EXIT } from '../lib/cli/core/exit';
import { program } from '../lib/cli/program';
import { provider } from '../lib/provider';
import { reportCommands } from './api/commands';
import { reportExports } from './api/exports';
import { reportSchema } from './api/schema';

async function main(check: boolean): Promise<void> {
  const reports = Object.entries({
    'api/commands.txt': reportCommands(program, EXIT),
    'api/exports.txt': reportExports(),
    'api/schema.txt': await reportSchema(provider),
  });
  if (check) {
    const stale = reports.filter(([file, text]) => readFileSync(file, 'utf8') !== text).map(([file]) => file);
    if (stale.length > 0) throw new Error(`The API has changed. Run "npm run api", and review ${stale.join(' and ')}.`);
    return;
  }
  mkdirSync('api', { recursive: true });
  for (const [file, text] of reports) writeFileSync(file, text);
}

main(process.argv.includes('--check')).catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
