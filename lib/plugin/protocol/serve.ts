import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Service } from '../service';
import type { ValueCall } from './calls';
import { createIdentity } from './certificate';
import { createGrpcServer, type Method } from './grpc';
import { followParent } from './lifetime';

export interface ServeOptions {
  /**
   * Gives what `encodeSchemaReply` made of this provider ahead of time.
   *
   * @default - the reply is computed on request, which loads every type
   */
  readonly schemaReply?: () => Uint8Array;
}

const VALUE_CALLS: readonly ValueCall[] = [
  'ValidateProviderConfig',
  'ConfigureProvider',
  'ValidateResourceConfig',
  'ValidateDataResourceConfig',
  'UpgradeResourceState',
  'ReadResource',
  'PlanResourceChange',
  'ApplyResourceChange',
  'ImportResourceState',
  'ReadDataSource',
];
const EMPTY = new Uint8Array();
/** A socket's whole path must fit in 104 bytes on macOS. */
const LONGEST_SOCKET_PARENT = 80;

/** Turns this process into a Terraform plugin, until Terraform shuts it down or dies. */
export function serve(service: Service, options: ServeOptions = {}): void {
  if (!process.env.TF_PLUGIN_MAGIC_COOKIE) {
    process.stderr.write('This program is a Terraform provider. Terraform or OpenTofu starts it when it is needed.\n');
    process.exitCode = 1;
    return;
  }
  followParent(() => service.stop());
  // The launcher hides this from Node's start-up, where it is slow.
  if (process.env.DEFERRED_EXTRA_CA_CERTS) process.env.NODE_EXTRA_CA_CERTS = process.env.DEFERRED_EXTRA_CA_CERTS;

  const clientCertificate = process.env.PLUGIN_CLIENT_CERT;
  const tls = clientCertificate ? { identity: createIdentity(), clientCertificate } : undefined;
  const socket = createSocketPath();
  createGrpcServer(methodsOf(service, options), tls).listen(socket, () => {
    const certificate = tls?.identity.certificate.toString('base64').replaceAll('=', '') ?? '';
    process.stdout.write(`1|6|unix|${socket}|grpc|${certificate}\n`);
  });
}

function methodsOf(service: Service, { schemaReply }: ServeOptions): Map<string, Method> {
  const stop = (): Uint8Array => {
    service.stop();
    return EMPTY;
  };
  return new Map<string, Method>([
    ['/plugin.GRPCController/Shutdown', { answer: () => EMPTY, finished: () => process.exit(0) }],
    ['/tfplugin6.Provider/StopProvider', { answer: stop }],
    ['/tfplugin6.Provider/GetProviderSchema', { answer: schemaReply ?? (() => computeSchemaReply(service)) }],
    ...VALUE_CALLS.map((call): [string, Method] => [
      `/tfplugin6.Provider/${call}`,
      // Loaded here because a start that only asks for the schema needs neither protobuf nor MessagePack.
      { answer: async (request) => (await import('./calls')).answer(service, call, request) },
    ]),
  ]);
}

async function computeSchemaReply({ provider }: Service): Promise<Uint8Array> {
  const { publishSchema } = await import('../schema/publish');
  const { encodeSchemaReply } = await import('./schema-reply');
  return encodeSchemaReply(await publishSchema(provider));
}

/** A path in a fresh folder that only this user can enter, and that goes when the process does. */
function createSocketPath(): string {
  const parent = process.env.PLUGIN_UNIX_SOCKET_DIR || tmpdir();
  const folder = mkdtempSync(join(Buffer.byteLength(parent) > LONGEST_SOCKET_PARENT ? '/tmp' : parent, 'plugin-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return join(folder, 'socket');
}
