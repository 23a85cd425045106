import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createIdentity } from './certificate';
import { createGrpcServer, type Method } from './grpc';
import { followParent } from './lifetime';

/** A socket's whole path must fit in 104 bytes on macOS. */
const LONGEST_SOCKET_PARENT = 80;
const LINUX_ADDRESS_BYTES = 108;
const SHUTDOWN: Method = { answer: () => new Uint8Array(), finished: () => process.exit(0) };

/** Announces this process to Terraform as a plugin that has these methods. */
export function listen(methods: ReadonlyMap<string, Method>, stopCalls: () => void): void {
  if (!process.env.TF_PLUGIN_MAGIC_COOKIE) {
    process.stderr.write('This program is a Terraform provider. Terraform or OpenTofu starts it when it is needed.\n');
    process.exitCode = 1;
    return;
  }
  followParent(stopCalls);
  // The launcher hides this from Node's start-up, where it is slow.
  if (process.env.DEFERRED_EXTRA_CA_CERTS) process.env.NODE_EXTRA_CA_CERTS = process.env.DEFERRED_EXTRA_CA_CERTS;

  const clientCertificate = process.env.PLUGIN_CLIENT_CERT;
  const tls = clientCertificate ? { identity: createIdentity(), clientCertificate } : undefined;
  const server = createGrpcServer(new Map([...methods, ['/plugin.GRPCController/Shutdown', SHUTDOWN]]), tls);
  let socket = '';
  server.once('listening', () => {
    server.off('error', listenInFolder);
    const certificate = tls?.identity.certificate.toString('base64').replaceAll('=', '') ?? '';
    process.stdout.write(`1|6|unix|${socket.replace('\0', '@')}|grpc|${certificate}\n`);
  });
  function listenInFolder(): void {
    server.listen((socket = createSocketPath()));
  }
  // Such a socket has no file permissions, so it needs TLS to keep others out. Node 20.4 to 20.7 cannot open one.
  if (process.platform === 'linux' && tls && !process.env.PLUGIN_UNIX_SOCKET_DIR) {
    server.once('error', listenInFolder).listen((socket = abstractSocketName()));
  } else listenInFolder();
}

/**
 * A name outside the file system, which goes with the process even when that is killed. It fills the whole address,
 * because some versions of Node would pad it and Go does not.
 */
function abstractSocketName(): string {
  return `\0cdktf-rancher2-${randomUUID()}`.padEnd(LINUX_ADDRESS_BYTES, '-');
}

/** A path in a fresh folder that only this user can enter, and that goes when the process does. */
function createSocketPath(): string {
  const parent = process.env.PLUGIN_UNIX_SOCKET_DIR || tmpdir();
  const folder = mkdtempSync(join(Buffer.byteLength(parent) > LONGEST_SOCKET_PARENT ? '/tmp' : parent, 'plugin-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return join(folder, 'socket');
}
