// Terraform variables, so that a site can be described from outside: with TF_VAR_<name>, or cdktf's --var.
import { type TerraformStack, TerraformVariable } from 'cdktf';

export function text(stack: TerraformStack, name: string, fallback: string): string {
  return new TerraformVariable(stack, name, { type: 'string', default: fallback }).stringValue;
}

export function count(stack: TerraformStack, name: string, fallback: number): number {
  return new TerraformVariable(stack, name, { type: 'number', default: fallback }).numberValue;
}

export function secret(stack: TerraformStack, name: string): string {
  return new TerraformVariable(stack, name, { type: 'string', sensitive: true }).stringValue;
}
