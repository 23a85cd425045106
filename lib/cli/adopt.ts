import { Command } from 'commander';
import type { AdoptFlags } from './adoption/run';
import { CLUSTER_HELP, examples, jsonOption } from './core/options';

export function adoptCommand(): Command {
  return new Command('adopt')
    .summary('write a stack that takes over an existing cluster')
    .description(
      'Write a TypeScript stack that imports a cluster of any kind as it is, with its pools, their templates ' +
        'or machine configs, and its cloud credentials. Secrets become sensitive variables.',
    )
    .argument('<cluster>', CLUSTER_HELP)
    .option('-o, --output <file>', 'a file that does not exist yet (default: NAME-stack.ts)')
    .addOption(jsonOption())
    .addHelpText('after', examples('adopt prod', 'adopt c-m-abcd1234 --output stacks/edge.ts'))
    .action(async (cluster: string, flags: AdoptFlags) => {
      const { runAdopt } = await import('./adoption/run');
      await runAdopt(cluster, flags);
    });
}
