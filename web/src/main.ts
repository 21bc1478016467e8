// Joins the editor, the files, the engine and the report.

import { Editor } from "./editor";
import { Engine } from "./engine";
import { type AuditFile, examples, Files, isOwn, stem } from "./files";
import { byId, Panel, tally } from "./panel";
import type { Job, NamedText, Outcome, Report } from "./protocol";
import { download, downloadCertificates, type Given, lastPart, loose, onDrop, readPaper, readText } from "./transfer";

/** Milliseconds without a keystroke before an audit starts. */
const PAUSE = 350;
const ENDINGS = { latex: "-erratum.tex", markdown: "-erratum.md", html: ".html" };

const menu = byId("menu", HTMLSelectElement);
const picker = byId("picker", HTMLInputElement);
const remove = byId("remove", HTMLButtonElement);
const downloads = byId("downloads", HTMLElement);

const engine = new Engine();
const files = new Files(changedElsewhere);
const editor = new Editor(byId("editor", HTMLElement), edited);
const panel = new Panel((mark) => editor.select(mark));

let current: AuditFile = files.last();
/** The report on the text that is in the editor now, if there is one. */
let report: Report | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

function drawTools(): void {
  const groups = new Map<string, HTMLOptGroupElement>();
  for (const { id, title, group } of [
    ...files.own.map(({ id, name }) => ({ id, title: name, group: "Your files" })),
    ...examples,
  ]) {
    if (!groups.has(group)) groups.set(group, Object.assign(document.createElement("optgroup"), { label: group }));
    groups.get(group)?.append(new Option(title, id));
  }
  menu.replaceChildren(...groups.values());
  menu.value = current.id;
  remove.hidden = !isOwn(current);
}

function setReport(next: Report | undefined): void {
  report = next;
  for (const button of downloads.querySelectorAll("button")) button.disabled = !next && button.dataset.file !== "audit";
  byId("unsaved", HTMLElement).hidden = files.areSaved;
}

function open(file: AuditFile): void {
  editor.show(current.id, file.id, file.text);
  current = file;
  files.remember(file);
  drawTools();
  panel.clear();
  setReport(undefined);
  void audit();
}

function edited(): void {
  const text = editor.text;
  if (isOwn(current)) {
    current = files.save({ ...current, text });
  } else {
    current = files.add({ name: current.name, text });
    files.remember(current);
    drawTools();
  }
  engine.cancel();
  setReport(undefined);
  panel.fade();
  panel.idle("Edited");
  clearTimeout(timer);
  timer = setTimeout(audit, PAUSE);
}

function changedElsewhere(id: string): void {
  if (id === current.id) open(files.get(id) ?? examples[0]);
  else drawTools();
}

function run(job: Job, status: string): Promise<Outcome | undefined> {
  clearTimeout(timer);
  panel.busy(status);
  return engine.run(job, (done, total) => panel.advance(done, total));
}

function cancel(): void {
  engine.cancel();
  panel.idle("Cancelled");
}

async function audit(): Promise<void> {
  const outcome = await run({ kind: "audit", file: { name: current.name, text: editor.text } }, "Auditing…");
  if (outcome?.kind === "report") {
    setReport(outcome);
    editor.mark(outcome.marks);
    panel.report(outcome);
    panel.idle(tally(outcome.marks.map((mark) => mark.kind)));
  } else if (outcome?.kind === "refusal") {
    editor.mark(outcome.marks);
    panel.refusal(outcome);
    panel.idle("The file cannot be used");
  } else if (outcome?.kind === "crash") {
    editor.mark([]);
    panel.crash(outcome.message);
    panel.idle("Stopped");
  }
}

/** Runs a job that is no audit, shows how it failed, and goes back to the audit. */
async function aside(job: Job, status: string, failure: string): Promise<Outcome | undefined> {
  const outcome = await run(job, status);
  if (outcome?.kind === "refusal") panel.tell("bad", failure, ...outcome.reasons);
  if (outcome?.kind === "crash") panel.tell("bad", "The engine stopped", outcome.message);
  if (outcome && report) panel.idle(tally(report.marks.map((mark) => mark.kind)));
  else if (outcome) void audit();
  return outcome;
}

/** Whether it ran to its end. */
async function check(certificate: NamedText): Promise<boolean> {
  const job: Job = { kind: "check", certificate, against: editor.text };
  const outcome = await aside(job, "Checking…", `${certificate.name} is not accepted`);
  if (outcome?.kind === "accepted") panel.accepted(certificate.name, current.name, outcome);
  return outcome !== undefined;
}

async function draft(sources: NamedText[]): Promise<void> {
  const outcome = await aside({ kind: "draft", sources }, "Drafting…", "There is no draft");
  if (outcome?.kind !== "drafts") return;
  const drafted = outcome.papers.filter(({ summary }) => summary !== null);
  const added = drafted.map(({ name, text }) => files.add({ name: `${stem(lastPart(name))}.toml`, text }));
  if (added[0]) open(added[0]);
  if (outcome.papers.length === 0) panel.tell("bad", "There is no draft", "None of these files is a paper's main one.");
  const advice = "A draft guesses. Read its comments, and how each formula was read, before you trust a verdict.";
  for (const { name, summary, warnings } of drafted.length > 0 ? drafted : outcome.papers) {
    if (summary === null) panel.tell("bad", `No formula was drafted from ${name}`, ...warnings);
    else panel.tell("good", `${name}: ${summary}`, ...warnings, advice);
  }
}

/** Audit files first, so that a certificate that comes with one is checked against it. */
async function take(dropped: Promise<Given[]>): Promise<void> {
  panel.forget();
  try {
    const given = await dropped;
    const ofKind = (ending: RegExp): Given[] => given.filter(({ path }) => ending.test(path));
    const [audits, certificates, papers] = [ofKind(/\.toml$/i), ofKind(/\.json$/i), ofKind(/\.(tex|ltx|sty)$/i)];
    if (audits.length + certificates.length + papers.length === 0) {
      throw new Error("The page opens an audit file (.toml), a paper (.tex) or a certificate (.json).");
    }
    for (const file of audits) open(files.add(await readText(file)));
    if (papers.length > 0) await draft(await Promise.all(papers.map(readPaper)));
    for (const file of certificates) if (!(await check(await readText(file)))) break;
  } catch (error) {
    panel.tell("bad", "That cannot be opened", error instanceof Error ? error.message : String(error));
  }
}

menu.onchange = () => open(files.get(menu.value) ?? current);
byId("open", HTMLButtonElement).onclick = () => picker.click();
picker.onchange = () => {
  void take(Promise.resolve([...(picker.files ?? [])].map(loose)));
  picker.value = "";
};
onDrop(take);
remove.onclick = () => {
  if (!confirm(`Delete ${current.name} from this browser?`)) return;
  files.remove(current);
  open(files.own[0] ?? examples[0]);
  menu.focus();
};
for (const button of downloads.querySelectorAll("button")) {
  button.onclick = () => {
    const kind = button.dataset.file as keyof typeof ENDINGS | "audit" | "certificate";
    if (kind === "audit") download(current.name, editor.text);
    else if (report && kind === "certificate") downloadCertificates(stem(current.name), report.certificates);
    else if (report && kind !== "certificate") download(stem(current.name) + ENDINGS[kind], report.files[kind]);
    downloads.hidePopover();
  };
}
downloads.addEventListener("beforetoggle", () => {
  const { bottom, right } = byId("save", HTMLElement).getBoundingClientRect();
  downloads.style.inset = `${bottom + 4}px ${document.documentElement.clientWidth - right}px auto auto`;
});
byId("run", HTMLButtonElement).onclick = () => (panel.isBusy ? cancel() : audit());
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    void audit();
  } else if (event.key === "Escape" && panel.isBusy && !event.defaultPrevented) {
    cancel();
  }
});
addEventListener("beforeunload", (event) => files.areSaved || event.preventDefault());

open(current);
