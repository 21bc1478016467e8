// What the page and its worker say to each other. The outcomes are written by crates/web.

export type Verdict = "verified" | "refuted" | "undecided" | "invalid" | "unchecked";

/** A place in the audit file, in UTF-16 units. */
export interface Mark {
  from: number;
  to: number;
  kind: Verdict | "error" | "warning";
  message: string | null;
  hint: string | null;
  claim: string | null;
}

export interface Report {
  kind: "report";
  /** The engine's own markup, in which every text of the user's is escaped. */
  html: string;
  marks: Mark[];
  /** That of the file, and then one for each of its parts. */
  certificates: [string, ...string[]];
  files: Record<"latex" | "markdown" | "html", string>;
}

export interface Accepted {
  kind: "accepted";
  /** Its statement is that of the file in the editor. */
  matches: boolean;
  verdicts: [id: string, verdict: Verdict][];
  statement: string;
}

export interface Drafts {
  kind: "drafts";
  /** A paper with no summary has no draft. */
  papers: (NamedText & { summary: string | null; warnings: string[] })[];
}

export interface Refusal {
  kind: "refusal";
  message: string;
  reasons: string[];
  marks: Mark[];
}

export interface Crash {
  kind: "crash";
  message: string;
}

export type Outcome = Report | Accepted | Drafts | Refusal | Crash;

export interface NamedText {
  name: string;
  text: string;
}

export type Job =
  | { kind: "audit"; file: NamedText }
  | { kind: "check"; certificate: NamedText; against: string }
  | { kind: "draft"; sources: NamedText[] };

export interface Request {
  module: WebAssembly.Module;
  job: Job;
}

export type Reply = Outcome | { kind: "progress"; done: number; total: number };
