// Runs the engine away from the page, which can then end it at any moment.

import init, { audit, check, draft } from "../engine/engine.js";
import type { Job, Reply, Request } from "./protocol";

const SECONDS = 60;

let panic: string | undefined;

function reply(message: Reply): void {
  postMessage(message);
}

// What the engine calls.
Object.assign(globalThis, {
  host: {
    progress: (done: number, total: number) => reply({ kind: "progress", done, total }),
    panicked: (message: string) => {
      panic = message;
    },
  },
});

function work(job: Job): string {
  switch (job.kind) {
    case "audit":
      return audit(job.file.name, job.file.text, SECONDS);
    case "check":
      return check(job.certificate.text, job.against);
    case "draft":
      return draft(
        job.sources.map(({ name }) => name),
        job.sources.map(({ text }) => text),
      );
  }
}

addEventListener("message", async ({ data }: MessageEvent<Request>) => {
  try {
    await init({ module_or_path: data.module });
    reply(JSON.parse(work(data.job)));
  } catch (error) {
    reply({ kind: "crash", message: panic ?? String(error) });
  }
});
