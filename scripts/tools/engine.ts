import { join } from 'node:path';
import { findProgram, installFromCondaForge, TOOLS_FOLDER } from './conda';

/**
 * The path of Terraform or OpenTofu: the one that `TERRAFORM_BINARY_NAME` names, else either from PATH, else an
 * OpenTofu of the project's own. Put it in `TERRAFORM_BINARY_NAME` to make cdktf use it.
 */
export function findEngine(): string {
  const chosen = process.env.TERRAFORM_BINARY_NAME;
  const found = chosen ? findProgram(chosen) : (findProgram('terraform') ?? findProgram('tofu'));
  if (found) return found;
  if (chosen && chosen !== 'tofu') throw new Error(`TERRAFORM_BINARY_NAME names "${chosen}", which is not installed.`);

  const prefix = join(TOOLS_FOLDER, 'opentofu');
  const tofu = join(prefix, 'bin', 'tofu');
  if (!findProgram(tofu)) {
    installFromCondaForge(prefix, ['opentofu'], 'Install Terraform or OpenTofu, and put it on your PATH.');
  }
  return tofu;
}
