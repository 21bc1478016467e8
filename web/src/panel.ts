// The right half of the page. Only the engine's report is put in as markup; all else is text.

import type { Accepted, Mark, Refusal, Report, Verdict } from "./protocol";

const VERDICTS: Verdict[] = ["verified", "refuted", "undecided", "invalid", "unchecked"];

export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function button(className: string, label: string, action: () => void): HTMLElement {
  return Object.assign(element("button", className, label), { onclick: action });
}

export function tally(verdicts: string[]): string {
  const counts = VERDICTS.map((verdict) => [verdicts.filter((own) => own === verdict).length, verdict] as const);
  return counts.flatMap(([count, verdict]) => (count > 0 ? `${count} ${verdict}` : [])).join(", ") || "no claims";
}

export class Panel {
  readonly #report = byId("report", HTMLElement);
  readonly #message = byId("message", HTMLElement);
  readonly #status = byId("status", HTMLElement);
  readonly #progress = byId("progress", HTMLProgressElement);
  readonly #run = byId("run", HTMLButtonElement);
  readonly #goTo: (mark: Mark) => void;

  constructor(goTo: (mark: Mark) => void) {
    this.#goTo = goTo;
  }

  get isBusy(): boolean {
    return !this.#progress.hidden;
  }

  busy(status: string): void {
    this.#state(status, true);
    this.#progress.removeAttribute("value");
  }

  advance(done: number, total: number): void {
    if (done > 0) this.#progress.value = done / total;
  }

  idle(status: string): void {
    this.#state(status, false);
  }

  #state(status: string, isBusy: boolean): void {
    this.#status.textContent = status;
    this.#progress.hidden = !isBusy;
    this.#run.textContent = isBusy ? "Cancel" : "Audit";
    this.#run.title = isBusy ? "Escape" : "Ctrl+Enter";
  }

  /** The report is of an earlier text. */
  fade(): void {
    this.#report.classList.add("stale");
  }

  clear(): void {
    this.#report.replaceChildren();
    this.forget();
  }

  /** Takes away what `tell` has shown. */
  forget(): void {
    this.#message.replaceChildren();
  }

  report({ html, marks }: Report): void {
    const summaries = (): HTMLElement[] => [...this.#report.querySelectorAll("summary")];
    const heading = (summary: HTMLElement): string => summary.textContent?.replace(/\d+/g, "") ?? "";
    const wasOpen = new Map(summaries().map((one) => [heading(one), one.parentElement?.hasAttribute("open")]));
    this.#show();
    this.#report.innerHTML = html;
    for (const summary of summaries()) {
      const open = wasOpen.get(heading(summary));
      if (open !== undefined) summary.parentElement?.toggleAttribute("open", open);
    }
    const places = new Map(marks.map((mark) => [mark.claim, mark]));
    for (const card of this.#report.querySelectorAll<HTMLElement>("[data-claim]")) {
      const [mark, place] = [places.get(card.dataset.claim ?? ""), card.querySelector("header small")];
      if (mark && place) place.replaceChildren(button("link", place.textContent ?? "", () => this.#goTo(mark)));
    }
  }

  refusal({ message, marks: [first] }: Refusal): void {
    const link = first ? [button("link", "Show in the editor", () => this.#goTo(first))] : [];
    this.#show(element("div", "box bad", element("pre", "place", message), ...link));
  }

  crash(message: string): void {
    const advice =
      "Your text is kept. The browser may have run out of stack or memory, of which the anholon program has more.";
    const parts = [element("h2", "", "The engine stopped"), element("pre", "", message), element("p", "", advice)];
    this.#show(element("div", "box bad", ...parts));
  }

  #show(...content: Node[]): void {
    this.#report.classList.remove("stale");
    this.#report.replaceChildren(...content);
  }

  /** Something about an opened file. It stays above the report until it is closed. */
  tell(tone: "good" | "bad", heading: string, ...content: (Node | string)[]): void {
    const close = button("close", "Close", () => {
      close.parentElement?.remove();
      byId("open", HTMLButtonElement).focus();
    });
    const parts = content.map((part) => (typeof part === "string" ? element("p", "", part) : part));
    this.#message.append(element("div", `box ${tone}`, close, element("h2", "", heading), ...parts));
    this.#message.scrollIntoView({ block: "nearest" });
  }

  accepted(name: string, against: string, { matches, verdicts, statement }: Accepted): void {
    const details = element("details", "", element("summary", "", "Its statement"), element("pre", "", statement));
    details.toggleAttribute("open", !matches);
    const agreement = matches
      ? `Its statement is that of ${against}, as it was in the editor.`
      : `Its statement is not that of ${against}. It proves only what is written below.`;
    this.tell("good", `${name} is accepted: ${tally(verdicts.map(([, verdict]) => verdict))}`, agreement, details);
  }
}
