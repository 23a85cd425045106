import type { Argument, Command, Option } from 'commander';

/** Every command with its arguments and flags, one a line, and then the exit codes. Wording is left out. */
export function reportCommands(program: Command, exitCodes: Readonly<Record<string, number>>): string {
  const codes = Object.entries({ done: 0, ...exitCodes }).map(([meaning, code]) => `  ${code} ${meaning}`);
  return `${[...sectionsOf(program, []), ['exit codes', ...codes].join('\n')].join('\n\n')}\n`;
}

function sectionsOf(command: Command, parents: readonly string[]): string[] {
  const path = [...parents, command.name()];
  const lines = [...command.registeredArguments.map(describeArgument), ...command.options.map(describeOption).sort()];
  const children = [...command.commands].sort((a, b) => (a.name() < b.name() ? -1 : 1));
  return [
    [path.join(' '), ...command.aliases().map((alias) => `alias ${alias}`), ...lines].join('\n  '),
    ...children.flatMap((child) => sectionsOf(child, path)),
  ];
}

function describeArgument(argument: Argument): string {
  const name = argument.name() + (argument.variadic ? '...' : '');
  return (argument.required ? `<${name}>` : `[${name}]`) + describeValues(argument);
}

function describeOption(option: Option): string {
  return option.flags + (option.mandatory ? ' required' : '') + describeValues(option);
}

function describeValues({ argChoices, defaultValue, defaultValueDescription }: Argument | Option): string {
  const fallback = defaultValueDescription ?? JSON.stringify(defaultValue);
  return (argChoices ? ` oneOf=${JSON.stringify(argChoices)}` : '') + (fallback ? ` default=${fallback}` : '');
}
