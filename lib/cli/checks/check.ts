/** The result of one of `doctor`'s checks. */
export interface Check {
  readonly id: string;
  readonly status: 'ok' | 'info' | 'warning' | 'failed' | 'skipped';
  readonly summary: string;
  readonly fix?: string;
  /** Text to copy, which is never wrapped. */
  readonly lines?: readonly string[];
}
