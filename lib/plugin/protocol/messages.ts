import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, type Type } from 'protobufjs';

const { root } = parse(readFileSync(join(__dirname, 'plugin.proto'), 'utf8'), { keepCase: true });

/** The request and reply messages of a call in `plugin.proto`. */
export function messagesOf(call: string): { request: Type; reply: Type } {
  const method = root.lookupService('tfplugin6.Provider').methods[call];
  if (!method) throw new Error(`plugin.proto has no call named ${call}.`);
  return { request: root.lookupType(method.requestType), reply: root.lookupType(method.responseType) };
}

export function encodeMessage(type: Type, content: object): Uint8Array {
  return type.encode(type.fromObject(content)).finish();
}
