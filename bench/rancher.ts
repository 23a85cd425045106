import { type ChildProcess, fork } from 'node:child_process';
import { on, once } from 'node:events';
import { join } from 'node:path';
import type { Commands } from './rancher-process';

/** The handle of a simulator that runs in another process. */
export class Rancher {
  private lastId = 0;

  private constructor(private readonly child: ChildProcess) {}

  /** Runs `work` against a fresh simulator. */
  static async run<T>(work: (rancher: Rancher) => Promise<T>): Promise<T> {
    const child = fork(join(__dirname, 'rancher-process.ts')).setMaxListeners(0);
    child.on('exit', () => {
      if (!child.killed) throw new Error('The simulator ended by itself.');
    });
    try {
      await once(child, 'message');
      return await work(new Rancher(child));
    } finally {
      child.kill();
    }
  }

  async call<Name extends keyof Commands>(
    name: Name,
    ...[argument]: Parameters<Commands[Name]>
  ): Promise<ReturnType<Commands[Name]>> {
    const id = ++this.lastId;
    const replies = on(this.child, 'message') as AsyncIterable<[{ id: number; result: ReturnType<Commands[Name]> }]>;
    this.child.send({ id, name, argument });
    for await (const [reply] of replies) if (reply.id === id) return reply.result;
    throw new Error(`The simulator did not answer ${name}.`);
  }
}
