import { Command } from 'commander';
import { CLUSTER_HELP, examples, type JsonFlag, jsonOption } from './core/options';

export function statusCommand(): Command {
  return new Command('status')
    .summary('list the clusters, or show what holds one up')
    .description("List all clusters, or show one cluster's pools and machines, what holds it up, and the next step.")
    .argument('[cluster]', CLUSTER_HELP)
    .addOption(jsonOption())
    .addHelpText('after', examples('status', 'status prod', "status prod --json | jq '.findings'"))
    .action(async (cluster: string | undefined, flags: JsonFlag) => {
      const { showCluster, showFleet } = await import('./core/examine');
      await (cluster === undefined ? showFleet(flags) : showCluster(cluster, flags));
    });
}
