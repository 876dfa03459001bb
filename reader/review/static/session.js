// Who is working in this tab, and their decisions. The server keeps the steps that can be undone.
import { ask } from "../shared/server.js";
import { _ } from "./language.js";

const tab = crypto.randomUUID();

/** What the server says at the start: the folder's name, who is signed in, and how much they may see. */
export const about = {};

export const operator = () => about.signed_in || (sessionStorage.getItem("operator") ?? "");
export const setOperator = (name) => sessionStorage.setItem("operator", name);

export async function call(name, body, options) {
  try {
    return await ask(`api/${name}`, { ...body, tab, operator: operator() }, options);
  } catch (error) {
    if (error.status === 401) location.reload(); // they were put out, and nothing may stay on the screen
    if (error.status === 0) error.message = _("formkit cannot be reached. What it confirmed is saved.");
    throw error;
  }
}

/** Makes a decision that can be undone. `place` says where an undo should lead back to. */
export async function decide(name, body, place = {}) {
  const answer = await call(name, { ...body, place: { hash: location.hash, ...place } });
  if (!answer.warning) dispatchEvent(new Event("decided"));
  return answer;
}

/** Undoes the person's last step, and shows the screen on which it was made. */
export async function undo() {
  let step;
  do step = await call("undo");
  while (step.more);
  if (step.refused) throw new Error(step.refused);
  dispatchEvent(new CustomEvent("undone", { detail: step }));
}
