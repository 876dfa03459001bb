// Starts and stops `formkit serve` for this form's results.

import { fill, h } from "../shared/dom.js";
import { agreed, busy, labelled } from "./kit.js";
import { OPTIONS } from "./words.js";

export function sharingCard(draft) {
  const card = h("div.card.stack");

  async function start() {
    const [host, port] = [h("input", { placeholder: "All that it has" }), h("input.short", { placeholder: "8443" })];
    const content = [
      h("p", "This computer will answer on the office's Wi-Fi or hotspot. Only the people that you invite get in."),
      h("p.quiet", "If Windows asks whether to allow it on private networks, say yes."),
      h("details", h("summary", "More"), h("div.stack", labelled(OPTIONS.host, host), labelled(OPTIONS.port, port))),
    ];
    if (!(await agreed("Let others join?", "Let them join", content))) return;
    if (draft.reference) await draft.settle().then(() => draft.fixNames());
    show(await draft.api("serve", { host: host.value, port: port.value }));
  }

  function show({ url }) {
    const stop = async () => show(await draft.api("serving", { stop: true }));
    fill(
      card,
      h("h2", url ? "Others can join" : "Work with others"),
      h(
        "p",
        "Clerks can review on their own laptops, and field workers can send photos from their phones. No internet is needed.",
      ),
      h(
        "div.row",
        url
          ? [
              h("a.button.primary", { href: url, target: "_blank", rel: "noopener" }, "Invite people"),
              h("button", { onclick: busy(stop) }, "Stop sharing"),
            ]
          : h("button", { onclick: busy(start) }, "Let others join…"),
      ),
    );
  }

  draft.api("serving").then(show);
  return card;
}
