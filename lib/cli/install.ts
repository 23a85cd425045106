import { Command } from 'commander';
import { IMPLIED_MIRROR, installProvider, PROVIDER_SOURCE, PROVIDER_VERSION } from '../install';
import { hasLockEntry, writeLockEntry } from '../install/lock-file';
import { blamingInput } from './core/exit';
import { examples } from './core/options';

export function installCommand(): Command {
  return new Command('install')
    .description('write the provider into a filesystem mirror, for use from plain HCL')
    .argument('[dir]', 'the mirror; Terraform finds the default one without any setting', IMPLIED_MIRROR)
    .option('--platform <os_arch...>', 'the platforms that will run Terraform (default: this one)')
    .addHelpText('after', examples('install', 'install mirror --platform linux_amd64 darwin_arm64'))
    .action(async (dir: string, options: { platform?: string[] }) => {
      const report = await blamingInput(() => install(dir, options.platform));
      console.log(report.join('\n'));
    });
}

function install(mirror: string, platforms: string[] | undefined): string[] {
  const { folders, hash } = installProvider(mirror, platforms);
  const report = folders.map((folder) => `Installed the provider in ${folder}`);

  if (hasLockEntry('.', PROVIDER_SOURCE)) {
    // The entry pins the version and hash of an earlier install, which would make "init" refuse this one.
    writeLockEntry('.', { source: PROVIDER_SOURCE, version: PROVIDER_VERSION, hash });
    return [...report, `.terraform.lock.hcl now pins ${PROVIDER_VERSION}. Run "terraform init".`];
  }
  return [
    ...report,
    'Require it as follows, then run "terraform init":',
    '',
    '  terraform {',
    '    required_providers {',
    `      rancher2 = { source = "${PROVIDER_SOURCE}" }`,
    '    }',
    '  }',
  ];
}
