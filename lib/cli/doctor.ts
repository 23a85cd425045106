import { Command } from 'commander';
import { examples, type JsonFlag, jsonOption } from './core/options';

export function doctorCommand(): Command {
  return new Command('doctor')
    .summary('check this machine and the Rancher server before a deploy')
    .description(
      "Check Node, Terraform and its CLI configuration, the connection to Rancher, and what the server offers. Warnings don't fail it.",
    )
    .addOption(jsonOption())
    .addHelpText('after', examples('doctor', 'doctor --json'))
    .action(async (flags: JsonFlag) => {
      const { runDoctor } = await import('./checks/run');
      await runDoctor(flags);
    });
}
