// The form that is being edited: its JSON, what is selected, undo, renaming, saving and checking.
// Events: "edit" on each change, "reshape" when the panel must be made anew, "check", "save" and "reveal".

import { api } from "./kit.js";
import { Schema } from "./schema.js";
import { FORM, fieldAt, keysTo, ownerOf, patch } from "./tree.js";

const SAVE_AFTER_MS = 500;
const ONE_STEP_MS = 1500;
const QUICK_CHECK_MS = 400;
const MAX_STEPS = 300;

export class Draft extends EventTarget {
  past = [];
  future = [];
  selected = FORM;
  checked = { problems: [], printable: [] };
  unsaved = false;
  trouble = null;
  checking = null;
  renaming = null;
  /** The fields and options that were made here and never printed. Their names may follow their labels. */
  fresh = new Set();
  /** For each field, its settings as it had them in other types, so that changing back loses nothing. */
  former = new Map();
  #lastEdit = {};
  /** Goes up whenever the user turns to something else. */
  #turn = 0;
  #renames = new Map();
  #lastRename = {};
  #saving = Promise.resolve();
  #timer;
  #checkMs = 0;

  constructor(file, { schema, ...opened }) {
    super();
    Object.assign(this, { file, ...opened, schema: new Schema(schema) });
    this.check();
  }

  get field() {
    return fieldAt(this.data, this.selected);
  }

  get languages() {
    const stated = Array.isArray(this.data.languages) && this.data.languages.length && this.data.languages;
    return stated || this.checked.languages || ["en"];
  }

  api(name, body) {
    return api(name, { file: this.file, ...body });
  }

  url(kind, ...rest) {
    return [kind, ...[this.file, ...rest].map(encodeURIComponent)].join("/");
  }

  /** Calls `update` now, and after each of the events. */
  follow(events, signal, update) {
    for (const name of events) this.addEventListener(name, update, { signal });
    update();
  }

  #emit(...events) {
    for (const name of events) this.dispatchEvent(new Event(name));
  }

  problemsOf(path) {
    return this.checked.problems.filter((problem) => ownerOf(problem.path) === path);
  }

  select(path) {
    this.selected = path;
    this.#emit("reshape");
  }

  /** Selects a field, and brings its first mistake into view. */
  reveal(path) {
    this.select(path);
    this.#emit("reveal");
  }

  /** Once sheets are out, a name changes only when the user types one. */
  fixNames() {
    for (const state of [this, ...this.past, ...this.future]) state.fresh.clear();
  }

  #state() {
    const { data, selected, fresh, former } = this;
    return structuredClone({ data, selected, fresh, former });
  }

  /**
   * `change` alters the JSON in place. Edits of one `control` in quick succession are one step to undo,
   * and leave the panel standing. Without a control, `change` may return the path to select.
   */
  edit(change, control) {
    const same = control && control === this.#lastEdit.control;
    const before = (!same || Date.now() - this.#lastEdit.at > ONE_STEP_MS) && this.#state();
    const json = JSON.stringify(this.data);
    const wished = change(this.data);
    if (JSON.stringify(this.data) === json) return;
    if (!same) this.#turn++;
    if (before) this.past = [...this.past.slice(-MAX_STEPS), before];
    this.#lastEdit = { control, at: Date.now() };
    this.future = [];
    if (!control && typeof wished === "string") this.selected = wished;
    this.#changed(!control);
  }

  /**
   * Renames a field, option or indicator, and all that refers to it. The server does this, since it can parse rules.
   * With a `control` it is a step to undo; without, it is part of the last one. `told` hears why it was refused, or "".
   */
  rename(target, name, { control, told } = {}) {
    this.#renames.set(target, { name, control, told });
    this.renaming ??= this.#renameAll();
    this.#emit("save");
  }

  async #renameAll() {
    await null; // so that `renaming` is set before it is cleared
    for (const [target, wish] of this.#renames) {
      this.#renames.delete(target);
      const [keys, turn, data] = [keysTo(this.data, target), this.#turn, structuredClone(this.data)];
      if (!keys) continue;
      // Each key starts again from the name that was there, so a half-typed name never takes over a rule.
      const back = this.#lastRename.target === target && this.#lastRename.turn === turn ? this.#lastRename.back : [];
      patch(data, back);
      const { changes = [], message = "" } = await api("rename", { data, keys, name: wish.name }).catch(
        (error) => error,
      );
      if (turn !== this.#turn) {
        if (!this.#renames.has(target)) this.#renames.set(target, wish);
        continue;
      }
      const apply = () => {
        patch(this.data, back);
        this.#lastRename = { target, back: patch(this.data, changes) };
      };
      if (wish.control) this.edit(apply, wish.control);
      else {
        apply();
        this.#changed(false);
      }
      this.#lastRename.turn = this.#turn;
      wish.told?.(message);
    }
    this.renaming = null;
    this.#emit("save");
  }

  async undo() {
    await this.renaming;
    this.#travel(this.past, this.future);
  }

  async redo() {
    await this.renaming;
    this.#travel(this.future, this.past);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.#state());
    Object.assign(this, from.pop());
    this.#lastEdit = {};
    this.#turn++;
    this.#changed(true);
  }

  #changed(reshaped) {
    if (!this.field) this.selected = FORM;
    this.unsaved = true;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), SAVE_AFTER_MS);
    this.check();
    this.#emit("edit", ...(reshaped ? ["reshape"] : []));
  }

  /** One check is under way at a time, and the last is always of the latest JSON. */
  check() {
    return (this.checking ??= (async () => {
      let json;
      while (json !== JSON.stringify(this.data)) {
        // A long form takes seconds to lay out, so it waits for a pause in typing.
        const pause = Math.min(this.#checkMs / 2, ONE_STEP_MS);
        for (let left; (left = this.#lastEdit.at + pause - Date.now()) > 0;)
          await new Promise((on) => setTimeout(on, left));
        const start = Date.now();
        json = JSON.stringify(this.data);
        const failed = (error) => ({ ...this.checked, problems: [{ path: FORM, message: error.message }] });
        const { languages, printable } = this.checked; // a form that cannot be laid out still has them
        this.checked = { languages, printable, ...(await this.api("check", { data: this.data }).catch(failed)) };
        this.#checkMs = Date.now() - start > QUICK_CHECK_MS ? Date.now() - start : 0;
        this.#emit("check");
      }
      this.checking = null;
    })());
  }

  save() {
    clearTimeout(this.#timer);
    return (this.#saving = this.#saving.then(async () => {
      await this.renaming;
      if (!this.unsaved) return;
      const json = JSON.stringify(this.data);
      try {
        this.version = (await this.api("save", { data: this.data, version: this.version })).version;
        Object.assign(this, { trouble: null, unsaved: json !== JSON.stringify(this.data) });
      } catch (error) {
        this.trouble = error;
      }
      this.#emit("save");
    }));
  }

  /** What is printed or tried is the file, so it must be what the page shows. */
  async settle() {
    await this.save();
    await this.checking;
    if (this.trouble) throw this.trouble;
    if (!this.data.fields.length) throw new Error("The form has no fields yet. Add some under Design.");
    if (this.checked.problems.length) throw new Error("The form has mistakes. They are marked in red under Design.");
  }
}
