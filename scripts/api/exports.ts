import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import ts from 'typescript';
import { ENTRY_POINTS, readDeclarations } from '../build/declarations';

const BINDINGS = resolve('dist', 'generated');

/** What each entry point exports, followed by the types that those refer to without exporting them. */
export function reportExports(): string {
  const program = readDeclarations();
  const checker = program.getTypeChecker();
  const declarationsOf = (symbol: ts.Symbol | undefined): ts.Statement[] => {
    const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    return (target?.declarations ?? [])
      .map((node): ts.Node => (ts.isVariableDeclaration(node) ? node.parent.parent : node))
      .filter((node): node is ts.Statement => ts.isStatement(node) && isHandWritten(node.getSourceFile()));
  };

  const reached = new Set<ts.Statement>();
  const sections = [...ENTRY_POINTS].map(([name, file]) => {
    const source = program.getSourceFile(file);
    const module = source && checker.getSymbolAtLocation(source);
    if (!module) throw new Error(`${file} is missing. Run "npm run build".`);
    const entries = checker.getExportsOfModule(module).map((symbol) => {
      const statements = declarationsOf(symbol);
      for (const statement of statements) reached.add(statement);
      // A class behind "export type" can be named, but not constructed or extended.
      const form =
        symbol.declarations?.some(ts.isTypeOnlyImportOrExportDeclaration) && statements.some(ts.isClassDeclaration);
      return { name: symbol.name, text: (form ? 'type only: ' : '') + statements.map(print).join('\n') };
    });
    return section(name, entries);
  });

  const exported = new Set(reached);
  const follow = (node: ts.Node): void => {
    if (ts.isIdentifier(node)) declarationsOf(checker.getSymbolAtLocation(node)).forEach((found) => reached.add(found));
    node.forEachChild(follow);
  };
  // A set's iteration takes in what is added on the way.
  for (const statement of reached) follow(statement);
  const unexported = [...reached].filter((statement) => !exported.has(statement)).map(print);

  return [
    ...sections,
    section(
      'Referred to, but not exported',
      unexported.map((text) => ({ name: text, text })),
    ),
    section('cdktf-rancher2/bindings/*', listBindings()),
  ].join('\n');
}

function isHandWritten({ fileName }: ts.SourceFile): boolean {
  return fileName.startsWith(resolve('dist') + sep) && !fileName.startsWith(BINDINGS + sep);
}

function print(statement: ts.Statement): string {
  return ts
    .createPrinter({ removeComments: true })
    .printNode(ts.EmitHint.Unspecified, statement, statement.getSourceFile())
    .replace(/^(export )?(declare )?/, '')
    .replace(/^ *(private (?!constructor).*|#private;)\n/gm, '')
    .replace(/import\("\.[^"]*"\)\./g, '');
}

/** Only the class of each: its members follow from the schema. */
function listBindings(): { name: string; text: string }[] {
  return readdirSync(BINDINGS).map((name) => {
    const declarations = readFileSync(join(BINDINGS, name, 'index.d.ts'), 'utf8');
    return { name, text: `${name}: ${/class (\w+) extends cdktf\.Terraform/.exec(declarations)?.[1]}` };
  });
}

function section(title: string, entries: { name: string; text: string }[]): string {
  const texts = entries.sort((a, b) => (a.name < b.name ? -1 : 1)).map(({ text }) => text);
  return `# ${title}\n\n${texts.join('\n')}\n`;
}
