// Photos wait in the phone's own storage until the office has said what became of them.
const STORE = "photos";

const done = (request) => new Promise((resolve, reject) => {
  request.onsuccess = request.oncomplete = () => resolve(request.result);
  request.onerror = request.onabort = () => reject(request.error);
});

const opening = indexedDB.open("formkit-outbox", 1);
opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "id" });
const database = await done(opening).catch(() => null);

/** Those that the storage would not take, because it is full or forbidden. They last while the page is open. */
const unstored = new Map();
let count = 0;

async function change(job) {
  const transaction = database.transaction(STORE, "readwrite", { durability: "strict" });
  job(transaction.objectStore(STORE));
  await done(transaction);
}

/** Its id sorts by time, and tells the office that a second try is no second photo. */
export async function keep(file, replaces) {
  const id = `${Date.now()}-${String((count += 1)).padStart(4, "0")}-${crypto.randomUUID().slice(0, 8)}`;
  // A copy, since a camera's file may be gone once the page is reloaded.
  const photo = { id, replaces, content: new Blob([await file.arrayBuffer()], { type: file.type }) };
  await change((photos) => photos.put(photo)).catch(() => unstored.set(id, photo));
}

export async function forget({ id }) {
  if (!unstored.delete(id)) await change((photos) => photos.delete(id));
}

export async function waiting() {
  const stored = database ? await done(database.transaction(STORE).objectStore(STORE).getAll()) : [];
  return [...stored, ...unstored.values()];
}

export const areAllStored = () => unstored.size === 0;
