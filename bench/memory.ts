import { existsSync, readdirSync, readFileSync } from 'node:fs';

const SAMPLE_MS = 20;

/**
 * Follows the peak resident memory, as Linux records it, of the processes that `parent` starts.
 *
 * @returns a function that stops, and gives the highest peak in MiB, or NaN on another system
 */
export function watchChildren(parent: number | undefined): () => number {
  if (!existsSync('/proc/self/status')) return () => NaN;
  const strangers = new Set<string>();
  let peakKib = 0;
  const timer = setInterval(() => {
    for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name) && !strangers.has(name))) {
      const status = statusOf(pid);
      if (!status.includes(`\nPPid:\t${parent}\n`)) strangers.add(pid);
      // Until it has started its own program, a child shows its parent's name and memory.
      else if (nameIn(status) !== nameIn(statusOf(String(parent))))
        peakKib = Math.max(peakKib, Number(/^VmHWM:\s*(\d+)/m.exec(status)?.[1] ?? 0));
    }
  }, SAMPLE_MS);
  return () => {
    clearInterval(timer);
    return peakKib / 1024;
  };
}

function statusOf(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/status`, 'utf8');
  } catch {
    // It has just ended.
    return '';
  }
}

const nameIn = (status: string): string => status.slice(0, status.indexOf('\n'));
