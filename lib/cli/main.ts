#!/usr/bin/env node
import { Command } from 'commander';
import { PROVIDER_VERSION } from '../install';
import { installCommand } from './install';
import { simulateCommand } from './simulate';

// Each command imports its heavy code inside its action, so that no command pays for another.
const program = new Command('cdktf-rancher2')
  .description('Tools around the rancher2 provider and its CDKTF constructs')
  .version(PROVIDER_VERSION)
  .addCommand(simulateCommand())
  .addCommand(installCommand());

program.parseAsync().catch((error: unknown) => {
  console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
});
