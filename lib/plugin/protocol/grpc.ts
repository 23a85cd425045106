import { X509Certificate } from 'node:crypto';
import { createServer, type ServerHttp2Stream } from 'node:http2';
import type { Server } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import type { Identity } from './certificate';

// All that Terraform needs of gRPC is one uncompressed message each way, which node:http2 serves without the start-up
// time and memory of a gRPC library.

/** Takes an encoded request and gives the encoded reply. `finished` runs once that reply has left. */
export interface Method {
  answer(request: Uint8Array): Uint8Array | Promise<Uint8Array>;
  finished?(): void;
}

export interface MutualTls {
  readonly identity: Identity;
  /** The only client that may connect, in PEM. */
  readonly clientCertificate: string;
}

const STATUS = { ok: 0, unimplemented: 12, internal: 13 };
const HEADERS = { ':status': 200, 'content-type': 'application/grpc' };
/** A flag for compression and four bytes of length. */
const PREFIX_BYTES = 5;
/** Node refuses new calls once a connection buffers 10 MB, which a few large states reach. */
const OPTIONS = { maxSessionMemory: 1024 };

/** Serves `methods`, whose keys are paths such as `/package.Service/Method`. */
export function createGrpcServer(methods: ReadonlyMap<string, Method>, tls: MutualTls | undefined): Server {
  const server = createServer(OPTIONS).on('stream', (stream, headers) => {
    // A caller that hangs up has nobody left to tell.
    stream.on('error', () => undefined);
    const method = methods.get(headers[':path'] ?? '');
    if (!method) {
      refuse(stream, STATUS.unimplemented, `${headers[':path']} is not served`);
      return;
    }
    const chunks: Buffer[] = [];
    stream.on('data', (chunk: Buffer) => chunks.push(chunk));
    stream.on('end', () => void respond(stream, method, Buffer.concat(chunks.splice(0))));
  });
  return tls ? behindTls(server, tls) : server;
}

/**
 * Hands `server` only the connections of the client that holds the key of this very certificate. Naming it as an
 * authority instead would make Node parse all its root certificates, which doubles the time to start.
 */
function behindTls(server: Server, { identity, clientCertificate }: MutualTls): Server {
  const pinned = new X509Certificate(clientCertificate).raw;
  const options = {
    cert: new X509Certificate(identity.certificate).toString(),
    key: identity.key,
    ALPNProtocols: ['h2'],
    ca: [],
    requestCert: true,
    rejectUnauthorized: false,
  };
  return createTlsServer(options, (socket) => {
    if (socket.getPeerX509Certificate()?.raw.equals(pinned)) server.emit('connection', socket);
    else socket.destroy();
  });
}

async function respond(stream: ServerHttp2Stream, method: Method, body: Buffer): Promise<void> {
  // The stream also ends when the caller gives up half way, and half a request must not be acted on.
  if (body.length < PREFIX_BYTES || body[0] !== 0 || body.readUInt32BE(1) !== body.length - PREFIX_BYTES) {
    refuse(stream, STATUS.internal, 'The request is not one whole, uncompressed message');
    return;
  }
  try {
    const reply = await method.answer(body.subarray(PREFIX_BYTES));
    if (stream.closed) return;
    const prefix = Buffer.alloc(PREFIX_BYTES);
    prefix.writeUInt32BE(reply.length, 1);
    stream.respond(HEADERS, { waitForTrailers: true });
    stream.once('wantTrailers', () => stream.sendTrailers({ 'grpc-status': STATUS.ok }));
    stream.once('close', () => method.finished?.());
    stream.write(prefix);
    stream.end(reply);
  } catch (error) {
    refuse(stream, STATUS.internal, String(error));
  }
}

function refuse(stream: ServerHttp2Stream, status: number, message: string): void {
  if (stream.closed || stream.destroyed) return;
  stream.respond({ ...HEADERS, 'grpc-status': status, 'grpc-message': encodeURI(message) }, { endStream: true });
}
