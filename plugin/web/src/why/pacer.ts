/** Runs a job on request: one run at a time, with a rest after each, and none while the page is hidden. */
export class Pacer {
  readonly #job: () => Promise<void>;
  /** The shortest rest that a waiting request asked for, or Infinity if none waits. */
  #rest = Infinity;
  #endedAt = -Infinity;
  #isRunning = false;
  #timer = 0;

  /** `job` must not reject. */
  constructor(job: () => Promise<void>) {
    this.#job = job;
  }

  /** Has the job run once `rest` milliseconds have passed since its last run. Requests that wait are merged. */
  request(rest: number): void {
    if (rest >= this.#rest) return;
    this.#rest = rest;
    this.#plan();
  }

  cancel(): void {
    this.#rest = Infinity;
    clearTimeout(this.#timer);
  }

  #plan(): void {
    clearTimeout(this.#timer);
    if (this.#isRunning || this.#rest === Infinity) return;
    this.#timer = setTimeout(() => this.#run(), Math.max(0, this.#endedAt + this.#rest - performance.now()));
  }

  async #run(): Promise<void> {
    if (document.hidden) {
      document.addEventListener("visibilitychange", this.#resume, { once: true });
      return;
    }
    this.#rest = Infinity;
    this.#isRunning = true;
    await this.#job();
    this.#isRunning = false;
    this.#endedAt = performance.now();
    this.#plan();
  }

  readonly #resume = (): void => this.#plan();
}
