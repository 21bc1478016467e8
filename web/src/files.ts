// The user's files, kept in this browser, and the examples. An example is never changed: an edit makes a copy.

import type { NamedText } from "./protocol";

export interface AuditFile extends NamedText {
  id: string;
}

export interface Example extends AuditFile {
  title: string;
  group: string;
}

/** Filled in by bundle.js. The page opens on the first. */
declare const GALLERY: [Example, ...Example[]];

export const examples = GALLERY;

const CURRENT = "anholon:current";
/** Each file has a key of its own, so that two tabs keep each other's. */
const OWN = "anholon:file:";

export function isOwn(file: AuditFile): boolean {
  return file.id.startsWith(OWN);
}

/** The result, or nothing if the browser refuses its storage or has no more room. */
function stored<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

function load(id: string): AuditFile | undefined {
  const { name, text } = stored((storage) => JSON.parse(storage.getItem(id) ?? "")) ?? {};
  return typeof name === "string" && typeof text === "string" ? { id, name, text } : undefined;
}

export class Files {
  readonly #own = new Map<string, AuditFile>();
  readonly #unsaved = new Set<string>();

  /** `changed` hears of a file that another tab has written or deleted. */
  constructor(changed: (id: string) => void) {
    for (const id of stored(Object.keys) ?? []) this.#read(id);
    addEventListener("storage", ({ key }) => {
      if (key?.startsWith(OWN) && !this.#unsaved.has(key)) {
        this.#read(key);
        changed(key);
      }
    });
  }

  get own(): AuditFile[] {
    return [...this.#own.values()].sort((a, b) => a.name.localeCompare(b.name));
  }

  get areSaved(): boolean {
    return this.#unsaved.size === 0;
  }

  get(id: string): AuditFile | undefined {
    return this.#own.get(id) ?? examples.find((example) => example.id === id);
  }

  /** The file that this tab, or else any tab, had open last. */
  last(): AuditFile {
    const id = stored((storage) => sessionStorage.getItem(CURRENT) ?? storage.getItem(CURRENT));
    return this.get(id ?? "") ?? examples[0];
  }

  remember(file: AuditFile): void {
    stored((storage) => {
      sessionStorage.setItem(CURRENT, file.id);
      storage.setItem(CURRENT, file.id);
    });
  }

  /** A new file, under a name that no other has. The same file again is not a new one. */
  add({ name, text }: NamedText): AuditFile {
    const own = this.own;
    const same = own.find((file) => file.name === name && file.text === text);
    if (same) return same;
    let free = name;
    for (let number = 2; own.some((file) => file.name === free); number++) free = `${stem(name)}-${number}.toml`;
    return this.save({ id: OWN + crypto.getRandomValues(new Uint32Array(2)).join("-"), name: free, text });
  }

  save(file: AuditFile): AuditFile {
    this.#own.set(file.id, file);
    this.#unsaved.add(file.id);
    stored((storage) => {
      storage.setItem(file.id, JSON.stringify({ name: file.name, text: file.text }));
      this.#unsaved.delete(file.id);
    });
    return file;
  }

  remove(file: AuditFile): void {
    this.#own.delete(file.id);
    this.#unsaved.delete(file.id);
    stored((storage) => storage.removeItem(file.id));
  }

  #read(id: string): void {
    const file = id.startsWith(OWN) ? load(id) : undefined;
    if (file) this.#own.set(id, file);
    else this.#own.delete(id);
  }
}

export function stem(name: string): string {
  return name.replace(/\.[^.]*$/, "");
}
