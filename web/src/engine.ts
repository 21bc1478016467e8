// The page's side of the worker: one job at a time, and a new worker after a cancel or a crash.

import type { Job, Outcome, Reply, Request } from "./protocol";

export type Progress = (done: number, total: number) => void;

/** Not `compileStreaming`, which needs a media type that some file servers do not give. */
async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch("engine.wasm");
  if (!response.ok) throw new Error(`engine.wasm: ${response.status} ${response.statusText}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

export class Engine {
  #module: Promise<WebAssembly.Module> | undefined;
  #worker: Worker | undefined;
  /** Ends the job that is running. */
  #settle: ((outcome: Outcome | undefined) => void) | undefined;

  /** Gives nothing if the job is cancelled, as it is by the next one. */
  run(job: Job, progress: Progress): Promise<Outcome | undefined> {
    this.cancel();
    return new Promise((resolve) => {
      const settle = (outcome: Outcome | undefined): void => {
        if (this.#settle !== settle) return;
        this.#settle = undefined;
        if (outcome === undefined || outcome.kind === "crash") {
          this.#worker?.terminate();
          this.#worker = undefined;
        }
        resolve(outcome);
      };
      this.#settle = settle;
      this.#start(job, progress, settle).catch((error: unknown) => {
        this.#module = undefined;
        const advice = "The page must be served over HTTP, with all its files.";
        settle({ kind: "crash", message: `The engine could not be loaded. ${advice}\n${error}` });
      });
    });
  }

  cancel(): void {
    this.#settle?.(undefined);
  }

  async #start(job: Job, progress: Progress, settle: (outcome: Outcome) => void): Promise<void> {
    this.#worker ??= new Worker("worker.js");
    const worker = this.#worker;
    worker.onerror = (event) => settle({ kind: "crash", message: event.message ?? "worker.js could not be loaded" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) =>
      data.kind === "progress" ? progress(data.done, data.total) : settle(data);
    this.#module ??= compile();
    const request: Request = { module: await this.#module, job };
    if (worker === this.#worker) worker.postMessage(request);
  }
}
