import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import type { AddressInfo, Socket } from 'node:net';
import type { Certificates } from './certificates';

const LOOPBACK = '127.0.0.1';
/** Longer than any client keeps an idle connection, so that none is closed just as it is reused. */
const KEEP_ALIVE_MS = 600_000;

/** A loopback server that can go away and come back on the same port. */
export class Listener {
  readonly server: http.Server;
  private readonly sockets = new Set<Socket>();

  constructor(
    private port: number,
    private readonly certificates?: Certificates,
  ) {
    this.server = certificates ? https.createServer(certificates) : http.createServer();
    this.server.keepAliveTimeout = KEEP_ALIVE_MS;
    this.server.on('connection', (socket: Socket) => {
      this.sockets.add(socket.once('close', () => this.sockets.delete(socket)));
    });
  }

  get url(): string {
    return `${this.certificates ? 'https' : 'http'}://${LOOPBACK}:${this.port}`;
  }

  async open(): Promise<void> {
    if (this.server.listening) return;
    await once(this.server.listen(this.port, LOOPBACK), 'listening');
    this.port = (this.server.address() as AddressInfo).port;
  }

  async close(): Promise<void> {
    if (!this.server.listening) return;
    const closed = once(this.server.close(), 'close');
    for (const socket of this.sockets) socket.destroy();
    await closed;
  }
}
