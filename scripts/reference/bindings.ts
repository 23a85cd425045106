import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export type Kind = 'Provider' | 'Resource' | 'DataSource';

/** Gives the statement that imports the binding of a type. */
export type Bindings = (kind: Kind, type: string) => string;

const DECLARATION = /export class (\w+) extends cdktf\.Terraform(\w+) \{[^]*?tfResourceType = "(\w+)"/;

/** Takes the names from the generated code, since the generator has its own rules for them. */
export function readBindings(folder: string): Bindings {
  const imports = new Map<string, string>();
  for (const module of readdirSync(folder)) {
    const [, name, kind, type] = DECLARATION.exec(readFileSync(join(folder, module, 'index.ts'), 'utf8')) ?? [];
    imports.set(`${kind} ${type}`, `import { ${name} } from 'cdktf-rancher2/bindings/${module}';`);
  }
  return (kind, type) => {
    const statement = imports.get(`${kind} ${type}`);
    if (!statement) throw new Error(`${folder} has no binding for ${type}. Run "npm run build".`);
    return statement;
  };
}
