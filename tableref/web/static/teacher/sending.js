// A form goes only once the station is there and knows the teacher, so that nothing typed is lost.
import { ask, el } from "../dom.js";

/** @type {HTMLFormElement | null} */
let cleared = null;
let checking = false;

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (form.method !== "post" || form === cleared || submitter?.value === "lock") return;
  event.preventDefault();
  if (checking) return;
  checking = true;
  document.getElementById("unsent")?.remove();
  try {
    if ((await ask("/teacher/admitted")).admitted || (await signIn())) {
      cleared = form;
      form.requestSubmit(submitter);
    }
  } catch (error) {
    const words = `${error.message} Nothing was sent or lost: try again.`;
    form.before(el("p.notice.bad", { id: "unsent", role: "alert" }, words));
    document.getElementById("unsent").scrollIntoView({ block: "nearest" });
  }
  [checking, cleared] = [false, null];
});

/** @returns {Promise<boolean>} Whether the PIN was given. */
function signIn() {
  const field = el("input", { type: "password", inputmode: "numeric", required: true });
  const trouble = el("p.notice.bad", { role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    const body = new URLSearchParams({ do: "enter", pin: field.value });
    const answer = await fetch("/teacher/pin", { method: "POST", body }).catch(() => null);
    if (answer?.ok) return box.close("admitted");
    const page = new DOMParser().parseFromString((await answer?.text()) ?? "", "text/html");
    trouble.textContent =
      page.querySelector("[role=alert]")?.textContent ?? "The station does not answer.";
  };
  const box = el(
    "dialog.card",
    { "aria-label": "Teacher’s PIN" },
    el(
      "form.stack",
      { onsubmit },
      el("p", {}, "These pages have locked. Give your PIN, and the form is sent as it is."),
      el("label.field", {}, "PIN", field),
      trouble,
      el("button.primary", {}, "Open and send"),
      el("button", { type: "button", onclick: () => box.close() }, "Not now"),
    ),
  );
  document.body.append(box);
  box.showModal();
  return new Promise((resolve) =>
    box.addEventListener("close", () => {
      box.remove();
      resolve(box.returnValue === "admitted");
    }),
  );
}
