// Talks to the formkit that served this page.

/** Posts `body` as JSON. Throws an Error whose message is fit to show, with a `status` of 0 if no answer came. */
export async function ask(path, body = {}, options = {}) {
  let response, answer;
  try {
    const headers = { "Content-Type": "application/json" };
    response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body), ...options });
    const isJson = response.headers.get("Content-Type")?.includes("json");
    answer = isJson ? await response.json() : { error: await response.text() };
  } catch {
    const message = "formkit has stopped, so this was not saved. Start it again, and use the page that it opens.";
    throw Object.assign(new Error(message), { status: 0 });
  }
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}
