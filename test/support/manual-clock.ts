/** A clock for waits that jumps from one timer to the next, so that hours pass in milliseconds. */
export class ManualClock {
  private time = 0;
  private readonly timers = new Set<{ due: number; callback: () => void }>();

  constructor(private readonly jitter = 0.5) {}

  get pendingTimers() {
    return this.timers.size;
  }

  now() {
    return this.time;
  }

  random() {
    return this.jitter;
  }

  schedule(delayMs: number, callback: () => void) {
    const timer = { due: this.time + delayMs, callback };
    this.timers.add(timer);
    return () => void this.timers.delete(timer);
  }

  /** Advances until the promise settles. The work between timers must need no I/O. */
  async run<T>(work: Promise<T>): Promise<T> {
    let settled = false;
    const settle = () => (settled = true);
    work.then(settle, settle);
    for (;;) {
      await new Promise(setImmediate);
      if (settled) return work;
      const [next] = [...this.timers].sort((left, right) => left.due - right.due);
      if (!next) throw new Error('The work is waiting for something other than this clock.');
      this.timers.delete(next);
      this.time = Math.max(this.time, next.due);
      next.callback();
    }
  }
}
