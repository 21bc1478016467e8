// Files on their way in and out.

import { strToU8, zipSync } from "fflate";
import type { NamedText } from "./protocol";

/** The engine's largest limit, that of a certificate. A larger file is not even read. */
const MOST_BYTES = 32 << 20;
const MOST_ENTRIES = 2_000;

/** A file, with its path below the drop. */
export interface Given {
  path: string;
  file: File;
}

export function loose(file: File): Given {
  return { path: file.name, file };
}

export function lastPart(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

function bytesOf(file: File): Promise<ArrayBuffer> {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is past the limit of ${MOST_BYTES} bytes.`);
  return file.arrayBuffer();
}

export async function readText({ file }: Given): Promise<NamedText> {
  const bytes = await bytesOf(file);
  try {
    return { name: file.name, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch {
    throw new Error(`${file.name} must be text, saved as UTF-8.`);
  }
}

/** As in the program, a byte that is not UTF-8 spoils only a formula that holds it. */
export async function readPaper({ path, file }: Given): Promise<NamedText> {
  return { name: path, text: new TextDecoder().decode(await bytesOf(file)) };
}

/** The dropped files and those under the dropped folders, except hidden ones. */
async function gather(transfer: DataTransfer): Promise<Given[]> {
  const items = [...transfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const given = items.flatMap(({ entry, file }) => (file && !entry?.isDirectory ? loose(file) : []));
  const entries = items.flatMap(({ entry }) => (entry?.isDirectory ? entry : []));
  for (const entry of entries) {
    if (entry.isFile) {
      const file = await new Promise<File>((done, fail) => (entry as FileSystemFileEntry).file(done, fail));
      given.push({ path: entry.fullPath.slice(1), file });
      continue;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = (): Promise<FileSystemEntry[]> => new Promise((done, fail) => reader.readEntries(done, fail));
    for (let batch = await next(); batch.length > 0; batch = await next()) {
      entries.push(...batch.filter(({ name }) => !name.startsWith(".")));
      if (entries.length > MOST_ENTRIES) throw new Error(`The folder is past the limit of ${MOST_ENTRIES} entries.`);
    }
  }
  return given;
}

export function download(name: string, content: BlobPart): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Under the names that the program gives them, and in an archive if there are several. */
export function downloadCertificates(stem: string, certificates: [string, ...string[]]): void {
  const name = (place: number): string => (place === 0 ? `${stem}.json` : `${stem}.part-${place + 1}.json`);
  if (certificates.length === 1) {
    download(name(0), certificates[0]);
  } else {
    const entries = certificates.map((text, place) => [name(place), strToU8(text)]);
    download(`${stem}-certificates.zip`, new Uint8Array(zipSync(Object.fromEntries(entries))));
  }
}

/** Takes files dropped anywhere, before the editor can paste them into the text. */
export function onDrop(take: (given: Promise<Given[]>) => void): void {
  const listen = (type: "dragover" | "dragleave" | "drop"): void =>
    addEventListener(
      type,
      (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        event.stopPropagation();
        document.body.classList.toggle("dropping", type === "dragover");
        if (type === "drop") take(gather(event.dataTransfer));
      },
      { capture: true },
    );
  listen("dragover");
  listen("dragleave");
  listen("drop");
}
