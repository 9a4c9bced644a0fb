// A Pi that is not online has no idea of the date, so every page tells it.
fetch("/teacher/clock", {
  method: "POST",
  body: JSON.stringify({ now: Date.now() / 1000, zone: -new Date().getTimezoneOffset() }),
}).catch(() => {});
