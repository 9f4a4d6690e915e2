import { SITE } from "./page.js";

/** @typedef {{outcome: string, html: string, scene: string | null}} Reply */

// The checker itself stops a loop after a few seconds. This is for one endless call into C.
const MILLISECONDS_PER_CHECK = 30_000;

/** The checker, in a worker that starts on the first check and again after it is ended. */
export class Python {
  /** @type {Worker | null} */
  worker = null;
  /** @type {(reason: string) => void} */
  fail = () => {};

  /**
   * Check one answer. Call it again only after it has settled.
   * @param {object} request
   * @param {(text: string) => void} report is told what is going on
   * @returns {Promise<Reply>}
   */
  async check(request, report) {
    if (!this.worker) {
      report("Starting Python. The first time, it loads 17 MB from this site…");
      this.worker = new Worker(new URL("python/worker.js", SITE), { type: "module" });
      await this.nextMessage("Python did not start. Check your connection, and try again.");
    }
    report("Checking…");
    const timer = setTimeout(
      () => this.end("Your code was stopped, since it seemed to run for ever."),
      MILLISECONDS_PER_CHECK,
    );
    try {
      this.worker.postMessage(JSON.stringify(request));
      return JSON.parse(await this.nextMessage("Python crashed. Did your code run out of memory?"));
    } finally {
      clearTimeout(timer);
    }
  }

  /**
   * @param {string} failure what to say if an error comes instead
   * @returns {Promise<string>}
   */
  nextMessage(failure) {
    const worker = /** @type {Worker} */ (this.worker);
    return new Promise((resolve, reject) => {
      this.fail = (reason) => reject(new Error(reason));
      worker.onmessage = (event) => resolve(event.data);
      worker.onerror = (event) => {
        event.preventDefault();
        console.warn(event.message);
        this.end(failure);
      };
    });
  }

  /** @param {string} reason */
  end(reason) {
    this.worker?.terminate();
    this.worker = null;
    this.fail(reason);
  }
}
