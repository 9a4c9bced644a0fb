// The teacher's pages are plain forms. This adds printing, sends a choice of columns at once, and keeps Today up to date.
const GLANCE_MS = 3000;

document.querySelector("[data-print]")?.addEventListener("click", () => print());

const running = (live) => live.querySelector("[data-running]").dataset.running;

async function glance() {
  const response = await fetch(`/teacher/?glance&class=${document.querySelector("[name=class]").value}`);
  if (response.redirected) return location.assign(response.url);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const [shown, fresh] = [document, page].map((each) => each.getElementById("live"));
  if (!fresh || fresh.innerHTML === shown.innerHTML) return;
  if (running(fresh) !== running(shown)) return location.assign("/teacher/");
  const pressed = shown.contains(document.activeElement) && document.activeElement.value;
  shown.replaceWith(fresh);
  if (pressed) fresh.querySelector(`[value="${pressed}"]`)?.focus();
}

if (document.getElementById("live")) setInterval(() => glance().catch(() => {}), GLANCE_MS);

for (const form of document.querySelectorAll("[data-sends-itself]")) {
  form.addEventListener("change", () => form.submit());
}
