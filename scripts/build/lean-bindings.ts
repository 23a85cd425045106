const WITHOUT_UNSET = `
function withoutUnset(value: any): any {
  if (Array.isArray(value)) return value.map(withoutUnset);
  if (!value || Object.getPrototypeOf(value) !== Object.prototype || cdktf.Tokenization.isResolvable(value)) return value;
  const set = Object.entries(value).filter(([, member]) => member !== undefined);
  return Object.fromEntries(set.map(([key, member]) => [key, withoutUnset(member)]));
}
`;

/** Spares a generated module the work that it would do for arguments that nobody sets. Its API and output stay. */
export function lean(source: string): string {
  return skipUnsetArguments(makeBlocksOnDemand(source));
}

/** The generator makes an object for every possible block at once, and cdktf takes a whole stack trace for each. */
function makeBlocksOnDemand(source: string): string {
  const declaration = /private _(\w+) = new ([\w.]+)(\(this, .*\));\n( *public get \1\(\) \{\n *return this\._\1);/g;
  const rewritten = source
    .replace(declaration, 'private _$1?: $2;\n$4 ??= new $2$3;')
    .replace(/this\._(\w+)\.internalValue = undefined;/g, 'if (this._$1) this.$1.internalValue = undefined;')
    .replace(
      /this\._(\w+)\.internalValue = ([\w.]+);/g,
      'if (this._$1 || $2 !== undefined) this.$1.internalValue = $2;',
    )
    .replace(/this\._(\w+)\.internalValue/g, 'this._$1?.internalValue');
  const [missed] = /private _\w+ = new .*/.exec(rewritten) ?? [];
  if (missed) throw new Error(`The generator has changed the form of this declaration: ${missed}`);
  return rewritten;
}

/** cdktf searches the name of each argument for tokens, set or not, and does so three times a synth. */
function skipUnsetArguments(source: string): string {
  const method = /(protected synthesizeAttributes\(\).*\n *return )(\{\n[^]*?\n {4}\});/;
  return method.test(source) ? source.replace(method, '$1withoutUnset($2);') + WITHOUT_UNSET : source;
}
